// Package catalog keeps accounts, crates and releases in SQLite.
package catalog

import (
	"database/sql"
	"errors"

	_ "modernc.org/sqlite"
)

var (
	ErrNotFound = errors.New("not found")
	ErrTaken    = errors.New("already taken")
)

const schema = `
CREATE TABLE IF NOT EXISTS accounts (
	id    INTEGER PRIMARY KEY,
	login TEXT NOT NULL UNIQUE,
	email TEXT NOT NULL,
	salt  BLOB NOT NULL,
	hash  BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS grants (
	digest     BLOB PRIMARY KEY,
	kind       TEXT NOT NULL,
	account_id INTEGER NOT NULL REFERENCES accounts,
	expires    INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS crates (
	id       INTEGER PRIMARY KEY,
	name     TEXT NOT NULL UNIQUE,
	owner_id INTEGER NOT NULL REFERENCES accounts,
	summary  TEXT NOT NULL,
	license  TEXT NOT NULL,
	readme   TEXT NOT NULL DEFAULT '',
	excludes TEXT NOT NULL DEFAULT ''
);
CREATE TABLE IF NOT EXISTS releases (
	id        INTEGER PRIMARY KEY,
	crate_id  INTEGER NOT NULL REFERENCES crates,
	version   TEXT NOT NULL,
	digest    TEXT NOT NULL,
	published TEXT NOT NULL DEFAULT CURRENT_DATE,
	UNIQUE (crate_id, version)
);`

// Catalog is the registry's index.
type Catalog struct {
	db *sql.DB
}

// Open opens the database at path and creates any missing tables.
func Open(path string) (*Catalog, error) {
	db, err := sql.Open("sqlite", path+"?_pragma=foreign_keys(1)&_pragma=busy_timeout(5000)&_pragma=journal_mode(wal)")
	if err != nil {
		return nil, err
	}
	if _, err := db.Exec(schema); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Catalog{db: db}, nil
}

// Close releases the database.
func (c *Catalog) Close() error {
	return c.db.Close()
}

// noRows replaces sql.ErrNoRows with what an empty result means to the caller.
func noRows(err, meaning error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return meaning
	}
	return err
}
