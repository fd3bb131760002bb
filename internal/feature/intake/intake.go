// Package intake takes photos and home videos into a Personal Space, from browsers, phones and the Import area, and files them by day.
package intake

import (
	"context"
	"log/slog"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/resumable"
)

const (
	// strayFor is how long a sidecar waits for its photo before it is listed as rejected.
	strayFor = time.Hour
	// keepFor is how long a rejected file is kept, and a filed one is remembered for the sake of its other half.
	keepFor = 30 * 24 * time.Hour

	// stagingFolder lies in the View root, so that filing is a rename. The others lie in a space's folder.
	stagingFolder  = ".intake"
	filedFolder    = "Photos"
	importFolder   = "Import"
	rejectedFolder = "Rejected"
)

// Config is what an Intake works with.
type Config struct {
	Store   *db.Store
	Root    library.ViewRoot
	Indexer *view.Indexer
	Log     *slog.Logger
	// Filed is called in the change that ends a file's filing.
	Filed func(context.Context, *db.Tx) error
}

// Intake has the feature's routes and its rounds.
type Intake struct {
	Config
	// holds has each file that is being written or filed.
	holds resumable.Holds
	// dropped is the Import areas as Import last saw them.
	dropped map[string]sighting
}

// AddRoutes adds its routes.
func (in *Intake) AddRoutes(r *access.Router) {
	in.addUploads(r, "/api/v1/view/uploads", access.SignedIn, fromBrowser)
	in.addUploads(r, "/api/v1/backup/uploads", access.Devices, fromDevice)

	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/view/uploads", "list-unfinished-uploads", "List your uploads that can be carried on with"), in.listUnfinished)
	access.Route(r, op("GET /api/v1/view/rejected", "list-rejected-files", "List the files that could not be taken in"), listRejected)
	access.Stream(r, op("GET /stream/view/rejected/{id}", "stream-rejected-file", "Download one"), "application/octet-stream", in.downloadRejected)
	access.Action(r, op("DELETE /api/v1/view/rejected/{id}", "delete-rejected-file", "Delete one now"), in.deleteRejected)
	access.Route(r, op("GET /api/v1/view/backups", "list-view-backups", "List what has backed up to your space, and when"), listBackups)
	access.Route(r, access.Administrators.Operation("POST /api/v1/view/import-areas", "open-import-area", "Make a person's Import folder, or say where it is"), in.openImportArea)

	op = access.AccountHolders.Operation
	access.Route(r, op("GET /api/v1/backup-devices", "list-backup-devices", "List your paired devices that may back up"), listBackupDevices)
	access.Action(r, op("PUT /api/v1/backup-devices/{id}", "set-backup-target", "Choose whose space one backs up to"), setBackupTarget)

	op = access.Devices.Operation
	access.Route(r, op("POST /api/v1/backup/checks", "check-backup", "Ask which files need not be sent"), checkBackup)
	access.Route(r, op("GET /api/v1/view/photo-downloads", "list-photo-downloads", "List the photos that this device keeps"), listPhotoDownloads)
	access.Action(r, op("POST /api/v1/view/photo-downloads", "report-photo-download", "Say that it keeps one"), reportPhotoDownload)
	access.Action(r, op("DELETE /api/v1/view/photo-downloads/{id}", "forget-photo-download", "Say that it no longer does"), forgetPhotoDownload)
}

// Run watches the Import areas, and sweeps, until ctx ends.
func (in *Intake) Run(ctx context.Context) error {
	const lookEvery, looksToASweep = 5 * time.Second, 120
	for look := 0; ; look++ {
		if look%looksToASweep == 0 {
			in.note(ctx, in.Sweep(ctx, time.Now()))
		}
		in.note(ctx, in.Import(ctx, time.Now()))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lookEvery):
		}
	}
}

// note logs a failure that the next sweep will try to put right.
func (in *Intake) note(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		in.Log.Warn("a file could not be filed yet", "error", err)
	}
}
