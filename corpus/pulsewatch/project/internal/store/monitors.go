package store

import (
	"time"

	bolt "go.etcd.io/bbolt"
)

const historyLength = 100

type Monitor struct {
	ID      uint64
	OwnerID uint64
	Name    string
	URL     string
	Minutes int
	History []Result // newest first
	Alert   string   // how the last alert went
}

type Result struct {
	At      time.Time
	Up      bool
	Millis  int64
	Detail  string
	Excerpt string
}

// Channel is a webhook that hears about all of its owner's monitors.
type Channel struct {
	ID      uint64
	OwnerID uint64
	URL     string
	Message string
}

// State is "pending" until the first check, then "up" or "down".
func (m Monitor) State() string {
	switch {
	case len(m.History) == 0:
		return "pending"
	case m.History[0].Up:
		return "up"
	}
	return "down"
}

// Uptime is the percentage of the kept checks that passed.
func (m Monitor) Uptime() float64 {
	passed := 0
	for _, result := range m.History {
		if result.Up {
			passed++
		}
	}
	return 100 * float64(passed) / float64(max(len(m.History), 1))
}

func (db *DB) SaveMonitor(m *Monitor) error {
	return db.save("monitors", &m.ID, m)
}

func (db *DB) Monitor(id uint64) (Monitor, error) {
	return get[Monitor](db, "monitors", key(id))
}

func (db *DB) Monitors(ownerID uint64) ([]Monitor, error) {
	return filter(db, "monitors", func(m Monitor) bool { return m.OwnerID == ownerID })
}

// DueMonitors lists those whose last check is older than their interval.
func (db *DB) DueMonitors(now time.Time) ([]Monitor, error) {
	return filter(db, "monitors", func(m Monitor) bool {
		return len(m.History) == 0 || now.Sub(m.History[0].At) >= time.Duration(m.Minutes)*time.Minute
	})
}

func (db *DB) DeleteMonitor(id uint64) error {
	return db.write("monitors", func(b *bolt.Bucket) error { return b.Delete(key(id)) })
}

// Record adds a result to a monitor's history, and says whether its state changed.
func (db *DB) Record(id uint64, result Result) (m Monitor, changed bool, err error) {
	err = db.write("monitors", func(b *bolt.Bucket) error {
		if err := decode(b, key(id), &m); err != nil {
			return err
		}
		before := m.State()
		m.History = append([]Result{result}, m.History[:min(len(m.History), historyLength-1)]...)
		changed = m.State() != before
		return encode(b, key(id), m)
	})
	return m, changed, err
}

func (db *DB) RecordAlert(id uint64, outcome string) error {
	return db.write("monitors", func(b *bolt.Bucket) error {
		var m Monitor
		if err := decode(b, key(id), &m); err != nil {
			return err
		}
		m.Alert = outcome
		return encode(b, key(id), m)
	})
}

func (db *DB) SaveChannel(c *Channel) error {
	return db.save("channels", &c.ID, c, c.OwnerID)
}

func (db *DB) Channels(ownerID uint64) ([]Channel, error) {
	return filter(db, "channels", func(c Channel) bool { return c.OwnerID == ownerID })
}

func (db *DB) DeleteChannel(c Channel) error {
	return db.write("channels", func(b *bolt.Bucket) error { return b.Delete(key(c.OwnerID, c.ID)) })
}
