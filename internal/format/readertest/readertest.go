// Package readertest holds what the tests of the book, comic and sidecar readers
// share: ways to build files, to save them as other programs would, and to check
// the promises that every reader makes.
package readertest

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"io"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/source"
)

// Read is the shape of a reader of whole files.
type Read func(r io.ReaderAt, size int64) (format.Facts, error)

// From calls a reader on bytes in memory.
func From[T any](read func(io.ReaderAt, int64) (T, error), b []byte) (T, error) {
	return read(bytes.NewReader(b), int64(len(b)))
}

// Zip builds an archive from pairs of name and content, in that order.
func Zip(t testing.TB, namesAndContents ...string) []byte {
	t.Helper()
	var b bytes.Buffer
	writer := zip.NewWriter(&b)
	for i := 0; i < len(namesAndContents); i += 2 {
		header := &zip.FileHeader{Name: namesAndContents[i]}
		// Short entries are stored, which lets a fuzzer see into them.
		if len(namesAndContents[i+1]) > 4096 {
			header.Method = zip.Deflate
		}
		entry, err := writer.CreateHeader(header)
		Must(t, err)
		_, err = io.WriteString(entry, namesAndContents[i+1])
		Must(t, err)
	}
	Must(t, writer.Close())
	return b.Bytes()
}

// Picture returns a PNG that differs from those of other widths.
func Picture(t testing.TB, width int) string {
	t.Helper()
	var b strings.Builder
	Must(t, png.Encode(&b, image.NewGray(image.Rect(0, 0, width, 1))))
	return b.String()
}

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test unless got and want are deeply equal.
func Equal[T any](t testing.TB, label string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		gotJSON, _ := json.Marshal(got)
		wantJSON, _ := json.Marshal(want)
		t.Errorf("%s:\n got %.2000s\nwant %.2000s", label, gotJSON, wantJSON)
	}
}

// Is fails the test unless err wraps want.
func Is(t testing.TB, label string, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s: got error %v, want %v", label, err, want)
	}
}

// Resaved returns text, which has "\n" line ends, as various editors would save it.
func Resaved(t testing.TB, text string, legacy encoding.Encoding) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	for lineEnd, characters := range map[string]string{"LF": "\n", "CRLF": "\r\n", "CR": "\r"} {
		for name, codec := range map[string]encoding.Encoding{
			"UTF-8":            unicode.UTF8,
			"UTF-8, marked":    unicode.UTF8BOM,
			"UTF-16LE":         unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
			"UTF-16LE, marked": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
			"UTF-16BE, marked": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
			"legacy code page": legacy,
		} {
			b, err := codec.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", characters)))
			Must(t, err)
			files[name+", "+lineEnd] = b
		}
	}
	return files
}

// AllocatesAtMost fails the test if work allocates more than so many megabytes in all.
func AllocatesAtMost(t testing.TB, megabytes uint64, work func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > megabytes {
		t.Errorf("allocated %d MB, want at most %d", used, megabytes)
	}
}

// CheckOutcome checks what holds for any bytes at all: an error is one of the
// verdicts, and all text in the result is valid UTF-8 and trimmed.
func CheckOutcome(t testing.TB, result any, err error) {
	t.Helper()
	if err != nil && (!source.IsVerdict(err) || !utf8.ValidString(err.Error())) {
		t.Fatalf("the error %q is not a verdict fit to show", err)
	}
	checkText(t, reflect.ValueOf(result))
}

func checkText(t testing.TB, value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		if text := value.String(); !utf8.ValidString(text) || text != strings.TrimSpace(text) {
			t.Fatalf("the text %q is invalid or untrimmed", text)
		}
	case reflect.Map:
		for _, item := range value.Seq2() {
			checkText(t, item)
		}
	case reflect.Struct:
		for i := range value.NumField() {
			checkText(t, value.Field(i))
		}
	case reflect.Slice:
		for i := range value.Len() {
			checkText(t, value.Index(i))
		}
	}
}

// CheckTruncations reads beginnings of a sound file. Each must be refused with
// a verdict, or else give the right title.
func CheckTruncations(t *testing.T, read Read, file []byte) {
	t.Helper()
	whole, err := From(read, file)
	Must(t, err)
	for length := 0; length < len(file); length += 1 + len(file)/500 {
		facts, err := From(read, file[:length])
		CheckOutcome(t, facts, err)
		if err == nil && facts.Title != whole.Title {
			t.Errorf("cut to %d bytes: the title is %q", length, facts.Title)
		}
	}
}

// CheckDiskErrors fails each read of a sound file in turn, and expects the very same error back.
func CheckDiskErrors(t *testing.T, read Read, file []byte) {
	t.Helper()
	for sound := 0; ; sound++ {
		disk := &failingDisk{file: bytes.NewReader(file), soundReads: sound, failure: errors.New("input/output error")}
		_, err := read(disk, int64(len(file)))
		if disk.soundReads >= 0 {
			Must(t, err)
			return
		}
		if !errors.Is(err, disk.failure) || err.Error() != disk.failure.Error() {
			t.Fatalf("read %d failed: got %v, want the disk's own error", sound+1, err)
		}
	}
}

type failingDisk struct {
	file       io.ReaderAt
	soundReads int
	failure    error
}

func (d *failingDisk) ReadAt(p []byte, offset int64) (int, error) {
	if d.soundReads--; d.soundReads < 0 {
		return 0, d.failure
	}
	return d.file.ReadAt(p, offset)
}
