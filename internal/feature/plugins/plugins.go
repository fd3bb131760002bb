// Package plugins is how administrators install, approve, configure and remove plugins.
package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

// A person is waiting for a health check.
const healthLimit, healthWait = 10 * time.Second, 30 * time.Second

type routes struct{ host *plugin.Host }

// AddRoutes adds the administrators' routes.
func AddRoutes(r *access.Router, host *plugin.Host) {
	op, p := access.Administrators.Operation, routes{host}
	// One byte more, so that a file that is just too large is refused in the package's own words.
	const fileBytes = plugin.LargestPackage + 1
	access.Route(r, op("GET /api/v1/plugins", "list-plugins", "List the plugins"), p.list)
	access.Route(r, op("POST /api/v1/plugins", "install-plugin", "Install a plugin from its file, switched off").Creating().Taking(fileBytes), p.install)
	access.Route(r, op("GET /api/v1/plugins/{plugin}", "get-plugin", "Get a plugin, with its settings"), p.get)
	access.Route(r, op("PATCH /api/v1/plugins/{plugin}", "change-plugin", "Switch one on or off, or change its audience, libraries or settings"), p.change)
	access.Route(r, op("PUT /api/v1/plugins/{plugin}/file", "update-plugin", "Replace one with another version").Taking(fileBytes), p.update)
	access.Action(r, op("DELETE /api/v1/plugins/{plugin}", "remove-plugin", "Remove one, with all that it kept"), p.remove)
	access.Route(r, op("POST /api/v1/plugins/{plugin}/health-checks", "check-plugin", "Ask one whether it could do its work now"), p.check)
	access.Route(r, op("GET /api/v1/plugins/{plugin}/activity", "list-plugin-activity", "List what one has done, newest first"), listActivity)
}

// ByPlugin is the input of a route that names one.
type ByPlugin struct {
	Plugin string `path:"plugin"`
}

func (r routes) list(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[Plugin], err error) {
	all, err := plugin.All(call.Read(ctx))
	shown := make([]Plugin, len(all))
	for i := 0; i < len(all) && err == nil; i++ {
		shown[i], err = r.show(call.Read(ctx), all[i])
	}
	if err != nil {
		return page, err
	}
	return httpx.PageOf(in.Paging, shown, func(p Plugin) string { return p.ID })
}

func (r routes) get(ctx context.Context, call *access.Call, in *ByPlugin) (Plugin, error) {
	p, err := plugin.Get(call.Read(ctx), in.Plugin)
	if err != nil {
		return Plugin{}, err
	}
	return r.show(call.Read(ctx), p)
}

func (r routes) install(ctx context.Context, call *access.Call, in *struct {
	RawBody []byte `contentType:"application/zip"`
}) (Plugin, error) {
	file, err := plugin.ReadPackage(in.RawBody)
	if err != nil {
		return Plugin{}, err
	}
	switch there, err := plugin.Get(call.Read(ctx), file.Manifest.ID); {
	case err == nil && !there.BuiltIn():
		return Plugin{}, problem.Conflict("%s %s is installed already. To replace it with this file, open it and choose Update.", there.Name, there.Version)
	case err != nil && !errors.Is(err, problem.ErrNotFound):
		return Plugin{}, err
	}
	return r.put(ctx, call, file)
}

func (r routes) update(ctx context.Context, call *access.Call, in *struct {
	ByPlugin
	RawBody []byte `contentType:"application/zip"`
}) (Plugin, error) {
	there, err := plugin.Get(call.Read(ctx), in.Plugin)
	if err != nil {
		return Plugin{}, err
	}
	file, err := plugin.ReadPackage(in.RawBody)
	if err == nil && file.Manifest.ID != there.ID {
		err = problem.Invalid("This file holds another plugin, not a version of %s.", there.Name)
	}
	if err == nil && there.UsesVault {
		err = needVaultOpen(call, "%s works on the Vault. To update it, unlock the Vault, or take that from it first.", there)
	}
	if err != nil {
		return Plugin{}, err
	}
	return r.put(ctx, call, file)
}

func (r routes) put(ctx context.Context, call *access.Call, file plugin.Package) (Plugin, error) {
	if err := r.host.Install(ctx, file); err != nil {
		return Plugin{}, err
	}
	return r.get(ctx, call, &ByPlugin{file.Manifest.ID})
}

// PluginChange is what to alter. What is absent stays.
type PluginChange plugin.Change

func (r routes) change(ctx context.Context, call *access.Call, in *struct {
	ByPlugin
	Body PluginChange
}) (Plugin, error) {
	p, err := plugin.Get(call.Read(ctx), in.Plugin)
	if err != nil {
		return Plugin{}, err
	}
	switch usesVault := *cmp.Or(in.Body.UsesVault, &p.UsesVault) && p.MayUseVault(); {
	case usesVault && !p.UsesVault:
		err = needVaultOpen(call, "To let %s work on the Vault, unlock the Vault first.", p)
	case usesVault && len(in.Body.Settings) > 0:
		err = needVaultOpen(call, "%s works on the Vault. To change its settings, unlock the Vault, or take that from it first.", p)
	}
	if err == nil {
		err = r.host.Change(ctx, approval.By(call.Viewer), in.Plugin, plugin.Change(in.Body))
	}
	if err != nil {
		return Plugin{}, err
	}
	return r.get(ctx, call, &in.ByPlugin)
}

// needVaultOpen guards the choice of the code that sees the Vault, and of where that sends things.
// Either would let someone who cannot open it, such as the holder of an API key, read it.
func needVaultOpen(call *access.Call, refusal string, p *plugin.Plugin) error {
	if call.Session.VaultOpen {
		return nil
	}
	return problem.Conflict(refusal, p.Name)
}

func (r routes) remove(ctx context.Context, _ *access.Call, in *struct {
	ByPlugin
	DropOutput bool `query:"drop_output" doc:"Also takes back the details, lore and parts to skip that it found. Otherwise they stay."`
}) error {
	return r.host.Remove(ctx, in.Plugin, plugin.Removal{DropOutput: in.DropOutput})
}

// PluginHealth is a plugin's answer to a health check.
type PluginHealth struct {
	Healthy bool           `json:"healthy"`
	Trouble *PluginTrouble `json:"trouble,omitempty"`
}

func (r routes) check(ctx context.Context, call *access.Call, in *ByPlugin) (PluginHealth, error) {
	p, err := plugin.Get(call.Read(ctx), in.Plugin)
	if err != nil {
		return PluginHealth{}, err
	}
	if !p.HasHook(sdk.HealthHook) {
		return PluginHealth{}, problem.Conflict("%s has no health check.", p.Name)
	}
	switch err = r.host.Invoke(ctx, p.ID, plugin.Run{Hook: sdk.HealthHook, Limit: healthLimit, Wait: healthWait}, nil); {
	case errors.Is(err, plugin.ErrNotRunning):
		return PluginHealth{}, problem.Conflict("%s is not running, so it cannot be asked.", p.Name)
	case sdk.CauseOf(err) != "":
		return PluginHealth{Trouble: troubleOf(sdk.CauseOf(err), err.Error())}, nil
	}
	return PluginHealth{Healthy: err == nil}, err
}

func listActivity(ctx context.Context, call *access.Call, in *struct {
	ByPlugin
	httpx.Paging
}) (httpx.Page[plugin.LoggedActivity], error) {
	_, err := plugin.Get(call.Read(ctx), in.Plugin)
	page, failure := plugin.ListActivity(ctx, call.Viewer, in.Plugin, in.Paging)
	return page, cmp.Or(err, failure)
}

// HeldBack tells an administrator of the plugins that they have switched on, and that are not running.
func HeldBack(ctx context.Context, call *access.Call) (n access.Notice, err error) {
	if n.Key = "plugins-held"; !call.Administers() {
		return n, nil
	}
	// The last line of its activity tells one stop from the next.
	err = call.Read(ctx).Query(`
		SELECT name, state, coalesce((SELECT max(id) FROM main.plugin_activity WHERE plugin_id = p.id), p.id) FROM plugins p
		WHERE state IN ('needs_attention', 'needs_approval') ORDER BY id`).Each(func(row db.Row) error {
		var name, stop string
		var state plugin.State
		err := row.Scan(&name, &state, &stop)
		n.About, n.Text = append(n.About, stop), fmt.Sprintf("The plugin “%s” was stopped, and needs attention.", name)
		if state == plugin.NeedsApproval {
			n.Text = fmt.Sprintf("The plugin “%s” has changed, and is waiting for approval.", name)
		}
		return err
	})
	if len(n.About) > 1 {
		n.Text = fmt.Sprintf("%d plugins are not running, and need attention.", len(n.About))
	}
	return n, err
}
