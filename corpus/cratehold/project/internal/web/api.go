package web

import (
	"encoding/json"
	"net/http"
	"strings"

	"cratehold/internal/catalog"
)

func writeJSON(w http.ResponseWriter, status int, value any) error {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	return json.NewEncoder(w).Encode(value)
}

func (s *Server) facets(w http.ResponseWriter, r *http.Request) error {
	counts, err := s.Catalog.Tally(r.Context(), r.PathValue("facet"))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, counts)
}

func (s *Server) releases(w http.ResponseWriter, _ *http.Request, crate catalog.Crate) error {
	releases, err := s.Catalog.Releases(crate)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, releases)
}

// upload publishes the request body. It takes a publishing token, not a browser session.
func (s *Server) upload(w http.ResponseWriter, r *http.Request, crate catalog.Crate) error {
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	account, err := s.Catalog.Holder(token, catalog.Publish)
	if err != nil || account.ID != crate.OwnerID {
		return refusal{http.StatusForbidden, "That token cannot publish this crate."}
	}
	release, err := s.publish(crate, r.PathValue("version"), r.Body)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusCreated, release)
}
