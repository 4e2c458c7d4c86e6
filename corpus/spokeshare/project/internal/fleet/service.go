package fleet

import (
	"context"
	"strings"
	"time"
)

// Service carries out what riders and operators ask for.
type Service struct {
	store Store
	now   func() time.Time
}

func NewService(store Store) *Service {
	return &Service{store: store, now: time.Now}
}

func (s *Service) FindStations(ctx context.Context, filter StationFilter) ([]Station, error) {
	if len(filter.Text) > 60 || len(filter.Districts) > 10 {
		return nil, Refusal("that search is too long")
	}
	filter.Text = strings.TrimSpace(filter.Text)
	return s.store.Stations(ctx, filter)
}

func (s *Service) Station(ctx context.Context, id int64) (Station, []Bike, error) {
	return s.store.Station(ctx, id)
}

func (s *Service) Leaderboard(ctx context.Context, by string) ([]Tally, error) {
	return s.store.Leaderboard(ctx, by)
}

// ReportFault tells the workshop about a bike.
func (s *Service) ReportFault(ctx context.Context, rider Rider, bikeID int64, detail string) error {
	detail = strings.TrimSpace(detail)
	if detail == "" || len(detail) > 500 {
		return Refusal("describe the fault in up to 500 characters")
	}
	return s.store.AddFault(ctx, rider.ID, bikeID, detail)
}

func (s *Service) OpenFaults(ctx context.Context) ([]Fault, error) {
	return s.store.OpenFaults(ctx)
}

func (s *Service) CloseFault(ctx context.Context, id int64) error {
	return s.store.CloseFault(ctx, id)
}
