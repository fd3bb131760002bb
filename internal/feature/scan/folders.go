package scan

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Folder is a folder as an administrator sees it.
type Folder struct {
	ID            db.ID      `json:"id"`
	Path          string     `json:"path"`
	LibraryID     *db.ID     `json:"library_id" nullable:"true" doc:"Null for a mixed folder, whose files are sorted by what they are."`
	Offline       bool       `json:"offline"`
	Managed       bool       `json:"managed" doc:"Alcove may change its files."`
	SuitsChildren bool       `json:"suits_children" doc:"Its videos that have no rating are for all ages."`
	Polled        bool       `json:"polled" doc:"The system would not watch it, so it is looked at every minute instead."`
	FileCount     int        `json:"file_count"`
	MissingCount  int        `json:"missing_count" doc:"Files that have gone, and are waited for for 90 days."`
	ProblemCount  int        `json:"problem_count"`
	LastScannedAt *time.Time `json:"last_scanned_at"`
}

func (s *Scanner) folders(read db.Reader) ([]Folder, error) {
	folders, err := db.Collect(read.Query(`
		SELECT f.id, f.path, f.library_id, f.offline_since IS NOT NULL, f.managed_since IS NOT NULL, f.suits_children, f.last_scanned_at,
			(SELECT sum(file_count) FROM main.library_directories WHERE folder_id = f.id),
			(SELECT count(*) FROM main.media_assets a CROSS JOIN main.library_directories d ON d.id = a.directory_id
				WHERE a.missing_since > '' AND d.folder_id = f.id),
			(SELECT count(*) FROM main.ingestion_log l CROSS JOIN main.library_directories d ON d.id = l.directory_id
				WHERE d.folder_id = f.id)
		FROM library_folders f WHERE f.removed_at IS NULL ORDER BY f.path`),
		func(f *Folder) []any {
			return []any{&f.ID, &f.Path, &f.LibraryID, &f.Offline, &f.Managed, &f.SuitsChildren, &f.LastScannedAt, &f.FileCount, &f.MissingCount, &f.ProblemCount}
		})
	for i := range folders {
		folders[i].Polled = s.unsettled.Load().isPolled(folders[i].ID)
	}
	return folders, err
}

func (s *Scanner) listFolders(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[Folder], error) {
	folders, err := s.folders(call.Read(ctx))
	if err != nil {
		return httpx.Page[Folder]{}, err
	}
	return httpx.PageOf(in.Paging, folders, func(f Folder) string { return f.ID.String() })
}

// FolderRequest names a folder to add.
type FolderRequest struct {
	Path        string       `json:"path" minLength:"1" maxLength:"4096" doc:"An absolute path on the server."`
	Kind        library.Kind `json:"kind,omitempty" enum:"movies,tv,youtube,other_videos,adult_content,music,audiobooks,other_audio,books,comics,other_reading,photos,personal_videos,documents" doc:"The last three go to your Personal Space, and are not among the items. When absent, familiar names such as Movies give the kind, and other files are sorted by what they are."`
	LibraryName string       `json:"library_name,omitempty" doc:"The library to put it in, made if need be. The kind's first, when absent."`
}

func (s *Scanner) addFolder(ctx context.Context, call *access.Call, in *struct{ Body FolderRequest }) (page httpx.Page[Folder], err error) {
	if !filepath.IsAbs(in.Body.Path) {
		return page, problem.Invalid("Give the folder's whole path on the server, from the top.")
	}
	wall, hidden, err := vaultFolders(ctx, call)
	if err = cmp.Or(err, hidden.Conceal(in.Body.Path)); err != nil {
		return page, err
	}
	additions, err := library.Plan(in.Body.Path, in.Body.Kind, in.Body.LibraryName)
	if err != nil {
		return page, err
	}
	// While the Vault is locked, a refusal would give it away. A folder above one of its own is then added, and scanned around it.
	if call.Session.VaultOpen && wall.Overlaps(additions[0].Path) {
		return page, problem.Conflict("%s overlaps a folder of the Vault, which must stand apart from every other.", in.Body.Path)
	}
	var added []db.ID
	err = call.Write(ctx, func(tx *db.Tx) (err error) {
		if private, err := view.Private(tx, s.viewRoot, call.Profile.ID, additions[0].Path); private || err != nil {
			return cmp.Or(err, view.ErrTaken)
		}
		added, err = library.Add(tx, additions)
		if err = cmp.Or(err, view.LinkPlanned(tx, s.viewRoot, call.Profile.ID, additions), s.indexView(ctx, tx)); err != nil {
			return err
		}
		return s.queue.Enqueue(ctx, tx, scanJob{})
	})
	if err != nil {
		return page, err
	}
	viewer, err := call.Refreshed(ctx) // there may be new libraries to see
	if err != nil {
		return page, err
	}
	folders, err := s.folders(viewer.Read(ctx))
	page.Items = slices.DeleteFunc(folders, func(f Folder) bool { return !slices.Contains(added, f.ID) })
	return page, err
}

// vaultFolders returns the Vault's folders, and those of them that do not exist for the caller.
func vaultFolders(ctx context.Context, call *access.Call) (all, hidden library.Wall, err error) {
	if all, err = library.VaultFolders(call.Read(ctx)); call.Session.VaultOpen {
		return all, nil, err
	}
	return all, all, err
}

type byID struct {
	ID db.ID `path:"id"`
}

func (s *Scanner) removeFolder(ctx context.Context, call *access.Call, in *byID) error {
	return s.Remove(ctx, call.Viewer, in.ID)
}

// Remove takes a folder that viewer sees out of Alcove.
func (s *Scanner) Remove(ctx context.Context, viewer *access.Viewer, id db.ID) error {
	err := viewer.Write(ctx, func(tx *db.Tx) error { return s.RequestRemoval(ctx, tx, id) })
	if r := s.latest.Load(); err == nil && r != nil {
		for _, f := range r.folders {
			if f.ID == id {
				f.abandoned.Store(true)
			}
		}
	}
	return err
}

// RequestRemoval takes a folder out of Alcove, as part of another change.
func (s *Scanner) RequestRemoval(ctx context.Context, tx *db.Tx, id db.ID) error {
	if err := library.MarkRemoved(tx, id); err != nil {
		return err
	}
	return s.queue.Enqueue(ctx, tx, forgetRemovedJob{})
}

// FolderChange is what may be changed about a folder.
type FolderChange struct {
	SuitsChildren bool `json:"suits_children"`
}

func (s *Scanner) changeFolder(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body FolderChange
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if err := library.MarkForChildren(tx, in.ID, in.Body.SuitsChildren); err != nil {
			return err
		}
		return s.queue.Enqueue(ctx, tx, scanJob{Folder: &in.ID})
	})
}

// LibraryChange is what may be changed about a library.
type LibraryChange struct {
	Name string `json:"name"`
}

func renameLibrary(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body LibraryChange
}) error {
	return call.Write(ctx, func(tx *db.Tx) error { return library.Rename(tx, in.ID, in.Body.Name) })
}

// ServerFolder is a folder on the server's disks.
type ServerFolder struct {
	Name string        `json:"name"`
	Path string        `json:"path"`
	Kind *library.Kind `json:"kind" enum:"movies,tv,youtube,music,audiobooks,books,comics,photos,personal_videos,documents" doc:"What its name suggests."`
}

// ServerListing is a folder with those inside it.
type ServerListing struct {
	ServerFolder
	Parent *string        `json:"parent"`
	Items  []ServerFolder `json:"items"`
}

func serverFolder(path string) ServerFolder {
	folder := ServerFolder{Name: filepath.Base(path), Path: path}
	if kind := library.KindOfFolder(folder.Name); kind != library.Mixed && kind != library.Documents {
		folder.Kind = &kind
	}
	return folder
}

func (s *Scanner) browseServer(ctx context.Context, call *access.Call, in *struct {
	Path string `query:"path" maxLength:"4096" doc:"The home folder of the server's user, when absent."`
}) (listing ServerListing, err error) {
	if in.Path == "" {
		if in.Path, err = os.UserHomeDir(); err != nil || !library.Present(in.Path, false) {
			in.Path = string(filepath.Separator)
		}
	}
	_, hidden, err := vaultFolders(ctx, call)
	if err = cmp.Or(err, hidden.Conceal(in.Path)); err != nil {
		return listing, err
	}
	path, err := library.Resolve(in.Path)
	if err != nil {
		return listing, err
	}
	if private, err := view.Private(call.Read(ctx), s.viewRoot, call.Profile.ID, path); private || err != nil {
		return listing, cmp.Or(err, view.ErrTaken)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return listing, problem.Invalid("The folder %s cannot be read: %v.", in.Path, problem.Cause(err))
	}
	listing = ServerListing{ServerFolder: serverFolder(path), Items: []ServerFolder{}}
	if parent := filepath.Dir(path); parent != path {
		listing.Parent = &parent
	}
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		if library.IsLitter(entry.Name()) || entry.Type().IsRegular() || inner == s.viewRoot.Path || hidden.Conceal(inner) != nil {
			continue
		}
		if info, err := os.Stat(inner); err == nil && info.IsDir() {
			listing.Items = append(listing.Items, serverFolder(inner))
		}
	}
	slices.SortStableFunc(listing.Items, func(a, b ServerFolder) int { return strings.Compare(fold.Text(a.Name), fold.Text(b.Name)) })
	return listing, nil
}
