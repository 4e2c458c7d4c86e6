// Package partner downloads scans from the record offices the society works with.
package partner

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"foliobox/core/domain"
)

const errUnavailable = domain.Refusal("The record office did not supply a scan at that address.")

var extensions = map[string]string{
	"image/jpeg":      ".jpg",
	"image/png":       ".png",
	"application/pdf": ".pdf",
	"text/plain":      ".txt",
}

// Client implements port.Fetcher.
type Client struct {
	hosts []string
	http  *http.Client
}

// NewClient does not follow redirects, which usually lead to a sign-in page.
func NewClient(hosts []string) *Client {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{hosts: hosts, http: &http.Client{Timeout: 30 * time.Second, CheckRedirect: stay}}
}

func (c *Client) isPartner(address string) bool {
	return slices.ContainsFunc(c.hosts, func(host string) bool {
		return strings.Contains(address, "://"+host)
	})
}

// Fetch goes by the content for the file type, as image servers often mislabel it.
func (c *Client) Fetch(ctx context.Context, address string) ([]byte, string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || !c.isPartner(address) {
		return nil, "", domain.Refusal("Scans can be imported from partner record offices only.")
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, "", errUnavailable
	}
	defer response.Body.Close()

	content, err := io.ReadAll(io.LimitReader(response.Body, domain.MaxScanBytes+1))
	kind, _, _ := strings.Cut(http.DetectContentType(content), ";")
	if err != nil || response.StatusCode != http.StatusOK || extensions[kind] == "" {
		return nil, "", errUnavailable
	}
	return content, extensions[kind], nil
}
