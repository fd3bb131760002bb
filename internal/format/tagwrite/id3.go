package tagwrite

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/id3"
	"github.com/alcove-library/alcove/internal/format/charset"
	"github.com/alcove-library/alcove/internal/format/source"
)

const (
	id3HeaderBytes = 10
	// padding is the room left in a tag that has had to grow, for taggers that write in place.
	padding = 1024

	id3Unsynchronised, id3Extended, id3Footer = 0x80, 0x40, 0x10
	// frameUnsynchronised is a flag of one frame in version 2.4.
	frameUnsynchronised = 0x02

	musicBrainzOwner = "http://musicbrainz.org\x00"
)

// id3Tag is an ID3v2 tag. It keeps its version, since each has frames that the others lack.
type id3Tag struct {
	version byte
	length  int64
	// A frame's name is its id and, for a named text, a colon and that name. Its raw is its two flags and its content.
	frames tagList
	// unread is whatever follows the frames, if it is not padding.
	unread []byte
}

// id3Length returns the size of the tag at offset, or 0.
func id3Length(file *source.File, offset int64) int64 {
	header := file.Bytes(offset, id3HeaderBytes)
	if len(header) < id3HeaderBytes || string(header[:3]) != "ID3" || header[3] < 2 || header[3] > 4 {
		return 0
	}
	if header[3] == 4 && header[5]&id3Footer != 0 {
		return 2*id3HeaderBytes + id3.Syncsafe(header[6:])
	}
	return id3HeaderBytes + id3.Syncsafe(header[6:])
}

// afterID3 steps over the tags that some programs put before any format.
func afterID3(file *source.File) (offset int64) {
	for length := id3Length(file, 0); length > 0; length = id3Length(file, offset) {
		offset += length
	}
	return offset
}

func parseID3(file *source.File, offset int64) (*id3Tag, error) {
	t := &id3Tag{length: id3Length(file, offset)}
	whole := file.Bytes(offset, min(t.length, format.MaxDocumentBytes))
	if t.length == 0 || int64(len(whole)) < t.length {
		return nil, errCutShort
	}
	flags, rest := whole[5], av.Fields(whole[id3HeaderBytes:][:id3.Syncsafe(whole[6:id3HeaderBytes])])
	if t.version = whole[3]; flags&id3Unsynchronised != 0 && t.version < 4 {
		rest = id3.Resynchronise(rest)
	}
	// An extended header only describes the tag as it was.
	switch {
	case flags&id3Extended == 0 || len(rest) < 4 || t.startsFrame(rest):
	case t.version == 2:
		return nil, Refusal("Its ID3 tag is compressed.")
	case t.version == 3:
		rest.Skip(int(rest.BE(4)))
	default:
		rest.Skip(int(id3.Syncsafe(rest[:4])))
	}
	for t.startsFrame(rest) {
		id, length := string(rest[:t.idBytes()]), t.frameLength(rest)
		if length > int64(len(rest)-t.headBytes()) {
			return nil, errDamagedTags
		}
		raw := []byte{0, 0}
		copy(raw, rest.Take(t.headBytes())[2*t.idBytes():])
		if t.version == 4 && flags&id3Unsynchronised != 0 {
			raw[1] |= frameUnsynchronised
		}
		t.frames.tags = append(t.frames.tags, t.frame(id, append(raw, rest.Take(int(length))...)))
	}
	t.unread = bytes.Trim(rest, "\x00")
	return t, nil
}

func (t *id3Tag) idBytes() int { return min(int(t.version)+1, 4) }

func (t *id3Tag) headBytes() int {
	if t.version == 2 {
		return 6
	}
	return id3HeaderBytes
}

func (t *id3Tag) startsFrame(b []byte) bool {
	return len(b) >= t.headBytes() && id3.IsFrameID(b[:t.idBytes()])
}

// frameLength allows for iTunes, which wrote plain numbers where version 2.4 wants seven bits to a byte.
func (t *id3Tag) frameLength(frame av.Fields) int64 {
	size, body := frame[t.idBytes():2*t.idBytes()], frame[t.headBytes():]
	proper, plain := id3.Syncsafe(size), int64(size.BE(len(size)))
	endsWell := func(length int64) bool {
		if length > int64(len(body)) {
			return false
		}
		next := body[length:min(length+id3HeaderBytes, int64(len(body)))]
		return len(bytes.Trim(next, "\x00")) == 0 || t.startsFrame(next)
	}
	if t.version < 4 || (plain&0x80808080 != 0 || !endsWell(proper)) && endsWell(plain) {
		return plain
	}
	return proper
}

func (t *id3Tag) frame(id string, raw []byte) tag {
	frame := tag{id, id3.FieldOfFrame(strings.TrimRight(id, " \x00")), raw}
	switch content := t.content(raw); id {
	case "TXXX", "TXX":
		name := firstText(content)
		frame.name, frame.meaning = id+":"+name, av.FieldNamed(name)
	case "UFID", "UFI":
		if bytes.HasPrefix(content, []byte(musicBrainzOwner)) {
			frame.meaning = av.RecordingID
		}
	}
	return frame
}

// content returns the start of a frame's content, or nothing if that is compressed, encrypted or grouped.
func (t *id3Tag) content(raw av.Fields) []byte {
	const measured, headBytes = 0x01, 512
	flags := raw.Skip(1).Byte()
	if t.version == 4 && flags&measured != 0 {
		raw.Skip(4)
	}
	switch head := raw.Take(headBytes); {
	case flags == 0, t.version == 4 && flags == measured:
		return head
	case t.version == 4 && flags&^measured == frameUnsynchronised:
		return id3.Resynchronise(head)
	}
	return nil
}

func firstText(content av.Fields) string {
	var order binary.ByteOrder = binary.LittleEndian
	switch content.Byte() {
	case 1:
	case 2:
		order = binary.BigEndian
	default:
		return charset.Decode(av.BeforeNUL(content))
	}
	length := 0
	for length+1 < len(content) && content[length]|content[length+1] != 0 {
		length += 2
	}
	return charset.UTF16(content[:length], order)
}

// countsBytes reports whether a chapter gives its place as an offset in the file, besides its time.
func (t *id3Tag) countsBytes() bool {
	return slices.ContainsFunc(t.frames.tags, func(frame tag) bool {
		content := av.Fields(t.content(frame.raw))
		start := content.Skip(len(av.BeforeNUL(content)) + 1 + 8).BE(4)
		return frame.name == "CHAP" && start != 0 && start != 1<<32-1
	})
}

func (t *id3Tag) edited(edit Edit) ([]byte, error) {
	var body []byte
	for _, frame := range t.frames.edited(edit, t) {
		length := int64(len(frame.raw) - 2)
		body = append(body, frame.name[:t.idBytes()]...)
		switch t.version {
		case 2:
			body = append(append(body, bigEndian(3, length)...), frame.raw[2:]...)
		case 3:
			body = append(append(body, bigEndian(4, length)...), frame.raw...)
		default:
			body = append(append(body, syncsafe(length)...), frame.raw...)
		}
	}
	if len(t.unread) > 0 { // the zeros show readers where the frames end
		body = slices.Concat(body, make([]byte, id3HeaderBytes), t.unread)
	}
	room := t.length - id3HeaderBytes
	if int64(len(body)) > room {
		room = int64(len(body)) + padding
	}
	if room > format.MaxDocumentBytes {
		return nil, errTagTooLarge
	}
	return slices.Concat([]byte{'I', 'D', '3', t.version, 0, 0}, syncsafe(room), body, make([]byte, room-int64(len(body)))), nil
}

func (t *id3Tag) name(names naming) string {
	id, name := names.id3, ""
	if id == "" {
		id, name = "TXXX", ":"+names.freeName()
	} else if id == "TDRC" && t.version < 4 {
		id = "TYER"
	}
	if t.version == 2 {
		id = map[string]string{
			"TIT2": "TT2", "TALB": "TAL", "TYER": "TYE", "TCON": "TCO", "TPUB": "TPB", "TRCK": "TRK", "TPOS": "TPA",
			"TPE1": "TP1", "TPE2": "TP2", "TCOM": "TCM", "TSRC": "TRC", "UFID": "UFI", "TXXX": "TXX",
		}[id]
	}
	return id + name
}

func (t *id3Tag) spell(like tag, values []string) []tag {
	values = withTotal(like.meaning, values, firstText(t.content(like.raw)))
	if t.version < 4 {
		values = []string{joined(values)}
	}
	if _, name, isNamed := strings.Cut(like.name, ":"); isNamed {
		values = append([]string{name}, values...)
	}
	const latin1, utf16WithMark, utf8 = 0, 1, 3
	text := strings.Join(values, "\x00")
	switch like.raw = []byte{0, 0}; {
	case strings.HasPrefix(like.name, "UFI"):
		like.raw = append(like.raw, musicBrainzOwner+text...)
	case t.version == 4:
		like.raw = append(append(like.raw, utf8), text...)
	case !strings.ContainsFunc(text, func(r rune) bool { return r >= 0x80 }):
		like.raw = append(append(like.raw, latin1), text...)
	default:
		like.raw = append(like.raw, utf16WithMark)
		for _, unit := range utf16.Encode([]rune("\ufeff" + strings.Join(values, "\x00\ufeff"))) {
			like.raw = binary.LittleEndian.AppendUint16(like.raw, unit)
		}
	}
	return []tag{like}
}

func syncsafe(value int64) []byte {
	return []byte{byte(value >> 21 & 0x7f), byte(value >> 14 & 0x7f), byte(value >> 7 & 0x7f), byte(value & 0x7f)}
}
