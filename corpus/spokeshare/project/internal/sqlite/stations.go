package sqlite

import (
	"context"
	"fmt"

	"spokeshare/internal/fleet"
)

const selectStations = "SELECT s.id, s.name, s.district, s.docks, " +
	"(SELECT count(*) FROM bikes WHERE station_id = s.id) AS bikes FROM stations s"

func (s *Store) Stations(ctx context.Context, filter fleet.StationFilter) ([]fleet.Station, error) {
	var where conditions
	where.contains("s.name", filter.Text)
	where.oneOf("s.district", filter.Districts)

	stations := []fleet.Station{}
	err := s.db.SelectContext(ctx, &stations, selectStations+where.clause()+" ORDER BY 2", where.args...)
	return stations, err
}

// Station returns a station with the bikes that are docked there.
func (s *Store) Station(ctx context.Context, id int64) (fleet.Station, []fleet.Bike, error) {
	var station fleet.Station
	if err := s.db.GetContext(ctx, &station, selectStations+" WHERE s.id = ?", id); err != nil {
		return station, nil, orElse(err, fleet.ErrNotFound)
	}
	bikes := []fleet.Bike{}
	err := s.db.SelectContext(ctx, &bikes, "SELECT id, electric FROM bikes WHERE station_id = ? ORDER BY id", id)
	return station, bikes, err
}

var rideEnds = map[string]string{"departures": "origin", "arrivals": "terminus"}

// Leaderboard ranks the stations by the rides that began or ended there.
func (s *Store) Leaderboard(ctx context.Context, by string) ([]fleet.Tally, error) {
	end, ok := rideEnds[by]
	if !ok {
		return nil, fleet.Refusal("rank by departures or arrivals")
	}
	query := fmt.Sprintf(`SELECT s.name AS station, count(r.id) AS rides
		FROM stations s LEFT JOIN rides r ON r.%s = s.id
		GROUP BY s.id ORDER BY 2 DESC, 1 LIMIT 10`, end)
	tallies := []fleet.Tally{}
	err := s.db.SelectContext(ctx, &tallies, query)
	return tallies, err
}
