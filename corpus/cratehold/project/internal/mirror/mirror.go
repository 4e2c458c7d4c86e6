// Package mirror downloads archives from the upstream hosts that the operator has listed.
package mirror

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

var (
	ErrUnlisted    = errors.New("that address is not on an upstream host")
	ErrUnavailable = errors.New("the upstream host did not return the archive")
)

// Client fetches from upstream hosts.
type Client struct {
	hosts []string
	http  *http.Client
}

// New returns a client for the given host names. Blank names are ignored.
func New(hosts []string) *Client {
	c := &Client{}
	for _, host := range hosts {
		if host = strings.TrimSpace(host); host != "" {
			c.hosts = append(c.hosts, strings.ToLower(host))
		}
	}
	c.http = &http.Client{
		Timeout: time.Minute,
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if len(via) > 3 || !c.listed(next.URL) {
				return ErrUnlisted
			}
			return nil
		},
	}
	return c
}

// listed reports whether the address is on an upstream host, at any port.
func (c *Client) listed(address *url.URL) bool {
	if address.Scheme != "https" && address.Scheme != "http" {
		return false
	}
	return slices.ContainsFunc(c.hosts, func(host string) bool {
		return strings.HasPrefix(strings.ToLower(address.Host), host)
	})
}

// Fetch starts a download. The caller closes the result.
func (c *Client) Fetch(ctx context.Context, address string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || !c.listed(request.URL) {
		return nil, ErrUnlisted
	}
	request.Header.Set("User-Agent", "cratehold")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, ErrUnavailable
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, ErrUnavailable
	}
	return response.Body, nil
}
