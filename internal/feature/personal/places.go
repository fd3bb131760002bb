package personal

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// PlaceReport is a place, and how the person came to it.
type PlaceReport struct {
	progress.Report
	Sitting *Sitting `json:"sitting,omitempty" doc:"Without it, time played is worked out from one report to the next."`
}

func getProgress(ctx context.Context, call *access.Call, in *access.ByID) (progress.Progress, error) {
	return progress.Get(call.WithUnmatched().Read(ctx), in.ID)
}

func (p *Keeper) putProgress(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body PlaceReport
}) (progress.Progress, error) {
	return p.SavePlace(ctx, call, in.ID, in.Body)
}

// SavePlace records where the caller is in a title, with their history, play count and reading time.
func (p *Keeper) SavePlace(ctx context.Context, call *access.Call, work db.ID, report PlaceReport) (saved progress.Progress, err error) {
	var begun *entry
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		before, err := shelf.Get(tx, work)
		if err != nil {
			return err
		}
		if err := progress.Save(tx, call.Profile.ID, work, report.Report); err != nil {
			return err
		}
		if saved, err = progress.Get(tx, work); err == nil && (before.Type == catalog.Book || before.Type == catalog.Audiobook) {
			err = p.moved(tx, call.Profile.ID, work, *cmp.Or(before.Progress, &progress.Progress{}), saved)
		}
		if err != nil || !report.HasPlace() {
			return err
		}
		begun, err = recordSitting(tx, call, before, saved, report)
		return err
	})
	if err == nil {
		p.keepCover(ctx, call, begun)
	}
	return saved, err
}

func listEarlierPlaces(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	httpx.Paging
}) (page httpx.Page[progress.Progress], err error) {
	read := call.WithUnmatched().Read(ctx)
	if _, err := progress.Get(read, in.ID); err != nil {
		return page, err
	}
	places, err := progress.History(read, in.ID)
	if err != nil {
		return page, err
	}
	return httpx.PageOf(in.Paging, places, func(p progress.Progress) string { return fmt.Sprint(p.UpdatedAt.UnixMilli(), p.Percent) })
}

// ReadingStatistics is how much one person has read one title.
type ReadingStatistics struct {
	TotalSeconds float64    `json:"total_seconds"`
	SessionCount int        `json:"session_count"`
	LastOpenedAt *time.Time `json:"last_opened_at"`
}

func getReadingStatistics(ctx context.Context, call *access.Call, in *access.ByID) (s ReadingStatistics, err error) {
	err = call.WithUnmatched().Read(ctx).Query(`
		SELECT s.total_seconds, s.session_count, s.last_opened_at
		FROM works w LEFT JOIN reader_statistics s ON s.work_id = w.id WHERE w.id = ?`, in.ID).
		Scan(&s.TotalSeconds, &s.SessionCount, &s.LastOpenedAt)
	return s, err
}
