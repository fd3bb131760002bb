package segments

import (
	"context"
	"math"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// AddRoutes adds the routes for segments.
func AddRoutes(r *access.Router) {
	op := access.Curators.Operation
	access.Route(r, access.SignedIn.Operation("GET /api/v1/works/{id}/segments", "list-segments", "List the intros, recaps, credits and adverts in a title's files"), list)
	access.Route(r, op("GET /api/v1/segment-suggestions", "list-segment-suggestions", "List the segments that wait for a curator"), listSuggestions)
	access.Route(r, op("POST /api/v1/files/{id}/segments", "add-segment", "Mark a part of a video to skip").Creating(), add)
	access.Route(r, op("PUT /api/v1/segments/{id}", "correct-segment", "Correct a segment, which makes it a person's own"), correct)
	access.Action(r, op("POST /api/v1/segments/{id}/acceptance", "accept-segment", "Accept a segment as a plugin found it"), accept)
	access.Action(r, op("DELETE /api/v1/segments/{id}", "delete-segment", "Remove a segment. A plugin's is not found again"), remove)
}

// SegmentDraft is what a person says of a segment.
type SegmentDraft struct {
	Kind         string  `json:"kind" enum:"intro,recap,credits,advert"`
	StartSeconds float64 `json:"start_seconds" minimum:"0" maximum:"1000000" doc:"From the start of its file."`
	EndSeconds   float64 `json:"end_seconds" minimum:"0" maximum:"1000000"`
}

// Segment is a part of a video that a viewer may want to skip.
type Segment struct {
	ID     db.ID `json:"id"`
	FileID db.ID `json:"file_id"`
	SegmentDraft
	Status     string  `json:"status" enum:"applied,suggested" doc:"Only a curator is shown one that is suggested."`
	PluginID   *string `json:"plugin_id" doc:"What found it. Null for a person's own."`
	PluginName *string `json:"plugin_name"`
	Confidence float64 `json:"confidence"`
	Locked     bool    `json:"locked" doc:"A person made or accepted it, so no plugin changes it."`
}

const columns = `s.id, s.asset_id, s.kind, s.start_ms / 1000.0, s.end_ms / 1000.0, s.status, s.plugin_id, s.plugin_name, s.confidence, s.decided_at IS NOT NULL`

func (s *Segment) fields() []any {
	return []any{&s.ID, &s.FileID, &s.Kind, &s.StartSeconds, &s.EndSeconds, &s.Status, &s.PluginID, &s.PluginName, &s.Confidence, &s.Locked}
}

// stands is true of a segment s unless a person has spoken of its stretch: of the same kind at all, or of another by more than
// an end may be out. It is asked on reading, so it holds whichever came first, as after a restore.
const stands = `s.status <> 'dismissed' AND (s.decided_at IS NOT NULL OR NOT EXISTS (
	SELECT 1 FROM main.media_segments own WHERE own.asset_id = s.asset_id AND own.decided_at IS NOT NULL
		AND min(own.end_ms, s.end_ms) - max(own.start_ms, s.start_ms) > CASE WHEN own.kind = s.kind THEN 0 WHEN own.status = 'applied' THEN 3000 END))`

func get(read db.Reader, id db.ID) (s Segment, err error) {
	err = read.Query(`SELECT `+columns+` FROM media_segments s WHERE s.id = ? AND `+stands, id).Scan(s.fields()...)
	return s, err
}

func list(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	httpx.Paging
}) (page httpx.Page[Segment], err error) {
	read := call.WithUnmatched().Read(ctx)
	if _, err := shelf.Get(read, in.ID); err != nil {
		return page, err
	}
	all, err := db.Collect(read.Query(`
		SELECT `+columns+` FROM work_owned_assets o CROSS JOIN media_segments s ON s.asset_id = o.asset_id
		WHERE o.work_id = ? AND `+stands+` ORDER BY s.asset_id, s.start_ms, s.id`, in.ID), (*Segment).fields)
	if err != nil {
		return page, err
	}
	return httpx.PageOf(in.Paging, all, func(s Segment) string { return s.ID.String() })
}

// SegmentSuggestion is a segment that a plugin is not sure of.
type SegmentSuggestion struct {
	Segment
	Work            shelf.Work `json:"work"`
	EditionID       db.ID      `json:"edition_id"`
	PositionSeconds float64    `json:"position_seconds" doc:"Its start, counted as in a title's progress."`
}

// SegmentSuggestions is a page of them.
type SegmentSuggestions struct {
	httpx.Page[SegmentSuggestion]
	Total int `json:"total"`
}

func listSuggestions(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page SegmentSuggestions, err error) {
	var after db.ID
	if _, err := in.After(&after); err != nil {
		return page, err
	}
	read := call.Read(ctx)
	if err := read.Query(`SELECT count(*) FROM media_segments s WHERE s.status = 'suggested' AND ` + stands).Scan(&page.Total); err != nil {
		return page, err
	}
	all, err := db.Collect(read.Query(`
		SELECT `+columns+`, e.work_id, e.id, s.start_ms / 1000.0 + (
			SELECT total(p.duration_sec) FROM media_assets p WHERE p.edition_id = e.id AND p.part_order < a.part_order)
		FROM media_segments s CROSS JOIN media_assets a ON a.id = s.asset_id CROSS JOIN editions e ON e.id = a.edition_id
		WHERE s.status = 'suggested' AND s.id > coalesce(?, x'') AND `+stands+` ORDER BY s.id LIMIT ?`, after, in.Limit+1),
		func(s *SegmentSuggestion) []any {
			return append(s.fields(), &s.Work.ID, &s.EditionID, &s.PositionSeconds)
		})
	if err == nil {
		err = shelf.Fill(read, all, func(s *SegmentSuggestion) *shelf.Work { return &s.Work })
	}
	page.Page = httpx.NewPage(in.Paging, all, func(s SegmentSuggestion) any { return s.ID })
	return page, err
}

type drafted struct {
	ID   db.ID `path:"id"`
	Body SegmentDraft
}

func add(ctx context.Context, call *access.Call, in *drafted) (s Segment, err error) {
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) (err error) {
		s, err = save(tx, db.NewID(), in.ID, in.Body)
		return err
	})
	return s, err
}

func correct(ctx context.Context, call *access.Call, in *drafted) (s Segment, err error) {
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) (err error) {
		if s, err = withdraw(tx, in.ID); err == nil {
			s, err = save(tx, s.ID, s.FileID, in.Body)
		}
		return err
	})
	return s, err
}

func accept(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		_, err := get(tx, in.ID)
		if err == nil {
			tx.Exec(`UPDATE media_segments SET status = 'applied', decided_at = ? WHERE id = ?`, tx.Now, in.ID)
		}
		return err
	})
}

func remove(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		_, err := withdraw(tx, in.ID)
		return err
	})
}

// withdraw frees a segment's id. A plugin's leaves a dismissal behind.
func withdraw(tx *db.Tx, id db.ID) (Segment, error) {
	s, err := get(tx, id)
	switch {
	case err != nil:
	case s.PluginID == nil:
		tx.Exec(`DELETE FROM media_segments WHERE id = ?`, id)
	default:
		tx.Exec(`UPDATE media_segments SET id = ?, status = 'dismissed', decided_at = ? WHERE id = ?`, db.NewID(), tx.Now, id)
	}
	return s, err
}

func save(tx *db.Tx, id, file db.ID, draft SegmentDraft) (s Segment, err error) {
	var seconds float64
	var isVideo bool
	err = tx.Query(`
		SELECT a.duration_sec, w.work_type IN `+videoTypes+`
		FROM media_assets a CROSS JOIN editions e ON e.id = a.edition_id CROSS JOIN works w ON w.id = e.work_id WHERE a.id = ?`, file).Scan(&seconds, &isVideo)
	start, end := milliseconds(draft.StartSeconds), milliseconds(draft.EndSeconds)
	switch {
	case err != nil:
		return s, err
	case !isVideo:
		return s, problem.Invalid("Only a video has parts to skip.")
	case end-start < shortestMS:
		return s, problem.Invalid("It has to end at least a second after it starts.")
	case seconds > 0 && draft.EndSeconds > seconds+1:
		return s, problem.Invalid("That is past the end of the file.")
	}
	tx.Exec(`
		INSERT INTO main.media_segments (id, asset_id, kind, start_ms, end_ms, confidence, status, decided_at) VALUES (?, ?, ?, ?, ?, 1, 'applied', ?)`,
		id, file, draft.Kind, start, end, tx.Now)
	return get(tx, id)
}

func milliseconds(seconds float64) int64 { return int64(math.Round(seconds * 1000)) }
