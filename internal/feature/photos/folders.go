package photos

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// ViewFolder is a folder within a source.
type ViewFolder struct {
	Name      string         `json:"name"`
	Path      string         `json:"path" doc:"Within its source, as the folder filter takes it."`
	ItemCount int            `json:"item_count" doc:"In it and below it."`
	Cover     *view.ViewItem `json:"cover,omitempty"`
}

// asSent is a path as JSON carries it, with a mark for each byte that is not UTF-8.
func asSent(path string) string { return string([]rune(path)) }

// listFolders leaves out a folder that holds only hidden or trashed items.
func listFolders(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Folder string `query:"folder" default:"." doc:"The one whose sub-folders are wanted."`
	httpx.Paging
}) (page httpx.Page[ViewFolder], err error) {
	read := call.Read(ctx)
	if _, err := view.SourceByID(read, in.ID); err != nil {
		return page, err
	}
	prefix := strings.TrimPrefix(in.Folder+"/", "./")
	// Only a directory that has files has a row, so those above it are worked out from its path.
	counts, covers := map[string]int{}, map[string]db.ID{}
	readable, _, _ := strings.Cut(prefix, string(utf8.RuneError))
	err = read.Query(`
		SELECT d.path, count(DISTINCT i.id), `+coverOfGroup+`
		FROM main.view_directories d CROSS JOIN main.local_files f ON f.directory_id = d.id CROSS JOIN local_items i ON i.id = f.item_id
		WHERE d.source_id = ?1 AND d.path <> '.' AND d.path >= ?2 AND d.path < ?2 || CAST(x'ffff' AS TEXT)
			AND +f.role = 'primary' AND f.missing_since IS NULL AND +i.state IN ('timeline', 'folders', 'archived')
		GROUP BY d.path ORDER BY d.path`, in.ID, readable).
		Each(func(row db.Row) error {
			var dir string
			var count int
			var cover db.ID
			err := row.Scan(&dir, &count, &cover)
			if below, inside := strings.CutPrefix(asSent(dir), prefix); inside {
				name, _, _ := strings.Cut(below, "/")
				counts[name], covers[name] = counts[name]+count, cmp.Or(covers[name], cover)
			}
			return err
		})
	if err != nil {
		return page, err
	}
	folders := make([]ViewFolder, 0, len(counts))
	for name, count := range counts {
		folders = append(folders, ViewFolder{Name: name, Path: path.Join(prefix, name), ItemCount: count})
	}
	order := func(f ViewFolder) string { return strings.ToLower(f.Name) + "\x00" + f.Name }
	slices.SortFunc(folders, func(a, b ViewFolder) int { return strings.Compare(order(a), order(b)) })
	if page, err = httpx.PageOf(in.Paging, folders, order); err != nil {
		return page, err
	}
	ids := make([]db.ID, len(page.Items))
	for i, folder := range page.Items {
		ids[i] = covers[folder.Name]
	}
	return page, setCovers(read, ids, func(i int, cover *view.ViewItem) { page.Items[i].Cover = cover })
}

// selectFor is Filter.Select, but also finds a folder whose name is not UTF-8 by the name that was sent for it.
func selectFor(read db.Reader, viewer *access.Viewer, f view.Filter) (view.Selection, error) {
	if strings.ContainsRune(f.Folder, utf8.RuneError) {
		paths, err := db.Column[string](read.Query(`SELECT path FROM view_directories WHERE source_id = ?`, f.Source))
		if err != nil {
			return view.Selection{}, err
		}
		if i := slices.IndexFunc(paths, func(path string) bool { return asSent(path) == f.Folder }); i >= 0 {
			f.Folder = paths[i]
		}
	}
	return f.Select(read, viewer)
}
