package web

import (
	"html/template"
	"regexp"
	"strings"
)

var (
	entities    = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	boldPattern = regexp.MustCompile(`\*\*([^*\n]+)\*\*`)
	linkPattern = regexp.MustCompile(`https?://[^\s<]*[^\s<.,]`)
)

// markup formats an incident update: bold text, links and line breaks.
func markup(body string) template.HTML {
	text := entities.Replace(body)
	text = boldPattern.ReplaceAllString(text, "<strong>$1</strong>")
	text = linkPattern.ReplaceAllString(text, `<a href="$0" rel="nofollow noopener">$0</a>`)
	return template.HTML(strings.ReplaceAll(text, "\n", "<br>"))
}
