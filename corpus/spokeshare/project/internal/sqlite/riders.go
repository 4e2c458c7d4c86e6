package sqlite

import (
	"context"

	"spokeshare/internal/fleet"
)

func (s *Store) AddRider(ctx context.Context, rider fleet.Rider) (int64, error) {
	const query = `INSERT INTO riders (email, name, role, password_hash) VALUES (?, ?, ?, ?)
		ON CONFLICT (email) DO NOTHING RETURNING id`
	var id int64
	err := s.db.GetContext(ctx, &id, query, rider.Email, rider.Name, rider.Role, rider.PasswordHash)
	return id, orElse(err, fleet.ErrEmailTaken)
}

func (s *Store) Rider(ctx context.Context, id int64) (fleet.Rider, error) {
	var rider fleet.Rider
	err := s.db.GetContext(ctx, &rider, "SELECT * FROM riders WHERE id = ?", id)
	return rider, orElse(err, fleet.ErrNotFound)
}

func (s *Store) RiderByEmail(ctx context.Context, email string) (fleet.Rider, error) {
	var rider fleet.Rider
	err := s.db.GetContext(ctx, &rider, "SELECT * FROM riders WHERE email = ?", email)
	return rider, orElse(err, fleet.ErrNotFound)
}

func (s *Store) SaveRider(ctx context.Context, rider fleet.Rider) error {
	const query = "UPDATE riders SET name = :name, phone = :phone, role = :role, balance = :balance WHERE id = :id"
	return changed(s.db.NamedExecContext(ctx, query, rider))
}

func (s *Store) Credit(ctx context.Context, riderID, cents int64) error {
	return changed(s.db.ExecContext(ctx, "UPDATE riders SET balance = balance + ? WHERE id = ?", cents, riderID))
}
