package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spokeshare/internal/fleet"
)

func (s *server) register(c echo.Context) error {
	var body struct {
		fleet.Rider
		Password string `json:"password"`
	}
	if err := c.Bind(&body); err != nil {
		return err
	}
	rider, err := s.fleet.Enrol(c.Request().Context(), body.Email, body.Name, body.Password, fleet.RoleRider)
	if err != nil {
		return err
	}
	return s.grant(c, rider)
}

func (s *server) login(c echo.Context) error {
	var body struct {
		Email    string `json:"email"`
		Password string `json:"password"`
	}
	if err := c.Bind(&body); err != nil {
		return err
	}
	rider, err := s.fleet.Authenticate(c.Request().Context(), body.Email, body.Password)
	if err != nil {
		return err
	}
	return s.grant(c, rider)
}

func (s *server) grant(c echo.Context, rider fleet.Rider) error {
	token, err := s.tokens.Issue(rider.ID)
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return c.JSON(http.StatusCreated, echo.Map{"token": token, "rider": rider})
}

func (s *server) showProfile(c echo.Context) error {
	return c.JSON(http.StatusOK, caller(c))
}

// editProfile starts from the stored profile, so that fields left out keep their values.
func (s *server) editProfile(c echo.Context) error {
	edited := caller(c)
	if err := c.Bind(&edited); err != nil {
		return err
	}
	rider, err := s.fleet.UpdateProfile(c.Request().Context(), caller(c), edited)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, rider)
}
