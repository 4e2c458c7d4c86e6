package site

import (
	"net/http"
	"regexp"

	"github.com/labstack/echo/v4"

	"foliobox/core/domain"
)

const ticketCookie = "foliobox_ticket"

var documentPage = regexp.MustCompile(`^/documents/(new|[0-9]+)$`)

func (s Site) identify(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if cookie, err := c.Cookie(ticketCookie); err == nil {
			c.Set("reader", s.Membership.Identify(c.Request().Context(), cookie.Value))
		}
		return next(c)
	}
}

func reader(c echo.Context) domain.Member {
	member, _ := c.Get("reader").(domain.Member)
	return member
}

func membersOnly(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if reader(c).ID == 0 {
			return c.Redirect(http.StatusSeeOther, "/sign-in")
		}
		return next(c)
	}
}

func (s Site) signInForm(c echo.Context) error {
	return c.Render(http.StatusOK, "sign-in", echo.Map{"From": c.QueryParam("from")})
}

// signIn also registers the member when the form's box is ticked.
func (s Site) signIn(c echo.Context) error {
	ctx, name, passphrase := c.Request().Context(), c.FormValue("name"), c.FormValue("passphrase")
	if c.FormValue("join") != "" {
		if err := s.Membership.Join(ctx, name, passphrase); err != nil {
			return err
		}
	}
	ticket, err := s.Membership.SignIn(ctx, name, passphrase)
	if err != nil {
		return err
	}
	s.setCookie(c, ticketCookie, ticket, 0)
	from := c.FormValue("from")
	if !documentPage.MatchString(from) {
		from = "/"
	}
	return c.Redirect(http.StatusSeeOther, from)
}

func (s Site) signOut(c echo.Context) error {
	if err := s.Membership.SignOut(c.Request().Context(), reader(c)); err != nil {
		return err
	}
	s.setCookie(c, ticketCookie, "", -1)
	return c.Redirect(http.StatusSeeOther, "/")
}
