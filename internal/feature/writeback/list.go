package writeback

import (
	"context"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// Status is how a file on the list stands.
type Status string

// The statuses.
const (
	Pending  Status = "pending"
	Writing  Status = "writing"
	Verified Status = "verified"
	// Blocked waits for something that may pass, and is tried again by every run.
	Blocked Status = "blocked"
	// Unsupported is tried again only when its title changes, or is written by request.
	Unsupported Status = "unsupported"
	Failed      Status = "failed"
)

const (
	// lease is how long a claim keeps other runs off a file. The run that made it takes it up again at once after a stop.
	lease = 15 * time.Minute
	// maxAttempts is how many scheduled runs try a file that fails.
	maxAttempts = 3
	listAtOnce  = 500
)

// Parts of queries, about a file a of the edition e of the Work w.
const (
	filesOfWorks = `main.works w CROSS JOIN main.editions e ON e.work_id = w.id CROSS JOIN main.media_assets a ON a.edition_id = e.id`
	isSwitchedOn = `+w.library_id IN (SELECT library_id FROM main.write_back_libraries)`
	inManaged    = `EXISTS (
		SELECT 1 FROM main.library_directories d CROSS JOIN main.library_folders f ON f.id = d.folder_id
		WHERE d.id = a.directory_id AND f.managed_since IS NOT NULL`
	isManaged = inManaged + `)`
	isInReach = inManaged + ` AND f.offline_since IS NULL)`
	// mayNeedWriting errs towards true.
	mayNeedWriting = `NOT e.is_extra AND ` + isManaged + ` AND (a.placement_locked OR w.series_placement_locked
		OR EXISTS (SELECT 1 FROM main.file_written_values WHERE asset_id = a.id)
		OR EXISTS (SELECT 1 FROM main.file_written_sidecars WHERE asset_id = a.id)
		OR EXISTS (
			SELECT 1 FROM main.metadata_claims WHERE entity_id IN (w.id, w.parent_id, (SELECT parent_id FROM main.works WHERE id = w.parent_id))
				AND source_id NOT IN ('tags', 'sidecar', 'name', 'local_ai')))`
	isListed = `EXISTS (SELECT 1 FROM main.media_file_write_intents WHERE asset_id = a.id)`
	// isUnder is true of the Work ?1 and of those below it.
	isUnder = `w.id IN (
		SELECT ?1 UNION ALL SELECT id FROM main.works WHERE parent_id = ?1
		UNION ALL SELECT g.id FROM main.works c CROSS JOIN main.works g ON g.parent_id = c.id WHERE c.parent_id = ?1)`
	// ofIntent joins them to a row i of the list.
	ofIntent = `CROSS JOIN main.media_assets a ON a.id = i.asset_id CROSS JOIN main.editions e ON e.id = a.edition_id
		CROSS JOIN main.works w ON w.id = e.work_id`
	// due selects from what the run ?2 has yet to take, of the title ?1 if that is given.
	due = ` FROM main.media_file_write_intents i ` + ofIntent + `
		WHERE i.status = 'pending' AND i.claimed_run_id IS NOT ?2 AND +a.missing_since IS NULL AND ` + isSwitchedOn + ` AND (?1 IS NULL OR ` + isUnder + `)`
)

// NoteChange lists the files of a Work whose details have changed.
func NoteChange(tx *db.Tx, work catalog.Entry) {
	if on, _ := tx.Query(`SELECT 1 FROM main.write_back_libraries WHERE library_id = ?`, work.LibraryID).Exists(); on { // a failure sticks to tx
		listUnder(tx, work.ID)
	}
}

func listUnder(tx *db.Tx, work db.ID) {
	tx.Exec(`
		INSERT INTO media_file_write_intents (asset_id, updated_at)
		SELECT a.id, ?2 FROM `+filesOfWorks+` WHERE `+isUnder+` AND (`+isListed+` OR `+mayNeedWriting+`)
		ON CONFLICT DO UPDATE SET
			generation = generation + 1, status = iif(status = 'writing', status, 'pending'), attempts = 0, last_error = NULL, updated_at = ?2`,
		work, tx.Now)
}

type listJob struct{}

func (listJob) Kind() string    { return "list_files_to_write" }
func (listJob) Lane() jobs.Lane { return jobs.Filing }

// listCorrected adds the files that no change has listed: their title was corrected
// before they came, before their folder was managed, or before write-back was switched on.
func (w *Writer) listCorrected(ctx context.Context) error {
	for after := (db.ID{}); ; {
		// Each read looks at a bounded stretch, however few of it are wanted.
		type looked struct {
			file   db.ID
			wanted bool
		}
		stretch, err := db.Collect(w.Store.Read(ctx).Query(`
			SELECT a.id, `+isSwitchedOn+` AND NOT `+isListed+` AND `+mayNeedWriting+`
			FROM media_assets a CROSS JOIN editions e ON e.id = a.edition_id CROSS JOIN works w ON w.id = e.work_id
			WHERE a.id > coalesce(?, x'') ORDER BY a.id LIMIT ?`, after, listAtOnce),
			func(l *looked) []any { return []any{&l.file, &l.wanted} })
		if len(stretch) == 0 || err != nil {
			return err
		}
		after = stretch[len(stretch)-1].file
		if stretch = slices.DeleteFunc(stretch, func(l looked) bool { return !l.wanted }); len(stretch) == 0 {
			continue
		}
		err = w.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			for _, l := range stretch {
				tx.Exec(`INSERT OR IGNORE INTO media_file_write_intents (asset_id, updated_at) SELECT id, ? FROM media_assets WHERE id = ?`, tx.Now, l.file)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
}

// retry puts back on the list what earlier runs could not write, or left under a lease that has run out.
func retry(tx *db.Tx, run runJob, title db.ID) {
	tx.Exec(`
		UPDATE media_file_write_intents SET status = 'pending' WHERE asset_id IN (
			SELECT i.asset_id FROM main.media_file_write_intents i `+ofIntent+`
			WHERE i.status IN ('blocked', 'failed', 'writing') AND i.claimed_run_id IS NOT ?2 AND (?1 IS NULL OR `+isUnder+`) AND CASE i.status
				WHEN 'blocked' THEN `+isInReach+` WHEN 'failed' THEN ?3 OR i.attempts < ?4 ELSE i.lease_expires_at <= ?5 END)`,
		title, run.Operation, run.Asked, maxAttempts, tx.Now)
}

func countDue(read db.Reader, run, title db.ID) (count int, err error) {
	err = read.Query(`SELECT count(*)`+due, title, run).Scan(&count)
	return count, err
}

// claim is a file that a run has taken.
type claim struct {
	catalog.KnownFile
	folder     db.ID
	path       string
	container  string
	generation int
	// unswept means that an earlier write of it may have left a draft.
	unswept bool
}

// take claims the next file after one, or returns nil.
func take(tx *db.Tx, run, title, after db.ID) (*claim, error) {
	var c claim
	found, err := tx.Query(`
		SELECT a.id, a.container, i.generation, i.write_folder_id IS NOT NULL, (SELECT folder_id FROM library_directories WHERE id = a.directory_id)`+due+`
			AND i.asset_id > coalesce(?3, x'') ORDER BY i.asset_id LIMIT 1`, title, run, after).Find(&c.ID, &c.container, &c.generation, &c.unswept, &c.folder)
	if !found {
		return nil, err
	}
	known, err := catalog.FileByID(tx, c.ID)
	if err != nil {
		return nil, err
	}
	c.KnownFile, c.path = known[0], pathOf(known[0])
	tx.Exec(`
		UPDATE media_file_write_intents SET status = 'writing', claimed_run_id = ?, lease_expires_at = ?, write_folder_id = ?, write_path = ?
		WHERE asset_id = ?`, run, tx.Now.Add(lease), c.folder, c.path, c.ID)
	return &c, nil
}

// outcome is how the write of one file ended.
type outcome struct {
	status Status
	// reason is for a person. With Verified, it tells what was left out, or why a sidecar was used.
	reason string
	// in says where the corrections are, and changed that bytes were written for it.
	in      Destination
	changed bool
}

// Destination is where a file's corrections were put.
type Destination string

// The destinations.
const (
	InFile    Destination = "file"
	InSidecar Destination = "sidecar"
)

// settle records an outcome. If the title has changed since the file was taken, it stays on the list.
func (c *claim) settle(tx *db.Tx, o outcome) {
	tx.Exec(`
		UPDATE media_file_write_intents SET status = iif(generation = ?2, ?3, 'pending'), last_error = iif(generation = ?2, ?4, NULL),
			attempts = iif(?3 = 'failed', attempts + 1, 0), lease_expires_at = NULL, updated_at = ?5,
			written_to = iif(?3 = 'verified', ?6, written_to), completed_at = iif(?7, ?5, completed_at)
		WHERE asset_id = ?1`, c.ID, c.generation, o.status, db.OrNull(o.reason), tx.Now, db.OrNull(o.in), o.changed)
}
