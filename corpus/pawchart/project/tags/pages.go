// Package tags serves the public pages behind the code on a collar tag.
package tags

import (
	"embed"
	"net/http"
	"text/template"

	"github.com/gin-gonic/gin"

	"pawchart/pets"
	"pawchart/respond"
)

//go:embed *.tmpl
var files embed.FS

var layouts = template.Must(template.ParseFS(files, "*.tmpl"))

// Pages serves what a finder sees.
type Pages struct {
	Pets pets.Repo
}

type sheet struct {
	Pet      pets.Notice
	Headline string
	LastSeen string
}

func (p Pages) Mount(tag gin.IRoutes) {
	tag.GET("", p.found)
	tag.GET("/poster", p.poster)
}

func (p Pages) found(c *gin.Context) {
	p.print(c, "found.tmpl", sheet{})
}

// poster takes its wording from the link, so that neighbours can print their own copies.
func (p Pages) poster(c *gin.Context) {
	p.print(c, "poster.tmpl", sheet{
		Headline: c.DefaultQuery("headline", "Missing"),
		LastSeen: c.Query("seen"),
	})
}

func (p Pages) print(c *gin.Context, layout string, page sheet) {
	notice, err := p.Pets.NoticeFor(c, c.Param("code"))
	if respond.Failed(c, err) {
		return
	}
	page.Pet = notice
	c.Header("Content-Type", "text/html; charset=utf-8")
	c.Status(http.StatusOK)
	if err := layouts.ExecuteTemplate(c.Writer, layout, page); err != nil {
		_ = c.Error(err)
	}
}
