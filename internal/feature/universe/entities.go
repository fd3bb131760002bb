package universe

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/format/lore"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// EntityWords is what people have said of an entity. For one from Wikidata or a
// lore file, the name and description are laid over the source's, and the lists are added to its.
type EntityWords struct {
	Type        string            `json:"type" enum:"character,place,group,event,object" doc:"With when and order, it counts only for one made by hand."`
	Name        string            `json:"name" maxLength:"200"`
	Description string            `json:"description,omitempty" maxLength:"5000"`
	When        string            `json:"when,omitempty" maxLength:"200"`
	Order       *float64          `json:"order,omitempty"`
	Appearances []AppearanceWords `json:"appearances" maxItems:"500"`
	Relations   []RelationWords   `json:"relations" maxItems:"200"`
}

// AppearanceWords puts an entity in a title.
type AppearanceWords struct {
	WorkID   db.ID    `json:"work_id"`
	Role     string   `json:"role,omitempty" maxLength:"200"`
	Percent  *float64 `json:"percent,omitempty" minimum:"0" maximum:"100" doc:"How far in it is first met."`
	Season   *int     `json:"season,omitempty" minimum:"0" doc:"With episode, where in a show it is first met."`
	Episode  *int     `json:"episode,omitempty" minimum:"0"`
	PlayedBy []string `json:"played_by,omitempty" maxItems:"20"`
}

// RelationWords reads "this entity's type is the other".
type RelationWords struct {
	Type             string `json:"type" doc:"As for a relationship."`
	EntityID         db.ID  `json:"entity_id"`
	SpoilerForWorkID *db.ID `json:"spoiler_for_work_id,omitempty" doc:"It is shown only to those who have finished this title."`
	From             string `json:"from,omitempty" maxLength:"100"`
	Until            string `json:"until,omitempty" maxLength:"100"`
}

// EntityRecord is EntityWords as they are stored.
type EntityRecord struct {
	ID     db.ID  `json:"id"`
	Source string `json:"source" enum:"wikidata,lore,person"`
	EntityWords

	qid string
}

// visibleRelation is true of a row of entity_relationships, r, all of which the caller sees.
const visibleRelation = `(EXISTS (SELECT 1 FROM fictional_entities WHERE wikidata_qid = r.object_qid)
	AND (r.spoiler_for_work_qid IS NULL OR EXISTS (SELECT 1 FROM works WHERE id = unhex(substr(r.spoiler_for_work_qid, 7)))))`

func getEntity(ctx context.Context, call *access.Call, in *access.ByID) (e EntityRecord, err error) {
	read := call.Read(ctx)
	var kind story.Kind
	var source story.Source
	err = read.Query(`
		SELECT e.id, e.wikidata_qid, e.entity_sub_type, e.source_provider, iif(e.source_provider = 'person', e.label, o.label),
			iif(e.source_provider = 'person', e.description, o.description), e.narrative_time, e.narrative_time_index
		FROM fictional_entities e LEFT JOIN main.fictional_entity_user_overrides o ON o.entity_id = e.id WHERE e.id = ?`, in.ID).
		Scan(&e.ID, &e.qid, &kind, &source, &e.Name, &e.Description, &e.When, &e.Order)
	if e.Type, e.Source = typeOf(kind), source.Sort(); err != nil {
		return e, err
	}
	e.Appearances, err = db.Collect(read.Query(`
		SELECT unhex(substr(work_qid, 7)), appearance_role, anchor_percent, anchor_season, anchor_episode, (
			SELECT json_group_array(performer_name) FROM main.character_performer_links p
			WHERE (p.work_qid, p.character_id, p.source_provider) = (l.work_qid, l.entity_id, 'person'))
		FROM fictional_entity_work_links l WHERE entity_id = ? AND source_provider = 'person' ORDER BY work_qid`, e.ID),
		func(a *AppearanceWords) []any {
			return []any{&a.WorkID, &a.Role, &a.Percent, &a.Season, &a.Episode, db.JSON(&a.PlayedBy)}
		})
	if err != nil {
		return e, err
	}
	e.Relations, err = db.Collect(read.Query(`
		SELECT r.relationship_type, other.id, unhex(substr(r.spoiler_for_work_qid, 7)), r.start_time, r.end_time
		FROM main.entity_relationships r JOIN main.fictional_entities other ON other.wikidata_qid = r.object_qid
		WHERE r.subject_qid = ? AND r.source_provider = 'person' AND `+visibleRelation+` ORDER BY r.statement_key`, e.qid),
		func(r *RelationWords) []any {
			return []any{&r.Type, &r.EntityID, &r.SpoilerForWorkID, &r.From, &r.Until}
		})
	return e, err
}

func (u *Universes) createEntity(ctx context.Context, call *access.Call, in *struct{ Body EntityWords }) (EntityRecord, error) {
	return u.save(ctx, call, EntityRecord{Source: string(story.Person), qid: story.Local(db.NewID().String())}, in.Body)
}

func (u *Universes) replaceEntity(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body EntityWords
}) (EntityRecord, error) {
	before, err := getEntity(ctx, call, &access.ByID{ID: in.ID})
	if err != nil {
		return before, err
	}
	return u.save(ctx, call, before, in.Body)
}

func (u *Universes) save(ctx context.Context, call *access.Call, before EntityRecord, words EntityWords) (none EntityRecord, err error) {
	own := before.Source == string(story.Person)
	entity := story.Entity{
		QID: before.qid, Kind: kinds()[words.Type], Label: oneLine(words.Name), Description: strings.TrimSpace(words.Description),
		Time: oneLine(words.When), TimeIndex: words.Order,
	}
	if own && (entity.Label == "" || len(words.Appearances) == 0) {
		return none, problem.Invalid("It needs a name, and a title in which it appears.")
	}
	works, appearances, err := words.appearances(before.qid)
	if err != nil {
		return none, err
	}
	spoiled, err := words.relate(call.Read(ctx), &entity)
	if err != nil {
		return none, err
	}
	var former []string
	for _, a := range before.Appearances {
		former = append(former, story.OfWork(a.WorkID))
	}
	err = call.Curate(ctx, slices.Concat(works, spoiled), func(tx *db.Tx) error {
		if own {
			story.SaveEntity(tx, story.Person, entity)
		} else {
			story.OverrideEntity(tx, before.ID, entity.Label, entity.Description)
			story.Relate(tx, story.Person, entity.QID, entity.Relations)
		}
		story.Disappear(tx, before.ID, append([]string{}, former...))
		for _, a := range appearances {
			story.Appear(tx, story.Person, a)
		}
		return cmp.Or(topLevel(tx, works), u.changed(ctx, tx), tx.Query(`SELECT id FROM fictional_entities WHERE wikidata_qid = ?`, entity.QID).Scan(&before.ID))
	})
	if err != nil {
		return none, err
	}
	return getEntity(ctx, call, &access.ByID{ID: before.ID})
}

func (words EntityWords) appearances(qid string) (works []db.ID, all []story.Appearance, err error) {
	for _, a := range words.Appearances {
		if (a.Season == nil) != (a.Episode == nil) || (a.Season != nil && a.Percent != nil) {
			return nil, nil, problem.Invalid("Say where it is first met by a percentage, or by a season and an episode.")
		}
		appearance := story.Appearance{Entity: qid, Story: story.OfWork(a.WorkID), Role: oneLine(a.Role), Percent: a.Percent, Season: a.Season, Episode: a.Episode}
		for _, name := range a.PlayedBy {
			if name = oneLine(name); name != "" {
				appearance.Performers = append(appearance.Performers, story.Performer{Name: name})
			}
		}
		works, all = append(works, a.WorkID), append(all, appearance)
	}
	return works, all, nil
}

// relate gives an entity its relations, and keeps those that the caller cannot see. It returns the Works that they name.
func (words EntityWords) relate(read db.Reader, entity *story.Entity) (works []db.ID, err error) {
	entity.Relations, err = db.Collect(read.Query(`
		SELECT relationship_type, object_qid, spoiler_for_work_qid, start_time, end_time FROM main.entity_relationships r
		WHERE subject_qid = ? AND source_provider = 'person' AND NOT `+visibleRelation, entity.QID),
		func(r *story.Relation) []any { return []any{&r.Type, &r.Object, &r.SpoilerFor, &r.Start, &r.End} })
	for _, r := range words.Relations {
		if !slices.Contains(lore.RelationTypes(), r.Type) {
			return nil, problem.Invalid("%q is not a type of relationship. The types are %s.", r.Type, strings.Join(lore.RelationTypes(), ", "))
		}
		relation := story.Relation{Type: r.Type, Start: oneLine(r.From), End: oneLine(r.Until)}
		if found, err := read.Query(`SELECT wikidata_qid FROM fictional_entities WHERE id = ?`, r.EntityID).Find(&relation.Object); !found || relation.Object == entity.QID {
			return nil, cmp.Or(err, problem.Invalid("A relationship must be to another character, place, group, event or object."))
		}
		if r.SpoilerForWorkID != nil {
			relation.SpoilerFor, works = story.OfWork(*r.SpoilerForWorkID), append(works, *r.SpoilerForWorkID)
		}
		entity.Relations = append(entity.Relations, relation)
	}
	return works, err
}

func (u *Universes) deleteEntity(ctx context.Context, call *access.Call, in *access.ByID) error {
	e, err := getEntity(ctx, call, in)
	if err != nil || e.Source != string(story.Person) {
		return cmp.Or(err, problem.Conflict("This comes from Wikidata or a lore file, and would come back."))
	}
	return call.Curate(ctx, nil, func(tx *db.Tx) error {
		story.DeleteEntity(tx, e.qid)
		return u.changed(ctx, tx)
	})
}
