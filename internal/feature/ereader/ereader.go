// Package ereader keeps a person's place in step between the web app and e-readers that run KOReader.
package ereader

import (
	"log/slog"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// Documents learns the digests by which e-readers name the library's files.
type Documents struct {
	store *db.Store
	queue *jobs.Queue
	log   *slog.Logger
}

// NewDocuments returns Documents, and gives the queue its handler.
func NewDocuments(store *db.Store, queue *jobs.Queue, log *slog.Logger) *Documents {
	d := &Documents{store, queue, log}
	jobs.Handle(queue, d.digestFiles)
	return d
}

// Merge hands the digests of a Work's lost files to the Work that takes its place. Any other follows its file.
func Merge(tx *db.Tx, from, into db.ID) {
	tx.Exec(`
		UPDATE ereader_documents SET asset_id = NULL, work_id = ?2 WHERE work_id = ?1 OR asset_id IN (
			SELECT a.id FROM main.editions e JOIN main.media_assets a ON a.edition_id = e.id
			WHERE e.work_id = ?1 AND +a.missing_since IS NOT NULL)`, from, into)
}

// Forget drops the places that e-readers have reported in some files, which are about to be deleted, unless another file has the same digest.
func Forget(tx *db.Tx, files []db.ID) {
	tx.Exec(`
		DELETE FROM ereader_places WHERE document IN (
			SELECT document FROM main.ereader_documents WHERE asset_id IN (SELECT unhex(value) FROM json_each(?1))
			EXCEPT SELECT document FROM main.ereader_documents WHERE asset_id NOT IN (SELECT unhex(value) FROM json_each(?1)))`, db.IDs(files))
}
