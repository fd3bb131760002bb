package filing

import "github.com/alcove-library/alcove/internal/platform/db"

// Claims reports whether any of some files is being moved, or waits its turn in an operation that has not ended.
func Claims(read db.Reader, assets []db.ID) (bool, error) {
	const ofThese = ` AND asset_id IN (SELECT unhex(value) FROM json_each(?1))`
	return read.Query(`
		SELECT 1 FROM main.folder_organise_log WHERE outcome = 'moving'`+ofThese+`
		UNION ALL SELECT 1 FROM main.folder_organise_log WHERE outcome = 'planned'`+ofThese+` AND operation_id IN (
			SELECT id FROM main.media_operations WHERE parent_id IS NULL AND status IN ('waiting', 'running', 'paused'))`, db.IDs(assets)).Exists()
}
