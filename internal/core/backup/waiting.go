package backup

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

const (
	// waitsFor is as long as a missing file is waited for.
	waitsFor = 90 * 24 * time.Hour
	// A pass follows each scan. These are for a scan that is long, and for identifiers that lookups bring later.
	passDuringScans = 20 * time.Second
	passOtherwise   = time.Hour
	titlesAtOnce    = 500
)

// Restore is one that was made, and what has become of its rows, those of the Vault aside.
type Restore struct {
	ID                          db.ID
	RestoredAt, BackupCreatedAt time.Time
	FileName                    string
	// Waiting counts the rows that still do. One has Yielded if a person made the same since, and is Purged if its title never came.
	Applied, Waiting, Attached, Yielded, Purged int
}

// Restores lists them, the newest first. People's imports are not among them.
func Restores(read db.Reader) ([]Restore, error) {
	return db.Collect(read.Query(`
		SELECT id, restored_at, backup_created_at, backup_file_name, applied_rows,
			(SELECT count(*) FROM main.waiting_personal_state WHERE restore_id = r.id AND NOT is_withheld), attached_rows, yielded_rows, purged_rows
		FROM backup_restores r WHERE profile_id IS NULL ORDER BY id DESC`),
		func(r *Restore) []any {
			return []any{&r.ID, &r.RestoredAt, &r.BackupCreatedAt, &r.FileName, &r.Applied, &r.Waiting, &r.Attached, &r.Yielded, &r.Purged}
		})
}

// Withheld counts the rows that wait for titles of the Vault. It is for the Vault's own pages.
func Withheld(read db.Reader) (count int, err error) {
	err = read.Query(`SELECT count(*) FROM waiting_personal_state WHERE is_withheld`).Scan(&count)
	return count, err
}

// ForgetHistory keeps what a person deletes from coming back with its title.
func ForgetHistory(tx *db.Tx, profile db.ID, before time.Time) {
	tx.Exec(`
		DELETE FROM waiting_personal_state WHERE profile_id = ? AND table_name = 'personal_activity' AND row_json ->> '$.values.started_at' < ?`, profile, before)
}

// Settle finishes a restored store when it is first opened: the titles that came with it are given all that follows from their claims.
func (e *Engine) Settle(ctx context.Context) error {
	const unsettled = `SELECT 1 FROM backup_restores WHERE settled_at IS NULL`
	if due, err := e.Store.Read(ctx).Query(unsettled).Exists(); !due {
		return err
	}
	return e.Store.Write(ctx, "", func(tx *db.Tx) error {
		tx.Exec(`UPDATE backup_restores SET settled_at = ? WHERE settled_at IS NULL`, tx.Now)
		ids, err := db.Column[db.ID](tx.Query(`SELECT id FROM works WHERE parent_id IS NULL AND ready_at IS NULL`))
		for _, id := range ids {
			work, _, failure := catalog.Get(tx, id)
			err = cmp.Or(err, failure, e.Resolver.Move(tx, &work), artwork.Add(tx, &work))
		}
		return err
	})
}

// Run makes the passes that no scan's end sets off, and ends the waits that have run out, until ctx ends.
func (e *Engine) Run(ctx context.Context) error { return e.run(ctx, time.Tick(passDuringScans)) }

func (e *Engine) run(ctx context.Context, ticks <-chan time.Time) error {
	var last, now time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case now = <-ticks:
		}
		scanning, err := jobs.Busy(e.Store.Read(ctx), jobs.Scanning)
		if scanning {
			err = e.attach(ctx, true, db.ID{})
		} else if err == nil && now.Sub(last) >= passOtherwise {
			if last, err = now, e.Attach(ctx); err == nil {
				err = e.purge(ctx, last)
			}
		}
		if err != nil && ctx.Err() == nil {
			e.Log.Warn("what waits since a restore could not be attached", "error", err)
		}
	}
}

// Attach puts back each waiting row whose titles are in the catalogue, and the dates on which those were added.
func (e *Engine) Attach(ctx context.Context) error {
	return errors.Join(e.attach(ctx, false, db.ID{}), e.attachDates(ctx))
}

// attach takes one restore's rows, or everyone's. Names come last, since a title's restored edits may bring them.
func (e *Engine) attach(ctx context.Context, byFileAlone bool, only db.ID) error {
	e.attaching.Lock()
	defer e.attaching.Unlock()
	read := e.Store.Read(ctx)
	if waits, err := read.Query(`SELECT 1 FROM waiting_personal_state`).Exists(); !waits {
		return err
	}
	s, err := e.readSchema(read)
	if err != nil {
		return err
	}
	p := &pass{Engine: e, schema: s, recogniser: recogniser{byFileAlone: byFileAlone}}
	if p.sights, err = e.importersSights(ctx); err != nil {
		return err
	}
	for _, names := range []bool{false, true} {
		for after, more := int64(0), true; more; {
			var titles []waitingTitle
			err := read.Query(`
				SELECT t.rowid, t.restore_id, t.id FROM waiting_titles t
				WHERE t.rowid > ?1 AND (t.table_name NOT IN ('works', 'media_assets')) = ?2 AND coalesce(t.restore_id = ?3, true)
					AND EXISTS (SELECT 1 FROM waiting_personal_state WHERE restore_id = t.restore_id AND title_id = t.id)
				ORDER BY t.rowid LIMIT CAST(?4 AS INTEGER)`, after, names, only, titlesAtOnce).Each(func(row db.Row) error {
				titles = append(titles, waitingTitle{})
				return row.Scan(&after, &titles[len(titles)-1].restore, &titles[len(titles)-1].id)
			})
			if more = len(titles) == titlesAtOnce; err == nil {
				err = p.batch(ctx, titles)
			}
			if err != nil {
				return err
			}
		}
	}
	if !p.changed {
		return nil
	}
	return e.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		forgetTitles(tx)
		return e.Attached(ctx, tx)
	})
}

func forgetTitles(tx *db.Tx) {
	tx.Exec(`DELETE FROM waiting_titles WHERE restore_id IN (
		SELECT id FROM backup_restores r WHERE settled_at IS NOT NULL AND NOT EXISTS (SELECT 1 FROM waiting_personal_state WHERE restore_id = r.id))`)
}

// pass is one look at all that waits.
type pass struct {
	*Engine
	recogniser
	schema  schema
	changed bool
}

// batch looks for titles on a reading connection, so that those which never come cost the writer nothing.
func (p *pass) batch(ctx context.Context, titles []waitingTitle) error {
	p.seen = map[waitingTitle]sighting{}
	var found []waitingTitle
	for _, title := range titles {
		s, err := p.find(p.Store.Read(ctx), title)
		if err != nil {
			return err
		} else if !cmp.Or(s.id, s.work).IsZero() {
			found = append(found, title)
		}
	}
	for len(found) > 0 {
		err := p.Store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
			p.seen = map[waitingTitle]sighting{} // a scan may have had its turn
			for first := true; len(found) > 0 && err == nil && (first || !tx.ShouldYield()); found, first = found[1:], false {
				err = p.attachTitle(tx, found[0])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// waiter is a row of waiting_personal_state.
type waiter struct {
	id       int64
	restore  db.ID
	withheld bool
	since    time.Time
	row      row
}

func waiters(read db.Reader, condition string, args ...any) ([]waiter, error) {
	return db.Collect(read.Query(`SELECT id, restore_id, is_withheld, created_at, row_json FROM waiting_personal_state WHERE `+condition, args...),
		func(w *waiter) []any { return []any{&w.id, &w.restore, &w.withheld, &w.since, db.JSON(&w.row)} })
}

// fate is what becomes of a row, by the column that counts it.
type fate string

const (
	waits    fate = ""
	attached fate = "attached_rows"
	yielded  fate = "yielded_rows"
	purged   fate = "purged_rows"
)

func (w *waiter) leave(tx *db.Tx, f fate) {
	if tx.Exec(`DELETE FROM waiting_personal_state WHERE id = ?`, w.id); !w.withheld {
		tx.Exec(`UPDATE backup_restores SET `+string(f)+` = `+string(f)+` + 1 WHERE id = ?`, w.restore)
	}
}

func (p *pass) attachTitle(tx *db.Tx, title waitingTitle) error {
	all, err := waiters(tx, `restore_id = ? AND title_id = ? ORDER BY id`, title.restore, title.id)
	if err != nil {
		return err
	}
	var reclaimed db.ID
	for i := range all {
		a := &arrival{pass: p, tx: tx, waiter: &all[i], row: &all[i].row}
		f, err := a.arrive()
		if err != nil {
			return err
		} else if f != waits {
			a.leave(tx, f)
			p.changed = true
		}
		if f == attached && a.Table == "metadata_claims" {
			reclaimed = a.work.ID
		}
	}
	if work, found, err := catalog.Get(tx, reclaimed); found {
		return p.Resolver.Move(tx, &work)
	} else if err != nil {
		return err
	}
	return tx.Err()
}

// purge gives up on the rows that had waited 90 days at now. A restore's history is put back even so, as that of a title that has gone.
func (e *Engine) purge(ctx context.Context, now time.Time) error {
	e.attaching.Lock()
	defer e.attaching.Unlock()
	if err := e.purgeDates(ctx, now.Add(-waitsFor)); err != nil {
		return err
	}
	var s schema
	for {
		overdue, err := waiters(e.Store.Read(ctx), `created_at < ? LIMIT CAST(? AS INTEGER)`, now.Add(-waitsFor), titlesAtOnce)
		if s == nil && len(overdue) > 0 {
			s, err = e.readSchema(e.Store.Read(ctx))
		}
		if len(overdue) == 0 || err != nil {
			return err
		}
		err = e.Store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
			for _, w := range overdue {
				f := purged
				imported, failure := tx.Query(`SELECT 1 FROM backup_restores WHERE id = ? AND profile_id IS NOT NULL`, w.restore).Exists()
				if err = errors.Join(err, failure); s.knows(&w.row) && s[w.row.Table].outlasts && !imported {
					f, failure = s.store(tx, &w.row)
					err = errors.Join(err, failure)
				}
				w.leave(tx, f)
			}
			forgetTitles(tx)
			return err
		})
		if err != nil {
			return err
		}
	}
}
