// Package egress decides which addresses the server may connect to.
package egress

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
)

// ErrRefused reports an address outside the policy.
var ErrRefused = errors.New("address is not permitted")

var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"),
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("64:ff9b::/32"),
	netip.MustParsePrefix("2002::/16"),
}

// Policy permits the public internet and the operator's listed networks.
type Policy struct {
	Networks []netip.Prefix
}

func (p Policy) permits(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	within := func(network netip.Prefix) bool { return network.Contains(addr) }
	if slices.ContainsFunc(p.Networks, within) {
		return true
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && !slices.ContainsFunc(reserved, within)
}

// CheckHost resolves a host and applies the policy to each of its addresses.
func (p Policy) CheckHost(ctx context.Context, host string) error {
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return errors.New("host name does not resolve")
	}
	for _, addr := range addrs {
		if !p.permits(addr) {
			return ErrRefused
		}
	}
	return nil
}

// Transport returns an HTTP transport bound to the policy.
func (p Policy) Transport() *http.Transport {
	dialer := &net.Dialer{
		Control: func(_, address string, _ syscall.RawConn) error {
			peer, err := netip.ParseAddrPort(address)
			if err != nil || !p.permits(peer.Addr()) {
				return ErrRefused
			}
			return nil
		},
	}
	return &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}
}
