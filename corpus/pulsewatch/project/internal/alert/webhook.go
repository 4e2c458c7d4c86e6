package alert

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"pulsewatch/internal/egress"
	"pulsewatch/internal/store"
)

// Webhooks posts each event to the channels of the monitor's owner.
type Webhooks struct {
	db     *store.DB
	client *http.Client
}

func NewWebhooks(db *store.DB, policy egress.Policy) *Webhooks {
	return &Webhooks{db, &http.Client{Transport: policy.Transport(), Timeout: 5 * time.Second}}
}

// Notify tries every channel, even when an earlier one fails.
func (w *Webhooks) Notify(ctx context.Context, e Event) error {
	channels, err := w.db.Channels(e.Monitor.OwnerID)
	for _, channel := range channels {
		if w.post(ctx, channel, e) != nil {
			err = errors.Join(err, fmt.Errorf("channel %d was not reached", channel.ID))
		}
	}
	return err
}

func (w *Webhooks) post(ctx context.Context, channel store.Channel, e Event) error {
	text, err := e.Format(channel.Message)
	if err != nil {
		return err
	}
	body, err := json.Marshal(map[string]string{"text": text})
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, channel.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := w.client.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
