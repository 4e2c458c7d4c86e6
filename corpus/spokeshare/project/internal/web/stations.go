package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spokeshare/internal/fleet"
)

// stationFilter reads the search that the API and the board share.
func stationFilter(c echo.Context) fleet.StationFilter {
	return fleet.StationFilter{
		Text:      c.QueryParam("q"),
		Districts: c.QueryParams()["district"],
	}
}

func (s *server) searchStations(c echo.Context) error {
	stations, err := s.fleet.FindStations(c.Request().Context(), stationFilter(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, stations)
}

func (s *server) showStation(c echo.Context) error {
	station, bikes, err := s.fleet.Station(c.Request().Context(), number(c.Param("id")))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"station": station, "bikes": bikes})
}

func (s *server) leaderboard(c echo.Context) error {
	tallies, err := s.fleet.Leaderboard(c.Request().Context(), c.QueryParam("by"))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, tallies)
}
