package importfolder

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

var (
	errNoFolder = problem.Conflict("There is no Import folder. Choose one in Settings first.")
	errAway     = problem.Conflict("The Import folder is not there, or is empty as when a drive is away. Nothing is imported until it is back, or is chosen again.")
	errOverlaps = problem.Conflict("The Import folder must stand apart from every library's folder, and from Alcove's own. Choose another.")
)

func pathOfFolder(read db.Reader) (path string, err error) {
	_, err = read.Query(`SELECT path FROM import_folder`).Find(&path)
	return path, err
}

// reach returns the Import folder and leave to change it.
func (im *Importer) reach(ctx context.Context) (path string, permit safefile.Permit, err error) {
	if path, err = pathOfFolder(im.Store.Read(ctx)); path == "" {
		return path, permit, cmp.Or(err, errNoFolder)
	}
	if !library.Present(path, true) { // it always holds its sub-folders
		return path, permit, errAway
	}
	permit, err = im.permitFor(ctx, path)
	return path, permit, err
}

func (im *Importer) permitFor(ctx context.Context, path string) (safefile.Permit, error) {
	permit, err := im.Permits.Outside(im.Store.Read(ctx), path)
	if errors.Is(err, library.ErrProtected) {
		err = errOverlaps
	}
	return permit, err
}

// ImportFolder is the Import folder, and where its files can go.
type ImportFolder struct {
	Path       string            `json:"path" doc:"Empty if there is none."`
	Trouble    string            `json:"trouble" doc:"Why it cannot be used just now, if it cannot."`
	SubFolders []ImportSubFolder `json:"sub_folders"`
	Libraries  []ImportLibrary   `json:"libraries"`
}

// ImportSubFolder says what the files put in it are.
type ImportSubFolder struct {
	Name      string `json:"name"`
	LibraryID db.ID  `json:"library_id,omitzero" required:"false" doc:"The oldest library of its kind, if there is one."`
}

// ImportLibrary is a library that can be chosen for a file.
type ImportLibrary struct {
	library.Info
	Destination string `json:"destination,omitempty" doc:"The managed folder that takes its new files, if it has one."`
}

func (im *Importer) getFolder(ctx context.Context, call *access.Call, _ *struct{}) (folder ImportFolder, err error) {
	read := call.Read(ctx)
	folder.Path, _, err = im.reach(ctx)
	if refusal, refused := errors.AsType[*problem.Problem](err); err != nil && !refused {
		return folder, err
	} else if refused && folder.Path != "" {
		folder.Trouble = refusal.Sentence
	}
	all, err := library.All(read)
	folder.Libraries = []ImportLibrary{}
	for _, info := range all {
		destination, _, failure := library.Destination(read, info.ID)
		folder.Libraries, err = append(folder.Libraries, ImportLibrary{info, destination.Path}), cmp.Or(err, failure)
	}
	for _, kind := range subFolderKinds {
		id, failure := libraryOf(read, kind)
		folder.SubFolders, err = append(folder.SubFolders, ImportSubFolder{subFolders[kind], id}), cmp.Or(err, failure)
	}
	return folder, err
}

// ImportFolderRequest names the folder.
type ImportFolderRequest struct { //nolint:revive // its name in the API
	Path string `json:"path" minLength:"1" maxLength:"4096" doc:"An absolute path on the server, outside every library."`
}

func (im *Importer) setFolder(ctx context.Context, call *access.Call, in *struct{ Body ImportFolderRequest }) error {
	if !filepath.IsAbs(in.Body.Path) {
		return problem.Invalid("Give the folder's whole path on the server, from the top.")
	}
	wall, err := library.VaultFolders(call.Read(ctx))
	if err == nil && !call.Session.VaultOpen {
		err = wall.Conceal(in.Body.Path)
	}
	if err != nil {
		return err
	}
	path, err := library.Resolve(in.Body.Path)
	if err != nil {
		return err
	}
	if call.Session.VaultOpen && wall.Overlaps(path) {
		return errOverlaps
	}
	permit, err := im.permitFor(ctx, path)
	if err != nil {
		return err
	}
	for _, kind := range subFolderKinds {
		if err := permit.MakeFolder(subFolders[kind]); err != nil && !errors.Is(err, library.ErrProtected) {
			return problem.Invalid("Alcove cannot write in %s. %s", in.Body.Path, filing.Reason(err))
		}
	}
	return im.exchange(ctx, call, path)
}

func (im *Importer) unsetFolder(ctx context.Context, call *access.Call, _ *struct{}) error {
	return im.exchange(ctx, call, "")
}

// exchange makes another folder the Import folder, or none, and forgets what was in the last.
func (im *Importer) exchange(ctx context.Context, call *access.Call, path string) error {
	defer im.nudge()
	im.looking.Lock()
	defer im.looking.Unlock()
	former, permit, away := im.reach(ctx)
	if former == path {
		return nil
	}
	var unfinished []upload
	err := call.Write(ctx, func(tx *db.Tx) error {
		return tx.WithoutScope(func() error {
			present, err := files(tx, isPresent)
			if away == nil && slices.ContainsFunc(present, (*file).isUnderWay) {
				return problem.Conflict("Files are being imported. Try again when that has finished.")
			}
			if err == nil {
				unfinished, err = uploads(tx, `state = 'open'`)
			}
			tx.Exec(`DELETE FROM import_files WHERE ` + isPresent)
			tx.Exec(`DELETE FROM import_uploads`)
			if tx.Exec(`DELETE FROM import_folder`); path != "" {
				tx.Exec(`INSERT INTO import_folder VALUES (1, ?, ?)`, path, tx.Now)
			}
			return err
		})
	})
	if err == nil && away == nil {
		for _, u := range unfinished {
			im.note(ctx, permit.Remove(u.working()))
		}
	}
	return err
}
