package app

import (
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/pluginworks"
	"github.com/alcove-library/alcove/internal/feature/plugindisplay"
)

// wirePluginDisplay lets plugins read the library, and add to what is shown and known of it.
func (a *App) wirePluginDisplay() {
	pluginworks.Register(a.Plugins)
	plugindisplay.Register(a.Plugins)
}

func (a *App) addPluginDisplayRoutes(r *access.Router) {
	plugindisplay.AddRoutes(r, a.Plugins)
}
