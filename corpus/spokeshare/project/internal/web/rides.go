package web

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

func (s *server) startRide(c echo.Context) error {
	var body struct {
		BikeID int64  `json:"bikeId"`
		Note   string `json:"note"`
	}
	if err := c.Bind(&body); err != nil {
		return err
	}
	ride, err := s.fleet.Unlock(c.Request().Context(), caller(c), body.BikeID, body.Note)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, ride)
}

func (s *server) finishRide(c echo.Context) error {
	rideID := number(c.Param("id"))
	var body struct {
		StationID int64 `json:"stationId"`
	}
	if err := c.Bind(&body); err != nil {
		return err
	}
	ride, err := s.fleet.Finish(c.Request().Context(), caller(c), rideID, body.StationID)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, ride)
}

func (s *server) listRides(c echo.Context) error {
	order := c.QueryParam("sort")
	rides, err := s.fleet.History(c.Request().Context(), caller(c), order)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, rides)
}

func (s *server) showReceipt(c echo.Context) error {
	rideID := number(c.Param("id"))
	receipt, err := s.fleet.Receipt(c.Request().Context(), rideID)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, receipt)
}
