package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestAModuleThatCannotBeRunIsRefusedWithTheReason(t *testing.T) {
	importing := func(module, name string) []byte { return sketch{imported: importOf(module, name, 0)}.wasm() }
	with := func(id byte, items ...code) []byte { return append(does(echo).wasm(), section(id, items...)...) }
	huge := number(1<<32 - 1)
	testenv.Must(t, Check(does(echo).wasm()))
	for i, c := range []struct {
		wasm []byte
		want string
	}{
		{[]byte("#!/bin/sh"), "not WebAssembly"},
		{[]byte(preamble), "does not export alcove_invoke"},
		{with(exportSection, append(text(entry), functionKind, fnEntry), append(text("_start"), functionKind, fnEntry)), "-buildmode=c-shared"},
		{append(does(echo).wasm(), make([]byte, MaxModuleBytes)...), "larger than 16 MB"},
		{importing("extism:host/env", "http_request"), `imports "http_request"`},
		{importing("extism:host/env", "var_set"), `imports "var_set"`},
		{importing("extism:host/user", "other"), `imports "other"`},
		{importing("main_1", entry), "does not offer"},
		{does(echo).wasm()[:60], "damaged"},
		{with(tableSection, append(code{0x70, 0}, huge...)), "tables are too large"},
		{with(tableSection, code{0x70, 3, 1, 1}), "damaged"},
		{with(tableSection, code{0x70, 0, 1, 0xff}), "damaged"},
		{with(codeSection, append(appendVector(nil, code{0, opEnd}), 0xff)), "damaged"},
		{with(codeSection, appendVector(nil, append(list(append(huge, i32)), opEnd))), "damaged"},
		{with(elementSection, append(code{1, 0}, huge...)), "damaged"},
		{with(dataSection, append(code{1}, huge...)), "damaged"},
	} {
		if err := Check(c.wasm); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("module %d: %v, want %q", i, err, c.want)
		}
	}
}

func FuzzPrepare(f *testing.F) {
	atZero := append(int32Of(0), opEnd)
	f.Add(does(forever(ask(1))).wasm())
	f.Add(slices.Concat(does(echo).wasm(), appendVector(code{customSection}, text("name")),
		section(elementSection, slices.Concat(code{0}, atZero, list(code{fnHelper}))),
		section(dataSection, slices.Concat(code{0}, atZero, text("tide")), append(code{1}, text("ebb")...))))
	f.Fuzz(func(t *testing.T, wasm []byte) {
		once, err := prepare(wasm)
		if err != nil {
			return
		}
		if twice, err := prepare(once); err != nil || !bytes.Equal(once, twice) {
			t.Errorf("a prepared module is not left as it is: %v", err)
		}
	})
}

// FuzzPreparedCodeDoesWhatItDid runs a module as it was written and as it is prepared, and compares all that the host sees.
func FuzzPreparedCodeDoesWhatItDid(f *testing.F) {
	const opIf, opBranchIf, opLocalGet, opSubtract = 0x04, 0x0d, 0x20, 0x6b
	growTable := code{0xfc, 15}
	less := slices.Concat(code{opLocalGet, 0}, int32Of(1), code{opSubtract})
	thrice := slices.Concat(int32Of(3), call(fnHelper), echo)
	f.Add(thrice, slices.Concat(code{opLocalGet, 0, opIf, noResult}, ask(2), less, call(fnHelper), code{opEnd}))
	f.Add(thrice, slices.Concat(code{opBlock, noResult, opLoop, noResult}, say(4), less, code{opLocalSet, 0, opLocalGet, 0, opBranchIf, 0, opEnd, opEnd}))
	f.Add(thrice, slices.Concat(ask(1), code{opLocalGet, 0, opBranchIf, 0}, ask(2)))
	f.Add(slices.Concat(grow(1), store(1<<16, 7), answer(16)), drop)
	f.Add(slices.Concat(int32Of(0), code{opCallIndirect, 6, 0}), code{})

	// Extism's kernel is compiled once, and kept for every module.
	cache := f.TempDir()
	observe := func(t *testing.T, wasm []byte, within time.Duration) (seen string, ended bool) {
		compiled, err := wazero.NewCompilationCacheWithDir(cache)
		testenv.Must(t, err)
		var p program
		if p.compile(t.Context(), wasm, compiled) != nil {
			return "invalid", true
		}
		defer compiled.Close(t.Context())
		defer p.plugin.Close(t.Context())
		ctx, cancel := context.WithTimeout(t.Context(), within)
		defer cancel()
		invocation := plain()
		invocation.Call = func(name string, request []byte) []byte {
			seen += fmt.Sprintf("call %q %q, ", name, request)
			return request
		}
		reply, err := invocation.run(ctx, p.plugin)
		return fmt.Sprintf("%sreply %q, breach %q", seen, reply, breachOf(err)), !errors.Is(err, context.DeadlineExceeded)
	}
	f.Fuzz(func(t *testing.T, body, helper []byte) {
		wasm := sketch{body: body, helper: helper}.wasm()
		if bytes.Contains(wasm, growTable) {
			t.Skip("a table is meant to grow less once it is prepared")
		}
		prepared, err := prepare(wasm)
		testenv.Must(t, err)
		got, ended := observe(t, prepared, time.Second)
		if !ended {
			t.Skip("only the prepared module is sure to stop")
		}
		want, _ := observe(t, wasm, time.Minute)
		testenv.Equal(t, "what it does", got, want)
	})
}
