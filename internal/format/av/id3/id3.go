// Package id3 reads ID3 tags: version 1, and versions 2.2 to 2.4.
package id3

import (
	"bytes"
	"compress/zlib"
	"io"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

const headerBytes = 10

// Flags of a whole tag.
const (
	tagUnsynchronised = 0x80
	tagExtendedHeader = 0x40
	tagFooter         = 0x10
)

// tag is the state of reading one version 2 tag.
type tag struct {
	file    *av.File
	version byte
	// unsynchronised is version 2.4's flag that every frame is.
	unsynchronised bool
	// chapterTitle is set while reading the frames inside a chapter.
	chapterTitle *string
}

// Length returns the size of the version 2 tag at offset, or 0 if there is none.
func Length(f *av.File, offset int64) int64 {
	header := f.Bytes(offset, headerBytes)
	if len(header) < headerBytes || string(header[:3]) != "ID3" || header[3] < 2 || header[3] > 4 {
		return 0
	}
	length := headerBytes + Syncsafe(header[6:])
	if header[3] == 4 && header[5]&tagFooter != 0 {
		length += headerBytes
	}
	return length
}

// Read reads the version 2 tag at offset, if there is one, and returns where it ends.
func Read(f *av.File, offset int64) int64 {
	length := Length(f, offset)
	if length > format.MaxDocumentBytes {
		f.Fail(av.ErrTagTooLarge())
	}
	header := f.Bytes(offset, headerBytes)
	if length == 0 || len(header) < headerBytes {
		return offset
	}
	t, flags := tag{file: f, version: header[3]}, header[5]
	source, frames := &f.Source, av.Span{Start: offset + headerBytes, End: offset + length}
	if flags&tagUnsynchronised != 0 {
		if t.unsynchronised = t.version == 4; !t.unsynchronised {
			source = f.ViewOf(Resynchronise(f.All(frames)))
			frames = av.Span{End: source.Size}
		}
	}
	if flags&tagExtendedHeader != 0 && t.version > 2 {
		frames = frames.From(t.extendedHeaderLength(source.Head(frames, 4)))
	}
	t.readFrames(source, frames)
	f.Tags.NextBlock()
	return offset + length
}

func (t *tag) extendedHeaderLength(size av.Fields) int64 {
	switch {
	case IsFrameID(size): // Some taggers set the flag and write no such header.
		return 0
	case t.version == 4:
		return Syncsafe(size)
	}
	return 4 + int64(size.BE(4))
}

func (t *tag) readFrames(s *av.Source, frames av.Span) {
	idBytes, headBytes := 4, int64(headerBytes)
	if t.version == 2 {
		idBytes, headBytes = 3, 6
	}
	for frames.Len() >= headBytes {
		var header [headerBytes]byte
		if copy(header[:], s.Head(frames, headBytes)) < int(headBytes) || !IsFrameID(header[:idBytes]) {
			return
		}
		fields := av.Fields(header[idBytes:headBytes])
		body := frames.From(headBytes)
		length := int64(fields.BE(idBytes))
		if t.version == 4 {
			length = version4Length(s, body, Syncsafe(header[4:8]), length)
		}
		if length > body.Len() {
			return
		}
		body.End = body.Start + length
		frames.Start = body.End
		if kind, field := meaningOf(bytes.TrimRight(header[:idBytes], " \x00")); kind != ignoredFrame && body.End <= s.Size {
			source, content := t.unwrap(s, body, kind, header[9])
			t.readFrame(source, content, kind, field)
		}
	}
}

// version4Length allows for iTunes, which wrote plain numbers where version 2.4
// wants seven bits to a byte: the right reading is the one that ends at a frame.
func version4Length(s *av.Source, rest av.Span, proper, plain int64) int64 {
	endsWell := func(length int64) bool {
		next := s.Head(rest.From(length), headerBytes)
		return length <= rest.Len() && (len(bytes.Trim(next, "\x00")) == 0 || (len(next) == headerBytes && IsFrameID(next[:4])))
	}
	if proper != plain && plain <= rest.Len() && (plain&0x80808080 != 0 || !endsWell(proper)) && endsWell(plain) {
		return plain
	}
	return proper
}

// unwrap undoes what a frame's format flags describe. An encrypted frame comes back empty.
func (t *tag) unwrap(s *av.Source, body av.Span, kind frameKind, flags byte) (*av.Source, av.Span) {
	var compressed, encrypted, grouped, measured, unsynchronised bool
	switch t.version {
	case 3:
		compressed, encrypted, grouped = flags&0x80 != 0, flags&0x40 != 0, flags&0x20 != 0
		measured = compressed
	case 4:
		grouped, compressed, encrypted = flags&0x40 != 0, flags&0x08 != 0, flags&0x04 != 0
		unsynchronised, measured = flags&0x02 != 0 || t.unsynchronised, flags&0x01 != 0
	}
	if grouped {
		body = body.From(1)
	}
	if measured {
		body = body.From(4)
	}
	if encrypted {
		return s, av.Span{}
	}
	if !compressed && !unsynchronised {
		return s, body
	}
	if kind == pictureFrame && !compressed && !t.file.WantsCover() {
		body.End = min(body.End, body.Start+pictureHeadBytes)
	}
	content := s.All(body)
	if unsynchronised {
		content = Resynchronise(content)
	}
	if compressed {
		content = inflate(s, content)
	}
	return s.ViewOf(content), av.Span{End: int64(len(content))}
}

// inflate measures before it allocates, as the declared size cannot be trusted.
func inflate(s *av.Source, packed []byte) []byte {
	unpacker, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	const unpackerBytes = 64 << 10
	size, err := io.Copy(io.Discard, io.LimitReader(unpacker, format.MaxDocumentBytes))
	if !s.Admit(size+unpackerBytes) || err != nil {
		return nil
	}
	content := make([]byte, size)
	if unpacker, err = zlib.NewReader(bytes.NewReader(packed)); err == nil {
		_, err = io.ReadFull(unpacker, content)
	}
	if err != nil {
		return nil
	}
	return content
}

// Resynchronise returns a copy without the zeros that were put after each 0xFF.
func Resynchronise(b []byte) []byte {
	return bytes.ReplaceAll(b, []byte{0xff, 0}, []byte{0xff})
}

// Syncsafe reads a number that has seven bits to a byte.
func Syncsafe(b []byte) (value int64) {
	for _, c := range b {
		value = value<<7 | int64(c&0x7f)
	}
	return value
}

// IsFrameID reports whether id can name a frame. It admits the padded three-letter ids that some taggers put in later versions.
func IsFrameID(id []byte) bool {
	for i, c := range id {
		if padding := i == 3 && (c == ' ' || c == 0); !padding && (c < 'A' || c > 'Z') && (c < '0' || c > '9') {
			return false
		}
	}
	return len(id) >= 3
}
