// Package respond gives the API one shape for results and errors.
package respond

import (
	"database/sql"
	"errors"
	"io/fs"
	"net/http"

	"github.com/gin-gonic/gin"
)

// Conflict is a clinic rule that a request ran into, worded for the owner.
type Conflict string

func (c Conflict) Error() string { return string(c) }

// Problem ends the request with a message.
func Problem(c *gin.Context, status int, message string) {
	c.AbortWithStatusJSON(status, gin.H{"error": message})
}

// Invalid ends a request whose fields did not validate.
func Invalid(c *gin.Context) {
	Problem(c, http.StatusUnprocessableEntity, "Please check the details and try again.")
}

// Failed reports whether err is set, and if so ends the request.
func Failed(c *gin.Context, err error) bool {
	var conflict Conflict
	switch {
	case err == nil:
		return false
	case errors.Is(err, sql.ErrNoRows), errors.Is(err, fs.ErrNotExist):
		Problem(c, http.StatusNotFound, "We could not find that.")
	case errors.As(err, &conflict):
		Problem(c, http.StatusConflict, string(conflict))
	default:
		_ = c.Error(err)
		Problem(c, http.StatusInternalServerError, "Something went wrong at our end.")
	}
	return true
}

// With sends value, unless err is set.
func With(c *gin.Context, value any, err error) {
	if !Failed(c, err) {
		c.JSON(http.StatusOK, value)
	}
}
