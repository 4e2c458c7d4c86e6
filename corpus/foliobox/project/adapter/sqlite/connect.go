// Package sqlite keeps the catalogue and the register in one SQLite file.
package sqlite

import (
	"database/sql"

	_ "modernc.org/sqlite"
)

const schema = `
CREATE TABLE IF NOT EXISTS members (
	id       INTEGER PRIMARY KEY,
	name     TEXT NOT NULL UNIQUE COLLATE NOCASE,
	password BLOB NOT NULL,
	epoch    INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS documents (
	id         INTEGER PRIMARY KEY AUTOINCREMENT,
	member_id  INTEGER NOT NULL REFERENCES members,
	title      TEXT NOT NULL,
	parish     TEXT NOT NULL COLLATE NOCASE,
	year       INTEGER NOT NULL,
	transcript TEXT NOT NULL,
	subjects   TEXT NOT NULL,
	published  INTEGER NOT NULL
);`

// Connect opens the file and creates any missing tables.
func Connect(file string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", file+"?_pragma=foreign_keys(1)&_pragma=busy_timeout(5000)")
	if err != nil {
		return nil, err
	}
	_, err = db.Exec(schema)
	return db, err
}
