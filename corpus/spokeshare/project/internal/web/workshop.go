package web

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

func (s *server) reportFault(c echo.Context) error {
	var body struct {
		BikeID int64  `json:"bikeId"`
		Detail string `json:"detail"`
	}
	if err := c.Bind(&body); err != nil {
		return err
	}
	if err := s.fleet.ReportFault(c.Request().Context(), caller(c), body.BikeID, body.Detail); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

func (s *server) listFaults(c echo.Context) error {
	faults, err := s.fleet.OpenFaults(c.Request().Context())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, faults)
}

func (s *server) closeFault(c echo.Context) error {
	if err := s.fleet.CloseFault(c.Request().Context(), number(c.Param("id"))); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

func (s *server) creditRider(c echo.Context) error {
	var body struct {
		Cents int64 `json:"cents"`
	}
	if err := c.Bind(&body); err != nil {
		return err
	}
	if err := s.fleet.Credit(c.Request().Context(), number(c.Param("id")), body.Cents); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
