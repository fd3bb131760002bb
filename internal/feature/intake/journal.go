package intake

import (
	"cmp"
	"context"
	"path"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

type origin string

const (
	fromBrowser origin = "browser"
	fromDevice  origin = "device"
	fromWebDAV  origin = "webdav"
	fromImport  origin = "import"
)

// isBackup is true where nobody chose this file in particular.
func (o origin) isBackup() bool { return o == fromDevice || o == fromWebDAV }

type state string

const (
	receiving state = "receiving"
	waiting   state = "waiting"
	filing    state = "filing"
	filed     state = "filed"
	duplicate state = "duplicate"
	rejected  state = "rejected"
	// stray is a sidecar whose photo has yet to come.
	stray state = "stray"
)

// entry is a row of view_intake_files.
type entry struct {
	id, owner, sender db.ID
	origin            origin
	state, outcome    state
	folder, name      string
	size, modifiedNS  int64
	path, target      string
	sha256, contentID string
	sample            int64
	taken, expires    time.Time
	reason            Reason
}

// within is the path of one of its space's folders.
func (e *entry) within(folder string) string {
	return path.Join(view.FolderOf(view.Space{ID: e.owner}), folder)
}

func entries(read db.Reader, condition string, args ...any) ([]entry, error) {
	return db.Collect(read.Query(`
		SELECT id, owner_profile_id, sender_id, origin, state, outcome, sent_folder, file_name, size_bytes, modified_ns,
			path, target_path, sha256, content_id, sample_hash, taken_at, expires_at, reason_code
		FROM view_intake_files WHERE `+condition+` ORDER BY +id`, args...), func(e *entry) []any {
		return []any{
			&e.id, &e.owner, &e.sender, &e.origin, &e.state, &e.outcome, &e.folder, &e.name, &e.size, &e.modifiedNS,
			&e.path, &e.target, &e.sha256, &e.contentID, &e.sample, &e.taken, &e.expires, &e.reason,
		}
	})
}

func oneEntry(read db.Reader, condition string, args ...any) (*entry, error) {
	found, err := entries(read, condition, args...)
	if len(found) == 0 {
		return nil, cmp.Or(err, problem.ErrNotFound)
	}
	return &found[0], err
}

func (e *entry) store(tx *db.Tx) {
	tx.Exec(`
		INSERT INTO main.view_intake_files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20)
		ON CONFLICT (id) DO UPDATE SET state = ?5, sent_folder = ?6, file_name = ?7, group_key = ?8, size_bytes = ?9, path = ?11, outcome = ?12, target_path = ?13,
			sha256 = ?14, sample_hash = ?15, content_id = ?16, taken_at = ?17, reason_code = ?18, expires_at = ?19`,
		e.id, e.owner, e.origin, e.sender, e.state, e.folder, e.name, groupKey(e.name), e.size, e.modifiedNS, e.path, db.OrNull(e.outcome), db.OrNull(e.target),
		db.OrNull(e.sha256), e.sample, db.OrNull(e.contentID), db.OrNull(e.taken), db.OrNull(e.reason), e.expires, tx.Now)
}

func (in *Intake) save(ctx context.Context, e *entry) error {
	return in.Store.Write(ctx, "", func(tx *db.Tx) error {
		e.store(tx)
		return nil
	})
}

// discard deletes a file that was never filed, and then its row.
func (in *Intake) discard(ctx context.Context, e *entry) error {
	if err := in.Root.Permit().Remove(e.path); err != nil {
		return err
	}
	return in.forget(ctx, e)
}

func (in *Intake) forget(ctx context.Context, e *entry) error {
	return in.Store.Write(ctx, "", func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM view_intake_files WHERE id = ?`, e.id)
		return nil
	})
}

// groupKey is as much of a name as a photo shares with any sidecar, which Takeout may have cut short or numbered.
func groupKey(name string) string {
	key := []rune(strings.ToLower(name[:strings.IndexAny(name+".", ".(")]))
	return string(key[:min(len(key), 30)])
}
