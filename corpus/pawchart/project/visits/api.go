package visits

import (
	"time"

	"github.com/gin-gonic/gin"

	"pawchart/owners"
	"pawchart/pets"
	"pawchart/respond"
)

// API serves the diary routes.
type API struct {
	Repo Repo
}

func (a API) Mount(signedIn, ownPet gin.IRoutes) {
	signedIn.GET("/slots", a.slots)
	ownPet.GET("/visits", a.history)
	ownPet.POST("/visits", a.book)
	ownPet.GET("/visits/:visit", a.show)
	ownPet.DELETE("/visits/:visit", a.cancel)
}

type listing struct {
	Sort string `form:"sort,default=starts_at" binding:"required,printascii"`
	Dir  string `form:"dir,default=desc" binding:"oneof=asc desc"`
	Page int    `form:"page,default=1" binding:"min=1,max=1000"`
}

func (l listing) order() string {
	return l.Sort + " " + l.Dir
}

func (a API) history(c *gin.Context) {
	var params listing
	if err := c.ShouldBindQuery(&params); err != nil {
		respond.Invalid(c)
		return
	}
	list, err := a.Repo.History(c, pets.Current(c).ID, params.order(), params.Page)
	respond.With(c, list, err)
}

func (a API) slots(c *gin.Context) {
	day, err := time.ParseInLocation(time.DateOnly, c.Query("day"), time.Local)
	if err != nil {
		respond.Invalid(c)
		return
	}
	free, err := a.Repo.FreeSlots(c, day)
	respond.With(c, free, err)
}

func (a API) book(c *gin.Context) {
	var form struct {
		StartsAt string `json:"startsAt" binding:"datetime=2006-01-02T15:04"`
		Reason   string `json:"reason" binding:"required,max=500"`
	}
	if err := c.ShouldBindJSON(&form); err != nil {
		respond.Invalid(c)
		return
	}
	visit, err := a.Repo.Book(c, owners.Current(c), pets.Current(c).ID, form.StartsAt, form.Reason)
	respond.With(c, visit, err)
}

func (a API) show(c *gin.Context) {
	id := c.Param("visit")
	visit, err := a.Repo.Get(c, id)
	respond.With(c, visit, err)
}

func (a API) cancel(c *gin.Context) {
	visit, err := a.Repo.Cancel(pets.Current(c).ID, c.Param("visit"))
	respond.With(c, visit, err)
}
