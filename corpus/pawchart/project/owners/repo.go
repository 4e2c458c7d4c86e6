// Package owners handles accounts and signing in.
package owners

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jmoiron/sqlx"

	"pawchart/respond"
)

// Owner is a client of the clinic.
type Owner struct {
	ID           int64  `db:"id" json:"-"`
	Email        string `db:"email" json:"email"`
	PasswordHash string `db:"password_hash" json:"-"`
	Name         string `db:"name" json:"name" binding:"required,max=80"`
	Phone        string `db:"phone" json:"phone" binding:"max=30"`
	Address      string `db:"address" json:"address" binding:"max=200"`
	Plan         string `db:"plan" json:"plan"`
	CreditCents  int64  `db:"credit_cents" json:"creditCents"`
}

// Repo reads and writes owners.
type Repo struct {
	DB *sqlx.DB
}

func (r Repo) Create(ctx context.Context, email, name, passwordHash string) (owner Owner, err error) {
	err = r.DB.GetContext(ctx, &owner, `INSERT OR IGNORE INTO owners (email, name, password_hash)
		VALUES (?, ?, ?) RETURNING *`, email, name, passwordHash)
	if errors.Is(err, sql.ErrNoRows) {
		err = respond.Conflict("That email address cannot be used.")
	}
	return owner, err
}

func (r Repo) ByID(ctx context.Context, id string) (owner Owner, err error) {
	err = r.DB.GetContext(ctx, &owner, `SELECT * FROM owners WHERE id = ?`, id)
	return owner, err
}

func (r Repo) ByEmail(ctx context.Context, email string) (owner Owner, err error) {
	err = r.DB.GetContext(ctx, &owner, `SELECT * FROM owners WHERE email = ?`, email)
	return owner, err
}

// Save writes back an owner that was loaded and changed. Sign-in details stay as they are.
func (r Repo) Save(ctx context.Context, owner Owner) error {
	_, err := r.DB.NamedExecContext(ctx, `UPDATE owners
		SET name = :name, phone = :phone, address = :address, plan = :plan, credit_cents = :credit_cents
		WHERE id = :id`, owner)
	return err
}
