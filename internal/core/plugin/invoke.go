package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

const (
	// DefaultLimit is the Limit of a Run that gives none.
	DefaultLimit = 30 * time.Second
	// DefaultWait is the Wait of a Run that gives none.
	DefaultWait = 10 * time.Minute
	// faultsAllowed is how many runs in a row may fail with no cause before the plugin is stopped.
	faultsAllowed = 5
)

// ErrNotRunning means that a plugin is not on, lacks the hook, or was switched off or replaced while it ran. Nothing is recorded.
var ErrNotRunning = errors.New("the plugin is not running")

// Run is one run of a hook.
type Run struct {
	Hook    string
	Request any
	// Profile is the person on whose behalf it runs, if anyone's. They must be in the plugin's audience, and it sees no more than they do.
	Profile db.ID
	// Viewer stands in for Profile when they are there to ask, since they may have the Vault open.
	Viewer *access.Viewer
	// Work is the title that it is about, if any. The plugin must be able to reach it.
	Work db.ID
	// Limit is on the plugin's own time, and stops one that passes it. Slow calls, as to the network, ffmpeg or a model, do not count.
	Limit time.Duration
	// Wait is how much those calls may add. Passing it only fails the run.
	Wait time.Duration
	// Hosts may be contacted in this run beside those declared, because an administrator named them for it.
	Hosts []Destination
	// Quiet keeps skips, and failures that do not stop the plugin, out of its Activity.
	Quiet bool
	// With is for a service's own calls to find in Call.Run.
	With any
	// Ended is told of a run that was begun, before Invoke returns.
	Ended func(*Call)
}

// Invoke runs a hook of one plugin, and decodes its result unless result is nil. No transaction may be open.
//
// The error is ErrNotRunning, ctx's own, the store's, or an *sdk.Error that has been recorded and is safe to show.
// A plugin that crashes, overruns or oversteps has been stopped by then.
func (h *Host) Invoke(ctx context.Context, id string, run Run, result any) error {
	on, err := load(h.Store.Read(ctx), `id = ? AND state = 'on'`, id)
	if err != nil || len(on) == 0 || !on[0].HasHook(run.Hook) {
		return cmp.Or(err, ErrNotRunning)
	}
	if run.Viewer != nil {
		run.Profile = run.Viewer.Profile.ID
	}
	c := &Call{Plugin: on[0], Run: run, host: h, shared: &shared{}}
	if err := c.admit(ctx); err != nil {
		if cause := sdk.CauseOf(err); cause != "" && !run.Quiet {
			return cmp.Or(c.Record(ctx, Activity{Kind: sdk.ActivitySkipped, Cause: cause, Work: run.Work, Summary: err.Error()}), err)
		}
		return err
	}
	if run.Ended != nil {
		defer run.Ended(c)
	}
	return c.invoke(ctx, result)
}

type outcome struct {
	answer []byte
	crash  error
}

func (c *Call) invoke(ctx context.Context, result any) error {
	request, err := json.Marshal(c.Run.Request)
	if err != nil {
		return err
	}
	l := c.host.loadedFor(c.Plugin)
	select {
	case l.turns <- struct{}{}:
	case <-l.life.Done():
		return ErrNotRunning
	case <-ctx.Done():
		return ctx.Err()
	}
	module, err := c.host.load(l.life, c.Plugin)
	if err != nil {
		<-l.turns
		return c.failedToLoad(ctx, l, err)
	}
	limit := cmp.Or(c.Run.Limit, DefaultLimit)
	running, cancel := context.WithTimeout(ctx, limit+cmp.Or(c.Run.Wait, DefaultWait))
	defer cancel()
	defer context.AfterFunc(l.life, cancel)()
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() {
			if panicked := recover(); panicked != nil {
				o.crash = fmt.Errorf("panic: %v", panicked)
			}
			<-l.turns
			done <- o
		}()
		o.answer, o.crash = module.Invoke(running, c.Run.Hook, request, func(name string, request []byte) []byte {
			return sdk.Answer(c.answer(running, name, request))
		})
	}()
	o, overran := c.await(running, done, limit)
	switch overstep := c.overstep.Load(); {
	case overstep != nil:
		return overstep
	case ctx.Err() != nil:
		return ctx.Err()
	case l.life.Err() != nil:
		return ErrNotRunning
	case overran:
		return c.Stop(ctx, sdk.PluginCrashed, fmt.Sprintf("It was still running after %v seconds.", limit.Seconds()), "")
	case running.Err() != nil:
		return c.failed(ctx, sdk.ServiceUnreachable, "It ran out of time while it waited for an answer.", "")
	}
	return c.conclude(ctx, l, o, result)
}

// await waits until the hook returns, ctx ends, or the plugin has used up its own time.
func (c *Call) await(ctx context.Context, done <-chan outcome, limit time.Duration) (_ outcome, overran bool) {
	for began := time.Now(); ; {
		left := limit - time.Since(began) + c.waited()
		if left <= 0 {
			return outcome{}, true
		}
		select {
		case o := <-done:
			return o, false
		case <-ctx.Done():
			return outcome{}, false
		case <-time.After(max(left, 10*time.Millisecond)):
		}
	}
}

func (c *Call) failedToLoad(ctx context.Context, l *loaded, err error) error {
	switch {
	case l.life.Err() != nil:
		return ErrNotRunning
	case errors.Is(err, errCodeMissing):
		return c.Stop(ctx, sdk.LibraryDisk, codeMissing, "")
	}
	return c.Stop(ctx, sdk.PluginCrashed, "Its code could not be loaded.", err.Error())
}

// conclude reads what a hook came back with in time.
func (c *Call) conclude(ctx context.Context, l *loaded, o outcome, result any) error {
	if worded, is := errors.AsType[*sdk.Error](o.crash); is {
		return c.Stop(ctx, cmp.Or(worded.Cause, sdk.PluginCrashed), worded.Message, "")
	}
	if o.crash != nil {
		return c.Stop(ctx, sdk.PluginCrashed, "It crashed.", o.crash.Error())
	}
	err := sdk.ReadAnswer(o.answer, result)
	cause := sdk.CauseOf(err)
	switch {
	case err == nil:
		l.faults.Store(0)
		return nil
	case errors.Is(err, sdk.ErrMalformed):
		return c.Stop(ctx, sdk.PluginCrashed, "It gave an answer that Alcove could not read.", err.Error())
	case Explain(cause).Sentence != "" && cause != sdk.PluginCrashed:
		return c.failed(ctx, cause, Explain(cause).Sentence, err.Error())
	case l.faults.Add(1) >= faultsAllowed:
		return c.Stop(ctx, sdk.PluginCrashed, fmt.Sprintf("It failed %d times in a row.", faultsAllowed), err.Error())
	}
	return c.failed(ctx, sdk.PluginCrashed, Explain(sdk.PluginCrashed).Sentence, err.Error())
}

// failed records a failure after which the plugin goes on. The error has the plugin's own words, where they may be shown.
func (c *Call) failed(ctx context.Context, cause sdk.Cause, summary, detail string) error {
	failure := &sdk.Error{Cause: cause, Message: cmp.Or(c.OwnWords(detail), summary)}
	if c.Run.Quiet {
		return failure
	}
	return cmp.Or[error](c.Record(ctx, Activity{Kind: sdk.ActivityFailure, Cause: cause, Work: c.Run.Work, Summary: summary, Detail: c.OwnWords(detail)}), failure)
}
