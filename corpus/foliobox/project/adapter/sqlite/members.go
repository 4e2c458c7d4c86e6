package sqlite

import (
	"context"
	"database/sql"
	"errors"

	"foliobox/core/domain"
)

// Members implements port.Members.
type Members struct{ DB *sql.DB }

func (m Members) Add(ctx context.Context, name string, password []byte) error {
	var id int64
	err := m.DB.QueryRowContext(ctx,
		`INSERT INTO members (name, password) VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING id`,
		name, password).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		return domain.Refusal("Another member has that name.")
	}
	return err
}

func (m Members) Named(ctx context.Context, name string) (member domain.Member, err error) {
	err = m.DB.QueryRowContext(ctx, `SELECT id, name, password, epoch FROM members WHERE name = ?`, name).
		Scan(&member.ID, &member.Name, &member.Password, &member.Epoch)
	if errors.Is(err, sql.ErrNoRows) {
		err = domain.ErrMissing
	}
	return member, err
}

func (m Members) NextEpoch(ctx context.Context, id int64) error {
	_, err := m.DB.ExecContext(ctx, `UPDATE members SET epoch = epoch + 1 WHERE id = ?`, id)
	return err
}
