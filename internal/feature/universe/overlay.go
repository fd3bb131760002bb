package universe

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/sdk"
)

const fromPlugin = "plugin"

// LoreCredit names a source that a plugin has read, and the terms of its text.
type LoreCredit struct {
	SourceID   db.ID  `json:"source_id"`
	Name       string `json:"name"`
	URL        string `json:"url" doc:"Its page on the entity, where that may be shown."`
	Licence    string `json:"licence,omitempty"`
	LicenceURL string `json:"licence_url,omitempty"`
	PluginName string `json:"plugin_name"`
}

// EntityLore is what one such source says of an entity.
type EntityLore struct {
	Credit      LoreCredit `json:"credit"`
	Description string     `json:"description,omitempty"`
	Withheld    bool       `json:"withheld,omitempty" doc:"It draws on a title that you have not finished."`
}

// overlaid is an entity as one source has it.
type overlaid struct {
	Entity
	credit    LoreCredit
	key, url  string
	relations []sdk.LoreRelation
	// most and least are the disclosures of its most open appearance, and of its least.
	most, least disclosure
}

// sourceKey names an entity as a source does.
type sourceKey struct {
	source db.ID
	key    string
}

// loadOverlay returns what the sources of each visible Work's own Universe say of it. The rows are those of visible Works, so most are read unscoped.
func (s *survey) loadOverlay(works []db.ID) (all []*overlaid, err error) {
	err = s.read.Query(`
		SELECT e.id, e.key, e.entity_type, e.name, e.description, e.url, e.relations_json, s.id, r.name, r.url, r.licence, r.licence_url, s.plugin_name,
			a.work_id, a.anchor_percent, a.anchor_season, a.anchor_episode, a.is_spoiler
		FROM json_each(?) wanted CROSS JOIN plugin_lore_appearances a ON a.work_id = unhex(wanted.value)
		CROSS JOIN main.plugin_lore_entities e ON e.id = a.entity_id CROSS JOIN plugin_lore_sources s ON s.id = e.source_id
		CROSS JOIN main.plugin_lore_readings r ON r.source_id = s.id
		WHERE EXISTS (SELECT 1 FROM main.collection_items i CROSS JOIN main.collections c ON c.id = i.collection_id
			WHERE i.work_id = a.work_id AND +c.universe_qid = s.universe_qid)
		ORDER BY s.id, e.id, a.work_id`, db.IDs(works)).Each(func(row db.Row) error {
		o, c := &overlaid{Entity: Entity{Source: fromPlugin, Appearances: []Appearance{}}, least: shown}, LoreCredit{}
		var a story.Appearance
		var work db.ID
		var spoiler bool
		err := row.Scan(&o.ID, &o.key, &o.Type, &o.Name, &o.Description, &o.url, db.JSON(&o.relations),
			&c.SourceID, &c.Name, &c.URL, &c.Licence, &c.LicenceURL, &c.PluginName, &work, &a.Percent, &a.Season, &a.Episode, &spoiler)
		if o.credit = c; len(all) == 0 || all[len(all)-1].ID != o.ID {
			all = append(all, o)
		}
		o = all[len(all)-1]
		for _, t := range s.tellers[story.OfWork(work)] {
			d := s.discloseOverlaid(t, a, kinds()[o.Type], spoiler)
			if o.most, o.least = max(o.most, d), min(o.least, d); d > hidden {
				o.appear(t, a, d, nil)
			}
		}
		return err
	})
	return all, err
}

// discloseOverlaid counts a title as finished once any of its formats is, as an appearance in a story does.
func (s *survey) discloseOverlaid(t telling, a story.Appearance, kind story.Kind, spoiler bool) disclosure {
	r := s.reaches[t.work]
	r.finished = r.finished || s.finishedInOtherFormat[t.work]
	switch {
	case s.everything:
		return shown
	case spoiler && !r.finished:
		return hidden
	}
	return r.disclose(a, kind)
}

func (s *survey) loadOtherFormats(works []db.ID) error {
	s.finishedInOtherFormat = map[db.ID]bool{}
	return s.read.Query(`
		SELECT l.work_id, l.other_work_id FROM json_each(?) wanted CROSS JOIN work_links l ON l.work_id = unhex(wanted.value)
		WHERE l.link_type = 'same_story'`, db.IDs(works)).Each(func(row db.Row) error {
		var pair [2]db.ID
		err := row.Scan(&pair[0], &pair[1])
		for i, work := range pair {
			s.finishedInOtherFormat[work] = s.finishedInOtherFormat[work] || s.reaches[pair[1-i]].finished
		}
		return err
	})
}

func namesake(e *Entity) string { return e.Type + " " + fold.Key(e.Name) }

// overlay adds what plugins have read to a Graph. Where the Universe has an entity of the same type and name, that one
// stands, and decides how much is told: a source never brings to light what the Universe itself hides.
func (s *survey) overlay(g *Graph, works []db.ID) error {
	if err := s.loadOtherFormats(works); err != nil {
		return err
	}
	all, err := s.loadOverlay(works)
	if err != nil || len(all) == 0 {
		return err
	}
	at, open, unmet := map[string]int{}, map[sourceKey]db.ID{}, map[string]bool{}
	for i := range g.Entities {
		at[namesake(&g.Entities[i])] = i
	}
	for _, o := range all {
		name := namesake(&o.Entity)
		i, known := at[name]
		switch {
		case !known && s.hiddenNames[name]:
			continue
		case !known && o.most == hidden:
			unmet[name] = true
			continue
		case !known:
			i, at[name] = len(g.Entities), len(g.Entities)
			g.Entities = append(g.Entities, Entity{ID: o.ID, Type: o.Type, Name: o.Name, NameOnly: o.most == nameOnly, Source: fromPlugin, Appearances: o.Appearances})
			delete(unmet, name)
		case o.most == hidden || g.Entities[i].NameOnly:
			continue
		}
		e, said := &g.Entities[i], EntityLore{Credit: o.credit, Withheld: o.least < shown}
		if !said.Withheld {
			open[sourceKey{o.credit.SourceID, o.key}], said.Description = e.ID, o.Description
			if o.url != "" {
				said.Credit.URL = o.url
			}
		}
		if e.Lore = append(e.Lore, said); !slices.Contains(g.LoreCredits, o.credit) {
			g.LoreCredits = append(g.LoreCredits, o.credit)
		}
	}
	g.HiddenCount += len(unmet)
	s.relateOverlaid(g, all, open)
	slices.SortFunc(g.Entities, byName)
	return nil
}

// relateOverlaid adds the relationships between entities of which a source's whole word is shown.
// It adds none between two that the Universe relates itself, whether or not that may be told yet.
func (s *survey) relateOverlaid(g *Graph, all []*overlaid, open map[sourceKey]db.ID) {
	for _, o := range all {
		for _, r := range o.relations {
			subject, object := open[sourceKey{o.credit.SourceID, o.key}], open[sourceKey{o.credit.SourceID, r.To}]
			if !subject.IsZero() && !object.IsZero() && subject != object && !s.related[[2]db.ID{subject, object}] && !s.related[[2]db.ID{object, subject}] {
				g.Relationships = append(g.Relationships, Relationship{SubjectID: subject, Type: r.Type, ObjectID: object, Source: fromPlugin, SourceName: o.credit.Name})
			}
		}
	}
}
