package textindex

import (
	"fmt"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/feature/companion/names"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Member is a character, place, group or object that a title's text may name.
type Member struct {
	names.Bearer
	ID          db.ID
	QID         string
	Kind        story.Kind
	Description string
	// Appearances are those in this title. One from elsewhere in its Universe has none.
	Appearances []story.Appearance
}

// Cast is those of one title, and of the rest of its Universe as guests.
type Cast []Member

// StoriesOfWork is a table of the stories that the Work w tells, in the column told.value.
const StoriesOfWork = `json_each((
	SELECT json_insert(json_group_array(work_qid), '$[#]', 'local:' || lower(hex(w.id))) FROM main.work_stories WHERE work_id = w.id)) told`

// CastOf returns the cast of a top-level Work, by id. Events are left out, as no text calls one by its label.
func CastOf(read db.Reader, work db.ID) (cast Cast, err error) {
	err = read.Query(`
		SELECT e.id, e.wikidata_qid, e.entity_sub_type, coalesce(o.label, e.label), coalesce(o.description, e.description),
			(SELECT json_group_array(alias) FROM (SELECT alias FROM main.fictional_entity_aliases WHERE entity_id = e.id UNION SELECT e.label WHERE o.label <> e.label)),
			l.own, l.work_qid, l.appearance_role, l.anchor_percent, l.anchor_season, l.anchor_episode, l.spoiler_for_work_qid, l.is_supplemental
		FROM (
			SELECT l.*, max(w.id = ?1) AS own FROM (
				SELECT ?1 AS id UNION
				SELECT other.work_id FROM main.collection_items i
				CROSS JOIN main.collections c ON c.id = i.collection_id AND +c.collection_type = 'Universe'
				CROSS JOIN main.collection_items other ON other.collection_id = c.id WHERE i.work_id = ?1) wanted
			CROSS JOIN works w ON w.id = wanted.id CROSS JOIN `+StoriesOfWork+`
			CROSS JOIN main.fictional_entity_work_links l ON l.work_qid = told.value
			GROUP BY l.entity_id, iif(w.id = ?1, l.work_qid || l.source_provider, '')) l
		CROSS JOIN main.fictional_entities e ON e.id = l.entity_id AND e.entity_sub_type <> 'Event'
		LEFT JOIN main.fictional_entity_user_overrides o ON o.entity_id = e.id
		ORDER BY e.id, l.work_qid, l.source_provider`, work).Each(func(row db.Row) error {
		var m Member
		var a story.Appearance
		var own bool
		err := row.Scan(&m.ID, &m.QID, &m.Kind, &m.Label, &m.Description, db.JSON(&m.Aliases),
			&own, &a.Story, &a.Role, &a.Percent, &a.Season, &a.Episode, &a.SpoilerFor, &a.Supplemental)
		if len(cast) == 0 || cast[len(cast)-1].ID != m.ID {
			m.Person, m.Guest = m.Kind == story.Character, true
			cast = append(cast, m)
		}
		if last := &cast[len(cast)-1]; own {
			last.Appearances, last.Guest = append(last.Appearances, a), last.Guest && a.Supplemental
		}
		return err
	})
	return cast, err
}

// Bearers returns their names, in the same order.
func (c Cast) Bearers() []names.Bearer {
	bearers := make([]names.Bearer, len(c))
	for i, m := range c {
		bearers[i] = m.Bearer
	}
	return bearers
}

// signature changes with anything that would change the tags. It is empty for no cast.
func (c Cast) signature() string {
	if len(c) == 0 {
		return ""
	}
	hash := xxh3.New()
	for _, m := range c {
		_, _ = fmt.Fprintf(hash, "%s %#v\n", m.ID, m.Bearer) // a hash takes all that it is given
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}
