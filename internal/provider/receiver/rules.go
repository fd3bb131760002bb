package receiver

import (
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

// The refusals of the address rules. None names the address, which may be a secret.
var (
	errNever    = problem.Invalid("Alcove never sends to a link-local, multicast or reserved address.")
	errLoopback = problem.Invalid("That address is this computer itself. Use its address on the home network, or start Alcove with --allow-loopback-receivers.")
	errPrivate  = problem.Invalid("That address is on a private network, which has not been allowed for this receiver.")
	errPlain    = problem.Invalid("Plain http:// is only for a private network that has been allowed. Use https://.")
)

func within(address netip.Addr, networks ...string) bool {
	return slices.ContainsFunc(networks, func(network string) bool { return netip.MustParsePrefix(network).Contains(address) })
}

// carried returns the IPv4 address that a translator would hand a packet on to, or else the address itself.
func carried(address netip.Addr) (_ netip.Addr, translated bool) {
	bytes := address.As16()
	switch {
	case within(address, "64:ff9b::/96"):
		return netip.AddrFrom4([4]byte(bytes[12:])), true
	case within(address, "2002::/16"):
		return netip.AddrFrom4([4]byte(bytes[2:6])), true
	}
	return address, false
}

func isReserved(address netip.Addr) bool {
	return !address.IsGlobalUnicast() ||
		within(address, "0.0.0.0/8", "192.0.0.0/24", "240.0.0.0/4", "::/64", "64:ff9b:1::/48", "100::/64", "2001::/32", "fec0::/10") ||
		// Where hosting companies hand a machine its credentials, apart from the link-local address that most use.
		within(address, "100.100.100.200/32", "168.63.129.16/32", "fd00:ec2::/32", "fd20:ce::254/128")
}

// RefuseReserved is a net.Dialer's Control for what may be anywhere else, this computer and the home network included.
func RefuseReserved(_, hostPort string, _ syscall.RawConn) error {
	to, err := netip.ParseAddrPort(hostPort)
	address, translated := carried(to.Addr().Unmap().WithZone(""))
	if err != nil || (isReserved(address) && (translated || !address.IsLoopback())) {
		return errNever
	}
	return nil
}

// refusal says why an address may not be connected to, or is nil.
func (c *Client) refusal(address netip.Addr, to Address) error {
	address, translated := carried(address.Unmap().WithZone(""))
	switch {
	case address.IsLoopback() && !translated:
		if !c.network.AllowLoopback {
			return errLoopback
		}
	case isReserved(address):
		return errNever
	case !address.IsPrivate() && !within(address, "100.64.0.0/10", "198.18.0.0/15"):
		if to.URL.Scheme != "https" {
			return errPlain
		}
		return nil
	}
	if !to.Private {
		return errPrivate
	}
	return nil
}

// Address is where a receiver is.
type Address struct {
	URL *url.URL
	// Private says that an administrator has let it be on a private network.
	Private bool
}

// Host is all of the address that may be shown or recorded.
func (a Address) Host() string { return a.URL.Host }

// Below returns the address of a path under this one.
func (a Address) Below(elements ...string) Address {
	return Address{a.URL.JoinPath(elements...), a.Private}
}

// Parse refuses what can be told from the text alone. It looks nothing up: what a name stands for is checked at each send.
func (c *Client) Parse(text string, private bool) (Address, error) {
	parsed, err := url.Parse(strings.TrimSpace(text))
	if err != nil || (parsed.Scheme != "https" && parsed.Scheme != "http") || parsed.Hostname() == "" {
		return Address{}, problem.Invalid("The address should look like https://example.com/hook.")
	}
	if port, err := strconv.ParseUint(parsed.Port(), 10, 16); parsed.Port() != "" && (err != nil || port == 0) {
		return Address{}, problem.Invalid("The address has a port that is not from 1 to 65535.")
	}
	to := Address{parsed, private}
	if address, err := netip.ParseAddr(parsed.Hostname()); err == nil {
		return to, c.refusal(address, to)
	}
	if name := strings.TrimSuffix(strings.ToLower(parsed.Hostname()), "."); strings.HasSuffix("."+name, ".localhost") {
		return to, c.refusal(netip.IPv6Loopback(), to)
	}
	if parsed.Scheme == "http" && !private {
		return to, errPlain
	}
	return to, nil
}
