package identify

import (
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Drop forgets all that was looked up for a Work that is about to be of another kind, a person's choice of match too.
func (i *Identifier) Drop(tx *db.Tx, work *catalog.Entry) error {
	tx.Exec(`DELETE FROM identity_jobs WHERE work_id = ?`, work.ID)
	tx.Exec(`DELETE FROM review_queue WHERE entity_id = ?`, work.ID)
	return i.forget(tx, work)
}

// CheckAfresh begins the first check of a folder that has become another kind again, or ends it if that kind is plain.
func (i *Identifier) CheckAfresh(ctx context.Context, tx *db.Tx, folder library.Folder) error {
	if !slices.Contains(library.LookedUpKinds(), folder.Kind) {
		tx.Exec(`DELETE FROM folder_first_checks WHERE source_id = ?`, folder.ID)
		return nil
	}
	// How its titles fared as the old kind is no evidence.
	tx.Exec(`
		UPDATE identity_jobs SET folder_id = NULL
		WHERE folder_id = ? AND (SELECT library_id FROM works WHERE id = work_id) <> ?`, folder.ID, folder.LibraryID)
	tx.Exec(`
		UPDATE folder_first_checks SET state = 'checking', tried = 0, unmatched = 0, started_at = ?, ended_at = NULL WHERE source_id = ?`,
		tx.Now, folder.ID)
	return i.Request(ctx, tx)
}
