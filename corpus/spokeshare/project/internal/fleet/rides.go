package fleet

import (
	"context"
	"slices"
	"strings"
)

// Tariff is the price of a kind of bike, in cents.
type Tariff struct {
	Unlock    int64
	PerMinute int64
}

var (
	Pedal    = Tariff{Unlock: 100, PerMinute: 5}
	Electric = Tariff{Unlock: 150, PerMinute: 15}
)

// DebtLimit is how much a rider may owe and still unlock a bike.
const DebtLimit = 1000

var rideColumns = []string{"started_at", "ended_at", "fare"}

// Fare charges for every minute that has begun.
func (t Tariff) Fare(seconds int64) int64 {
	return t.Unlock + t.PerMinute*((max(seconds, 1)+59)/60)
}

func (s *Service) Unlock(ctx context.Context, rider Rider, bikeID int64, note string) (Ride, error) {
	if rider.Balance < -DebtLimit {
		return Ride{}, Refusal("settle your balance before riding again")
	}
	if len(note) > 200 {
		return Ride{}, Refusal("a note has up to 200 characters")
	}
	id, err := s.store.StartRide(ctx, Ride{RiderID: rider.ID, BikeID: bikeID, Note: note, StartedAt: s.now().Unix()})
	if err != nil {
		return Ride{}, err
	}
	return s.store.Ride(ctx, id)
}

// Finish docks the bike and charges the fare.
func (s *Service) Finish(ctx context.Context, rider Rider, rideID, stationID int64) (Ride, error) {
	ride, err := s.store.Ride(ctx, rideID)
	if err != nil {
		return Ride{}, err
	}
	if ride.RiderID != rider.ID {
		return Ride{}, ErrNotFound
	}
	tariff := Pedal
	if ride.Electric {
		tariff = Electric
	}
	ended := s.now().Unix()
	ride.Terminus, ride.EndedAt, ride.Fare = &stationID, &ended, tariff.Fare(ended-ride.StartedAt)
	return ride, s.store.EndRide(ctx, ride)
}

// History lists a rider's rides, newest first unless another order is given.
func (s *Service) History(ctx context.Context, rider Rider, order string) ([]Ride, error) {
	if order == "" {
		order = "started_at desc"
	}
	column, _, _ := strings.Cut(order, " ")
	if !slices.Contains(rideColumns, column) {
		return nil, Refusal("rides can be sorted by " + strings.Join(rideColumns, ", "))
	}
	return s.store.Rides(ctx, rider.ID, order)
}

// Receipt describes a finished ride, for the rider's records.
func (s *Service) Receipt(ctx context.Context, rideID int64) (Receipt, error) {
	return s.store.Receipt(ctx, rideID)
}
