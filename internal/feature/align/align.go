// Package align keeps a book and its audiobook in step: it maps one to the other in the
// background, carries each person's place across, and exports the two as one EPUB.
package align

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// Aligner makes the maps.
type Aligner struct {
	// Workers may be nil.
	Workers *offload.Pool

	store *db.Store
	queue *jobs.Queue
	// dir holds a folder of work so far for each map that is being made.
	dir string
	log *slog.Logger
}

// New returns an Aligner, whose job is given to the queue.
func New(store *db.Store, queue *jobs.Queue, dir string, log *slog.Logger) *Aligner {
	a := &Aligner{store: store, queue: queue, dir: dir, log: log}
	jobs.Handle(queue, func(ctx context.Context, _ Job) error { return a.Work(ctx) })
	return a
}

// Job makes every map that is wanted, one at a time.
type Job struct{}

// Kind implements jobs.Job.
func (Job) Kind() string { return "align_books" }

// Lane implements jobs.Job.
func (Job) Lane() jobs.Lane { return jobs.Aligning }

// Request brings the list of pairs up to date as part of another change, so that the map
// of a file that has changed moves nobody's place from then on, and queues what is to do.
func (a *Aligner) Request(ctx context.Context, tx *db.Tx) error {
	var wanted bool
	err := tx.WithoutScope(func() (err error) {
		wanted, err = plan(tx)
		return err
	})
	if err != nil || !wanted {
		return err
	}
	return a.queue.Enqueue(ctx, tx, Job{})
}

// A pair is an EPUB and an edition of an audiobook.
type pair struct{ file, edition db.ID }

// startAfresh is what an UPDATE sets to have a pair done again.
const startAfresh = `status = 'pending', percent = 0, mismatch = NULL, error = NULL, revision = revision + 1`

// contentsOf selects what tells a file's contents from any other. New tags from Alcove leave it as it was.
func contentsOf(file string) string {
	return fmt.Sprintf(`coalesce((
		SELECT t.first_size_bytes || ':' || t.first_sample_hash FROM retagged_files t WHERE t.asset_id = %[1]s.id AND t.sample_hash = %[1]s.sample_hash
	), %[1]s.file_size_bytes || ':' || %[1]s.sample_hash)`, file)
}

// plan gives a row to each pair of the same story outside the Vault, and reports whether any is yet to be done.
func plan(tx *db.Tx) (wanted bool, err error) {
	type listed struct {
		pair
		sources string
	}
	fields := func(l *listed) []any { return []any{&l.file, &l.edition, &l.sources} }
	should, err := db.Collect(tx.Query(`
		WITH linked (book, audiobook) AS (
			SELECT work_id, other_work_id FROM work_links WHERE link_type = 'same_story'
			UNION ALL SELECT other_work_id, work_id FROM work_links WHERE link_type = 'same_story')
		SELECT f.id, r.id, `+contentsOf("f")+` || ' ' || (
			SELECT group_concat(`+contentsOf("p")+` || ':' || coalesce(p.duration_sec, 0), ' ' ORDER BY p.part_order, p.id)
			FROM media_assets p WHERE p.edition_id = r.id AND +p.missing_since IS NULL) AS sources
		FROM linked l
		CROSS JOIN works b ON b.id = l.book AND +b.work_type = 'book'
		CROSS JOIN works a ON a.id = l.audiobook AND +a.work_type = 'audiobook'
		CROSS JOIN editions e ON e.work_id = b.id AND NOT e.is_extra
		CROSS JOIN media_assets f ON f.edition_id = e.id AND +f.container = 'epub' AND +f.missing_since IS NULL
		CROSS JOIN editions r ON r.work_id = a.id AND NOT r.is_extra
		WHERE sources IS NOT NULL AND NOT EXISTS (SELECT 1 FROM vault_libraries WHERE library_id IN (a.library_id, b.library_id))`), fields)
	if err != nil {
		return false, err
	}
	held, err := db.Collect(tx.Query(`SELECT asset_id, edition_id, sources FROM alignment_jobs`), fields)
	if err != nil {
		return false, err
	}
	unwanted := map[pair]string{}
	for _, l := range held {
		unwanted[l.pair] = l.sources
	}
	for _, l := range should {
		if unwanted[l.pair] != l.sources {
			tx.Exec(`
				INSERT INTO alignment_jobs (id, asset_id, edition_id, status, sources, created_at, requested_at) VALUES (?1, ?2, ?3, 'pending', ?4, ?5, ?5)
				ON CONFLICT (asset_id, edition_id) DO UPDATE SET `+startAfresh+`, method = NULL, sources = ?4, requested_at = ?5`,
				db.NewID(), l.file, l.edition, l.sources, tx.Now)
		}
		delete(unwanted, l.pair)
	}
	for p := range unwanted {
		tx.Exec(`DELETE FROM alignment_jobs WHERE asset_id = ? AND edition_id = ?`, p.file, p.edition)
	}
	tx.Exec(`UPDATE alignment_jobs SET status = 'pending' WHERE status = 'waiting'`)
	tx.Exec(`
		UPDATE alignment_jobs SET `+startAfresh+`
		WHERE status IN ('completed', 'refused', 'failed') AND method IS NOT 'overlay' AND tool_count < ?`, toolCount())
	return tx.Query(`SELECT 1 FROM alignment_jobs WHERE status = 'pending'`).Exists()
}

const allTools = 2

// toolCount counts espeak-ng only with ffmpeg, without which it is of no use.
func toolCount() int {
	switch {
	case !tools.FFmpeg.Installed():
		return 0
	case !tools.Espeak.Installed():
		return 1
	}
	return allTools
}
