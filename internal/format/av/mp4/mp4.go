// Package mp4 reads the headers of MP4, M4A, M4B and QuickTime files. It steps
// over sample tables and media, so the cost does not grow with a file's length.
package mp4

import (
	"encoding/binary"
	"fmt"
	"iter"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

// Matches reports whether head is the start of such a file, and not of one of
// the picture formats that use the same boxes.
func Matches(head []byte) bool {
	if len(head) < 12 {
		return false
	}
	switch string(head[4:8]) {
	case "ftyp":
		switch string(head[8:12]) {
		case "heic", "heix", "heim", "heis", "hevc", "mif1", "mif2", "msf1", "avif", "avis", "crx ", "jxl ":
			return false
		}
		return true
	case "moov", "mdat", "wide", "free", "skip", "pnot":
		// Old QuickTime files have no brand. Text can hold these words too, but never after a control code.
		return head[0] < '\t' || string(head[4:8]) == "mdat"
	}
	return false
}

type reader struct {
	*av.File
	timescale uint64
	tracks    []track
	nextIndex int
	// neroChapters is read only if no track holds chapters.
	neroChapters av.Span
}

// Parse reads a file that Matches. Its container is "m4a" if it has no video, and otherwise "mp4" or "mov".
func Parse(f *av.File) error { return (&reader{File: f}).parse() }

func (r *reader) parse() error {
	f := r.File
	isQuickTime := !f.Has(4, "ftyp") || f.Has(8, "qt  ")
	movie := r.find(av.Span{End: f.Size}, "moov")
	if movie.Len() == 0 {
		return format.Damaged("its MP4 index (the moov box) is missing, as happens when a copy or a recording is cut short")
	}
	var extends av.Span
	for name, body := range r.boxes(movie) {
		switch string(name[:]) {
		case "mvhd":
			var ticks uint64
			r.timescale, ticks, _ = timeHeader(r.Head(body, 32))
			f.Facts.DurationSeconds = av.Seconds(ticks, r.timescale)
			f.Recording.Created = creationTime(r.Head(body, 12))
		case "trak":
			r.readTrack(body)
		case "udta":
			r.readUserData(body)
		case "meta":
			r.readMeta(body)
		case "mvex":
			extends = body
		}
	}
	if err := r.addStreams(); err != nil {
		return err
	}
	if extends.Len() > 0 {
		f.Facts.DurationSeconds = max(f.Facts.DurationSeconds, r.fragmentedSeconds(extends, movie.End))
	}
	r.readChapters()
	switch {
	case !f.Facts.HasVideo():
		f.Facts.Container = "m4a"
	case isQuickTime:
		f.Facts.Container = "mov"
	default:
		f.Facts.Container = "mp4"
	}
	return nil
}

func (r *reader) addStreams() error {
	for i := range r.tracks {
		t := &r.tracks[i]
		if t.Kind == "" || t.isStill() || r.holdsChapters(t) {
			continue
		}
		if t.protected {
			return fmt.Errorf("%w: its %s is encrypted", format.ErrProtected, t.Kind)
		}
		for _, other := range r.tracks {
			t.Forced = t.Forced || (t.Kind == format.SubtitleStream && slices.Contains(other.forcedTracks, t.id))
		}
		r.AddStream(t.Stream)
		if t.Kind == format.VideoStream {
			if r.Facts.Width == 0 {
				r.Recording.QuarterTurns = t.quarterTurns
			}
			r.SetDisplaySize(t.width, t.height, t.displayedPixelAspect(), t.quarterTurns%2 == 1)
		}
		if r.Facts.DurationSeconds == 0 {
			r.Facts.DurationSeconds = av.Seconds(t.ticks, t.timescale)
		}
	}
	if len(r.Facts.Streams) == 0 {
		return format.Damaged("its MP4 index lists no audio or video")
	}
	return nil
}

// boxes yields the name and content of each box in span. A box that claims more
// than span has left is cut to fit.
func (r *reader) boxes(span av.Span) iter.Seq2[[4]byte, av.Span] {
	return func(yield func([4]byte, av.Span) bool) {
		for rest := span; ; {
			name, body, ok := r.box(rest)
			if !ok || !yield(name, body) {
				return
			}
			rest.Start = body.End
		}
	}
}

func (r *reader) box(rest av.Span) (name [4]byte, body av.Span, ok bool) {
	const toTheEnd, longLength = 0, 1
	header := r.Head(rest, 16)
	if len(header) < 8 {
		return name, body, false
	}
	length, headerBytes := header.BE(4), uint64(8)
	name = [4]byte(header.Take(4))
	switch length {
	case toTheEnd:
		length = uint64(rest.Len())
	case longLength:
		length, headerBytes = header.BE(8), 16
	}
	body = av.Span{Start: rest.Start + int64(headerBytes), End: rest.Start + int64(min(length, uint64(rest.Len())))}
	return name, body, length >= headerBytes
}

// find follows a path of box names, and returns an empty span if it leads nowhere.
func (r *reader) find(span av.Span, path ...string) av.Span {
	for len(path) > 0 {
		name, body, ok := r.box(span)
		switch {
		case !ok:
			return av.Span{}
		case string(name[:]) == path[0]:
			span, path = body, path[1:]
		default:
			span.Start = body.End
		}
	}
	return span
}

// versioned consumes a box's version and flags; times are wider in version 1.
func versioned(fields *av.Fields) (timeBytes int, flags uint64) {
	version := fields.Byte()
	return 4 + 4*int(min(version, 1)), fields.BE(3)
}

// timeHeader reads the start that the headers of a movie and of a track's media share.
func timeHeader(fields av.Fields) (timescale, ticks uint64, rest av.Fields) {
	timeBytes, _ := versioned(&fields)
	timescale, ticks = fields.Skip(2*timeBytes).BE(4), fields.BE(timeBytes)
	if unknown := ^uint64(0) >> (64 - 8*timeBytes); ticks == unknown {
		ticks = 0
	}
	return timescale, ticks, fields
}

func trackIDs(b []byte) (ids []uint64) {
	for ; len(b) >= 4; b = b[4:] {
		ids = append(ids, uint64(binary.BigEndian.Uint32(b)))
	}
	return ids
}
