package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"

	"foliobox/core/domain"
)

const (
	pageSize        = 25
	selectDocuments = `SELECT id, member_id, title, parish, year, transcript, subjects, published FROM documents`
)

var orderings = map[string]string{"title": "title COLLATE NOCASE", "oldest": "year", "newest": "year DESC"}

// Documents implements port.Documents. Subjects are kept as a JSON array.
type Documents struct{ DB *sql.DB }

func (d Documents) Add(ctx context.Context, doc domain.Document) (int64, error) {
	subjects, err := json.Marshal(doc.Subjects)
	if err != nil {
		return 0, err
	}
	result, err := d.DB.ExecContext(ctx,
		`INSERT INTO documents (member_id, title, parish, year, transcript, subjects, published)
		VALUES (?, ?, ?, ?, ?, ?, ?)`,
		doc.MemberID, doc.Title, doc.Parish, doc.Year, doc.Transcript, string(subjects), doc.Published)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

func (d Documents) Get(ctx context.Context, readerID, id int64) (domain.Document, error) {
	docs, err := collect(d.DB.QueryContext(ctx,
		selectDocuments+` WHERE id = ? AND (published OR member_id = ?)`, id, readerID))
	if err != nil || len(docs) == 0 {
		return domain.Document{}, cmp.Or(err, domain.ErrMissing)
	}
	return docs[0], nil
}

func (d Documents) Find(ctx context.Context, readerID int64, search domain.Search) ([]domain.Document, error) {
	conditions, args := []string{"(published OR member_id = ?)"}, []any{readerID}
	for _, word := range strings.Fields(search.Words) {
		conditions = append(conditions, "instr(lower(title || ' ' || subjects || ' ' || transcript), lower(?))")
		args = append(args, word)
	}
	if search.Parish != "" {
		conditions = append(conditions, "parish = ?")
		args = append(args, search.Parish)
	}
	order := cmp.Or(orderings[search.Order], "id DESC")
	query := fmt.Sprintf("%s WHERE %s ORDER BY %s LIMIT %d OFFSET %d",
		selectDocuments, strings.Join(conditions, " AND "), order, pageSize, pageSize*search.Page)
	return collect(d.DB.QueryContext(ctx, query, args...))
}

// Related prefers the documents closest in time.
func (d Documents) Related(ctx context.Context, doc domain.Document) ([]domain.Document, error) {
	headings := "'" + strings.Join(doc.Subjects, "', '") + "'"
	query := selectDocuments + `
		WHERE published AND id <> ?
		AND EXISTS (SELECT 1 FROM json_each(subjects) WHERE value IN (` + headings + `))
		ORDER BY abs(year - ?) LIMIT 6`
	return collect(d.DB.QueryContext(ctx, query, doc.ID, doc.Year))
}

func (d Documents) SetPublished(ctx context.Context, id int64, published bool) error {
	_, err := d.DB.ExecContext(ctx, `UPDATE documents SET published = ? WHERE id = ?`, published, id)
	return err
}

func collect(rows *sql.Rows, err error) ([]domain.Document, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var docs []domain.Document
	for rows.Next() {
		var doc domain.Document
		var subjects []byte
		err := rows.Scan(&doc.ID, &doc.MemberID, &doc.Title, &doc.Parish, &doc.Year,
			&doc.Transcript, &subjects, &doc.Published)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(subjects, &doc.Subjects); err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	return docs, rows.Err()
}
