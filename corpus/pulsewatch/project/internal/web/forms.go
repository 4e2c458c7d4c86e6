package web

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var slugPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{2,39}$`)

// number gives 0, which no record has, for anything that is not a number.
func number(text string) uint64 {
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0
	}
	return n
}

func oneLine(text string) bool {
	return text != "" && len(text) <= 160 && !strings.ContainsFunc(text, unicode.IsControl)
}

func webAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && len(text) <= 500 && u.Hostname() != "" && (u.Scheme == "http" || u.Scheme == "https")
}

func localPath(text string) bool {
	return strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "//")
}
