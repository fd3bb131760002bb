package sandbox

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"time"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// entry is what a module exports. It takes Extism's input and sets its output.
	entry = "alcove_invoke"
	// hostFunction is what a module may import. It takes the blocks of a name and a request, and returns that of a reply.
	hostFunction = "alcove_call"

	maxNameBytes = 1 << 10
)

// Limits bound one run. Its context bounds its time.
type Limits struct {
	MemoryBytes int
	Calls       int
	// RequestBytes bounds what is handed to one call, and ReplyBytes the module's answer.
	RequestBytes, ReplyBytes int
	// LogBytes bounds standard output and standard error together.
	LogBytes int
}

// An Invocation is one run of a module.
type Invocation struct {
	Input  []byte
	Limits Limits
	// Call answers the module.
	Call func(name string, request []byte) (reply []byte)
}

// A run is used only by the goroutine that executes the module.
type run struct {
	Invocation
	stop    context.CancelCauseFunc
	calls   int
	printed []byte
}

type runKey struct{}

func (i Invocation) run(ctx context.Context, compiled *extism.CompiledPlugin) (reply []byte, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r := &run{Invocation: i, stop: stop}
	memory := &allowance{limit: uint64(i.Limits.MemoryBytes), stop: stop}
	defer memory.release()

	reply, err = r.execute(experimental.WithMemoryAllocator(context.WithValue(ctx, runKey{}, r), memory), compiled)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err == nil && len(reply) > i.Limits.ReplyBytes:
		return nil, fault(ReplyTooLarge, "Its answer was larger than %s.", inUnits(i.Limits.ReplyBytes))
	}
	return reply, err
}

func (r *run) execute(ctx context.Context, compiled *extism.CompiledPlugin) (reply []byte, err error) {
	defer func() {
		// The runtime panics when a module's first memory is refused.
		if panicked := recover(); panicked != nil {
			err = r.crash(panicked)
		}
	}()
	instance, err := compiled.Instance(ctx, extism.PluginInstanceConfig{
		ModuleConfig: wazero.NewModuleConfig().WithStdout(r).WithStderr(r).WithRandSource(rand.Reader).
			WithSysWalltime().WithSysNanotime().WithNanosleep(func(nanoseconds int64) {
			select {
			case <-time.After(time.Duration(nanoseconds)):
			case <-ctx.Done():
			}
		}),
	})
	if err != nil {
		return nil, r.crash(err)
	}
	defer instance.Close(context.WithoutCancel(ctx))
	status, reply, err := instance.CallWithContext(ctx, entry, r.Input)
	switch {
	case err != nil:
		return nil, r.crash(err)
	case status != 0 || len(reply) == 0:
		return nil, r.crash(fmt.Sprint("no answer, and status ", status))
	}
	return reply, nil
}

// crash prefers what a dying program prints to the runtime's word for how it ended.
func (r *run) crash(reason any) error {
	detail := fmt.Sprint(reason)
	for _, opening := range []string{"panic: ", "fatal error: ", "panicked at "} {
		if at := bytes.LastIndex(r.printed, []byte(opening)); at >= 0 {
			detail = string(r.printed[at:])
		}
	}
	return &Fault{Crashed, "It crashed.", firstLine(detail)}
}

func (r *run) Write(text []byte) (int, error) {
	if len(r.printed)+len(text) > r.Limits.LogBytes {
		r.stop(fault(TooMuchLog, "It printed more than %s.", inUnits(r.Limits.LogBytes)))
		return 0, io.ErrShortWrite
	}
	r.printed = append(r.printed, text...)
	return len(text), nil
}

func answerCall(ctx context.Context, plugin *extism.CurrentPlugin, stack []uint64) {
	r := ctx.Value(runKey{}).(*run)
	var err error
	if stack[0], err = r.answer(ctx, plugin, stack[0], stack[1]); err != nil {
		r.stop(err)
		// This is how a host function unwinds the module. The runtime recovers it.
		panic(err)
	}
}

// answer uses only those of Extism's methods that take a context: its kernel's memory is the module's to spoil, and
// the kernel may then never return.
func (r *run) answer(ctx context.Context, plugin *extism.CurrentPlugin, nameBlock, requestBlock uint64) (uint64, error) {
	if r.calls++; r.calls > r.Limits.Calls {
		return 0, fault(TooManyCalls, "It made more than %d calls in one run.", r.Limits.Calls)
	}
	name, err := r.read(ctx, plugin, nameBlock, maxNameBytes)
	if err != nil {
		return 0, err
	}
	request, err := r.read(ctx, plugin, requestBlock, r.Limits.RequestBytes)
	if err != nil {
		return 0, err
	}
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	reply := r.Call(string(name), request)
	block, err := plugin.AllocWithContext(ctx, uint64(len(reply)))
	if err != nil || (block == 0 && len(reply) > 0) || !plugin.Memory().Write(uint32(block), reply) {
		return 0, r.crash("no room for a reply")
	}
	return block, nil
}

func (r *run) read(ctx context.Context, plugin *extism.CurrentPlugin, block uint64, most int) ([]byte, error) {
	size, err := plugin.LengthWithContext(ctx, block)
	if size > uint64(most) {
		return nil, fault(RequestTooLarge, "It handed more than %s to one call.", inUnits(most))
	}
	content, inRange := plugin.Memory().Read(uint32(block), uint32(size))
	if err != nil || !inRange {
		return nil, r.crash("a call named memory that is not there")
	}
	return append([]byte(nil), content...), nil
}
