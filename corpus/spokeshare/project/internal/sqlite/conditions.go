package sqlite

import (
	"fmt"
	"strings"
)

// conditions builds a WHERE clause from optional filters. An empty filter adds nothing.
type conditions struct {
	terms []string
	args  []any
}

func (c *conditions) contains(column, text string) {
	if text == "" {
		return
	}
	c.terms = append(c.terms, fmt.Sprintf("instr(lower(%s), lower(?)) > 0", column))
	c.args = append(c.args, text)
}

func (c *conditions) oneOf(column string, values []string) {
	if len(values) == 0 {
		return
	}
	c.terms = append(c.terms, fmt.Sprintf("%s IN ('%s')", column, strings.Join(values, "', '")))
}

func (c *conditions) clause() string {
	if len(c.terms) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.terms, " AND ")
}
