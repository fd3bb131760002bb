package scan

import (
	"context"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// holdUntilInspected keeps a hold on a file for as long as it waits for a program.
func holdUntilInspected(tx *db.Tx, file *titles.File, known bool) {
	if file.WaitsFor != "" {
		tx.Exec(`INSERT OR IGNORE INTO media_inspection_holds (asset_id, tool_id, held_at) VALUES (?, ?, ?)`,
			file.ID, file.WaitsFor, tx.Now)
	} else if known {
		tx.Exec(`DELETE FROM media_inspection_holds WHERE asset_id = ?`, file.ID)
	}
}

// releasable returns the directories with a file whose program has since been installed.
func (s *Scanner) releasable(ctx context.Context) ([]db.ID, error) {
	directories, err := db.Column[db.ID](s.store.Read(ctx).Query(`
		SELECT DISTINCT a.directory_id FROM media_inspection_holds h
		CROSS JOIN media_assets a ON a.id = h.asset_id WHERE a.missing_since IS NULL`))
	if len(directories) == 0 || !tools.FFprobe.Installed() {
		return nil, err
	}
	return directories, err
}

func (s *Scanner) releaseHolds(ctx context.Context) error {
	directories, err := s.releasable(ctx)
	if err != nil {
		return err
	}
	return writeEach(ctx, s.store, directories, func(tx *db.Tx, directory db.ID) error {
		library.RereadDirectory(tx, directory)
		return nil
	})
}

// Tool is an optional program, and what waits for it.
type Tool struct {
	Name         string `json:"name"`
	Purpose      string `json:"purpose"`
	Installed    bool   `json:"installed"`
	WaitingFiles int    `json:"waiting_files"`
}

// Tools lists the optional programs, counting the files that read can see.
func Tools(read db.Reader) ([]Tool, error) {
	var all []Tool
	for _, tool := range tools.All() {
		listed := Tool{Name: tool.Name, Purpose: tool.Purpose, Installed: tool.Installed()}
		err := read.Query(`
			SELECT (SELECT count(*) FROM media_inspection_holds WHERE tool_id = ?) + (SELECT count(*) FROM local_item_texts WHERE ? AND pages_waiting > 0)`,
			tool.Name, tool == tools.Tesseract && !listed.Installed).Scan(&listed.WaitingFiles)
		if err != nil {
			return nil, err
		}
		all = append(all, listed)
	}
	return all, nil
}

func listTools(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[Tool], error) {
	all, err := Tools(call.ListingUnmatched().Read(ctx))
	if err != nil {
		return httpx.Page[Tool]{}, err
	}
	return httpx.PageOf(in.Paging, all, func(t Tool) string { return t.Name })
}

// ToolsMissing tells an administrator of the optional programs that files wait for, and of ffmpeg, which almost every library needs.
func ToolsMissing(ctx context.Context, call *access.Call) (n access.Notice, err error) {
	if n.Key = "missing-tools"; !call.Administers() {
		return n, nil
	}
	all, err := Tools(call.ListingUnmatched().Read(ctx))
	for _, tool := range all {
		if !tool.Installed && (tool.WaitingFiles > 0 || tool.Name == tools.FFmpeg.Name) {
			n.About = append(n.About, tool.Name)
		}
	}
	n.Text = "Some files cannot be read or played until the server has " + inWords(n.About) + "."
	return n, err
}

// inWords gives "a, b and c".
func inWords(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
