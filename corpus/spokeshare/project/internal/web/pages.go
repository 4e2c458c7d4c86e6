package web

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"spokeshare/internal/fleet"
)

//go:embed templates/*.html
var templateFiles embed.FS

// pages renders the public site.
type pages struct {
	templates *template.Template
}

func newPages() pages {
	helpers := template.FuncMap{
		"euros": func(cents int64) string { return fmt.Sprintf("€%d.%02d", cents/100, cents%100) },
	}
	return pages{template.Must(template.New("").Funcs(helpers).ParseFS(templateFiles, "templates/*.html"))}
}

func (p pages) Render(w io.Writer, name string, data any, _ echo.Context) error {
	return p.templates.ExecuteTemplate(w, name, data)
}

func caption(search string, count int) template.HTML {
	text := fmt.Sprintf("Stations: <b>%d</b>", count)
	if search != "" {
		text += fmt.Sprintf(" matching <q>%s</q>", template.HTMLEscapeString(search))
	}
	return template.HTML(text)
}

func (s *server) boardPage(c echo.Context) error {
	filter := stationFilter(c)
	stations, err := s.fleet.FindStations(c.Request().Context(), filter)
	if err != nil {
		return err
	}
	return c.Render(http.StatusOK, "board.html", echo.Map{
		"Search":   filter.Text,
		"Caption":  caption(filter.Text, len(stations)),
		"Stations": stations,
	})
}

func (s *server) stationPage(c echo.Context) error {
	station, bikes, err := s.fleet.Station(c.Request().Context(), number(c.Param("id")))
	if err != nil {
		return err
	}
	return c.Render(http.StatusOK, "station.html", echo.Map{"Station": station, "Bikes": bikes})
}

func (s *server) faresPage(c echo.Context) error {
	return c.Render(http.StatusOK, "fares.html", echo.Map{
		"Tariffs":   map[string]fleet.Tariff{"Pedal": fleet.Pedal, "Electric": fleet.Electric},
		"DebtLimit": int64(fleet.DebtLimit),
	})
}
