// Package web serves the registry's pages and its API.
package web

import (
	"bytes"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"log/slog"
	"net/http"

	"cratehold/internal/catalog"
	"cratehold/internal/mirror"
	"cratehold/internal/shelf"
)

//go:embed templates static
var assets embed.FS

var pages = template.Must(template.ParseFS(assets, "templates/*.html"))

// Server holds what the handlers share.
type Server struct {
	Catalog   *catalog.Catalog
	Shelf     *shelf.Shelf
	Upstream  *mirror.Client
	BehindTLS bool

	attempts throttle
}

// Handler returns the routes with their middleware.
func (s *Server) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /static/site.css", http.FileServerFS(assets))
	mux.Handle("GET /{$}", handler(s.search))
	mux.Handle("GET /login", handler(s.loginForm))
	mux.Handle("POST /login", handler(s.login))
	mux.Handle("POST /register", handler(s.register))
	mux.Handle("POST /logout", member(s.logout))
	mux.Handle("GET /account", member(s.account))
	mux.Handle("POST /account/token", member(s.newToken))

	mux.Handle("POST /crates", member(s.addCrate))
	mux.Handle("GET /crates/{crate}", s.withCrate(s.showCrate))
	mux.Handle("GET /crates/{crate}/badge.svg", s.withCrate(s.badge))
	mux.Handle("GET /crates/{crate}/compare", s.withCrate(s.compare))
	mux.Handle("GET /crates/{crate}/settings", s.withOwnCrate(s.settings))
	mux.Handle("POST /crates/{crate}/settings", s.withOwnCrate(s.saveSettings))
	mux.Handle("POST /crates/{crate}/import", s.withOwnCrate(s.importRelease))
	mux.Handle("GET /crates/{crate}/v/{version}", s.withRelease(s.showRelease))
	mux.Handle("GET /crates/{crate}/v/{version}/slim.tar.gz", s.withRelease(s.slim))
	mux.Handle("GET /crates/{crate}/v/{version}/files/{name...}", s.withRelease(s.releaseFile))
	mux.Handle("GET /archives/{digest}", handler(s.archive))

	mux.Handle("GET /api/facets/{facet}", handler(s.facets))
	mux.Handle("GET /api/crates/{crate}", s.withCrate(s.releases))
	mux.Handle("PUT /api/crates/{crate}/{version}", s.withCrate(s.upload))

	site := http.NewCrossOriginProtection().Handler(s.identify(mux))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("Referrer-Policy", "same-origin")
		limit := int64(128 << 10)
		if r.Method == http.MethodPut {
			limit = shelf.MaxArchive
		}
		http.MaxBytesHandler(site, limit).ServeHTTP(w, r)
	})
}

// refusal is an error whose text is meant for the visitor.
type refusal struct {
	status int
	reason string
}

func (e refusal) Error() string { return e.reason }

// handler turns a returned error into a response.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var refused refusal
	switch err := h(w, r); {
	case err == nil:
	case errors.As(err, &refused):
		http.Error(w, refused.reason, refused.status)
	case errors.Is(err, catalog.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		http.NotFound(w, r)
	case errors.Is(err, catalog.ErrTaken):
		http.Error(w, "That name or version is already taken.", http.StatusConflict)
	case errors.Is(err, shelf.ErrArchive):
		http.Error(w, "The archive is damaged or too large.", http.StatusUnprocessableEntity)
	default:
		slog.Error("request failed", "route", r.Pattern, "error", err)
		http.Error(w, "Something went wrong.", http.StatusInternalServerError)
	}
}

type view map[string]any

func render(w http.ResponseWriter, r *http.Request, name string, data view) error {
	data["Visitor"] = visitorOf(r)
	var page bytes.Buffer
	if err := pages.ExecuteTemplate(&page, name, data); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, err := page.WriteTo(w)
	return err
}
