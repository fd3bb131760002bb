package plugin

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/alcove-library/alcove/sdk"
)

// RunsAtOnce is how many hooks of one plugin may be running. Others wait, and their time limit with them.
const RunsAtOnce = 3

// Runner runs WebAssembly.
type Runner interface {
	// Check says, in words for its author, why code is no plugin. It runs none of it.
	Check(code []byte) error
	// Load makes the code whose SHA-256 is digest ready for one run, and reads it only if it is not in memory.
	// Its time does not count against the plugin.
	Load(ctx context.Context, digest string, read func() ([]byte, error)) (Module, error)
	// Forget removes whatever Load has kept on disk for some code.
	Forget(digest string)
	Close()
}

// Module is a plugin's code, ready to run.
type Module interface {
	// Invoke runs a hook and returns its answer, as sdk.Plugin.Dispatch does. It gives up when ctx ends.
	// An error means that the code crashed, and an *sdk.Error's Message is shown as the reason.
	Invoke(ctx context.Context, hook string, request []byte, call sdk.Caller) ([]byte, error)
}

type builtIn struct{ sdk.Plugin }

func (b builtIn) Invoke(ctx context.Context, hook string, request []byte, call sdk.Caller) ([]byte, error) {
	return b.Dispatch(ctx, hook, request, call), nil
}

// loaded is a plugin from its first run until it is stopped or replaced.
type loaded struct {
	digest string
	// life ends all its runs.
	life   context.Context
	end    context.CancelFunc
	turns  chan struct{}
	faults atomic.Int32
}

var errCodeMissing = errors.New("the plugin's code is not in the data folder")

func (h *Host) loadedFor(p *Plugin) *loaded {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	l := h.loaded[p.ID]
	if l == nil || l.digest != p.digest {
		if l != nil {
			l.end()
		}
		l = &loaded{digest: p.digest, turns: make(chan struct{}, RunsAtOnce)}
		l.life, l.end = context.WithCancel(context.Background())
		h.loaded[p.ID] = l
	}
	return l
}

func (h *Host) load(ctx context.Context, p *Plugin) (Module, error) {
	if p.BuiltIn() {
		for _, candidate := range h.BuiltIn {
			if candidate.Manifest.ID == p.ID {
				return builtIn{candidate}, nil
			}
		}
		return nil, errCodeMissing
	}
	return h.Runner.Load(ctx, p.digest, func() ([]byte, error) {
		code, err := os.ReadFile(h.codePath(p.digest))
		if err != nil || digestOf(code) != p.digest {
			return nil, errCodeMissing
		}
		return code, nil
	})
}

func (h *Host) codePath(digest string) string {
	return filepath.Join(h.Folder, filepath.Base(digest)+".wasm")
}

// unload ends a plugin's runs without waiting for them.
func (h *Host) unload(id string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if l := h.loaded[id]; l != nil {
		delete(h.loaded, id)
		l.end()
	}
}

// close ends its runs, and waits for them.
func (l *loaded) close() {
	l.end()
	if l.digest == "" {
		return // Go code cannot be made to stop
	}
	for range RunsAtOnce {
		l.turns <- struct{}{}
	}
}
