package plugin

import (
	"net/url"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/sdk"
)

// Destination is a host that a plugin may contact.
type Destination struct {
	// Host is in lower case, and has a port if one was given.
	Host  string
	Sends string
	// Chosen is the address in the setting that the host comes from. It is nil where the manifest names the host.
	Chosen *url.URL
	// Typed means that an administrator gave that address, rather than leaving the plugin's default.
	Typed bool
}

func (d Destination) plain() bool { return d.Chosen != nil && d.Chosen.Scheme == "http" }

// Destinations returns the plugin's hosts as its settings now make them. While it is on, these are the ones approved.
func (p *Plugin) Destinations() (destinations []Destination) {
	for _, declared := range p.Hosts {
		d := Destination{Host: declared.Host, Sends: declared.Sends}
		if declared.Setting != "" {
			text, _ := p.Settled()[declared.Setting].(string)
			if d.Chosen, _ = url.Parse(text); d.Chosen == nil || d.Chosen.Host == "" {
				continue
			}
			_, d.Typed = p.Values[declared.Setting]
			d.Host = strings.ToLower(d.Chosen.Host)
		}
		destinations = append(destinations, d)
	}
	return destinations
}

// HasAudience is false of a plugin that can only mark parts to skip, which are for whoever plays the video.
func (p *Plugin) HasAudience() bool {
	return !slices.Equal(p.Permissions, []sdk.Permission{sdk.MediaAnalyse})
}

// Statement says what the plugin may do. It changes with the audience, hosts, permissions and use of the Vault, and not with the version.
func (p *Plugin) Statement() approval.Statement {
	s := approval.Statement{Title: p.Name, KindLabel: "Plugin", Can: []string{}}
	for _, permission := range slices.Sorted(slices.Values(p.Permissions)) {
		s.Can = append(s.Can, permission.Allows())
	}
	if len(s.Can) == 0 {
		s.Can = append(s.Can, "Read its own settings, and nothing else")
	}
	var hosts []string
	for _, d := range p.Destinations() {
		hosts, s.Notes = append(hosts, d.Host), append(s.Notes, "To "+d.Host+" it sends "+strings.TrimSuffix(d.Sends, ".")+".")
		if d.Typed {
			s.Notes = append(s.Notes, d.Host+" may be on your home network, since an administrator gave that address.")
		}
		if d.plain() {
			s.Notes = append(s.Notes, "What goes to "+d.Host+" is not encrypted.")
		}
	}
	slices.Sort(hosts)
	slices.Sort(s.Notes)
	if p.Lore != nil {
		s.Notes = append(s.Notes, "To each source of lore that an administrator names for a Universe it sends "+strings.TrimSuffix(p.Lore.Sends, ".")+".")
	}
	s.SendsTo = strings.Join(slices.Compact(hosts), ", ")
	if p.HasAudience() {
		s.Notes = append(s.Notes, map[access.Audience]string{
			access.ForAdministrators: "Only administrators may use it.",
			access.ForAdults:         "Adults may use it.",
			access.ForEveryone:       "Everyone may use it, children too.",
		}[p.Audience])
	}
	if p.Permits(sdk.MediaAnalyse) {
		s.Notes = append(s.Notes, "Everyone who can play a video gets the parts to skip that it finds there.")
	}
	switch {
	case p.UsesVault && p.Permits(sdk.NetworkHTTP):
		s.Notes = append(s.Notes, "It may work on the Vault's libraries whose own lookups are on, and so may send what it learns of them.")
	case p.UsesVault:
		s.Notes = append(s.Notes, "It may work on the Vault.")
	}
	if p.UsesVault && slices.ContainsFunc([]sdk.Permission{sdk.DisplaySlots, sdk.MetadataClaims, sdk.LoreClaims}, p.Permits) {
		s.Notes = append(s.Notes, "Alcove cannot keep it from naming the Vault's titles in what it says of others.")
	}
	return s
}

// Approved reports whether the Statement is the one that was last approved.
func (p *Plugin) Approved() bool { return p.approvedHash == p.Statement().Hash() }
