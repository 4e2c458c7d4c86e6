// Package port lists what the core needs from the outside world.
package port

import (
	"context"
	"io"

	"foliobox/core/domain"
)

// Documents is the catalogue. Readers get published documents and their own.
type Documents interface {
	Add(ctx context.Context, doc domain.Document) (int64, error)
	Get(ctx context.Context, readerID, id int64) (domain.Document, error)
	Find(ctx context.Context, readerID int64, search domain.Search) ([]domain.Document, error)
	Related(ctx context.Context, doc domain.Document) ([]domain.Document, error)
	SetPublished(ctx context.Context, id int64, published bool) error
}

// Members is the society's register.
type Members interface {
	Add(ctx context.Context, name string, password []byte) error
	Named(ctx context.Context, name string) (domain.Member, error)
	NextEpoch(ctx context.Context, id int64) error
}

// Tickets issues and reads the proof that a member signed in.
type Tickets interface {
	Issue(member domain.Member) (string, error)
	Read(ticket string) (name string, epoch int64, err error)
}

// Shelf keeps each document's scans in a folder of its own.
type Shelf interface {
	Folder(docID int64) string
	List(docID int64) ([]string, error)
	Put(docID int64, name string, content []byte) error
	Open(docID int64, name string) (io.ReadCloser, error)
}

// Packer writes the named files of a folder as one archive.
type Packer interface {
	Pack(ctx context.Context, folder string, names []string, out io.Writer) error
}

// Fetcher downloads a scan held by another institution.
type Fetcher interface {
	Fetch(ctx context.Context, address string) (content []byte, extension string, err error)
}

// Citer words a reference to a place in a document.
type Citer interface {
	Cite(doc domain.Document, style, locator string) (string, error)
}
