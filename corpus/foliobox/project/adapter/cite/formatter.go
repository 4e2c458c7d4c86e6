// Package cite words references in the styles that local journals ask for.
package cite

import (
	"os"
	"strings"
	"text/template"
	"time"

	"foliobox/core/domain"
)

const holder = `{{or (env "FOLIOBOX_INSTITUTION") "Local History Archive"}}`

// A style is the text before the page reference and the text after it.
type style struct{ opening, closing string }

var styles = map[string]style{
	"footnote": {holder + `, FB/{{.Doc.ID}}, ‘{{.Doc.Title}}’ ({{.Doc.Year}})`, `.`},
	"harvard": {
		holder + ` ({{.Doc.Year}}) {{.Doc.Title}}`,
		`. Available at: {{.BaseURL}}/documents/{{.Doc.ID}} (Accessed: {{today}}).`,
	},
}

var helpers = template.FuncMap{
	"env":   os.Getenv,
	"today": func() string { return time.Now().Format("2 January 2006") },
}

// Formatter implements port.Citer.
type Formatter struct{ BaseURL string }

func (f Formatter) Cite(doc domain.Document, styleName, locator string) (string, error) {
	chosen, known := styles[styleName]
	if !known {
		return "", domain.Refusal("Choose the footnote or the Harvard style.")
	}
	pattern := chosen.opening
	if locator != "" {
		pattern += ", " + locator
	}
	citation, err := template.New(styleName).Funcs(helpers).Parse(pattern + chosen.closing)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = citation.Execute(&text, map[string]any{"Doc": doc, "BaseURL": f.BaseURL})
	return text.String(), err
}
