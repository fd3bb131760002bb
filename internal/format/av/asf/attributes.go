package asf

import (
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/format/av"
)

// The types of value that are not numbers.
const (
	textValue  = 0
	bytesValue = 1
)

func (r *reader) readDescription(body av.Span) {
	fields := av.Fields(r.All(body))
	lengths := av.Fields(fields.Take(10))
	for _, field := range [...]av.Field{av.Title, av.Artist, av.Ignored, av.Comment} {
		r.Tags.Add(field, wideText(fields.Take(int(lengths.LE(2)))))
	}
}

// readAttributes reads named values. The older object puts each name before its
// type and length; the newer ones put it after, and can name a stream.
func (r *reader) readAttributes(body av.Span, nameFirst bool) {
	for rest := body.From(2); rest.Len() > 0; {
		header := r.Head(rest, 12)
		if len(header) < 6 {
			return
		}
		var name av.Span
		var streamNumber, valueType, valueBytes uint64
		if nameFirst {
			name = av.Span{Start: rest.Start + 2, End: rest.Start + 2 + int64(header.LE(2))}
			header = r.Bytes(name.End, 4)
			valueType, valueBytes, rest.Start = header.LE(2), header.LE(2), name.End+4
		} else {
			streamNumber = header.Skip(2).LE(2) & 0x7f
			name = av.Span{Start: rest.Start + 12, End: rest.Start + 12 + int64(header.LE(2))}
			valueType, valueBytes, rest.Start = header.LE(2), header.LE(4), name.End
		}
		value := av.Span{Start: rest.Start, End: rest.Start + int64(valueBytes)}
		if value.End > rest.End {
			return
		}
		rest.Start = value.End
		r.readAttribute(wideText(r.Head(name, 128)), &r.streams[streamNumber], valueType, value)
	}
}

func (r *reader) readAttribute(name string, s *stream, valueType uint64, value av.Span) {
	number := func() uint64 {
		fields := r.Head(value, 8)
		return fields.LE(len(fields))
	}
	field := av.FieldNamed(strings.TrimPrefix(name, "WM/"))
	if field == av.Author {
		field = av.Artist
	}
	switch {
	case name == "WM/Picture":
		r.readPicture(value)
	case name == "AspectRatioX":
		s.aspectX = number()
	case name == "AspectRatioY":
		s.aspectY = number()
	case name == "WM/Track" || !r.Tags.Wants(field): // That one counts from zero; WM/TrackNumber supersedes it.
	case valueType == textValue:
		r.Tags.Add(field, wideText(r.All(value)))
	case valueType != bytesValue:
		r.Tags.Add(field, strconv.FormatUint(number(), 10))
	}
}

func (r *reader) readPicture(value av.Span) {
	head := r.Head(value, 1024)
	rest := head
	rank := av.RankOfPictureType(uint32(rest.Byte()))
	rest.Skip(4)
	rest.Skip(wideLength(rest) + 2) // media type
	rest.Skip(wideLength(rest) + 2) // description
	r.OfferPictureAt(rank, &r.Source, value.From(int64(len(head)-len(rest))))
	r.nextIndex++ // ffmpeg counts a picture as a stream.
}
