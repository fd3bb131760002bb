package backups

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/feature/backups/destination"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// StoredBackup is one file, wherever its copies are.
type StoredBackup struct {
	Name      string       `json:"name"`
	CreatedAt time.Time    `json:"created_at" doc:"Of one that was found, by its name or else the file's time."`
	SizeBytes int64        `json:"size_bytes"`
	Encrypted bool         `json:"encrypted" doc:"Not known, and so false, of one that was found."`
	Copies    []BackupCopy `json:"copies"`
}

// BackupCopy is a StoredBackup in one place.
type BackupCopy struct {
	DestinationID db.ID     `json:"destination_id,omitzero" required:"false" doc:"Absent for the server's own."`
	State         string    `json:"state" enum:"sending,verified,failed,found" doc:"One that was found in the server's folder is never removed by retention."`
	VerifiedAt    time.Time `json:"verified_at,omitzero" required:"false" doc:"When it was last read back."`
	Error         string    `json:"error,omitempty"`
}

// isBackupName is true only of a name that stays within the folder.
func isBackupName(name string) bool {
	return strings.HasSuffix(name, backup.Extension) && filepath.IsLocal(name) && name == httpx.FileName(name)
}

func (b *Backups) list(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[StoredBackup], err error) {
	all, err := records(call.Read(ctx), `true`)
	all = slices.DeleteFunc(all, b.isDeletedHere)
	entries, _ := os.ReadDir(b.Dir) // there may be none yet
	for _, entry := range entries {
		recorded := slices.ContainsFunc(all, func(r record) bool { return r.at.IsZero() && r.Name == entry.Name() })
		if info, err := entry.Info(); err == nil && !recorded && !entry.IsDir() && isBackupName(entry.Name()) {
			all = append(all, record{File: destination.File{Name: entry.Name(), Size: info.Size()}, state: found, createdAt: dateOf(info)})
		}
	}
	page.Items = []StoredBackup{}
	for _, r := range all {
		i := slices.IndexFunc(page.Items, func(listed StoredBackup) bool { return listed.Name == r.Name })
		if i < 0 {
			i, page.Items = len(page.Items), append(page.Items, StoredBackup{Name: r.Name, CreatedAt: r.createdAt, SizeBytes: r.Size, Encrypted: r.encrypted})
		}
		page.Items[i].Copies = append(page.Items[i].Copies, BackupCopy{r.at, r.state, r.verifiedAt, r.lastError})
	}
	// A destination that is away for a year has a year of failures on record, of backups that are nowhere any more.
	page.Items = slices.DeleteFunc(page.Items, func(listed StoredBackup) bool {
		return !slices.ContainsFunc(listed.Copies, func(c BackupCopy) bool { return c.State != failed || c.DestinationID.IsZero() })
	})
	slices.SortStableFunc(page.Items, func(a, b StoredBackup) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return page, err
}

// dateOf trusts a name that Alcove gave, since copying a file may change its time.
func dateOf(file os.FileInfo) time.Time {
	const layout = backupWord + nameTime
	if at, err := time.Parse(layout, file.Name()[:min(len(file.Name()), len(layout))]); err == nil {
		return at
	}
	return file.ModTime().UTC()
}

type byName struct {
	Name string `path:"backup" maxLength:"255"`
}

func (b *Backups) download(ctx context.Context, call *access.Call, in *byName) error {
	if err := call.RequireProof(); err != nil {
		return err
	}
	file, err := b.open(ctx, in.Name)
	if err != nil {
		return err
	}
	defer file.Close()
	httpx.Attachment(call.Response.Header(), in.Name, fileType)
	http.ServeContent(call.Response, call.Request, "", time.Time{}, file)
	return nil
}

func (b *Backups) delete(ctx context.Context, call *access.Call, in *byName) error {
	copies, err := records(call.Read(ctx), `remote_name = ?`, in.Name)
	switch err = cmp.Or(call.RequireProof(), err); {
	case err != nil:
		return err
	case !isBackupName(in.Name):
		return problem.ErrNotFound
	case slices.ContainsFunc(copies, func(r record) bool { return r.state == sending }):
		return problem.Conflict("That backup is still being sent.")
	}
	if err := os.Remove(filepath.Join(b.Dir, in.Name)); errors.Is(err, os.ErrNotExist) && len(copies) == 0 {
		return problem.ErrNotFound
	} else if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	var faults []string
	for _, r := range copies {
		if err := b.discard(ctx, r); err != nil {
			d, _ := destinationByID(call.Read(ctx), r.at) // only its name would be missing
			faults = append(faults, fmt.Sprintf("The copy at “%s” is still there. %s", d.Name, b.sentence(ctx, err)))
		}
	}
	if len(faults) > 0 {
		return problem.Conflict("%s", strings.Join(faults, " "))
	}
	return nil
}
