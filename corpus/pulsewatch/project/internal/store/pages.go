package store

import (
	"slices"
	"time"
)

// Page is a public view of some of an account's monitors.
type Page struct {
	ID         uint64
	OwnerID    uint64
	Slug       string
	Title      string
	MonitorIDs []uint64
}

type Incident struct {
	ID       uint64
	PageID   uint64
	Title    string
	Resolved bool
	Updates  []Update
}

type Update struct {
	At   time.Time
	Body string
}

func (db *DB) CreatePage(p *Page) error {
	return db.insertNamed("pages", p.Slug, &p.ID, p)
}

func (db *DB) Page(slug string) (Page, error) {
	return get[Page](db, "pages", []byte(slug))
}

func (db *DB) Pages(ownerID uint64) ([]Page, error) {
	return filter(db, "pages", func(p Page) bool { return p.OwnerID == ownerID })
}

// PageMonitors leaves out monitors that were deleted after the page was made.
func (db *DB) PageMonitors(p Page) ([]Monitor, error) {
	return filter(db, "monitors", func(m Monitor) bool {
		return m.OwnerID == p.OwnerID && slices.Contains(p.MonitorIDs, m.ID)
	})
}

func (db *DB) SaveIncident(i *Incident) error {
	return db.save("incidents", &i.ID, i)
}

func (db *DB) Incident(id uint64) (Incident, error) {
	return get[Incident](db, "incidents", key(id))
}

// Incidents lists a page's incidents, newest first.
func (db *DB) Incidents(pageID uint64) ([]Incident, error) {
	incidents, err := filter(db, "incidents", func(i Incident) bool { return i.PageID == pageID })
	slices.Reverse(incidents)
	return incidents, err
}
