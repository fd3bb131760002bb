// Package backups makes backups on a schedule, keeps copies of them at destinations, proves that they
// restore, and lets an administrator restore one and a person take their own data away. core/backup has the format.
package backups

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/feature/backups/destination"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/secrets"
	"github.com/alcove-library/alcove/internal/provider/receiver"
)

// The keys of the tasks.
const (
	BackUpTask = "backup"
	TrialTask  = "trial_restore"
)

// patience is how long a destination may fall silent.
const patience = 2 * time.Minute

// Config is what Backups works with.
type Config struct {
	Store  *db.Store
	Engine *backup.Engine
	Tasks  *tasks.Registry
	Key    *secrets.MachineKey
	Log    *slog.Logger
	// Dir is the folder, within DataDir, that has a copy of every backup.
	Dir, DataDir string
	ViewRoot     string
	// CheckSetupCode refuses a caller who may not set the server up.
	CheckSetupCode func(ctx context.Context, call *access.Call, code string) error
}

// Backups looks after them.
type Backups struct {
	Config
	transport http.RoundTripper
	// fetching keeps two callers from bringing the same backup home.
	fetching sync.Mutex
	restores restores
}

// New registers the tasks.
func New(config Config) *Backups {
	dialer := net.Dialer{Control: receiver.RefuseReserved}
	b := &Backups{Config: config, transport: destination.NewTransport(dialer.DialContext, patience)}
	b.restores.orders = make(chan order, 1)
	b.Tasks.Add(tasks.Task{
		Key: BackUpTask, Name: "Back up", Does: "Makes a backup, sends it to each destination, reads every copy back and removes the oldest.",
		Lane: jobs.Backups, Follows: backupSchedule, Run: b.backUp,
	}, tasks.Task{
		Key: TrialTask, Name: "Trial restore", Does: "Reads back each destination's newest copy, and restores the newest backup into a store that is then thrown away.",
		Lane: jobs.Backups, Schedule: tasks.Monthly(1, 4, 30), Run: b.tryRestoring,
	})
	return b
}

// AddRoutes adds the routes for backups, restores and one person's export.
func (b *Backups) AddRoutes(r *access.Router) {
	admin := access.Administrators.Operation
	access.Route(r, admin("GET /api/v1/backups", "list-backups", "List the backups and their copies"), b.list)
	access.Action(r, accepted(admin("POST /api/v1/backups", "back-up", "Back up now")), b.runNow(BackUpTask))
	access.Action(r, admin("DELETE /api/v1/backups/{backup}", "delete-backup", "Delete every copy of a backup"), b.delete)
	access.Stream(r, admin("GET /stream/backups/{backup}", "download-backup", "Download a backup"), fileType, b.download)
	access.Route(r, admin("POST /api/v1/backup-uploads", "upload-backup", "Add a backup to the list, whole or in pieces").Receiving().Creating(), b.upload)
	access.Route(r, admin("GET /api/v1/backup-settings", "get-backup-settings", "Get the schedule, and how the last backup and trial went"), b.getSettings)
	access.Action(r, admin("PUT /api/v1/backup-schedule", "set-backup-schedule", "Say when to back up, and how many to keep"), setSchedule)
	access.Action(r, admin("PUT /api/v1/backup-passphrase", "set-backup-passphrase", "Encrypt the backups that follow"), b.setPassphrase)
	access.Action(r, admin("DELETE /api/v1/backup-passphrase", "remove-backup-passphrase", "Stop encrypting backups"), removePassphrase)
	access.Route(r, admin("GET /api/v1/backup-destinations", "list-backup-destinations", "List where backups are sent"), listDestinations)
	access.Route(r, admin("POST /api/v1/backup-destinations", "add-backup-destination", "Test a destination, and add it").Creating(), b.addDestination)
	access.Action(r, admin("PUT /api/v1/backup-destinations/{id}", "change-backup-destination", "Change one, testing it unless it is off"), b.changeDestination)
	access.Action(r, admin("DELETE /api/v1/backup-destinations/{id}", "remove-backup-destination", "Forget one, and leave its files"), removeDestination)
	access.Action(r, admin("POST /api/v1/backup-destinations/{id}/test", "test-backup-destination", "Write, read back and delete a small file there"), b.testDestination)
	access.Action(r, accepted(admin("POST /api/v1/trial-restores", "try-restoring", "Run the trial restore now")), b.runNow(TrialTask))
	access.Route(r, admin("POST /api/v1/restore-previews", "preview-restore", "Check a backup, and say what it holds and would replace"), b.preview)
	access.Route(r, accepted(admin("POST /api/v1/restores", "restore", "Replace the store with a backup")), b.restore)
	access.Route(r, admin("GET /api/v1/restores", "list-restores", "List past restores, with what still waits for its title"), listRestores)

	open := access.Anyone.Operation
	access.Route(r, open("GET /api/v1/restore-progress", "get-restore-progress", "Ask how a restore stands"), b.getProgress)
	access.Route(r, open("POST /api/v1/setup/backup-listings", "list-backups-in-setup", "List the backups in the data folder, before setup"), b.listInSetup)
	access.Route(r, open("POST /api/v1/setup/backup-uploads", "upload-backup-in-setup", "Add a backup, before setup").Receiving().Creating(), b.uploadInSetup)
	access.Route(r, open("POST /api/v1/setup/restore-previews", "preview-restore-in-setup", "Check a backup, before setup"), b.previewInSetup)
	access.Route(r, accepted(open("POST /api/v1/setup/restores", "restore-in-setup", "Restore a backup in place of setup")), b.restoreInSetup)

	own := access.InPerson.Operation
	access.Stream(r, own("GET /stream/personal-export", "export-personal-data", "Download your places, history, bookmarks and lists"), fileType, b.export)
	access.Route(r, own("POST /api/v1/personal-imports", "import-personal-data", "Take an export into your profile").Receiving(), b.importOwn)
}

const fileType = "application/octet-stream"

func accepted(op access.Operation) access.Operation {
	op.Status = http.StatusAccepted
	return op
}

func (b *Backups) runNow(task string) func(context.Context, *access.Call, *struct{}) error {
	return func(ctx context.Context, call *access.Call, _ *struct{}) error {
		return call.Write(ctx, func(tx *db.Tx) error { return b.Tasks.RunNow(ctx, tx, task) })
	}
}

// sensitive makes a change for which the caller must lately have shown who they are.
func sensitive(ctx context.Context, call *access.Call, change func(*db.Tx)) error {
	if err := call.RequireProof(); err != nil {
		return err
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		change(tx)
		return nil
	})
}
