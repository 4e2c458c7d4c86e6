// Package store keeps Pulsewatch's records as JSON in a bbolt file.
package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	bolt "go.etcd.io/bbolt"
)

var (
	ErrNotFound = errors.New("no such record")
	ErrTaken    = errors.New("name is already taken")
)

var buckets = []string{"accounts", "sessions", "monitors", "channels", "pages", "incidents"}

// DB may be used from several goroutines.
type DB struct {
	file *bolt.DB
}

// Open creates the database in dir if it is not there yet.
func Open(dir string) (*DB, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := bolt.Open(filepath.Join(dir, "pulsewatch.db"), 0o600, &bolt.Options{Timeout: time.Second})
	if err != nil {
		return nil, err
	}
	return &DB{file}, file.Update(func(tx *bolt.Tx) error {
		for _, name := range buckets {
			if _, err := tx.CreateBucketIfNotExists([]byte(name)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Close releases the file lock.
func (db *DB) Close() error { return db.file.Close() }

// key encodes numbers so that byte order is numeric order.
func key(parts ...uint64) (k []byte) {
	for _, part := range parts {
		k = binary.BigEndian.AppendUint64(k, part)
	}
	return k
}

func (db *DB) write(bucket string, fn func(*bolt.Bucket) error) error {
	return db.file.Update(func(tx *bolt.Tx) error { return fn(tx.Bucket([]byte(bucket))) })
}

func encode(b *bolt.Bucket, k []byte, record any) error {
	raw, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return b.Put(k, raw)
}

func decode(b *bolt.Bucket, k []byte, record any) error {
	raw := b.Get(k)
	if raw == nil {
		return ErrNotFound
	}
	return json.Unmarshal(raw, record)
}

func get[T any](db *DB, bucket string, k []byte) (record T, err error) {
	err = db.file.View(func(tx *bolt.Tx) error { return decode(tx.Bucket([]byte(bucket)), k, &record) })
	return record, err
}

func filter[T any](db *DB, bucket string, keep func(T) bool) (records []T, err error) {
	err = db.file.View(func(tx *bolt.Tx) error {
		return tx.Bucket([]byte(bucket)).ForEach(func(_, raw []byte) error {
			var record T
			if err := json.Unmarshal(raw, &record); err != nil {
				return err
			}
			if keep(record) {
				records = append(records, record)
			}
			return nil
		})
	})
	return records, err
}

// insertNamed stores a record under a name that must be new, and numbers it.
func (db *DB) insertNamed(bucket, name string, id *uint64, record any) error {
	return db.write(bucket, func(b *bolt.Bucket) (err error) {
		if b.Get([]byte(name)) != nil {
			return ErrTaken
		}
		if *id, err = b.NextSequence(); err != nil {
			return err
		}
		return encode(b, []byte(name), record)
	})
}

// save stores a record under its number, which is assigned on first use.
func (db *DB) save(bucket string, id *uint64, record any, prefix ...uint64) error {
	return db.write(bucket, func(b *bolt.Bucket) (err error) {
		if *id == 0 {
			if *id, err = b.NextSequence(); err != nil {
				return err
			}
		}
		return encode(b, key(append(prefix, *id)...), record)
	})
}
