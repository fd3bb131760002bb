package httpx

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

var hostSyntax = regexp.MustCompile(`^(?:([\w-]+(?:\.[\w-]+)*)\.?|\[([0-9a-fA-F.]*:[0-9a-fA-F:.]*)\])(?::(\d{1,5}))?$`)

const maxHostBytes = 260

// splitHost reads a Host header. The name is in lower case, with no brackets and no closing dot.
func splitHost(host string) (name, port string, ok bool) {
	if len(host) > maxHostBytes {
		return "", "", false
	}
	match := hostSyntax.FindStringSubmatch(host)
	if match == nil || (match[2] != "" && !isAddress(match[2])) {
		return "", "", false
	}
	return strings.ToLower(match[1] + match[2]), match[3], true
}

// joinHost writes a host as a browser does in an Origin header, without its scheme's usual port.
func joinHost(scheme, name, port string) string {
	if strings.Contains(name, ":") {
		name = "[" + name + "]"
	}
	if port == "" || (scheme == "http" && port == "80") || (scheme == "https" && port == "443") {
		return name
	}
	return name + ":" + port
}

func isAddress(name string) bool {
	_, err := netip.ParseAddr(name)
	return err == nil
}

func isLocalhost(name string) bool {
	return name == "localhost" || strings.HasSuffix(name, ".localhost")
}

// isHomeName reports whether name is one that a stranger cannot register, and so
// cannot point at this server to make a visitor's browser talk to it.
func isHomeName(name string) bool {
	return isAddress(name) || isLocalhost(name) || !strings.Contains(name, ".") ||
		matchesAny(name, []string{"*.local", "*.lan", "*.home.arpa", "*.internal"})
}

func matchesAny(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		suffix, wildcard := strings.CutPrefix(pattern, "*")
		return name == pattern || (wildcard && strings.HasSuffix(name, suffix))
	})
}

// answersTo reports whether name is one of this server's.
func (g *Gate) answersTo(name string) bool {
	return isHomeName(name) || name == g.machineName || name == g.settings.public.Hostname() ||
		matchesAny(name, g.settings.AllowedHosts) || (g.certificate != nil && g.certificate.covers(name))
}
