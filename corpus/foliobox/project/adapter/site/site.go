// Package site is the archive's web interface.
package site

import (
	"errors"
	"log"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"golang.org/x/time/rate"

	"foliobox/core/domain"
	"foliobox/core/service"
)

// Site connects routes to the services.
type Site struct {
	BaseURL    string
	Catalogue  *service.Catalogue
	Scans      *service.Scans
	Membership *service.Membership
}

// Serve blocks until the listener fails.
func (s Site) Serve(address string) error {
	e := echo.New()
	e.HideBanner = true
	e.Server.ReadTimeout = 2 * time.Minute
	e.IPExtractor = echo.ExtractIPDirect()
	e.Renderer = newRenderer(s.BaseURL)
	e.HTTPErrorHandler = showError
	e.Use(middleware.Recover(), middleware.Secure(), middleware.BodyLimit("21M"), limit(100))
	e.Use(middleware.CSRFWithConfig(middleware.CSRFConfig{
		TokenLookup:    "form:_csrf",
		CookiePath:     "/",
		CookieHTTPOnly: true,
		CookieSecure:   s.overTLS(),
		CookieSameSite: http.SameSiteLaxMode,
	}), s.identify)

	e.GET("/", s.search)
	e.GET("/print-size", s.printSize)
	e.GET("/sign-in", s.signInForm)
	e.POST("/sign-in", s.signIn, limit(5))
	e.POST("/sign-out", s.signOut, membersOnly)

	e.GET("/documents/new", s.accessionForm, membersOnly)
	e.POST("/documents", s.accession, membersOnly)
	doc := e.Group("/documents/:id", numbered)
	doc.GET("", s.document)
	doc.GET("/citation", s.citation)
	doc.GET("/scan", s.scan)
	doc.GET("/bundle", s.bundle, limit(2))
	doc.POST("/publish", s.publish, membersOnly)
	doc.POST("/scans", s.upload, membersOnly)
	doc.POST("/imports", s.importScan, membersOnly)
	return e.Start(address)
}

// limit paces each client, with ten seconds of requests in hand.
func limit(perSecond int) echo.MiddlewareFunc {
	return middleware.RateLimiter(middleware.NewRateLimiterMemoryStoreWithConfig(
		middleware.RateLimiterMemoryStoreConfig{Rate: rate.Limit(perSecond), Burst: 10 * perSecond}))
}

func (s Site) overTLS() bool { return strings.HasPrefix(s.BaseURL, "https://") }

func (s Site) setCookie(c echo.Context, name, value string, maxAge int) {
	c.SetCookie(&http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: maxAge,
		HttpOnly: true, Secure: s.overTLS(), SameSite: http.SameSiteLaxMode,
	})
}

// printSize switches between ordinary and large print, and returns to the page being read.
func (s Site) printSize(c echo.Context) error {
	if c.QueryParam("size") == "large" {
		s.setCookie(c, largePrintCookie, "1", 365*24*60*60)
	} else {
		s.setCookie(c, largePrintCookie, "", -1)
	}
	page := c.QueryParam("page")
	if !strings.HasPrefix(page, s.BaseURL) {
		page = s.BaseURL
	}
	return c.Redirect(http.StatusFound, page)
}

func showError(err error, c echo.Context) {
	status, message := http.StatusInternalServerError, "The archive could not complete that request."
	var refusal domain.Refusal
	var routing *echo.HTTPError
	switch {
	case errors.As(err, &refusal):
		status, message = http.StatusUnprocessableEntity, string(refusal)
	case errors.Is(err, domain.ErrMissing):
		status, message = http.StatusNotFound, "That is not in the archive."
	case errors.As(err, &routing):
		status, message = routing.Code, http.StatusText(routing.Code)
	default:
		log.Printf("%s: %q", c.Path(), err)
	}
	if c.Response().Committed {
		return
	}
	c.Response().Header().Del(echo.HeaderContentDisposition)
	c.Response().Header().Del(echo.HeaderContentType)
	if err := c.Render(status, "notice", echo.Map{"Notice": message}); err != nil {
		log.Print(err)
	}
}
