package universe

import (
	"cmp"
	"maps"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
)

// Graph is who and what is in some titles. Nothing beyond the caller's boundary is in it.
type Graph struct {
	Boundary      story.Boundary `json:"boundary" enum:"up_to_progress,everything"`
	Entities      []Entity       `json:"entities" doc:"By name."`
	Relationships []Relationship `json:"relationships"`
	HiddenCount   int            `json:"hidden_count" doc:"How many entities you have not reached."`
	LoreCredits   []LoreCredit   `json:"lore_credits,omitempty" doc:"The sources that plugins have added to it from."`
}

// Entity is a character, place, group, event or object.
type Entity struct {
	ID          db.ID        `json:"id"`
	Type        string       `json:"type" enum:"character,place,group,event,object"`
	Name        string       `json:"name"`
	NameOnly    bool         `json:"name_only" doc:"You have not met them yet, or it is not known whether you have. They have no description or relationships."`
	Description string       `json:"description,omitempty"`
	When        string       `json:"when,omitempty" doc:"Of an event, in the story's own words."`
	Order       *float64     `json:"order,omitempty" doc:"Sorts events into the order in which they happen."`
	Source      string       `json:"source" enum:"wikidata,lore,person,plugin"`
	PageURL     string       `json:"page_url,omitempty"`
	Appearances []Appearance `json:"appearances"`
	Lore        []EntityLore `json:"lore,omitempty" doc:"What plugins have read of it elsewhere."`

	qid string
}

// Appearance is an entity's part in one owned title.
type Appearance struct {
	WorkID     db.ID        `json:"work_id"`
	Title      string       `json:"title"`
	WorkType   catalog.Type `json:"work_type"`
	UniverseID *db.ID       `json:"universe_id,omitempty" doc:"Given among the parts that a person has played."`
	Role       string       `json:"role,omitempty"`
	Performers []Performer  `json:"performers"`
}

// Performer is someone who plays a character.
type Performer struct {
	Name     string `json:"name"`
	PersonID *db.ID `json:"person_id,omitempty" doc:"If a title credits them."`
	Era      string `json:"era,omitempty"`
}

// Relationship reads "the subject's father is the object".
type Relationship struct {
	SubjectID  db.ID  `json:"subject_id"`
	Type       string `json:"type" enum:"father,mother,spouse,child,sibling,partner,enemy,student_of,significant_person,member_of,allegiance,affiliation,educated_at,position,residence,creator,located_in,part_of,has_part,head,parent_organisation,conflict,occurs_at,participant,caused_by,causes"`
	ObjectID   db.ID  `json:"object_id"`
	OnlyIn     string `json:"only_in,omitempty" doc:"The title in which alone it holds."`
	From       string `json:"from,omitempty"`
	Until      string `json:"until,omitempty"`
	When       string `json:"when,omitempty"`
	Source     string `json:"source" enum:"wikidata,lore,person,plugin"`
	SourceName string `json:"source_name,omitempty" doc:"Where a plugin read it."`
}

// telling is a visible Work as one of the stories that it tells.
type telling struct {
	work       db.ID
	title, qid string
	workType   catalog.Type
}

// survey gathers a Graph.
type survey struct {
	read       db.Reader
	everything bool
	// tellers is by story.
	tellers    map[string][]telling
	reaches    map[db.ID]reach
	performers map[[2]string][]Performer
	// hiddenNames and related hold what the Universe itself says, told or not, so that an overlay does not give it away.
	hiddenNames           map[string]bool
	related               map[[2]db.ID]bool
	finishedInOtherFormat map[db.ID]bool
}

// graphOf returns what the caller may be told of those in some top-level Works, or has asked to be told regardless.
func graphOf(read db.Reader, works []db.ID, regardless bool) (g Graph, err error) {
	if g.Boundary, err = story.BoundaryOf(read); err != nil {
		return g, err
	}
	s := &survey{
		read: read, everything: regardless || g.Boundary == story.Everything, tellers: map[string][]telling{}, performers: map[[2]string][]Performer{},
		hiddenNames: map[string]bool{}, related: map[[2]db.ID]bool{},
	}
	told, err := db.Collect(read.Query(`
		SELECT w.id, w.title, w.work_type, told.value FROM json_each(?) wanted CROSS JOIN works w ON w.id = unhex(wanted.value)
		CROSS JOIN json_each((
			SELECT json_insert(json_group_array(work_qid), '$[#]', 'local:' || lower(hex(w.id))) FROM main.work_stories WHERE work_id = w.id)) told
		ORDER BY w.year, w.work_type, w.ordinal_sort, w.sort_title, w.id`, db.IDs(works)),
		func(t *telling) []any { return []any{&t.work, &t.title, &t.workType, &t.qid} })
	if err != nil {
		return g, err
	}
	var stories []string
	for _, t := range told {
		if s.tellers[t.qid] = append(s.tellers[t.qid], t); len(s.tellers[t.qid]) == 1 {
			stories = append(stories, t.qid)
		}
	}
	if s.reaches, err = reaches(read, works); err != nil {
		return g, err
	}
	s.joinRuns()
	if err := s.loadPerformers(stories); err != nil {
		return g, err
	}
	if g.Entities, g.HiddenCount, err = s.entities(stories); err != nil {
		return g, err
	}
	if g.Relationships, err = s.relationships(g.Entities); err != nil {
		return g, err
	}
	err = s.overlay(&g, works)
	return g, err
}

// joinRuns counts no issue of a comic as finished while another that has only the same run's item is not.
func (s *survey) joinRuns() {
	for qid, tellers := range s.tellers {
		issues := slices.DeleteFunc(slices.Clone(tellers), func(t telling) bool { return t.workType != catalog.Comic })
		if wikidata.IsQID(qid) && slices.ContainsFunc(issues, func(t telling) bool { return !s.reaches[t.work].finished }) {
			for _, t := range issues {
				s.reaches[t.work] = reach{percent: s.reaches[t.work].percent}
			}
		}
	}
}

// spoils reports whether something would give away a story that is unfinished, or not owned.
func (s *survey) spoils(qid string) bool {
	return qid != "" && !s.everything && !slices.ContainsFunc(s.tellers[qid], func(t telling) bool { return s.reaches[t.work].finished })
}

// The stories below are those of visible Works, so their rows are read unscoped.

func (s *survey) loadPerformers(stories []string) error {
	return s.read.Query(`
		SELECT l.work_qid, e.wikidata_qid, l.performer_name, l.era_qualifier, coalesce(
			(SELECT id FROM persons WHERE wikidata_qid = l.performer_qid),
			(SELECT id FROM persons WHERE match_key = l.performer_key AND (wikidata_qid IS NULL OR l.performer_qid IS NULL)))
		FROM json_each(?) told CROSS JOIN main.character_performer_links l ON l.work_qid = told.value
		CROSS JOIN main.fictional_entities e ON e.id = l.character_id ORDER BY l.era_qualifier, l.performer_name`, db.JSON(stories)).
		Each(func(row db.Row) error {
			var key [2]string
			var p Performer
			err := row.Scan(&key[0], &key[1], &p.Name, &p.Era, &p.PersonID)
			s.performers[key] = append(s.performers[key], p)
			return err
		})
}

// entities gives each the most open of its appearances. Being related to someone
// in a title counts only for one who appears in none, or it would give them away.
func (s *survey) entities(stories []string) (_ []Entity, hiddenCount int, err error) {
	all, best, byRelation := map[db.ID]*Entity{}, map[db.ID]disclosure{}, map[db.ID]disclosure{}
	err = s.read.Query(`
		SELECT e.id, e.wikidata_qid, e.entity_sub_type, coalesce(o.label, e.label), coalesce(o.description, e.description),
			e.narrative_time, e.narrative_time_index, e.source_provider,
			l.work_qid, l.appearance_role, l.anchor_percent, l.anchor_season, l.anchor_episode, l.spoiler_for_work_qid, l.is_supplemental
		FROM json_each(?) told CROSS JOIN main.fictional_entity_work_links l ON l.work_qid = told.value
		CROSS JOIN main.fictional_entities e ON e.id = l.entity_id LEFT JOIN main.fictional_entity_user_overrides o ON o.entity_id = e.id
		ORDER BY told.key`, db.JSON(stories)).Each(func(row db.Row) error {
		e, kind, source, a := Entity{Appearances: []Appearance{}}, story.Kind(""), story.Source(""), story.Appearance{}
		err := row.Scan(&e.ID, &e.qid, &kind, &e.Name, &e.Description, &e.When, &e.Order, &source,
			&a.Story, &a.Role, &a.Percent, &a.Season, &a.Episode, &a.SpoilerFor, &a.Supplemental)
		if all[e.ID] == nil {
			e.Type, e.Source = typeOf(kind), source.Sort()
			all[e.ID] = &e
		}
		for _, t := range s.tellers[a.Story] {
			d := s.reaches[t.work].disclose(a, kind)
			if s.everything {
				d = shown
			} else if s.spoils(a.SpoilerFor) {
				d = hidden
			}
			if a.Supplemental {
				byRelation[e.ID] = max(byRelation[e.ID], d)
			} else if best[e.ID] = max(best[e.ID], d); d > hidden {
				all[e.ID].appear(t, a, d, s.performers[[2]string{a.Story, e.qid}])
			}
		}
		return err
	})
	entities := []Entity{}
	for e := range maps.Values(all) {
		d, appears := best[e.ID]
		if !appears {
			d = byRelation[e.ID]
		}
		switch d {
		case hidden:
			hiddenCount, s.hiddenNames[namesake(e)] = hiddenCount+1, true
			continue
		case nameOnly:
			e.NameOnly, e.Description, e.When, e.Order = true, "", "", nil
		case shown:
			if wikidata.IsQID(e.qid) {
				e.PageURL = wikidata.PageURL(e.qid)
			}
		}
		entities = append(entities, *e)
	}
	slices.SortFunc(entities, byName)
	return entities, hiddenCount, err
}

func byName(a, b Entity) int {
	return cmp.Or(cmp.Compare(fold.SortKey(a.Name), fold.SortKey(b.Name)), a.ID.Compare(b.ID))
}

func (e *Entity) appear(t telling, a story.Appearance, d disclosure, performers []Performer) {
	i := slices.IndexFunc(e.Appearances, func(other Appearance) bool { return other.WorkID == t.work })
	if i < 0 {
		i, e.Appearances = len(e.Appearances), append(e.Appearances, Appearance{WorkID: t.work, Title: t.title, WorkType: t.workType, Performers: []Performer{}})
	}
	in := &e.Appearances[i]
	if d == shown {
		in.Role = cmp.Or(in.Role, a.Role)
	}
	for _, p := range performers {
		if !slices.ContainsFunc(in.Performers, func(other Performer) bool { return other.Name == p.Name }) {
			in.Performers = append(in.Performers, p)
		}
	}
}

func typeOf(kind story.Kind) string {
	for name, k := range kinds() {
		if k == kind {
			return name
		}
	}
	return ""
}

// relationships returns those between entities that are both shown.
func (s *survey) relationships(entities []Entity) ([]Relationship, error) {
	ids, all := map[string]db.ID{}, []Relationship{}
	for _, e := range entities {
		if !e.NameOnly {
			ids[e.qid] = e.ID
		}
	}
	err := s.read.Query(`
		SELECT r.subject_qid, r.relationship_type, r.object_qid, r.context_work_qid, r.spoiler_for_work_qid,
			r.start_time, r.end_time, r.narrative_time, r.source_provider
		FROM json_each(?) met CROSS JOIN main.entity_relationships r ON r.subject_qid = met.value ORDER BY r.statement_key`,
		db.JSON(append([]string{}, slices.Collect(maps.Keys(ids))...))).Each(func(row db.Row) error {
		var r Relationship
		var subject, object, context, spoilerFor string
		var source story.Source
		err := row.Scan(&subject, &r.Type, &object, &context, &spoilerFor, &r.From, &r.Until, &r.When, &source)
		r.SubjectID, r.ObjectID, r.Source = ids[subject], ids[object], source.Sort()
		s.related[[2]db.ID{r.SubjectID, r.ObjectID}] = true
		if tellers := s.tellers[context]; len(tellers) > 0 {
			r.OnlyIn = tellers[0].title
		}
		if !r.ObjectID.IsZero() && r.ObjectID != r.SubjectID && !s.spoils(spoilerFor) && (context == "" || r.OnlyIn != "") {
			all = append(all, r)
		}
		return err
	})
	return all, err
}
