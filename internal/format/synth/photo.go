package synth

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format/raster"
)

// Photo is an invented photograph. What is left zero is not recorded.
type Photo struct {
	// Picture is how the photo looks once upright. Without one, it is Width by
	// Height (64 by 48) pixels of Colour (grey).
	Picture       image.Image
	Width, Height int
	Colour        color.Color
	// Orientation is recorded, and the pixels are stored so as to need it.
	Orientation raster.Orientation

	// Taken is recorded as its own clock reads. Its offset from UTC is recorded only WithOffset.
	Taken      time.Time
	WithOffset bool
	// WithGPSTime records Taken in UTC too, as a GPS receiver does.
	WithGPSTime         bool
	Latitude, Longitude float64

	Make, Model, Lens       string
	ExposureSeconds         float64
	Aperture, FocalLengthMM float64
	ISO                     int
	// ContentID is recorded as an iPhone records it, and sets Make to Apple.
	ContentID string

	Title, Description string
	Keywords, People   []string
	Rating             int
	// Motion is an MP4 file to carry, as a Google motion photo does.
	Motion []byte
}

// JPEG returns the photo as a file.
func (p Photo) JPEG() []byte {
	picture := p.Picture
	if picture == nil {
		picture = Plain(cmp.Or(p.Width, 64), cmp.Or(p.Height, 48), cmp.Or[color.Color](p.Colour, color.Gray{0x80}))
	}
	if p.Orientation > raster.Upright {
		// Every orientation undoes itself but the two quarter turns, which undo each other.
		undo := cmp.Or(map[raster.Orientation]raster.Orientation{6: 8, 8: 6}[p.Orientation], p.Orientation)
		picture = undo.Apply(raster.Shrink(picture, math.MaxUint16))
	}
	var pixels bytes.Buffer
	must(jpeg.Encode(&pixels, picture, &jpeg.Options{Quality: 85}))
	return p.Tag(pixels.Bytes())
}

// Tag returns a JPEG file with the photo's metadata added, and its pixels as they are.
// Tagging one picture many times is the quick way to a large library.
func (p Photo) Tag(file []byte) []byte {
	segment := func(prefix string, body []byte) []byte {
		if len(body) == 0 {
			return nil
		}
		length := 2 + len(prefix) + len(body)
		if length > math.MaxUint16 {
			panic("synth: a JPEG segment holds 64 KB")
		}
		return slices.Concat([]byte{0xff, 0xe1, byte(length >> 8), byte(length)}, []byte(prefix), body)
	}
	return slices.Concat(file[:2], segment("Exif\x00\x00", p.EXIF()), segment("http://ns.adobe.com/xap/1.0/\x00", p.XMP()), file[2:], p.Motion)
}

// EXIF returns the photo's EXIF block.
func (p Photo) EXIF() []byte {
	var main, details, gps exifDirectory
	if p.ContentID != "" {
		p.Make = "Apple"
	}
	main.text(0x010f, p.Make)
	main.text(0x0110, p.Model)
	main.short(0x0112, int(p.Orientation))
	details.fractions(0x829a, p.ExposureSeconds)
	details.fractions(0x829d, p.Aperture)
	details.short(0x8827, p.ISO)
	details.fractions(0x920a, p.FocalLengthMM)
	details.text(0xa434, p.Lens)
	if p.ContentID != "" {
		var note exifDirectory
		note.text(0x11, p.ContentID)
		body := note.appendTo([]byte("Apple iOS\x00\x00\x01MM"))
		details = append(details, exifEntry{0x927c, 7, len(body), body})
	}
	if !p.Taken.IsZero() {
		details.text(0x9003, p.Taken.Format("2006:01:02 15:04:05"))
		details.text(0x9291, strings.TrimPrefix(p.Taken.Format(".999"), "."))
	}
	if p.WithOffset {
		details.text(0x9011, p.Taken.Format("-07:00"))
	}
	if p.Latitude != 0 || p.Longitude != 0 {
		gps.text(1, map[bool]string{false: "N", true: "S"}[p.Latitude < 0])
		gps.fractions(2, math.Abs(p.Latitude), 0, 0)
		gps.text(3, map[bool]string{false: "E", true: "W"}[p.Longitude < 0])
		gps.fractions(4, math.Abs(p.Longitude), 0, 0)
	}
	if utc := p.Taken.UTC(); p.WithGPSTime {
		gps.fractions(7, float64(utc.Hour()), float64(utc.Minute()), float64(utc.Second()))
		gps.text(29, utc.Format("2006:01:02"))
	}

	// The first directory is written last, when the places of the others are known.
	block := []byte("MM\x00*\x00\x00\x00\x00")
	for i, directory := range []exifDirectory{details, gps} {
		if len(directory) > 0 {
			main = append(main, exifEntry{[]uint16{0x8769, 0x8825}[i], 4, 1, binary.BigEndian.AppendUint32(nil, uint32(len(block)))})
			block = directory.appendTo(block)
		}
	}
	if len(main) == 0 {
		return nil
	}
	binary.BigEndian.PutUint32(block[4:], uint32(len(block)))
	return main.appendTo(block)
}

type exifEntry struct {
	tag, valueType uint16
	count          int
	value          []byte
}

type exifDirectory []exifEntry

func (d *exifDirectory) text(tag uint16, text string) {
	if text != "" {
		*d = append(*d, exifEntry{tag, 2, len(text) + 1, []byte(text + "\x00")})
	}
}

func (d *exifDirectory) short(tag uint16, value int) {
	if value != 0 {
		*d = append(*d, exifEntry{tag, 3, 1, binary.BigEndian.AppendUint16(nil, uint16(value))})
	}
}

func (d *exifDirectory) fractions(tag uint16, values ...float64) {
	const parts = 1_000_000
	if len(values) == 1 && values[0] == 0 {
		return
	}
	var b []byte
	for _, value := range values {
		b = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(b, uint32(math.Round(value*parts))), parts)
	}
	*d = append(*d, exifEntry{tag, 5, len(values), b})
}

func (d exifDirectory) appendTo(block []byte) []byte {
	slices.SortFunc(d, func(a, b exifEntry) int { return cmp.Compare(a.tag, b.tag) })
	order, valuesAt := binary.BigEndian, len(block)+2+12*len(d)+4
	var values []byte
	block = order.AppendUint16(block, uint16(len(d)))
	for _, e := range d {
		block = order.AppendUint32(order.AppendUint16(order.AppendUint16(block, e.tag), e.valueType), uint32(e.count))
		if len(e.value) <= 4 {
			block = append(append(block, e.value...), make([]byte, 4-len(e.value))...)
		} else {
			block = order.AppendUint32(block, uint32(valuesAt+len(values)))
			values = append(append(values, e.value...), make([]byte, len(e.value)%2)...)
		}
	}
	return append(order.AppendUint32(block, 0), values...)
}

// XMP returns a packet of the photo's title, description, keywords, people and rating, which also serves as a sidecar.
func (p Photo) XMP() []byte {
	var b strings.Builder
	list := func(property, kind, item string, values ...string) {
		if len(values) == 0 || values[0] == "" {
			return
		}
		fmt.Fprintf(&b, "<%s><rdf:%s>", property, kind)
		for _, value := range values {
			fmt.Fprintf(&b, "<%s>%s</rdf:li>", item, html.EscapeString(value))
		}
		fmt.Fprintf(&b, "</rdf:%s></%s>", kind, property)
	}
	list("dc:title", "Alt", `rdf:li xml:lang="x-default"`, p.Title)
	list("dc:description", "Alt", `rdf:li xml:lang="x-default"`, p.Description)
	list("dc:subject", "Bag", "rdf:li", p.Keywords...)
	list("Iptc4xmpExt:PersonInImage", "Bag", "rdf:li", p.People...)
	if p.Rating != 0 {
		fmt.Fprintf(&b, "<xmp:Rating>%d</xmp:Rating>", p.Rating)
	}
	if len(p.Motion) > 0 {
		fmt.Fprintf(&b, "<GCamera:MicroVideo>1</GCamera:MicroVideo><GCamera:MicroVideoOffset>%d</GCamera:MicroVideoOffset>", len(p.Motion))
	}
	if b.Len() == 0 {
		return nil
	}
	return []byte(`<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">` +
		`<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/" ` +
		`xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" xmlns:GCamera="http://ns.google.com/photos/1.0/camera/">` +
		b.String() + `</rdf:Description></rdf:RDF></x:xmpmeta>`)
}
