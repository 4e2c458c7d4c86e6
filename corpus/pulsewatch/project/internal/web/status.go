package web

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"

	"pulsewatch/internal/store"
)

const badgeSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="20">` +
	`<rect width="100%%" height="20" rx="3" fill="%s"/>` +
	`<text x="8" y="14" fill="#fff" font-family="monospace" font-size="11">%s</text></svg>`

// summary gives the headline for a set of monitors, and its colour.
func summary(monitors []store.Monitor) (headline, colour string) {
	if slices.ContainsFunc(monitors, func(m store.Monitor) bool { return m.State() == "down" }) {
		return "disrupted", "#c0392b"
	}
	return "operational", "#1e8449"
}

func (s *server) published(r *http.Request) (store.Page, []store.Monitor, error) {
	page, err := s.db.Page(chi.URLParam(r, "slug"))
	if err != nil {
		return page, nil, err
	}
	monitors, err := s.db.PageMonitors(page)
	return page, monitors, err
}

func (s *server) statusPage(w http.ResponseWriter, r *http.Request) error {
	page, monitors, err := s.published(r)
	if err != nil {
		return err
	}
	incidents, err := s.db.Incidents(page.ID)
	if err != nil {
		return err
	}
	headline, _ := summary(monitors)
	return render(w, "status.html", map[string]any{
		"Title": page.Title, "Headline": headline, "Monitors": monitors, "Incidents": incidents,
	})
}

func (s *server) badge(w http.ResponseWriter, r *http.Request) error {
	_, monitors, err := s.published(r)
	if err != nil {
		return err
	}
	label := cmp.Or(r.URL.Query().Get("label"), "status")
	headline, colour := summary(monitors)
	caption := label + ": " + headline
	width := 16 + 7*len([]rune(caption))
	caption = html.EscapeString(caption)

	w.Header().Set("Content-Type", "image/svg+xml")
	w.Header().Set("Cache-Control", "max-age=60")
	_, err = fmt.Fprintf(w, badgeSVG, width, colour, caption)
	return err
}
