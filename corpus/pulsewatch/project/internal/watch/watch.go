// Package watch schedules checks and raises alerts.
package watch

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"pulsewatch/internal/alert"
	"pulsewatch/internal/probe"
	"pulsewatch/internal/store"
)

const parallelChecks = 8

type Notifier interface {
	Notify(context.Context, alert.Event) error
}

type Watcher struct {
	db        *store.DB
	prober    *probe.Prober
	notifiers []Notifier
}

func New(db *store.DB, prober *probe.Prober, notifiers ...Notifier) *Watcher {
	return &Watcher{db, prober, notifiers}
}

// Run checks the monitors that are due, once a minute, until ctx ends.
func (w *Watcher) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-time.After(time.Minute):
			w.sweep(ctx, now)
		}
	}
}

func (w *Watcher) sweep(ctx context.Context, now time.Time) {
	due, err := w.db.DueMonitors(now)
	if err != nil {
		slog.Error("listing monitors", "error", err)
	}
	var group sync.WaitGroup
	slots := make(chan struct{}, parallelChecks)
	for _, m := range due {
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			if err := w.Check(ctx, m); err != nil {
				slog.Error("recording a check", "monitor", m.ID, "error", err)
			}
		})
	}
	group.Wait()
}

// Check probes one monitor now.
func (w *Watcher) Check(ctx context.Context, m store.Monitor) error {
	result := w.prober.Check(ctx, m.URL)
	m, changed, err := w.db.Record(m.ID, result)
	if err != nil || !changed {
		return err
	}
	event := alert.Event{DB: w.db, Monitor: m, State: m.State(), Detail: result.Detail}
	outcome := "sent"
	for _, notifier := range w.notifiers {
		if err := notifier.Notify(ctx, event); err != nil {
			slog.Warn("alert failed", "monitor", m.ID, "error", err)
			outcome = "failed"
		}
	}
	return w.db.RecordAlert(m.ID, outcome)
}
