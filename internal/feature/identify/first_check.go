package identify

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// A folder's first check catches one that was added as the wrong kind, or holds
// home videos, before all its names are sent to a provider.
const (
	firstCheckTitles = 50
	// fewestToJudge keeps one obscure book from pausing a folder.
	fewestToJudge = 5
)

// judgeFolder ends a folder's first check if at least so many of its titles have
// an outcome. A lookup that failed has none, and so is no evidence.
func judgeFolder(tx *db.Tx, folder db.ID, enough int) {
	tx.Exec(`
		UPDATE folder_first_checks SET (tried, unmatched) = (
			SELECT count(*), coalesce(sum(outcome = 'no_match'), 0) FROM identity_jobs WHERE folder_id = ?1 AND outcome IS NOT NULL)
		WHERE source_id = ?1 AND state = 'checking'`, folder)
	tx.Exec(`
		UPDATE folder_first_checks SET state = iif(2 * unmatched > tried, 'paused', 'passed'), ended_at = iif(2 * unmatched > tried, NULL, ?3)
		WHERE source_id = ?1 AND state = 'checking' AND tried >= ?2`, folder, enough, tx.Now)
}

// judgeQuietFolders judges the small folders that have nothing more to look up.
func judgeQuietFolders(tx *db.Tx) error {
	if scanning, err := jobs.Busy(tx, jobs.Scanning); scanning || err != nil {
		return err
	}
	folders, err := db.Column[db.ID](tx.Query(`
		SELECT source_id FROM folder_first_checks c WHERE state = 'checking' AND NOT EXISTS (
			SELECT 1 FROM identity_jobs WHERE folder_id = c.source_id AND outcome IS NULL AND next_retry_at IS NOT NULL)`))
	for _, folder := range folders {
		judgeFolder(tx, folder, fewestToJudge)
	}
	return err
}

// FirstCheck is how the first titles of a folder fared.
type FirstCheck struct {
	FolderID  db.ID  `json:"folder_id"`
	Path      string `json:"path"`
	State     string `json:"state" enum:"checking,passed,paused,kept_going" doc:"Nothing more of a paused folder is looked up."`
	Tried     int    `json:"tried"`
	Unmatched int    `json:"unmatched"`
}

func listFirstChecks(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[FirstCheck], error) {
	all, err := db.Collect(call.Read(ctx).Query(`
		SELECT f.id, f.path, c.state, c.tried, c.unmatched FROM folder_first_checks c JOIN library_folders f ON f.id = c.source_id
		WHERE f.removed_at IS NULL ORDER BY f.path`),
		func(c *FirstCheck) []any { return []any{&c.FolderID, &c.Path, &c.State, &c.Tried, &c.Unmatched} })
	if err != nil {
		return httpx.Page[FirstCheck]{}, err
	}
	return httpx.PageOf(in.Paging, all, func(c FirstCheck) string { return c.FolderID.String() })
}

func (i *Identifier) keepGoing(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		var state string
		if err := tx.Query(`SELECT state FROM folder_first_checks WHERE source_id = ?`, in.ID).Scan(&state); err != nil {
			return err
		}
		if state != "paused" {
			return problem.Conflict("That folder is not paused.")
		}
		tx.Exec(`UPDATE folder_first_checks SET state = 'kept_going', ended_at = ? WHERE source_id = ?`, tx.Now, in.ID)
		return i.Request(ctx, tx)
	})
}
