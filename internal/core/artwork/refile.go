package artwork

import "github.com/alcove-library/alcove/internal/platform/db"

// aroundFile is the Works whose pictures may lie in or beside file ?1: its own, those above them, and a show's seasons.
const aroundFile = `
	WITH own AS (
		SELECT w.id, w.parent_id, p.parent_id AS top_id
		FROM work_owned_assets o CROSS JOIN works w ON w.id = o.work_id LEFT JOIN works p ON p.id = w.parent_id WHERE o.asset_id = ?1)
	SELECT id FROM own UNION ALL SELECT parent_id FROM own UNION ALL SELECT top_id FROM own
	UNION ALL SELECT s.id FROM own CROSS JOIN works s ON s.parent_id = own.top_id`

// Refile follows a picture in or beside a file to the path that Alcove has moved it to. It keeps its id.
func Refile(tx *db.Tx, file, fromFolder db.ID, from string, toFolder db.ID, to string) {
	tx.Exec(`
		UPDATE entity_assets SET folder_id = ?4, source_path = ?5
		WHERE entity_id IN (`+aroundFile+`) AND folder_id = ?2 AND source_path = ?3`, file, fromFolder, from, toFolder, to)
}

// Reoffer makes what a file's old directory offered its titles the offer of its new one, so that a person's choice stands.
func Reoffer(tx *db.Tx, file, fromDirectory, toDirectory db.ID) {
	tx.Exec(`UPDATE entity_assets SET origin_id = ?3 WHERE entity_id IN (`+aroundFile+`) AND origin_id = ?2`, file, fromDirectory, toDirectory)
}
