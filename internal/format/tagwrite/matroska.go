package tagwrite

import (
	"maps"
	"slices"
	"sort"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/source"
)

// Element ids, named as in RFC 9559.
const (
	idSegment            = 0x18538067
	idSeekHead           = 0x114d9b74
	idSeek               = 0x4dbb
	idSeekID             = 0x53ab
	idSeekPosition       = 0x53ac
	idInfo               = 0x1549a966
	idTitle              = 0x7ba9
	idCluster            = 0x1f43b675
	idPosition           = 0xa7
	idSimpleBlock        = 0xa3
	idBlockGroup         = 0xa0
	idCues               = 0x1c53bb6b
	idCuePoint           = 0xbb
	idCueTrackPositions  = 0xb7
	idCueClusterPosition = 0xf1
	idCueCodecState      = 0xea
	idCueReference       = 0xdb
	idTags               = 0x1254c367

	maxSections = 2_000_000

	errSelfReferring Refusal = "Parts of it point at places in the file in a way that Alcove does not rewrite."
)

// matroskaFile is a row of sections. The tags are gathered ahead of the first
// cluster, and the two indexes that give places in the file are made anew.
type matroskaFile struct {
	size int64
	// segment begins at segmentAt with its header. Places count from its Start.
	segmentAt int64
	segment   av.Span
	// sections leaves out voids, seek heads and tags.
	sections []section
	tags     matroskaTags
	// seekHead is the body of the first, and indexable the id of what it could point at, by place.
	seekHead  []byte
	indexable map[int64]uint64
}

// section has a body only if it is one that is rewritten.
type section struct {
	element
	av.Span
}

func parseMatroska(file *source.File, facts *format.Facts) (layout, error) {
	if !facts.HasVideo() {
		return nil, ErrOtherFormat
	}
	m := &matroskaFile{size: file.Size(), indexable: map[int64]uint64{}}
	id, body, err := locateElement(file, av.Span{End: m.size})
	for err == nil && id != idSegment {
		m.segmentAt = body.End
		id, body, err = locateElement(file, av.Span{Start: body.End, End: m.size})
	}
	m.segment = body
	for rest, count, held := m.segment, 0, int64(0); err == nil && rest.Len() > 0; rest.Start, count = body.End, count+1 {
		if id, body, err = locateElement(file, rest); err != nil {
			break
		}
		s := section{element{id: id}, av.Span{Start: rest.Start, End: body.End}}
		if id == idInfo || id == idCues || id == idTags {
			if held += body.Len(); held <= format.MaxDocumentBytes {
				s.body = file.Bytes(body.Start, body.Len())
			}
		}
		if id == idSeekHead && m.seekHead == nil {
			m.seekHead = file.Bytes(body.Start, min(body.Len(), format.MaxDocumentBytes))
		} else if id != idCluster && id != idVoid {
			m.indexable[s.Start-m.segment.Start] = id
		}
		switch {
		case held > format.MaxDocumentBytes || count > maxSections:
			err = av.ErrTagTooLarge()
		case id == idChecksum, id == idCluster && statesPosition(file.Bytes(body.Start, min(body.Len(), 64))):
			err = errSelfReferring
		case id == idTags:
			err = m.tags.read(s.body)
		case id != idVoid && id != idSeekHead:
			m.sections = append(m.sections, s)
		}
	}
	return m, err
}

// seeksHold reports whether the seek head leads to every section but the clusters, and to nothing else.
// Players find the cues by it, and cannot seek without them.
func (m *matroskaFile) seeksHold() bool {
	seeks, _, _ := children(m.seekHead)
	listed := map[int64]uint64{}
	for _, seek := range seeks {
		parts, _, _ := children(seek.body)
		listed[numberIn(childOf(parts, idSeekPosition))] = uint64(numberIn(childOf(parts, idSeekID)))
	}
	return maps.Equal(listed, m.indexable)
}

func locateElement(file *source.File, within av.Span) (id uint64, body av.Span, err error) {
	id, headerBytes, length, ok := elementHeader(file.Bytes(within.Start, min(within.Len(), ebmlHeaderBytes)))
	switch body = within.From(headerBytes); {
	case ok && length == unknownLength:
		return id, body, Refusal("It was recorded as a live stream, and does not say how long its parts are.")
	case !ok || length > body.Len():
		return id, body, errCutShort
	}
	return id, av.Span{Start: body.Start, End: body.Start + length}, nil
}

// statesPosition reports whether a cluster, of which head is the start, gives its own place in the file.
func statesPosition(head av.Fields) bool {
	for {
		id, headerBytes, length, ok := elementHeader(head)
		if !ok || id == idPosition || id == idSimpleBlock || id == idBlockGroup {
			return ok && id == idPosition
		}
		head.Skip(int(headerBytes + max(length, 0)))
	}
}

// rewritten returns a section's new bytes, or nil if it stays as it is. placeOf gives the new place of a section, by its number.
func (m *matroskaFile) rewritten(s section, title []string, setTitle bool, placeOf func(int) int64) ([]byte, error) {
	switch s.id {
	case idCues:
		cues, err := m.movedCues(s.element, placeOf)
		return cues.bytes(), err
	case idInfo:
		all, checked, err := children(s.body)
		if setTitle {
			all = slices.DeleteFunc(all, func(e element) bool { return e.id == idTitle })
			if len(title) > 0 {
				all = append(all, element{idTitle, []byte(title[0])})
			}
		}
		return master(idInfo, checked, all...).bytes(), err
	}
	return nil, nil
}

// movedCues gives each place eight bytes, so that the size of the cues does not depend on the places.
func (m *matroskaFile) movedCues(parent element, placeOf func(int) int64) (element, error) {
	all, checked, err := children(parent.body)
	for i, e := range all {
		switch {
		case err != nil:
		case parent.id == idCues && e.id == idCuePoint, parent.id == idCuePoint && e.id == idCueTrackPositions:
			all[i], err = m.movedCues(e, placeOf)
		case e.id == idCueReference, e.id == idCueCodecState && numberIn(e.body) != 0:
			err = errSelfReferring
		case e.id == idCueClusterPosition:
			offset := m.segment.Start + numberIn(e.body)
			n := sort.Search(len(m.sections), func(n int) bool { return m.sections[n].Start >= offset })
			if n == len(m.sections) || m.sections[n].Start != offset {
				return parent, Refusal("Its index points outside its media, as when a file is cut short.")
			}
			all[i].body = bigEndian(8, placeOf(n))
		}
	}
	return master(parent.id, checked, all...), err
}

func (m *matroskaFile) retag(edit Edit) (planned pieces, err error) {
	// The first round only finds the places, which the second then writes into the indexes.
	places := make([]int64, len(m.sections)+1)
	for range 2 {
		if planned, places, err = m.layOut(edit, places); err != nil {
			return nil, err
		}
	}
	header := append(idBytes(idSegment), bigEndian(8, planned.length()|1<<56)...)
	return append(pieces{}.keep(0, m.segmentAt).add(header), planned...).keep(m.segment.End, m.size), nil
}

// layOut plans the segment's content as if its sections, and lastly its tags, were at assumed. It returns where they really are.
func (m *matroskaFile) layOut(edit Edit, assumed []int64) (planned pieces, places []int64, err error) {
	tags := m.tags.edited(edit)
	var seeks []element
	seek := func(id uint64, place int64) {
		seeks = append(seeks, master(idSeek, false, element{idSeekID, idBytes(id)}, element{idSeekPosition, bigEndian(8, place)}))
	}
	for n, s := range m.sections {
		if s.id != idCluster {
			seek(s.id, assumed[n])
		}
	}
	if tags != nil {
		seek(idTags, assumed[len(m.sections)])
	}
	var length int64
	add := func(fresh []byte) { planned, length = planned.add(fresh), length+int64(len(fresh)) }
	add(master(idSeekHead, false, seeks...).bytes())
	add(element{idVoid, make([]byte, padding)}.bytes())
	places = make([]int64, len(assumed))
	for n, s := range m.sections {
		if s.id == idCluster && tags != nil {
			places[len(m.sections)] = length
			add(tags)
			tags = nil
		}
		places[n] = length
		fresh, err := m.rewritten(s, edit[Title], edit.has(Title), func(n int) int64 { return assumed[n] })
		if err != nil {
			return nil, nil, err
		}
		if add(fresh); fresh == nil {
			planned, length = planned.keep(s.Start, s.End), length+s.Len()
		}
	}
	if tags != nil {
		return nil, nil, errCutShort
	}
	return planned, places, nil
}

func (m *matroskaFile) inventory(edit Edit, list *inventory) error {
	list.span(0, m.segmentAt)
	list.span(m.segment.End, m.size)
	m.tags.inventory(edit, list)
	for _, s := range m.sections {
		// A cue is listed by the number of the section that it points at.
		fresh, err := m.rewritten(s, nil, edit.has(Title), func(n int) int64 { return int64(n) })
		if err != nil {
			return err
		}
		if list.bytes(fresh); fresh == nil {
			list.span(s.Start, s.End)
		}
	}
	return nil
}
