package owners

import (
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/golang-jwt/jwt/v5"

	"pawchart/respond"
)

const (
	tokenLifetime = time.Hour
	lockoutWindow = 15 * time.Minute
	lockoutAfter  = 8
)

func (a *API) sendToken(c *gin.Context, owner Owner) {
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{
		Subject:   strconv.FormatInt(owner.ID, 10),
		ExpiresAt: jwt.NewNumericDate(time.Now().Add(tokenLifetime)),
	}).SignedString(a.key)
	respond.With(c, gin.H{"token": token}, err)
}

// Authenticate admits requests that carry a valid bearer token.
func (a *API) Authenticate(c *gin.Context) {
	var claims jwt.RegisteredClaims
	raw, _ := strings.CutPrefix(c.GetHeader("Authorization"), "Bearer ")
	_, err := jwt.ParseWithClaims(raw, &claims, func(*jwt.Token) (any, error) { return a.key, nil },
		jwt.WithValidMethods([]string{"HS256"}), jwt.WithExpirationRequired())
	if err != nil {
		respond.Problem(c, http.StatusUnauthorized, "Please sign in.")
		return
	}
	owner, err := a.repo.ByID(c, claims.Subject)
	if !respond.Failed(c, err) {
		c.Set("owner", owner)
	}
}

// Current returns the owner that Authenticate admitted.
func Current(c *gin.Context) Owner {
	return c.MustGet("owner").(Owner)
}

// lockout counts recent sign-in attempts for each email address.
type lockout struct {
	sync.Mutex
	attempts map[string]int
}

func (l *lockout) exceeded(email string) bool {
	l.Lock()
	defer l.Unlock()
	if l.attempts[email] == 0 {
		time.AfterFunc(lockoutWindow, func() { l.clear(email) })
	}
	l.attempts[email]++
	return l.attempts[email] > lockoutAfter
}

func (l *lockout) clear(email string) {
	l.Lock()
	defer l.Unlock()
	delete(l.attempts, email)
}
