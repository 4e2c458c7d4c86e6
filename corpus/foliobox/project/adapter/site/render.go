package site

import (
	"embed"
	"fmt"
	"html"
	"html/template"
	"io"
	"strings"

	"github.com/labstack/echo/v4"

	"foliobox/core/domain"
)

const largePrintCookie = "foliobox_large_print"

//go:embed views/*.html
var views embed.FS

type renderer struct {
	baseURL string
	pages   *template.Template
}

func newRenderer(baseURL string) renderer {
	pages := template.New("").Funcs(template.FuncMap{"highlight": highlight})
	return renderer{baseURL, template.Must(pages.ParseFS(views, "views/*.html"))}
}

// Render adds the values that the page frame needs.
func (r renderer) Render(w io.Writer, name string, data any, c echo.Context) error {
	values := data.(echo.Map)
	_, err := c.Cookie(largePrintCookie)
	values["LargePrint"] = err == nil
	values["Reader"] = reader(c)
	values["Token"] = c.Get("csrf")
	values["Path"] = c.Request().URL.Path
	values["Here"] = r.baseURL + c.Request().URL.RequestURI()
	return r.pages.ExecuteTemplate(w, name, values)
}

// highlight marks where the search words appear in a title.
func highlight(title, words string) template.HTML {
	before, after, found := strings.Cut(title, words)
	marked := html.EscapeString(title)
	if found && words != "" {
		marked = html.EscapeString(before) + "<mark>" + html.EscapeString(words) + "</mark>" + html.EscapeString(after)
	}
	return template.HTML(marked)
}

// caption is the sentence above the results.
func caption(search domain.Search, count int) template.HTML {
	sentence := fmt.Sprintf("Showing %d documents", count)
	if count == 1 {
		sentence = "Showing one document"
	}
	if search.Words != "" {
		sentence += " that mention <q>" + html.EscapeString(search.Words) + "</q>"
	}
	if search.Parish != "" {
		sentence += " from the parish of <b>" + search.Parish + "</b>"
	}
	return template.HTML(sentence + ".")
}
