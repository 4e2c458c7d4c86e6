package pets

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"pawchart/owners"
	"pawchart/respond"
)

// API serves the pet routes.
type API struct {
	Repo Repo
}

func (a API) Mount(signedIn, ownPet gin.IRoutes) {
	signedIn.GET("/pets", a.list)
	signedIn.POST("/pets", a.add)
	ownPet.GET("", a.show)
	ownPet.PATCH("", a.update)
	ownPet.GET("/care", a.care)
}

// Load finds the pet named in the path among the signed-in owner's pets.
func (a API) Load(c *gin.Context) {
	pet, err := a.Repo.Find(c, owners.Current(c).ID, c.Param("pet"))
	if !respond.Failed(c, err) {
		c.Set("pet", pet)
	}
}

// Current returns the pet that Load found.
func Current(c *gin.Context) Pet {
	return c.MustGet("pet").(Pet)
}

func (a API) list(c *gin.Context) {
	list, err := a.Repo.OwnedBy(c, owners.Current(c).ID)
	respond.With(c, list, err)
}

func (a API) add(c *gin.Context) {
	var form Pet
	if err := c.ShouldBindJSON(&form); err != nil {
		respond.Invalid(c)
		return
	}
	pet, err := a.Repo.Add(c, owners.Current(c).ID, form.Name, form.Species, form.Breed)
	respond.With(c, pet, err)
}

func (a API) show(c *gin.Context) {
	c.JSON(http.StatusOK, Current(c))
}

func (a API) update(c *gin.Context) {
	changed := Current(c)
	if err := c.ShouldBindJSON(&changed); err != nil {
		respond.Invalid(c)
		return
	}
	pet, err := a.Repo.Update(c, Current(c).ID, changed)
	respond.With(c, pet, err)
}

func (a API) care(c *gin.Context) {
	guides, err := a.Repo.Guides(c, Current(c))
	respond.With(c, guides, err)
}
