package backups

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// RestoreRequest names a backup, and says where its folders are now.
type RestoreRequest struct {
	Name       string        `json:"name" maxLength:"255" doc:"As in the list of backups."`
	Passphrase string        `json:"passphrase,omitempty" maxLength:"1024"`
	Folders    []MovedFolder `json:"folders,omitempty" maxItems:"1000"`
}

// MovedFolder gives a folder of the backup, and all within it, another path.
type MovedFolder struct {
	From string `json:"from" minLength:"1" maxLength:"4096"`
	To   string `json:"to" minLength:"1" maxLength:"4096"`
}

// RestorePreview says what a restore would bring, and what it would replace.
type RestorePreview struct {
	CreatedAt time.Time      `json:"created_at"`
	Version   string         `json:"version" doc:"Of the Alcove that made it."`
	Encrypted bool           `json:"encrypted"`
	Holds     Holdings       `json:"holds"`
	Replaces  Holdings       `json:"replaces"`
	Folders   []BackupFolder `json:"folders"`
}

// Holdings is what a store or a backup has, but for the Vault.
type Holdings struct {
	Profiles  []string `json:"profiles"`
	Libraries []string `json:"libraries"`
}

// BackupFolder is a folder that a backup names.
type BackupFolder struct {
	Path    string `json:"path"`
	Present bool   `json:"present" doc:"Whether this server has a folder at that path."`
}

// inspect reads a backup to its end, so that one which is not whole is refused before anything changes. The caller closes the file.
func (b *Backups) inspect(ctx context.Context, request RestoreRequest) (*os.File, backup.Summary, error) {
	file, err := b.open(ctx, request.Name)
	if err != nil {
		return nil, backup.Summary{}, err
	}
	summary, err := b.Engine.Inspect(ctx, file, request.Passphrase)
	if errors.Is(err, backup.ErrPassphrase) {
		err = problem.Needs("passphrase", err.Error())
	}
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		file.Close()
	}
	return file, summary, err
}

func (b *Backups) preview(ctx context.Context, call *access.Call, in *struct{ Body RestoreRequest }) (RestorePreview, error) {
	file, summary, err := b.inspect(ctx, in.Body)
	if err != nil {
		return RestorePreview{}, err
	}
	file.Close()
	preview := RestorePreview{CreatedAt: summary.CreatedAt, Version: summary.Version, Encrypted: summary.Encrypted, Folders: []BackupFolder{}}
	preview.Holds = Holdings{append([]string{}, summary.Profiles...), append([]string{}, summary.Libraries...)}
	for _, path := range summary.Folders {
		preview.Folders = append(preview.Folders, BackupFolder{path, library.Present(path, false)})
	}
	var failure error
	preview.Replaces.Profiles, err = db.Column[string](call.Read(ctx).Query(`SELECT display_name FROM known_profiles ORDER BY id`))
	preview.Replaces.Libraries, failure = db.Column[string](call.Read(ctx).Query(`SELECT name FROM libraries ORDER BY name`))
	return preview, cmp.Or(err, failure)
}

// RestoreProgress is how a restore stands.
type RestoreProgress struct {
	Ticket string `json:"ticket" doc:"Asks for this again, since a restore ends every sign-in."`
	State  string `json:"state" enum:"restoring,done,failed" doc:"One that has failed has changed nothing."`
	Error  string `json:"error,omitempty"`

	AbsentFolders []string `json:"absent_folders,omitempty" doc:"Those that this server does not have."`
	SecretsLost   bool     `json:"secrets_lost,omitempty" doc:"Stored passwords and keys must be entered again."`
	TwoStepOff    int      `json:"two_step_off,omitempty" doc:"How many accounts must set two-step codes up again."`
}

const (
	restoring = "restoring"
	done      = "done"
)

type order struct {
	file    *os.File
	options backup.Options
}

// restores is the one that is under way, or the last. It is in memory, as the store is what it replaces.
type restores struct {
	orders chan order

	sync.Mutex
	latest RestoreProgress
}

func (r *restores) update(change func(*RestoreProgress)) RestoreProgress {
	r.Lock()
	defer r.Unlock()
	change(&r.latest)
	return r.latest
}

func (b *Backups) restore(ctx context.Context, call *access.Call, in *struct{ Body RestoreRequest }) (RestoreProgress, error) {
	if err := call.RequireProof(); err != nil {
		return RestoreProgress{}, err
	}
	return b.begin(ctx, in.Body)
}

func (b *Backups) begin(ctx context.Context, request RestoreRequest) (RestoreProgress, error) {
	options := backup.Options{Passphrase: request.Passphrase, Name: request.Name, Paths: map[string]string{}}
	wall, err := library.VaultFolders(b.Store.Read(ctx))
	for _, folder := range request.Folders {
		if err == nil && !filepath.IsAbs(folder.To) {
			err = problem.Invalid("Give the whole path of %s, from the top.", folder.To)
		}
		if err = cmp.Or(err, wall.Conceal(folder.To)); err == nil {
			options.Paths[folder.From], err = library.Resolve(folder.To)
		}
	}
	if err != nil {
		return RestoreProgress{}, err
	}
	file, _, err := b.inspect(ctx, request)
	if err != nil {
		return RestoreProgress{}, err
	}
	b.restores.Lock()
	defer b.restores.Unlock()
	if b.restores.latest.State == restoring {
		file.Close()
		return RestoreProgress{}, problem.Conflict("A restore is under way already.")
	}
	b.restores.latest = RestoreProgress{Ticket: rand.Text(), State: restoring}
	b.restores.orders <- order{file, options}
	return b.restores.latest, nil
}

func (b *Backups) getProgress(_ context.Context, _ *access.Call, in *struct {
	Ticket string `query:"ticket" maxLength:"64"`
}) (RestoreProgress, error) {
	b.restores.Lock()
	defer b.restores.Unlock()
	if in.Ticket == "" || subtle.ConstantTimeCompare([]byte(in.Ticket), []byte(b.restores.latest.Ticket)) != 1 {
		return RestoreProgress{}, problem.ErrNotFound
	}
	return b.restores.latest, nil
}

// Restored is the error with which serving ends when a restored store is ready. It takes the
// old one's place when the data folder is next opened, after which Resume is to be called.
type Restored struct {
	name     string
	progress RestoreProgress
	// The copies, and the places that they are in, are as they were: a restore changes no file.
	copies       []record
	destinations []BackupDestination
}

func (*Restored) Error() string { return "a backup was restored, so the store must be opened again" }

// Undone notes that the restored store would not open, and that the old one is back.
func (r *Restored) Undone() {
	r.progress = RestoreProgress{Ticket: r.progress.Ticket, State: failed, Error: "Alcove could not start on what was restored. The server's log says why."}
}

// Run carries out the restores that are asked for, until ctx ends or one is *Restored.
func (b *Backups) Run(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case order := <-b.restores.orders:
			restored, err := b.carryOut(ctx, order)
			if err == nil {
				return restored
			}
			b.restores.update(func(p *RestoreProgress) { p.State, p.Error = failed, b.sentence(ctx, err) })
		}
	}
}

func (b *Backups) carryOut(ctx context.Context, order order) (*Restored, error) {
	defer order.file.Close()
	draft, err := b.Engine.Prepare(ctx, order.file, order.options)
	if err != nil {
		return nil, err
	}
	if err := draft.Commit(); err != nil {
		return nil, errors.Join(err, b.Engine.Cancel(), draft.Discard())
	}
	restored := &Restored{name: order.options.Name, progress: b.restores.update(func(*RestoreProgress) {})}
	restored.progress.State, restored.progress.AbsentFolders = done, draft.Absent
	restored.progress.SecretsLost, restored.progress.TwoStepOff = draft.SecretsLost, draft.TwoStepOff
	// The store may be damaged, which is a reason to restore. Without these, later backups are listed as found.
	if restored.copies, err = records(b.Store.Read(ctx), `state <> ?`, sending); err == nil {
		restored.destinations, _ = destinations(b.Store.Read(ctx))
		restored.destinations = append(restored.destinations, here())
	}
	return restored, nil
}

// Resume tells the restored store of the copies that were made and removed since its backup, and lets the restore's ticket be answered.
func (b *Backups) Resume(ctx context.Context, restored *Restored) error {
	b.restores.update(func(p *RestoreProgress) { *p = restored.progress })
	if restored.progress.State == failed {
		return nil
	}
	return b.Store.Write(ctx, "", func(tx *db.Tx) error {
		activity.Record(tx, activity.Entry{Action: "BackupRestored", Category: activity.System, Headline: "Restored a backup", Detail: restored.name})
		// The passphrase is now the backup's, which later backups may not share.
		tx.Exec(ensureSettings)
		tx.Exec(`UPDATE backup_settings SET passphrase_changed_at = ?`, tx.Now)
		for _, former := range restored.destinations {
			if now, err := destinationByID(tx, former.ID); err != nil || !samePlace(now, former) {
				continue
			}
			tx.Exec(`DELETE FROM backup_copies WHERE destination_id IS ?`, former.ID)
			for _, r := range restored.copies {
				if r.at == former.ID {
					r.save(tx)
				}
			}
		}
		return nil
	})
}

// PastRestore says what has become of a restore's rows. The Vault's are not counted.
type PastRestore struct {
	ID              db.ID     `json:"id"`
	RestoredAt      time.Time `json:"restored_at"`
	BackupName      string    `json:"backup_name"`
	BackupCreatedAt time.Time `json:"backup_created_at"`
	Waiting         int       `json:"waiting" doc:"Still waiting for their titles."`
	Attached        int       `json:"attached" doc:"Back on their titles."`
	Yielded         int       `json:"yielded" doc:"Dropped for what a person made since."`
	Purged          int       `json:"purged" doc:"Dropped after waiting too long."`
}

func listRestores(ctx context.Context, call *access.Call, _ *struct{}) (httpx.Page[PastRestore], error) {
	all, err := backup.Restores(call.Read(ctx))
	page := httpx.Page[PastRestore]{Items: []PastRestore{}}
	for _, r := range all {
		page.Items = append(page.Items, PastRestore{r.ID, r.RestoredAt, r.FileName, r.BackupCreatedAt, r.Waiting, r.Attached, r.Yielded, r.Purged})
	}
	return page, err
}
