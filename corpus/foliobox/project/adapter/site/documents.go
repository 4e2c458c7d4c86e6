package site

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"foliobox/core/domain"
)

// numbered reads the document number that the group's routes share.
func numbered(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := strconv.ParseInt(c.Param("id"), 10, 64)
		if err != nil {
			return domain.ErrMissing
		}
		c.Set("document", id)
		return next(c)
	}
}

func documentID(c echo.Context) int64 { return c.Get("document").(int64) }

func toDocument(c echo.Context, id int64) error {
	return c.Redirect(http.StatusSeeOther, fmt.Sprintf("/documents/%d", id))
}

func (s Site) search(c echo.Context) error {
	var search domain.Search
	search.Words = strings.TrimSpace(c.QueryParam("q"))
	search.Order = c.QueryParam("order")
	if page, err := strconv.Atoi(c.QueryParam("page")); err == nil {
		search.Page = page
	}
	search.Parish = strings.TrimSpace(c.QueryParam("parish"))
	found, err := s.Catalogue.Search(c.Request().Context(), reader(c), search)
	if err != nil {
		return err
	}
	return c.Render(http.StatusOK, "search", echo.Map{
		"Search": search, "Found": found, "NextPage": search.Page + 1,
		"Caption": caption(search, len(found)),
	})
}

func (s Site) document(c echo.Context) error {
	doc, related, err := s.Catalogue.Read(c.Request().Context(), reader(c), documentID(c))
	if err != nil {
		return err
	}
	scans, err := s.Scans.List(c.Request().Context(), reader(c), doc.ID)
	if err != nil {
		return err
	}
	return c.Render(http.StatusOK, "document", echo.Map{"Doc": doc, "Related": related, "Scans": scans})
}

func (s Site) accessionForm(c echo.Context) error {
	return c.Render(http.StatusOK, "accession", echo.Map{})
}

func (s Site) accession(c echo.Context) error {
	year, err := strconv.Atoi(c.FormValue("year"))
	if err != nil {
		return domain.Refusal("Give the year as four digits.")
	}
	doc := domain.Document{
		Title:      strings.TrimSpace(c.FormValue("title")),
		Parish:     strings.TrimSpace(c.FormValue("parish")),
		Year:       year,
		Transcript: c.FormValue("transcript"),
		Subjects:   domain.ParseSubjects(c.FormValue("subjects")),
		Published:  c.FormValue("published") == "yes",
	}
	id, err := s.Catalogue.Accession(c.Request().Context(), reader(c), doc)
	if err != nil {
		return err
	}
	return toDocument(c, id)
}

func (s Site) publish(c echo.Context) error {
	published := c.FormValue("published") == "yes"
	if err := s.Catalogue.Publish(c.Request().Context(), reader(c), documentID(c), published); err != nil {
		return err
	}
	return toDocument(c, documentID(c))
}

func (s Site) citation(c echo.Context) error {
	locator := strings.TrimSpace(c.QueryParam("at"))
	text, err := s.Catalogue.Cite(c.Request().Context(), reader(c), documentID(c), c.QueryParam("style"), locator)
	if err != nil {
		return err
	}
	return c.Render(http.StatusOK, "notice", echo.Map{"Notice": text})
}
