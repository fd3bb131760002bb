package apptest

import (
	"context"
	"encoding/json"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/sdk"
)

// Puppet is a plugin whose calls a test makes for it, one at a time. Give its Plugin to WithPlugins.
type Puppet struct {
	sdk.Plugin
	step func(*sdk.Host)
}

// NewPuppet returns a Puppet with some permissions.
func NewPuppet(id string, permissions ...sdk.Permission) *Puppet {
	p := &Puppet{Plugin: sdk.Plugin{Manifest: sdk.Manifest{ID: id, Permissions: permissions}}}
	p.Health = func(h *sdk.Host) error {
		if p.step != nil {
			p.step(h)
		}
		return nil
	}
	return p
}

// HostOf returns a Host of which each call is made in a run of the Puppet's own.
func (a *Alcove) HostOf(p *Puppet) *sdk.Host {
	return sdk.NewHost(context.Background(), func(name string, request []byte) []byte {
		var result json.RawMessage
		var failure error
		p.step = func(h *sdk.Host) { failure = h.Call(name, json.RawMessage(request), &result) }
		if err := a.Plugins.Invoke(a.t.Context(), p.Manifest.ID, plugin.Run{Hook: "health"}, nil); err != nil {
			return sdk.Answer(nil, err)
		}
		p.step = nil
		return sdk.Answer(result, failure)
	})
}
