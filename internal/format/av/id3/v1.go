package id3

import (
	"strconv"

	"github.com/alcove-library/alcove/internal/format/av"
)

// V1Length is the size of a version 1 tag, which ends a file.
const V1Length = 128

// HasV1 reports whether the file ends in a version 1 tag.
func HasV1(f *av.File) bool {
	return f.Has(f.Size-V1Length, "TAG") && !f.Has(f.Size-V1Length-3, "APETAGEX")
}

// ReadV1 reads the tag that HasV1 found.
func ReadV1(f *av.File) {
	fields := av.Fields(f.Bytes(f.Size-V1Length, V1Length))
	fields.Skip(len("TAG"))
	for _, field := range [...]av.Field{av.Title, av.Artist, av.Album} {
		f.Tags.AddList(field, av.BeforeNUL(fields.Take(30)))
	}
	f.Tags.AddList(av.Date, fields.Take(4))
	// Version 1.1 ends the comment early to make room for a track number.
	if marker, track := fields.Skip(28).Byte(), fields.Byte(); marker == 0 && track != 0 {
		f.Tags.Add(av.Track, strconv.Itoa(int(track)))
	}
	// Genre 0 is Blues, but far more often a field that nobody filled.
	if genre := fields.Byte(); genre != 0 {
		f.Tags.Add(av.Genre, strconv.Itoa(int(genre)))
	}
	f.Tags.NextBlock()
}
