package photo

import (
	"cmp"
	"encoding/binary"
	"math"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/raster"
)

// exif gathers what a file's EXIF directories say. Its Width and Height are EXIF's idea of the stored size.
type exif struct {
	Facts
	orientation         raster.Orientation
	original, digitized Moment
	gpsTime             time.Time
	editedAt, editedIn  string
}

const (
	tagDescription  = 0x010e
	tagMake         = 0x010f
	tagModel        = 0x0110
	tagOrientation  = 0x0112
	tagEdited       = 0x0132
	tagRating       = 0x4746
	tagExposure     = 0x829a
	tagAperture     = 0x829d
	tagDetails      = 0x8769
	tagGPS          = 0x8825
	tagISO          = 0x8827
	tagOriginal     = 0x9003
	tagDigitized    = 0x9004
	tagEditedIn     = 0x9010
	tagOriginalIn   = 0x9011
	tagDigitizedIn  = 0x9012
	tagFocalLength  = 0x920a
	tagMakerNote    = 0x927c
	tagOriginalSub  = 0x9291
	tagDigitizedSub = 0x9292
	tagWindowsTitle = 0x9c9b
	tagWindowsTags  = 0x9c9e
	tagPixelWidth   = 0xa002
	tagPixelHeight  = 0xa003
	tagLens         = 0xa434
)

func (r *reader) readEXIF(block av.Span) { r.exif.read(&r.Source, block) }

func (x *exif) read(source *av.Source, block av.Span) {
	if source.Has(block.Start, exifPrefix) {
		block = block.From(6)
	}
	t, first := openTIFF(source, block)
	x.readMain(&t, first)
}

func (x *exif) edited() Moment { return parseMoment(x.editedAt, FromLastEdit).atOffset(x.editedIn) }

func (x *exif) bySamsung() bool { return strings.EqualFold(x.Make, "samsung") }

func (x *exif) readMain(t *tiff, offset int64) {
	var details, gps int64
	for e := range t.entries(offset) {
		switch e.tag {
		case tagDescription:
			x.Description = caption(e.rawText())
		case tagMake:
			x.Make = e.text()
		case tagModel:
			x.Model = e.text()
		case tagOrientation:
			if value := e.whole(0); value <= 8 {
				x.orientation = cmp.Or(x.orientation, raster.Orientation(value))
			}
		case tagEdited:
			x.editedAt = e.text()
		case tagOriginal: // where some RAW files keep it
			x.original = parseMoment(e.text(), FromCamera)
		case tagRating:
			x.Rating = rating(e.number(0))
		case tagWindowsTitle:
			x.Title = e.wideText()
		case tagWindowsTags:
			x.Keywords = addNames(x.Keywords, strings.Split(e.wideText(), ";")...)
		case tagDetails:
			details = e.whole(0)
		case tagGPS:
			gps = e.whole(0)
		}
	}
	x.readDetails(t, details)
	x.readGPS(t, gps)
}

func (x *exif) readDetails(t *tiff, offset int64) {
	var original, digitized struct{ time, subSeconds, offset string }
	for e := range t.entries(offset) {
		switch e.tag {
		case tagExposure:
			x.ExposureSeconds = measure(e.number(0))
		case tagAperture:
			x.Aperture = measure(e.number(0))
		case tagISO:
			x.ISO = int(measure(e.number(0)))
		case tagFocalLength:
			x.FocalLengthMM = measure(e.number(0))
		case tagLens:
			x.Lens = strings.TrimSpace(strings.Trim(e.text(), "-")) // dashes stand for a lens that does not name itself
		case tagOriginal:
			original.time = e.text()
		case tagOriginalSub:
			original.subSeconds = e.text()
		case tagOriginalIn:
			original.offset = e.text()
		case tagDigitized:
			digitized.time = e.text()
		case tagDigitizedSub:
			digitized.subSeconds = e.text()
		case tagDigitizedIn:
			digitized.offset = e.text()
		case tagEditedIn:
			x.editedIn = e.text()
		case tagPixelWidth:
			x.Width = int(e.whole(0))
		case tagPixelHeight:
			x.Height = int(e.whole(0))
		case tagMakerNote:
			if x.Make == "Apple" {
				x.readAppleNote(t.source, e.place())
			}
		}
	}
	// The offset of the last edit is the editing computer's, unless the camera was the last to write.
	if x.editedAt == "" || x.editedAt == original.time {
		original.offset = cmp.Or(original.offset, x.editedIn)
	}
	x.original = parseMoment(original.time+"."+original.subSeconds, FromCamera).atOffset(original.offset).or(x.original)
	x.digitized = parseMoment(digitized.time+"."+digitized.subSeconds, FromCamera).atOffset(digitized.offset).or(x.digitized)
}

func (x *exif) readAppleNote(source *av.Source, note av.Span) {
	const directoryAt, tagContentID = 14, 0x11
	if !source.Has(note.Start, "Apple iOS\x00") {
		return
	}
	t := tiff{source, note, binary.BigEndian}
	for e := range t.entries(directoryAt) {
		if e.tag == tagContentID {
			x.ContentID = e.text()
		}
	}
}

func (x *exif) readGPS(t *tiff, offset int64) {
	const tagNorthOrSouth, tagLatitude, tagEastOrWest, tagLongitude, tagHour, tagDay = 1, 2, 3, 4, 7, 29
	latitude, longitude, hour := math.NaN(), math.NaN(), math.NaN()
	var south, west bool
	var day Moment
	for e := range t.entries(offset) {
		switch e.tag {
		case tagNorthOrSouth:
			south = e.inline[0] == 'S'
		case tagLatitude:
			latitude = e.sexagesimal()
		case tagEastOrWest:
			west = e.inline[0] == 'W'
		case tagLongitude:
			longitude = e.sexagesimal()
		case tagHour:
			hour = e.sexagesimal()
		case tagDay:
			day = parseMoment(e.text(), FromCamera)
		}
	}
	if south {
		latitude = -math.Abs(latitude)
	}
	if west {
		longitude = -math.Abs(longitude)
	}
	x.Position = cmp.Or(positionAt(latitude, longitude), x.Position)
	if !day.IsZero() && hour > 0 && hour < 24 {
		x.gpsTime = day.Time.Truncate(24 * time.Hour).Add(time.Duration(hour * float64(time.Hour)))
	}
}
