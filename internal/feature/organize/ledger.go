package organize

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/sheet"
)

const (
	csvType      = "text/csv; charset=utf-8"
	exportAtOnce = 2000
)

// lineGroup is the name under which a line is counted and filtered, in SQL.
const lineGroup = `CASE
	WHEN action IN ('make_folder', 'remove_folder') AND outcome <> 'failed' THEN 'folders'
	WHEN outcome = 'already_correct' THEN 'in_place'
	WHEN lead_id IS NOT NULL THEN iif(outcome IN ('planned', 'moving', intended), 'sidecars', 'sidecars_left')
	WHEN outcome IN ('failed', 'kind_change_refused') THEN 'failed'
	WHEN outcome = 'duplicate_skipped' THEN 'copies'
	WHEN outcome NOT IN ('planned', 'moving', 'kind_changed', coalesce(intended, '')) THEN 'left_alone'
	WHEN action = 'discard' THEN 'copies'
	WHEN intended IN ('moved_unique_name', 'copied_unique_name') THEN 'clashes'
	ELSE 'moves' END`

func count(read db.Reader, id db.ID) (c LedgerCounts, err error) {
	counters := map[string]*int{
		"moves": &c.Moves, "clashes": &c.Clashes, "copies": &c.Copies, "sidecars": &c.Sidecars,
		"in_place": &c.InPlace, "left_alone": &c.LeftAlone, "failed": &c.Failed,
	}
	err = read.Query(`
		SELECT `+lineGroup+`, count(*), sum(outcome IN ('planned', 'moving') AND lead_id IS NULL)
		FROM main.folder_organise_log WHERE operation_id = ? GROUP BY 1`, id).Each(func(row db.Row) error {
		var group string
		var lines, waiting int
		err := row.Scan(&group, &lines, &waiting)
		if counter := counters[group]; counter != nil {
			*counter, c.Waiting = lines, c.Waiting+waiting
		}
		return err
	})
	c.Moves += c.Clashes
	return c, err
}

// LedgerLine is what was planned for, or done with, one file or directory.
type LedgerLine struct {
	Number   int64          `json:"number" doc:"Its place in the order of all lines."`
	From     string         `json:"from" doc:"Within its folder. Empty for a directory that was made."`
	To       string         `json:"to" doc:"Empty if there was nowhere to go. For a removed copy, the file that was kept."`
	Sidecar  bool           `json:"sidecar" doc:"It travels with the file above it."`
	Outcome  filing.Outcome `json:"outcome" doc:"Such as planned, moved, moved_unique_name, duplicate_removed, sidecar_moved, already_correct, not_moved or failed."`
	Intended filing.Outcome `json:"intended" doc:"The outcome that a planned line will have."`
	Detail   string         `json:"detail"`
	At       time.Time      `json:"at"`
}

func mustHaveLedger(read db.Reader, id db.ID) error {
	return read.Query(`
		SELECT 1 FROM organise_runs WHERE id = ?1 UNION ALL SELECT 1 FROM media_operations WHERE id = ?1
		UNION ALL SELECT 1 FROM folder_organise_log WHERE operation_id = ?1`, id).Scan(new(int))
}

func listLines(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	httpx.Paging
	Show string `query:"show" enum:"changes,clashes,copies,in_place,left_alone,failed" doc:"Every line, when absent. Changes are moves, clashes and copies, with their sidecars."`
},
) (page httpx.Page[LedgerLine], err error) {
	var after int64
	_, err = in.After(&after)
	if err = cmp.Or(err, mustHaveLedger(call.Read(ctx), in.ID)); err != nil {
		return page, err
	}
	groups := []string{in.Show}
	if in.Show == "changes" {
		groups = []string{"moves", "clashes", "copies", "sidecars"}
	}
	lines, err := filing.Lines(call.Read(ctx), `
		operation_id = ?1 AND id > ?2 AND (?3 = '' OR `+lineGroup+` IN (SELECT value FROM json_each(?4))) ORDER BY id LIMIT ?5`,
		in.ID, after, in.Show, db.JSON(groups), in.Limit+1)
	shown := make([]LedgerLine, len(lines))
	for i, l := range lines {
		shown[i] = LedgerLine{l.ID, l.From.Path, l.To.Path, l.Lead != 0, l.Outcome, l.Intended, l.Detail, l.At}
	}
	return httpx.NewPage(in.Paging, shown, func(l LedgerLine) any { return l.Number }), err
}

func exportLedger(ctx context.Context, call *access.Call, in *access.ByID) error {
	folders, err := library.Folders(call.Read(ctx))
	if err = cmp.Or(err, mustHaveLedger(call.Read(ctx), in.ID)); err != nil {
		return err
	}
	roots := map[db.ID]string{}
	for _, folder := range folders {
		roots[folder.ID] = folder.Path
	}
	cell := func(text string) string { return sheet.AsText(strings.ToValidUTF8(text, "\uFFFD")) }
	whole := func(p filing.Place) string {
		if p.Path == "" {
			return ""
		}
		return cell(filepath.Join(cmp.Or(p.Outside, roots[p.Folder]), filepath.FromSlash(p.Path)))
	}
	httpx.Attachment(call.Response.Header(), "Ledger.csv", csvType)
	_, _ = io.WriteString(call.Response, sheet.Mark) // a write fails only if the caller has gone
	out := csv.NewWriter(call.Response)
	_ = out.Write([]string{"When", "Outcome", "From", "To", "Detail"})
	for after, more := int64(0), true; more && out.Error() == nil; out.Flush() {
		lines, err := filing.Lines(call.Read(ctx), `operation_id = ? AND id > ? ORDER BY id LIMIT ?`, in.ID, after, exportAtOnce)
		if err != nil {
			panic(http.ErrAbortHandler) // a ledger that is cut short must not look whole
		}
		for _, l := range lines {
			_ = out.Write([]string{l.At.Format(time.RFC3339), string(l.Outcome), whole(l.From), whole(l.To), cell(l.Detail)})
			after = l.ID
		}
		more = len(lines) == exportAtOnce
	}
	return nil
}
