package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"net/mail"
	"regexp"
	"strings"

	"golang.org/x/crypto/bcrypt"
)

var phonePattern = regexp.MustCompile(`^(\+?[0-9 ]{6,20})?$`)

// absentHash makes a login take as long for an unknown address as for a known one.
var absentHash, _ = bcrypt.GenerateFromPassword([]byte(rand.Text()), bcrypt.DefaultCost)

func (r Rider) validate() error {
	if strings.TrimSpace(r.Name) == "" || len(r.Name) > 80 {
		return Refusal("give a name of up to 80 characters")
	}
	if !phonePattern.MatchString(r.Phone) {
		return Refusal("that is not a phone number")
	}
	return nil
}

// Enrol opens an account.
func (s *Service) Enrol(ctx context.Context, email, name, password, role string) (Rider, error) {
	rider := Rider{Email: strings.ToLower(email), Name: name, Role: role}
	if address, err := mail.ParseAddress(email); err != nil || address.Address != email || len(email) > 254 {
		return Rider{}, Refusal("that is not an email address")
	}
	if len(password) < 10 || len(password) > 72 {
		return Rider{}, Refusal("a password has 10 to 72 characters")
	}
	if err := rider.validate(); err != nil {
		return Rider{}, err
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.DefaultCost)
	if err != nil {
		return Rider{}, err
	}
	rider.PasswordHash = string(hash)
	rider.ID, err = s.store.AddRider(ctx, rider)
	return rider, err
}

func (s *Service) Authenticate(ctx context.Context, email, password string) (Rider, error) {
	rider, err := s.store.RiderByEmail(ctx, strings.ToLower(email))
	if errors.Is(err, ErrNotFound) {
		_ = bcrypt.CompareHashAndPassword(absentHash, []byte(password))
		return Rider{}, ErrCredentials
	}
	if err != nil {
		return Rider{}, err
	}
	if bcrypt.CompareHashAndPassword([]byte(rider.PasswordHash), []byte(password)) != nil {
		return Rider{}, ErrCredentials
	}
	return rider, nil
}

func (s *Service) Rider(ctx context.Context, id int64) (Rider, error) {
	return s.store.Rider(ctx, id)
}

// UpdateProfile replaces the current profile with its edited copy.
func (s *Service) UpdateProfile(ctx context.Context, current, edited Rider) (Rider, error) {
	edited.ID, edited.Email = current.ID, current.Email
	if err := edited.validate(); err != nil {
		return Rider{}, err
	}
	if err := s.store.SaveRider(ctx, edited); err != nil {
		return Rider{}, err
	}
	return s.store.Rider(ctx, current.ID)
}

// Credit records a payment taken at the counter.
func (s *Service) Credit(ctx context.Context, riderID, cents int64) error {
	if cents <= 0 || cents > 50_000 {
		return Refusal("a payment is between 1 and 50000 cents")
	}
	return s.store.Credit(ctx, riderID, cents)
}
