package plugin

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/alcove-library/alcove/internal/platform/sandbox"
	"github.com/alcove-library/alcove/sdk"
)

// Sandbox is the Runner of WebAssembly.
type Sandbox struct {
	// Limits bound each run of a hook.
	Limits sandbox.Limits

	engine *sandbox.Engine
}

// NewSandbox returns a Sandbox that keeps machine code in cacheDir.
func NewSandbox(cacheDir string) *Sandbox {
	return &Sandbox{
		Limits: sandbox.Limits{MemoryBytes: 128 << 20, Calls: 20_000, RequestBytes: 2 << 20, ReplyBytes: 4 << 20, LogBytes: 256 << 10},
		engine: sandbox.New(cacheDir),
	}
}

// Check implements Runner.
func (s *Sandbox) Check(code []byte) error { return sandbox.Check(code) }

// Load implements Runner.
func (s *Sandbox) Load(ctx context.Context, digest string, read func() ([]byte, error)) (Module, error) {
	module := sandbox.Module{Digest: digest, Read: read}
	return sandboxed{s, module}, s.engine.Load(ctx, module)
}

// Forget implements Runner.
func (s *Sandbox) Forget(digest string) { _ = s.engine.Forget(digest) } // what stays is only a cache

// Close implements Runner.
func (s *Sandbox) Close() { s.engine.Close() }

type sandboxed struct {
	*Sandbox
	module sandbox.Module
}

func (s sandboxed) Invoke(ctx context.Context, hook string, request []byte, call sdk.Caller) ([]byte, error) {
	input, err := json.Marshal(sdk.Invocation{Hook: hook, Request: request})
	if err != nil {
		return nil, err
	}
	answer, err := s.engine.Run(ctx, s.module, sandbox.Invocation{Input: input, Limits: s.Limits, Call: call})
	fault, blamed := errors.AsType[*sandbox.Fault](err)
	if !blamed {
		return answer, err
	}
	switch fault.Breach {
	case sandbox.Crashed:
		return nil, errors.New(fault.Detail)
	case sandbox.TooManyCalls, sandbox.RequestTooLarge:
		return nil, sdk.Fail(sdk.LimitRequests, "%s", fault.Sentence)
	}
	return nil, sdk.Fail(sdk.PluginCrashed, "%s", fault.Sentence)
}
