package sdk

import "encoding/binary"

// Bytes cross in blocks of Extism's own memory, which a module reads and writes a word at a time.

//go:wasmimport extism:host/env alloc
func alloc(size uint64) (block uint64)

//go:wasmimport extism:host/env free
func free(block uint64)

//go:wasmimport extism:host/env length
func length(block uint64) uint64

//go:wasmimport extism:host/env load_u8
func loadByte(at uint64) uint32

//go:wasmimport extism:host/env load_u64
func loadWord(at uint64) uint64

//go:wasmimport extism:host/env store_u8
func storeByte(at uint64, value uint32)

//go:wasmimport extism:host/env store_u64
func storeWord(at, value uint64)

//go:wasmimport extism:host/env input_offset
func inputBlock() uint64

//go:wasmimport extism:host/env output_set
func setOutput(block, size uint64)

//go:wasmimport extism:host/user alcove_call
func callAlcove(name, request uint64) (answer uint64)

//go:wasmexport alcove_invoke
func invoke() (status int32) {
	answer := Invoke(take(inputBlock()), func(name string, request []byte) []byte {
		nameBlock, requestBlock := give([]byte(name)), give(request)
		defer free(nameBlock)
		defer free(requestBlock)
		return take(callAlcove(nameBlock, requestBlock))
	})
	setOutput(give(answer), uint64(len(answer)))
	return 0
}

const word = 8

// take copies a block, and frees it.
func take(block uint64) []byte {
	defer free(block)
	content := make([]byte, length(block))
	at := 0
	for ; at+word <= len(content); at += word {
		binary.LittleEndian.PutUint64(content[at:], loadWord(block+uint64(at)))
	}
	for ; at < len(content); at++ {
		content[at] = byte(loadByte(block + uint64(at)))
	}
	return content
}

// give returns a new block that holds content.
func give(content []byte) uint64 {
	block, at := alloc(uint64(len(content))), 0
	for ; at+word <= len(content); at += word {
		storeWord(block+uint64(at), binary.LittleEndian.Uint64(content[at:]))
	}
	for ; at < len(content); at++ {
		storeByte(block+uint64(at), uint32(content[at]))
	}
	return block
}
