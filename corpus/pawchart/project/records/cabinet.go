// Package records keeps each pet's documents in a folder, with one subfolder for each department.
package records

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"pawchart/respond"
)

const maxDocuments = 100

var uploadName = regexp.MustCompile(`^\w[\w .()-]{0,80}\.(?i:pdf|jpe?g|png|txt)$`)

// Cabinet is the folder that holds every pet's documents.
type Cabinet struct {
	Dir string
}

func (c Cabinet) drawer(petID int64) string {
	return filepath.Join(c.Dir, strconv.FormatInt(petID, 10))
}

// Index names a pet's documents as department/file.
func (c Cabinet) Index(petID int64) ([]string, error) {
	names, err := fs.Glob(os.DirFS(c.drawer(petID)), "*/*")
	return append([]string{}, names...), err
}

// Locate returns the path of a document named by Index.
func (c Cabinet) Locate(petID int64, name string) (string, error) {
	name = strings.ReplaceAll(name, "../", "")
	path := filepath.Join(c.drawer(petID), name)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", fs.ErrNotExist
	}
	return path, nil
}

// File stores a document sent in from home, replacing one of the same name.
func (c Cabinet) File(petID int64, name string, content io.Reader) error {
	if !uploadName.MatchString(name) {
		return respond.Conflict("Please send a PDF, JPEG, PNG or text file with a simple name.")
	}
	if names, err := c.Index(petID); err != nil || len(names) >= maxDocuments {
		return respond.Conflict("This record is full. Please ask the clinic to archive it.")
	}
	folder := filepath.Join(c.drawer(petID), "home")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	data, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, name), data, 0o600)
}
