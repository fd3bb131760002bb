package importfolder

import (
	"cmp"
	"context"
	"net/http"
	"path/filepath"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// AddRoutes adds the feature's routes, all for administrators.
func (im *Importer) AddRoutes(r *access.Router) {
	op := func(route, id, summary string, status int) access.Operation {
		return access.Operation{Route: route, ID: id, Summary: summary, Status: status, Policy: access.Administrators}
	}
	access.Route(r, op("GET /api/v1/import-folder", "get-import-folder", "Get the Import folder, and where its files go", 0), im.getFolder)
	access.Action(r, op("PUT /api/v1/import-folder", "set-import-folder", "Choose the Import folder, whose files will be moved", 0), im.setFolder)
	access.Action(r, op("DELETE /api/v1/import-folder", "unset-import-folder", "Stop using the Import folder, leaving its files", 0), im.unsetFolder)
	access.Route(r, op("GET /api/v1/import-folder/files", "list-import-files", "List the files in the Import folder, or those that have left it", 0), listFiles)
	access.Action(r, op("POST /api/v1/import-folder/choices", "choose-import-library", "Say which library some files go to", http.StatusAccepted), im.choose)
	access.Action(r, op("POST /api/v1/import-folder/retries", "retry-import-files", "Look at some files again", http.StatusAccepted), im.retry)
	access.Route(r, op("GET "+uploadsPath, "list-import-uploads", "List your unfinished uploads to the Import folder", 0), im.listUnfinished)
	im.addUploads(r)
}

// ImportFile is a file in the Import folder, or one that has left it.
type ImportFile struct {
	ID          db.ID          `json:"id"`
	Path        string         `json:"path" doc:"Within the Import folder."`
	Loose       bool           `json:"loose" doc:"It did not come in a folder of its own."`
	SizeBytes   int64          `json:"size_bytes"`
	State       State          `json:"state" enum:"arriving,ready,undecided,no_destination,ignored,moving,failed,imported,duplicate"`
	Reason      string         `json:"reason" doc:"Why it stands so, for a person."`
	Kind        library.Kind   `json:"kind,omitempty" enum:"movies,tv,youtube,other_videos,adult_content,music,audiobooks,other_audio,books,comics,other_reading" doc:"What it is taken for. Absent for a sidecar, and until it has been read."`
	GuessedKind library.Kind   `json:"guessed_kind,omitempty" enum:"movies,tv,other_videos,music,audiobooks,books,comics" doc:"What Local AI takes an undecided file for."`
	Area        household.Area `json:"area,omitempty" enum:"watch,listen,read" doc:"That of the libraries which can take it."`
	Destination string         `json:"destination,omitempty" doc:"The path that it went to, or that of the file which it was a copy of."`
	UpdatedAt   time.Time      `json:"updated_at"`
}

func listFiles(ctx context.Context, call *access.Call, in *struct {
	httpx.Paging
	List string `query:"list" enum:"present,left" default:"present" doc:"Those present come by path, and those that have left newest first."`
}) (page httpx.Page[ImportFile], err error) {
	var after struct {
		Path []byte
		At   time.Time
		ID   db.ID
	}
	if _, err := in.After(&after); err != nil {
		return page, err
	}
	rest, args := isPresent+` AND i.path > ? ORDER BY i.path`, []any{string(after.Path)}
	if in.List == "left" {
		rest, args = hasLeft+` AND (?1 IS NULL OR (i.updated_at, i.id) < (?1, ?2)) ORDER BY i.updated_at DESC, i.id DESC`, []any{after.At, after.ID}
	}
	var all []ImportFile
	err = call.Read(ctx).Query(`
		SELECT i.id, i.path, i.file_size_bytes, i.state, i.reason, i.kind_key, i.updated_at, f.path, i.target_path,
			(SELECT kind_key FROM ai_import_guesses WHERE file_id = i.id AND i.state = 'undecided')
		FROM import_files i LEFT JOIN library_folders f ON f.id = i.target_folder_id WHERE `+rest+` LIMIT ?`, append(args, in.Limit+1)...).
		Each(func(row db.Row) error {
			var f ImportFile
			var folder, target string
			err := row.Scan(&f.ID, &f.Path, &f.SizeBytes, &f.State, &f.Reason, &f.Kind, &f.UpdatedAt, &folder, &target, &f.GuessedKind)
			if f.Area, f.Loose = f.Kind.Area(), isLoose(f.Path); folder != "" && in.List == "left" {
				f.Destination = filepath.Join(folder, filepath.FromSlash(target))
			}
			all = append(all, f)
			return err
		})
	return httpx.NewPage(in.Paging, all, func(f ImportFile) any {
		after.Path, after.At, after.ID = []byte(f.Path), f.UpdatedAt, f.ID
		return after
	}), err
}

// ImportFiles names some that are in the folder.
type ImportFiles struct {
	FileIDs []db.ID `json:"file_ids" minItems:"1" maxItems:"10000"`
}

// ImportChoice names their library too. A file that nothing identifies goes there under the name that it has.
type ImportChoice struct {
	ImportFiles
	LibraryID db.ID `json:"library_id"`
}

func (im *Importer) choose(ctx context.Context, call *access.Call, in *struct{ Body ImportChoice }) error {
	return im.reconsider(ctx, call, in.Body.FileIDs, func(tx *db.Tx, f *file) error {
		chosen, err := chosenLibrary(tx, in.Body.LibraryID)
		if err == nil && f.kind != library.Mixed && f.kind.Area() != chosen.Kind.Area() {
			return problem.Invalid("%s is not the sort of file that %s holds.", f.path, chosen.Name)
		}
		tx.Exec(`UPDATE import_files SET chosen_library_id = ?, target_folder_id = NULL, target_path = NULL WHERE id = ?`, chosen.ID, f.id)
		return err
	})
}

func (im *Importer) retry(ctx context.Context, call *access.Call, in *struct{ Body ImportFiles }) error {
	return im.reconsider(ctx, call, in.Body.FileIDs, func(*db.Tx, *file) error { return nil })
}

// reconsider has files looked at again. One that is still arriving is not hurried.
func (im *Importer) reconsider(ctx context.Context, call *access.Call, ids []db.ID, change func(*db.Tx, *file) error) error {
	defer im.nudge()
	return call.Write(ctx, func(tx *db.Tx) error {
		for _, id := range ids {
			found, err := files(tx, `id = ?`, id)
			if len(found) == 0 {
				return cmp.Or(err, problem.ErrNotFound)
			}
			f := found[0]
			if f.state == Moving || f.state == Imported || f.state == Duplicate {
				return problem.Conflict("%s is on its way already, or has gone.", f.path)
			}
			if err := change(tx, f); err != nil {
				return err
			}
			if f.state != Arriving && f.isOrdinary() {
				tx.Exec(`UPDATE import_files SET `+tryAgain+` WHERE id = ?`, id)
			}
		}
		return nil
	})
}

// Waiting tells an administrator of the files that will not leave the Import folder unless someone acts,
// or else of those that met a different file of their name.
func Waiting(ctx context.Context, call *access.Call) (n access.Notice, err error) {
	if n.Key = "import-waiting"; !call.Administers() {
		return n, nil
	}
	var newest db.ID
	_, err = call.Read(ctx).Query(`SELECT max(id) FROM import_files WHERE ` + isPresent + ` AND state IN ('undecided', 'no_destination', 'failed')`).Find(&newest)
	if !newest.IsZero() {
		n.About, n.Text = []string{newest.String()}, "Some files in the Import folder need your attention."
	}
	if !newest.IsZero() || err != nil {
		return n, err
	}
	_, err = call.Read(ctx).Query(`SELECT max(id) FROM import_files WHERE state = 'imported' AND reason <> ''`).Find(&newest)
	if !newest.IsZero() {
		n.About, n.Text = []string{newest.String()}, "Something that was imported had the name of a different file. Both were kept."
	}
	return n, err
}
