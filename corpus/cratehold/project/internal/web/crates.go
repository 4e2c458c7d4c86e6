package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"cratehold/internal/catalog"
	"cratehold/internal/markup"
)

var licenses = []string{"MIT", "Apache-2.0", "BSD-3-Clause", "MPL-2.0", "GPL-3.0", "Proprietary"}

func (s *Server) search(w http.ResponseWriter, r *http.Request) error {
	text := r.URL.Query().Get("q")
	crates, err := s.Catalog.Search(r.Context(), catalog.ParseQuery(text))
	if err != nil {
		return err
	}
	return render(w, r, "search.html", view{"Query": text, "Crates": crates})
}

func (s *Server) addCrate(w http.ResponseWriter, r *http.Request) error {
	crate := catalog.Crate{
		OwnerID: visitorOf(r).ID,
		Name:    r.PostFormValue("name"),
		Summary: r.PostFormValue("summary"),
		License: r.PostFormValue("license"),
	}
	if !namePattern.MatchString(crate.Name) || len(crate.Summary) > 200 || !slices.Contains(licenses, crate.License) {
		return refusal{http.StatusBadRequest, "Give a lower-case name, a short summary and a listed license."}
	}
	if err := s.Catalog.AddCrate(crate); err != nil {
		return err
	}
	http.Redirect(w, r, "/crates/"+crate.Name, http.StatusSeeOther)
	return nil
}

func (s *Server) showCrate(w http.ResponseWriter, r *http.Request, crate catalog.Crate) error {
	releases, err := s.Catalog.Releases(crate)
	if err != nil {
		return err
	}
	readme := markup.Render(crate.Readme)
	return render(w, r, "crate.html", view{"Crate": crate, "Releases": releases, "Readme": readme})
}

func (s *Server) settings(w http.ResponseWriter, r *http.Request, crate catalog.Crate) error {
	return render(w, r, "settings.html", view{"Crate": crate})
}

func (s *Server) saveSettings(w http.ResponseWriter, r *http.Request, crate catalog.Crate) error {
	crate.Readme = r.PostFormValue("readme")
	crate.Summary = r.PostFormValue("summary")
	if len(crate.Summary) > 200 || len(crate.Readme) > 32<<10 {
		return refusal{http.StatusBadRequest, "The summary or the description is too long."}
	}
	crate.Excludes = r.PostFormValue("excludes")
	if len(crate.Excludes) > 2000 {
		return refusal{http.StatusBadRequest, "There are too many patterns."}
	}
	if err := s.Catalog.UpdateCrate(crate); err != nil {
		return err
	}
	http.Redirect(w, r, "/crates/"+crate.Name, http.StatusSeeOther)
	return nil
}

const badgeSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="20" font-family="monospace" font-size="11">
<rect width="100%%" height="20" rx="3" fill="#35605a"/><text x="6" y="14" fill="#fff">%s</text></svg>`

// badge draws the newest version, for use in a project's own README.
func (s *Server) badge(w http.ResponseWriter, r *http.Request, crate catalog.Crate) error {
	releases, err := s.Catalog.Releases(crate)
	if err != nil {
		return err
	}
	version := "unreleased"
	if len(releases) > 0 {
		version = releases[0].Version
	}
	label := cmp.Or(r.URL.Query().Get("label"), crate.Name)
	caption := strings.Map(badgeGlyph, label+" "+version)
	w.Header().Set("Content-Type", "image/svg+xml")
	_, err = fmt.Fprintf(w, badgeSVG, 12+7*len(caption), caption)
	return err
}

// badgeGlyph keeps the characters that are one cell wide in the badge's font.
func badgeGlyph(r rune) rune {
	if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(" .-_", r) {
		return r
	}
	return -1
}
