package web

import (
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"pulsewatch/internal/store"
)

func (s *server) createPage(w http.ResponseWriter, r *http.Request) error {
	page := store.Page{OwnerID: session(r).AccountID, Slug: r.PostFormValue("slug"), Title: r.PostFormValue("title")}
	if !slugPattern.MatchString(page.Slug) || !oneLine(page.Title) {
		return problem("A page needs a title, and an address of 3 to 40 lower-case letters, digits or hyphens.")
	}
	for _, id := range r.PostForm["monitor"] {
		page.MonitorIDs = append(page.MonitorIDs, number(id))
	}
	if err := s.db.CreatePage(&page); err != nil {
		return err
	}
	return seeOther(w, r, "/pages/"+page.Slug)
}

// page loads the one named in the route.
func (s *server) page(r *http.Request) (store.Page, error) {
	page, err := s.db.Page(chi.URLParam(r, "slug"))
	if err == nil && page.OwnerID != session(r).AccountID {
		return store.Page{}, store.ErrNotFound
	}
	return page, err
}

func (s *server) managePage(w http.ResponseWriter, r *http.Request) error {
	page, err := s.page(r)
	if err != nil {
		return err
	}
	incidents, err := s.db.Incidents(page.ID)
	if err != nil {
		return err
	}
	return render(w, "page.html", map[string]any{"Title": page.Title, "Slug": page.Slug, "Incidents": incidents})
}

func readUpdate(r *http.Request) (store.Update, error) {
	body := r.PostFormValue("body")
	if body == "" || len(body) > 4000 {
		return store.Update{}, problem("An update is 1 to 4000 characters long.")
	}
	return store.Update{At: time.Now(), Body: body}, nil
}

func (s *server) openIncident(w http.ResponseWriter, r *http.Request) error {
	page, err := s.page(r)
	if err != nil {
		return err
	}
	update, err := readUpdate(r)
	if err != nil {
		return err
	}
	opened := store.Incident{PageID: page.ID, Title: r.PostFormValue("title"), Updates: []store.Update{update}}
	if !oneLine(opened.Title) {
		return problem("Give the incident a short title.")
	}
	if err := s.db.SaveIncident(&opened); err != nil {
		return err
	}
	return seeOther(w, r, "/pages/"+page.Slug)
}

func (s *server) updateIncident(w http.ResponseWriter, r *http.Request) error {
	id := number(chi.URLParam(r, "incident"))
	page, err := s.page(r)
	if err != nil {
		return err
	}
	update, err := readUpdate(r)
	if err != nil {
		return err
	}
	incident, err := s.db.Incident(id)
	if err != nil {
		return err
	}
	incident.Updates = append(incident.Updates, update)
	incident.Resolved = r.PostFormValue("resolved") == "on"
	if err := s.db.SaveIncident(&incident); err != nil {
		return err
	}
	return seeOther(w, r, "/pages/"+page.Slug)
}
