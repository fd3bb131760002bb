package mp4

import (
	"bytes"
	"encoding/binary"
	"strconv"

	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/charset"
)

// readUserData reads Apple's item list, and then QuickTime's older tags to fill its gaps.
func (r *reader) readUserData(span av.Span) {
	r.readMeta(r.find(span, "meta"))
	for name, body := range r.boxes(span) {
		r.readOlderNote(name, body)
		if string(name[:]) == "chpl" {
			r.neroChapters = body
		} else if field := FieldOfItem(name); name[0] == 0xa9 && r.Tags.Wants(field) {
			fields := av.Fields(r.All(body))
			length := int(fields.BE(2))
			r.Tags.AddList(field, fields.Skip(2).Take(length))
		}
	}
	r.Tags.NextBlock()
}

func (r *reader) readMeta(span av.Span) {
	// MP4's meta box starts with a version; QuickTime's does not.
	if r.Has(span.Start, "\x00\x00\x00\x00") {
		span = span.From(4)
	}
	var keys []av.Field
	var notes []*string
	for _, key := range r.boxes(r.find(span, "keys").From(8)) {
		keys = append(keys, av.FieldNamed(bytes.TrimPrefix(r.Head(key, 64), []byte("com.apple.quicktime."))))
		notes = append(notes, r.recordingField(r.Head(key, 64)))
	}
	for name, item := range r.boxes(r.find(span, "ilst")) {
		field, note := FieldOfItem(name), r.recordingField(name[:])
		if number := uint64(binary.BigEndian.Uint32(name[:])); number > 0 && number <= uint64(len(keys)) {
			field, note = keys[number-1], notes[number-1]
		}
		// A key is the camera's fullest word, so it replaces an older tag.
		if note != nil && (*note == "" || name[0] == 0) {
			*note = av.Text(r.Head(r.find(item, "data").From(8), maxNoteBytes))
		}
		if field != av.Ignored || string(name[:]) == "covr" || string(name[:]) == "----" {
			r.readItem(name, field, item)
		}
	}
	r.Tags.NextBlock()
}

func (r *reader) readItem(name [4]byte, field av.Field, item av.Span) {
	for part, body := range r.boxes(item) {
		switch {
		case string(part[:]) == "name" && string(name[:]) == "----":
			field = av.FieldNamed([]byte(r.Head(body.From(4), 64)))
		case string(part[:]) != "data" || r.isCutShort(body):
		case string(name[:]) == "covr":
			r.OfferPictureAt(av.FrontCover, &r.Source, body.From(8))
			r.nextIndex++ // ffmpeg counts a picture as a stream.
		case r.Tags.Wants(field):
			r.addValue(name, field, r.All(body))
		}
	}
}

// isCutShort reports whether the file ends before the box with this content claims to.
func (r *reader) isCutShort(body av.Span) bool {
	if body.End < r.Size {
		return false
	}
	length := av.Fields(r.Bytes(body.Start-8, 4))
	return int64(length.BE(4)) > body.Len()+8
}

func (r *reader) addValue(name [4]byte, field av.Field, data av.Fields) {
	const implicit, utf16Text, signed, unsigned = 0, 2, 21, 22
	valueType := data.BE(4)
	data.Skip(4)
	addNumber := func(number uint64) { r.Tags.Add(field, strconv.FormatUint(number, 10)) }
	switch item := string(name[:]); {
	case item == "trkn" || item == "disk":
		if number := data.Skip(2).BE(2); number > 0 {
			addNumber(number)
		}
	case item == "gnre":
		if number := data.BE(2); number > 0 {
			addNumber(number - 1)
		}
	case valueType == signed || valueType == unsigned || (valueType == implicit && len(data) > 0 && len(data) <= 8 && data[0] < ' '):
		addNumber(data.BE(len(data)))
	case valueType == utf16Text:
		r.Tags.Add(field, charset.UTF16(data, binary.BigEndian))
	default:
		r.Tags.AddList(field, data)
	}
}

// FieldOfItem gives the meaning of an item of Apple's list that has a name of its own.
func FieldOfItem(name [4]byte) av.Field {
	switch string(name[:]) {
	case "\xa9nam":
		return av.Title
	case "sonm":
		return av.SortTitle
	case "\xa9alb":
		return av.Album
	case "\xa9ART":
		return av.Artist
	case "aART":
		return av.AlbumArtist
	case "\xa9wrt", "\xa9com":
		return av.Composer
	case "\xa9aut":
		return av.Author
	case "\xa9nrt":
		return av.Narrator
	case "\xa9dir":
		return av.Director
	case "\xa9prd":
		return av.Producer
	case "\xa9pub":
		return av.Publisher
	case "\xa9day":
		return av.Date
	case "\xa9gen", "gnre":
		return av.Genre
	case "trkn":
		return av.Track
	case "disk":
		return av.Disc
	case "cpil":
		return av.Compilation
	case "ldes":
		return av.LongDescription
	case "desc", "\xa9des":
		return av.Description
	case "\xa9cmt":
		return av.Comment
	case "\xa9lyr":
		return av.Lyrics
	case "\xa9mvn":
		return av.Movement
	case "\xa9mvi":
		return av.MovementNumber
	case "tvsh":
		return av.Show
	case "tvsn":
		return av.Season
	case "tves":
		return av.Episode
	case "stik":
		return av.MediaKind
	case "rtng":
		return av.Advisory
	case "CDEK":
		return av.ASIN
	}
	return av.Ignored
}
