// Package story stores what connects titles: which story each tells, the
// Universe that it is set in, and who and what is in it. Wikidata, lore files
// and people each state their own facts, and Arrange works out the rest from all of them.
package story

import (
	"encoding/hex"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// Source is who states a fact.
type Source string

// The sources besides lore files.
const (
	Wikidata Source = "wikidata"
	Person   Source = "person"
)

// Lore is the source for the lore file of that Universe.
func Lore(universe string) Source { return Source("lore:" + universe) }

// Sort returns "wikidata", "person" or "lore".
func (s Source) Sort() string {
	sort, _, _ := strings.Cut(string(s), ":")
	return sort
}

// Local stands in for the QID of something that Wikidata has no part in.
func Local(name string) string { return "local:" + name }

// OfWork is the story that a Work tells by itself, to which a person's facts are tied.
func OfWork(id db.ID) string { return Local(hex.EncodeToString(id[:])) }

// Level is how broad a Root is.
type Level string

// The levels.
const (
	Universe   Level = "Universe"
	Franchise  Level = "Franchise"
	Series     Level = "Series"
	Standalone Level = "Standalone"
)

// Root is something that titles can be grouped under.
type Root struct {
	QID, Label, Description string
	Level                   Level
	// Parent is the broader Root that it sits under, if any.
	Parent   string
	Revision int64
}

// SaveRoot stores a Root. A lore file may add to a Universe of Wikidata's, but does not rename it.
func SaveRoot(tx *db.Tx, source Source, r Root) {
	tx.Exec(`
		INSERT INTO narrative_roots VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
		ON CONFLICT DO UPDATE SET label = ?2, description = ?3, parent_qid = ?5, source_provider = ?6,
			-- Titles may name one item in different capacities, and the broadest holds.
			level = iif(source_provider = ?6 AND instr(?9, level) < instr(?9, ?4), level, ?4),
			wikidata_revision_id = ?7, refreshed_at = ?8
		WHERE ?6 = 'wikidata' OR source_provider <> 'wikidata'`,
		r.QID, r.Label, db.OrNull(r.Description), r.Level, db.OrNull(r.Parent), source, db.OrNull(r.Revision), tx.Now,
		Universe+Franchise+Series+Standalone)
}

// Step is which part of the identity rule gave a title its Root. Lower is stronger.
type Step int

// The steps.
const (
	ByLore Step = iota
	ByUniverse
	ByFranchise
	ByBroaderSeries
	ByOriginal
	ByOwnSeries
	ByItself
)

// Telling says that a Work tells a story.
type Telling struct {
	Work      db.ID
	QID, Root string
	Step      Step
	// BasedOn lists the stories that it adapts.
	BasedOn []string
}

// Tell stores a Telling, if its Work is still there.
func Tell(tx *db.Tx, source Source, t Telling) {
	tx.Exec(`INSERT OR REPLACE INTO work_stories SELECT id, ?, ?, ?, ?, ? FROM works WHERE id = ?`,
		source, t.QID, db.OrNull(t.Root), t.Step, db.JSON(append([]string{}, t.BasedOn...)), t.Work)
}

// Untell withdraws a source's word on which story a Work tells.
func Untell(tx *db.Tx, source Source, work db.ID) {
	tx.Exec(`DELETE FROM work_stories WHERE work_id = ? AND source_provider = ?`, work, source)
}

// Kind is what an Entity is.
type Kind string

// The kinds.
const (
	Character    Kind = "Character"
	Location     Kind = "Location"
	Organization Kind = "Organization"
	Event        Kind = "Event"
	Object       Kind = "Object"
)

// Entity is someone or something in a story.
type Entity struct {
	QID                string
	Kind               Kind
	Label, Description string
	// Aliases are its other names, by which a text may call it.
	Aliases []string
	// Time is when an event happens, and TimeIndex orders it.
	Time      string
	TimeIndex *float64
	Revision  int64
	Relations []Relation
}

// Relation reads "the entity's Type is Object". Its Type is one of lore.RelationTypes.
type Relation struct {
	Type, Object string
	// Context is the only story in which it holds. SpoilerFor must be finished before it is shown.
	Context, SpoilerFor string
	Start, End, Time    string
}

const mostAliases = 50

// SaveEntity stores an Entity, and replaces the relations that the source has stated of it.
func SaveEntity(tx *db.Tx, source Source, e Entity) {
	tx.Exec(`
		INSERT INTO fictional_entities VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
		ON CONFLICT (wikidata_qid) DO UPDATE SET entity_sub_type = ?3, label = ?4, description = ?5, narrative_time = ?6,
			narrative_time_index = ?7, wikidata_revision_id = ?9, refreshed_at = ?10`,
		db.NewID(), e.QID, e.Kind, e.Label, db.OrNull(e.Description), db.OrNull(e.Time), e.TimeIndex, source, db.OrNull(e.Revision), tx.Now)
	tx.Exec(`DELETE FROM fictional_entity_aliases WHERE entity_id = (SELECT id FROM fictional_entities WHERE wikidata_qid = ?)`, e.QID)
	for _, alias := range e.Aliases[:min(len(e.Aliases), mostAliases)] {
		tx.Exec(`INSERT OR IGNORE INTO fictional_entity_aliases SELECT id, ? FROM fictional_entities WHERE wikidata_qid = ?`, alias, e.QID)
	}
	Relate(tx, source, e.QID, e.Relations)
}

// Relate replaces the relations that a source has stated of one entity.
func Relate(tx *db.Tx, source Source, subject string, relations []Relation) {
	tx.Exec(`DELETE FROM entity_relationships WHERE subject_qid = ? AND source_provider = ?`, subject, source)
	for _, r := range relations {
		key := strings.Join([]string{string(source), subject, r.Type, r.Object, r.Context, r.SpoilerFor, r.Start, r.End, r.Time}, "|")
		tx.Exec(`INSERT OR IGNORE INTO entity_relationships VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			key, subject, r.Type, r.Object, db.OrNull(r.Context), db.OrNull(r.SpoilerFor),
			db.OrNull(r.Start), db.OrNull(r.End), db.OrNull(r.Time), source)
	}
}

// Appearance puts an entity in a story.
type Appearance struct {
	Entity, Story, Role string
	// Percent, or Season and Episode, say where it is first met.
	Percent         *float64
	Season, Episode *int
	SpoilerFor      string
	// Supplemental is for one who is only related to someone in the story.
	Supplemental bool
	Performers   []Performer
}

// Performer is someone who plays a character. QID and Era may be empty.
type Performer struct{ Name, QID, Era string }

// Appear stores an Appearance of a saved Entity.
func Appear(tx *db.Tx, source Source, a Appearance) {
	tx.Exec(`INSERT OR REPLACE INTO fictional_entity_work_links SELECT id, ?, ?, ?, ?, ?, ?, ?, ? FROM fictional_entities WHERE wikidata_qid = ?`,
		a.Story, source, db.OrNull(a.Role), a.Percent, a.Season, a.Episode, db.OrNull(a.SpoilerFor), a.Supplemental, a.Entity)
	for _, p := range a.Performers {
		tx.Exec(`INSERT OR REPLACE INTO character_performer_links SELECT id, ?, ?, ?, ?, ?, ? FROM fictional_entities WHERE wikidata_qid = ?`,
			a.Story, source, p.Name, fold.Key(p.Name), db.OrNull(p.QID), db.OrNull(p.Era), a.Entity)
	}
}

// ClearStory withdraws a source's word on who is in a story.
func ClearStory(tx *db.Tx, source Source, qid string) {
	tx.Exec(`DELETE FROM fictional_entity_work_links WHERE work_qid = ? AND source_provider = ?`, qid, source)
	tx.Exec(`DELETE FROM character_performer_links WHERE work_qid = ? AND source_provider = ?`, qid, source)
}

// ReplaceLore withdraws all that lore files have said, lets them speak again, and
// forgets what none of them repeats. The rest keeps its id, and so its address and edits.
func ReplaceLore(tx *db.Tx, speak func()) {
	const ofLore = ` WHERE source_provider LIKE 'lore:%'`
	for _, table := range []string{"work_stories", "fictional_entity_work_links", "character_performer_links"} {
		tx.Exec(`DELETE FROM ` + table + ofLore)
	}
	for _, table := range []string{"fictional_entities", "narrative_roots"} {
		tx.Exec(`UPDATE ` + table + ` SET refreshed_at = ''` + ofLore)
	}
	speak()
	// What a person has added to stays, so that a lore file that is away for a while costs them nothing.
	tx.Exec(`DELETE FROM entity_relationships` + ofLore + ` AND subject_qid IN (SELECT wikidata_qid FROM fictional_entities WHERE refreshed_at = '')`)
	tx.Exec(`DELETE FROM fictional_entities AS e WHERE refreshed_at = '' AND NOT ` + touchedByHand)
	tx.Exec(`
		DELETE FROM narrative_roots WHERE refreshed_at = ''
			AND qid NOT IN (SELECT qid FROM narrative_root_user_overrides)
			AND NOT EXISTS (SELECT 1 FROM universe_placements WHERE universe_qid = qid)
			AND NOT EXISTS (SELECT 1 FROM plugin_lore_sources WHERE universe_qid = qid)`)
}

// touchedByHand is true of an entity, e, about which a person has said anything.
const touchedByHand = `(
	EXISTS (SELECT 1 FROM fictional_entity_user_overrides WHERE entity_id = e.id)
	OR EXISTS (SELECT 1 FROM fictional_entity_work_links WHERE entity_id = e.id AND source_provider = 'person')
	OR EXISTS (SELECT 1 FROM entity_relationships WHERE subject_qid = e.wikidata_qid AND source_provider = 'person'))`

// Prune forgets what Wikidata said of stories that nobody owns any more.
func Prune(tx *db.Tx) {
	for _, table := range []string{"fictional_entity_work_links", "character_performer_links"} {
		tx.Exec(`DELETE FROM ` + table + ` WHERE source_provider = 'wikidata' AND work_qid NOT IN (SELECT work_qid FROM work_stories)`)
	}
	tx.Exec(`
		DELETE FROM fictional_entities AS e WHERE source_provider = 'wikidata'
			AND NOT EXISTS (SELECT 1 FROM fictional_entity_work_links WHERE entity_id = e.id) AND NOT ` + touchedByHand)
}

// NoteCompared records that these Roots and entities have been compared with Wikidata's.
func NoteCompared(tx *db.Tx, qids []string) {
	tx.Exec(`UPDATE narrative_roots SET refreshed_at = ? WHERE qid IN (SELECT value FROM json_each(?))`, tx.Now, db.JSON(qids))
	tx.Exec(`UPDATE fictional_entities SET refreshed_at = ? WHERE wikidata_qid IN (SELECT value FROM json_each(?))`, tx.Now, db.JSON(qids))
}
