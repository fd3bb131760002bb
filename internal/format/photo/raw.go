package photo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/mp4"
)

const panasonicMagic = "IIU\x00"

var tiffMagics = []string{"II*\x00", "MM\x00*", panasonicMagic}

const (
	tagPanasonicTop     = 0x0004
	tagPanasonicLeft    = 0x0005
	tagPanasonicBottom  = 0x0006
	tagPanasonicRight   = 0x0007
	tagPanasonicPreview = 0x002e
	tagSubfileType      = 0x00fe
	tagWidth            = 0x0100
	tagHeight           = 0x0101
	tagCompression      = 0x0103
	tagPhotometric      = 0x0106
	tagStripOffsets     = 0x0111
	tagStripLengths     = 0x0117
	tagSubDirectories   = 0x014a
	tagJPEGOffset       = 0x0201
	tagJPEGLength       = 0x0202
	tagXMP              = 0x02bc
	tagIPTC             = 0x83bb
	tagProfile          = 0x8773
	tagDNGVersion       = 0xc612
	tagCropSize         = 0xc620
)

// directory is one of the pictures that a TIFF-like file holds.
type directory struct {
	width, height int
	// reduced marks a smaller copy, or a mask.
	reduced bool
	// sensor marks undeveloped data.
	sensor   bool
	dng      bool
	jpegs    []av.Span
	children []int64
}

// readTIFF reads a TIFF file, or one of the RAW formats that are laid out as one.
func (r *reader) readTIFF() {
	const maxDirectories = 32
	f := &r.facts
	t, first := openTIFF(&r.Source, av.Span{End: r.Size})
	r.exif.readMain(&t, first)
	var all []directory
	for offsets := []int64{first}; len(all) < min(len(offsets), maxDirectories); {
		offset := offsets[len(all)]
		d := r.readDirectory(&t, offset)
		all = append(all, d)
		for _, further := range append(d.children, t.next(offset)) {
			if further != 0 && !slices.Contains(offsets, further) {
				offsets = append(offsets, further)
			}
		}
	}

	sensor := slices.IndexFunc(all, func(d directory) bool { return d.sensor && !d.reduced })
	if f.Container = r.tiffContainer(all[0].dng, sensor >= 0); f.Container == "tiff" {
		f.Width, f.Height = all[0].width, all[0].height
		return
	}
	var jpegs []av.Span
	for _, d := range all {
		jpegs = append(jpegs, d.jpegs...)
	}
	r.choosePreview(jpegs)
	if f.Container == "rw2" {
		r.readPreviewMetadata()
	}
	if sensor >= 0 {
		f.Width, f.Height = all[sensor].width, all[sensor].height
	} else {
		r.preferStatedSize()
	}
}

func (r *reader) tiffContainer(dng, hasSensorData bool) string {
	switch maker := strings.ToUpper(r.exif.Make); {
	case dng:
		return "dng"
	case r.Has(8, "CR\x02"):
		return "cr2"
	case r.Has(0, panasonicMagic):
		return "rw2"
	case !hasSensorData:
		return "tiff"
	case strings.HasPrefix(maker, "NIKON"):
		return "nef"
	case strings.HasPrefix(maker, "SONY"):
		return "arw"
	case strings.HasPrefix(maker, "PENTAX"), strings.HasPrefix(maker, "RICOH"):
		return "pef"
	}
	return "raw"
}

func (r *reader) readDirectory(t *tiff, offset int64) (d directory) {
	const (
		oldJPEG, newJPEG, sonyPacked = 6, 7, 32767
		colourFilters, linearRaw     = 32803, 34892
		maxChildren                  = 8
	)
	var strip, jpeg Section
	var compression int64
	var edges [4]int
	for e := range t.entries(offset) {
		switch e.tag {
		case tagSubfileType:
			d.reduced = e.whole(0) != 0
		case tagWidth:
			d.width = int(e.whole(0))
		case tagHeight:
			d.height = int(e.whole(0))
		case tagCropSize: // comes after the two above, and leaves out the sensor's blind margin
			d.width, d.height = cmp.Or(int(e.whole(0)), d.width), cmp.Or(int(e.whole(1)), d.height)
		case tagCompression:
			compression = e.whole(0)
		case tagPhotometric:
			d.sensor = e.whole(0) == colourFilters || e.whole(0) == linearRaw
		case tagStripOffsets:
			if e.count == 1 {
				strip.Offset = e.whole(0)
			}
		case tagStripLengths:
			if e.count == 1 {
				strip.Length = e.whole(0)
			}
		case tagJPEGOffset:
			jpeg.Offset = e.whole(0)
		case tagJPEGLength:
			jpeg.Length = e.whole(0)
		case tagPanasonicTop, tagPanasonicLeft, tagPanasonicBottom, tagPanasonicRight:
			edges[e.tag-tagPanasonicTop] = int(e.whole(0))
		case tagPanasonicPreview:
			d.jpegs = append(d.jpegs, e.place())
		case tagSubDirectories:
			for i := range min(e.count, maxChildren) {
				d.children = append(d.children, e.whole(i))
			}
		case tagDNGVersion:
			d.dng = true
		case tagXMP:
			r.xmp.read(e.bytes(format.MaxDocumentBytes + 1))
		case tagProfile:
			r.addToProfile(func() []byte { return e.bytes(format.MaxDocumentBytes) })
		case tagIPTC:
			r.readIPTC(e.bytes(format.MaxDocumentBytes + 1))
		}
	}
	if edges[2] > edges[0] && edges[3] > edges[1] && r.Has(0, panasonicMagic) {
		d.sensor, d.width, d.height = true, edges[3]-edges[1], edges[2]-edges[0]
	}
	d.sensor = d.sensor || compression == sonyPacked
	if d.jpegs = append(d.jpegs, jpeg.span()); !d.sensor && (compression == oldJPEG || compression == newJPEG) {
		d.jpegs = append(d.jpegs, strip.span())
	}
	return d
}

func (s Section) span() av.Span { return av.Span{Start: s.Offset, End: s.Offset + s.Length} }

func sectionOf(span av.Span) Section { return Section{span.Start, span.Len()} }

// choosePreview marks the file as RAW, and takes its largest ordinary JPEG, with that one's size.
// Sensor data is often a JPEG too, but of the lossless kind, and a mask is a grey one.
func (r *reader) choosePreview(candidates []av.Span) {
	const progressive = 0xc2
	f := &r.facts
	f.Raw = true
	inColour := false
	for _, jpeg := range candidates {
		if jpeg.Len() == 0 || jpeg.End > r.Size || !r.Has(jpeg.Start, jpegMagic) {
			continue
		}
		for marker, frame := range r.jpegSegments(jpeg) {
			if !isFrameMarker(marker) {
				continue
			}
			width, height := r.frameSize(frame)
			coloured := r.Has(frame.Start+5, "\x03")
			if marker <= progressive && ((coloured && !inColour) || (coloured == inColour && width*height > f.Width*f.Height)) {
				f.Preview, f.Width, f.Height, inColour = sectionOf(jpeg), width, height, coloured
			}
			break
		}
	}
}

// readPreviewMetadata serves the formats that keep their EXIF within the preview.
func (r *reader) readPreviewMetadata() { r.readJPEGHeader(r.facts.Preview.span()) }

// preferStatedSize replaces the preview's size by the full picture's, where EXIF gives that.
func (r *reader) preferStatedSize() {
	if r.exif.Width > r.facts.Width && r.exif.Height > r.facts.Height {
		r.facts.Width, r.facts.Height = r.exif.Width, r.exif.Height
	}
}

// readRAF reads Fujifilm's format, whose header points at a JPEG and at a list of the sensor's measures.
func (r *reader) readRAF() {
	const pointersAt, tagCroppedSize, maxMeasuresBytes = 84, 0x111, 256
	r.facts.Container = "raf"
	pointers := av.Fields(r.Bytes(pointersAt, 12))
	preview, measuresAt := Section{int64(pointers.BE(4)), int64(pointers.BE(4))}, int64(pointers.BE(4))
	r.choosePreview([]av.Span{preview.span()})
	r.readPreviewMetadata()
	for measures := av.Fields(r.Bytes(measuresAt+4, maxMeasuresBytes)); len(measures) > 0; {
		tag, length := measures.BE(2), int(measures.BE(2))
		if value := av.Fields(measures.Take(length)); tag == tagCroppedSize {
			r.exif.Height, r.exif.Width = int(value.BE(2)), int(value.BE(2))
		}
	}
	r.preferStatedSize()
}

// The boxes of a CR3 file that are known by a UUID.
const (
	canonMetadata = "\x85\xc0\xb6\x87\x82\x0f\x11\xe0\x81\x11\xf4\xce\x46\x2b\x6a\x48"
	canonPreview  = "\xea\xf4\x2b\x5e\x1c\x98\x4b\x88\xb9\xfb\xb7\xdc\x40\x6e\x4d\x16"
	xmpBox        = "\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8\x9c\x71\x99\x94\x91\xe3\xaf\xac"
)

// readCR3 reads Canon's newer format: an MP4 file whose first track is one full-sized JPEG.
func (r *reader) readCR3() {
	r.facts.Container = "cr3"
	var jpegs []av.Span
	for name, body := range mp4.Boxes(r.File, av.Span{End: r.Size}) {
		switch {
		case string(name[:]) == "moov":
			jpegs = append(jpegs, r.firstSample(mp4.Find(r.File, body, "trak", "mdia", "minf", "stbl")))
			if metadata := mp4.Find(r.File, body, "uuid"); r.Has(metadata.Start, canonMetadata) {
				r.readCanonMetadata(metadata.From(16))
			}
		case r.Has(body.Start, canonPreview):
			jpegs = append(jpegs, mp4.Find(r.File, body.From(24), "PRVW").From(16))
		case r.Has(body.Start, xmpBox):
			r.xmp.read(r.All(body.From(16)))
		}
	}
	r.choosePreview(jpegs)
	r.preferStatedSize()
}

func (r *reader) readCanonMetadata(span av.Span) {
	for name, body := range mp4.Boxes(r.File, span) {
		switch t, first := openTIFF(&r.Source, body); string(name[:]) {
		case "CMT1":
			r.exif.readMain(&t, first)
		case "CMT2":
			r.exif.readDetails(&t, first)
		case "CMT4":
			r.exif.readGPS(&t, first)
		}
	}
}

func (r *reader) firstSample(table av.Span) av.Span {
	sizes := r.Head(mp4.Find(r.File, table, "stsz"), 16)
	length := cmp.Or(sizes.Skip(4).BE(4), sizes.Skip(4).BE(4))
	offsets := r.Head(mp4.Find(r.File, table, "co64"), 16)
	return Section{int64(offsets.Skip(8).BE(8)), int64(length)}.span()
}
