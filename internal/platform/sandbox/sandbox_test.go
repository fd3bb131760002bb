package sandbox

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func open(t *testing.T) *Engine {
	e := New(t.TempDir())
	t.Cleanup(e.Close)
	return e
}

func plain() Invocation {
	return Invocation{
		Input:  []byte("ping"),
		Limits: Limits{MemoryBytes: 8 << 20, Calls: 5, RequestBytes: 2 << 10, ReplyBytes: 4 << 10, LogBytes: 1 << 10},
		Call:   func(name string, request []byte) []byte { return []byte(name + " " + string(request)) },
	}
}

func breachOf(err error) Breach {
	if fault, is := errors.AsType[*Fault](err); is {
		return fault.Breach
	} else if err != nil {
		return Breach("no fault, but " + err.Error())
	}
	return ""
}

func ask(size uint64) code { return slices.Concat(block(1), block(size), call(fnCall), drop) }
func grow(pages uint64) code {
	return slices.Concat(int32Of(pages), code{0x40, 0}, drop)
}
func answer(size uint64) code { return slices.Concat(block(size), int64Of(size), call(fnOutputSet)) }
func say(size uint64) code {
	return slices.Concat(store(0, size<<32), int32Of(2), int32Of(0), int32Of(1), int32Of(8), call(fnWrite), drop)
}

func TestEachLimitHoldsAndWhatKeepsWithinItIsLeftAlone(t *testing.T) {
	e := open(t)
	growTable := func(by uint64) code { return slices.Concat(code{0xd0, 0x70}, int32Of(by), code{0xfc, 15, 0}) }
	for name, c := range map[string]struct {
		sketch
		want Breach
	}{
		"a trap":                      {does(code{0x00}), Crashed},
		"no answer":                   {does(), Crashed},
		"endless depth":               {does(call(fnEntry)), Crashed},
		"invalid code":                {does(drop), Unusable},
		"some memory":                 {does(grow(64), echo), ""},
		"growing":                     {does(forever(grow(16))), TooMuchMemory},
		"growing once, and answering": {does(grow(128), echo), TooMuchMemory},
		"starting large":              {sketch{body: echo, pages: 200}, TooMuchMemory},
		"hoarding in the kernel":      {does(forever(block(1<<20), drop)), TooMuchMemory},
		"half in each memory":         {does(grow(64), block(4<<20), drop, echo), TooMuchMemory},
		"a table that grows a little": {does(growTable(10), trapUnless(1), echo), ""},
		"one that grows a lot":        {does(growTable(maxTableEntries), trapUnless(1), echo), Crashed},
		"five calls":                  {does(bytes.Repeat(ask(2<<10), 5), echo), ""},
		"six calls":                   {does(bytes.Repeat(ask(1), 6), echo), TooManyCalls},
		"a large request":             {does(ask(2<<10+1), echo), RequestTooLarge},
		"a full answer":               {does(answer(4 << 10)), ""},
		"a large answer":              {does(answer(4<<10 + 1)), ReplyTooLarge},
		"a full log":                  {does(say(512), say(512), echo), ""},
		"a flooded log":               {does(forever(say(512))), TooMuchLog},
	} {
		_, err := e.Run(t.Context(), c.module(), plain())
		testenv.Equal(t, name, breachOf(err), c.want)
	}
}

func TestAModuleHasNoFolderNoEnvironmentAndNoMemoryOfTheLastRun(t *testing.T) {
	const badDescriptor = 8
	load := func(at uint64) code { return append(int32Of(at), 0x28, 0, 0) }
	module := does(
		load(32), trapUnless(0), store(32, 1),
		int32Of(3), int32Of(0), call(fnPreopened), trapUnless(badDescriptor),
		store(0, 7), int32Of(0), int32Of(4), call(fnEnvironSizes), trapUnless(0), load(0), trapUnless(0),
		echo).module()
	e := open(t)
	for range 2 {
		reply, err := e.Run(t.Context(), module, plain())
		testenv.Must(t, err)
		testenv.Equal(t, "the reply", string(reply), "ping")
	}
}

func TestAModuleHearsTheHostsReply(t *testing.T) {
	module := does(call(fnInputOffset), call(fnInputOffset), call(fnCall), int64Of(9), call(fnOutputSet)).module()
	reply, err := open(t).Run(t.Context(), module, plain())
	testenv.Must(t, err)
	testenv.Equal(t, "the reply", string(reply), "ping ping")
}

// Run returns only once the module has stopped executing, so a module that went on would hang this test.
func TestAModuleStopsWhenItsContextEndsWhateverItIsDoing(t *testing.T) {
	again := slices.Concat(code{0x20, 0}, int32Of(1), code{0x6b}, call(fnHelper))
	e := open(t)
	for name, busy := range map[string]sketch{
		"a loop": does(ask(1), forever()),
		"recursion without a loop": {
			body:   slices.Concat(ask(1), int32Of(200), call(fnHelper)),
			helper: slices.Concat(code{0x20, 0, 0x04, noResult}, again, again, code{opEnd}),
		},
		"a long sleep": does(ask(1), store(24, uint64(time.Hour)), int32Of(0), int32Of(64), int32Of(1), int32Of(128), call(fnPoll), drop, echo),
	} {
		ctx, cancel := context.WithCancel(t.Context())
		invocation := plain()
		invocation.Call = func(string, []byte) []byte {
			time.AfterFunc(10*time.Millisecond, cancel)
			return nil
		}
		_, err := e.Run(ctx, busy.module(), invocation)
		testenv.Equal(t, name, breachOf(err), "no fault, but context canceled")
		cancel()
	}
}

func TestAModuleIsCompiledWhenNeededUnloadedWhenIdleAndForgottenWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, module, reads := open(t), does(echo).module(), 0
		read := module.Read
		module.Read = func() ([]byte, error) {
			reads++
			return read()
		}
		runAfter := func(idle time.Duration) int {
			time.Sleep(idle)
			_, err := e.Run(t.Context(), module, plain())
			testenv.Must(t, err)
			return reads
		}
		testenv.Equal(t, "loads", []int{runAfter(0), runAfter(unloadAfter - 1), runAfter(unloadAfter - 1), runAfter(unloadAfter + 1)}, []int{1, 1, 1, 2})

		cached, _ := filepath.Glob(filepath.Join(e.cacheDir, "*", "*", "*"))
		if len(cached) == 0 {
			t.Fatal("no machine code was kept")
		}
		for _, file := range cached {
			testenv.Must(t, os.WriteFile(file, []byte("spoilt"), 0o600))
		}
		testenv.Equal(t, "loads, with a damaged cache", runAfter(unloadAfter+1), 3)
		runAfter(unloadAfter + 1)

		testenv.Must(t, e.Forget(module.Digest))
		left, _ := os.ReadDir(e.cacheDir)
		testenv.Equal(t, "what is left", []int{len(left), len(e.loaded)}, []int{0, 0})
	})
}
