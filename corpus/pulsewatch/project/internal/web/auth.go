package web

import (
	"context"
	"net/http"
	"net/url"

	"golang.org/x/crypto/bcrypt"

	"pulsewatch/internal/store"
)

const cookieName = "pulsewatch"

type sessionKey struct{}

func session(r *http.Request) store.Session {
	return r.Context().Value(sessionKey{}).(store.Session)
}

func token(r *http.Request) string {
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func setToken(w http.ResponseWriter, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: value, Path: "/", MaxAge: seconds,
		HttpOnly: true, Secure: true, SameSite: http.SameSiteLaxMode,
	})
}

func (s *server) requireSession(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		current, err := s.db.Session(token(r))
		if err != nil {
			http.Redirect(w, r, "/login?next="+url.QueryEscape(r.URL.Path), http.StatusSeeOther)
			return
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), sessionKey{}, current)))
	})
}

func (s *server) loginForm(w http.ResponseWriter, r *http.Request) error {
	return render(w, "login.html", map[string]any{"Title": "Sign in", "Next": r.URL.Query().Get("next")})
}

func (s *server) login(w http.ResponseWriter, r *http.Request) error {
	account, err := s.db.Account(r.PostFormValue("username"))
	if err != nil || bcrypt.CompareHashAndPassword(account.PasswordHash, []byte(r.PostFormValue("password"))) != nil {
		return problem("Wrong username or password.")
	}
	if err := s.signIn(w, account); err != nil {
		return err
	}
	next := r.PostFormValue("next")
	if !localPath(next) {
		next = "/"
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
	return nil
}

func (s *server) signup(w http.ResponseWriter, r *http.Request) error {
	username, password := r.PostFormValue("username"), r.PostFormValue("password")
	if !slugPattern.MatchString(username) {
		return problem("A username is 3 to 40 lower-case letters, digits or hyphens.")
	}
	if len(password) < 12 || len(password) > 72 {
		return problem("A password is 12 to 72 characters long.")
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.DefaultCost)
	if err != nil {
		return err
	}
	account := store.Account{Username: username, PasswordHash: hash}
	if err := s.db.CreateAccount(&account); err != nil {
		return err
	}
	if err := s.signIn(w, account); err != nil {
		return err
	}
	return seeOther(w, r, "/")
}

func (s *server) signIn(w http.ResponseWriter, account store.Account) error {
	value, err := s.db.StartSession(account)
	if err == nil {
		setToken(w, value, int(store.SessionLifetime.Seconds()))
	}
	return err
}

func (s *server) logout(w http.ResponseWriter, r *http.Request) error {
	if err := s.db.EndSession(token(r)); err != nil {
		return err
	}
	setToken(w, "", -1)
	return seeOther(w, r, "/login")
}
