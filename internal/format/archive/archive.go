// Package archive lists ZIP, RAR and 7z archives and streams single entries out
// of them, within the limits of package format. Nothing is ever unpacked whole
// or written to disk.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/source"
)

// Kind is a format of archive.
type Kind int

// The kinds of archive, told by their first bytes.
const (
	None Kind = iota
	Zip
	RAR
	SevenZip
)

// HeadBytes is how much of a file KindOf and PictureType need.
const HeadBytes = 32

// KindOf returns the kind of archive that begins with head.
func KindOf(head []byte) Kind {
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")),
		bytes.HasPrefix(head, []byte("PK00PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x07\x08PK\x03\x04")):
		return Zip
	case bytes.HasPrefix(head, []byte("Rar!\x1a\x07")):
		return RAR
	case bytes.HasPrefix(head, []byte("7z\xbc\xaf\x27\x1c")):
		return SevenZip
	}
	return None
}

// Archive is the list of an archive's files, in stored order and without folders.
type Archive struct {
	Entries []*Entry

	file   *source.File
	byName map[string]*Entry
}

// Entry is one file in an archive.
type Entry struct {
	// Name is separated by slashes. It is only a label: it may be any bytes.
	Name      string
	Size      uint64
	Encrypted bool

	file *source.File
	open func() (io.ReadCloser, error)
}

// Open lists an archive of the given kind.
func Open(file *source.File, kind Kind) (*Archive, error) {
	archive := &Archive{file: file}
	err := guard(func() error {
		switch kind {
		case Zip:
			return archive.listZip()
		case RAR:
			return archive.listRAR()
		case SevenZip:
			return archive.listSevenZip()
		}
		return format.ErrUnknownFormat
	})
	if err != nil {
		return nil, file.Blame(err)
	}
	return archive, nil
}

func (a *Archive) add(entry Entry) {
	entry.Name = cleanName(entry.Name)
	entry.file = a.file
	a.Entries = append(a.Entries, &entry)
}

func cleanName(name string) string {
	return strings.TrimPrefix(path.Clean(strings.ReplaceAll(name, `\`, "/")), "/")
}

func foldName(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Find returns the entry of the given name, or else one whose name differs only
// in letter case or Unicode form, or else nil.
func (a *Archive) Find(name string) *Entry {
	if a.byName == nil {
		a.byName = make(map[string]*Entry, len(a.Entries))
		for _, entry := range a.Entries {
			a.byName[foldName(entry.Name)] = entry
		}
		for _, entry := range a.Entries {
			a.byName[entry.Name] = entry
		}
	}
	name = cleanName(name)
	if entry := a.byName[name]; entry != nil {
		return entry
	}
	return a.byName[foldName(name)]
}

// FindExtension returns the first entry, litter aside, whose name has the given
// lower-case extension, or nil.
func (a *Archive) FindExtension(extension string) *Entry {
	for _, entry := range a.Entries {
		if strings.EqualFold(path.Ext(entry.Name), extension) && !entry.IsLitter() {
			return entry
		}
	}
	return nil
}

// IsEPUB reports whether the archive is laid out as an EPUB, even one that has
// lost the file that points to its package document.
func (a *Archive) IsEPUB() bool {
	return a.FindExtension(".opf") != nil && (a.Find("META-INF/container.xml") != nil || a.Find("mimetype") != nil) ||
		a.Find("META-INF/container.xml") != nil && a.Find("mimetype") != nil
}

// IsLitter reports whether an operating system or a NAS left the entry behind.
func (e *Entry) IsLitter() bool {
	for part := range strings.SplitSeq(e.Name, "/") {
		if part != ".." && strings.HasPrefix(part, ".") || strings.EqualFold(part, "__MACOSX") || part == "@eaDir" {
			return true
		}
	}
	return false
}

// Open streams the entry. Its errors, and those of its reads, are verdicts of
// package format or failures of the disk.
func (e *Entry) Open() (io.ReadCloser, error) {
	if err := e.Check(); err != nil {
		return nil, err
	}
	reader := &entryReader{entry: e, left: int64(e.Size)}
	err := guard(func() (err error) {
		reader.stream, err = e.open()
		return err
	})
	if err != nil {
		return nil, e.blame(err)
	}
	return reader, nil
}

// Check refuses, without reading it, an entry that is encrypted or over the size limit.
func (e *Entry) Check() error {
	if e.Encrypted {
		return errPassword()
	}
	if e.Size > format.MaxArchiveEntryBytes {
		return format.OverLimit("a file in an archive may unpack to %d GB, and %.80q is larger", format.MaxArchiveEntryBytes>>30, e.Name)
	}
	return nil
}

// Bytes returns the whole of an entry of at most format.MaxDocumentBytes.
func (e *Entry) Bytes() ([]byte, error) {
	if e.Size > format.MaxDocumentBytes {
		return nil, format.OverLimit("a document or cover may hold %d MB, and %.80q is larger", format.MaxDocumentBytes>>20, e.Name)
	}
	reader, err := e.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	// The declared size is trusted only so far; past that, memory follows the bytes that really come.
	buffer := bytes.NewBuffer(make([]byte, 0, min(e.Size, 4<<20)+bytes.MinRead))
	if _, err := buffer.ReadFrom(reader); err != nil {
		return nil, err
	}
	return buffer.Bytes(), nil
}

func (e *Entry) blame(err error) error {
	if err = explain(err); !source.IsVerdict(err) {
		err = format.Damaged("%.80q cannot be unpacked (%v)", e.Name, err)
	}
	return e.file.Blame(err)
}

// entryReader holds an entry to its declared size, which Open has checked.
type entryReader struct {
	entry  *Entry
	stream io.ReadCloser
	left   int64
}

func (r *entryReader) Read(p []byte) (n int, err error) {
	err = guard(func() (err error) {
		n, err = r.stream.Read(p)
		return err
	})
	r.left -= int64(n)
	switch {
	case r.left < 0:
		return 0, r.entry.blame(errors.New("it is longer than declared"))
	case err == nil:
		return n, nil
	case errors.Is(err, io.EOF) && r.left == 0:
		return n, io.EOF
	case errors.Is(err, io.EOF):
		err = io.ErrUnexpectedEOF
	}
	return n, r.entry.blame(err)
}

func (r *entryReader) Close() error { return guard(r.stream.Close) }

// guard turns a decompressor's panic into an error, so that it costs one file.
func guard(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the archive's structure is broken: %v", cause)
		}
	}()
	return explain(step())
}

func errPassword() error {
	return fmt.Errorf("%w: the archive needs a password", format.ErrProtected)
}

func errTooManyEntries() error {
	return format.OverLimit("an archive may hold %d entries", format.MaxArchiveEntries)
}

func errListTooLarge() error {
	return format.OverLimit("an archive's list of entries may hold %d MB", format.MaxDocumentBytes>>20)
}
