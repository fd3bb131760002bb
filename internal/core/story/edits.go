package story

import "github.com/alcove-library/alcove/internal/platform/db"

// Place is a person's choice of Universe for a Work, where "" keeps it out of any.
func Place(tx *db.Tx, work db.ID, root string) {
	tx.Exec(`INSERT OR REPLACE INTO universe_placements VALUES (?, ?)`, work, db.OrNull(root))
}

// Unplace leaves a Work's Universe to the identity rule again.
func Unplace(tx *db.Tx, work db.ID) {
	tx.Exec(`DELETE FROM universe_placements WHERE work_id = ?`, work)
}

// DeleteRoot forgets a Universe that a person made, with the entities that they put only in its titles.
func DeleteRoot(tx *db.Tx, qid string) {
	const ofItsTitles = ` WHERE source_provider = 'person' AND work_qid IN (
		SELECT 'local:' || lower(hex(work_id)) FROM universe_placements WHERE universe_qid = ?)`
	tx.Exec(`DELETE FROM character_performer_links`+ofItsTitles, qid)
	tx.Exec(`DELETE FROM fictional_entity_work_links`+ofItsTitles, qid)
	tx.Exec(`
		DELETE FROM fictional_entities AS e
		WHERE source_provider = 'person' AND NOT EXISTS (SELECT 1 FROM fictional_entity_work_links WHERE entity_id = e.id)`)
	tx.Exec(`DELETE FROM narrative_roots WHERE qid = ?`, qid)
}

// OverrideRoot shows a Universe by a person's words. One that is empty follows its source.
func OverrideRoot(tx *db.Tx, qid, label, description string) {
	tx.Exec(`INSERT OR REPLACE INTO narrative_root_user_overrides VALUES (?, ?, ?)`, qid, db.OrNull(label), db.OrNull(description))
	tx.Exec(`DELETE FROM narrative_root_user_overrides WHERE qid = ? AND coalesce(label, description) IS NULL`, qid)
}

// OverrideEntity is OverrideRoot for an entity.
func OverrideEntity(tx *db.Tx, id db.ID, label, description string) {
	tx.Exec(`INSERT OR REPLACE INTO fictional_entity_user_overrides VALUES (?, ?, ?)`, id, db.OrNull(label), db.OrNull(description))
	tx.Exec(`DELETE FROM fictional_entity_user_overrides WHERE entity_id = ? AND coalesce(label, description) IS NULL`, id)
}

// Disappear withdraws a person's word that an entity is in these stories.
func Disappear(tx *db.Tx, entity db.ID, stories []string) {
	const theirs = ` = ? AND source_provider = 'person' AND work_qid IN (SELECT value FROM json_each(?))`
	tx.Exec(`DELETE FROM fictional_entity_work_links WHERE entity_id`+theirs, entity, db.JSON(stories))
	tx.Exec(`DELETE FROM character_performer_links WHERE character_id`+theirs, entity, db.JSON(stories))
}

// DeleteEntity forgets an entity, and all that is said of it.
func DeleteEntity(tx *db.Tx, qid string) {
	tx.Exec(`DELETE FROM entity_relationships WHERE object_qid = ?`, qid)
	tx.Exec(`DELETE FROM fictional_entities WHERE wikidata_qid = ?`, qid)
}

// Merge gives what people have said of one Work to another that takes its place.
func Merge(tx *db.Tx, from, into db.ID) {
	tx.Exec(`UPDATE OR IGNORE universe_placements SET work_id = ?2 WHERE work_id = ?1`, from, into)
	tx.Exec(`UPDATE OR REPLACE work_links SET work_id = ?2 WHERE work_id = ?1 AND is_locked AND other_work_id <> ?2`, from, into)
	tx.Exec(`UPDATE OR REPLACE work_links SET other_work_id = ?2 WHERE other_work_id = ?1 AND is_locked AND work_id <> ?2`, from, into)
	for _, reference := range [][2]string{
		{"fictional_entity_work_links", "work_qid"}, {"character_performer_links", "work_qid"},
		{"fictional_entity_work_links", "spoiler_for_work_qid"},
		{"entity_relationships", "context_work_qid"}, {"entity_relationships", "spoiler_for_work_qid"},
	} {
		tx.Exec(`UPDATE OR IGNORE `+reference[0]+` SET `+reference[1]+` = ?2 WHERE source_provider = 'person' AND `+reference[1]+` = ?1`, OfWork(from), OfWork(into))
	}
}

// Boundary is how much of a Universe a profile is shown.
type Boundary string

// The boundaries.
const (
	UpToProgress Boundary = "up_to_progress"
	Everything   Boundary = "everything"
)

// BoundaryOf returns that of the Viewer whose Reader this is.
func BoundaryOf(read db.Reader) (Boundary, error) {
	boundary := UpToProgress
	_, err := read.Query(`SELECT boundary FROM profile_spoiler_settings`).Find(&boundary)
	return boundary, err
}

// SetBoundary stores a profile's.
func SetBoundary(tx *db.Tx, profile db.ID, boundary Boundary) {
	tx.Exec(`INSERT OR REPLACE INTO profile_spoiler_settings VALUES (?, ?)`, profile, boundary)
}
