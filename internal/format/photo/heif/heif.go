// Package heif reads the table of contents of HEIC and AVIF files: which items
// a file holds, where their bytes lie, and how its picture is to be shown.
package heif

import (
	"bytes"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/mp4"
	"github.com/alcove-library/alcove/internal/format/raster"
)

// A grid has at most 256 tiles a side. What a file lists beyond these bounds is ignored.
const (
	maxItems   = 1 << 17
	maxExtents = 1 << 18
)

// Brand returns "heic" or "avif" for the start of such a file, and otherwise nothing.
func Brand(head []byte) string {
	fields := av.Fields(head)
	length := int(fields.BE(4))
	if string(fields.Take(4)) != "ftyp" {
		return ""
	}
	brands := fields.Take(length - 8)
	switch string(brands[:min(4, len(brands))]) {
	case "avif", "avis":
		return "avif"
	case "heic", "heix", "heim", "heis", "hevc", "mif1", "mif2", "msf1":
		if bytes.Contains(brands, []byte("avif")) {
			return "avif"
		}
		return "heic"
	}
	return ""
}

// File is the contents of one file. It reads through the av.File it was parsed from.
type File struct {
	// Primary is the picture.
	Primary *Item

	source     *av.File
	items      map[uint64]*Item
	inOrder    []*Item
	references av.Span
}

// Item is a picture, a tile of one, or a block of metadata.
type Item struct {
	// Type is "hvc1", "av01", "grid", "Exif", or the media type of a document.
	Type string

	extents    []av.Span
	properties []*property
}

type property struct {
	name [4]byte
	body av.Span
}

// Parse reads a file that has a Brand.
func Parse(source *av.File) (*File, error) {
	f := &File{source: source, items: map[uint64]*Item{}}
	meta := mp4.Find(source, av.Span{End: source.Size}, "meta").From(4)
	source.Head(meta, 64<<10) // one read serves all that follows
	var primary uint64
	for name, body := range mp4.Boxes(source, meta) {
		switch string(name[:]) {
		case "pitm":
			fields := source.Head(body, 8)
			primary = fields.BE(idBytes(&fields, 1))
		case "iinf":
			f.readTypes(body)
		case "iloc":
			f.readLocations(body, mp4.Find(source, meta, "idat").Start)
		case "iprp":
			f.readProperties(body)
		case "iref":
			f.references = body
		}
	}
	if f.Primary = f.items[primary]; f.Primary == nil {
		return nil, format.Damaged("its list of contents is cut short or names no picture")
	}
	return f, nil
}

// idBytes consumes a box's version and flags. Ids and counts are wider from some version on.
func idBytes(fields *av.Fields, wideFrom uint64) int {
	if fields.BE(4)>>24 >= wideFrom {
		return 4
	}
	return 2
}

func (f *File) item(id uint64) *Item {
	item := f.items[id]
	if item == nil {
		if item = new(Item); len(f.items) < maxItems {
			f.items[id], f.inOrder = item, append(f.inOrder, item)
		}
	}
	return item
}

func (f *File) readTypes(list av.Span) {
	head := f.source.Head(list, 4)
	for _, entry := range mp4.Boxes(f.source, list.From(4+int64(idBytes(&head, 1)))) {
		fields := f.source.Head(entry, 256)
		item := f.item(fields.BE(idBytes(&fields, 3)))
		if item.Type = string(fields.Skip(2).Take(4)); item.Type == "mime" {
			item.Type = string(av.BeforeNUL(*fields.Skip(len(av.BeforeNUL(fields)) + 1)))
		}
	}
}

func (f *File) readLocations(list av.Span, inlineData int64) {
	const inline = 1
	fields := av.Fields(f.source.All(list))
	version := fields.BE(4) >> 24
	widths := int(fields.BE(2))
	offsetBytes, lengthBytes, baseBytes, indexBytes := widths>>12, widths>>8&15, widths>>4&15, widths&15
	countBytes, methodBytes := 2, 2
	switch version {
	case 0:
		indexBytes, methodBytes = 0, 0
	case 2:
		countBytes = 4
	}
	extents := 0
	for count := fields.BE(countBytes); count > 0 && len(fields) > 0; count-- {
		item, method := f.item(fields.BE(countBytes)), fields.BE(methodBytes)&15
		base := int64(fields.Skip(2).BE(baseBytes))
		if method == inline {
			base += inlineData
		}
		for range fields.BE(2) {
			start := base + int64(fields.Skip(indexBytes).BE(offsetBytes))
			item.extents = append(item.extents, av.Span{Start: start, End: start + int64(fields.BE(lengthBytes))})
			if extents++; extents > maxExtents {
				return
			}
		}
	}
}

func (f *File) readProperties(span av.Span) {
	var all []property
	for name, body := range mp4.Boxes(f.source, mp4.Find(f.source, span, "ipco")) {
		all = append(all, property{name, body})
	}
	fields := av.Fields(f.source.All(mp4.Find(f.source, span, "ipma")))
	indexBytes := 1
	if len(fields) >= 4 && fields[3]&1 != 0 {
		indexBytes = 2
	}
	width := idBytes(&fields, 1)
	for fields.Skip(4); len(fields) > 0; {
		item, count := f.item(fields.BE(width)), int(fields.Byte())
		item.properties = make([]*property, 0, count)
		for range count {
			// The top bit says only whether a reader must know the property.
			if index := int(fields.BE(indexBytes)) & (1<<(8*indexBytes-1) - 1); index > 0 && index <= len(all) {
				item.properties = append(item.properties, &all[index-1])
			}
		}
	}
}

// Property returns the rest of the first property of that name that starts with prefix.
func (f *File) Property(item *Item, name, prefix string) av.Fields {
	for _, p := range item.properties {
		if string(p.name[:]) == name && f.source.Has(p.body.Start, prefix) {
			return f.source.All(p.body.From(int64(len(prefix))))
		}
	}
	return nil
}

// ColourProfile returns a picture's ICC profile, which a grid may leave to its tiles; nil if it has none.
func (f *File) ColourProfile(item *Item) []byte {
	if tiles := f.Tiles(item); len(tiles) > 0 && f.Property(item, "colr", "") == nil {
		item = tiles[0]
	}
	if profile := f.Property(item, "colr", "prof"); profile != nil {
		return profile
	}
	return f.Property(item, "colr", "rICC")
}

// StoredSize returns the size of a picture before it is cropped and turned.
func (f *File) StoredSize(item *Item) (width, height int) {
	fields := f.Property(item, "ispe", "")
	return int(fields.Skip(4).BE(4)), int(fields.BE(4))
}

// Crop returns the part of a stored picture that is shown.
func (f *File) Crop(item *Item) (left, top, width, height int) {
	storedWidth, storedHeight := f.StoredSize(item)
	fields := f.Property(item, "clap", "")
	var values [4]float64 // width, height, and how far the centre is moved
	for i := range values {
		values[i] = float64(int32(fields.BE(4))) / float64(max(fields.BE(4), 1))
	}
	width, height = int(values[0]), int(values[1])
	left, top = int(float64(storedWidth-width)/2+values[2]), int(float64(storedHeight-height)/2+values[3])
	if width <= 0 || height <= 0 || left < 0 || top < 0 || left+width > storedWidth || top+height > storedHeight {
		return 0, 0, storedWidth, storedHeight
	}
	return left, top, width, height
}

// Orientation returns the turns and mirrorings that the file lists for a picture, and whether it lists any.
func (f *File) Orientation(item *Item) (orientation raster.Orientation, stated bool) {
	orientation = raster.Upright
	for _, p := range item.properties {
		switch string(p.name[:]) {
		case "irot":
			anticlockwise := f.source.Head(p.body, 1)
			orientation, stated = orientation.Turned(-int(anticlockwise.Byte())), true
		case "imir":
			orientation, stated = orientation.Mirrored(), true
			if sideways := f.source.Head(p.body, 1); sideways.Byte()&1 == 0 {
				orientation = orientation.Turned(2)
			}
		}
	}
	return orientation, stated
}

// eachReference visits the links of one kind from an item to others.
func (f *File) eachReference(kind string, visit func(from, to *Item)) {
	head := f.source.Head(f.references, 4)
	width := idBytes(&head, 1)
	for name, body := range mp4.Boxes(f.source, f.references.From(4)) {
		if string(name[:]) != kind {
			continue
		}
		fields := av.Fields(f.source.All(body))
		from := f.items[fields.BE(width)]
		for fields.Skip(2); from != nil && len(fields) >= width; {
			if to := f.items[fields.BE(width)]; to != nil {
				visit(from, to)
			}
		}
	}
}

// Tiles returns the parts of a grid, row by row.
func (f *File) Tiles(grid *Item) (tiles []*Item) {
	f.eachReference("dimg", func(from, to *Item) {
		if from == grid && len(tiles) < maxItems {
			tiles = append(tiles, to)
		}
	})
	return tiles
}

// Thumbnail returns the picture's small copy, or nil.
func (f *File) Thumbnail() (thumbnail *Item) {
	f.eachReference("thmb", func(from, to *Item) {
		if to == f.Primary {
			thumbnail = from
		}
	})
	return thumbnail
}

// Metadata returns where the picture's own block of that type lies. Depth and gain maps have theirs too.
func (f *File) Metadata(itemType string) av.Span {
	ours := map[*Item]bool{}
	f.eachReference("cdsc", func(from, to *Item) { ours[from] = ours[from] || to == f.Primary })
	for _, item := range f.inOrder {
		if isOurs, linked := ours[item]; item.Type == itemType && len(item.extents) > 0 && (isOurs || !linked) {
			return item.extents[0]
		}
	}
	return av.Span{}
}

// Data returns a copy of an item's bytes.
func (f *File) Data(item *Item) (data []byte, err error) {
	for _, extent := range item.extents {
		if extent.Start < 0 || extent.End > f.source.Size {
			return nil, format.Damaged("it is cut short")
		}
		if int64(len(data))+extent.Len() > format.MaxDocumentBytes {
			return nil, format.OverLimit("one part of a picture may hold %d MB", format.MaxDocumentBytes>>20)
		}
		data = append(slices.Grow(data, int(extent.Len())), f.source.All(extent)...)
	}
	return data, nil
}
