package tagwrite

import (
	"slices"
	"strconv"

	"golang.org/x/text/encoding/charmap"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/id3"
	"github.com/alcove-library/alcove/internal/format/source"
)

// mp3File is sound between ID3 tags. An APE or Lyrics3 tag counts as part of the sound, and so is kept.
type mp3File struct {
	// tags holds more than one where a careless program has added its own.
	tags  []*id3Tag
	sound av.Span
	v1    []byte
}

func parseMP3(file *source.File, _ *format.Facts) (layout, error) {
	m := &mp3File{sound: av.Span{End: file.Size()}}
	for id3Length(file, m.sound.Start) > 0 {
		parsed, err := parseID3(file, m.sound.Start)
		if err != nil {
			return nil, err
		}
		m.tags, m.sound = append(m.tags, parsed), m.sound.From(parsed.length)
		if m.sound.Start > format.MaxDocumentBytes {
			return nil, av.ErrTagTooLarge()
		}
	}
	if tail := file.Bytes(m.sound.End-id3.V1Length-3, id3.V1Length+3); m.sound.Len() > id3.V1Length+3 &&
		len(tail) == id3.V1Length+3 && string(tail[3:6]) == "TAG" && string(tail[:8]) != "APETAGEX" {
		m.v1, m.sound.End = tail[3:], m.sound.End-id3.V1Length
	}
	if len(m.tags) == 0 {
		m.tags = []*id3Tag{firstTag(m.v1)}
	}
	return m, nil
}

// firstTag is for a file that has none. It takes over the old tag's comment, which is no Field.
func firstTag(v1 av.Fields) *id3Tag {
	t := &id3Tag{version: 4}
	if comment := av.Text(v1.Skip(97).Take(30)); comment != "" {
		t.frames.tags = []tag{{name: "COMM", raw: []byte("\x00\x00\x03eng\x00" + comment)}}
	}
	return t
}

func (m *mp3File) retag(edit Edit) (planned pieces, err error) {
	for _, one := range m.tags {
		written, err := one.edited(edit)
		if err != nil {
			return nil, err
		}
		planned = planned.add(written)
	}
	if planned.length() != m.sound.Start && slices.ContainsFunc(m.tags, (*id3Tag).countsBytes) {
		return nil, Refusal("Its chapters point at places in the file, which a larger tag would move.")
	}
	return planned.keep(m.sound.Start, m.sound.End).add(editedV1(m.v1, edit)), nil
}

func (m *mp3File) inventory(edit Edit, list *inventory) error {
	for _, one := range m.tags {
		one.frames.inventory(edit, list)
		if len(one.unread) > 0 {
			list.bytes(one.unread)
		}
	}
	list.span(m.sound.Start, m.sound.End)
	list.bytes(editedV1(m.v1, edit))
	return nil
}

// editedV1 brings the old tag of 128 bytes up to date. What it cannot hold is left blank, rather than wrong.
func editedV1(v1 []byte, edit Edit) []byte {
	const trackAt, genreAt, noGenre = 126, 127, 255
	if v1 = slices.Clone(v1); v1 == nil {
		return nil
	}
	for field, room := range map[Field][]byte{Title: v1[3:33], Field(format.Artist): v1[33:63], Album: v1[63:93], Year: v1[93:97]} {
		if edit.has(field) {
			text, _ := charmap.ISO8859_1.NewEncoder().String(joined(edit[field]))
			clear(room[copy(room, text):])
		}
	}
	if edit.has(Position) && v1[trackAt-1] == 0 {
		track, err := strconv.ParseUint(first(edit[Position]), 10, 8)
		if v1[trackAt] = byte(track); err != nil {
			v1[trackAt] = 0
		}
	}
	if edit.has(Genre) {
		v1[genreAt] = noGenre
		if number := av.GenreNumber(first(edit[Genre])); number >= 0 {
			v1[genreAt] = byte(number)
		}
	}
	return v1
}
