package app

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/feature/search"
	"github.com/alcove-library/alcove/internal/feature/taste"
	"github.com/alcove-library/alcove/internal/feature/writeback"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func (a *App) wireWriteBack() {
	a.writeBack = writeback.New(writeback.Config{
		Store: a.Store, Queue: a.queue, Gate: a.Permits, Filer: a.Filer, Scan: a.Scanner.RequestOne,
		Replacing: func(ctx context.Context, file db.ID, contents io.ReaderAt, info fs.FileInfo) {
			a.Documents.Remember(ctx, access.Everything(a.Store), file, contents, info)
		},
		Replaced: func(ctx context.Context, tx *db.Tx) error {
			return errors.Join(a.Documents.Request(ctx, tx), a.StoryIndex.Request(ctx, tx))
		},
	}, a.Operations)
	a.Tasks.Add(a.writeBack.Task())
}

// described is told of each Work that is new or has changed.
func described(tx *db.Tx, work catalog.Entry, details catalog.Details) {
	search.IndexWork(tx, work, details)
	taste.IndexWork(tx, work, details)
	writeback.NoteChange(tx, work)
}
