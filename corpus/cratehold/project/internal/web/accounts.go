package web

import (
	"errors"
	"net/http"
	"net/mail"
	"regexp"
	"strings"
	"time"

	"cratehold/internal/catalog"
)

const (
	sessionLife = 12 * time.Hour
	tokenLife   = 90 * 24 * time.Hour
)

var namePattern = regexp.MustCompile(`^[a-z][a-z0-9-]{1,47}$`)

func (s *Server) loginForm(w http.ResponseWriter, r *http.Request) error {
	return render(w, r, "login.html", view{"Next": r.URL.Query().Get("next")})
}

func (s *Server) login(w http.ResponseWriter, r *http.Request) error {
	login := r.PostFormValue("login")
	wrong := refusal{http.StatusUnauthorized, "Wrong login or password."}
	if !namePattern.MatchString(login) {
		return wrong
	}
	if !s.attempts.allow(login) {
		return refusal{http.StatusTooManyRequests, "Too many attempts. Wait a minute."}
	}
	account, err := s.Catalog.Authenticate(login, r.PostFormValue("password"))
	if errors.Is(err, catalog.ErrNotFound) {
		return wrong
	} else if err != nil {
		return err
	}
	if err := s.startSession(w, account); err != nil {
		return err
	}
	next := r.PostFormValue("next")
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") {
		next = "/account"
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
	return nil
}

func (s *Server) register(w http.ResponseWriter, r *http.Request) error {
	login, password := r.PostFormValue("login"), r.PostFormValue("password")
	email, err := mail.ParseAddress(r.PostFormValue("email"))
	if err != nil || !namePattern.MatchString(login) || len(password) < 12 {
		return refusal{http.StatusBadRequest, "Give a lower-case login, an email address and a password of 12 characters."}
	}
	account, err := s.Catalog.Register(login, email.Address, password)
	if err != nil {
		return err
	}
	if err := s.startSession(w, account); err != nil {
		return err
	}
	http.Redirect(w, r, "/account", http.StatusSeeOther)
	return nil
}

func (s *Server) startSession(w http.ResponseWriter, account catalog.Account) error {
	secret, err := s.Catalog.Issue(account, catalog.Browser, sessionLife)
	if err != nil {
		return err
	}
	http.SetCookie(w, &http.Cookie{
		Name:     sessionCookie,
		Value:    secret,
		Path:     "/",
		MaxAge:   int(sessionLife.Seconds()),
		HttpOnly: true,
		Secure:   s.BehindTLS,
		SameSite: http.SameSiteLaxMode,
	})
	return nil
}

// logout signs the account out of every browser.
func (s *Server) logout(w http.ResponseWriter, r *http.Request) error {
	if err := s.Catalog.Revoke(visitorOf(r), catalog.Browser); err != nil {
		return err
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
	return nil
}

func (s *Server) account(w http.ResponseWriter, r *http.Request) error {
	return render(w, r, "account.html", view{"Licenses": licenses})
}

// newToken replaces the account's publishing token and shows the new one once.
func (s *Server) newToken(w http.ResponseWriter, r *http.Request) error {
	if err := s.Catalog.Revoke(visitorOf(r), catalog.Publish); err != nil {
		return err
	}
	token, err := s.Catalog.Issue(visitorOf(r), catalog.Publish, tokenLife)
	if err != nil {
		return err
	}
	return render(w, r, "account.html", view{"Licenses": licenses, "Token": token})
}
