package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/alcove-library/alcove/internal/format"
)

const (
	maxSandboxes   = 2
	maxMemoryBytes = 512 << 20
	wasmPageBytes  = 64 << 10
)

// ErrClosed is returned by a Reader after Close.
var ErrClosed = errors.New("the PDF reader is closed")

// Reader reads PDFs. It costs nothing until it meets the first, and gives its
// memory back when left idle. It is safe for concurrent use; each call gets a
// fresh sandbox, so that no file can affect another.
type Reader struct {
	cacheDir    string
	memoryLimit uint32
	timeLimit   time.Duration
	idleLimit   time.Duration
	slots       chan struct{}

	// lifetime ends at Close, and with it all work in progress.
	lifetime context.Context
	end      context.CancelFunc
	working  sync.WaitGroup

	mutex  sync.Mutex
	engine *engine
	users  int
	idle   *time.Timer
}

// NewReader returns a Reader that keeps PDFium's machine code in cacheDir, which
// saves compiling it at each start. With "", or an unusable folder, nothing is kept.
func NewReader(cacheDir string) *Reader {
	lifetime, end := context.WithCancel(context.Background())
	return &Reader{
		cacheDir: cacheDir, memoryLimit: maxMemoryBytes, timeLimit: time.Minute, idleLimit: 2 * time.Minute,
		slots: make(chan struct{}, maxSandboxes), lifetime: lifetime, end: end,
	}
}

// Close stops the calls in progress, waits for them, and frees the Reader's memory.
func (p *Reader) Close() {
	p.mutex.Lock()
	p.end()
	if p.idle != nil {
		p.idle.Stop()
	}
	p.mutex.Unlock()
	p.working.Wait()
	p.stopIfIdle()
}

// inSandbox runs work, interrupting it when ctx ends, the Reader closes or its time is up.
func (p *Reader) inSandbox(ctx context.Context, work func(pdfium.Pdfium) error) error {
	engine, err := p.acquire()
	if err != nil {
		return err
	}
	defer p.release()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(p.lifetime, func() { cancel(ErrClosed) })()

	select {
	case <-engine.ready:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if engine.err != nil {
		return fmt.Errorf("start the PDF reader: %w", engine.err)
	}
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	sandbox, err := engine.pool.GetInstanceWithContext(context.WithoutCancel(ctx))
	if err != nil {
		return fmt.Errorf("start the PDF reader: %w", err)
	}
	// Killing is also the ordinary way out, since no sandbox is used twice.
	kill := sync.OnceFunc(func() { _ = sandbox.Kill() })
	defer kill()
	defer context.AfterFunc(ctx, kill)()
	defer time.AfterFunc(p.timeLimit, func() {
		cancel(format.OverLimit("reading a PDF may take %.0f seconds", p.timeLimit.Seconds()))
	}).Stop()

	err = work(sandbox)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (p *Reader) acquire() (*engine, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.lifetime.Err() != nil {
		return nil, ErrClosed
	}
	if p.idle != nil {
		p.idle.Stop()
	}
	if p.engine == nil {
		p.engine = &engine{memoryLimit: p.memoryLimit, ready: make(chan struct{})}
		// Compiling takes seconds and serves every caller, so none of them owns it.
		go p.engine.start(p.lifetime, p.cacheDir)
	}
	p.users++
	p.working.Add(1)
	return p.engine, nil
}

func (p *Reader) release() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	defer p.working.Done()
	if p.users--; p.users == 0 && p.lifetime.Err() == nil {
		p.idle = time.AfterFunc(p.idleLimit, p.stopIfIdle)
	}
}

func (p *Reader) stopIfIdle() {
	p.mutex.Lock()
	engine := p.engine
	if engine == nil || p.users > 0 {
		p.mutex.Unlock()
		return
	}
	p.engine = nil
	p.mutex.Unlock()
	engine.stop()
	// An idle server allocates too little to prompt a collection by itself.
	debug.FreeOSMemory()
}

// An engine is PDFium, compiled. The pool and the error may be read once ready is closed.
type engine struct {
	memoryLimit uint32

	ready chan struct{}
	pool  pdfium.Pool
	cache wazero.CompilationCache
	err   error
}

func (e *engine) start(ctx context.Context, cacheDir string) {
	defer close(e.ready)
	// The cache only saves time, so one that is unusable or damaged is done without.
	if cacheDir != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
			if e.compile(ctx, cache); e.err == nil {
				return
			}
		}
	}
	e.compile(ctx, wazero.NewCompilationCache())
}

func (e *engine) compile(ctx context.Context, cache wazero.CompilationCache) {
	e.cache = cache
	e.pool, e.err = webassembly.Init(webassembly.Config{
		Context:  ctx,
		MaxTotal: maxSandboxes,
		// Left nil, this would mount the whole disk.
		FSConfig: wazero.NewFSConfig(),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(cache).
			WithMemoryLimitPages(e.memoryLimit / wasmPageBytes).
			WithCloseOnContextDone(true),
	})
	if e.err != nil {
		_ = cache.Close(context.Background())
	}
}

func (e *engine) stop() {
	if <-e.ready; e.err == nil {
		_ = e.pool.Close()
		_ = e.cache.Close(context.Background())
	}
	e.pool, e.cache = nil, nil
}
