package backups

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/feature/backups/destination"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	secretSealedAs = "backup_destinations.sealed_secret"
	// testWithin is less than the minute that a proxy commonly waits.
	testWithin = 40 * time.Second
)

// BackupDestination is somewhere that backups are sent. It never holds the secret.
type BackupDestination struct {
	ID   db.ID  `json:"id"`
	Name string `json:"name"`
	destination.Address
	Enabled bool `json:"enabled"`

	sealedSecret string
}

// here stands for the data folder, which has a copy of every backup. Its id is zero.
func here() BackupDestination { return BackupDestination{Name: "This server", Enabled: true} }

func destinations(read db.Reader) ([]BackupDestination, error) {
	return db.Collect(read.Query(`
		SELECT id, name, kind, path, url, bucket, region, user_name, sealed_secret, enabled FROM backup_destinations ORDER BY id`),
		func(d *BackupDestination) []any {
			return []any{&d.ID, &d.Name, &d.Kind, &d.Path, &d.URL, &d.Bucket, &d.Region, &d.User, &d.sealedSecret, &d.Enabled}
		})
}

func destinationByID(read db.Reader, id db.ID) (BackupDestination, error) {
	if id.IsZero() {
		return here(), nil
	}
	all, err := destinations(read)
	if i := slices.IndexFunc(all, func(d BackupDestination) bool { return d.ID == id }); i >= 0 {
		return all[i], err
	}
	return BackupDestination{}, cmp.Or(err, problem.ErrNotFound)
}

// enabledDestinations leaves the data folder out.
func enabledDestinations(read db.Reader) ([]BackupDestination, error) {
	all, err := destinations(read)
	return slices.DeleteFunc(all, func(d BackupDestination) bool { return !d.Enabled }), err
}

// reach returns the way to a destination's files.
func (b *Backups) reach(ctx context.Context, d BackupDestination) (place destination.Place, err error) {
	var secret []byte
	switch {
	case d.ID.IsZero():
		return destination.Own(b.Dir), nil
	case d.Kind == destination.Folder:
		err = b.checkFolder(b.Store.Read(ctx), d.Path)
	case d.User != "":
		if secret, err = b.Key.Open(secretSealedAs, d.sealedSecret); err != nil {
			err = problem.Conflict("Its password was stored on another machine. Enter it again.")
		}
	}
	if err != nil {
		return place, err
	}
	return destination.At(d.Address, string(secret), b.transport)
}

// checkFolder keeps backups out of the folders that hold people's files. It is asked at each use, since those change.
func (b *Backups) checkFolder(read db.Reader, path string) error {
	wall, err := library.VaultFolders(read)
	if err = cmp.Or(err, wall.Conceal(path)); err != nil {
		return err
	}
	resolved, err := library.Resolve(path)
	if err != nil {
		return err
	}
	within := func(outer string) bool { return outer == resolved || library.Folder{Path: outer}.Contains(resolved) }
	taken, err := db.Column[string](read.Query(`
		SELECT path FROM library_folders WHERE removed_at IS NULL UNION ALL SELECT path FROM view_sources WHERE removed_at IS NULL
		UNION ALL SELECT path FROM import_folder`))
	switch {
	case within(b.DataDir):
		return problem.Invalid("The data folder has a copy of every backup already. Choose a folder on another drive.")
	case within(b.ViewRoot), slices.ContainsFunc(taken, within):
		return problem.Invalid("%s is among the files that Alcove looks after. Choose a folder outside them.", filepath.Base(path))
	}
	return err
}

func listDestinations(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[BackupDestination], err error) {
	page.Items, err = destinations(call.Read(ctx))
	return page, err
}

// BackupDestinationChange describes a destination whole.
type BackupDestinationChange struct {
	Name string `json:"name" minLength:"1" maxLength:"100"`
	destination.Address
	Secret  string `json:"secret,omitempty" maxLength:"1024" doc:"The S3 secret key or WebDAV password. When absent, the stored one is kept, if the address and user are the same."`
	Enabled *bool  `json:"enabled,omitempty" doc:"True when absent."`
}

func (b *Backups) addDestination(ctx context.Context, call *access.Call, in *struct{ Body BackupDestinationChange }) (BackupDestination, error) {
	return b.saveDestination(ctx, call, BackupDestination{ID: db.NewID()}, in.Body)
}

func (b *Backups) changeDestination(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body BackupDestinationChange
}) error {
	former, err := storedDestination(call.Read(ctx), in.ID)
	if err == nil {
		_, err = b.saveDestination(ctx, call, former, in.Body)
	}
	return err
}

// storedDestination is for an id that a caller gave, which may not stand for the data folder.
func storedDestination(read db.Reader, id db.ID) (BackupDestination, error) {
	if id.IsZero() {
		return BackupDestination{}, problem.ErrNotFound
	}
	return destinationByID(read, id)
}

func (b *Backups) saveDestination(ctx context.Context, call *access.Call, former BackupDestination, change BackupDestinationChange) (BackupDestination, error) {
	address, err := change.Tidied()
	d := BackupDestination{ID: former.ID, Name: strings.TrimSpace(change.Name), Address: address, Enabled: change.Enabled == nil || *change.Enabled}
	others, failure := destinations(call.Read(ctx))
	switch err = cmp.Or(call.RequireProof(), err, failure); {
	case err != nil:
	case d.Name == "":
		err = problem.Invalid("Give the destination a name.")
	case slices.ContainsFunc(others, func(other BackupDestination) bool { return other.ID != d.ID && samePlace(other, d) }):
		err = problem.Conflict("Backups are sent there already.")
	case d.User == "":
	case change.Secret != "":
		d.sealedSecret = b.Key.Seal(secretSealedAs, []byte(change.Secret))
	case d.Kind == former.Kind && d.URL == former.URL && d.User == former.User: // it is never sent anywhere new
		d.sealedSecret = former.sealedSecret
	default:
		err = problem.Invalid("Give the password or secret key of %s.", d.User)
	}
	if err == nil && d.Enabled {
		err = b.test(ctx, d)
	}
	if err != nil {
		return d, err
	}
	return d, call.Write(ctx, func(tx *db.Tx) error {
		if !samePlace(former, d) { // or copies that are not there would count towards those that are kept
			tx.Exec(`DELETE FROM backup_copies WHERE destination_id = ?`, d.ID)
		}
		tx.Exec(`
			INSERT INTO backup_destinations VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
			ON CONFLICT DO UPDATE SET (name, kind, path, url, bucket, region, user_name, sealed_secret, enabled) = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)`,
			d.ID, d.Name, d.Kind, db.OrNull(d.Path), db.OrNull(d.URL), db.OrNull(d.Bucket), db.OrNull(d.Region), db.OrNull(d.User),
			db.OrNull(d.sealedSecret), d.Enabled)
		return nil
	})
}

func samePlace(a, b BackupDestination) bool {
	return a.Kind == b.Kind && a.URL == b.URL && a.Bucket == b.Bucket && a.Path == b.Path
}

func (b *Backups) testDestination(ctx context.Context, call *access.Call, in *access.ByID) error {
	d, err := storedDestination(call.Read(ctx), in.ID)
	if err != nil {
		return err
	}
	return b.test(ctx, d)
}

func (b *Backups) test(ctx context.Context, d BackupDestination) error {
	place, err := b.reach(ctx, d)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, testWithin)
	defer cancel()
	return place.Test(ctx)
}

func removeDestination(ctx context.Context, call *access.Call, in *access.ByID) error {
	if err := call.RequireProof(); err != nil {
		return err
	}
	return access.DeleteFrom("backup_destinations")(ctx, call, in)
}
