// Package photo reads photos and home videos: when, where and with what each was
// taken, and who and what is in it. It also reads their sidecars and names,
// settles the whole into one set of facts, and knows which files of a folder
// belong together. Package render draws them.
//
// A format is told by its content. Only headers are read, a few pages at most
// for an ordinary photo, and no process is started.
package photo

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/raster"
)

// Facts is what a photo, a home video or a sidecar says. A zero field means that
// it is silent. Text is valid UTF-8 and trimmed.
type Facts struct {
	// Container is the format found in the bytes, by its usual extension: "jpg", "heic", "nef", "mov".
	Container string
	// MIMEType is never one that a browser would run.
	MIMEType string
	// Raw marks a camera's undeveloped picture, which is shown by its Preview.
	Raw bool
	// Width and Height are pixels as displayed.
	Width, Height int
	// Orientation is already allowed for in Width and Height, and by package render.
	Orientation raster.Orientation

	Taken    Moment
	Position *Position

	Make, Model, Lens string
	ExposureSeconds   float64
	// Aperture is the f-number.
	Aperture      float64
	ISO           int
	FocalLengthMM float64

	Title, Description string
	Keywords, People   []string
	// Rating is 1 to 5 stars, or -1 for a picture marked as rejected.
	Rating int
	// Favorite and Archived come only from a Takeout sidecar.
	Favorite, Archived bool

	// ContentID is Apple's identifier, which the two halves of a Live Photo share.
	ContentID string
	// Motion is the video within a motion photo: a whole MP4 file.
	Motion Section
	// Preview is the largest JPEG within a RAW file. It is stored unturned, like the picture.
	Preview Section

	// DurationSeconds and Streams are a video's.
	DurationSeconds float64
	Streams         []format.Stream
}

// IsVideo reports whether the file is a video rather than a picture.
func (f *Facts) IsVideo() bool { return len(f.Streams) > 0 }

// Position is a place on Earth, in degrees north and east. It is never 0,0,
// which is what a camera writes when it has no fix.
type Position struct{ Latitude, Longitude float64 }

func positionAt(latitude, longitude float64) *Position {
	if math.Abs(latitude) <= 90 && math.Abs(longitude) <= 180 && (latitude != 0 || longitude != 0) {
		return &Position{latitude, longitude}
	}
	return nil
}

// Section is a part of a file. One of no Length is absent.
type Section struct{ Offset, Length int64 }

// In returns the section's bytes.
func (s Section) In(file io.ReaderAt) *io.SectionReader {
	return io.NewSectionReader(file, s.Offset, s.Length)
}

// maxNames bounds the keywords, and the people, of one picture.
const maxNames = 1000

// addNames adds each of names once, whatever its letter case.
func addNames(list []string, names ...string) []string {
	for _, name := range names {
		name = field.Line(name)
		if name != "" && len(list) < maxNames && !slices.ContainsFunc(list, func(had string) bool { return strings.EqualFold(had, name) }) {
			list = append(list, name)
		}
	}
	return list
}

// fillFrom takes from weaker what f does not say about the picture's making and subject.
func (f *Facts) fillFrom(weaker *Facts) {
	f.Taken = f.Taken.or(weaker.Taken)
	f.Position = cmp.Or(f.Position, weaker.Position)
	f.Make, f.Model, f.Lens = cmp.Or(f.Make, weaker.Make), cmp.Or(f.Model, weaker.Model), cmp.Or(f.Lens, weaker.Lens)
	f.ExposureSeconds, f.Aperture = cmp.Or(f.ExposureSeconds, weaker.ExposureSeconds), cmp.Or(f.Aperture, weaker.Aperture)
	f.ISO, f.FocalLengthMM = cmp.Or(f.ISO, weaker.ISO), cmp.Or(f.FocalLengthMM, weaker.FocalLengthMM)
	f.Title, f.Description = cmp.Or(f.Title, weaker.Title), cmp.Or(f.Description, weaker.Description)
	f.Keywords, f.People = addNames(slices.Clip(f.Keywords), weaker.Keywords...), addNames(slices.Clip(f.People), weaker.People...)
	f.Rating = cmp.Or(f.Rating, weaker.Rating)
	f.Favorite, f.Archived = f.Favorite || weaker.Favorite, f.Archived || weaker.Archived
	f.ContentID = cmp.Or(f.ContentID, weaker.ContentID)
}

// overruleWith lets a person's edits, such as a sidecar holds, replace what f says.
func (f *Facts) overruleWith(edits Facts) {
	edits.fillFrom(f)
	edits.Container, edits.MIMEType, edits.Raw = f.Container, f.MIMEType, f.Raw
	edits.Width, edits.Height, edits.Orientation = f.Width, f.Height, f.Orientation
	edits.Motion, edits.Preview, edits.DurationSeconds, edits.Streams = f.Motion, f.Preview, f.DurationSeconds, f.Streams
	*f = edits
}

// caption drops what cameras write where a person has written nothing.
func caption(text string) string {
	text = field.Paragraphs(text)
	upper := strings.ToUpper(text)
	if upper == text && (strings.HasSuffix(text, "DIGITAL CAMERA") || strings.HasPrefix(text, `DCIM\`) || strings.HasPrefix(text, "DCIM/")) {
		return ""
	}
	switch upper {
	case "SONY DSC", "DEFAULT", "SAMSUNG", "SAMSUNG CAMERA PICTURES", "<DIGIMAX>", "EXIF_JPEG_PICTURE", "EXIF_JPEG_420", "SDR", "HDR", "DAV", "MDE", "COF", "OZNOR":
		return ""
	}
	return text
}

// measure returns a quantity if it is one that a camera could have.
func measure(value float64) float64 {
	if value > 0 && value < 1e7 {
		return value
	}
	return 0
}

func rating(stars float64) int {
	if stars >= -1 && stars <= 5 {
		return int(stars)
	}
	return 0
}
