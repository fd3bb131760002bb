// Package asf reads the header of Windows Media files, WMA and WMV alike.
package asf

import (
	"encoding/binary"
	"fmt"
	"iter"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/riff"
	"github.com/alcove-library/alcove/internal/format/charset"
	"github.com/alcove-library/alcove/internal/format/language"
)

// Magic opens every ASF file.
const Magic = "\x30\x26\xb2\x75\x8e\x66\xcf\x11"

// Objects are named by GUIDs, which their first four bytes tell apart.
const (
	fileProperties     = 0x8cabdca1
	streamProperties   = 0xb7dc0791
	headerExtension    = 0x5fbf03b5
	contentDescription = 0x75b22633
	extendedContent    = 0xd2d0a440
	metadata           = 0xc5f8cbea
	metadataLibrary    = 0x44231c94
	extendedStream     = 0x14e6a5cb
	languageList       = 0x7c4346a9
	markers            = 0xf487cd01
	encryption         = 0x2211b3fb
	extendedEncryption = 0x298ae614
	audioMedia         = 0xf8699e40
	videoMedia         = 0xbc19efc0
)

const ticksPerSecond = 10_000_000

type reader struct {
	*av.File
	// prerollSeconds is added to every time in the file.
	prerollSeconds float64
	languages      []string
	// streams is indexed by the seven-bit stream number.
	streams   [128]stream
	order     []uint64
	nextIndex int
	protected bool
}

type stream struct {
	format.Stream
	width, height    int
	aspectX, aspectY uint64
	// language is one more than a place in the language list.
	language int
}

// Parse reads a file that starts with Magic. Its container is "wmv" if it has video, and otherwise "wma".
func Parse(f *av.File) error {
	head := av.Fields(f.Bytes(0, 30))
	length := head.Skip(16).LE(8)
	if length > format.MaxDocumentBytes {
		return av.ErrTagTooLarge()
	}
	if length == 0 || int64(length) > f.Size {
		return format.Damaged("it ends inside its Windows Media header")
	}
	r := reader{File: f}
	for id, body := range r.objects(av.Span{Start: 30, End: int64(length)}) {
		if id != headerExtension {
			r.readObject(id, body)
			continue
		}
		for id, body := range r.objects(body.From(22)) {
			r.readObject(id, body)
		}
	}
	if r.protected {
		return fmt.Errorf("%w: it uses Windows Media DRM", format.ErrProtected)
	}
	return r.finish()
}

func (r *reader) finish() error {
	for _, number := range r.order {
		s := r.streams[number]
		if s.language > 0 && s.language <= len(r.languages) {
			s.Language = r.languages[s.language-1]
		}
		r.AddStream(s.Stream)
		r.SetDisplaySize(s.width, s.height, float64(s.aspectX)/float64(max(s.aspectY, 1)), false)
	}
	for i, chapter := range r.Facts.Chapters {
		r.Facts.Chapters[i].StartSeconds = max(chapter.StartSeconds-r.prerollSeconds, 0)
	}
	if len(r.order) == 0 {
		return format.Damaged("its Windows Media header lists no audio or video")
	}
	if r.Facts.Container = "wma"; r.Facts.HasVideo() {
		r.Facts.Container = "wmv"
	}
	return nil
}

func (r *reader) objects(span av.Span) iter.Seq2[uint64, av.Span] {
	const headerBytes = 24
	return func(yield func(uint64, av.Span) bool) {
		for rest := span; ; {
			header := r.Head(rest, headerBytes)
			id, length := header.LE(4), int64(header.Skip(12).LE(8))
			if length < headerBytes || length > rest.Len() || !yield(id, av.Span{Start: rest.Start + headerBytes, End: rest.Start + length}) {
				return
			}
			rest.Start += length
		}
	}
}

func (r *reader) readObject(id uint64, body av.Span) {
	switch id {
	case fileProperties:
		const broadcast = 1
		fields := r.Head(body, 68)
		ticks := fields.Skip(40).LE(8)
		if r.prerollSeconds = av.Seconds(fields.Skip(8).LE(8), 1000); fields.LE(4)&broadcast == 0 {
			r.Facts.DurationSeconds = av.Seconds(ticks, ticksPerSecond) - r.prerollSeconds
		}
	case streamProperties:
		r.readStream(body)
	case extendedStream:
		r.readExtendedStream(body)
	case languageList:
		fields := r.Head(body, 4096)
		r.languages = nil
		for count := fields.LE(2); count > 0 && len(fields) > 0; count-- {
			r.languages = append(r.languages, language.Primary(wideText(fields.Take(int(fields.Byte())))))
		}
	case contentDescription:
		r.readDescription(body)
	case extendedContent, metadata, metadataLibrary:
		r.readAttributes(body, id == extendedContent)
	case markers:
		r.readMarkers(r.All(body))
	case encryption, extendedEncryption:
		r.protected = true
	}
}

func (r *reader) readStream(body av.Span) {
	fields := r.Head(body, 128)
	media, number := fields.LE(4), fields.Skip(44).LE(2)&0x7f
	fields.Skip(4)
	s := &r.streams[number]
	if s.Kind != "" {
		return
	}
	switch media {
	case audioMedia:
		s.Stream, _ = riff.AudioFormat(fields)
	case videoMedia:
		s.Kind = format.VideoStream
		s.Codec, s.width, s.height = riff.VideoFormat(*fields.Skip(11))
	}
	s.Index = r.nextIndex
	if r.nextIndex++; s.Kind != "" {
		r.order = append(r.order, number)
	}
}

// readExtendedStream takes a stream's language, and the stream itself where it is described only here.
func (r *reader) readExtendedStream(body av.Span) {
	fields := r.All(body)
	rest := av.Fields(fields)
	number := rest.Skip(48).LE(2) & 0x7f
	r.streams[number].language = int(rest.LE(2)) + 1
	names, extensions := rest.Skip(8).LE(2), rest.LE(2)
	for ; names > 0 && len(rest) > 0; names-- {
		rest.Skip(int(rest.Skip(2).LE(2)))
	}
	for ; extensions > 0 && len(rest) > 0; extensions-- {
		rest.Skip(int(rest.Skip(18).LE(4)))
	}
	for id, inner := range r.objects(body.From(int64(len(fields) - len(rest)))) {
		if id == streamProperties {
			r.readStream(inner)
		}
	}
}

func (r *reader) readMarkers(fields av.Fields) {
	count := min(fields.Skip(16).LE(4), av.MaxChapters)
	fields.Skip(int(fields.Skip(2).LE(2)))
	for ; count > 0 && len(fields) > 0; count-- {
		ticks := fields.Skip(8).LE(8)
		r.AddChapter(wideText(fields.Take(2*int(fields.Skip(10).LE(4)))), av.Seconds(ticks, ticksPerSecond))
	}
}

// wideText decodes UTF-16 up to its terminator.
func wideText(b []byte) string {
	return charset.UTF16(b[:wideLength(b)], binary.LittleEndian)
}

func wideLength(b []byte) (length int) {
	for length+1 < len(b) && b[length]|b[length+1] != 0 {
		length += 2
	}
	return length
}
