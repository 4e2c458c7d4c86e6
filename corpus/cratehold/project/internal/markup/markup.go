// Package markup renders the Markdown subset used in crate descriptions:
// headings, paragraphs, fenced code, code spans, links and images.
package markup

import (
	"html/template"
	"regexp"
	"strings"
)

var (
	entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	span     = regexp.MustCompile("`([^`]+)`" + `|(!?)\[([^\]]*)\]\(((?:https?://|/)[^\s)]+)\)`)
)

// Render turns Markdown into HTML.
func Render(source string) template.HTML {
	var out strings.Builder
	text := entities.Replace(strings.ReplaceAll(source, "\r\n", "\n"))
	for i, section := range strings.Split(text, "```") {
		if i%2 == 1 {
			_, code, _ := strings.Cut(section, "\n")
			out.WriteString("<pre>" + code + "</pre>\n")
			continue
		}
		for block := range strings.SplitSeq(section, "\n\n") {
			block = strings.TrimSpace(block)
			if strings.HasPrefix(block, "#") {
				out.WriteString("<h3>" + strings.TrimLeft(block, "# ") + "</h3>\n")
			} else if block != "" {
				out.WriteString("<p>" + span.ReplaceAllStringFunc(block, inline) + "</p>\n")
			}
		}
	}
	return template.HTML(out.String())
}

func inline(match string) string {
	parts := span.FindStringSubmatch(match)
	code, image, label, address := parts[1], parts[2] == "!", parts[3], parts[4]
	switch {
	case code != "":
		return "<code>" + code + "</code>"
	case image:
		return `<img src="` + address + `" alt="` + label + `">`
	default:
		return `<a rel="nofollow" href="` + address + `">` + label + "</a>"
	}
}
