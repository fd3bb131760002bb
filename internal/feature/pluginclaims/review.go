package pluginclaims

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/sdk"
)

// mostWaiting is for each plugin.
const mostWaiting = 1000

// AddRoutes adds the routes by which a curator answers suggestions.
func (s *Claims) AddRoutes(r *access.Router) {
	op := access.Curators.Operation
	access.Route(r, op("GET /api/v1/plugin-suggestions", "list-plugin-suggestions", "List the details that plugins suggest"), s.list)
	access.Action(r, op("POST /api/v1/plugin-suggestions/{id}/resolution", "resolve-plugin-suggestion", "Accept or decline a suggestion"), s.resolve)
}

func declinedOn(read db.Reader, plugin string, work db.ID) ([]sdk.Claim, error) {
	return db.Collect(read.Query(`SELECT field_key, values_json FROM plugin_suggestions WHERE work_id = ? AND +plugin_id = ? AND declined_at IS NOT NULL`, work, plugin),
		func(c *sdk.Claim) []any { return []any{&c.Field, db.JSON(&c.Values)} })
}

// Merge gives what curators have declined for one Work to another that takes its place.
func Merge(tx *db.Tx, from, into db.ID) {
	tx.Exec(`UPDATE plugin_suggestions SET work_id = ?2 WHERE work_id = ?1 AND declined_at IS NOT NULL`, from, into)
}

// suggest makes the claims all that wait from a plugin on a Work. Other values get another id, so that an answer to the old ones is refused.
func suggest(tx *db.Tx, p *plugin.Plugin, work *catalog.Entry, claims []sdk.Claim) error {
	type waiting struct {
		sdk.Claim
		id db.ID
	}
	const theirs = ` FROM plugin_suggestions WHERE work_id = ? AND +plugin_id = ? AND declined_at IS NULL`
	before, err := db.Collect(tx.Query(`SELECT id, field_key, values_json`+theirs, work.ID, p.ID),
		func(w *waiting) []any { return []any{&w.id, &w.Field, db.JSON(&w.Values)} })
	if err != nil {
		return err
	}
	tx.Exec(`DELETE`+theirs, work.ID, p.ID)
	var isNews bool
	for _, c := range claims {
		id := db.NewID()
		if at := slices.IndexFunc(before, func(old waiting) bool { return same(old.Claim, c) }); at >= 0 {
			id = before[at].id
		} else {
			isNews = true
		}
		tx.Exec(`INSERT INTO plugin_suggestions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)`,
			id, p.ID, work.ID, c.Field, db.JSON(c.Values), c.Confidence, c.Source, c.URL, c.FromLocalAI)
	}
	if !isNews {
		return nil
	}
	var count int
	if err := tx.Query(`SELECT count(*) FROM plugin_suggestions WHERE plugin_id = ? AND declined_at IS NULL`, p.ID).Scan(&count); err != nil {
		return err
	}
	if count > mostWaiting {
		// The plugin is not stopped for this: it is people who are behind.
		return sdk.Fail(sdk.LimitRequests, "%d of its suggestions are waiting for review already.", mostWaiting)
	}
	events.Append(tx, "metadata.review_required", events.Subject{Type: "work", ID: work.ID},
		events.Audience{LibraryID: work.LibraryID, RatingAge: &work.RatingAge}, map[string]any{"reason": "plugin_suggestion", "title": work.Title})
	return notify.Raise(tx, notify.Message{
		Event: notify.ReviewWaiting, About: p.ID, LibraryID: work.LibraryID, Body: p.Name + " suggests details for a title. They are under Needs review.",
	})
}

// PluginSuggestion is a plugin's claim that waits for a curator.
type PluginSuggestion struct {
	ID          db.ID          `json:"id"`
	Work        shelf.Work     `json:"work"`
	PluginID    string         `json:"plugin_id"`
	PluginName  string         `json:"plugin_name"`
	Field       metadata.Field `json:"field"`
	Label       string         `json:"label"`
	Values      []string       `json:"values"`
	Current     []string       `json:"current" doc:"What the field holds now."`
	Confidence  float64        `json:"confidence"`
	Source      string         `json:"source,omitempty" doc:"Where the plugin says that it found it."`
	URL         string         `json:"url,omitempty"`
	FromLocalAI bool           `json:"from_local_ai,omitempty"`
}

func (s *Claims) list(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[PluginSuggestion], err error) {
	var after db.ID
	if _, err := in.After(&after); err != nil {
		return page, err
	}
	read := call.Read(ctx)
	found, err := db.Collect(read.Query(`
		SELECT s.id, s.work_id, s.plugin_id, (SELECT name FROM main.plugins WHERE id = s.plugin_id), s.field_key, s.values_json,
			(SELECT json_group_array(value) FROM (
				SELECT value, 0 FROM main.canonical_values WHERE entity_id = s.work_id AND field_key = s.field_key
				UNION ALL SELECT value, ordinal FROM main.canonical_value_arrays WHERE entity_id = s.work_id AND key = s.field_key
				UNION ALL SELECT id_value, 0 FROM main.bridge_ids WHERE entity_id = s.work_id AND id_type = s.field_key ORDER BY 2)),
			s.confidence, s.source, s.url, s.from_local_ai
		FROM plugin_suggestions s WHERE s.id > coalesce(?, x'') ORDER BY s.id LIMIT CAST(? AS INTEGER)`, after, in.Limit+1),
		func(s *PluginSuggestion) []any {
			return []any{
				&s.ID, &s.Work.ID, &s.PluginID, &s.PluginName, &s.Field, db.JSON(&s.Values), db.JSON(&s.Current), &s.Confidence, &s.Source, &s.URL, &s.FromLocalAI,
			}
		})
	page = httpx.NewPage(in.Paging, found, func(s PluginSuggestion) any { return s.ID })
	err = cmp.Or(err, shelf.Fill(read, page.Items, func(s *PluginSuggestion) *shelf.Work { return &s.Work }))
	for i, one := range page.Items {
		label, _, _ := s.Clean(one.Work.Type, one.Field, one.Values) // a title that has changed its type is refused on accepting
		page.Items[i].Label = cmp.Or(label, string(one.Field))
	}
	return page, err
}

// SuggestionResolution answers a PluginSuggestion.
type SuggestionResolution struct {
	Accept bool `json:"accept" doc:"Sets and locks the field, as an edit does. Otherwise the plugin's claims of these values are refused from now on."`
}

func (s *Claims) resolve(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body SuggestionResolution
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		var id db.ID
		var name metadata.Field
		var values []string
		if err := tx.Query(`SELECT work_id, field_key, values_json FROM plugin_suggestions WHERE id = ?`, in.ID).Scan(&id, &name, db.JSON(&values)); err != nil {
			return err
		}
		// As with any edit, the title may join a Series that the curator does not see.
		return tx.WithoutScope(func() error {
			if !in.Body.Accept {
				tx.Exec(`UPDATE plugin_suggestions SET declined_at = ? WHERE id = ?`, tx.Now, in.ID)
				return nil
			}
			work, _, err := catalog.Get(tx, id)
			_, values, failure := s.Clean(work.Type, name, values)
			if err = cmp.Or(err, failure); err != nil {
				return err
			}
			tx.Exec(`DELETE FROM plugin_suggestions WHERE work_id = ? AND field_key = ? AND declined_at IS NULL`, id, name)
			_, err = s.hear(ctx, tx, &work, metadata.Statement{Claims: metadata.Lock(name, values...)})
			return err
		})
	})
}
