// Package sandbox runs WebAssembly that is not trusted, through Extism. A module has no files, environment or
// sockets: it is given bytes, may put questions to one host function, and answers with bytes. Each run has an
// instance of its own, so nothing that one run saw is there for the next.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero"
)

const unloadAfter = 2 * time.Minute

// A Module is WebAssembly that is read only if it has to be compiled.
type Module struct {
	// Digest names the contents, in characters that suit a folder's name.
	Digest string
	Read   func() ([]byte, error)
}

// An Engine compiles a module when it is first run, and unloads it when it is idle.
type Engine struct {
	cacheDir string
	// compiling keeps compilation to one core.
	compiling sync.Mutex

	mutex  sync.Mutex
	loaded map[string]*program
}

// New returns an Engine that keeps machine code in cacheDir, which it makes when it has some.
func New(cacheDir string) *Engine {
	return &Engine{cacheDir: cacheDir, loaded: map[string]*program{}}
}

// A program is a compiled module. All but its users and its timer may be read once ready is closed.
type program struct {
	ready  chan struct{}
	plugin *extism.CompiledPlugin
	cache  wazero.CompilationCache
	err    error

	users int
	idle  *time.Timer
}

// Load compiles a module if it is not loaded, for a caller that would not have that time count towards a run.
func (e *Engine) Load(ctx context.Context, module Module) error {
	p := e.acquire(ctx, module)
	defer e.release(module.Digest, p)
	return p.await(ctx)
}

// Run gives input to the module, and returns its answer. The error is a *Fault if the module is to blame.
func (e *Engine) Run(ctx context.Context, module Module, invocation Invocation) ([]byte, error) {
	p := e.acquire(ctx, module)
	defer e.release(module.Digest, p)
	if err := p.await(ctx); err != nil {
		return nil, err
	}
	return invocation.run(ctx, p.plugin)
}

func (p *program) await(ctx context.Context) error {
	select {
	case <-p.ready:
		return p.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (e *Engine) acquire(ctx context.Context, module Module) *program {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	p := e.loaded[module.Digest]
	if p == nil {
		p = &program{ready: make(chan struct{})}
		e.loaded[module.Digest] = p
		// Compiling outlasts a caller who gives up, so that the next one finds it done.
		go e.load(context.WithoutCancel(ctx), module, p)
	}
	if p.users++; p.idle != nil {
		p.idle.Stop()
	}
	return p
}

func (e *Engine) release(digest string, p *program) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if p.users--; p.users > 0 {
		return
	}
	if e.loaded[digest] != p {
		go p.close()
		return
	}
	p.idle = time.AfterFunc(unloadAfter, func() {
		e.mutex.Lock()
		defer e.mutex.Unlock()
		if p.users == 0 && e.loaded[digest] == p {
			e.unload(digest)
		}
	})
}

// unload needs the mutex. A program that is in use is closed by its last user.
func (e *Engine) unload(digest string) {
	p := e.loaded[digest]
	if delete(e.loaded, digest); p != nil && p.users == 0 {
		p.idle.Stop()
		go p.close()
	}
}

// Forget unloads a module and removes its machine code from the cache.
func (e *Engine) Forget(digest string) error {
	e.mutex.Lock()
	p := e.loaded[digest]
	e.unload(digest)
	e.mutex.Unlock()
	if p != nil {
		<-p.ready
	}
	return os.RemoveAll(e.cacheOf(digest))
}

// Close unloads every module, once those that are being compiled are done with the cache.
func (e *Engine) Close() {
	e.mutex.Lock()
	var programs []*program
	for digest, p := range e.loaded {
		programs = append(programs, p)
		e.unload(digest)
	}
	e.mutex.Unlock()
	for _, p := range programs {
		<-p.ready
	}
}

func (e *Engine) cacheOf(digest string) string {
	return filepath.Join(e.cacheDir, "module-"+filepath.Base(digest))
}

func (e *Engine) load(ctx context.Context, module Module, p *program) {
	e.compiling.Lock()
	defer e.compiling.Unlock()
	defer close(p.ready)
	if p.err = e.compile(ctx, module, p); p.err == nil {
		return
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.loaded[module.Digest] == p {
		e.unload(module.Digest)
	}
}

func (e *Engine) compile(ctx context.Context, module Module, p *program) error {
	wasm, err := module.Read()
	if err != nil {
		return err
	}
	if wasm, err = prepare(wasm); err != nil {
		return fault(Unusable, "It cannot be run: %v.", err)
	}
	// The cache only saves time, so one that is damaged is dropped, and one that cannot be made is done without.
	dir := e.cacheOf(module.Digest)
	if cache, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
		if p.compile(ctx, wasm, cache) == nil {
			return nil
		}
		_ = os.RemoveAll(dir)
	}
	if err := p.compile(ctx, wasm, wazero.NewCompilationCache()); err != nil {
		return fault(Unusable, "It cannot be run: %s.", firstLine(err.Error()))
	}
	return nil
}

func (p *program) compile(ctx context.Context, wasm []byte, cache wazero.CompilationCache) (err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("%v", panicked)
		}
		if err != nil {
			err = errors.Join(err, cache.Close(ctx))
		}
	}()
	p.cache = cache
	p.plugin, err = extism.NewCompiledPlugin(ctx,
		extism.Manifest{Wasm: []extism.Wasm{extism.WasmData{Data: wasm}}, Memory: &extism.ManifestMemory{}},
		extism.PluginConfig{
			EnableWasi:    true,
			RuntimeConfig: wazero.NewRuntimeConfig().WithCompilationCache(cache).WithCloseOnContextDone(true),
		},
		[]extism.HostFunction{extism.NewHostFunctionWithStack(hostFunction, answerCall,
			[]extism.ValueType{extism.ValueTypePTR, extism.ValueTypePTR}, []extism.ValueType{extism.ValueTypePTR})})
	return err
}

func (p *program) close() {
	if <-p.ready; p.err != nil {
		return
	}
	_ = p.plugin.Close(context.Background())
	_ = p.cache.Close(context.Background())
	p.plugin, p.cache = nil, nil
	// Machine code is unmapped by a collection, and an idle server allocates too little to prompt one.
	debug.FreeOSMemory()
}
