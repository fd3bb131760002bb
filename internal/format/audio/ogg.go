package audio

import (
	"bytes"
	"io"
	"sort"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/codec"
)

const (
	oggHeaderBytes  = 27
	oggMaxPageBytes = oggHeaderBytes + 255 + 255*255
	opusSampleRate  = 48000
)

// oggStream is the audio stream of an Ogg file.
type oggStream struct {
	format.Stream
	serial uint64
	// commentsMark precedes the comments in the second packet.
	commentsMark string
	// preSkip counts the samples that a decoder drops at the start.
	preSkip int64
}

func parseOgg(f *av.File, offset int64) error {
	packets := oggPackets{file: f, next: offset}
	var stream oggStream
	// Every stream opens with a page of its own before any continues.
	for index := 0; packets.turnPage() && packets.opensStream; index++ {
		head := f.Bytes(packets.body, 64)
		if bytes.HasPrefix(head, []byte("\x80theora")) || bytes.HasPrefix(head, []byte("\x01video")) {
			return format.ErrUnknownFormat
		}
		if stream.Codec == "" {
			stream = identifyOggStream(head)
			stream.Kind, stream.Index, stream.serial = format.AudioStream, index, packets.pageSerial
		}
		offset = packets.next
	}
	switch {
	case offset > f.Size || packets.next == 0:
		return format.Damaged("it ends inside its Ogg header")
	case stream.Codec == "":
		return format.ErrUnknownFormat
	}
	if f.Facts.Container = "ogg"; stream.Codec == "opus" {
		f.Facts.Container = "opus"
	}
	f.AddStream(stream.Stream)
	stream.readTags(f, &oggPackets{file: f, next: offset, serial: stream.serial})
	f.Facts.DurationSeconds = av.Seconds(max(lastGranule(f, stream.serial)-stream.preSkip, 0), stream.SampleRate)
	return nil
}

func identifyOggStream(head av.Fields) (s oggStream) {
	switch {
	case bytes.HasPrefix(head, []byte("\x01vorbis")):
		s.Codec, s.commentsMark = "vorbis", "\x03vorbis"
		s.Channels, s.SampleRate = int(head.Skip(11).Byte()), int(head.LE(4))
	case bytes.HasPrefix(head, []byte("OpusHead")):
		s.Codec, s.commentsMark, s.SampleRate = "opus", "OpusTags", opusSampleRate
		s.Channels, s.preSkip = int(head.Skip(9).Byte()), int64(head.LE(2))
	case bytes.HasPrefix(head, []byte("\x7fFLAC")):
		s.Stream, _ = codec.FLACInfo(*head.Skip(17))
	case bytes.HasPrefix(head, []byte("Speex   ")):
		s.Codec = "speex"
		s.SampleRate, s.Channels = int(head.Skip(36).LE(4)), int(head.Skip(8).LE(4))
	}
	return s
}

func (s *oggStream) readTags(f *av.File, packets *oggPackets) {
	packet := packets.packet()
	if s.Codec != "flac" {
		if s.commentsMark == "" || packet.Has(0, s.commentsMark) {
			readComments(f, packet, av.Span{Start: int64(len(s.commentsMark)), End: packet.Size})
		}
		return
	}
	const maxBlocks = 128
	for range maxBlocks {
		if _, last := readFLACBlock(f, packet, 0); last {
			return
		}
		packet = packets.packet()
	}
}

// lastGranule returns the sample count on the stream's last page, looking a
// little way back from the end first, and then as far as pages can reach.
func lastGranule(f *av.File, serial uint64) int64 {
	for _, reach := range [...]int64{8 << 10, 2 * oggMaxPageBytes} {
		tail := f.Bytes(max(f.Size-reach, 0), reach)
		for end := len(tail); end > 0; {
			if end = bytes.LastIndex(tail[:end], []byte("OggS\x00")); end < 0 {
				break
			}
			header := av.Fields(tail[end:])
			if granule := int64(header.Skip(6).LE(8)); len(header) >= 4 && header.LE(4) == serial && granule >= 0 {
				return granule
			}
		}
	}
	return 0
}

// oggPackets finds the packets of one stream by reading page headers alone.
type oggPackets struct {
	file   *av.File
	serial uint64
	// next is the offset of the following page; body, that of this page's unread segments.
	next, body  int64
	pageSerial  uint64
	opensStream bool
	segments    []byte
	header      [oggHeaderBytes + 255]byte
}

func (p *oggPackets) turnPage() bool {
	const firstPage = 2
	header := av.Fields(p.header[:p.file.ReadInto(p.header[:], p.next)])
	if len(header) < oggHeaderBytes || string(header.Take(4)) != "OggS" || !p.file.Admit(int64(len(p.header))) {
		return false
	}
	p.opensStream, p.pageSerial = header.Skip(1).Byte()&firstPage != 0, header.Skip(8).LE(4)
	count := int(header.Skip(8).Byte())
	p.segments = header.Take(count)
	p.body = p.next + oggHeaderBytes + int64(count)
	p.next = p.body
	for _, length := range p.segments {
		p.next += int64(length)
	}
	return true
}

// packet returns the next packet, or as much of it as the file holds.
func (p *oggPackets) packet() *av.Source {
	joined := &joinedSpans{file: p.file}
	for more := true; more; {
		if len(p.segments) == 0 || p.pageSerial != p.serial {
			more = p.turnPage()
			continue
		}
		length := int64(p.segments[0])
		joined.add(av.Span{Start: p.body, End: min(p.body+length, p.file.Size)})
		p.segments, p.body, more = p.segments[1:], p.body+length, length == 255
		if joined.size > format.MaxDocumentBytes {
			p.file.Fail(av.ErrTagTooLarge())
			break
		}
	}
	return p.file.View(joined, joined.size)
}

// joinedSpans reads scattered parts of a file as if they were one.
type joinedSpans struct {
	file  *av.File
	parts []joinedPart
	size  int64
}

type joinedPart struct {
	av.Span
	// joinedEnd is where the part ends in the joined whole.
	joinedEnd int64
}

func (j *joinedSpans) add(span av.Span) {
	if span.Len() == 0 {
		return
	}
	j.size += span.Len()
	if last := len(j.parts) - 1; last >= 0 && j.parts[last].End == span.Start {
		span.Start, j.parts = j.parts[last].Start, j.parts[:last]
	}
	j.parts = append(j.parts, joinedPart{span, j.size})
}

// ReadAt leaves a failure of the disk to the file, which has recorded it.
func (j *joinedSpans) ReadAt(p []byte, offset int64) (n int, err error) {
	first := sort.Search(len(j.parts), func(i int) bool { return j.parts[i].joinedEnd > offset })
	for _, part := range j.parts[first:] {
		left := part.joinedEnd - offset - int64(n)
		piece := p[n : n+int(min(left, int64(len(p)-n)))]
		got := j.file.ReadInto(piece, part.End-left)
		if n += got; n == len(p) {
			return n, nil
		}
		if got < len(piece) {
			break
		}
	}
	return n, io.EOF
}
