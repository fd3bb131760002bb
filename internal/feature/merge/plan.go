package merge

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// file is one of the source's.
type file struct {
	id, top          db.ID
	path             string
	size, sampleHash int64
	unnameable       bool

	// name is where it belongs in the target, and alike is what may be copies of it there.
	name  filing.Name
	alike []filing.Place
}

// filesOf lists a folder's files, those of each film, show, album or book together.
func filesOf(read db.Reader, folder db.ID) ([]file, error) {
	return db.Collect(read.Query(`
		SELECT a.id, coalesce(p.parent_id, p.id, w.id) AS top, iif(d.path = '.', '', d.path || '/') || a.file_name AS name, a.file_size_bytes, a.sample_hash,
			w.ready_at IS NULL AND NOT e.is_extra
		FROM library_directories d CROSS JOIN media_assets a ON a.directory_id = d.id CROSS JOIN editions e ON e.id = a.edition_id
		CROSS JOIN works w ON w.id = e.work_id LEFT JOIN works p ON p.id = w.parent_id
		WHERE d.folder_id = ? AND +a.missing_since IS NULL ORDER BY min(name) OVER (PARTITION BY top), name`, folder),
		func(f *file) []any { return []any{&f.id, &f.top, &f.path, &f.size, &f.sampleHash, &f.unnameable} })
}

func byTitle(files []file) (all [][]file) {
	for len(files) > 0 {
		n := 1
		for n < len(files) && files[n].top == files[0].top {
			n++
		}
		all, files = append(all, files[:n]), files[n:]
	}
	return all
}

// name works out where the files of one title belong. It opens none.
func (p pair) name(read db.Reader, title []file) (err error) {
	subjects := filing.NewSubjects(read)
	var twin filing.Place
	for i := range title {
		f := &title[i]
		if f.name = (filing.Name{Path: filing.LegalPath(f.path)}); p.named && !f.unnameable {
			subject, err := subjects.Of(f.id)
			if err != nil {
				return err
			}
			f.name = p.template.Name(subject, 1)
			f.unnameable = f.name.Refusal != ""
		}
		if f.unnameable = f.unnameable && p.named; f.unnameable {
			f.name = filing.Name{Path: path.Join(p.forReview(), filing.LegalPath(f.path))}
		}
		if !p.target.KeepsCopies {
			if f.alike, err = filing.Alike(read, []db.ID{p.target.ID}, f.size, f.sampleHash); err != nil {
				return err
			}
		}
		if len(f.alike) > 0 && twin.Path == "" {
			twin = f.alike[0]
		}
	}
	if p.named && twin.Path != "" && p.target.Kind.Area() == household.Listen {
		joinRecording(title, twin.Path)
		return nil
	}
	return p.findHome(read, title)
}

// joinRecording sends the rest of an album or audiobook to where the target has a part of it, since its directory is what makes it one.
func joinRecording(title []file, part string) {
	home := path.Dir(part)
	if filing.IsPartOfTitle(home) {
		home = path.Dir(home)
	}
	for i := range title {
		if name := &title[i].name; name.Home != "" {
			name.Home, name.Path = home, path.Join(home, strings.TrimPrefix(name.Path, name.Home))
		}
	}
}

// findHome numbers a title's directory for as long as another title has that.
func (p pair) findHome(read db.Reader, title []file) error {
	i := slices.IndexFunc(title, func(f file) bool { return f.name.Home != "" })
	for nth := 1; i >= 0; nth++ {
		taken, err := read.Query(`
			SELECT 1 FROM library_directories d CROSS JOIN media_assets a ON a.directory_id = d.id CROSS JOIN editions e ON e.id = a.edition_id
			CROSS JOIN works w ON w.id = e.work_id LEFT JOIN works p ON p.id = w.parent_id
			WHERE d.folder_id = ?1 AND d.path >= ?2 AND d.path < ?2 || '0' AND (d.path = ?2 OR d.path > ?2 || '/')
				AND +a.missing_since IS NULL AND coalesce(p.parent_id, p.id, w.id) <> ?3`,
			p.target.ID, title[i].name.Nth(nth).Home, title[i].top).Exists()
		if err != nil {
			return err
		}
		if !taken {
			for j := range title {
				title[j].name = title[j].name.Nth(nth)
			}
			break
		}
	}
	return nil
}

// MergedFile is what a merge would do with one file.
type MergedFile struct {
	From string `json:"from" doc:"Within the source."`
	To   string `json:"to" doc:"Within the target."`
	Plan string `json:"plan" enum:"named,numbered,unnamed,exact_copy" doc:"An exact copy is judged here by samples, and in the merge by SHA-256."`
}

// MergePreview is a page of them.
type MergePreview struct { //nolint:revive // its name in the API
	httpx.Page[MergedFile]
	FileCount int   `json:"file_count" doc:"Of all pages."`
	SizeBytes int64 `json:"size_bytes"`
}

func (m *Merger) preview(ctx context.Context, call *access.Call, in *struct {
	httpx.Paging
	ID       db.ID `path:"id"`
	TargetID db.ID `query:"target_id" required:"true"`
}) (preview MergePreview, err error) {
	read := call.ListingUnmatched().Read(ctx)
	p, err := pairOf(read, in.ID, in.TargetID, ByCopy)
	if err != nil {
		return preview, err
	}
	files, err := filesOf(read, in.ID)
	if err != nil {
		return preview, err
	}
	page, err := httpx.PageOf(in.Paging, files, func(f file) string { return f.id.String() })
	if err != nil {
		return preview, err
	}
	preview.Items, preview.NextCursor, preview.FileCount = []MergedFile{}, page.NextCursor, len(files)
	shown, claimed := map[db.ID]bool{}, map[string]bool{}
	for _, f := range page.Items {
		shown[f.id] = true
	}
	for _, title := range byTitle(files) {
		if slices.ContainsFunc(title, func(f file) bool { return shown[f.id] }) {
			if err := p.name(read, title); err != nil {
				return preview, err
			}
		}
		for _, f := range title {
			if preview.SizeBytes += f.size; shown[f.id] {
				planned, err := m.foresee(ctx, p, f, claimed)
				if err != nil {
					return preview, err
				}
				preview.Items = append(preview.Items, planned)
			}
		}
	}
	return preview, nil
}

func (m *Merger) foresee(ctx context.Context, p pair, f file, claimed map[string]bool) (MergedFile, error) {
	if len(f.alike) > 0 {
		return MergedFile{f.path, f.alike[0].Path, "exact_copy"}, nil
	}
	planned := MergedFile{From: f.path, Plan: "named"}
	if f.unnameable {
		planned.Plan = "unnamed"
	}
	for n := 1; ; n++ {
		planned.To = filing.Numbered(f.name.Path, n)
		taken, err := m.Filer.Stat(ctx, filing.Place{Folder: p.target.ID, Path: planned.To})
		if taken == nil && !claimed[planned.To] {
			claimed[planned.To] = true
			return planned, err
		}
		planned.Plan = "numbered"
	}
}
