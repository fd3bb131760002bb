package app

import (
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/pluginworks"
	"github.com/alcove-library/alcove/internal/feature/editor"
	"github.com/alcove-library/alcove/internal/feature/pluginclaims"
	"github.com/alcove-library/alcove/internal/feature/plugindisplay"
	"github.com/alcove-library/alcove/internal/feature/pluginlore"
)

// pluginOutput is the services that keep what plugins have found.
type pluginOutput struct {
	claims *pluginclaims.Claims
	lore   *pluginlore.Lore
}

// wirePluginDisplay lets plugins read the library, and add to what is shown and known of it.
func (a *App) wirePluginDisplay() {
	pluginworks.Register(a.Plugins)
	plugindisplay.Register(a.Plugins)
	a.pluginOutput = pluginOutput{
		claims: &pluginclaims.Claims{Store: a.Store, Resolver: a.resolver, Queue: a.queue, Clean: editor.Clean, Edited: a.afterEdit},
		lore:   pluginlore.New(a.Plugins, a.queue),
	}
	a.pluginOutput.claims.Register(a.Plugins)
	a.Tasks.Add(a.pluginOutput.lore.RefreshTask())
}

func (a *App) addPluginDisplayRoutes(r *access.Router) {
	plugindisplay.AddRoutes(r, a.Plugins)
	a.pluginOutput.claims.AddRoutes(r)
	a.pluginOutput.lore.AddRoutes(r)
}
