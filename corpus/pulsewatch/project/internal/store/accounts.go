package store

import (
	"crypto/rand"
	"crypto/sha256"
	"time"

	bolt "go.etcd.io/bbolt"
)

// SessionLifetime is how long a sign-in lasts.
const SessionLifetime = 12 * time.Hour

type Account struct {
	ID           uint64
	Username     string
	PasswordHash []byte
}

type Session struct {
	AccountID uint64
	Username  string
	Expires   time.Time
}

func (db *DB) CreateAccount(a *Account) error {
	return db.insertNamed("accounts", a.Username, &a.ID, a)
}

func (db *DB) Account(username string) (Account, error) {
	return get[Account](db, "accounts", []byte(username))
}

func sessionKey(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// StartSession returns the token for the browser's cookie.
func (db *DB) StartSession(a Account) (string, error) {
	token := rand.Text()
	session := Session{a.ID, a.Username, time.Now().Add(SessionLifetime)}
	return token, db.write("sessions", func(b *bolt.Bucket) error { return encode(b, sessionKey(token), session) })
}

func (db *DB) Session(token string) (Session, error) {
	session, err := get[Session](db, "sessions", sessionKey(token))
	if err == nil && time.Now().After(session.Expires) {
		return Session{}, ErrNotFound
	}
	return session, err
}

func (db *DB) EndSession(token string) error {
	return db.write("sessions", func(b *bolt.Bucket) error { return b.Delete(sessionKey(token)) })
}
