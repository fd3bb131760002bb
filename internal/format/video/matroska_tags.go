package video

import "github.com/alcove-library/alcove/internal/format/av"

const (
	idTag              = 0x7373
	idTargets          = 0x63c0
	idTargetTypeValue  = 0x68ca
	idTagTrackUID      = 0x63c5
	idTagChapterUID    = 0x63c4
	idTagAttachmentUID = 0x63c6
	idSimpleTag        = 0x67c8
	idTagName          = 0x45a3
	idTagString        = 0x4487

	idEditionEntry       = 0x45b9
	idEditionFlagDefault = 0x45db
	idChapterAtom        = 0xb6
	idChapterTimeStart   = 0x91
	idChapterFlagHidden  = 0x98
	idChapterDisplay     = 0x80
	idChapString         = 0x85
)

// What a tag can describe. In music, the middle level is the album.
const (
	trackLevel      = 30
	filmLevel       = 50
	seasonLevel     = 60
	collectionLevel = 70
)

func (m *matroska) readTags(tags av.Span) {
	// A collection is a show only if it has seasons or numbered parts; otherwise it is a set of films.
	var collection string
	var numbered bool
	for id, tag := range m.children(tags) {
		level, wholeFile := m.target(m.child(tag, idTargets))
		if id != idTag || !wholeFile {
			continue
		}
		for id, simple := range m.children(tag) {
			if id != idSimpleTag {
				continue
			}
			name, value := m.name(m.child(simple, idTagName)), m.child(simple, idTagString)
			field := m.fieldOfTag(name, level)
			numbered = numbered || field == av.Season || field == av.Episode
			if field == av.Title && level == collectionLevel {
				collection = m.name(value)
			} else if m.Tags.Wants(field) {
				m.Tags.AddList(field, av.BeforeNUL(m.All(value)))
			}
		}
	}
	if numbered {
		m.Tags.Add(av.Show, collection)
	}
}

func (m *matroska) target(targets av.Span) (level uint64, wholeFile bool) {
	level, wholeFile = filmLevel, true
	for id, body := range m.children(targets) {
		switch id {
		case idTargetTypeValue:
			level = m.number(body)
		case idTagTrackUID, idTagChapterUID, idTagAttachmentUID:
			wholeFile = wholeFile && !m.flag(body)
		}
	}
	return level, wholeFile
}

func (m *matroska) fieldOfTag(name string, level uint64) av.Field {
	field := av.FieldNamed(name)
	switch {
	case name == "PART_NUMBER" && level == seasonLevel:
		return av.Season
	case name == "PART_NUMBER" && (level == trackLevel || !m.Facts.HasVideo()):
		return av.Track
	case name == "PART_NUMBER" && level == filmLevel:
		return av.Episode
	case level <= filmLevel, field == av.Genre, field == av.Rating, field == av.Title && level == collectionLevel:
		return field
	}
	return av.Ignored
}

// readChapters reads the top level of the default edition.
func (m *matroska) readChapters(chapters av.Span) {
	edition := m.child(chapters, idEditionEntry)
	for id, body := range m.children(chapters) {
		if id == idEditionEntry && m.flag(m.child(body, idEditionFlagDefault)) {
			edition = body
			break
		}
	}
	m.Facts.Chapters = nil
	for id, atom := range m.children(edition) {
		if id == idChapterAtom && !m.flag(m.child(atom, idChapterFlagHidden)) {
			title := m.name(m.child(m.child(atom, idChapterDisplay), idChapString))
			m.AddChapter(title, av.Seconds(m.number(m.child(atom, idChapterTimeStart)), nanosecondsPerSecond))
		}
	}
}
