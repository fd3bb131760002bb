package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

// slowCall is how long a call must take to count as waiting, rather than as the plugin's own work.
const slowCall = 20 * time.Millisecond

// Call is what a service is told of a call: who makes it, and in the course of what.
type Call struct {
	// Plugin is on, and was read for this call.
	Plugin *Plugin
	Run    Run

	host *Host
	*shared
}

// shared is what the calls of one run have in common.
type shared struct {
	overstep   atomic.Pointer[sdk.Error]
	heardModel atomic.Bool

	mutex     sync.Mutex
	secrets   []string
	counts    map[string]int
	waiting   time.Duration
	callBegan time.Time
}

type handler struct {
	needs  sdk.Permission
	answer func(context.Context, *Call, []byte) (any, error)
}

// None is the request or the result of a call that has none.
type None struct{}

// Handle registers a call, and the permission that it needs, if any.
//
// An *sdk.Error goes back to the plugin as it is, and stops it if its cause is NotAllowedPermission, LimitStorage or LimitRecords.
// A problem.Problem goes back as the plugin's own fault. Any other error is logged, and goes back as the store's.
func Handle[Request, Result any](h *Host, name string, needs sdk.Permission, answer func(context.Context, *Call, Request) (Result, error)) {
	if _, taken := h.calls[name]; taken {
		panic("two services answer the call " + name)
	}
	h.calls[name] = handler{needs, func(ctx context.Context, c *Call, encoded []byte) (any, error) {
		var request Request
		if err := json.Unmarshal(encoded, &request); err != nil {
			return nil, problem.Invalid("The request of %s cannot be read: %v.", name, err)
		}
		return answer(ctx, c, request)
	}}
}

// Calls returns the permission that each call needs, by its name.
func (h *Host) Calls() map[string]sdk.Permission {
	needs := map[string]sdk.Permission{}
	for name, call := range h.calls {
		needs[name] = call.needs
	}
	return needs
}

// Need refuses a plugin that lacks a permission, for a call that needs more than one.
func (c *Call) Need(permission sdk.Permission) error {
	if permission == "" || c.Plugin.Permits(permission) {
		return nil
	}
	return sdk.Fail(sdk.NotAllowedPermission, "It tried to use the permission %s, which it was not given.", permission)
}

// Count adds one to a tally that lasts for the run, and returns it.
func (c *Call) Count(what string) int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.counts == nil {
		c.counts = map[string]int{}
	}
	c.counts[what]++
	return c.counts[what]
}

// HeardModel reports whether Local AI has answered the plugin in this run. Whatever it says from then on may be the model's.
func (c *Call) HeardModel() bool { return c.heardModel.Load() }

// answer answers one call of the run c.
func (c *Call) answer(ctx context.Context, name string, request []byte) (any, error) {
	defer c.timeCall()()
	result, err := c.route(ctx, name, request)
	_, worded := errors.AsType[*problem.Problem](err)
	switch cause := sdk.CauseOf(err); {
	case err == nil:
		if c.host.calls[name].needs == sdk.AIInfer {
			c.heardModel.Store(true)
		}
		return result, nil
	case cause == sdk.NotAllowedPermission, cause == sdk.LimitStorage, cause == sdk.LimitRecords:
		return nil, c.Stop(ctx, cause, err.Error(), "")
	case worded, errors.As(err, new(*sdk.Error)):
		return nil, err
	case ctx.Err() != nil, errors.Is(err, ErrNotRunning):
		return nil, sdk.Fail(sdk.DependencyOff, "This run is over.")
	case db.IsFull(err):
		return nil, sdk.Fail(sdk.LibraryDisk, "The disk is full.")
	}
	c.host.Log.Error("a plugin's call failed", "plugin", c.Plugin.ID, "call", name, "error", err)
	return nil, sdk.Fail(sdk.LibraryDataStore, "Alcove could not answer. Its log says why.")
}

// route checks everything afresh, since an administrator may have changed it while the hook ran.
func (c *Call) route(ctx context.Context, name string, request []byte) (any, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	on, err := load(c.host.Store.Read(ctx), `id = ? AND state = 'on'`, c.Plugin.ID)
	if err != nil {
		return nil, err
	}
	// What a run has learnt of the Vault is kept out of sight only while it counts as having it, so neither may change under it.
	if len(on) == 0 || on[0].digest != c.Plugin.digest || on[0].UsesVault != c.Plugin.UsesVault {
		return nil, ErrNotRunning
	}
	call, known := c.host.calls[name]
	if !known {
		return nil, problem.Invalid("This version of Alcove has no call named %.64q.", name)
	}
	now := &Call{Plugin: on[0], Run: c.Run, host: c.host, shared: c.shared}
	if err := now.Need(call.needs); err != nil {
		return nil, err
	}
	if err := now.admitPerson(ctx); err != nil {
		return nil, err
	}
	return call.answer(ctx, now, request)
}

func (s *shared) timeCall() (finish func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	began := time.Now()
	s.callBegan = began
	return func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if took := time.Since(began); took >= slowCall {
			s.waiting += took
		}
		s.callBegan = time.Time{}
	}
}

// waited is how long the run has spent in slow calls.
func (s *shared) waited() time.Duration {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.callBegan.IsZero() {
		return s.waiting
	}
	return s.waiting + time.Since(s.callBegan)
}
