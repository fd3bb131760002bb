package archive_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/archive"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/format/source"
)

// unpack reads every entry, and returns the first error.
func unpack(file []byte) error {
	contents, err := archive.Open(source.New(bytes.NewReader(file), int64(len(file))), archive.KindOf(file))
	if err != nil {
		return err
	}
	for _, entry := range contents.Entries {
		if _, err := entry.Bytes(); err != nil {
			return err
		}
	}
	return nil
}

// streams describes four bytes in one 7z folder that is packed by the given method.
func streams(method string) string {
	return "\x06\x00\x01\x09\x04\x00\x07\x0b\x01\x00\x01" + method + "\x0c\x04\x00\x00"
}

const (
	oneFile = "\x05\x01\x11\x05\x00a\x00\x00\x00\x00\x00"
	copied  = "\x01\x00"
	aes     = "\x24\x06\xf1\x07\x01\x02\x53\x07"
)

func sevenZipHeaders() map[string]struct {
	header string
	want   error
} {
	billions := string(rt.SevenZipNumber(4_000_000_000))
	return map[string]struct {
		header string
		want   error
	}{
		"sound":                     {"\x01\x04" + streams(copied) + oneFile, nil},
		"billions of files":         {"\x01\x05" + billions + "\x00\x00", format.ErrOverLimit},
		"billions of streams":       {"\x01\x04\x06\x00" + billions + "\x0a\x01", format.ErrOverLimit},
		"billions of properties":    {"\x01\x04" + streams("\x21\x21"+billions) + oneFile, format.ErrDamaged},
		"LZMA2 dictionary of 3 GB":  {"\x01\x04" + streams("\x21\x21\x01\x27") + oneFile, format.ErrOverLimit},
		"LZMA dictionary of 1 GB":   {"\x17" + streams("\x23\x03\x01\x01\x05\x5d\x00\x00\x00\x40"), format.ErrOverLimit},
		"filter over too few bytes": {"\x01\x04" + strings.Replace(streams("\x21\x03\x01\x00"), "\x0c\x04", "\x0c\x09", 1) + oneFile, format.ErrDamaged},
		"encrypted files":           {"\x01\x04" + streams(aes) + oneFile, format.ErrProtected},
		"encrypted names":           {"\x17" + streams(aes), format.ErrProtected},
	}
}

func TestSevenZipHeadersAreCheckedBeforeTheyAreTrusted(t *testing.T) {
	for name, c := range sevenZipHeaders() {
		rt.AllocatesAtMost(t, 1, func() {
			rt.Is(t, name, unpack(rt.SevenZipFrom([]byte("data"), []byte(c.header))), c.want)
		})
	}
}

func TestRARCutShortInItsLastEntryIsDamaged(t *testing.T) {
	file := rt.RAR(t, "a", "a", "b", strings.Repeat("b", 100))
	_, err := archive.Open(source.New(bytes.NewReader(file), int64(len(file)-50)), archive.RAR)
	rt.Is(t, "listing", err, format.ErrDamaged)
}

func TestPictureType(t *testing.T) {
	for head, want := range map[string]string{
		"\xff\xd8\xff\xe0": "image/jpeg", "GIF89a": "image/gif", "RIFF....WEBPVP8 ": "image/webp", "RIFF....WAVE": "",
		"....ftypmif1....avif": "image/avif", "....ftypisom": "", "BMW owners' handbook": "", "<svg/>": "", "": "",
	} {
		rt.Equal(t, head, archive.PictureType([]byte(head)), want)
	}
}

// FuzzSevenZipHeader gets past the checksums, which stop a fuzzer of whole files.
func FuzzSevenZipHeader(f *testing.F) {
	for _, c := range sevenZipHeaders() {
		f.Add([]byte("data"), []byte(c.header))
	}
	whole := rt.SevenZip(f, "a", "one", "b", "two")
	f.Add(whole[32:38], whole[38:])
	f.Fuzz(func(t *testing.T, data, header []byte) {
		rt.AllocatesAtMost(t, 600, func() { rt.CheckOutcome(t, nil, unpack(rt.SevenZipFrom(data, header))) })
	})
}
