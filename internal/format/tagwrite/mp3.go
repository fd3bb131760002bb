package tagwrite

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/id3"
	"github.com/alcove-library/alcove/internal/format/source"
)

// mp3File is sound between ID3 tags. An APE or Lyrics3 tag counts as part of the sound, with all that follows it, and so is kept.
type mp3File struct {
	// tags holds more than one where a careless program has added its own.
	tags  []*id3Tag
	sound av.Span
	v1    []byte
	// facts is what the file says now.
	facts *format.Facts
}

func parseMP3(file *source.File, facts *format.Facts) (layout, error) {
	m := &mp3File{sound: av.Span{End: file.Size()}, facts: facts}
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
	// Lyrics3 continues the old tag's texts, and ffmpeg takes whatever follows an APE tag for sound.
	const footerBytes = 32
	if before := string(file.Bytes(m.sound.End-footerBytes, footerBytes)); strings.HasPrefix(before, "APETAGEX") ||
		strings.HasSuffix(before, "LYRICS200") || strings.HasSuffix(before, "LYRICSEND") {
		m.v1, m.sound.End = nil, file.Size()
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
	// A value that is only repeated in the new tag may be in a code page that could not be written back.
	return planned.keep(m.sound.Start, m.sound.End).add(editedV1(m.v1, edit.Changes(m.facts))), nil
}

func (m *mp3File) inventory(edit Edit, list *inventory) error {
	for _, one := range m.tags {
		one.frames.inventory(edit, list)
		if len(one.unread) > 0 {
			list.bytes(one.unread)
		}
	}
	list.span(m.sound.Start, m.sound.End)
	kept := slices.Clone(m.v1)
	for field, room := range roomsOfV1(kept) {
		if edit.has(field) {
			clear(room)
		}
	}
	list.bytes(kept)
	return nil
}

// roomsOfV1 returns where each field lies in the old tag of 128 bytes.
func roomsOfV1(v1 []byte) map[Field][]byte {
	if v1 == nil {
		return nil
	}
	rooms := map[Field][]byte{Title: v1[3:33], Field(format.Artist): v1[33:63], Album: v1[63:93], Year: v1[93:97], Genre: v1[127:]}
	if v1[125] == 0 { // else the comment runs on
		rooms[Position] = v1[126:127]
	}
	return rooms
}

// editedV1 brings the old tag up to date. What it cannot hold is left blank, rather than wrong.
func editedV1(v1 []byte, edit Edit) []byte {
	v1 = slices.Clone(v1)
	for field, room := range roomsOfV1(v1) {
		switch values, edited := edit[field]; {
		case !edited:
		case field == Genre:
			room[0] = byte(av.GenreNumber(first(values))) // -1 gives 255, which means none
		case field == Position:
			track, err := strconv.ParseUint(first(values), 10, 8)
			if room[0] = byte(track); err != nil {
				room[0] = 0
			}
		default:
			text, _ := charmap.ISO8859_1.NewEncoder().String(joined(values))
			clear(room[copy(room, text):])
		}
	}
	return v1
}
