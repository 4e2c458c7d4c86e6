package billing

import (
	"database/sql"
	"net/http"

	"github.com/gin-gonic/gin"

	"pawchart/owners"
	"pawchart/respond"
)

// API serves the invoice routes.
type API struct {
	Ledger Ledger
}

func (a API) Mount(signedIn *gin.RouterGroup) {
	signedIn.GET("/invoices", a.statement)
	invoice := signedIn.Group("/invoices/:invoice", a.load, addressee)
	invoice.GET("", show)
	invoice.POST("/payment", a.pay)
}

func (a API) statement(c *gin.Context) {
	list, err := a.Ledger.Statement(c, owners.Current(c).ID, c.QueryArray("status"))
	respond.With(c, list, err)
}

func (a API) load(c *gin.Context) {
	invoice, err := a.Ledger.Get(c, c.Param("invoice"))
	if !respond.Failed(c, err) {
		c.Set("invoice", invoice)
	}
}

func show(c *gin.Context) {
	c.JSON(http.StatusOK, current(c))
}

func (a API) pay(c *gin.Context) {
	paid, err := a.Ledger.Settle(current(c))
	respond.With(c, paid, err)
}

func current(c *gin.Context) Invoice {
	return c.MustGet("invoice").(Invoice)
}

func addressee(c *gin.Context) {
	if current(c).OwnerID != owners.Current(c).ID {
		respond.Failed(c, sql.ErrNoRows)
	}
}
