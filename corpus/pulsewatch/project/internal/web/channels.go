package web

import (
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"

	"pulsewatch/internal/alert"
	"pulsewatch/internal/store"
)

const maxChannels = 5

func (s *server) createChannel(w http.ResponseWriter, r *http.Request) error {
	c := store.Channel{OwnerID: session(r).AccountID}
	c.URL = r.PostFormValue("url")
	if !webAddress(c.URL) {
		return problem("Enter an http or https address.")
	}
	c.Message = r.PostFormValue("message")
	if !oneLine(c.Message) {
		return problem("The message is one line of up to 160 characters.")
	}
	existing, err := s.db.Channels(c.OwnerID)
	if err != nil {
		return err
	}
	if len(existing) >= maxChannels {
		return problem("This account has no room for another channel.")
	}
	if err := s.db.SaveChannel(&c); err != nil {
		return err
	}
	return seeOther(w, r, "/")
}

// previewChannel shows a channel's message for a made-up outage.
func (s *server) previewChannel(w http.ResponseWriter, r *http.Request) error {
	owner, id := session(r).AccountID, number(chi.URLParam(r, "id"))
	channels, err := s.db.Channels(owner)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(channels, func(c store.Channel) bool { return c.ID == id })
	if i < 0 {
		return store.ErrNotFound
	}
	sample := store.Monitor{OwnerID: owner, Name: "Shop", URL: "https://shop.example/"}
	event := alert.Event{DB: s.db, Monitor: sample, State: "down", Detail: "Bad Gateway"}
	text, err := event.Format(channels[i].Message)
	if err != nil {
		return problem("The message has a placeholder that cannot be filled.")
	}
	return render(w, "preview.html", map[string]any{"Title": "Alert preview", "Text": text})
}

func (s *server) deleteChannel(w http.ResponseWriter, r *http.Request) error {
	c := store.Channel{OwnerID: session(r).AccountID}
	c.ID = number(chi.URLParam(r, "id"))
	if err := s.db.DeleteChannel(c); err != nil {
		return err
	}
	return seeOther(w, r, "/")
}
