// Package plugin is the host of plugins: which are installed, on and approved, how their hooks are run, and how
// their calls reach the services that answer them. Built-in plugins and WebAssembly ones differ only in their Module.
package plugin

import (
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

// State says whether a plugin runs. Only one that is On does.
type State string

// The states. In the last two an administrator has switched it on, and Alcove holds it back.
const (
	Off            State = "off"
	On             State = "on"
	NeedsApproval  State = "needs_approval"
	NeedsAttention State = "needs_attention"
)

// Plugin is a plugin as it stood when it was read.
type Plugin struct {
	sdk.Manifest
	State     State
	Audience  access.Audience
	UsesVault bool
	// Values holds the settings that an administrator has given, secrets apart.
	Values map[string]any
	// Attention says why it NeedsAttention.
	Attention              Attention
	InstalledAt, UpdatedAt time.Time

	digest, sealedSettings, approvedHash string
}

// Attention is why a plugin was stopped.
type Attention struct {
	Cause   sdk.Cause
	Summary string
}

// BuiltIn reports whether the plugin came with Alcove.
func (p *Plugin) BuiltIn() bool { return p.digest == "" }

// Get returns a plugin in any state, or problem.ErrNotFound. Like All and Running, it takes no notice of who is reading.
func Get(read db.Reader, id string) (*Plugin, error) {
	found, err := load(read, `id = ?`, id)
	if err == nil && len(found) == 0 {
		err = problem.ErrNotFound
	}
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

// All returns every plugin, by name.
func All(read db.Reader) ([]*Plugin, error) { return load(read, `true`) }

// Running returns the plugins that are on and have a hook, or all that are on if hook is empty.
func Running(read db.Reader, hook string) ([]*Plugin, error) {
	on, err := load(read, `state = 'on'`)
	return slices.DeleteFunc(on, func(p *Plugin) bool { return hook != "" && !p.HasHook(hook) }), err
}

func load(read db.Reader, condition string, args ...any) (plugins []*Plugin, err error) {
	err = read.Query(`
		SELECT manifest_json, state, audience, uses_vault, settings_json, attention_cause, attention_summary, installed_at, updated_at,
			code_sha256, sealed_settings, approved_hash
		FROM main.plugins WHERE `+condition+` ORDER BY name, id`, args...).Each(func(row db.Row) error {
		p := &Plugin{Values: map[string]any{}}
		plugins = append(plugins, p)
		return row.Scan(db.JSON(&p.Manifest), &p.State, &p.Audience, &p.UsesVault, db.JSON(&p.Values), &p.Attention.Cause, &p.Attention.Summary,
			&p.InstalledAt, &p.UpdatedAt, &p.digest, &p.sealedSettings, &p.approvedHash)
	})
	return plugins, err
}

func (p *Plugin) save(tx *db.Tx) {
	if p.State != NeedsAttention {
		p.Attention = Attention{}
	}
	tx.Exec(`
		INSERT INTO main.plugins VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)
		ON CONFLICT DO UPDATE SET name = ?2, manifest_json = ?3, code_sha256 = ?4, sends_data = ?5, state = ?6, audience = ?7, uses_vault = ?8,
			settings_json = ?9, sealed_settings = ?10, approved_hash = ?11, attention_cause = ?12, attention_summary = ?13, updated_at = ?15`,
		p.ID, p.Name, db.JSON(p.Manifest), db.OrNull(p.digest), p.Permits(sdk.NetworkHTTP), p.State, p.Audience, p.UsesVault, db.JSON(p.Values),
		db.OrNull(p.sealedSettings), db.OrNull(p.approvedHash), db.OrNull(p.Attention.Cause), db.OrNull(p.Attention.Summary), p.InstalledAt, p.UpdatedAt)
}
