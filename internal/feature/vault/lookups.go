package vault

import (
	"context"
	"errors"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/provider"
)

const (
	retryUnmatched = 30 * 24 * time.Hour
	retryFailed    = 30 * time.Minute
)

// LookupJob looks up the videos that are due. Every server runs it, with a Vault or without, and it has no arguments.
type LookupJob struct{}

// Kind names the job.
func (LookupJob) Kind() string { return "vault_lookups" }

// Lane is the Vault's own.
func (LookupJob) Lane() jobs.Lane { return jobs.Vault }

// Request queues the lookups that are due.
func (v *Vault) Request(ctx context.Context, tx *db.Tx) error {
	return v.Queue.Enqueue(ctx, tx, LookupJob{})
}

// retry makes every unmatched video due, but for those whose match a person removed.
func (v *Vault) retry(ctx context.Context, tx *db.Tx) error {
	tx.Exec(`DELETE FROM vault_lookup_waits WHERE retry_at IS NOT NULL`)
	return v.Request(ctx, tx)
}

// LookUp asks about each video that is due, one at a time.
func (v *Vault) LookUp(ctx context.Context) error {
	due, err := db.Column[db.ID](v.Store.Read(ctx).Query(`
		SELECT w.id FROM vault_library_lookups l CROSS JOIN works w ON w.library_id = l.library_id AND w.parent_id IS NULL
		WHERE EXISTS (SELECT 1 FROM lookup_settings WHERE enabled) AND `+unmatched+`
			AND NOT EXISTS (SELECT 1 FROM vault_lookup_waits WHERE work_id = w.id AND (retry_at IS NULL OR retry_at > ?))
		ORDER BY w.id`, time.Now()))
	if err != nil {
		return err
	}
	failing := map[db.ID]bool{}
	for _, id := range due {
		q, err := v.inquire(ctx, access.Everything(v.Store), id)
		if err == nil && !failing[q.server.ID] {
			failing[q.server.ID], err = q.lookUp(ctx)
		}
		// Its file may have gone, or lookups been switched off, since the list was made.
		if err != nil && !errors.Is(err, db.ErrNoRows) && !errors.Is(err, errNoServer) && !errors.Is(err, provider.ErrOff) {
			return err
		}
	}
	return nil
}

func (q *inquiry) lookUp(ctx context.Context) (serverFailed bool, err error) {
	var o offer
	scenes, how, err := q.find(ctx)
	if len(scenes) == 1 && err == nil {
		o, err = q.gather(ctx, scenes[0], titleField, descriptionField, dateField, coverField, studioField, performersField, tagsField)
	}
	failure, serverFailed := errors.AsType[*provider.Failure](err)
	if err != nil && !serverFailed {
		return false, err
	}
	return serverFailed, q.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		work, found, err := catalog.Get(tx, q.work.ID)
		if !found {
			return err
		}
		// A person may have decided while the server was asked.
		decided, err := tx.Query(`
			SELECT 1 FROM vault_matches WHERE work_id = ?1 UNION ALL SELECT 1 FROM vault_lookup_waits WHERE work_id = ?1 AND retry_at IS NULL`, work.ID).Exists()
		wait := func(long time.Duration, kind, detail string) {
			tx.Exec(`INSERT OR REPLACE INTO vault_lookup_waits VALUES (?, ?)`, work.ID, tx.Now.Add(long))
			note(tx, q.file, kind, detail)
		}
		switch {
		case decided || err != nil:
		case serverFailed:
			wait(retryFailed, "failed", "The server "+failure.Cause+". It will be asked again.")
		case len(scenes) == 0:
			wait(retryUnmatched, "unmatched", "The server has no sure match for it.")
		case len(scenes) > 1:
			wait(retryUnmatched, "unmatched", "The server has several records that it could be.")
		default:
			note(tx, q.file, "matched", "Matched by its "+map[matchedBy]string{byFingerprint: "fingerprint", byCode: "product code", byTitle: "title"}[how]+".")
			return q.adopt(tx, &work, o, how)
		}
		return err
	})
}
