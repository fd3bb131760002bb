package photo

import (
	"bytes"
	"iter"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/charset"
	"github.com/alcove-library/alcove/internal/format/field"
)

const (
	jpegMagic     = "\xff\xd8\xff"
	exifPrefix    = "Exif\x00"
	xmpPrefix     = "http://ns.adobe.com/xap/1.0/\x00"
	profilePrefix = "ICC_PROFILE\x00"

	markerEXIF      = 0xe1
	markerProfile   = 0xe2
	markerPhotoshop = 0xed
)

// jpegSegments yields the marker and content of each segment before the pixels.
func (r *reader) jpegSegments(jpeg av.Span) iter.Seq2[byte, av.Span] {
	const startOfScan, endOfImage, maxStrayBytes = 0xda, 0xd9, 64 << 10
	return func(yield func(byte, av.Span) bool) {
		for rest, stray := jpeg.From(2), 0; stray < maxStrayBytes; {
			header := r.Head(rest, 4)
			if len(header) < 4 {
				return
			}
			// Decoders step over padding, and over what a careless editor leaves between segments.
			if header[0] != 0xff || header[1] == 0xff || header[1] == 0 {
				rest.Start, stray = rest.Start+1, stray+1
				continue
			}
			marker := header[1]
			body := av.Span{Start: rest.Start + 4, End: min(rest.Start+2+int64(header.Skip(2).BE(2)), rest.End)}
			if marker == startOfScan || marker == endOfImage || !yield(marker, body) {
				return
			}
			rest.Start = body.End
		}
	}
}

func isFrameMarker(marker byte) bool {
	return marker&0xf0 == 0xc0 && marker != 0xc4 && marker != 0xc8 && marker != 0xcc
}

func (r *reader) frameSize(frame av.Span) (width, height int) {
	fields := r.Head(frame, 5)
	height = int(fields.Skip(1).BE(2))
	return int(fields.BE(2)), height
}

func (r *reader) readJPEG() error {
	r.facts.Container = "jpg"
	if r.facts.Width, r.facts.Height = r.readJPEGHeader(av.Span{End: r.Size}); r.facts.Width == 0 {
		return format.Damaged("it is cut short before its picture begins")
	}
	r.findMotionInJPEG()
	return nil
}

// readJPEGHeader reads the metadata of a JPEG, which may lie within another file, and returns its size.
func (r *reader) readJPEGHeader(jpeg av.Span) (width, height int) {
	for marker, body := range r.jpegSegments(jpeg) {
		switch {
		case isFrameMarker(marker) && width == 0:
			width, height = r.frameSize(body)
		case marker == markerEXIF && r.Has(body.Start, exifPrefix):
			r.readEXIF(body)
		case marker == markerEXIF && r.Has(body.Start, xmpPrefix):
			r.xmp.read(r.All(body.From(int64(len(xmpPrefix)))))
		case marker == markerProfile && r.Has(body.Start, profilePrefix):
			r.addToProfile(func() []byte { return r.All(body.From(int64(len(profilePrefix)) + 2)) })
		case marker == markerPhotoshop:
			if _, resource, found := bytes.Cut(r.All(body), []byte("8BIM\x04\x04")); found {
				fields := av.Fields(resource)
				nameBytes := int(fields.Byte()) | 1
				length := int(fields.Skip(nameBytes).BE(4))
				r.readIPTC(fields.Take(length))
			}
		}
	}
	return width, height
}

// readIPTC reads the captions and keywords that Picasa and older programs wrote.
func (r *reader) readIPTC(fields av.Fields) {
	const title, keyword, day, timeOfDay, description = 0x205, 0x219, 0x237, 0x23c, 0x278
	var date, clock string
	for fields.Byte() == 0x1c {
		dataSet, length := fields.BE(2), int(fields.BE(2))
		switch value := fields.Take(length); dataSet {
		case title:
			r.iptc.Title = field.Line(charset.Decode(value))
		case keyword:
			r.iptc.Keywords = addNames(r.iptc.Keywords, charset.Decode(value))
		case day:
			date = string(value)
		case timeOfDay:
			clock = string(value)
		case description:
			r.iptc.Description = caption(charset.Decode(value))
		}
	}
	// Programs fill in +0000 where they know no offset.
	r.iptc.Taken = parseMoment(date+"T"+clock[:min(len(clock), 6)], FromCamera)
}
