package ebook_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format/ebook"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
)

// packedMOBI returns a book whose one record of text is packed, and is those four bytes.
func packedMOBI(t testing.TB, record string) []byte {
	file := []byte(strings.Replace(string(mobi(t, 6, 0)), "text", record, 1))
	header := file[binary.BigEndian.Uint32(file[78:]):]
	header[1], header[9] = 2, 1
	return file
}

func TestAMOBIsTextIsUnpacked(t *testing.T) {
	for record, want := range map[string]string{"a\xe2\x80\x18": "a ba b", "\x02\xc3\xa9b": "éb", "ab\x80\xf8": "ab"} {
		contents, err := rt.From(ebook.ReadContents, packedMOBI(t, record))
		rt.Must(t, err)
		text, err := contents.Sections[0].Text()
		rt.Must(t, err)
		rt.Equal(t, "text", text, want)
	}
}

func FuzzContents(f *testing.F) {
	f.Add(packedMOBI(f, "a\xe2\x80\x18"))
	f.Fuzz(func(t *testing.T, file []byte) {
		contents, err := rt.From(ebook.ReadContents, file)
		rt.CheckOutcome(t, nil, err)
		for _, section := range contents.Sections {
			_, err := section.Text()
			rt.CheckOutcome(t, nil, err)
		}
	})
}
