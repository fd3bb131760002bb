package id3

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/charset"
)

// frameKind is the layout of a frame's content.
type frameKind int

const (
	ignoredFrame frameKind = iota
	textFrame
	namedTextFrame
	proseFrame
	timedLyricsFrame
	fileIDFrame
	pictureFrame
	chapterFrame
)

// pictureHeadBytes covers the media type and description that precede a picture.
const pictureHeadBytes = 1024

// FieldOfFrame gives the meaning of a frame that holds nothing but text.
func FieldOfFrame(id string) av.Field {
	if kind, field := meaningOf([]byte(id)); kind == textFrame {
		return field
	}
	return av.Ignored
}

func meaningOf(id []byte) (frameKind, av.Field) {
	switch string(id) {
	case "TIT2", "TT2":
		return textFrame, av.Title
	case "TSOT", "TST":
		return textFrame, av.SortTitle
	case "TALB", "TAL":
		return textFrame, av.Album
	case "TPE1", "TP1":
		return textFrame, av.Artist
	case "TPE2", "TP2":
		return textFrame, av.AlbumArtist
	case "TCOM", "TCM":
		return textFrame, av.Composer
	case "TRCK", "TRK":
		return textFrame, av.Track
	case "TPOS", "TPA":
		return textFrame, av.Disc
	case "TDRC", "TYER", "TYE":
		return textFrame, av.Date
	case "TDRL", "TDOR", "TORY", "TOR":
		return textFrame, av.OriginalDate
	case "TCON", "TCO":
		return textFrame, av.Genre
	case "TCMP", "TCP":
		return textFrame, av.Compilation
	case "TLAN", "TLA":
		return textFrame, av.Language
	case "TPUB", "TPB":
		return textFrame, av.Publisher
	case "TSRC", "TRC":
		return textFrame, av.ISRC
	case "TDES", "TDS":
		return textFrame, av.LongDescription
	case "MVNM", "MVN":
		return textFrame, av.Movement
	case "MVIN", "MVI":
		return textFrame, av.MovementNumber
	case "TXXX", "TXX":
		return namedTextFrame, av.Ignored
	case "COMM", "COM":
		return proseFrame, av.Comment
	case "USLT", "ULT":
		return proseFrame, av.Lyrics
	case "SYLT", "SLT":
		return timedLyricsFrame, av.TimedLyrics
	case "UFID", "UFI":
		return fileIDFrame, av.RecordingID
	case "APIC", "PIC":
		return pictureFrame, av.Ignored
	case "CHAP":
		return chapterFrame, av.Ignored
	}
	return ignoredFrame, av.Ignored
}

func (t *tag) readFrame(s *av.Source, body av.Span, kind frameKind, field av.Field) {
	const nameBytes = 256
	tags := &t.file.Tags
	switch {
	case t.chapterTitle != nil:
		if field == av.Title {
			text := newText(s.Head(body, nameBytes*8))
			*t.chapterTitle = charset.Decode([]byte(text.next()))
		}
	case kind == textFrame:
		newText(s.All(body)).addRest(tags, field)
	case kind == namedTextFrame:
		// The name is read first: some programs keep megabytes under their own.
		head := newText(s.Head(body, nameBytes))
		if field = av.FieldNamed(head.next()); tags.Wants(field) {
			text := newText(s.All(body))
			text.cut()
			text.addRest(tags, field)
		}
	case kind == proseFrame:
		text := newText(s.All(body))
		text.rest.Skip(len("eng"))
		// Comments with a name hold a player's own figures.
		if name := text.next(); name == "" || field == av.Lyrics {
			tags.Add(field, text.next())
		}
	case kind == timedLyricsFrame:
		tags.Add(field, timedLyrics(newText(s.All(body))))
	case kind == fileIDFrame:
		if id, ok := bytes.CutPrefix(s.Head(body, nameBytes), []byte("http://musicbrainz.org\x00")); ok {
			tags.AddList(field, id)
		}
	case kind == pictureFrame:
		t.readPicture(s, body)
	case kind == chapterFrame:
		t.readChapter(s, body)
	}
}

func (t *tag) readPicture(s *av.Source, body av.Span) {
	head := s.Head(body, pictureHeadBytes)
	text := newText(head)
	var mediaType []byte
	if t.version == 2 {
		mediaType = text.rest.Take(len("JPG"))
	} else {
		mediaType = av.BeforeNUL(text.rest)
		text.rest.Skip(len(mediaType) + 1)
	}
	rank := av.RankOfPictureType(uint32(text.rest.Byte()))
	if !bytes.HasPrefix(text.rest, []byte("\xff\xd8\xff")) { // Some taggers leave the description out.
		text.cut()
	}
	if isLink := string(mediaType) == "-->"; !isLink && len(text.rest) > 0 {
		t.file.OfferPictureAt(rank, s, body.From(int64(len(head)-len(text.rest))))
	}
}

func (t *tag) readChapter(s *av.Source, body av.Span) {
	const maxIDBytes, timesBytes = 256, 16
	head := s.Head(body, maxIDBytes+timesBytes)
	idBytes := len(av.BeforeNUL(head)) + 1
	if len(head) < idBytes+timesBytes {
		return
	}
	milliseconds := head.Skip(idBytes).BE(4)
	var title string
	inner := tag{file: t.file, version: t.version, chapterTitle: &title}
	inner.readFrames(s, body.From(int64(idBytes+timesBytes)))
	t.file.AddChapter(title, av.Seconds(milliseconds, 1000))
}

// timedLyrics writes a SYLT frame as LRC. Where some entries start with a line
// end, the others are syllables that continue a line.
func timedLyrics(text text) string {
	const inMilliseconds, lyricsContent, maxBytes = 2, 1, 1 << 20
	if text.rest.Skip(len("eng")).Byte() != inMilliseconds || text.rest.Byte() > lyricsContent {
		return ""
	}
	text.cut()
	bySyllable := false
	for ahead := text; len(ahead.rest) > 0 && !bySyllable; ahead.rest.Skip(4) {
		bySyllable = startsLine(ahead.next())
	}
	var lrc strings.Builder
	for len(text.rest) > 0 && lrc.Len() < maxBytes {
		words, at := text.next(), text.rest.BE(4)
		if !bySyllable || startsLine(words) || lrc.Len() == 0 {
			fmt.Fprintf(&lrc, "\n[%02d:%02d.%02d]", at/60_000, at/1000%60, at/10%100)
		}
		lrc.WriteString(strings.Trim(words, "\r\n"))
	}
	return lrc.String()
}

func startsLine(words string) bool { return words != "" && (words[0] == '\n' || words[0] == '\r') }

// text is a frame's content after the byte that names its encoding.
type text struct {
	rest av.Fields
	// order is set for UTF-16. Other text is left as it is, because what claims
	// to be Latin-1 is often in another code page.
	order binary.ByteOrder
}

func newText(content av.Fields) text {
	switch content.Byte() {
	case 1:
		return text{content, binary.LittleEndian}
	case 2:
		return text{content, binary.BigEndian}
	}
	return text{rest: content}
}

// cut consumes one string and its terminator.
func (t *text) cut() []byte {
	length, terminator := len(av.BeforeNUL(t.rest)), 1
	if t.order != nil {
		length, terminator = 0, 2
		for length+1 < len(t.rest) && t.rest[length]|t.rest[length+1] != 0 {
			length += 2
		}
	}
	raw := t.rest.Take(length)
	t.rest.Skip(terminator)
	return raw
}

func (t *text) next() string {
	raw := t.cut()
	if t.order == nil {
		return string(raw)
	}
	// Often only the first string of a frame has a byte order mark.
	if bytes.HasPrefix(raw, []byte("\xfe\xff")) {
		t.order = binary.BigEndian
	}
	return charset.UTF16(raw, t.order)
}

func (t text) addRest(tags *av.Tags, field av.Field) {
	for len(t.rest) > 0 && tags.Wants(field) {
		tags.Add(field, t.next())
	}
}
