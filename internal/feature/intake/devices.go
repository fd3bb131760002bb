package intake

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/resumable"
)

const maxDownloads = 500

// Backup is a paired device or an app that has sent files.
type Backup struct {
	ID           db.ID     `json:"id"`
	Name         string    `json:"name"`
	FileCount    int       `json:"file_count"`
	LastBackupAt time.Time `json:"last_backup_at"`
}

func listBackups(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[Backup], err error) {
	page.Items, err = db.Collect(call.Read(ctx).Query(`SELECT id, name, file_count, last_backup_at FROM view_devices ORDER BY last_backup_at DESC, id`),
		func(b *Backup) []any { return []any{&b.ID, &b.Name, &b.FileCount, &b.LastBackupAt} })
	return page, err
}

// BackupTarget is whose Personal Space a device backs up to.
type BackupTarget struct {
	ProfileID *db.ID `json:"profile_id" nullable:"true" doc:"You, or a child of your household with no sign-in. With none, its uploads are refused."`
}

// BackupDevice is a paired device that has the backup permission.
type BackupDevice struct {
	ID   db.ID  `json:"id"`
	Name string `json:"name"`
	BackupTarget
	Choices []BackupChoice `json:"choices" doc:"Whose spaces it may back up to."`
}

// BackupChoice is a profile.
type BackupChoice struct {
	ID   db.ID  `json:"id"`
	Name string `json:"name"`
}

// ownBackupDevices leaves out those that an administrator only looks after, whose photos are not theirs to redirect.
const ownBackupDevices = `client_devices WHERE account_id = ?1 AND revoked_at IS NULL AND expires_at > ?2 AND 'backup' IN (SELECT value FROM json_each(scopes))`

func backupDevices(read db.Reader, account db.ID) ([]BackupDevice, error) {
	all, err := db.Collect(read.Query(`SELECT id, device_name, backup_profile_id FROM `+ownBackupDevices+` ORDER BY id`, account, time.Now()),
		func(d *BackupDevice) []any { return []any{&d.ID, &d.Name, &d.ProfileID} })
	for i := 0; i < len(all) && err == nil; i++ {
		d := &all[i]
		d.Choices, err = db.Collect(read.Query(`
			SELECT p.id, p.display_name FROM client_devices d CROSS JOIN known_profiles p WHERE d.id = ? AND `+access.MayBackUpTo+` ORDER BY p.id`, d.ID),
			func(c *BackupChoice) []any { return []any{&c.ID, &c.Name} })
		if !d.mayChoose(d.ProfileID) { // a child has been given a sign-in since
			d.ProfileID = nil
		}
	}
	return all, err
}

func (d BackupDevice) mayChoose(profile *db.ID) bool {
	return profile == nil || slices.ContainsFunc(d.Choices, func(c BackupChoice) bool { return c.ID == *profile })
}

func listBackupDevices(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[BackupDevice], err error) {
	page.Items, err = backupDevices(call.Read(ctx), call.Session.AccountID)
	return page, err
}

func setBackupTarget(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body BackupTarget
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		all, err := backupDevices(tx, call.Session.AccountID)
		if !slices.ContainsFunc(all, func(d BackupDevice) bool { return d.ID == in.ID && d.mayChoose(in.Body.ProfileID) }) {
			return cmp.Or(err, problem.ErrNotFound)
		}
		var target db.ID
		if in.Body.ProfileID != nil {
			target = *in.Body.ProfileID
		}
		tx.Exec(`UPDATE client_devices SET backup_profile_id = ? WHERE id = ?`, target, in.ID)
		return err
	})
}

// BackupCheck names files by their contents.
type BackupCheck struct {
	SHA256 []string `json:"sha256" maxItems:"1000" doc:"In hex."`
}

// BackupCheckResult is those of them that need not be sent.
type BackupCheckResult struct {
	Received []string `json:"received" doc:"Each has arrived before, though it may have been deleted since."`
}

func checkBackup(ctx context.Context, call *access.Call, in *struct{ Body BackupCheck }) (result BackupCheckResult, err error) {
	viewer, err := call.ForBackup(ctx)
	if err == nil {
		result.Received, err = db.Column[string](viewer.Read(ctx).Query(`
			SELECT asked.value FROM json_each(?) asked CROSS JOIN view_received_files r ON r.sha256 = lower(asked.value)`, db.JSON(in.Body.SHA256)))
	}
	return result, err
}

// PhotoDownloadReport says that a device keeps a photo or a home video. A later one replaces it.
type PhotoDownloadReport struct {
	ItemID      db.ID     `json:"item_id"`
	StoredBytes int64     `json:"stored_bytes" doc:"Held to between 0 and 50 GB."`
	StoredAt    time.Time `json:"stored_at,omitzero" required:"false" doc:"By the device's clock, and held to the server's. Now, when absent."`
}

func listPhotoDownloads(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[PhotoDownloadReport], err error) {
	page.Items, err = db.Collect(call.Read(ctx).Query(`
		SELECT item_id, stored_bytes, stored_at FROM device_photo_downloads WHERE device_id = ? ORDER BY stored_at DESC, item_id`, call.App.Device),
		func(d *PhotoDownloadReport) []any { return []any{&d.ItemID, &d.StoredBytes, &d.StoredAt} })
	return page, err
}

func reportPhotoDownload(ctx context.Context, call *access.Call, in *struct{ Body PhotoDownloadReport }) error {
	report := in.Body
	return call.Write(ctx, func(tx *db.Tx) error {
		var others int
		err := tx.Query(`
			SELECT (SELECT count(*) FROM main.device_downloads WHERE device_id = ?1)
				+ (SELECT count(*) FROM main.device_photo_downloads WHERE device_id = ?1 AND (item_id <> ?2 OR profile_id <> ?3))
			FROM local_items WHERE id = ?2`, call.App.Device, report.ItemID, call.Profile.ID).Scan(&others)
		if err != nil {
			return err
		} else if others >= maxDownloads {
			return problem.Conflict("A device can list %d downloads. Remove one first.", maxDownloads)
		}
		if report.StoredAt.Unix() <= 0 || report.StoredAt.After(tx.Now) {
			report.StoredAt = tx.Now
		}
		tx.Exec(`INSERT OR REPLACE INTO main.device_photo_downloads VALUES (?, ?, ?, ?, ?, ?)`,
			call.App.Device, call.Profile.ID, report.ItemID, min(max(report.StoredBytes, 0), resumable.MaxFileBytes), report.StoredAt, tx.Now)
		return nil
	})
}

func forgetPhotoDownload(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if tx.Exec(`DELETE FROM device_photo_downloads WHERE device_id = ? AND profile_id = ? AND item_id = ?`, call.App.Device, call.Profile.ID, in.ID) == 0 {
			return problem.ErrNotFound
		}
		return nil
	})
}
