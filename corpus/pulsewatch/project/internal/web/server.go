// Package web serves the dashboard and the public status pages.
package web

import (
	"bytes"
	"embed"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/httprate"

	"pulsewatch/internal/store"
	"pulsewatch/internal/watch"
)

//go:embed templates static
var assets embed.FS

var views = template.Must(template.New("").Funcs(template.FuncMap{
	"markup": markup,
	"clock":  func(t time.Time) string { return t.UTC().Format("2 Jan 15:04 MST") },
}).ParseFS(assets, "templates/*.html"))

type server struct {
	db      *store.DB
	watcher *watch.Watcher
}

// New returns the handler for the whole site.
func New(db *store.DB, watcher *watch.Watcher) http.Handler {
	s := &server{db, watcher}
	r := chi.NewRouter()
	r.Use(
		middleware.Recoverer,
		middleware.RequestSize(32<<10),
		middleware.SetHeader("X-Content-Type-Options", "nosniff"),
		middleware.SetHeader("X-Frame-Options", "DENY"),
		httprate.LimitByIP(1200, time.Minute),
		http.NewCrossOriginProtection().Handler,
	)
	r.Handle("/static/site.css", http.FileServerFS(assets))
	r.Get("/status/{slug}", handle(s.statusPage))
	r.Get("/status/{slug}/badge.svg", handle(s.badge))

	r.Get("/login", handle(s.loginForm))
	r.With(httprate.LimitByIP(20, time.Minute)).Post("/login", handle(s.login))
	r.With(httprate.LimitByIP(60, time.Minute)).Post("/signup", handle(s.signup))

	r.Group(func(r chi.Router) {
		r.Use(s.requireSession)
		r.Get("/", handle(s.dashboard))
		r.Post("/logout", handle(s.logout))

		r.Post("/monitors", handle(s.createMonitor))
		r.Get("/monitors/{id}", handle(s.showMonitor))
		r.Post("/monitors/{id}/check", handle(s.checkMonitor))
		r.Post("/monitors/{id}/delete", handle(s.deleteMonitor))

		r.Post("/channels", handle(s.createChannel))
		r.Get("/channels/{id}/preview", handle(s.previewChannel))
		r.Post("/channels/{id}/delete", handle(s.deleteChannel))

		r.Post("/pages", handle(s.createPage))
		r.Get("/pages/{slug}", handle(s.managePage))
		r.Post("/pages/{slug}/incidents", handle(s.openIncident))
		r.Post("/pages/{slug}/incidents/{incident}", handle(s.updateIncident))
	})
	return r
}

// problem is a mistake in the request, worded for the person who made it.
type problem string

func (p problem) Error() string { return string(p) }

func handle(fn func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var p problem
		switch err := fn(w, r); {
		case err == nil:
		case errors.As(err, &p):
			http.Error(w, string(p), http.StatusBadRequest)
		case errors.Is(err, store.ErrTaken):
			http.Error(w, "That name is taken.", http.StatusConflict)
		case errors.Is(err, store.ErrNotFound):
			http.NotFound(w, r)
		default:
			slog.Error("request failed", "error", err)
			http.Error(w, "Something went wrong.", http.StatusInternalServerError)
		}
	}
}

func render(w http.ResponseWriter, name string, data map[string]any) error {
	var page bytes.Buffer
	if err := views.ExecuteTemplate(&page, name, data); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, err := page.WriteTo(w)
	return err
}

func seeOther(w http.ResponseWriter, r *http.Request, path string) error {
	http.Redirect(w, r, path, http.StatusSeeOther)
	return nil
}
