package pluginservices

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

// asksToConnect reports whether a plugin needs each person's own leave: for their account, to hear what they play, or to send for them.
func asksToConnect(p *plugin.Plugin) bool {
	return len(p.Credentials) > 0 || p.Permits(sdk.WatchActivity) || p.Permits(sdk.PluginOutbox)
}

// disclosure tells a person what connecting to a plugin gives it.
func disclosure(p *plugin.Plugin) []string {
	sentences := []string{}
	switch {
	case p.Permits(sdk.WatchActivity) && p.Permits(sdk.PlayDetails):
		sentences = append(sentences, "It hears what you play, and when.")
	case p.Permits(sdk.WatchActivity):
		sentences = append(sentences, "It hears when you play something, but not which title.")
	}
	for _, d := range p.Destinations() {
		sentences = append(sentences, "To "+d.Host+" it sends "+strings.TrimSuffix(d.Sends, ".")+".")
	}
	return sentences
}

// termsOf changes with what a person would be agreeing to, and not with how that is worded.
// An administrator therefore cannot have anyone's token sent elsewhere by changing an address.
func termsOf(p *plugin.Plugin) string {
	var parts []string
	for _, d := range p.Destinations() {
		parts = append(parts, cmp.Or(d.Chosen, &url.URL{Scheme: "https"}).Scheme+"://"+d.Host)
	}
	for _, c := range p.Credentials {
		parts = append(parts, "credential "+c.Key)
	}
	slices.Sort(parts)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %t %t", parts, p.Permits(sdk.WatchActivity), p.Permits(sdk.PlayDetails))))
}

// compareTerms suspends the connections that were made on other terms than the plugin now has.
func compareTerms(tx *db.Tx, p *plugin.Plugin) {
	if !p.Permits(sdk.PluginOutbox) {
		tx.Exec(`DELETE FROM plugin_outbox WHERE plugin_id = ?`, p.ID)
	}
	if !asksToConnect(p) {
		tx.Exec(`DELETE FROM plugin_profile_connections WHERE plugin_id = ?`, p.ID)
	}
	tx.Exec(`UPDATE plugin_profile_connections SET is_outdated = terms <> ? WHERE plugin_id = ?`, termsOf(p), p.ID)
}

// connection is a row of plugin_profile_connections.
type connection struct {
	sealed, account   string
	outdated, refused bool
	linkedAt          time.Time
	lastSentAt        *time.Time
}

func findConnection(read db.Reader, p *plugin.Plugin, profile db.ID) (c connection, found bool, err error) {
	found, err = read.Query(`
		SELECT secret_ciphertext, account_name, terms <> ?, is_refused, linked_at, last_sent_at
		FROM plugin_profile_connections WHERE plugin_id = ? AND profile_id = ?`, termsOf(p), p.ID, profile).
		Find(&c.sealed, &c.account, &c.outdated, &c.refused, &c.linkedAt, &c.lastSentAt)
	return c, found, err
}

func connectionPurpose(p *plugin.Plugin, profile db.ID) string {
	return "plugin_profile_connections:" + p.ID + ":" + profile.String()
}

var errNotConnected = sdk.Fail(sdk.DependencyOff, "This run is not for someone who has connected to the plugin.")

func (s *Services) connectionFor(ctx context.Context, c *plugin.Call) (connection, error) {
	linked, found, err := findConnection(s.store.Read(ctx), c.Plugin, c.Run.Profile)
	if err == nil && (!found || linked.outdated) {
		err = errNotConnected
	}
	return linked, err
}

// onTrial is a connection that a person is trying to make.
type onTrial struct {
	terms       string
	credentials map[string]string
}

func (s *Services) getConnection(ctx context.Context, c *plugin.Call, _ plugin.None) (sdk.Connection, error) {
	credentials, err := s.credentialsFor(ctx, c)
	for _, value := range credentials {
		c.Conceal(value)
	}
	return sdk.Connection{ProfileID: c.Run.Profile.String(), Credentials: credentials}, err
}

func (s *Services) credentialsFor(ctx context.Context, c *plugin.Call) (credentials map[string]string, err error) {
	if trial, is := c.Run.With.(onTrial); is && trial.terms == termsOf(c.Plugin) {
		return trial.credentials, nil
	}
	linked, err := s.connectionFor(ctx, c)
	if err != nil {
		return nil, err
	}
	opened, err := s.host.Key.Open(connectionPurpose(c.Plugin, c.Run.Profile), linked.sealed)
	if err != nil || linked.refused {
		return nil, sdk.Fail(sdk.KeyRejected, "This person has to link their account again.")
	}
	err = json.Unmarshal(opened, &credentials)
	return credentials, err
}
