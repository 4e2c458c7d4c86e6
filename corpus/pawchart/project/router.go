package main

import (
	"embed"
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/jmoiron/sqlx"

	"pawchart/billing"
	"pawchart/owners"
	"pawchart/pets"
	"pawchart/records"
	"pawchart/tags"
	"pawchart/visits"
)

//go:embed portal
var portal embed.FS

func newRouter(db *sqlx.DB, key []byte, recordsDir string) *gin.Engine {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.ForwardedByClientIP = false
	router.RedirectTrailingSlash = false
	router.Use(gin.Logger(), gin.Recovery(), baseline)

	router.StaticFileFS("/", "portal/home.html", http.FS(portal))
	router.StaticFileFS("/portal.js", "portal/portal.js", http.FS(portal))
	router.StaticFileFS("/portal.css", "portal/portal.css", http.FS(portal))

	accounts := owners.NewAPI(owners.Repo{DB: db}, key)
	animals := pets.API{Repo: pets.Repo{DB: db}}
	public := router.Group("/api")
	signedIn := public.Group("", accounts.Authenticate)
	ownPet := signedIn.Group("/pets/:pet", animals.Load)

	accounts.Mount(public, signedIn)
	animals.Mount(signedIn, ownPet)
	visits.API{Repo: visits.Repo{DB: db}}.Mount(signedIn, ownPet)
	billing.API{Ledger: billing.Ledger{DB: db}}.Mount(signedIn)
	records.API{Cabinet: records.Cabinet{Dir: recordsDir}}.Mount(ownPet)
	tags.Pages{Pets: animals.Repo}.Mount(router.Group("/tag/:code"))
	return router
}

// baseline sets the limits and headers that every route shares.
func baseline(c *gin.Context) {
	c.Request.Body = http.MaxBytesReader(c.Writer, c.Request.Body, 8<<20)
	c.Header("Cache-Control", "no-store")
	c.Header("Content-Security-Policy", "frame-ancestors 'none'")
	c.Header("X-Content-Type-Options", "nosniff")
}
