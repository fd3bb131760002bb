// Package bookmarks marks moments and scenes in videos and audiobooks: for one
// person or for everyone, and in packs that travel to other servers.
package bookmarks

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// AddRoutes adds the routes for bookmarks and packs.
func AddRoutes(r *access.Router) {
	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/works/{id}/bookmarks", "list-bookmarks", "List the bookmarks in a video or audiobook"), listBookmarks)
	access.Route(r, op("POST /api/v1/works/{id}/bookmarks", "add-bookmark", "Bookmark a moment or a scene").Creating(), addBookmark)
	access.Route(r, op("PUT /api/v1/bookmarks/{id}", "put-bookmark", "Change a bookmark"), putBookmark)
	access.Action(r, op("DELETE /api/v1/bookmarks/{id}", "delete-bookmark", "Delete a bookmark"), deleteBookmark)
	access.Stream(r, op("GET /stream/works/{id}/bookmark-pack", "export-bookmark-pack", "Get your own and everyone's bookmarks as a pack"), packType, exportPack)
	access.Route(r, op("GET /api/v1/works/{id}/bookmark-packs", "list-bookmark-packs", "List the packs that you have added to a title"), listPacks)
	access.Route(r, op("POST /api/v1/works/{id}/bookmark-packs", "import-bookmark-pack", "Add a pack to a title").Creating(), importPack)
	access.Route(r, op("PATCH /api/v1/bookmark-packs/{id}", "change-bookmark-pack", "Show or hide a pack's bookmarks"), changePack)
	access.Action(r, op("DELETE /api/v1/bookmark-packs/{id}", "delete-bookmark-pack", "Remove a pack"), access.DeleteFrom("bookmark_packs"))
}

// Merge hands one Work's bookmarks and packs to another.
func Merge(tx *db.Tx, from, into db.ID) {
	tx.Exec(`UPDATE audiobook_bookmarks SET work_id = ?2 WHERE work_id = ?1`, from, into)
	tx.Exec(`UPDATE OR IGNORE bookmark_packs SET work_id = ?2 WHERE work_id = ?1`, from, into)
}

// BookmarkDraft is what a person says of a bookmark.
type BookmarkDraft struct {
	PositionSeconds float64  `json:"position_seconds" minimum:"0" doc:"Counted as in a title's progress."`
	EndSeconds      *float64 `json:"end_seconds,omitempty" doc:"Makes it a scene."`
	Note            string   `json:"note" maxLength:"200" required:"false"`
	Description     string   `json:"description" maxLength:"4000" required:"false"`
	Global          bool     `json:"global" required:"false" doc:"For everyone who sees the title. Only an administrator makes or changes such a one."`
}

// Bookmark is a moment or a scene.
type Bookmark struct {
	ID db.ID `json:"id"`
	BookmarkDraft
	EditionID    *db.ID  `json:"edition_id" nullable:"true" doc:"Null if the file that it was made on has gone, when it serves for any edition."`
	ChapterTitle *string `json:"chapter_title"`
	PackName     *string `json:"pack_name" doc:"Set if it comes from a pack, when it cannot be changed."`
}

// Listing is the input of a title's list.
type Listing struct {
	access.ByID
	httpx.Paging
}

func bookmarksIn(read db.Reader, work db.ID) ([]Bookmark, error) {
	return db.Collect(read.Query(`
		SELECT b.id, position_seconds, end_seconds, note, description, is_global, a.edition_id, chapter_title, pack FROM (
			SELECT id, asset_id, position_seconds, end_seconds, note, description, is_global, chapter_title, NULL AS pack
			FROM audiobook_bookmarks WHERE work_id = ?1
			UNION ALL SELECT i.id, p.asset_id, i.position_seconds, i.end_seconds, i.note, i.description, false, i.chapter_title, p.name
			FROM bookmark_packs p CROSS JOIN bookmark_pack_items i ON i.pack_id = p.id WHERE p.work_id = ?1 AND p.is_enabled) b
		LEFT JOIN media_assets a ON a.id = b.asset_id ORDER BY position_seconds, b.id`, work),
		func(b *Bookmark) []any {
			return []any{&b.ID, &b.PositionSeconds, &b.EndSeconds, &b.Note, &b.Description, &b.Global, &b.EditionID, &b.ChapterTitle, &b.PackName}
		})
}

func listBookmarks(ctx context.Context, call *access.Call, in *Listing) (page httpx.Page[Bookmark], err error) {
	read := call.WithUnmatched().Read(ctx)
	if _, err := shelf.Get(read, in.ID); err != nil {
		return page, err
	}
	all, err := bookmarksIn(read, in.ID)
	if err != nil {
		return page, err
	}
	return httpx.PageOf(in.Paging, all, func(b Bookmark) string { return b.ID.String() })
}

// NewBookmark is a draft, and the edition that it is for.
type NewBookmark struct {
	BookmarkDraft
	FileID *db.ID `json:"file_id,omitempty" doc:"Names the edition; the first, when absent."`
}

func addBookmark(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body NewBookmark
}) (b Bookmark, err error) {
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) (err error) {
		b, err = save(tx, call, db.NewID(), in.ID, in.Body.FileID, in.Body.BookmarkDraft)
		return err
	})
	return b, err
}

func putBookmark(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body BookmarkDraft
}) (b Bookmark, err error) {
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		work, file, err := changeable(tx, call, in.ID)
		if err == nil {
			b, err = save(tx, call, in.ID, work, file, in.Body)
		}
		return err
	})
	return b, err
}

func deleteBookmark(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		_, _, err := changeable(tx, call, in.ID)
		if err == nil {
			tx.Exec(`DELETE FROM audiobook_bookmarks WHERE id = ?`, in.ID)
		}
		return err
	})
}

var errGlobal = problem.Forbidden("Only an administrator makes, changes or deletes a bookmark that is for everyone.")

func changeable(read db.Reader, call *access.Call, id db.ID) (work db.ID, file *db.ID, err error) {
	var global bool
	err = read.Query(`
		SELECT b.work_id, a.id, b.is_global FROM audiobook_bookmarks b LEFT JOIN media_assets a ON a.id = b.asset_id WHERE b.id = ?`, id).
		Scan(&work, &file, &global)
	if global && !call.Administers() {
		err = errGlobal
	}
	return work, file, err
}

func save(tx *db.Tx, call *access.Call, id, work db.ID, file *db.ID, draft BookmarkDraft) (b Bookmark, err error) {
	c, err := cutOf(tx, work, file)
	if err != nil {
		return b, err
	}
	last := *cmp.Or(draft.EndSeconds, &draft.PositionSeconds)
	switch {
	case draft.Global && !call.Administers():
		return b, errGlobal
	case draft.EndSeconds != nil && last <= draft.PositionSeconds:
		return b, problem.Invalid("A scene has to end after it starts.")
	case draft.PositionSeconds < c.offset || (c.Seconds > 0 && last > c.offset+c.Seconds+1):
		return b, problem.Invalid("That time is outside this title, which runs from second %.0f to second %.0f.", c.offset, c.offset+c.Seconds)
	}
	b = Bookmark{ID: id, BookmarkDraft: draft, EditionID: &c.file.EditionID}
	if chapter := c.ChapterAt(draft.PositionSeconds - c.offset); chapter.Name != "" {
		b.ChapterTitle = &chapter.Name
	}
	tx.Exec(`
		INSERT INTO audiobook_bookmarks VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
		ON CONFLICT DO UPDATE SET profile_id = ?2, position_seconds = ?5, end_seconds = ?6, chapter_title = ?7,
			note = ?8, description = ?9, is_global = ?10`,
		id, call.Profile.ID, work, c.file.ID, b.PositionSeconds, b.EndSeconds, b.ChapterTitle, b.Note, b.Description, b.Global, tx.Now)
	return b, nil
}
