package service

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"regexp"

	"golang.org/x/crypto/argon2"

	"foliobox/core/domain"
	"foliobox/core/port"
)

const saltBytes = 16

var memberName = regexp.MustCompile(`^[A-Za-z0-9._]{3,40}$`)

// Membership registers members and recognises them.
type Membership struct {
	Members port.Members
	Tickets port.Tickets
}

// digest returns the salt followed by the Argon2id hash.
func digest(salt []byte, passphrase string) []byte {
	hash := argon2.IDKey([]byte(passphrase), salt, 2, 19*1024, 1, 32)
	return append(append([]byte{}, salt...), hash...)
}

// Join adds a member to the register.
func (m *Membership) Join(ctx context.Context, name, passphrase string) error {
	if !memberName.MatchString(name) || len(passphrase) < 12 {
		return domain.Refusal("Choose a name of 3 to 40 letters or digits and a passphrase of 12 characters or more.")
	}
	salt := make([]byte, saltBytes)
	if _, err := rand.Read(salt); err != nil {
		return err
	}
	return m.Members.Add(ctx, name, digest(salt, passphrase))
}

// SignIn exchanges a passphrase for a ticket.
func (m *Membership) SignIn(ctx context.Context, name, passphrase string) (string, error) {
	member, err := m.Members.Named(ctx, name)
	if err != nil && !errors.Is(err, domain.ErrMissing) {
		return "", err
	}
	salt := make([]byte, saltBytes)
	copy(salt, member.Password)
	if subtle.ConstantTimeCompare(digest(salt, passphrase), member.Password) != 1 {
		return "", domain.Refusal("The name or passphrase is wrong.")
	}
	return m.Tickets.Issue(member)
}

// Identify treats the holder of a bad or retired ticket as a visitor.
func (m *Membership) Identify(ctx context.Context, ticket string) domain.Member {
	name, epoch, err := m.Tickets.Read(ticket)
	if err != nil {
		return domain.Member{}
	}
	member, err := m.Members.Named(ctx, name)
	if err != nil || member.Epoch != epoch {
		return domain.Member{}
	}
	return member
}

// SignOut ends the member's visits on every device.
func (m *Membership) SignOut(ctx context.Context, member domain.Member) error {
	return m.Members.NextEpoch(ctx, member.ID)
}
