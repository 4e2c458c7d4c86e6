package catalog

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"database/sql"
	"errors"
	"time"
)

// Account is someone who may publish crates.
type Account struct {
	ID    int64
	Login string
}

// Grant is a kind of bearer secret.
type Grant string

const (
	Browser Grant = "browser"
	Publish Grant = "publish"
)

func derive(password string, salt []byte) ([]byte, error) {
	return pbkdf2.Key(sha256.New, password, salt, 600_000, 32)
}

func fingerprint(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Register creates an account.
func (c *Catalog) Register(login, email, password string) (Account, error) {
	salt := []byte(rand.Text())
	hash, err := derive(password, salt)
	if err != nil {
		return Account{}, err
	}
	account := Account{Login: login}
	err = c.db.QueryRow(`INSERT INTO accounts (login, email, salt, hash) VALUES (?, ?, ?, ?)
		ON CONFLICT DO NOTHING RETURNING id`, login, email, salt, hash).Scan(&account.ID)
	return account, noRows(err, ErrTaken)
}

// Authenticate returns the account that the login and password belong to.
func (c *Catalog) Authenticate(login, password string) (Account, error) {
	account := Account{Login: login}
	var salt, want []byte
	err := c.db.QueryRow(`SELECT id, salt, hash FROM accounts WHERE login = ?`, login).Scan(&account.ID, &salt, &want)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return Account{}, err
	}
	got, err := derive(password, salt)
	if err != nil {
		return Account{}, err
	}
	if subtle.ConstantTimeCompare(got, want) != 1 {
		return Account{}, ErrNotFound
	}
	return account, nil
}

// Issue returns a new secret for the account. Only its digest is stored.
func (c *Catalog) Issue(account Account, kind Grant, life time.Duration) (string, error) {
	secret := rand.Text()
	_, err := c.db.Exec(`INSERT INTO grants (digest, kind, account_id, expires) VALUES (?, ?, ?, ?)`,
		fingerprint(secret), kind, account.ID, time.Now().Add(life).Unix())
	return secret, err
}

// Holder returns the account that an unexpired secret was issued to.
func (c *Catalog) Holder(secret string, kind Grant) (Account, error) {
	var account Account
	err := c.db.QueryRow(`SELECT a.id, a.login FROM grants g JOIN accounts a ON a.id = g.account_id
		WHERE g.digest = ? AND g.kind = ? AND g.expires > unixepoch()`,
		fingerprint(secret), kind).Scan(&account.ID, &account.Login)
	return account, noRows(err, ErrNotFound)
}

// Revoke ends all of the account's grants of one kind.
func (c *Catalog) Revoke(account Account, kind Grant) error {
	_, err := c.db.Exec(`DELETE FROM grants WHERE account_id = ? AND kind = ?`, account.ID, kind)
	return err
}
