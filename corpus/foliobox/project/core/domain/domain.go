// Package domain describes what the archive holds.
package domain

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"
)

// MaxScanBytes is the size of the largest scan the archive takes.
const MaxScanBytes = 20 << 20

// ErrMissing also stands for records that the reader may not see.
var ErrMissing = errors.New("not in the archive")

// Refusal explains to a reader why their request was turned down.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Member is a registered contributor. The zero value is a visitor.
type Member struct {
	ID       int64
	Name     string
	Password []byte
	// Epoch goes up at each sign-out, which retires earlier tickets.
	Epoch int64
}

// Document is one catalogued item.
type Document struct {
	ID         int64
	MemberID   int64
	Title      string
	Parish     string
	Year       int
	Transcript string
	Subjects   []string
	Published  bool
}

// Search narrows the catalogue; empty fields match everything.
type Search struct {
	Words  string
	Parish string
	Order  string
	Page   int
}

// Validate checks a document before it is catalogued.
func (d Document) Validate() error {
	switch {
	case d.Title == "" || len(d.Title) > 200:
		return Refusal("A title of up to 200 characters is required.")
	case d.Year < 1000 || d.Year > 2100:
		return Refusal("Give the year as four digits.")
	case len(d.Parish) > 80 || len(d.Transcript) > 50_000:
		return Refusal("The parish or the transcript is too long.")
	case len(d.Subjects) > 12 || len(strings.Join(d.Subjects, "")) > 400:
		return Refusal("List at most twelve short subjects.")
	}
	return nil
}

// ParseSubjects turns a comma-separated list into sorted, distinct headings.
func ParseSubjects(list string) []string {
	var subjects []string
	for part := range strings.SplitSeq(list, ",") {
		if heading := strings.ToLower(strings.TrimSpace(part)); heading != "" {
			subjects = append(subjects, heading)
		}
	}
	slices.Sort(subjects)
	return slices.Compact(subjects)
}

var scanTypes = []string{".jpg", ".jpeg", ".png", ".tif", ".tiff", ".pdf", ".txt"}

// ValidateScanName accepts the file names that scans may be kept under.
func ValidateScanName(name string) error {
	if len(name) > 150 || strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) {
		return Refusal("That file name cannot be used.")
	}
	if !slices.Contains(scanTypes, strings.ToLower(path.Ext(name))) {
		return Refusal("Scans are images, PDF or plain text files.")
	}
	return nil
}
