package sqlite

import (
	"context"

	"github.com/jmoiron/sqlx"

	"spokeshare/internal/fleet"
)

// StartRide takes a bike from its dock.
func (s *Store) StartRide(ctx context.Context, ride fleet.Ride) (int64, error) {
	const insert = `INSERT INTO rides (rider_id, bike_id, electric, origin, started_at, note)
		SELECT ?, id, electric, station_id, ?, ? FROM bikes WHERE id = ? AND station_id IS NOT NULL
		RETURNING id`
	var id int64
	err := s.transact(ctx, func(tx *sqlx.Tx) error {
		var open int
		err := tx.GetContext(ctx, &open, "SELECT count(*) FROM rides WHERE rider_id = ? AND ended_at IS NULL", ride.RiderID)
		if err != nil {
			return err
		}
		if open > 0 {
			return fleet.Refusal("finish your current ride first")
		}
		if err := tx.GetContext(ctx, &id, insert, ride.RiderID, ride.StartedAt, ride.Note, ride.BikeID); err != nil {
			return orElse(err, fleet.Refusal("that bike is not available"))
		}
		return changed(tx.ExecContext(ctx, "UPDATE bikes SET station_id = NULL WHERE id = ?", ride.BikeID))
	})
	return id, err
}

// EndRide closes the ride, docks the bike and takes the fare, all or nothing.
func (s *Store) EndRide(ctx context.Context, ride fleet.Ride) error {
	const freeDocks = "SELECT docks - (SELECT count(*) FROM bikes WHERE station_id = s.id) FROM stations s WHERE id = ?"
	const finish = `UPDATE rides SET terminus = :terminus, ended_at = :ended_at, fare = :fare
		WHERE id = :id AND ended_at IS NULL`
	return s.transact(ctx, func(tx *sqlx.Tx) error {
		var free int
		if err := tx.GetContext(ctx, &free, freeDocks, ride.Terminus); err != nil {
			return orElse(err, fleet.Refusal("there is no such station"))
		}
		if free <= 0 {
			return fleet.Refusal("that station is full")
		}
		if err := changed(tx.NamedExecContext(ctx, finish, ride)); err != nil {
			return err
		}
		if _, err := tx.NamedExecContext(ctx, "UPDATE bikes SET station_id = :terminus WHERE id = :bike_id", ride); err != nil {
			return err
		}
		return changed(tx.NamedExecContext(ctx, "UPDATE riders SET balance = balance - :fare WHERE id = :rider_id", ride))
	})
}

func (s *Store) Ride(ctx context.Context, id int64) (fleet.Ride, error) {
	var ride fleet.Ride
	err := s.db.GetContext(ctx, &ride, "SELECT * FROM rides WHERE id = ?", id)
	return ride, orElse(err, fleet.ErrNotFound)
}

func (s *Store) Rides(ctx context.Context, riderID int64, order string) ([]fleet.Ride, error) {
	query := "SELECT * FROM rides WHERE rider_id = ? ORDER BY " + order + ", id LIMIT 200"
	rides := []fleet.Ride{}
	err := s.db.SelectContext(ctx, &rides, query, riderID)
	return rides, err
}

func (s *Store) Receipt(ctx context.Context, rideID int64) (fleet.Receipt, error) {
	const query = `SELECT r.id, p.name, p.email, a.name AS origin, b.name AS terminus,
			r.started_at, r.ended_at, r.fare, r.note
		FROM rides r
		JOIN riders p ON p.id = r.rider_id
		JOIN stations a ON a.id = r.origin
		JOIN stations b ON b.id = r.terminus
		WHERE r.id = ?`
	var receipt fleet.Receipt
	err := s.db.GetContext(ctx, &receipt, query, rideID)
	return receipt, orElse(err, fleet.ErrNotFound)
}
