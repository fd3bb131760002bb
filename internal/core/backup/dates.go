package backup

import (
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// parkDates keeps the date on which each file's title was added, or the scan would put a whole library under Recently Added.
// Every title has one, so they wait more cheaply than rows do: by the file's contents alone.
func (p *parking) parkDates(tx *db.Tx) error {
	return p.read.Query(`
		SELECT a.sample_hash, a.file_size_bytes, w.added_at
		FROM media_assets a CROSS JOIN editions e ON e.id = a.edition_id CROSS JOIN works w ON w.id = e.work_id WHERE NOT e.is_extra`).
		Each(func(row db.Row) error {
			tx.Exec(`INSERT INTO waiting_dates (sample_hash, file_size_bytes, added_at, created_at) VALUES (?, ?, ?, ?)`, append(row.Values(), p.now)...)
			return tx.Err()
		})
}

// attachDates gives them back to the titles that hold those files.
func (e *Engine) attachDates(ctx context.Context) error {
	const sameFile = `a.sample_hash = d.sample_hash AND a.file_size_bytes = d.file_size_bytes AND +a.missing_since IS NULL`
	for after := int64(0); ; {
		ids, err := db.Column[int64](e.Store.Read(ctx).Query(`
			SELECT id FROM waiting_dates d WHERE id > ? AND EXISTS (SELECT 1 FROM media_assets a WHERE `+sameFile+`)
			ORDER BY id LIMIT CAST(? AS INTEGER)`, after, titlesAtOnce))
		if len(ids) == 0 || err != nil {
			return err
		}
		after = ids[len(ids)-1]
		err = e.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			dates, err := db.Collect(tx.Query(`
				WITH found AS (
					SELECT a.id, a.edition_id, d.added_at FROM json_each(?) j CROSS JOIN waiting_dates d ON d.id = j.value CROSS JOIN media_assets a ON `+sameFile+`)
				SELECT e.work_id, added_at FROM found CROSS JOIN editions e ON e.id = found.edition_id WHERE NOT e.is_extra
				UNION ALL SELECT c.work_id, added_at FROM found CROSS JOIN media_asset_coverage c ON c.asset_id = found.id`, db.JSON(ids)),
				func(a *catalog.Arrival) []any { return []any{&a.Work, &a.At} })
			catalog.Backdate(tx, dates)
			tx.Exec(`DELETE FROM waiting_dates WHERE id IN (SELECT value FROM json_each(?))`, db.JSON(ids))
			return err
		})
		if err != nil {
			return err
		}
	}
}

func (e *Engine) purgeDates(ctx context.Context, before time.Time) error {
	const overdue = ` FROM waiting_dates WHERE created_at < ?`
	if due, err := e.Store.Read(ctx).Query(`SELECT 1`+overdue, before).Exists(); !due {
		return err
	}
	return e.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE`+overdue, before)
		return nil
	})
}
