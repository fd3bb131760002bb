package ebook_test

import (
	"encoding/binary"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/ebook"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
)

// mobi builds a book in Windows-1252, with a record of text and two pictures.
func mobi(t testing.TB, version uint32, encryption byte) []byte {
	be := binary.BigEndian
	values := []struct {
		kind  uint32
		value string
	}{
		{100, "Ren\xe9e Vasseur"}, {100, "Ines Marlow"}, {101, "Tide &amp; Sons"}, {103, "<p>One.</p><p>Two.</p>"},
		{104, "978-0-306-40615-7"}, {105, "Travel; Salt"}, {106, "1999-04-01T00:00:00+00:00"}, {113, "B00ABCDE12"},
		{201, "\x00\x00\x00\x01"}, {527, "rtl"},
	}
	const headerLength, title = 232, "La Route sal\xe9e"
	header := make([]byte, 16+headerLength)
	header[13] = encryption
	copy(header[16:], "MOBI")
	header = be.AppendUint32(append(header, "EXTH\x00\x00\x00\x00"...), uint32(len(values)))
	for _, v := range values {
		header = append(be.AppendUint32(be.AppendUint32(header, v.kind), uint32(8+len(v.value))), v.value...)
	}
	for offset, value := range map[int]uint32{20: headerLength, 28: 1252, 36: version, 84: uint32(len(header)), 88: uint32(len(title)), 92: 0x40c, 108: 2} {
		be.PutUint32(header[offset:], value)
	}
	records := []string{string(header) + title, "text", rt.Picture(t, 9), rt.Picture(t, 3)}
	file := be.AppendUint16(append(append(make([]byte, 60), "BOOKMOBI"...), make([]byte, 8)...), uint16(len(records)))
	offset := len(file) + 8*len(records)
	for _, record := range records {
		file = be.AppendUint64(file, uint64(offset)<<32)
		offset += len(record)
	}
	for _, record := range records {
		file = append(file, record...)
	}
	return file
}

func TestMOBI(t *testing.T) {
	want := format.Facts{
		Title: "La Route salée", Publisher: "Tide & Sons", Description: "One.\n\nTwo.", Year: 1999, Language: "fr",
		Credits: []format.Credit{{Role: format.Author, Name: "Renée Vasseur"}, {Role: format.Author, Name: "Ines Marlow"}},
		IDs:     map[format.IDType]string{format.ISBN: "9780306406157", format.ASIN: "B00ABCDE12"},
		Genres:  []string{"Travel", "Salt"}, RightToLeft: true, HasCover: true,
	}
	for _, c := range []struct {
		version    uint32
		encryption byte
		container  string
		err        error
	}{{6, 0, "mobi", nil}, {8, 0, "azw3", nil}, {6, 2, "mobi", format.ErrProtected}} {
		file := mobi(t, c.version, c.encryption)
		facts, err := rt.From(ebook.Read, file)
		rt.Is(t, c.container, err, c.err)
		want.Container = c.container
		rt.Equal(t, c.container, facts, want)
		cover, err := rt.From(ebook.Cover, file)
		rt.Must(t, err)
		rt.Equal(t, "cover", string(cover), rt.Picture(t, 3))
	}
}
