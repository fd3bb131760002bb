package sandbox

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
)

// These tests run modules of a few instructions, which compile at once and can do what no compiler would emit.

const i32, i64 = 0x7f, 0x7e

// The functions of every assembled module, by index.
const (
	fnAlloc = iota
	fnOutputSet
	fnInputOffset
	fnInputLength
	fnCall
	fnWrite
	fnPoll
	fnPreopened
	fnEnvironSizes
	fnEntry
	fnHelper
)

type code = []byte

type sketch struct {
	// body and helper are the instructions of the entry and of a function that takes a number.
	body, helper code
	pages        uint64
	// imported is one more function, which shifts the indexes and so is only for modules that are refused.
	imported code
}

func list(items ...code) code { return append(number(uint64(len(items))), slices.Concat(items...)...) }
func number(n uint64) code    { return binary.AppendUvarint(nil, n) }
func text(s string) code      { return appendVector(nil, code(s)) }
func call(function byte) code { return code{opCall, function} }
func int32Of(n uint64) code   { return signed(opI32Const, n) }
func int64Of(n uint64) code   { return signed(0x42, n) }
func section(id byte, items ...code) code {
	return appendVector(code{id}, list(items...))
}

func signed(op byte, n uint64) code {
	digits := number(n)
	if last := &digits[len(digits)-1]; *last&0x40 != 0 {
		*last |= 0x80
		digits = append(digits, 0)
	}
	return append(code{op}, digits...)
}

func importOf(module, name string, signature byte) code {
	return slices.Concat(text(module), text(name), code{functionKind, signature})
}

func forever(steps ...code) code {
	return slices.Concat(code{opLoop, noResult}, slices.Concat(steps...), code{0x0c, 0, opEnd})
}

func block(size uint64) code { return append(int64Of(size), call(fnAlloc)...) }

// store puts a number in the module's own memory.
func store(at, value uint64) code {
	return slices.Concat(int32Of(at), int64Of(value), code{0x37, 0, 0})
}

// trapUnless takes a number from the stack.
func trapUnless(want uint64) code {
	return slices.Concat(int32Of(want), code{0x47, 0x04, noResult, 0x00, opEnd})
}

var (
	drop  = code{0x1a}
	input = slices.Concat(call(fnInputOffset), call(fnInputLength))
	echo  = slices.Concat(input, call(fnOutputSet))
)

func does(steps ...code) sketch { return sketch{body: slices.Concat(steps...)} }

func (s sketch) wasm() []byte {
	signature := func(takes, gives code) code {
		return appendVector(appendVector(code{functionType}, takes), gives)
	}
	const env, wasi = "extism:host/env", "wasi_snapshot_preview1"
	imports := []code{
		importOf(env, "alloc", 0), importOf(env, "output_set", 1), importOf(env, "input_offset", 2), importOf(env, "input_length", 2),
		importOf("extism:host/user", hostFunction, 3),
		importOf(wasi, "fd_write", 4), importOf(wasi, "poll_oneoff", 4), importOf(wasi, "fd_prestat_get", 5), importOf(wasi, "environ_sizes_get", 5),
	}
	if s.imported != nil {
		imports = append(imports, s.imported)
	}
	function := func(instructions code) code {
		return appendVector(nil, slices.Concat(list(), instructions, code{opEnd}))
	}
	return slices.Concat(code(preamble),
		section(typeSection, signature(code{i64}, code{i64}), signature(code{i64, i64}, nil), signature(nil, code{i64}),
			signature(code{i64, i64}, code{i64}), signature(code{i32, i32, i32, i32}, code{i32}), signature(code{i32, i32}, code{i32}),
			signature(nil, nil), signature(code{i32}, nil)),
		section(importSection, imports...),
		section(3, code{6}, code{7}),
		section(tableSection, code{0x70, 0, 1}),
		section(5, append(code{0}, number(max(s.pages, 1))...)),
		section(exportSection, append(text(entry), functionKind, fnEntry)),
		section(codeSection, function(s.body), function(s.helper)))
}

func (s sketch) module() Module {
	wasm := s.wasm()
	return Module{fmt.Sprintf("%x", sha256.Sum256(wasm)), func() ([]byte, error) { return wasm, nil }}
}
