package vault

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
)

const (
	problemsShown = 200
	activityKept  = 90 * 24 * time.Hour
)

// VaultSettings is all that an administrator looks after inside the Vault.
type VaultSettings struct { //nolint:revive // its name in the API
	Folders   []VaultFolder  `json:"folders"`
	Problems  []VaultProblem `json:"problems" doc:"The first 200."`
	Servers   []VaultServer  `json:"servers"`
	LookupsOn bool           `json:"lookups_on" doc:"Alcove's one switch, without which no server is asked anything."`
	Waiting   int            `json:"waiting" doc:"How many bookmarks, places and edits from a restore wait for their files to be scanned."`
}

// VaultFolder is a folder of a Vault library.
type VaultFolder struct { //nolint:revive // its name in the API
	ID        db.ID  `json:"id"`
	LibraryID db.ID  `json:"library_id"`
	Path      string `json:"path"`
	Offline   bool   `json:"offline"`
	Files     int    `json:"file_count"`
}

// VaultProblem is a file that a scan could not use.
type VaultProblem struct { //nolint:revive // its name in the API
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func (v *Vault) getSettings(ctx context.Context, inside *access.Viewer, _ *struct{}) (s VaultSettings, err error) {
	read := inside.Read(ctx)
	var failures [4]error
	s.Folders, failures[0] = db.Collect(read.Query(`
		SELECT id, library_id, path, offline_since IS NOT NULL, (SELECT sum(file_count) FROM main.library_directories WHERE folder_id = f.id)
		FROM library_folders f WHERE removed_at IS NULL ORDER BY path`),
		func(f *VaultFolder) []any { return []any{&f.ID, &f.LibraryID, &f.Path, &f.Offline, &f.Files} })
	s.Problems, failures[1] = db.Collect(read.Query(`
		SELECT f.path || '/' || d.path || '/' || l.file_name, l.outcome_reason FROM library_folders f
		CROSS JOIN main.library_directories d ON d.folder_id = f.id CROSS JOIN main.ingestion_log l ON l.directory_id = d.id
		WHERE f.removed_at IS NULL ORDER BY 1 LIMIT ?`, problemsShown), func(p *VaultProblem) []any { return []any{&p.Path, &p.Reason} })
	for i := range s.Problems {
		s.Problems[i].Path = filepath.Clean(s.Problems[i].Path)
	}
	s.Servers, failures[2] = v.servers(read, "true")
	s.Waiting, failures[3] = backup.Withheld(read)
	general, err := provider.LoadSettings(read)
	s.LookupsOn = general.Enabled
	return s, cmp.Or(err, cmp.Or(failures[:]...))
}

// NewVaultFolder names a folder for the Vault.
type NewVaultFolder struct {
	Path            string       `json:"path" minLength:"1" maxLength:"4096" doc:"An absolute path on the server, apart from every other folder."`
	Kind            library.Kind `json:"kind" enum:"movies,tv,youtube,other_videos,adult_content,music,audiobooks,other_audio,books,comics,other_reading"`
	LibraryName     string       `json:"library_name,omitempty" doc:"Used if the Vault has no library of that kind yet."`
	AdultsConfirmed bool         `json:"adults_confirmed" doc:"Only adults are to open the Vault, and anyone shown in adult material is one."`
}

func (v *Vault) addFolder(ctx context.Context, inside *access.Viewer, in *struct{ Body NewVaultFolder }) error {
	switch {
	case !in.Body.AdultsConfirmed:
		return problem.Invalid("Confirm first that the Vault is for adults.")
	case !filepath.IsAbs(in.Body.Path):
		return problem.Invalid("Give the folder's whole path on the server, from the top.")
	}
	path, err := library.Resolve(in.Body.Path)
	if err != nil {
		return err
	}
	return inside.Curate(ctx, nil, func(tx *db.Tx) error {
		folder, err := library.AddToVault(tx, path, in.Body.Kind, in.Body.LibraryName)
		if err != nil {
			return err
		}
		return v.Scan(ctx, tx, folder)
	})
}

func (v *Vault) removeFolder(ctx context.Context, inside *access.Viewer, in *access.ByID) error {
	return v.RemoveFolder(ctx, inside, in.ID)
}

func (v *Vault) rescan(ctx context.Context, inside *access.Viewer, _ *struct{}) error {
	return inside.Write(ctx, func(tx *db.Tx) error {
		folders, err := db.Column[db.ID](tx.Query(`SELECT id FROM library_folders WHERE removed_at IS NULL`))
		for _, folder := range folders {
			err = cmp.Or(err, v.Scan(ctx, tx, folder))
		}
		return cmp.Or(err, v.retry(ctx, tx))
	})
}

// VaultLibraryChange is all that may be changed about a Vault library.
type VaultLibraryChange struct { //nolint:revive // its name in the API
	Name     string `json:"name"`
	ServerID *db.ID `json:"server_id" nullable:"true" doc:"Null never looks it up."`
}

func canBeLookedUp(kind library.Kind) bool {
	return kind == library.AdultContent || kind == library.OtherVideos || kind == library.Movies
}

func (v *Vault) changeLibrary(ctx context.Context, inside *access.Viewer, in *struct {
	ID   db.ID `path:"id"`
	Body VaultLibraryChange
}) error {
	return inside.Write(ctx, func(tx *db.Tx) error {
		var kind library.Kind
		if err := cmp.Or(tx.Query(`SELECT kind FROM libraries WHERE id = ?`, in.ID).Scan(&kind), library.Rename(tx, in.ID, in.Body.Name)); err != nil {
			return err
		}
		tx.Exec(`DELETE FROM vault_library_lookups WHERE library_id = ?`, in.ID)
		switch {
		case in.Body.ServerID == nil:
			return nil
		case !canBeLookedUp(kind):
			return problem.Invalid("A stash-box server knows only films and videos.")
		case tx.Exec(`INSERT INTO vault_library_lookups SELECT ?, id FROM vault_lookup_servers WHERE id = ?`, in.ID, in.Body.ServerID) == 0:
			return problem.Invalid("That server is no longer here.")
		}
		return v.retry(ctx, tx)
	})
}

// VaultActivity is something that happened to a file.
type VaultActivity struct { //nolint:revive // its name in the API
	ID       int64     `json:"id"`
	Kind     string    `json:"kind" enum:"added,matched,unmatched,identified,failed"`
	FileName string    `json:"file_name"`
	WorkID   db.ID     `json:"work_id"`
	Detail   string    `json:"detail"`
	At       time.Time `json:"at"`
}

func listActivity(ctx context.Context, inside *access.Viewer, in *struct{ httpx.Paging }) (page httpx.Page[VaultActivity], err error) {
	var before *int64
	if _, err := in.After(&before); err != nil {
		return page, err
	}
	all, err := db.Collect(inside.Read(ctx).Query(`
		SELECT v.id, v.kind, a.file_name, e.work_id, v.detail, v.occurred_at FROM vault_activity v
		CROSS JOIN main.media_assets a ON a.id = v.asset_id CROSS JOIN main.editions e ON e.id = a.edition_id
		WHERE ?1 IS NULL OR v.id < ?1 ORDER BY v.id DESC LIMIT ?2`, before, in.Limit+1),
		func(a *VaultActivity) []any { return []any{&a.ID, &a.Kind, &a.FileName, &a.WorkID, &a.Detail, &a.At} })
	return httpx.NewPage(in.Paging, all, func(a VaultActivity) any { return a.ID }), err
}

// note adds to the activity list, unless it would only repeat the file's last entry.
func note(tx *db.Tx, file db.ID, kind, detail string) {
	tx.Exec(`
		INSERT INTO vault_activity (asset_id, kind, detail, occurred_at) SELECT id, ?2, ?3, ?4 FROM media_assets
		WHERE id = ?1 AND ?3 IS NOT (SELECT detail FROM vault_activity WHERE asset_id = ?1 ORDER BY id DESC)`, file, kind, detail, tx.Now)
}

// Prune forgets old activity.
func Prune(tx *db.Tx) {
	tx.Exec(`DELETE FROM vault_activity WHERE occurred_at < ?`, tx.Now.Add(-activityKept))
}
