package browse

import (
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// SeriesDetail is a Series with, where a provider lists it, what is not owned.
type SeriesDetail struct {
	shelf.Series
	Universe *shelf.Universe `json:"universe,omitempty"`
	Manifest *Manifest       `json:"manifest,omitempty"`
}

// Manifest is all that a Series holds. A title that is hidden from you counts as not owned.
type Manifest struct {
	Source   Source          `json:"source"`
	Owned    int             `json:"owned" doc:"Of the main sequence. Two copies of one title count once."`
	Total    int             `json:"total" doc:"In the main sequence."`
	Entries  []ManifestEntry `json:"entries" doc:"The main sequence in order, and then the rest."`
	Warnings []string        `json:"warnings" doc:"Where the source's order is in doubt."`
}

// ManifestEntry is one title of a Series.
type ManifestEntry struct {
	Title    string   `json:"title"`
	Position *float64 `json:"position"`
	Date     string   `json:"date,omitempty" doc:"To the year, month or day."`
	Scope    string   `json:"scope" enum:"MainSequence,Supplementary,CollectedContent,BroaderContext,Unpositioned"`
	Within   string   `json:"within,omitempty" doc:"The anthology that holds it."`
	WorkIDs  []db.ID  `json:"work_ids" doc:"Empty if it is not owned."`

	idType, id string
}

func (b browser) getSeries(ctx context.Context, call *access.Call, in *struct {
	ID      db.ID `path:"id"`
	Broader bool  `query:"broader" doc:"List too what only shares its franchise."`
}) (d SeriesDetail, err error) {
	read := call.Read(ctx)
	if d.Series, err = only(shelf.SeriesByID(read, []db.ID{in.ID})); err != nil {
		return d, err
	}
	first, err := shelf.First(read, shelf.Query{Series: d.ID}, 1)
	if len(first) > 0 {
		d.Universe, err = shelf.UniverseOf(read, first[0].ID)
	}
	if err != nil {
		return d, err
	}
	m := &Manifest{}
	listed, err := read.Query(`SELECT manifest_source, page_url, warnings_json FROM series_manifest_hydrations WHERE collection_id = ?`, d.ID).
		Find(&m.Source.ID, &m.Source.URL, db.JSON(&m.Warnings))
	if !listed {
		return d, err
	}
	m.Source.Name, d.Manifest = b.providerNames[m.Source.ID], m
	m.Entries, err = db.Collect(read.Query(`
		SELECT item_label, parsed_ordinal, publication_date, membership_scope, parent_collection_label, id_type, id_value
		FROM main.series_manifest_items WHERE collection_id = ? AND (? OR membership_scope <> 'BroaderContext') ORDER BY sort_order`, d.ID, in.Broader),
		func(e *ManifestEntry) []any {
			e.WorkIDs = []db.ID{}
			return []any{&e.Title, &e.Position, &e.Date, &e.Scope, &e.Within, &e.idType, &e.id}
		})
	if err != nil || len(m.Entries) == 0 {
		return d, err
	}
	return d, m.tickOff(read, d.Series)
}

// tickOff finds each entry's owned titles: by identifier, on this shelf or another; or by number, for those on it that have none.
func (m *Manifest) tickOff(read db.Reader, series shelf.Series) error {
	ids := make([]string, len(m.Entries))
	for i, entry := range m.Entries {
		ids[i] = entry.id
	}
	err := read.Query(`
		SELECT w.id, w.position, (SELECT id_value FROM main.bridge_ids WHERE entity_id = w.id AND id_type = ?2) FROM works w WHERE w.collection_id = ?1
		UNION SELECT w.id, w.position, w.wikidata_qid FROM json_each(?3) listed CROSS JOIN works w ON w.wikidata_qid = listed.value WHERE +w.work_type = ?4
		ORDER BY 1`, series.ID, m.Entries[0].idType, db.JSON(ids), series.Type).Each(func(row db.Row) error {
		var work db.ID
		var position *float64
		var id string
		err := row.Scan(&work, &position, &id)
		i := slices.IndexFunc(m.Entries, func(e ManifestEntry) bool {
			return e.id == id || (id == "" && position != nil && e.Position != nil && *e.Position == *position)
		})
		if i >= 0 {
			m.Entries[i].WorkIDs = append(m.Entries[i].WorkIDs, work)
		}
		return err
	})
	for _, entry := range m.Entries {
		if entry.Scope == "MainSequence" {
			m.Total, m.Owned = m.Total+1, m.Owned+min(len(entry.WorkIDs), 1)
		}
	}
	return err
}
