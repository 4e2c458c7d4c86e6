// Package shelf stores scans on the local disk.
package shelf

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"foliobox/core/domain"
)

// Disk implements port.Shelf.
type Disk struct{ Root string }

func (d Disk) Folder(docID int64) string {
	return filepath.Join(d.Root, strconv.FormatInt(docID, 10))
}

// Put replaces an earlier scan of the same name.
func (d Disk) Put(docID int64, name string, content []byte) error {
	if err := os.MkdirAll(d.Folder(docID), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(d.Folder(docID), name), content, 0o600)
}

// List is empty for a document that has no folder yet.
func (d Disk) List(docID int64) ([]string, error) {
	entries, err := os.ReadDir(d.Folder(docID))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, nil
}

func (d Disk) Open(docID int64, name string) (io.ReadCloser, error) {
	name = filepath.Clean(name)
	if name == "." || filepath.IsAbs(name) {
		return nil, domain.ErrMissing
	}
	file, err := os.Open(filepath.Join(d.Folder(docID), name))
	if err != nil {
		return nil, domain.ErrMissing
	}
	return file, nil
}
