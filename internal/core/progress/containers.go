package progress

import (
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// withParts names the episodes or tracks below the Work ?2, at any depth.
const withParts = `
	WITH parts AS (
		SELECT id FROM works WHERE parent_id = ?2 AND +work_type <> 'season'
		UNION ALL SELECT e.id FROM works s JOIN works e ON e.parent_id = s.id WHERE s.parent_id = ?2) `

// mark finishes or forgets a Work and everything below it.
func mark(tx *db.Tx, profile db.ID, work *catalog.Entry, finished bool) {
	const family = withParts + `, family AS (
		SELECT ?2 AS id UNION SELECT id FROM works WHERE parent_id = ?2 UNION SELECT id FROM parts) `
	if !finished {
		tx.Exec(family+`DELETE FROM user_states WHERE profile_id = ?1 AND work_id IN (SELECT id FROM family)`, profile, work.ID)
		return
	}
	tx.Exec(family+`
		INSERT INTO user_states (profile_id, work_id, percent, finished, updated_at)
		SELECT ?1, id, 100, 1, ?3 FROM family WHERE true
		ON CONFLICT DO UPDATE SET percent = 100, finished = 1, updated_at = ?3`, profile, work.ID, tx.Now)
}

// rollUp brings the season, show or album above a Work up to date, so that lists
// of them can be sorted and filtered without looking inside.
func rollUp(tx *db.Tx, profile db.ID, work catalog.Entry) error {
	for !work.ParentID.IsZero() {
		parent, found, err := catalog.Get(tx, work.ParentID)
		if err != nil || !found {
			return err
		}
		work = parent
		tx.Exec(`DELETE FROM user_states WHERE profile_id = ? AND work_id = ?`, profile, work.ID)
		tx.Exec(withParts+`, started AS (
				SELECT s.work_id, s.finished, s.updated_at FROM parts p CROSS JOIN user_states s ON s.profile_id = ?1 AND s.work_id = p.id)
			INSERT INTO user_states (profile_id, work_id, last_child_id, percent, finished, updated_at)
			SELECT ?1, ?2, (SELECT work_id FROM started ORDER BY updated_at DESC, work_id LIMIT 1),
				100.0 * sum(finished) / (SELECT count(*) FROM parts), sum(finished) = (SELECT count(*) FROM parts),
				max(updated_at)
			FROM started HAVING count(*) > 0`, profile, work.ID)
	}
	return nil
}

// ResumeIn returns, for each show, season or album that has one, the part to
// carry on with: the last one played if it is unfinished, else the next. Episodes
// already seen are passed over; tracks are not. If nothing was played, it is the first.
func ResumeIn(read db.Reader, containers []db.ID) (map[db.ID]db.ID, error) {
	resume := map[db.ID]db.ID{}
	err := read.Query(`
		SELECT c.id, (
			SELECT part.id FROM works holder
			CROSS JOIN works part ON part.parent_id = holder.id AND +part.work_type <> 'season'
			LEFT JOIN user_states seen ON seen.work_id = part.id
			WHERE (holder.id = c.id OR holder.parent_id = c.id)
				AND (seen.finished IS NOT 1 OR (part.work_type = 'track' AND part.id IS NOT last.id AND s.finished IS NOT 1))
				AND (last.id IS NULL OR (holder.ordinal_sort, part.ordinal_sort, part.sort_title, part.id)
					>= (last_holder.ordinal_sort, last.ordinal_sort, last.sort_title, last.id))
			ORDER BY holder.ordinal_sort, part.ordinal_sort, part.sort_title, part.id LIMIT 1)
		FROM works c
		LEFT JOIN user_states s ON s.work_id = c.id
		LEFT JOIN works last ON last.id = s.last_child_id
		LEFT JOIN works last_holder ON last_holder.id = last.parent_id
		WHERE c.id IN (SELECT unhex(value) FROM json_each(?))`, db.IDs(containers)).
		Each(func(row db.Row) error {
			var container, part db.ID
			err := row.Scan(&container, &part)
			if !part.IsZero() {
				resume[container] = part
			}
			return err
		})
	return resume, err
}
