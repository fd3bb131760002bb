// Package read keeps what a person leaves in a book: bookmarks, and highlights with their notes.
package read

import (
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// AddRoutes adds the routes for bookmarks and highlights.
func AddRoutes(r *access.Router) {
	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/works/{id}/reader-bookmarks", "list-reader-bookmarks", "List your bookmarks in a book or comic"), listBookmarks)
	access.Route(r, op("POST /api/v1/works/{id}/reader-bookmarks", "add-reader-bookmark", "Bookmark a page").Creating(), addBookmark)
	access.Action(r, op("DELETE /api/v1/reader-bookmarks/{id}", "delete-reader-bookmark", "Take a bookmark out"), access.DeleteFrom("reader_bookmarks"))
	access.Route(r, op("GET /api/v1/works/{id}/highlights", "list-highlights", "List your highlights in a book"), listHighlights)
	access.Route(r, op("POST /api/v1/works/{id}/highlights", "add-highlight", "Highlight a passage").Creating(), addHighlight)
	access.Route(r, op("PATCH /api/v1/highlights/{id}", "change-highlight", "Change a highlight's colour or note"), changeHighlight)
	access.Action(r, op("DELETE /api/v1/highlights/{id}", "delete-highlight", "Delete a highlight and its note"), access.DeleteFrom("reader_highlights"))
	access.Stream(r, op("GET /stream/works/{id}/highlights", "export-highlights", "Get your highlights as Markdown"), markdownType, exportHighlights)
}

// Merge hands what everyone left in one Work to another.
func Merge(tx *db.Tx, from, into db.ID) {
	tx.Exec(`UPDATE reader_bookmarks SET work_id = ?2 WHERE work_id = ?1`, from, into)
	tx.Exec(`UPDATE reader_highlights SET work_id = ?2 WHERE work_id = ?1`, from, into)
}

// NewReaderBookmark is a page to come back to.
type NewReaderBookmark struct {
	FileID  *db.ID  `json:"file_id,omitempty" doc:"The file that the cfi or page is of; the first, when absent."`
	CFI     *string `json:"cfi,omitempty" maxLength:"4096" pattern:"^epubcfi\\(.+\\)$"`
	Page    *int    `json:"page,omitempty" minimum:"1"`
	Percent float64 `json:"percent" minimum:"0" maximum:"100" doc:"Orders the list, and finds the place in another format."`
	Label   string  `json:"label" maxLength:"300" required:"false"`
}

// ReaderBookmark is a saved page.
type ReaderBookmark struct {
	ID db.ID `json:"id"`
	NewReaderBookmark
	CreatedAt time.Time `json:"created_at"`
}

// Listing is the input of a title's list.
type Listing struct {
	access.ByID
	httpx.Paging
}

func listBookmarks(ctx context.Context, call *access.Call, in *Listing) (page httpx.Page[ReaderBookmark], err error) {
	read := call.WithUnmatched().Read(ctx)
	if _, err := shelf.Get(read, in.ID); err != nil {
		return page, err
	}
	all, err := db.Collect(read.Query(`
		SELECT id, asset_id, cfi_position, page, percent, label, created_at FROM reader_bookmarks WHERE work_id = ? ORDER BY percent, id`, in.ID),
		func(b *ReaderBookmark) []any {
			return []any{&b.ID, &b.FileID, &b.CFI, &b.Page, &b.Percent, &b.Label, &b.CreatedAt}
		})
	if err != nil {
		return page, err
	}
	return httpx.PageOf(in.Paging, all, func(b ReaderBookmark) string { return b.ID.String() })
}

func addBookmark(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body NewReaderBookmark
}) (b ReaderBookmark, err error) {
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		file, err := fileToRead(tx, in.ID, in.Body.FileID)
		if err != nil {
			return err
		}
		b = ReaderBookmark{db.NewID(), in.Body, tx.Now}
		switch b.FileID = &file.ID; {
		case (b.CFI == nil) == (b.Page == nil):
			return problem.Invalid("Give either a cfi or a page.")
		case b.Page != nil && file.Pages != nil && *b.Page > *file.Pages:
			return problem.Invalid("Page %d is past the end, which is page %d.", *b.Page, *file.Pages)
		}
		tx.Exec(`INSERT INTO reader_bookmarks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			b.ID, call.Profile.ID, in.ID, file.ID, b.CFI, b.Page, b.Percent, b.Label, tx.Now)
		return nil
	})
	return b, err
}

func fileToRead(read db.Reader, id db.ID, file *db.ID) (shelf.File, error) {
	work, err := shelf.Get(read, id)
	if err != nil {
		return shelf.File{}, err
	}
	if work.Type.Area() != household.Read {
		return shelf.File{}, problem.Invalid("That is for books and comics.")
	}
	contents, err := shelf.ContentsOf(read, id)
	if err != nil {
		return shelf.File{}, err
	}
	return contents.File(file)
}
