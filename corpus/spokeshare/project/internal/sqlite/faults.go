package sqlite

import (
	"context"

	"spokeshare/internal/fleet"
)

func (s *Store) AddFault(ctx context.Context, riderID, bikeID int64, detail string) error {
	const query = "INSERT INTO faults (bike_id, rider_id, detail) SELECT id, ?, ? FROM bikes WHERE id = ?"
	return changed(s.db.ExecContext(ctx, query, riderID, detail, bikeID))
}

// OpenFaults lists the workshop's queue, oldest first.
func (s *Store) OpenFaults(ctx context.Context) ([]fleet.Fault, error) {
	const query = `SELECT f.id, f.bike_id, f.detail, p.name AS reporter, p.phone
		FROM faults f JOIN riders p ON p.id = f.rider_id
		WHERE NOT f.closed ORDER BY f.id LIMIT 500`
	faults := []fleet.Fault{}
	err := s.db.SelectContext(ctx, &faults, query)
	return faults, err
}

func (s *Store) CloseFault(ctx context.Context, id int64) error {
	return changed(s.db.ExecContext(ctx, "UPDATE faults SET closed = 1 WHERE id = ?", id))
}
