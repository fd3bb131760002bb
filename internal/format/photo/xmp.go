package photo

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/markup"
)

func readXMPSidecar(contents []byte) (Facts, error) {
	var x xmp
	if err := x.parse(contents); err != nil {
		return Facts{}, err
	}
	if x.Container, x.Taken = "xmp", x.Taken.or(x.created); !x.Taken.IsZero() {
		x.Taken.Source = FromXMPSidecar
	}
	return x.Facts, nil
}

// xmp gathers what a file's XMP packets say. Taken is the time of capture, and created the file's own.
type xmp struct {
	Facts
	created Moment
	// motion marks a motion photo, whose video starts videoFromEnd bytes before the end of the file.
	motion                    bool
	videoFromEnd, videoLength int64
}

// read takes what it can from a packet within a picture, where a fault costs only the packet.
func (x *xmp) read(packet []byte) {
	// What follows is room for edits: kilobytes of spaces.
	const closing = "</rdf:RDF>"
	if end := bytes.Index(packet, []byte(closing)); end >= 0 {
		packet = packet[:end+len(closing)]
	}
	if len(packet) > 0 {
		_ = x.parse(packet)
	}
}

func (x *xmp) parse(packet []byte) error {
	document, err := markup.Parse(packet)
	if err != nil {
		return err
	}
	root := document.Find("rdf")
	switch {
	case root == nil:
		return format.ErrUnknownFormat
	case root.Unfinished:
		return format.Damaged("it is cut short")
	}
	// A simple property may be written as an attribute or as an element.
	var simple xmpValues
	for description := range root.All("description") {
		for name, value := range description.Attrs() {
			if kept := simple.field(name); kept != nil && *kept == "" {
				*kept = field.Line(value)
			}
		}
		for _, property := range description.Children {
			if kept := simple.field(property.Name); kept == nil {
				x.readStructure(property)
			} else if *kept == "" {
				*kept = preferredText(property)
			}
		}
	}
	x.take(&simple)
	return nil
}

type xmpValues struct {
	title, description, rating, original, dateCreated, createDate, latitude, longitude string
	make, model, lens, exposure, aperture, iso, focalLength, motion, microVideoOffset  string
}

func (v *xmpValues) field(name string) *string {
	switch name {
	case "title":
		return &v.title
	case "description":
		return &v.description
	case "rating":
		return &v.rating
	case "datetimeoriginal":
		return &v.original
	case "datecreated":
		return &v.dateCreated
	case "createdate":
		return &v.createDate
	case "gpslatitude":
		return &v.latitude
	case "gpslongitude":
		return &v.longitude
	case "make":
		return &v.make
	case "model":
		return &v.model
	case "lens", "lensmodel":
		return &v.lens
	case "exposuretime":
		return &v.exposure
	case "fnumber":
		return &v.aperture
	case "isospeedratings", "photographicsensitivity":
		return &v.iso
	case "focallength":
		return &v.focalLength
	case "motionphoto", "microvideo":
		return &v.motion
	case "microvideooffset":
		return &v.microVideoOffset
	}
	return nil
}

func (x *xmp) take(v *xmpValues) {
	x.fillFrom(&Facts{
		Title: v.title, Description: caption(v.description), Rating: rating(fraction(v.rating)),
		Taken:    parseMoment(v.original, FromCamera).or(parseMoment(v.dateCreated, FromCamera)),
		Position: positionAt(coordinate(v.latitude), coordinate(v.longitude)),
		Make:     v.make, Model: v.model, Lens: v.lens,
		ExposureSeconds: measure(fraction(v.exposure)), Aperture: measure(fraction(v.aperture)),
		ISO: int(measure(fraction(v.iso))), FocalLengthMM: measure(fraction(v.focalLength)),
	})
	x.created = x.created.or(parseMoment(v.createDate, FromCamera))
	x.motion = x.motion || v.motion == "1"
	if length := byteCount(v.microVideoOffset); x.videoFromEnd == 0 {
		x.videoFromEnd, x.videoLength = length, length
	}
}

func (x *xmp) readStructure(property *markup.Element) {
	switch property.Name {
	case "subject":
		x.Keywords = addItems(x.Keywords, property)
	case "personinimage":
		x.People = addItems(x.People, property)
	case "regions": // the Metadata Working Group's, which also mark pets, barcodes and the point of focus
		for _, region := range items(property.Find("regionlist")) {
			if kind := member(region, "type"); kind == "" || strings.EqualFold(kind, "face") {
				x.People = addNames(x.People, member(region, "name"))
			}
		}
	case "regioninfo": // Microsoft's
		for _, region := range items(property.Find("regions")) {
			x.People = addNames(x.People, member(region, "persondisplayname"))
		}
	case "directory": // Google's list of what follows the picture, in order
		for _, entry := range items(property) {
			part := cmp.Or(entry.Find("item"), entry)
			length := byteCount(member(part, "length"))
			if member(part, "semantic") == "MotionPhoto" {
				x.videoFromEnd, x.videoLength = length, length
			} else if x.videoFromEnd > 0 {
				x.videoFromEnd += length
			}
		}
	}
}

// items returns the members of a property that is a list.
func items(property *markup.Element) []*markup.Element {
	if list := cmp.Or(property.Child("bag"), property.Child("seq"), property.Child("alt")); list != nil {
		return list.Children
	}
	return nil
}

func addItems(names []string, property *markup.Element) []string {
	if len(property.Children) == 0 {
		return addNames(names, property.Text())
	}
	for _, item := range items(property) {
		names = addNames(names, item.Text())
	}
	return names
}

// preferredText returns a property's text or, of several, the one for any language, else the first.
func preferredText(property *markup.Element) string {
	choices := items(property)
	for _, choice := range choices {
		if choice.Attr("lang") == "x-default" {
			return choice.Text()
		}
	}
	if len(choices) > 0 {
		return choices[0].Text()
	}
	return property.Text()
}

// member returns one field of a structure, in whichever of RDF's ways it is written.
func member(structure *markup.Element, name string) string {
	inner := structure.Child("description")
	return cmp.Or(structure.Attr(name), structure.Value(name), inner.Attr(name), inner.Value(name))
}

// fraction reads "9/5" or "1.8"; NaN if text is neither.
func fraction(text string) float64 {
	above, below, _ := strings.Cut(text, "/")
	return decimal(above) / decimal(cmp.Or(below, "1"))
}

func decimal(text string) float64 {
	if text != "" {
		if value, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
			return value
		}
	}
	return math.NaN()
}

func byteCount(text string) int64 {
	if count := decimal(text); count > 0 && count < 1<<40 {
		return int64(count)
	}
	return 0
}

// coordinate reads "34,47.847N", "34,47,50.8N" or "-34.79745".
func coordinate(text string) (degrees float64) {
	unit := 1.0
	for part := range strings.SplitSeq(strings.TrimRight(text, "NSEW"), ",") {
		degrees, unit = degrees+decimal(part)/unit, unit*60
	}
	if strings.HasSuffix(text, "S") || strings.HasSuffix(text, "W") {
		return -math.Abs(degrees)
	}
	return degrees
}
