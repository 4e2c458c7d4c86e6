// Package service holds the archive's use cases.
package service

import (
	"context"

	"foliobox/core/domain"
	"foliobox/core/port"
)

// Catalogue describes, finds and cites documents.
type Catalogue struct {
	Documents port.Documents
	Citer     port.Citer
}

// Accession adds a document in the member's name.
func (c *Catalogue) Accession(ctx context.Context, by domain.Member, doc domain.Document) (int64, error) {
	if err := doc.Validate(); err != nil {
		return 0, err
	}
	doc.MemberID = by.ID
	return c.Documents.Add(ctx, doc)
}

// Search returns one page of results.
func (c *Catalogue) Search(ctx context.Context, by domain.Member, search domain.Search) ([]domain.Document, error) {
	if len(search.Words) > 100 || search.Page < 0 || search.Page > 10_000 {
		return nil, domain.Refusal("Try a shorter search.")
	}
	return c.Documents.Find(ctx, by.ID, search)
}

// Read returns a document with others on the same subjects.
func (c *Catalogue) Read(ctx context.Context, by domain.Member, id int64) (domain.Document, []domain.Document, error) {
	doc, err := c.Documents.Get(ctx, by.ID, id)
	if err != nil || len(doc.Subjects) == 0 {
		return doc, nil, err
	}
	related, err := c.Documents.Related(ctx, doc)
	return doc, related, err
}

// Publish opens a document to visitors, or withdraws it.
func (c *Catalogue) Publish(ctx context.Context, by domain.Member, id int64, published bool) error {
	if err := c.editable(ctx, by, id); err != nil {
		return err
	}
	return c.Documents.SetPublished(ctx, id, published)
}

// Cite words a reference; the locator is a page or folio, such as "f. 12v".
func (c *Catalogue) Cite(ctx context.Context, by domain.Member, id int64, style, locator string) (string, error) {
	if len(locator) > 120 {
		return "", domain.Refusal("The page reference is too long.")
	}
	doc, err := c.Documents.Get(ctx, by.ID, id)
	if err != nil {
		return "", err
	}
	return c.Citer.Cite(doc, style, locator)
}

func (c *Catalogue) readable(ctx context.Context, by domain.Member, id int64) error {
	_, err := c.Documents.Get(ctx, by.ID, id)
	return err
}

func (c *Catalogue) editable(ctx context.Context, by domain.Member, id int64) error {
	doc, err := c.Documents.Get(ctx, by.ID, id)
	if err == nil && doc.MemberID != by.ID {
		return domain.ErrMissing
	}
	return err
}
