// Package web is the HTTP face of the scheme.
package web

import (
	"errors"
	"log"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"spokeshare/internal/auth"
	"spokeshare/internal/fleet"
)

type server struct {
	fleet  *fleet.Service
	tokens *auth.Issuer
}

// New wires up the routes.
func New(service *fleet.Service, tokens *auth.Issuer) http.Handler {
	s := &server{fleet: service, tokens: tokens}

	e := echo.New()
	e.Renderer = newPages()
	e.IPExtractor = echo.ExtractIPDirect()
	e.HTTPErrorHandler = func(err error, c echo.Context) { e.DefaultHTTPErrorHandler(publicError(err), c) }
	e.Use(middleware.Recover(), middleware.Secure(), middleware.BodyLimit("16K"))

	e.GET("/", s.boardPage)
	e.GET("/stations/:id", s.stationPage)
	e.GET("/fares", s.faresPage)

	slow := middleware.RateLimiter(middleware.NewRateLimiterMemoryStoreWithConfig(
		middleware.RateLimiterMemoryStoreConfig{Rate: 0.5, Burst: 40},
	))
	api := e.Group("/api")
	api.POST("/riders", s.register, slow)
	api.POST("/tokens", s.login, slow)
	api.GET("/stations", s.searchStations)
	api.GET("/stations/:id", s.showStation)
	api.GET("/leaderboard", s.leaderboard)

	riding := api.Group("", s.requireRider)
	riding.GET("/me", s.showProfile)
	riding.PATCH("/me", s.editProfile)
	riding.POST("/rides", s.startRide)
	riding.GET("/rides", s.listRides)
	riding.POST("/rides/:id/finish", s.finishRide)
	riding.GET("/rides/:id/receipt", s.showReceipt)
	riding.POST("/faults", s.reportFault)

	workshop := riding.Group("/workshop", requireOperator)
	workshop.GET("/faults", s.listFaults)
	workshop.POST("/faults/:id/close", s.closeFault)
	workshop.POST("/riders/:id/credit", s.creditRider)
	return e
}

// requireRider loads the rider afresh, so that a change of role or balance counts at once.
func (s *server) requireRider(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		token, _ := strings.CutPrefix(c.Request().Header.Get(echo.HeaderAuthorization), "Bearer ")
		id, err := s.tokens.Verify(token)
		if err != nil {
			return echo.ErrUnauthorized
		}
		rider, err := s.fleet.Rider(c.Request().Context(), id)
		if err != nil {
			return err
		}
		c.Set("rider", rider)
		return next(c)
	}
}

func requireOperator(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if caller(c).Role != fleet.RoleOperator {
			return echo.ErrForbidden
		}
		return next(c)
	}
}

func caller(c echo.Context) fleet.Rider {
	return c.Get("rider").(fleet.Rider)
}

// number parses an id. Anything else becomes zero, which no row has.
func number(text string) int64 {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return id
}

func publicError(err error) *echo.HTTPError {
	var refusal fleet.Refusal
	var known *echo.HTTPError
	switch {
	case errors.As(err, &known):
		return echo.NewHTTPError(known.Code)
	case errors.As(err, &refusal):
		return echo.NewHTTPError(http.StatusUnprocessableEntity, refusal.Error())
	case errors.Is(err, fleet.ErrCredentials):
		return echo.ErrUnauthorized
	case errors.Is(err, fleet.ErrNotFound):
		return echo.ErrNotFound
	}
	log.Printf("request failed: %q", err)
	return echo.ErrInternalServerError
}
