package tagwrite

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/format/av"
)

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
	idTagLanguage      = 0x447a
	idTagLanguageBCP47 = 0x447b

	filmLevel, seasonLevel, collectionLevel = 50, 60, 70
)

// matroskaTags is groups of tags, each about the file, a part of it, or what it is a part of.
type matroskaTags struct {
	groups  []tagGroup
	checked bool
}

type tagGroup struct {
	// level is 0 for a group about one track, chapter or attachment.
	level int64
	// about is all but the tags, which is its targets. A tag's raw is the body of a SimpleTag.
	about []element
	list  tagList
}

func (t *matroskaTags) read(body []byte) error {
	groups, checked, err := children(body)
	t.checked = t.checked || checked
	for _, one := range groups {
		parts, _, failure := children(one.body)
		targets, _, another := children(childOf(parts, idTargets))
		if err = cmp.Or(failure, another); err != nil || one.id != idTag {
			return errCutShort
		}
		group := tagGroup{level: cmp.Or(numberIn(childOf(targets, idTargetTypeValue)), filmLevel), list: tagList{isVideo: true}}
		for _, id := range []uint64{idTagTrackUID, idTagChapterUID, idTagAttachmentUID} {
			if numberIn(childOf(targets, id)) != 0 {
				group.level = 0
			}
		}
		languages := map[av.Field]string{}
		for _, part := range parts {
			if part.id != idSimpleTag {
				group.about = append(group.about, part)
				continue
			}
			simple, _, _ := children(part.body) // one that is damaged has no name, and is kept
			name := av.Text(childOf(simple, idTagName))
			meaning, language := group.meaningOf(name), cmp.Or(av.Text(childOf(simple, idTagLanguageBCP47)), av.Text(childOf(simple, idTagLanguage)), "und")
			// The first is the one that is read. Its translations are no part of an edit.
			if languages[meaning] = cmp.Or(languages[meaning], language); languages[meaning] != language {
				meaning = av.Ignored
			}
			group.list.tags = append(group.list.tags, tag{name, meaning, part.body})
		}
		t.groups = append(t.groups, group)
	}
	return err
}

func (g tagGroup) meaningOf(name string) av.Field {
	switch {
	case name == "PART_NUMBER" && g.level == seasonLevel:
		return av.Season
	case name == "PART_NUMBER" && g.level == filmLevel:
		return av.Episode
	case name == "TITLE" && g.level == collectionLevel:
		return av.Show
	case g.level > 0 && g.level <= filmLevel:
		return av.FieldNamed(name)
	}
	return av.Ignored
}

// edited returns the whole section, or nil if there is no tag.
func (t *matroskaTags) edited(edit Edit) []byte {
	groups := t.groups
	home := slices.IndexFunc(groups, func(g tagGroup) bool { return g.level == filmLevel })
	if home < 0 {
		targets := master(idTargets, false, element{idTargetTypeValue, []byte{filmLevel}})
		home, groups = len(groups), append(slices.Clip(groups), tagGroup{filmLevel, []element{targets}, tagList{isVideo: true}})
	}
	var written []element
	for i, group := range groups {
		parts := slices.Clone(group.about)
		for _, simple := range group.list.edited(edit, simpleTags{takesNew: i == home}) {
			parts = append(parts, element{idSimpleTag, simple.raw})
		}
		if len(parts) > len(group.about) {
			written = append(written, master(idTag, false, parts...))
		}
	}
	if written == nil {
		return nil
	}
	return master(idTags, t.checked, written...).bytes()
}

func (t *matroskaTags) inventory(edit Edit, list *inventory) {
	for _, group := range t.groups {
		kept := tagList{isVideo: true}
		// Each tag is listed with its targets, since a group may come or go with the edited tags.
		for _, simple := range group.list.tags {
			simple.name = string(master(idTag, false, group.about...).body)
			kept.tags = append(kept.tags, simple)
		}
		kept.inventory(edit, list)
	}
}

type simpleTags struct{ takesNew bool }

func (simpleTags) name(names naming) string { return cmp.Or(names.matroska, names.vorbis) }

// spell keeps a tag's language and the tags nested in it. The title has its own place, so it gets no new tag.
func (s simpleTags) spell(like tag, values []string) []tag {
	parts, checked, _ := children(like.raw)
	if like.raw == nil {
		if !s.takesNew || like.meaning == av.Title {
			return nil
		}
		parts = []element{{idTagName, []byte(like.name)}}
	}
	parts = slices.DeleteFunc(parts, func(e element) bool { return e.id == idTagString })
	like.raw = master(idSimpleTag, checked, append(parts, element{idTagString, []byte(joined(values))})...).body
	return []tag{like}
}
