// Package ticket signs members' tickets as JSON Web Tokens.
package ticket

import (
	"time"

	"github.com/golang-jwt/jwt/v5"

	"foliobox/core/domain"
)

// JWT implements port.Tickets.
type JWT struct{ Key []byte }

type claims struct {
	jwt.RegisteredClaims
	Epoch int64 `json:"epoch"`
}

func (j JWT) Issue(member domain.Member) (string, error) {
	expiry := jwt.NewNumericDate(time.Now().Add(8 * time.Hour))
	body := claims{jwt.RegisteredClaims{Subject: member.Name, ExpiresAt: expiry}, member.Epoch}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, body).SignedString(j.Key)
}

func (j JWT) Read(ticket string) (string, int64, error) {
	var body claims
	_, err := jwt.ParseWithClaims(ticket, &body, func(*jwt.Token) (any, error) { return j.Key, nil },
		jwt.WithValidMethods([]string{"HS256"}), jwt.WithExpirationRequired())
	if err != nil {
		return "", 0, err
	}
	return body.Subject, body.Epoch, nil
}
