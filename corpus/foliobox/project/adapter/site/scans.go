package site

import (
	"fmt"
	"io"
	"mime"
	"net/http"
	"path"

	"github.com/labstack/echo/v4"

	"foliobox/core/domain"
)

// offer makes the browser save the response under the given name.
func offer(c echo.Context, filename string) {
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, echo.MIMEOctetStream)
	header.Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": filename}))
}

func (s Site) scan(c echo.Context) error {
	name := c.QueryParam("name")
	file, err := s.Scans.Open(c.Request().Context(), reader(c), documentID(c), name)
	if err != nil {
		return err
	}
	defer file.Close()
	offer(c, path.Base(name))
	return c.Stream(http.StatusOK, echo.MIMEOctetStream, file)
}

func (s Site) bundle(c echo.Context) error {
	offer(c, fmt.Sprintf("FB-%d.tar", documentID(c)))
	return s.Scans.Bundle(c.Request().Context(), reader(c), documentID(c), c.Response())
}

func (s Site) upload(c echo.Context) error {
	upload, err := c.FormFile("scan")
	if err != nil {
		return domain.Refusal("Choose a file to attach.")
	}
	file, err := upload.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	if err := s.Scans.Attach(c.Request().Context(), reader(c), documentID(c), upload.Filename, content); err != nil {
		return err
	}
	return toDocument(c, documentID(c))
}

func (s Site) importScan(c echo.Context) error {
	address := c.FormValue("address")
	if err := s.Scans.Import(c.Request().Context(), reader(c), documentID(c), address); err != nil {
		return err
	}
	return toDocument(c, documentID(c))
}
