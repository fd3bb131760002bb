package mp4

import (
	"fmt"
	"iter"
	"time"

	"github.com/alcove-library/alcove/internal/format/av"
)

// Boxes yields the name and content of each box in span, for the picture formats that use the same boxes.
func Boxes(f *av.File, span av.Span) iter.Seq2[[4]byte, av.Span] {
	return (&reader{File: f}).boxes(span)
}

// Find follows a path of box names, and returns an empty span if it leads nowhere.
func Find(f *av.File, span av.Span, path ...string) av.Span {
	return (&reader{File: f}).find(span, path...)
}

// creationTime reads the start of a movie's header. Programs that know no time write zero, of 1904 or of 1970.
func creationTime(fields av.Fields) time.Time {
	const from1904To1970, tooLate = 2_082_844_800, 1 << 33
	timeBytes, _ := versioned(&fields)
	if seconds := fields.BE(timeBytes); seconds > from1904To1970 && seconds < tooLate {
		return time.Unix(int64(seconds-from1904To1970), 0).UTC()
	}
	return time.Time{}
}

// recordingField returns where the value of a key, or of an older tag, belongs; nil if nowhere.
func (r *reader) recordingField(key []byte) *string {
	switch string(key) {
	case "com.apple.quicktime.creationdate", "\xa9day":
		return &r.Recording.Date
	case "com.samsung.android.utc_offset":
		return &r.Recording.Offset
	case "com.apple.quicktime.location.ISO6709", "location", "\xa9xyz":
		return &r.Recording.Location
	case "com.apple.quicktime.make", "com.android.manufacturer", "\xa9mak":
		return &r.Recording.Make
	case "com.apple.quicktime.model", "com.android.model", "\xa9mod", "CNMN":
		return &r.Recording.Model
	case "com.apple.quicktime.content.identifier":
		return &r.Recording.ContentID
	}
	return nil
}

const maxNoteBytes = 256

func (r *reader) readOlderNote(name [4]byte, body av.Span) {
	if string(name[:]) == "loci" && r.Recording.Location == "" {
		r.Recording.Location = locationOf3GPP(r.Head(body, maxNoteBytes))
	}
	if note := r.recordingField(name[:]); note != nil && *note == "" {
		text := r.Head(body, maxNoteBytes)
		if name[0] == 0xa9 {
			length := int(text.BE(2))
			text = text.Skip(2).Take(length)
		}
		*note = av.Text(text)
	}
}

func locationOf3GPP(fields av.Fields) string {
	const unit = 1 << 16
	placeName := av.BeforeNUL(*fields.Skip(6))
	fields.Skip(len(placeName) + 2)
	longitude, latitude := float64(int32(fields.BE(4)))/unit, float64(int32(fields.BE(4)))/unit
	return fmt.Sprintf("%+09.5f%+010.5f/", latitude, longitude)
}
