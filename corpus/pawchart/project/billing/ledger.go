// Package billing raises invoices and settles them from account credit.
package billing

import (
	"context"
	"fmt"
	"strings"

	"github.com/jmoiron/sqlx"

	"pawchart/clinicdb"
	"pawchart/owners"
	"pawchart/respond"
)

const bookingFeeCents = 2500

// Invoice is a charge for one visit.
type Invoice struct {
	ID          int64  `db:"id" json:"id"`
	OwnerID     int64  `db:"owner_id" json:"-"`
	VisitID     int64  `db:"visit_id" json:"visitId"`
	Description string `db:"description" json:"description"`
	AmountCents int64  `db:"amount_cents" json:"amountCents"`
	Status      string `db:"status" json:"status"`
}

// RaiseBookingFee invoices a new visit, unless the owner's plan covers it.
func RaiseBookingFee(tx *sqlx.Tx, owner owners.Owner, visitID int64, description string) error {
	if owner.Plan == "wellness" {
		return nil
	}
	_, err := tx.Exec(`INSERT INTO invoices (owner_id, visit_id, description, amount_cents) VALUES (?, ?, ?, ?)`,
		owner.ID, visitID, description, bookingFeeCents)
	return err
}

// VoidBookingFee withdraws a visit's unpaid invoice.
func VoidBookingFee(tx *sqlx.Tx, visitID int64) error {
	_, err := tx.Exec(`UPDATE invoices SET status = 'void' WHERE visit_id = ? AND status = 'open'`, visitID)
	return err
}

// Ledger reads and settles invoices.
type Ledger struct {
	DB *sqlx.DB
}

func (l Ledger) Statement(ctx context.Context, ownerID int64, statuses []string) ([]Invoice, error) {
	filter, args := "", []any{ownerID}
	if len(statuses) > 0 {
		filter = fmt.Sprintf("AND status IN (%s?)", strings.Repeat("?, ", len(statuses)-1))
	}
	for _, status := range statuses {
		args = append(args, status)
	}
	list := []Invoice{}
	query := fmt.Sprintf("SELECT * FROM invoices WHERE owner_id = ? %s ORDER BY id DESC LIMIT 200", filter)
	err := l.DB.SelectContext(ctx, &list, query, args...)
	return list, err
}

func (l Ledger) Get(ctx context.Context, id string) (invoice Invoice, err error) {
	err = l.DB.GetContext(ctx, &invoice, `SELECT * FROM invoices WHERE id = ?`, id)
	return invoice, err
}

// Settle pays an open invoice from its owner's credit.
func (l Ledger) Settle(invoice Invoice) (paid Invoice, err error) {
	err = clinicdb.Atomically(l.DB, func(tx *sqlx.Tx) error {
		err := tx.Get(&paid, `UPDATE invoices SET status = 'paid' WHERE id = ? AND status = 'open' RETURNING *`, invoice.ID)
		if err != nil {
			return err
		}
		var credit int64
		if err := tx.Get(&credit, `SELECT credit_cents FROM owners WHERE id = ?`, paid.OwnerID); err != nil {
			return err
		}
		if credit < paid.AmountCents {
			return respond.Conflict("There is not enough credit. Please pay at the front desk.")
		}
		_, err = tx.Exec(`UPDATE owners SET credit_cents = ? WHERE id = ?`, credit-paid.AmountCents, paid.OwnerID)
		return err
	})
	return paid, err
}
