// Package clinicdb opens the clinic's database.
package clinicdb

import (
	_ "embed"
	"os"
	"path/filepath"

	"github.com/jmoiron/sqlx"
	_ "modernc.org/sqlite"
)

//go:embed schema.sql
var schema string

// Connect opens clinic.db in dir, creating both on first use.
func Connect(dir string) (*sqlx.DB, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	options := "?_txlock=immediate&_pragma=busy_timeout(3000)&_pragma=foreign_keys(on)"
	db, err := sqlx.Connect("sqlite", filepath.Join(dir, "clinic.db")+options)
	if err != nil {
		return nil, err
	}
	_, err = db.Exec(schema)
	return db, err
}

// Atomically runs work in a transaction, which is rolled back if work fails.
func Atomically(db *sqlx.DB, work func(*sqlx.Tx) error) error {
	tx, err := db.Beginx()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}
