package ai

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/tesseract"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

const (
	keptFor     = 90 * 24 * time.Hour
	recordsKept = 100_000
	summedOver  = 30 * 24 * time.Hour

	// The callers that are neither a feature nor a plugin.
	testCaller        = "test"
	recognitionCaller = "text_recognition"
)

// Outcome is how a request ended.
type Outcome string

const (
	succeeded     Outcome = "succeeded"
	failed        Outcome = "failed"
	unavailable   Outcome = "unavailable"
	overAllowance Outcome = "refused_over_budget"
	cancelled     Outcome = "cancelled"
	timedOut      Outcome = "timed_out"
)

// record is a row of ai_usage_records.
type record struct {
	started                 time.Time
	kind                    rank
	caller, ability, engine string
	waited, took            time.Duration
	outcome                 Outcome
	message                 string
	library, space          db.ID
}

// keep never fails the request that it is about.
func (a *AI) keep(ctx context.Context, r record) {
	err := a.Store.WriteBehind(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		tx.Exec(`INSERT INTO ai_usage_records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, db.NewID(), r.started, r.kind.String(), r.caller,
			r.ability, r.engine, r.waited.Milliseconds(), r.took.Milliseconds(), r.outcome, db.OrNull(r.message), r.library, r.space)
		return nil
	})
	if err != nil {
		a.Log.Warn("a request to Local AI went unrecorded", "error", err)
	}
}

// Recognised records Tesseract's reading of one page of a document in a space. It has a queue of its own.
func (a *AI) Recognised(ctx context.Context, space db.ID, waited, took time.Duration, err error) {
	r := record{
		started: time.Now().Add(-waited - took), kind: background, caller: recognitionCaller, ability: "read_text_from_image", engine: "tesseract",
		waited: waited, took: took, outcome: succeeded, space: space,
	}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		r.outcome, r.message = cancelled, "Alcove was stopping."
	case errors.Is(err, tools.ErrMissing):
		r.outcome, r.message = unavailable, "Tesseract, or a language for it, is missing."
	case errors.Is(err, tesseract.ErrTooSlow):
		r.outcome, r.message = timedOut, "The page took too long."
	default:
		r.outcome, r.message = failed, "The page could not be read."
	}
	a.keep(ctx, r)
}

// Prune forgets the records of over 90 days ago, and the oldest of too many.
func Prune(tx *db.Tx) {
	tx.Exec(`DELETE FROM ai_usage_records WHERE started_at < ?`, tx.Now.Add(-keptFor))
	tx.Exec(`DELETE FROM ai_usage_records WHERE id <= (SELECT id FROM ai_usage_records ORDER BY id DESC LIMIT 1 OFFSET ?)`, recordsKept)
}

// LocalAICaller is who made a request.
type LocalAICaller struct {
	Kind string `json:"caller_kind" enum:"person,ingestion,library_background,plugin"`
	Key  string `json:"caller_id" doc:"A feature's key, a plugin's id, test, or text_recognition."`
	Name string `json:"caller_name"`
}

// callerColumns are of a record, r.
const callerColumns = `r.caller_kind, r.caller_id, (SELECT name FROM plugins WHERE id = r.caller_id AND r.caller_kind = 'plugin')`

func (c *LocalAICaller) name() {
	if c.Kind != fromPlugin.String() {
		c.Name = cmp.Or(map[string]string{testCaller: "Test", recognitionCaller: "Text recognition"}[c.Key], featureCalled(c.Key).name)
	}
	c.Name = cmp.Or(c.Name, c.Key)
}

// LocalAIUsage sums up one caller's requests.
type LocalAIUsage struct {
	LocalAICaller
	Requests    int       `json:"requests"`
	Succeeded   int       `json:"succeeded"`
	BusySeconds float64   `json:"busy_seconds"`
	LastAt      time.Time `json:"last_at"`
}

func getUsage(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[LocalAIUsage], err error) {
	page.Items, err = db.Collect(call.Read(ctx).Query(`
		SELECT `+callerColumns+`, count(*), sum(r.outcome = 'succeeded'), sum(r.duration_ms) / 1000.0, max(r.started_at)
		FROM ai_usage_records r WHERE r.started_at > ? GROUP BY 1, 2 ORDER BY 6 DESC, 2`, time.Now().Add(-summedOver)),
		func(u *LocalAIUsage) []any {
			return []any{&u.Kind, &u.Key, &u.Name, &u.Requests, &u.Succeeded, &u.BusySeconds, &u.LastAt}
		})
	for i := range page.Items {
		page.Items[i].name()
	}
	return page, err
}

// LocalAIRequest is the record of one request. Neither its question nor its answer is kept.
type LocalAIRequest struct {
	ID db.ID `json:"id"`
	LocalAICaller
	StartedAt  time.Time `json:"started_at"`
	Ability    string    `json:"ability" doc:"extract_structured, classify or read_text_from_image. Later releases may add others."`
	Engine     string    `json:"engine" enum:"text_model,tesseract,none"`
	WaitMS     int       `json:"wait_ms"`
	DurationMS int       `json:"duration_ms"`
	Outcome    Outcome   `json:"outcome" enum:"succeeded,failed,unavailable,refused_over_budget,cancelled,timed_out"`
	Message    string    `json:"message"`
}

func listRequests(ctx context.Context, call *access.Call, in *struct {
	httpx.Paging
	Unsuccessful bool `query:"unsuccessful" doc:"Only those that did not succeed."`
}) (page httpx.Page[LocalAIRequest], err error) {
	var before db.ID
	if _, err := in.After(&before); err != nil {
		return page, err
	}
	all, err := db.Collect(call.Read(ctx).Query(`
		SELECT r.id, `+callerColumns+`, r.started_at, r.ability, r.engine, r.wait_ms, r.duration_ms, r.outcome, r.message FROM ai_usage_records r
		WHERE r.id < coalesce(?, x'ff') AND (NOT ? OR r.outcome <> 'succeeded') ORDER BY r.id DESC LIMIT CAST(? AS INTEGER)`,
		before, in.Unsuccessful, in.Limit+1),
		func(r *LocalAIRequest) []any {
			return []any{&r.ID, &r.Kind, &r.Key, &r.Name, &r.StartedAt, &r.Ability, &r.Engine, &r.WaitMS, &r.DurationMS, &r.Outcome, &r.Message}
		})
	for i := range all {
		all[i].name()
	}
	return httpx.NewPage(in.Paging, all, func(r LocalAIRequest) any { return r.ID }), err
}
