package catalog

import (
	"context"
	"fmt"
	"strings"
)

// A term is one word of a search, able to state itself as a condition.
type term interface {
	condition() (string, []any)
}

type word string

func (w word) condition() (string, []any) {
	return "instr(lower(c.name || ' ' || c.summary), ?) > 0", []any{strings.ToLower(string(w))}
}

type ownedBy string

func (o ownedBy) condition() (string, []any) {
	return "a.login = ?", []any{string(o)}
}

type licensedAs []string

func (l licensedAs) condition() (string, []any) {
	return "c.license IN ('" + strings.Join(l, "', '") + "')", nil
}

// Query is a parsed search. A crate must meet all of its terms.
type Query []term

// ParseQuery reads plain words and the owner: and license: qualifiers.
func ParseQuery(text string) Query {
	var query Query
	for _, field := range strings.Fields(text) {
		switch qualifier, value, _ := strings.Cut(field, ":"); {
		case qualifier == "owner" && value != "":
			query = append(query, ownedBy(value))
		case qualifier == "license" && value != "":
			query = append(query, licensedAs(strings.Split(value, ",")))
		default:
			query = append(query, word(field))
		}
	}
	return query[:min(len(query), 12)]
}

// Search returns up to 50 crates, newest first.
func (c *Catalog) Search(ctx context.Context, query Query) ([]Crate, error) {
	conditions := []string{"TRUE"}
	var args []any
	for _, t := range query {
		condition, values := t.condition()
		conditions = append(conditions, condition)
		args = append(args, values...)
	}
	statement := `SELECT c.name, c.summary, c.license, a.login FROM crates c JOIN accounts a ON a.id = c.owner_id
		WHERE ` + strings.Join(conditions, " AND ") + ` ORDER BY c.id DESC LIMIT 50`
	rows, err := c.db.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var crates []Crate
	for rows.Next() {
		var k Crate
		if err := rows.Scan(&k.Name, &k.Summary, &k.License, &k.Owner); err != nil {
			return nil, err
		}
		crates = append(crates, k)
	}
	return crates, rows.Err()
}

// Tally counts the crates that share an owner or a license.
func (c *Catalog) Tally(ctx context.Context, facet string) (map[string]int, error) {
	switch facet {
	case "login", "license":
	default:
		return nil, ErrNotFound
	}
	rows, err := c.db.QueryContext(ctx, fmt.Sprintf(`SELECT %s, count(*) FROM crates c
		JOIN accounts a ON a.id = c.owner_id GROUP BY 1 ORDER BY 2 DESC LIMIT 100`, facet))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	counts := map[string]int{}
	for rows.Next() {
		var value string
		var count int
		if err := rows.Scan(&value, &count); err != nil {
			return nil, err
		}
		counts[value] = count
	}
	return counts, rows.Err()
}
