// Package shelf stores release archives by digest, next to an unpacked tree of each.
package shelf

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// MaxArchive is the largest archive accepted, in bytes.
const MaxArchive = 32 << 20

// ErrArchive reports an upload that is not a usable .tar.gz.
var ErrArchive = errors.New("the archive is damaged or too large")

// Shelf is the registry's folder on disk.
type Shelf struct {
	archives, trees, incoming string
	jobs                      chan struct{}
}

// Open prepares the folders under root.
func Open(root string) (*Shelf, error) {
	s := &Shelf{
		archives: filepath.Join(root, "archives"),
		trees:    filepath.Join(root, "trees"),
		incoming: filepath.Join(root, "incoming"),
		jobs:     make(chan struct{}, 4),
	}
	return s, errors.Join(os.MkdirAll(s.archives, 0o750), os.MkdirAll(s.trees, 0o750), os.MkdirAll(s.incoming, 0o750))
}

// Put stores an archive with its unpacked tree and returns its SHA-256.
func (s *Shelf) Put(body io.Reader) (string, error) {
	content, err := io.ReadAll(io.LimitReader(body, MaxArchive+1))
	if err != nil || len(content) > MaxArchive {
		return "", ErrArchive
	}
	sum := sha256.Sum256(content)
	digest := hex.EncodeToString(sum[:])

	stage, err := os.MkdirTemp(s.incoming, "upload")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(stage)
	tree, archive := filepath.Join(stage, "tree"), filepath.Join(stage, "archive")
	if err := unpack(content, tree); err != nil {
		return "", err
	}
	if err := os.WriteFile(archive, content, 0o640); err != nil {
		return "", err
	}
	// The same bytes may have been published before, under another version.
	if err := os.Rename(tree, s.tree(digest)); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return digest, os.Rename(archive, filepath.Join(s.archives, digest))
}

func (s *Shelf) tree(digest string) string {
	return filepath.Join(s.trees, digest)
}

// Archive opens the archive as it was uploaded.
func (s *Shelf) Archive(digest string) (*os.File, error) {
	if !isDigest(digest) {
		return nil, fs.ErrNotExist
	}
	return os.Open(filepath.Join(s.archives, digest))
}

// List names the files of a release.
func (s *Shelf) List(digest string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(s.tree(digest)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// Member opens one file of a release.
func (s *Shelf) Member(digest, name string) (*os.File, error) {
	location := filepath.Join(s.tree(digest), filepath.FromSlash(name))
	return os.Open(location)
}

func isDigest(text string) bool {
	raw, err := hex.DecodeString(text)
	return err == nil && len(raw) == sha256.Size
}
