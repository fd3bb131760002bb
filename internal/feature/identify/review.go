package identify

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
)

// Reason is what a person is asked to settle.
type Reason string

// The reasons.
const (
	UncertainMatch    Reason = "uncertain_match"
	UncertainIdentity Reason = "uncertain_identity"
	SeriesTie         Reason = "series_tie"
)

// Candidate is an entry that a title may be, or a Series that it may stand in.
type Candidate struct {
	Provider        string   `json:"provider"`
	ProviderName    string   `json:"provider_name"`
	Key             string   `json:"key"`
	Title           string   `json:"title"`
	Creators        []string `json:"creators"`
	Year            int      `json:"year,omitempty"`
	Note            string   `json:"note,omitempty" doc:"What tells it from its namesakes."`
	Description     string   `json:"description,omitempty"`
	DurationSeconds float64  `json:"duration_seconds,omitempty"`
	PartCount       int      `json:"part_count,omitempty"`
	Score           float64  `json:"score,omitempty" doc:"From 0 to 1."`
	PageURL         string   `json:"page_url,omitempty"`
	PicturePath     string   `json:"picture_path,omitempty" doc:"On this server."`
}

func candidatesOf(finds []find) []Candidate {
	all := make([]Candidate, len(finds))
	for n, f := range finds {
		all[n] = Candidate{
			Provider: f.from.line.ID, ProviderName: f.from.line.Name, Key: f.Key, Title: f.Title, Year: f.Year, Note: f.Note,
			Creators: append([]string{}, f.Names(leadRole(f.Kind))...), Description: provider.Shorten(f.Description, 300),
			DurationSeconds: f.DurationSeconds, PartCount: f.PartCount, Score: max(f.score, 0), PageURL: f.PageURL,
			PicturePath: previewPath(f.from.line.ID, cmp.Or(f.ThumbnailURL, f.CoverURL)),
		}
		if f.Kind == provider.Comic && f.Position != nil {
			all[n].Title, all[n].Note = issueName(f.Series, *f.Position), cmp.Or(f.Title, f.Note)
		}
	}
	return all
}

type question struct {
	Reason     Reason
	Candidates []Candidate
}

// ask makes q the one question about a Work, or leaves it none.
func ask(tx *db.Tx, work *catalog.Entry, q *question) error {
	if q == nil {
		tx.Exec(`DELETE FROM review_queue WHERE entity_id = ?`, work.ID)
		return nil
	}
	// Another question gets another id, so that an answer to the old one is refused.
	tx.Exec(`DELETE FROM review_queue WHERE entity_id = ? AND review_reason <> ?`, work.ID, q.Reason)
	if tx.Exec(`UPDATE review_queue SET candidates = ? WHERE entity_id = ?`, db.JSON(q.Candidates), work.ID) == 0 {
		tx.Exec(`INSERT INTO review_queue VALUES (?, ?, ?, ?, ?)`, db.NewID(), work.ID, q.Reason, db.JSON(q.Candidates), tx.Now)
		events.Append(tx, "metadata.review_required", events.Subject{Type: "work", ID: work.ID},
			events.Audience{LibraryID: work.LibraryID, RatingAge: &work.RatingAge}, map[string]any{"reason": q.Reason, "title": work.Title})
		return notify.Raise(tx, notify.Message{
			Event: notify.ReviewWaiting, LibraryID: work.LibraryID, Body: "A lookup was unsure of its match. The choices are under Needs review.",
		})
	}
	return nil
}

// Review is a question that waits for a person.
type Review struct {
	ID         db.ID       `json:"id"`
	Work       shelf.Work  `json:"work"`
	FileName   string      `json:"file_name" doc:"Of its first file, if it has any of its own."`
	Reason     Reason      `json:"reason" enum:"uncertain_match,uncertain_identity,series_tie" doc:"Which entry of a catalogue it is; which item of Wikidata; or which Series it stands in."`
	Candidates []Candidate `json:"candidates" doc:"Likeliest first."`
	CreatedAt  time.Time   `json:"created_at"`
}

// firstFileName is that of a Work, w.
const firstFileName = `(SELECT a.file_name FROM editions e CROSS JOIN media_assets a ON a.edition_id = e.id
	WHERE e.work_id = w.id AND NOT e.is_extra ORDER BY e.sort_order, a.part_order)`

func listReviews(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[Review], err error) {
	var after db.ID
	if _, err := in.After(&after); err != nil {
		return page, err
	}
	read := call.Read(ctx)
	reviews, err := db.Collect(read.Query(`
		SELECT q.id, w.id, `+firstFileName+`, q.review_reason, q.candidates, q.created_at FROM main.review_queue q CROSS JOIN works w ON w.id = q.entity_id
		WHERE q.id > coalesce(?, x'') ORDER BY q.id LIMIT CAST(? AS INTEGER)`, after, in.Limit+1),
		func(r *Review) []any {
			return []any{&r.ID, &r.Work.ID, &r.FileName, &r.Reason, db.JSON(&r.Candidates), &r.CreatedAt}
		})
	page = httpx.NewPage(in.Paging, reviews, func(r Review) any { return r.ID })
	return page, cmp.Or(err, shelf.Fill(read, page.Items, func(r *Review) *shelf.Work { return &r.Work }))
}

// Resolution answers a Review.
type Resolution struct {
	Provider string `json:"provider,omitempty"`
	Key      string `json:"key,omitempty" doc:"With provider, one of its candidates. Without, none of them is right, and it is not asked again."`
}

func (i *Identifier) resolveReview(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body Resolution
}) error {
	var work db.ID
	var q question
	err := call.Read(ctx).Query(`SELECT entity_id, review_reason, candidates FROM review_queue WHERE id = ?`, in.ID).Scan(&work, &q.Reason, db.JSON(&q.Candidates))
	if err != nil {
		return err
	}
	offered := in.Body == Resolution{}
	for _, c := range q.Candidates {
		offered = offered || in.Body == Resolution{c.Provider, c.Key}
	}
	switch {
	case !offered:
		return problem.Invalid("That is not one of the candidates.")
	case q.Reason == UncertainMatch && in.Body.Key == "":
		return i.keepAsIs(ctx, call, &access.ByID{ID: work})
	case q.Reason == UncertainMatch:
		return i.choose(ctx, call, work, in.Body.Provider, in.Body.Key)
	}
	column := map[Reason]string{UncertainIdentity: "chosen_qid", SeriesTie: "chosen_series"}[q.Reason]
	return curate(ctx, call, work, func(tx *db.Tx, _ *catalog.Entry) error {
		tx.Exec(`UPDATE identity_jobs SET `+column+` = ? WHERE work_id = ?`, in.Body.Key, work)
		return i.overtake(ctx, tx, work)
	})
}

// ReviewsWaiting tells a curator of the questions, plugins' too, with one for each title.
func ReviewsWaiting(ctx context.Context, call *access.Call) (n access.Notice, err error) {
	if n.Key = "needs-review"; call.Curates() {
		n.About, err = db.Column[string](call.Read(ctx).Query(`
			SELECT hex(min(id)) FROM (SELECT id, entity_id FROM review_queue UNION ALL SELECT id, work_id FROM plugin_suggestions) GROUP BY entity_id`))
	}
	if n.Text = fmt.Sprintf("%d titles need review.", len(n.About)); len(n.About) == 1 {
		n.Text = "One title needs review."
	}
	return n, err
}
