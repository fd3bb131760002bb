package sandbox

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

// MaxModuleBytes bounds a module, and with it the time and memory that compiling takes.
const MaxModuleBytes = 16 << 20

const (
	maxTables, maxTableEntries = 4, 1 << 18
	maxLocals                  = 50_000

	// programEntry is where WASI starts a program, whose other exports are of no use until it has.
	programEntry = "_start"
)

// The numbers of the WebAssembly binary format.
const (
	preamble = "\x00asm\x01\x00\x00\x00"

	customSection, typeSection, importSection, tableSection = 0, 1, 2, 4
	exportSection, startSection, elementSection             = 7, 8, 9
	codeSection, dataSection, dataCountSection              = 10, 11, 12

	opBlock, opLoop, opEnd, opCall, opCallIndirect = 0x02, 0x03, 0x0b, 0x10, 0x11
	opLocalSet, opGlobalGet, opI32Const            = 0x21, 0x23, 0x41
	noResult, functionType, functionKind           = 0x40, 0x60, 0x00
	functionReference, externalReference           = 0x70, 0x6f
)

var errDamaged = errors.New("the module is damaged, or uses a part of WebAssembly that Alcove does not run")

// Check says why a module cannot be run, as far as can be told without compiling it.
func Check(wasm []byte) error {
	_, err := prepare(wasm)
	return err
}

// prepare returns the module as it is compiled. It closes what the runtime leaves open: that believes any length
// it reads, lets a table grow to gigabytes, and looks for the signal to stop only in loops, never in recursion.
func prepare(wasm []byte) ([]byte, error) {
	if len(wasm) > MaxModuleBytes {
		return nil, fmt.Errorf("the module is larger than %d MB", MaxModuleBytes>>20)
	}
	rest, isModule := bytes.CutPrefix(wasm, []byte(preamble))
	if !isModule {
		return nil, errors.New("the module is not WebAssembly")
	}
	module := &reader{rest: rest}
	var exported []string
	prepared := append(make([]byte, 0, len(wasm)), preamble...)
	for len(module.rest) > 0 {
		id, content := module.byte(), module.vector()
		section := &reader{rest: content}
		switch id {
		case customSection:
			continue
		case typeSection:
			section.types()
		case importSection:
			section.imports()
		case tableSection:
			content = section.boundedTables()
		case exportSection:
			exported = section.exported(entry, programEntry)
		case elementSection:
			section.elements()
		case codeSection:
			content = section.stoppableCode()
		case dataSection:
			section.data()
		case startSection, dataCountSection:
			section.number()
		default:
			section.count()
			section.rest = nil
		}
		if section.err != nil || len(section.rest) > 0 {
			module.fail(cmp.Or(section.err, errDamaged))
		}
		prepared = appendVector(append(prepared, id), content)
	}
	if slices.Contains(exported, programEntry) {
		module.fail(errors.New("the module is built as a program, and must be a library; in Go, build it with -buildmode=c-shared"))
	}
	if !slices.Contains(exported, entry) {
		module.fail(fmt.Errorf("the module does not export %s; in Go, it must call sdk.Serve", entry))
	}
	return prepared, module.err
}

func (r *reader) types() {
	for range r.count() {
		if r.byte() != functionType {
			r.fail(errDamaged)
		}
		r.vector()
		r.vector()
	}
}

// offered leaves out Extism's HTTP, variables, configuration and log, which would go round the host's own rules.
func offered(module, name string) bool {
	switch module {
	case "wasi_snapshot_preview1":
		return true
	case "extism:host/user":
		return name == hostFunction
	case "extism:host/env":
		return slices.Contains([]string{
			"alloc", "free", "length", "length_unsafe", "load_u8", "load_u64", "store_u8", "store_u64",
			"input_length", "input_offset", "input_load_u8", "input_load_u64", "output_set", "error_set",
		}, name)
	}
	return false
}

func (r *reader) imports() {
	for range r.count() {
		module, name := string(r.vector()), string(r.vector())
		if r.byte() != functionKind || !offered(module, name) {
			r.fail(fmt.Errorf("the module imports %.40q from %.40q, which Alcove does not offer", name, module))
		}
		r.number()
	}
}

// exported returns those of the names that are exported as functions.
func (r *reader) exported(names ...string) (found []string) {
	for range r.count() {
		name, kind, _ := string(r.vector()), r.byte(), r.number()
		if kind == functionKind && slices.Contains(names, name) {
			found = append(found, name)
		}
	}
	return found
}

func (r *reader) boundedTables() []byte {
	const withMost = 1
	count := r.count()
	tables := binary.AppendUvarint(nil, count)
	for range count {
		kind, flags, least, most := r.byte(), r.byte(), r.number(), uint64(maxTableEntries)
		if flags == withMost {
			most = min(most, r.number())
		}
		if flags > withMost || (kind != functionReference && kind != externalReference) {
			r.fail(errDamaged)
		}
		if count > maxTables || least > maxTableEntries {
			r.fail(errors.New("the module's tables are too large"))
			break
		}
		tables = binary.AppendUvarint(binary.AppendUvarint(append(tables, kind, withMost), least), most)
	}
	return tables
}

// segmentHead reads where a segment of elements or of data goes, and returns its form.
func (r *reader) segmentHead() uint64 {
	form := r.number()
	if form == 2 {
		r.number()
	}
	if form > 3 {
		r.fail(errDamaged)
	}
	if form%2 == 0 {
		if op, _, end := r.byte(), r.number(), r.byte(); op != opI32Const || end != opEnd {
			r.fail(errDamaged)
		}
	}
	return form
}

func (r *reader) elements() {
	for range r.count() {
		if r.segmentHead() != 0 {
			r.byte()
		}
		for range r.count() {
			r.number()
		}
	}
}

func (r *reader) data() {
	for range r.count() {
		r.segmentHead()
		r.vector()
	}
}

// stoppableCode puts an empty loop at the head of each function that could otherwise recurse without passing one.
func (r *reader) stoppableCode() []byte {
	count, allLocals := r.count(), uint64(0)
	code := binary.AppendUvarint(make([]byte, 0, len(r.rest)), count)
	for range count {
		body := r.vector()
		function, locals := reader{rest: body}, uint64(0)
		for range function.count() {
			locals += function.number()
			function.byte()
		}
		if allLocals += locals; function.err != nil || locals > maxLocals || allLocals > MaxModuleBytes {
			r.fail(errDamaged)
			break
		}
		instructions := function.rest
		mayCall := bytes.ContainsAny(instructions, string([]byte{opCall, opCallIndirect}))
		if mayCall && !function.opensWithLoop() {
			body = slices.Concat(body[:len(body)-len(instructions)], []byte{opLoop, noResult, opEnd}, instructions)
		}
		code = appendVector(code, body)
	}
	return code
}

// opensWithLoop looks past the instructions that Go begins a function with, none of which calls or branches.
func (r *reader) opensWithLoop() bool {
	for {
		switch r.byte() {
		case opLoop:
			return true
		case opGlobalGet, opLocalSet, opBlock:
			r.number()
		default:
			return false
		}
	}
}

func appendVector(to, content []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(content))), content...)
}

// A reader keeps its first failure, and reads zeroes from then on.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.rest = nil; r.err == nil {
		r.err = err
	}
}

func (r *reader) byte() byte {
	if len(r.rest) == 0 {
		r.fail(errDamaged)
		return 0
	}
	first := r.rest[0]
	r.rest = r.rest[1:]
	return first
}

func (r *reader) number() uint64 {
	number, size := binary.Uvarint(r.rest)
	if size <= 0 || number > math.MaxUint32 {
		r.fail(errDamaged)
		return 0
	}
	r.rest = r.rest[size:]
	return number
}

// count reads how many things follow, each of which takes a byte at least.
func (r *reader) count() uint64 {
	count := r.number()
	if count > uint64(len(r.rest)) {
		r.fail(errDamaged)
		return 0
	}
	return count
}

func (r *reader) vector() []byte {
	size := r.count()
	content := r.rest[:size]
	r.rest = r.rest[size:]
	return content
}
