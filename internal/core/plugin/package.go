package plugin

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

// A plugin's file is a zip of these two, at its top. Anything else in it, such as a licence, is passed over.
const (
	ManifestName = "manifest.json"
	CodeName     = "plugin.wasm"
)

const (
	// LargestPackage is the most bytes in a plugin's file, and in its code once unpacked.
	LargestPackage  = 16 << 20
	largestManifest = 64 << 10
)

// Package is what a plugin's file holds.
type Package struct {
	Manifest sdk.Manifest
	Code     []byte
}

// ReadPackage opens a plugin's file. Its errors are for a person. Host.Check says whether the manifest makes sense.
func ReadPackage(file []byte) (p Package, err error) {
	const wasmMagic = "\x00asm"
	switch {
	case len(file) > LargestPackage:
		return p, problem.Invalid("A plugin's file may be up to %d MB.", LargestPackage>>20)
	case bytes.HasPrefix(file, []byte(wasmMagic)):
		return p, problem.Invalid("This is a plugin's code alone. Its file is a zip of %s and %s.", ManifestName, CodeName)
	}
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return p, problem.Invalid("This is not a plugin's file, or is only part of one. It should be a zip of %s and %s.", ManifestName, CodeName)
	}
	manifest, err := unpack(archive, ManifestName, largestManifest)
	if err == nil {
		p.Manifest, err = ReadManifest(manifest)
	}
	if err == nil {
		p.Code, err = unpack(archive, CodeName, LargestPackage)
	}
	if err == nil && !bytes.HasPrefix(p.Code, []byte(wasmMagic)) {
		err = problem.Invalid("The %s in this file is not WebAssembly.", CodeName)
	}
	return p, err
}

func unpack(archive *zip.Reader, name string, largest uint64) ([]byte, error) {
	named := func(f *zip.File) bool { return f.Name == name }
	at := slices.IndexFunc(archive.File, named)
	switch {
	case at < 0:
		return nil, problem.Invalid("This zip has no %s at its top, so it is not a plugin.", name)
	case slices.ContainsFunc(archive.File[at+1:], named):
		return nil, problem.Invalid("This zip has two files named %s.", name)
	case archive.File[at].UncompressedSize64 > largest:
		return nil, problem.Invalid("The %s in this file is larger than %d KB.", name, largest>>10)
	}
	// The zip reader itself refuses to give more than the size stated.
	entry, err := archive.File[at].Open()
	if err == nil {
		defer entry.Close()
		if contents, err := io.ReadAll(entry); err == nil {
			return contents, nil
		}
	}
	return nil, problem.Invalid("The %s in this file is damaged. Fetch the file again.", name)
}

// ReadManifest decodes a manifest. A field that it does not know is refused, since the plugin would not do as its author meant.
func ReadManifest(text []byte) (m sdk.Manifest, err error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var later struct {
		Contract int `json:"contract"`
	}
	if json.Unmarshal(text, &later) == nil && later.Contract > sdk.Contract {
		return m, problem.Invalid("This plugin is written for contract %d, and this Alcove speaks contract %d. Update Alcove first.", later.Contract, sdk.Contract)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&m); err == nil && !json.Valid(text) {
		err = errors.New("there is more after its end")
	}
	if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is && wrong.Field != "" {
		return m, problem.Invalid("In this plugin's %s, %s cannot be a JSON %s.", ManifestName, wrong.Field, clip(wrong.Value, 40))
	}
	if err != nil {
		return m, problem.Invalid("This plugin's %s cannot be read: %s.", ManifestName, clip(strings.TrimPrefix(err.Error(), "json: "), 120))
	}
	return m, nil
}
