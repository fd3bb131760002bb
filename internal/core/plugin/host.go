package plugin

import (
	"context"
	"log/slog"
	"sync"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/secrets"
	"github.com/alcove-library/alcove/sdk"
)

// Config is what a Host needs.
type Config struct {
	Store *db.Store
	Key   *secrets.MachineKey
	Log   *slog.Logger
	// Folder holds the code of installed plugins.
	Folder  string
	BuiltIn []sdk.Plugin
}

// Host runs plugins. Services register with it before it is opened.
type Host struct {
	Config
	// Runner runs the plugins that are installed from files.
	Runner Runner

	calls    map[string]handler
	services []Service

	// installing is held while Folder changes.
	installing sync.Mutex
	mutex      sync.Mutex
	loaded     map[string]*loaded
}

// New returns a Host that answers the calls about settings and activity.
func New(config Config) *Host {
	h := &Host{Config: config, calls: map[string]handler{}, loaded: map[string]*loaded{}}
	Handle(h, "settings.get", "", h.answerSettings)
	Handle(h, "activity.report", "", answerReport)
	return h
}

// Service is how a service follows the life of plugins. Every field is optional. Those that take a transaction
// run in the one that makes the change, with no scope, after the plugin's row is written.
type Service struct {
	// Check refuses a manifest whose part for this service is wrong, in a sentence for its author.
	Check func(sdk.Manifest) error
	// Started is told that a plugin is now On. It has resumed if it was held back, rather than Off.
	Started func(tx *db.Tx, p *Plugin, resumed bool) error
	// SwitchedOff is told of an administrator's doing so, and not of a plugin that is held back.
	SwitchedOff func(*db.Tx, *Plugin) error
	// Changed is told, in any state, of a new version, audience, settings, libraries or use of the Vault.
	Changed func(*db.Tx, *Plugin) error
	// Removing runs before the plugin's row goes, and with it the rows that refer to it.
	Removing func(*db.Tx, *Plugin, Removal) error
}

// Removal is what an administrator chose on removing a plugin.
type Removal struct {
	// DropOutput also removes what it found: claims, lore and segments. Otherwise they stay.
	DropOutput bool
}

// Register adds a service.
func (h *Host) Register(s Service) { h.services = append(h.services, s) }

// Open brings the store's record of the built-in plugins up to date. It loads nothing.
func (h *Host) Open(ctx context.Context) error { return h.reconcile(ctx) }

// Close stops every run, and lets go of what is loaded.
func (h *Host) Close() {
	h.mutex.Lock()
	all := h.loaded
	h.loaded = map[string]*loaded{}
	h.mutex.Unlock()
	for _, l := range all {
		l.close()
	}
	h.Runner.Close()
}
