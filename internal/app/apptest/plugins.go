package apptest

import (
	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/sdk"
)

// WithPlugins builds plugins in. Each needs only an ID and its Permissions in its manifest.
func WithPlugins(plugins ...sdk.Plugin) func(*app.Config) {
	return func(config *app.Config) {
		for _, p := range plugins {
			if p.Manifest.Name == "" {
				p.Manifest.Name, p.Manifest.Version = p.Manifest.ID, "1.0.0"
			}
			config.ExtraPlugins = append(config.ExtraPlugins, p)
		}
	}
}

// StartPlugin approves a plugin and switches it on, for everyone unless a change says otherwise.
func (a *Alcove) StartPlugin(id string, changes ...plugin.Change) {
	a.t.Helper()
	for _, change := range changes {
		a.ChangePlugin(id, change)
	}
	start := plugin.Change{On: new(true), Audience: access.ForEveryone}
	for _, change := range changes {
		if change.Audience != "" {
			start.Audience = change.Audience
		}
	}
	a.ChangePlugin(id, start)
}

// ChangePlugin changes a plugin, and approves whatever that asks.
func (a *Alcove) ChangePlugin(id string, change plugin.Change) {
	a.t.Helper()
	Must(a.t, a.Plugins.Change(a.t.Context(), approval.Console(), id, change))
}

// Plugin returns a plugin as it now stands.
func (a *Alcove) Plugin(id string) *plugin.Plugin {
	a.t.Helper()
	p, err := plugin.Get(a.Store.Read(a.t.Context()), id)
	Must(a.t, err)
	return p
}

// PluginActivity returns the kind and the cause of each line of a plugin's Activity but its notes, oldest first.
func (a *Alcove) PluginActivity(id string) []string {
	a.t.Helper()
	return a.Strings(`SELECT concat_ws(' ', kind, reason) FROM plugin_activity WHERE plugin_id = ? AND kind <> 'note' ORDER BY id`, id)
}
