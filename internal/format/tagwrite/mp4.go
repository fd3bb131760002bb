package tagwrite

import (
	"bytes"
	"math"
	"slices"
	"sort"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/source"
)

const (
	boxHeaderBytes = 8
	maxBoxes       = 100_000

	errFragmented Refusal = "It is a fragmented MP4, in which every part points at the others."
)

// mp4File is a row of boxes. Only the index (moov) is rewritten: its list of
// tags, and the places that it gives for the media, if those lie after it.
type mp4File struct {
	size int64
	// others are the outermost boxes, but for the index.
	others  []av.Span
	indexAt av.Span
	index   *box
	items   tagList
}

// box is a box of the index. One that is opened has children, between head and tail; any other has only a head.
type box struct {
	name       string
	head, tail []byte
	children   []*box
}

// boxHeader reads the start of a box that has at most room bytes.
func boxHeader(b av.Fields, room int64) (name string, headerBytes, length int64, ok bool) {
	const toTheEnd, longLength = 0, 1
	length, headerBytes = int64(b.BE(4)), boxHeaderBytes
	name = string(b.Take(4))
	switch length {
	case toTheEnd:
		length = room
	case longLength:
		length, headerBytes = int64(b.BE(8)), 2*boxHeaderBytes
	}
	return name, headerBytes, length, length >= headerBytes && length <= room
}

func parseMP4(file *source.File, facts *format.Facts) (layout, error) {
	m := &mp4File{size: file.Size(), items: tagList{isVideo: facts.HasVideo()}}
	for offset := int64(0); m.size-offset >= boxHeaderBytes; {
		name, headerBytes, length, ok := boxHeader(file.Bytes(offset, 2*boxHeaderBytes), m.size-offset)
		whole := av.Span{Start: offset, End: offset + length}
		switch offset = whole.End; {
		case name == "moof" || name == "sidx":
			return nil, errFragmented
		case !ok || len(m.others) > maxBoxes || name == "moov" && m.index != nil:
			return nil, errCutShort
		case name == "meta" && bytes.Contains(file.Bytes(whole.Start, min(length, copyBytes)), []byte("iloc")):
			return nil, Refusal("It holds items that point at places in the file.")
		case name != "moov":
			m.others = append(m.others, whole)
		case length > format.MaxDocumentBytes:
			return nil, format.OverLimit("its index is larger than %d MB", format.MaxDocumentBytes>>20)
		default:
			var err error
			m.indexAt = whole
			if m.index, err = parseBox("", name, file.Bytes(whole.Start+headerBytes, length-headerBytes)); err != nil {
				return nil, err
			}
		}
	}
	if m.index == nil {
		return nil, errCutShort
	}
	if err := m.checkChunks(); err != nil {
		return nil, err
	}
	return m, m.readItems()
}

// parseBox opens only the boxes that lead to the tags or to the places of the media.
func parseBox(parent, name string, body av.Fields) (*box, error) {
	b := &box{name: name}
	switch parent + "/" + name {
	case "moov/mvex":
		return nil, errFragmented
	case "stbl/saio":
		return nil, Refusal("Its index points at extra data that a larger tag would move.")
	case "udta/meta":
		if bytes.HasPrefix(body, []byte{0, 0, 0, 0}) { // QuickTime's has no version
			b.head = body.Take(4)
		}
	case "/moov", "moov/trak", "trak/mdia", "mdia/minf", "minf/stbl", "moov/udta", "meta/ilst":
	default:
		b.head = body
		return b, nil
	}
	for len(body) >= boxHeaderBytes && len(bytes.TrimLeft(body[:boxHeaderBytes], "\x00")) > 0 {
		inner, headerBytes, length, ok := boxHeader(body, int64(len(body)))
		if !ok || len(b.children) > maxBoxes {
			return nil, errCutShort
		}
		child, err := parseBox(name, inner, body.Take(int(length))[headerBytes:])
		if err != nil {
			return nil, err
		}
		b.children = append(b.children, child)
	}
	b.tail = body
	return b, nil
}

// find follows a path of names, and returns nil if it leads nowhere.
func (b *box) find(path ...string) *box {
	for _, name := range path {
		i := slices.IndexFunc(b.children, func(child *box) bool { return child.name == name })
		if i < 0 {
			return nil
		}
		b = b.children[i]
	}
	return b
}

// clone copies the tree, but not its bytes.
func (b *box) clone() *box {
	copied := *b
	copied.children = make([]*box, len(b.children))
	for i, child := range b.children {
		copied.children[i] = child.clone()
	}
	return &copied
}

func (b *box) length() int64 {
	length := int64(boxHeaderBytes + len(b.head) + len(b.tail))
	for _, child := range b.children {
		length += child.length()
	}
	return length
}

func (b *box) write(planned pieces) pieces {
	planned = planned.add(append(bigEndian(4, b.length()), b.name...)).add(b.head)
	for _, child := range b.children {
		planned = child.write(planned)
	}
	return planned.add(b.tail)
}

// chunkTables returns the boxes that list where each run of samples lies in the file.
func (b *box) chunkTables() (tables []*box) {
	for _, child := range b.children {
		if b.isChunkTable(child) {
			tables = append(tables, child)
		}
		tables = append(tables, child.chunkTables()...)
	}
	return tables
}

func (b *box) isChunkTable(child *box) bool {
	return b.name == "stbl" && (child.name == "stco" || child.name == "co64")
}

// chunks reads a chunk table. width is that of each entry.
func (b *box) chunks() (offsets []int64, width int) {
	if width = 4; b.name == "co64" {
		width = 8
	}
	entries := av.Fields(b.head)
	for count := entries.Skip(4).BE(4); count > 0 && len(entries) >= width; count-- {
		offsets = append(offsets, int64(entries.BE(width)))
	}
	return offsets, width
}

// holder returns which of the other boxes has the byte at offset, or ends there; else -1.
func (m *mp4File) holder(offset int64) int {
	i := sort.Search(len(m.others), func(i int) bool { return m.others[i].End >= offset })
	if i == len(m.others) || offset <= m.others[i].Start {
		return -1
	}
	return i
}

func (m *mp4File) checkChunks() error {
	for _, table := range m.index.chunkTables() {
		if offsets, _ := table.chunks(); slices.ContainsFunc(offsets, func(offset int64) bool { return m.holder(offset) < 0 }) {
			return Refusal("Its index points outside its media, as when a file is cut short.")
		}
	}
	return nil
}

func (m *mp4File) retag(edit Edit) (pieces, error) {
	index := m.index.clone()
	putItems(index, m.items.edited(edit, itemDialect{}))
	if index.length() > format.MaxDocumentBytes {
		return nil, errTagTooLarge
	}
	shift := index.length() - m.indexAt.Len()
	for _, table := range index.chunkTables() {
		offsets, width := table.chunks()
		table.head = slices.Clone(table.head)
		for i, offset := range offsets {
			if offset > m.indexAt.End {
				if offset += shift; width == 4 && offset > math.MaxUint32 {
					return nil, Refusal("A larger tag would push its media past the 4 GB that its index can count.")
				}
				copy(table.head[8+i*width:], bigEndian(width, offset))
			}
		}
	}
	return index.write(pieces{}.keep(0, m.indexAt.Start)).keep(m.indexAt.End, m.size), nil
}

func (m *mp4File) inventory(edit Edit, list *inventory) error {
	list.span(0, m.indexAt.Start)
	list.span(m.indexAt.End, m.size)
	m.items.inventory(edit, list)
	// With the tags taken out, and the boxes that hold them put in, the two indexes must be alike.
	index := m.index.clone()
	putItems(index, nil)
	m.listBox(index, list)
	return nil
}

func (m *mp4File) listBox(b *box, list *inventory) {
	list.bytes([]byte(b.name))
	list.bytes(b.head)
	for _, child := range b.children {
		if !b.isChunkTable(child) {
			m.listBox(child, list)
			continue
		}
		offsets, _ := child.chunks()
		for _, offset := range offsets {
			holder := m.holder(offset)
			list.number(int64(holder))
			list.number(offset - m.others[holder].Start)
		}
	}
	list.bytes(b.tail)
}
