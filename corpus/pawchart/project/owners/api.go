package owners

import (
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"
	"golang.org/x/crypto/bcrypt"

	"pawchart/respond"
)

// API serves the account routes.
type API struct {
	repo    Repo
	key     []byte
	lockout lockout
}

func NewAPI(repo Repo, key []byte) *API {
	return &API{repo: repo, key: key, lockout: lockout{attempts: map[string]int{}}}
}

func (a *API) Mount(public, signedIn gin.IRoutes) {
	public.POST("/signup", a.signUp)
	public.POST("/signin", a.signIn)
	signedIn.GET("/me", a.profile)
	signedIn.PATCH("/me", a.updateProfile)
}

type credentials struct {
	Email    string `json:"email" binding:"required,email,max=120"`
	Password string `json:"password" binding:"required,min=10,max=72"`
}

func (a *API) signUp(c *gin.Context) {
	var form struct {
		credentials
		Name string `json:"name" binding:"required,max=80"`
	}
	if err := c.ShouldBindJSON(&form); err != nil {
		respond.Invalid(c)
		return
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(form.Password), bcrypt.DefaultCost)
	if err != nil {
		respond.Invalid(c)
		return
	}
	owner, err := a.repo.Create(c, form.Email, form.Name, string(hash))
	if !respond.Failed(c, err) {
		a.sendToken(c, owner)
	}
}

func (a *API) signIn(c *gin.Context) {
	var form credentials
	if err := c.ShouldBindJSON(&form); err != nil {
		respond.Invalid(c)
		return
	}
	if a.lockout.exceeded(strings.ToLower(form.Email)) {
		respond.Problem(c, http.StatusTooManyRequests, "Too many tries. Please wait a quarter of an hour.")
		return
	}
	owner, err := a.repo.ByEmail(c, form.Email)
	if err != nil || bcrypt.CompareHashAndPassword([]byte(owner.PasswordHash), []byte(form.Password)) != nil {
		respond.Problem(c, http.StatusUnauthorized, "The email address or password is not right.")
		return
	}
	a.sendToken(c, owner)
}

func (a *API) profile(c *gin.Context) {
	c.JSON(http.StatusOK, Current(c))
}

// updateProfile changes contact details. Fields left out of the body keep their values.
func (a *API) updateProfile(c *gin.Context) {
	owner := Current(c)
	if err := c.ShouldBindJSON(&owner); err != nil {
		respond.Invalid(c)
		return
	}
	owner.Name = strings.TrimSpace(owner.Name)
	if !respond.Failed(c, a.repo.Save(c, owner)) {
		c.Status(http.StatusNoContent)
	}
}
