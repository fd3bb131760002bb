package mp4

import (
	"bytes"
	"cmp"
	"math"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/language"
)

type track struct {
	format.Stream
	id                 uint64
	timescale, ticks   uint64
	sampleTable, edits av.Span
	// chapterTracks and forcedTracks are the ids of tracks that serve this one.
	chapterTracks, forcedTracks []uint64
	protected                   bool
	// samples is counted only for tracks of JPEG or PNG pictures.
	samples uint64

	width, height int
	// The shape of a pixel can be stated three times over.
	statedAspect, codecAspect, frameAspect float64
	quarterTurns                           int
}

// isStill tells covers and slides, which audio files keep as tracks, from Motion JPEG.
func (t *track) isStill() bool {
	return (t.Codec == "mjpeg" || t.Codec == "png") && t.samples > 0 &&
		(t.samples == 1 || float64(t.samples) < av.Seconds(t.ticks, t.timescale)/2)
}

func (t *track) displayedPixelAspect() float64 {
	const roundingError = 0.005
	fromFrame := t.frameAspect * float64(t.height) / float64(max(t.width, 1))
	if math.Abs(fromFrame-1) < roundingError {
		fromFrame = 0
	}
	return cmp.Or(t.statedAspect, fromFrame, t.codecAspect)
}

func (r *reader) readTrack(span av.Span) {
	t := track{Stream: format.Stream{Index: r.nextIndex}}
	for name, body := range r.boxes(span) {
		switch string(name[:]) {
		case "tkhd":
			t.readHeader(r.Head(body, 96))
		case "mdia":
			r.readMedia(&t, body)
		case "edts":
			t.edits = r.find(body, "elst")
		case "tref":
			t.chapterTracks = trackIDs(r.Head(r.find(body, "chap"), 32))
			t.forcedTracks = trackIDs(r.Head(r.find(body, "forc"), 32))
		case "udta":
			r.readTrackLabels(&t, body)
		}
	}
	if r.nextIndex++; len(r.tracks) < av.MaxStreams {
		r.tracks = append(r.tracks, t)
	}
}

func (t *track) readHeader(fields av.Fields) {
	const enabled = 1
	timeBytes, flags := versioned(&fields)
	t.Default = flags&enabled != 0
	t.id = fields.Skip(2 * timeBytes).BE(4)
	fields.Skip(4 + timeBytes + 16)
	// The first row of the matrix says where the picture's x axis points.
	along, across := float64(int32(fields.BE(4))), float64(int32(fields.BE(4)))
	t.quarterTurns = int(math.Round(math.Atan2(across, along)/(math.Pi/2))) & 3
	if width, height := fields.Skip(28).BE(4), fields.BE(4); height > 0 {
		t.frameAspect = float64(width) / float64(height)
	}
}

func (r *reader) readMedia(t *track, span av.Span) {
	for name, body := range r.boxes(span) {
		switch string(name[:]) {
		case "mdhd":
			var rest av.Fields
			t.timescale, t.ticks, rest = timeHeader(r.Head(body, 36))
			t.Language = cmp.Or(t.Language, packedLanguage(rest))
		case "elng":
			t.Language = language.Primary(string(r.Head(body.From(4), 32)))
		case "hdlr":
			switch string(r.Head(body.From(8), 4)) {
			case "vide":
				t.Kind = format.VideoStream
			case "soun":
				t.Kind = format.AudioStream
			case "sbtl", "subt", "text", "subp", "clcp":
				t.Kind = format.SubtitleStream
			}
		case "minf":
			t.sampleTable = r.find(body, "stbl")
		}
	}
	if name, entry, ok := r.box(r.find(t.sampleTable, "stsd").From(8)); ok {
		r.readSampleEntry(t, name, entry)
	} else {
		t.Kind = ""
	}
	if t.Codec == "mjpeg" || t.Codec == "png" {
		sizes := r.Head(r.find(t.sampleTable, "stsz"), 12)
		t.samples = sizes.Skip(8).BE(4)
	}
}

func (r *reader) readTrackLabels(t *track, span av.Span) {
	for name, body := range r.boxes(span) {
		switch label := r.Head(body, 256); string(name[:]) {
		case "name":
			t.Title = av.Text(label)
		case "titl":
			t.Title = cmp.Or(t.Title, av.Text(*label.Skip(6)))
		case "kind":
			t.Commentary = t.Commentary || bytes.Contains(label, []byte("\x00commentary"))
			t.Forced = t.Forced || bytes.Contains(label, []byte("\x00forced-subtitle"))
		}
	}
}

// macLanguages is the start of the list by which QuickTime numbers languages.
const macLanguages = "en fr de it nl sv es da pt no he ja ar fi el is mt tr hr zh ur hi th ko lt pl hu et lv se fo fa ru zh "

// packedLanguage reads three letters of five bits each, or QuickTime's number.
func packedLanguage(fields av.Fields) string {
	if len(fields) < 2 {
		return ""
	}
	code := fields.BE(2)
	if at := int(code) * 3; at < len(macLanguages) {
		return macLanguages[at : at+2]
	}
	return language.Primary(string([]byte{byte(code>>10&31) + 0x60, byte(code>>5&31) + 0x60, byte(code&31) + 0x60}))
}
