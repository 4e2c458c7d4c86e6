package web

import (
	"context"
	"net/http"
	"net/url"
	"sync"
	"time"

	"cratehold/internal/catalog"
)

const sessionCookie = "cratehold"

type visitorKey struct{}

// visitorOf returns the signed-in account, or one with a zero ID.
func visitorOf(r *http.Request) catalog.Account {
	account, _ := r.Context().Value(visitorKey{}).(catalog.Account)
	return account
}

func (s *Server) identify(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie(sessionCookie); err == nil {
			if account, err := s.Catalog.Holder(cookie.Value, catalog.Browser); err == nil {
				r = r.WithContext(context.WithValue(r.Context(), visitorKey{}, account))
			}
		}
		next.ServeHTTP(w, r)
	})
}

// member sends anonymous visitors to the sign-in page.
func member(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if visitorOf(r).ID == 0 {
			http.Redirect(w, r, "/login?next="+url.QueryEscape(r.URL.Path), http.StatusSeeOther)
			return nil
		}
		return next(w, r)
	}
}

type (
	crateHandler   func(http.ResponseWriter, *http.Request, catalog.Crate) error
	releaseHandler func(http.ResponseWriter, *http.Request, catalog.Crate, catalog.Release) error
)

func (s *Server) withCrate(next crateHandler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		crate, err := s.Catalog.Crate(r.PathValue("crate"))
		if err != nil {
			return err
		}
		return next(w, r, crate)
	}
}

func (s *Server) withOwnCrate(next crateHandler) handler {
	return member(s.withCrate(func(w http.ResponseWriter, r *http.Request, crate catalog.Crate) error {
		if crate.OwnerID != visitorOf(r).ID {
			return refusal{http.StatusForbidden, "Only the crate's owner can do that."}
		}
		return next(w, r, crate)
	}))
}

func (s *Server) withRelease(next releaseHandler) handler {
	return s.withCrate(func(w http.ResponseWriter, r *http.Request, crate catalog.Crate) error {
		release, err := s.Catalog.Release(crate, r.PathValue("version"))
		if err != nil {
			return err
		}
		return next(w, r, crate, release)
	})
}

// throttle allows each key ten attempts a minute.
type throttle struct {
	mu     sync.Mutex
	since  time.Time
	counts map[string]int
}

func (t *throttle) allow(key string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.since) > time.Minute {
		t.since, t.counts = time.Now(), map[string]int{}
	}
	t.counts[key]++
	return t.counts[key] <= 10
}
