package upkeep

import (
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// SystemActivity is an entry of the Activity log.
type SystemActivity struct {
	Number     int64             `json:"number"`
	OccurredAt time.Time         `json:"occurred_at"`
	Action     string            `json:"action" doc:"Such as MediaAdded. A release may add others."`
	Category   activity.Category `json:"category" enum:"added,changed,review,problem,system"`
	Headline   string            `json:"headline"`
	Detail     string            `json:"detail"`
	WorkID     *db.ID            `json:"work_id" nullable:"true" doc:"The title that it is about, while that is on the shelves."`
	By         string            `json:"by" doc:"The name of whoever caused it, if a person did."`
	Facts      map[string]any    `json:"facts"`
}

type activityPlace struct {
	At     string `json:"at"`
	Number int64  `json:"number"`
}

func listActivity(ctx context.Context, call *access.Call, in *struct {
	httpx.Paging
	Category activity.Category `query:"category" enum:"added,changed,review,problem,system"`
	Q        string            `query:"q" maxLength:"200" doc:"Words in the headline or the detail."`
}) (httpx.Page[SystemActivity], error) {
	before := activityPlace{At: "~"}
	if _, err := in.After(&before); err != nil {
		return httpx.Page[SystemActivity]{}, err
	}
	ofCategory := `?4 = ''` // apart, so that each has its index
	if in.Category != "" {
		ofCategory = `a.category = ?4`
	}
	entries, err := db.Collect(call.Read(ctx).Query(`
		SELECT a.id, a.occurred_at, a.action_type, a.category, a.collection_name, a.detail, coalesce(a.changes_json, '{}'),
			(SELECT w.id FROM works w WHERE w.id = a.entity_id), (SELECT p.display_name FROM known_profiles p WHERE p.id = a.profile_id)
		FROM system_activity a WHERE (a.occurred_at, a.id) < (?1, ?2) AND `+ofCategory+`
			AND (?5 = '' OR instr(folded(concat_ws(' ', a.collection_name, a.detail)), folded(?5)))
		ORDER BY a.occurred_at DESC, a.id DESC LIMIT ?3`, before.At, before.Number, in.Limit+1, in.Category, in.Q),
		func(e *SystemActivity) []any {
			return []any{&e.Number, &e.OccurredAt, &e.Action, &e.Category, &e.Headline, &e.Detail, db.JSON(&e.Facts), &e.WorkID, &e.By}
		})
	return httpx.NewPage(in.Paging, entries, func(e SystemActivity) any { return activityPlace{db.FormatTime(e.OccurredAt), e.Number} }), err
}
