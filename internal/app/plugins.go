package app

import (
	"context"
	"path/filepath"

	"github.com/alcove-library/alcove/internal/builtin/adverts"
	"github.com/alcove-library/alcove/internal/builtin/listenbrainz"
	"github.com/alcove-library/alcove/internal/builtin/skip"
	"github.com/alcove-library/alcove/internal/builtin/wikilore"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/feature/pluginservices"
	"github.com/alcove-library/alcove/internal/provider/receiver"
	"github.com/alcove-library/alcove/sdk"
)

// builtInPlugins lists the plugins that come with Alcove.
func builtInPlugins(version string) []sdk.Plugin {
	return []sdk.Plugin{
		// Listening.
		listenbrainz.Plugin(version),

		// Watching.
		skip.Plugin(), adverts.Plugin(),

		// Lore.
		wikilore.Plugin(),
	}
}

// wirePlugins makes the plugin host, and gives it its services.
func (a *App) wirePlugins(ctx context.Context) error {
	a.Plugins = plugin.New(plugin.Config{
		Store: a.Store, Key: a.key, Log: a.Log, Folder: filepath.Join(a.DataDir, "plugins"), BuiltIn: append(builtInPlugins(a.Version), a.ExtraPlugins...),
	})
	// The sandbox and the network.
	a.Plugins.Runner = plugin.NewSandbox(filepath.Join(a.DataDir, "cache", "plugins"))
	a.Plugins.ServeNetwork(receiver.New(a.Receivers, a.Version))

	// Records, events, schedules and the outbox.
	a.PluginServices = pluginservices.New(a.Plugins, a.Tasks)

	// Display, actions and claims.
	a.wirePluginDisplay()

	// Segments.
	a.wireSegments()

	// Local AI.
	a.wireLocalAI()

	return a.Plugins.Open(ctx)
}
