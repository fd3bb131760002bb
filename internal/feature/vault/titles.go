package vault

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/rules"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// unmatched is true of the Work w if its library's server has no match for it.
const unmatched = `(w.library_id IN (SELECT library_id FROM vault_library_lookups) AND NOT EXISTS (SELECT 1 FROM main.vault_matches WHERE work_id = w.id))`

// VaultLibrary is one of the Vault's libraries.
type VaultLibrary struct { //nolint:revive // its name in the API
	library.Info
	Titles        int    `json:"title_count"`
	Unmatched     int    `json:"unmatched_count"`
	CanBeLookedUp bool   `json:"can_be_looked_up" doc:"It is of a kind that stash-box knows."`
	ServerID      *db.ID `json:"server_id" nullable:"true" doc:"Null if it is never looked up."`
}

// VaultOverview is what a page polls, since no event tells of the Vault.
type VaultOverview struct { //nolint:revive // its name in the API
	Libraries []VaultLibrary `json:"libraries"`
	Working   bool           `json:"working" doc:"A scan or a lookup is under way."`
	ChangedAt *time.Time     `json:"changed_at"`
}

func getOverview(ctx context.Context, inside *access.Viewer, _ *struct{}) (o VaultOverview, err error) {
	read := inside.Read(ctx)
	// Asked first, so that work that ends meanwhile is not reported as done with nothing to show.
	scanning, failure := jobs.Busy(read, jobs.Scanning)
	looking, err := jobs.Busy(read, jobs.Vault)
	if err = cmp.Or(err, failure); err != nil {
		return o, err
	}
	all, err := library.All(read)
	o.Working, o.Libraries = scanning || looking, make([]VaultLibrary, len(all))
	for i, info := range all {
		var changed time.Time
		l := VaultLibrary{Info: info, CanBeLookedUp: canBeLookedUp(info.Kind)}
		err = cmp.Or(err, read.Query(`
			SELECT count(*), sum(`+unmatched+`), max(updated_at), (SELECT server_id FROM vault_library_lookups WHERE library_id = ?1)
			FROM works w WHERE w.library_id = ?1 AND w.parent_id IS NULL`, info.ID).Scan(&l.Titles, &l.Unmatched, &changed, &l.ServerID))
		if o.Libraries[i] = l; !changed.IsZero() && (o.ChangedAt == nil || changed.After(*o.ChangedAt)) {
			o.ChangedAt = &changed
		}
	}
	return o, err
}

type titlesRequest struct {
	Library   db.ID      `query:"library"`
	Performer db.ID      `query:"performer"`
	Studio    db.ID      `query:"studio"`
	Tag       db.ID      `query:"tag"`
	Unmatched bool       `query:"unmatched" doc:"Only videos that their library's server has no match for."`
	Listed    bool       `query:"listed" doc:"Only those that you have put on your list."`
	Text      string     `query:"q" maxLength:"200" doc:"Every word must be in the title, or in one of its performers, studios or tags."`
	Sort      shelf.Sort `query:"sort" enum:"title,added,year,played"`
	httpx.Paging
}

func (in *titlesRequest) condition() rules.Condition {
	conditions, args := []string{}, []any{}
	for _, filter := range []struct {
		sort
		id db.ID
	}{{performers, in.Performer}, {studios, in.Studio}, {tags, in.Tag}} {
		if !filter.id.IsZero() {
			conditions, args = append(conditions, `EXISTS (SELECT 1 FROM main.`+filter.links()+` WHERE work_id = w.id AND name_id = ?)`), append(args, filter.id)
		}
	}
	if in.Unmatched {
		conditions = append(conditions, unmatched)
	}
	if in.Text != "" {
		conditions, args = append(conditions, `EXISTS (SELECT 1 FROM vault_search_texts t
			WHERE t.work_id = w.id AND NOT EXISTS (SELECT 1 FROM json_each(?) word WHERE instr(t.text, word.value) = 0))`),
			append(args, db.JSON(append([]string{}, strings.Fields(fold.Text(in.Text))...)))
	}
	return rules.Condition{SQL: strings.Join(conditions, " AND "), Args: args}
}

func listTitles(ctx context.Context, inside *access.Viewer, in *titlesRequest) (httpx.Page[shelf.Work], error) {
	read, query := inside.Read(ctx), shelf.Query{Library: in.Library, Rule: in.condition(), Sort: in.Sort, Whole: true}
	if in.Listed {
		query.Marked = shelf.Listed
	}
	page, err := shelf.List(read, query, in.Paging)
	return page, cmp.Or(err, dress(read, page.Items))
}

// dress gives Works the covers and the names that the Vault holds for them.
func dress(read db.Reader, works []shelf.Work) error {
	ids := make([]db.ID, len(works))
	for i := range works {
		ids[i] = works[i].ID
	}
	return read.Query(`
		SELECT wanted.key, (SELECT id FROM main.vault_artwork WHERE work_id = unhex(wanted.value)), (
			SELECT json_group_array(n.name ORDER BY l.ordinal) FROM main.vault_asset_performers l
			CROSS JOIN main.vault_performers n ON n.id = l.name_id WHERE l.work_id = unhex(wanted.value))
		FROM json_each(?) wanted`, db.IDs(ids)).Each(func(row db.Row) error {
		var i int
		var cover db.ID
		var names []string
		err := row.Scan(&i, &cover, db.JSON(&names))
		works[i].ArtworkID, works[i].Creators = cmp.Or(cover, works[i].ArtworkID), names
		return err
	})
}

// VaultTitle is what the Vault adds to a title's details.
type VaultTitle struct { //nolint:revive // its name in the API
	CoverID     *db.ID        `json:"cover_id" nullable:"true" doc:"A cover that was fetched or uploaded, to show in place of the file's own."`
	ReleaseDate string        `json:"release_date" doc:"To the year, the month or the day. Empty if it is not known."`
	Performers  []VaultName   `json:"performers"`
	Studios     []VaultName   `json:"studios"`
	Tags        []VaultName   `json:"tags"`
	ServerName  *string       `json:"server_name" doc:"The server that Identify asks. Null if its library is never looked up."`
	Match       *VaultSource  `json:"match,omitempty"`
	Sources     []VaultSource `json:"sources" doc:"One for each field whose value is a server's."`
}

// VaultSource says how a server's record came to be used.
type VaultSource struct { //nolint:revive // its name in the API
	Field      Field     `json:"field,omitempty" enum:"title,description,release_date,cover,studio,performers,tags"`
	ServerName *string   `json:"server_name" doc:"Null once the server has been removed."`
	RecordID   string    `json:"record_id"`
	MatchedBy  matchedBy `json:"matched_by" enum:"fingerprint,product_code,title,identify"`
	AppliedVia string    `json:"applied_via" enum:"automatic,identify"`
	At         time.Time `json:"at"`
}

func sources(read db.Reader, field, at, table string, work db.ID) ([]VaultSource, error) {
	return db.Collect(read.Query(`
		SELECT `+field+`, (SELECT name FROM vault_lookup_servers WHERE id = server_id), record_id, matched_by, applied_via, `+at+`
		FROM `+table+` WHERE work_id = ?`, work),
		func(s *VaultSource) []any {
			return []any{&s.Field, &s.ServerName, &s.RecordID, &s.MatchedBy, &s.AppliedVia, &s.At}
		})
}

func getTitle(ctx context.Context, inside *access.Viewer, in *access.ByID) (t VaultTitle, err error) {
	read := inside.Read(ctx)
	err = read.Query(`
		SELECT (SELECT id FROM main.vault_artwork WHERE work_id = w.id),
			(SELECT s.name FROM vault_library_lookups l JOIN vault_lookup_servers s ON s.id = l.server_id WHERE l.library_id = w.library_id)
		FROM works w WHERE id = ?`, in.ID).Scan(&t.CoverID, &t.ServerName)
	if err != nil {
		return t, err
	}
	var failures [6]error
	var values metadata.Values
	var matches []VaultSource
	values, failures[0] = metadata.Stored(read, in.ID)
	t.Performers, failures[1] = performers.of(read, in.ID)
	t.Studios, failures[2] = studios.of(read, in.ID)
	t.Tags, failures[3] = tags.of(read, in.ID)
	t.Sources, failures[4] = sources(read, "field", "applied_at", "vault_field_sources", in.ID)
	if matches, failures[5] = sources(read, "NULL", "matched_at", "vault_matches", in.ID); len(matches) > 0 {
		t.Match = &matches[0]
	}
	// A sidecar's year outranks a server's date that is in another.
	if t.ReleaseDate = values.One(metadata.Year); strings.HasPrefix(values.One(releaseDate), t.ReleaseDate) {
		t.ReleaseDate = values.One(releaseDate)
	}
	return t, cmp.Or(failures[:]...)
}

// change runs edit on a top-level title that the caller sees, in a transaction that sees every row.
func change(ctx context.Context, inside *access.Viewer, id db.ID, edit func(*db.Tx, *catalog.Entry) error) error {
	return inside.Curate(ctx, []db.ID{id}, func(tx *db.Tx) error {
		work, _, err := catalog.Get(tx, id)
		if err != nil || !work.ParentID.IsZero() {
			return cmp.Or(err, db.ErrNoRows)
		}
		return edit(tx, &work)
	})
}
