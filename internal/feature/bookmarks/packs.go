package bookmarks

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format/bookmarkpack"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const packType = "application/zip"

// BookmarkPack is a pack that a person has added to a title.
type BookmarkPack struct {
	ID         db.ID     `json:"id"`
	Name       string    `json:"name"`
	Author     *string   `json:"author"`
	Count      int       `json:"count"`
	Aligned    bool      `json:"aligned" doc:"It was made on another cut, and fitted to this one by chapter."`
	Enabled    bool      `json:"enabled"`
	ImportedAt time.Time `json:"imported_at"`

	SourceSeconds *float64 `json:"source_running_time_seconds"`
	SourceEdition *string  `json:"source_edition"`
}

const selectPacks = `
	SELECT id, name, author, (SELECT count(*) FROM main.bookmark_pack_items WHERE pack_id = p.id), is_aligned, is_enabled, imported_at,
		source_running_time_seconds, source_edition
	FROM bookmark_packs p `

func (p *BookmarkPack) fields() []any {
	return []any{&p.ID, &p.Name, &p.Author, &p.Count, &p.Aligned, &p.Enabled, &p.ImportedAt, &p.SourceSeconds, &p.SourceEdition}
}

// OfEdition names a title and, by one of its files, an edition.
type OfEdition struct {
	ID   db.ID `path:"id"`
	File db.ID `query:"file" doc:"Names the edition; the first, when absent."`
}

func (in OfEdition) cut(read db.Reader) (cut, error) {
	if in.File.IsZero() {
		return cutOf(read, in.ID, nil)
	}
	return cutOf(read, in.ID, &in.File)
}

func exportPack(ctx context.Context, call *access.Call, in *struct {
	OfEdition
	Name   string `query:"name" maxLength:"200" doc:"The pack's name; \"Bookmarks\" when absent."`
	Author string `query:"author" maxLength:"200" doc:"Nobody is named unless it is given."`
}) error {
	read := call.WithUnmatched().Read(ctx)
	c, err := in.cut(read)
	if err != nil {
		return err
	}
	if c.work.InVault {
		return problem.Forbidden("Bookmarks do not leave the Vault.")
	}
	pack := bookmarkpack.Pack{Name: cmp.Or(strings.TrimSpace(in.Name), "Bookmarks"), Author: in.Author, RunningSeconds: c.Seconds, Edition: c.Edition}
	if pack.Title, err = c.title(read); err != nil {
		return err
	}
	all, err := bookmarksIn(read, in.ID)
	if err != nil {
		return err
	}
	for _, b := range all {
		if b.PackName == nil && (b.EditionID == nil || *b.EditionID == c.file.EditionID) {
			pack.Bookmarks = append(pack.Bookmarks, c.packed(b))
		}
	}
	pack.Bookmarks = pack.Fit(c.Cut) // one made on a file that has been replaced may lie past the end
	if count := len(pack.Bookmarks); count == 0 || count > bookmarkpack.MaxBookmarks {
		return problem.Conflict("A pack holds from 1 to %d bookmarks, and there are %d here.", bookmarkpack.MaxBookmarks, count)
	}
	file, err := pack.Encode()
	if err == nil {
		httpx.Attach(call.Response, pack.Title.Name+" - "+pack.Name+".zip", packType, file)
	}
	return err
}

func (c cut) packed(b Bookmark) bookmarkpack.Bookmark {
	packed := bookmarkpack.Bookmark{Seconds: max(b.PositionSeconds-c.offset, 0), Note: b.Note, Description: b.Description}
	chapter := c.ChapterAt(packed.Seconds)
	packed.Chapter, packed.ChapterStart = chapter.Name, chapter.Start
	if b.EndSeconds != nil {
		packed.End = new(packed.Seconds + *b.EndSeconds - b.PositionSeconds)
	}
	return packed
}

// ImportedPack is a pack that has just been added.
type ImportedPack struct {
	BookmarkPack
	LeftOut int `json:"left_out" doc:"How many of its bookmarks have no place in this cut."`
}

func importPack(ctx context.Context, call *access.Call, in *struct {
	OfEdition
	Anyway  bool   `query:"anyway" doc:"Add it although nothing shows that it is for this title, which is otherwise a 409."`
	RawBody []byte `contentType:"application/zip"`
}) (imported ImportedPack, err error) {
	viewer := call.WithUnmatched()
	c, err := in.cut(viewer.Read(ctx))
	if err != nil {
		return imported, err
	}
	pack, err := bookmarkpack.Read(in.RawBody)
	if err != nil {
		return imported, problem.Invalid("Nothing was added, because this is not a usable bookmark pack: %v.", err)
	}
	title, err := c.title(viewer.Read(ctx))
	fitted := pack.Fit(c.Cut)
	switch likeness := pack.Title.Compare(title); {
	case err != nil:
		return imported, err
	case likeness == bookmarkpack.Different:
		return imported, problem.Invalid("This pack is for another title, “%.200s”.", pack.Title.Name)
	case likeness == bookmarkpack.Unknown && !in.Anyway:
		return imported, problem.Conflict("This pack is for “%.200s”, and Alcove cannot tell whether that is this title.", pack.Title.Name)
	case len(fitted) == 0:
		return imported, problem.Invalid("This pack was made on a cut of another length, and none of its bookmarks falls in a chapter that this one has.")
	}
	imported.LeftOut = len(pack.Bookmarks) - len(fitted)
	err = viewer.Write(ctx, func(tx *db.Tx) error {
		id := db.NewID()
		added := tx.Exec(`INSERT OR IGNORE INTO bookmark_packs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, true, ?)`,
			id, call.Profile.ID, in.ID, c.file.ID, pack.Name, db.OrNull(pack.Author), pack.Fingerprint(),
			db.OrNull(pack.RunningSeconds), db.OrNull(pack.Edition), !pack.IsFor(c.Cut), tx.Now)
		if added == 0 {
			return problem.Invalid("You have added this pack to this title already.")
		}
		for _, b := range fitted {
			tx.Exec(`INSERT INTO bookmark_pack_items VALUES (?1, ?2, ?3 + ?4, ?3 + ?5, ?6, ?7, ?8)`,
				db.NewID(), id, c.offset, b.Seconds, b.End, db.OrNull(cmp.Or(c.ChapterAt(b.Seconds).Name, b.Chapter)), b.Note, b.Description)
		}
		return tx.Query(selectPacks+`WHERE id = ?`, id).Scan(imported.fields()...)
	})
	return imported, err
}

func listPacks(ctx context.Context, call *access.Call, in *Listing) (page httpx.Page[BookmarkPack], err error) {
	read := call.WithUnmatched().Read(ctx)
	if _, err := shelf.Get(read, in.ID); err != nil {
		return page, err
	}
	all, err := db.Collect(read.Query(selectPacks+`WHERE work_id = ? ORDER BY id`, in.ID), (*BookmarkPack).fields)
	if err != nil {
		return page, err
	}
	return httpx.PageOf(in.Paging, all, func(p BookmarkPack) string { return p.ID.String() })
}

// BookmarkPackChange shows or hides a pack's bookmarks.
type BookmarkPackChange struct {
	Enabled bool `json:"enabled"`
}

func changePack(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body BookmarkPackChange
}) (pack BookmarkPack, err error) {
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		if err := tx.Query(selectPacks+`WHERE id = ?`, in.ID).Scan(pack.fields()...); err != nil {
			return err
		}
		pack.Enabled = in.Body.Enabled
		tx.Exec(`UPDATE bookmark_packs SET is_enabled = ? WHERE id = ?`, pack.Enabled, pack.ID)
		return nil
	})
	return pack, err
}
