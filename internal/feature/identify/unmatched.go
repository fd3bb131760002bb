package identify

import (
	"cmp"
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/provider"
)

// Unmatched is a title that no provider knows, or a file that says nothing of itself.
type Unmatched struct {
	Work        shelf.Work `json:"work"`
	FileName    string     `json:"file_name" doc:"Of its first file, if it has any of its own."`
	Reason      string     `json:"reason" enum:"no_match,no_identity,no_youtube_id,kept_as_is"`
	LastTriedAt *time.Time `json:"last_tried_at"`
	NextRetryAt *time.Time `json:"next_retry_at"`
	LastError   string     `json:"last_error,omitempty"`
}

func listUnmatched(ctx context.Context, call *access.Call, in *struct {
	Kept bool `query:"kept" doc:"List instead those that someone has kept as they are."`
	httpx.Paging
}) (page httpx.Page[Unmatched], err error) {
	var after db.ID
	if _, err := in.After(&after); err != nil {
		return page, err
	}
	read, among := call.ListingUnmatched().Read(ctx), shelf.UnmatchedWorks
	if in.Kept {
		among = `SELECT work_id FROM main.identity_jobs WHERE outcome = 'kept_as_is'`
	}
	all, err := db.Collect(read.Query(`
		SELECT w.id, `+firstFileName+`,
			coalesce((SELECT u.reason FROM editions e CROSS JOIN media_assets a ON a.edition_id = e.id CROSS JOIN unmatched_assets u ON u.asset_id = a.id
				WHERE e.work_id = w.id), j.outcome),
			j.last_tried_at, iif(j.next_retry_at IS NULL, NULL, max(j.next_retry_at, j.last_tried_at)), j.last_error
		FROM works w LEFT JOIN main.identity_jobs j ON j.work_id = w.id
		WHERE w.id IN (`+among+`) AND +w.id > coalesce(?, x'') ORDER BY +w.id LIMIT CAST(? AS INTEGER)`, after, in.Limit+1),
		func(u *Unmatched) []any {
			return []any{&u.Work.ID, &u.FileName, &u.Reason, &u.LastTriedAt, &u.NextRetryAt, &u.LastError}
		})
	page = httpx.NewPage(in.Paging, all, func(u Unmatched) any { return u.Work.ID })
	return page, cmp.Or(err, shelf.Fill(read, page.Items, func(u *Unmatched) *shelf.Work { return &u.Work }))
}

func (i *Identifier) retryAll(ctx context.Context, call *access.Call, _ *struct{}) error {
	if lines, err := i.exchange.Open(ctx); len(lines) == 0 {
		return cmp.Or(err, errOff)
	}
	i.exchange.Wake()
	return call.Write(ctx, func(tx *db.Tx) error {
		tx.Exec(`
			UPDATE identity_jobs SET next_retry_at = ?, attempts = 0
			WHERE work_id IN (SELECT work_id FROM identity_jobs WHERE outcome = 'no_match' OR last_error IS NOT NULL)`, tx.Now)
		return i.Request(ctx, tx)
	})
}

// Attention counts what waits for a curator, or for a provider.
type Attention struct {
	Enabled     bool `json:"enabled" doc:"Lookups are on."`
	Reviews     int  `json:"reviews"`
	Suggestions int  `json:"suggestions" doc:"Details that plugins suggest."`
	Unmatched   int  `json:"unmatched"`
	Waiting     int  `json:"waiting" doc:"Titles that are due to be looked up."`
	Failing     int  `json:"failing" doc:"Titles whose last lookup failed, and will be tried again."`
	Matched     int  `json:"matched"`
}

func (i *Identifier) getAttention(ctx context.Context, call *access.Call, _ *struct{}) (a Attention, err error) {
	settings, err := provider.LoadSettings(i.store.Read(ctx))
	if err != nil {
		return a, err
	}
	err = call.ListingUnmatched().Read(ctx).Query(`
		SELECT (SELECT count(*) FROM review_queue), (SELECT count(*) FROM plugin_suggestions),
			(SELECT count(*) FROM works WHERE id IN (`+shelf.UnmatchedWorks+`)),
			count(*) FILTER (WHERE next_retry_at <= ? AND last_error IS NULL
				AND coalesce(folder_id, '') NOT IN (SELECT source_id FROM main.folder_first_checks WHERE state = 'paused')),
			count(last_error), count(*) FILTER (WHERE outcome = 'matched')
		FROM identity_jobs`, time.Now()).Scan(&a.Reviews, &a.Suggestions, &a.Unmatched, &a.Waiting, &a.Failing, &a.Matched)
	if a.Enabled = settings.Enabled; !a.Enabled {
		a.Waiting = 0
	}
	return a, err
}
