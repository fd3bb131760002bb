package opds

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/personal"
	"github.com/alcove-library/alcove/internal/feature/stream"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// media sends downloads, pages and covers.
type media struct {
	streams *stream.Streams
	keeper  *personal.Keeper
	log     *slog.Logger
	turns   *turns
}

// reading is a file of a book or a comic.
type reading struct {
	file, work db.ID
	pages      int
}

func readingOf(ctx context.Context, call *access.Call) (r reading, err error) {
	if r.file, err = parseID(call.Request.PathValue("id")); err == nil {
		r.work, r.pages, err = shelf.PublicationWith(call.Read(ctx), r.file)
	}
	return r, err
}

// download takes no notice of the name in the path, so a link outlives a renaming.
func (m *media) download(ctx context.Context, call *access.Call) error {
	r, err := readingOf(ctx, call)
	if err != nil {
		return err
	}
	return m.streams.File(ctx, call, &stream.FileRequest{ID: r.file, Download: true})
}

func (m *media) artwork(ctx context.Context, call *access.Call) error {
	id, err := parseID(call.Request.PathValue("id"))
	if err != nil {
		return err
	}
	size := cmp.Or(artwork.Size(call.Request.URL.Query().Get("size")), artwork.Medium)
	if size != artwork.Small && size != artwork.Medium {
		return problem.Invalid("The size must be small or medium.")
	}
	return m.streams.Artwork(ctx, call, &stream.ArtworkRequest{ID: id, Size: size})
}

// page counts from 0 in its path, as OPDS-PSE does.
func (m *media) page(ctx context.Context, call *access.Call) error {
	r, err := readingOf(ctx, call)
	if err != nil {
		return err
	}
	index, err := strconv.Atoi(call.Request.PathValue("number"))
	if err != nil || index < 0 || index >= r.pages {
		return problem.ErrNotFound
	}
	request := &stream.PageRequest{ID: r.file, Number: index + 1}
	if call.Request.Method == http.MethodHead {
		return m.streams.Page(ctx, call, request)
	}
	turned := m.turns.asked(call.AppPassword.ID, r.file, request.Number, time.Now())
	defer func() { m.turns.answered(call.AppPassword.ID, time.Now()) }()
	if err := m.streams.Page(ctx, call, request); err != nil || turned == 0 {
		return err
	}
	// The app may hang up as soon as it has the page.
	if err := m.keepPlace(context.WithoutCancel(ctx), call, r, request.Number, turned); err != nil {
		m.log.Error("a streamed page was sent, but the place could not be saved", "error", err)
	}
	return nil
}

func (m *media) keepPlace(ctx context.Context, call *access.Call, r reading, page, turned int) error {
	saved, err := progress.Get(call.Read(ctx), r.work)
	goesBack := saved.Finished || saved.Percent > 100*float64(page)/float64(r.pages)
	if err != nil || (goesBack && turned < turnsToGoBack) {
		return err
	}
	_, err = m.keeper.SavePlace(ctx, call, r.work, personal.PlaceReport{Report: progress.Report{Page: &page, FileID: &r.file}})
	return err
}
