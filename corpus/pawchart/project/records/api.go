package records

import (
	"path/filepath"

	"github.com/gin-gonic/gin"

	"pawchart/pets"
	"pawchart/respond"
)

// API serves the document routes.
type API struct {
	Cabinet Cabinet
}

func (a API) Mount(ownPet gin.IRoutes) {
	ownPet.GET("/records", a.index)
	ownPet.POST("/records", a.upload)
	ownPet.GET("/records/download", a.download)
}

func (a API) index(c *gin.Context) {
	names, err := a.Cabinet.Index(pets.Current(c).ID)
	respond.With(c, names, err)
}

// upload files a document under the given name, or else the one it came with.
func (a API) upload(c *gin.Context) {
	file, header, err := c.Request.FormFile("file")
	if err != nil {
		respond.Invalid(c)
		return
	}
	defer file.Close()
	name := c.DefaultPostForm("name", header.Filename)
	err = a.Cabinet.File(pets.Current(c).ID, name, file)
	respond.With(c, gin.H{"name": "home/" + name}, err)
}

func (a API) download(c *gin.Context) {
	name := c.Query("name")
	path, err := a.Cabinet.Locate(pets.Current(c).ID, name)
	if respond.Failed(c, err) {
		return
	}
	c.Header("Content-Type", "application/octet-stream")
	c.FileAttachment(path, filepath.Base(path))
}
