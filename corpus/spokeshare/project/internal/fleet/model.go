// Package fleet holds the rules of the scheme: who may ride, and what it costs.
package fleet

import (
	"context"
	"errors"
)

const (
	RoleRider    = "rider"
	RoleOperator = "operator"
)

var (
	ErrNotFound    = errors.New("not found")
	ErrCredentials = errors.New("wrong email or password")
	ErrEmailTaken  = Refusal("that email address cannot be used")
)

// Refusal is an error whose text is meant for the rider.
type Refusal string

func (r Refusal) Error() string { return string(r) }

type Rider struct {
	ID           int64  `db:"id" json:"id"`
	Email        string `db:"email" json:"email"`
	Name         string `db:"name" json:"name"`
	Phone        string `db:"phone" json:"phone"`
	Role         string `db:"role" json:"role"`
	Balance      int64  `db:"balance" json:"balance"`
	PasswordHash string `db:"password_hash" json:"-"`
}

type Station struct {
	ID       int64  `db:"id" json:"id"`
	Name     string `db:"name" json:"name"`
	District string `db:"district" json:"district"`
	Docks    int    `db:"docks" json:"docks"`
	Bikes    int    `db:"bikes" json:"bikes"`
}

// StationFilter narrows a search. Its zero value matches every station.
type StationFilter struct {
	Text      string
	Districts []string
}

type Bike struct {
	ID       int64 `db:"id" json:"id"`
	Electric bool  `db:"electric" json:"electric"`
}

// Ride is one hire. Times are Unix seconds, and the end is unset while the bike is out.
type Ride struct {
	ID        int64  `db:"id" json:"id"`
	RiderID   int64  `db:"rider_id" json:"-"`
	BikeID    int64  `db:"bike_id" json:"bikeId"`
	Electric  bool   `db:"electric" json:"electric"`
	Origin    int64  `db:"origin" json:"origin"`
	Terminus  *int64 `db:"terminus" json:"terminus"`
	StartedAt int64  `db:"started_at" json:"startedAt"`
	EndedAt   *int64 `db:"ended_at" json:"endedAt"`
	Fare      int64  `db:"fare" json:"fare"`
	Note      string `db:"note" json:"note"`
}

type Receipt struct {
	RideID    int64  `db:"id" json:"rideId"`
	Name      string `db:"name" json:"name"`
	Email     string `db:"email" json:"email"`
	From      string `db:"origin" json:"from"`
	To        string `db:"terminus" json:"to"`
	StartedAt int64  `db:"started_at" json:"startedAt"`
	EndedAt   int64  `db:"ended_at" json:"endedAt"`
	Fare      int64  `db:"fare" json:"fare"`
	Note      string `db:"note" json:"note"`
}

type Fault struct {
	ID       int64  `db:"id" json:"id"`
	BikeID   int64  `db:"bike_id" json:"bikeId"`
	Detail   string `db:"detail" json:"detail"`
	Reporter string `db:"reporter" json:"reporter"`
	Phone    string `db:"phone" json:"phone"`
}

type Tally struct {
	Station string `db:"station" json:"station"`
	Rides   int    `db:"rides" json:"rides"`
}

// Store is the persistence that the service needs.
type Store interface {
	AddRider(ctx context.Context, rider Rider) (int64, error)
	Rider(ctx context.Context, id int64) (Rider, error)
	RiderByEmail(ctx context.Context, email string) (Rider, error)
	SaveRider(ctx context.Context, rider Rider) error
	Credit(ctx context.Context, riderID, cents int64) error

	Stations(ctx context.Context, filter StationFilter) ([]Station, error)
	Station(ctx context.Context, id int64) (Station, []Bike, error)
	Leaderboard(ctx context.Context, by string) ([]Tally, error)

	StartRide(ctx context.Context, ride Ride) (int64, error)
	EndRide(ctx context.Context, ride Ride) error
	Ride(ctx context.Context, id int64) (Ride, error)
	Rides(ctx context.Context, riderID int64, order string) ([]Ride, error)
	Receipt(ctx context.Context, rideID int64) (Receipt, error)

	AddFault(ctx context.Context, riderID, bikeID int64, detail string) error
	OpenFaults(ctx context.Context) ([]Fault, error)
	CloseFault(ctx context.Context, id int64) error
}
