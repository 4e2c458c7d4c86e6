package web

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5"

	"pulsewatch/internal/alert"
	"pulsewatch/internal/store"
)

const maxMonitors = 50

func (s *server) dashboard(w http.ResponseWriter, r *http.Request) error {
	me := session(r)
	monitors, monitorsErr := s.db.Monitors(me.AccountID)
	channels, channelsErr := s.db.Channels(me.AccountID)
	pages, pagesErr := s.db.Pages(me.AccountID)
	if err := errors.Join(monitorsErr, channelsErr, pagesErr); err != nil {
		return err
	}
	return render(w, "dashboard.html", map[string]any{
		"Title": "Dashboard", "Username": me.Username, "Message": alert.DefaultMessage,
		"Monitors": monitors, "Channels": channels, "Pages": pages,
	})
}

func (s *server) createMonitor(w http.ResponseWriter, r *http.Request) error {
	m := store.Monitor{OwnerID: session(r).AccountID}
	m.Name = r.PostFormValue("name")
	if !oneLine(m.Name) {
		return problem("Give the monitor a short name.")
	}
	minutes, err := strconv.Atoi(r.PostFormValue("minutes"))
	if err != nil || minutes < 1 || minutes > 1440 {
		return problem("The interval is 1 to 1440 minutes.")
	}
	m.Minutes = minutes
	m.URL = r.PostFormValue("url")
	if !webAddress(m.URL) {
		return problem("Enter an http or https address.")
	}
	existing, err := s.db.Monitors(m.OwnerID)
	if err != nil {
		return err
	}
	if len(existing) >= maxMonitors {
		return problem("This account has no room for another monitor.")
	}
	if err := s.db.SaveMonitor(&m); err != nil {
		return err
	}
	return seeOther(w, r, fmt.Sprintf("/monitors/%d", m.ID))
}

// monitor loads the one named in the route.
func (s *server) monitor(r *http.Request) (store.Monitor, error) {
	m, err := s.db.Monitor(number(chi.URLParam(r, "id")))
	if err == nil && m.OwnerID != session(r).AccountID {
		return store.Monitor{}, store.ErrNotFound
	}
	return m, err
}

func (s *server) showMonitor(w http.ResponseWriter, r *http.Request) error {
	m, err := s.monitor(r)
	if err != nil {
		return err
	}
	return render(w, "monitor.html", map[string]any{"Title": m.Name, "Monitor": m})
}

func (s *server) checkMonitor(w http.ResponseWriter, r *http.Request) error {
	m, err := s.monitor(r)
	if err != nil {
		return err
	}
	if err := s.watcher.Check(r.Context(), m); err != nil {
		return err
	}
	// The button is on several screens; go back to the one it was pressed on.
	back := r.PostFormValue("back")
	if back != "/" && back != fmt.Sprintf("/monitors/%d", m.ID) {
		back = "/"
	}
	http.Redirect(w, r, back, http.StatusSeeOther)
	return nil
}

func (s *server) deleteMonitor(w http.ResponseWriter, r *http.Request) error {
	m, err := s.monitor(r)
	if err != nil {
		return err
	}
	if err := s.db.DeleteMonitor(m.ID); err != nil {
		return err
	}
	return seeOther(w, r, "/")
}
