package service

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"

	"foliobox/core/domain"
	"foliobox/core/port"
)

const maxScans = 40

// Scans looks after the files that belong to documents.
type Scans struct {
	Catalogue *Catalogue
	Shelf     port.Shelf
	Packer    port.Packer
	Fetcher   port.Fetcher
}

// List names a document's scans in order.
func (s *Scans) List(ctx context.Context, by domain.Member, id int64) ([]string, error) {
	if err := s.Catalogue.readable(ctx, by, id); err != nil {
		return nil, err
	}
	return s.Shelf.List(id)
}

// Attach keeps a file under the name the member gave it.
func (s *Scans) Attach(ctx context.Context, by domain.Member, id int64, name string, content []byte) error {
	if err := s.Catalogue.editable(ctx, by, id); err != nil {
		return err
	}
	if err := domain.ValidateScanName(name); err != nil {
		return err
	}
	held, err := s.Shelf.List(id)
	if err != nil {
		return err
	}
	if len(held) >= maxScans || len(content) > domain.MaxScanBytes {
		return domain.Refusal("A document takes up to 40 scans of 20 MB each.")
	}
	return s.Shelf.Put(id, name, content)
}

// Import names the copy after its content, so that importing twice keeps one file.
func (s *Scans) Import(ctx context.Context, by domain.Member, id int64, address string) error {
	if err := s.Catalogue.editable(ctx, by, id); err != nil {
		return err
	}
	content, extension, err := s.Fetcher.Fetch(ctx, address)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(content)
	return s.Attach(ctx, by, id, fmt.Sprintf("import-%x%s", sum[:6], extension), content)
}

// Open returns one scan, which the caller closes.
func (s *Scans) Open(ctx context.Context, by domain.Member, id int64, name string) (io.ReadCloser, error) {
	if err := s.Catalogue.readable(ctx, by, id); err != nil {
		return nil, err
	}
	return s.Shelf.Open(id, name)
}

// Bundle writes all of a document's scans to out.
func (s *Scans) Bundle(ctx context.Context, by domain.Member, id int64, out io.Writer) error {
	names, err := s.List(ctx, by, id)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return domain.ErrMissing
	}
	return s.Packer.Pack(ctx, s.Shelf.Folder(id), names, out)
}
