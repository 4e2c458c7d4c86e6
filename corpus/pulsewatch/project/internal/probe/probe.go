// Package probe performs a single uptime check.
package probe

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"pulsewatch/internal/egress"
	"pulsewatch/internal/store"
)

const excerptBytes = 300

type Prober struct {
	policy egress.Policy
	client *http.Client
}

// New opens a connection for each check, so that timings include the handshake.
func New(policy egress.Policy) *Prober {
	transport := &http.Transport{DisableKeepAlives: true}
	return &Prober{policy, &http.Client{Transport: transport, Timeout: 10 * time.Second}}
}

// Check counts any final status below 400 as up.
func (p *Prober) Check(ctx context.Context, target string) store.Result {
	result := store.Result{At: time.Now()}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	if err != nil {
		result.Detail = "malformed address"
		return result
	}
	if err := p.policy.CheckHost(ctx, req.URL.Hostname()); err != nil {
		result.Detail = err.Error()
		return result
	}
	req.Header.Set("User-Agent", "Pulsewatch/1.0")
	resp, err := p.client.Do(req)
	if err != nil {
		result.Detail = "no response"
		return result
	}
	defer resp.Body.Close()

	head, err := io.ReadAll(io.LimitReader(resp.Body, excerptBytes))
	result.Up = err == nil && resp.StatusCode < http.StatusBadRequest
	result.Millis = time.Since(result.At).Milliseconds()
	result.Detail = http.StatusText(resp.StatusCode)
	result.Excerpt = strings.ToValidUTF8(string(head), "")
	return result
}
