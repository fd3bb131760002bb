package browse

import (
	"context"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// ChapterRenaming gives a chapter another title.
type ChapterRenaming struct {
	Title string `json:"title" maxLength:"200" doc:"Empty goes back to the file's own."`
}

func renameChapter(ctx context.Context, call *access.Call, in *struct {
	ID    db.ID `path:"id"`
	Index int   `path:"index" doc:"The chapter's index within this file."`
	Body  ChapterRenaming
}) error {
	return call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		// A part with no marks of its own is one chapter.
		err := tx.Query(`
			SELECT id FROM media_assets a
			WHERE id = ?1 AND (?2 = 0 OR EXISTS (SELECT 1 FROM media_asset_chapters WHERE asset_id = a.id AND chapter_index = ?2))`,
			in.ID, in.Index).Scan(&in.ID)
		if err == nil {
			catalog.RenameChapter(tx, in.ID, in.Index, strings.Join(strings.Fields(in.Body.Title), " "))
		}
		return err
	})
}

// TextTrackChange marks subtitles or lyrics as wrong, or lifts the mark.
type TextTrackChange struct {
	Rejected bool `json:"rejected"`
}

func changeTextTrack(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body TextTrackChange
}) error {
	return call.WithUnmatched().Write(ctx, func(tx *db.Tx) error { return catalog.RejectTextTrack(tx, in.ID, in.Body.Rejected) })
}
