// Package visits runs the appointment diary.
package visits

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"

	"pawchart/billing"
	"pawchart/clinicdb"
	"pawchart/owners"
	"pawchart/respond"
)

const (
	slotLayout = "2006-01-02T15:04"
	pageSize   = 25
	errNoSlot  = respond.Conflict("That time is not available.")
)

// Visit is an appointment. Its time is the clinic's local time.
type Visit struct {
	ID       int64  `db:"id" json:"id"`
	PetID    int64  `db:"pet_id" json:"petId"`
	StartsAt string `db:"starts_at" json:"startsAt"`
	Reason   string `db:"reason" json:"reason"`
	Status   string `db:"status" json:"status"`
}

// Repo reads and writes the diary.
type Repo struct {
	DB *sqlx.DB
}

func (r Repo) History(ctx context.Context, petID int64, order string, page int) ([]Visit, error) {
	list := []Visit{}
	query := "SELECT * FROM visits WHERE pet_id = ? ORDER BY " + order + " LIMIT ? OFFSET ?"
	err := r.DB.SelectContext(ctx, &list, query, petID, pageSize, (page-1)*pageSize)
	return list, err
}

// FreeSlots lists a day's open half hours. The diary runs from tomorrow to six months ahead.
func (r Repo) FreeSlots(ctx context.Context, day time.Time) ([]string, error) {
	free := []string{}
	if now := time.Now(); day.Before(now) || day.After(now.AddDate(0, 6, 0)) || day.Weekday() == time.Sunday {
		return free, nil
	}
	var taken []string
	err := r.DB.SelectContext(ctx, &taken, `SELECT starts_at FROM visits
		WHERE status = 'booked' AND date(starts_at) = ?`, day.Format(time.DateOnly))
	for minute := 9 * 60; minute < 17*60; minute += 30 {
		slot := time.Date(day.Year(), day.Month(), day.Day(), 0, minute, 0, 0, time.Local).Format(slotLayout)
		if !slices.Contains(taken, slot) {
			free = append(free, slot)
		}
	}
	return free, err
}

func (r Repo) Get(ctx context.Context, id string) (visit Visit, err error) {
	err = r.DB.GetContext(ctx, &visit, `SELECT * FROM visits WHERE id = ?`, id)
	return visit, err
}

// Book takes a free slot and raises the booking fee.
func (r Repo) Book(ctx context.Context, owner owners.Owner, petID int64, startsAt, reason string) (visit Visit, err error) {
	day, err := time.ParseInLocation(time.DateOnly, startsAt[:len(time.DateOnly)], time.Local)
	if err != nil {
		return visit, errNoSlot
	}
	free, err := r.FreeSlots(ctx, day)
	if err != nil {
		return visit, err
	}
	if !slices.Contains(free, startsAt) {
		return visit, errNoSlot
	}
	err = clinicdb.Atomically(r.DB, func(tx *sqlx.Tx) error {
		err := tx.Get(&visit, `INSERT OR IGNORE INTO visits (pet_id, starts_at, reason)
			VALUES (?, ?, ?) RETURNING *`, petID, startsAt, reason)
		if errors.Is(err, sql.ErrNoRows) {
			return errNoSlot
		} else if err != nil {
			return err
		}
		return billing.RaiseBookingFee(tx, owner, visit.ID, "Booking for "+startsAt)
	})
	return visit, err
}

// Cancel frees the slot of a visit that has not started, and voids its fee if unpaid.
func (r Repo) Cancel(petID int64, id string) (visit Visit, err error) {
	err = clinicdb.Atomically(r.DB, func(tx *sqlx.Tx) error {
		err := tx.Get(&visit, `UPDATE visits SET status = 'cancelled'
			WHERE id = ? AND pet_id = ? AND starts_at > ? RETURNING *`, id, petID, time.Now().Format(slotLayout))
		if err != nil {
			return err
		}
		return billing.VoidBookingFee(tx, visit.ID)
	})
	return visit, err
}
