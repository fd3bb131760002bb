package devices

import (
	"cmp"
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const maxDownloads = 500

// Download is a copy that a device says it keeps.
type Download struct {
	CopyID      db.ID      `json:"copy_id"`
	FileID      db.ID      `json:"file_id"`
	Work        shelf.Work `json:"work"`
	Quality     string     `json:"quality" enum:"1080,720,480,audio,original"`
	StoredBytes int64      `json:"stored_bytes"`
	StoredAt    time.Time  `json:"stored_at"`
	UpdatedAt   time.Time  `json:"updated_at"`
	ExpiresAt   time.Time  `json:"expires_at" doc:"When the copy, and this entry with it, leaves the server."`
}

// DownloadReport says that a device keeps a copy. A later one replaces it.
type DownloadReport struct {
	CopyID      db.ID     `json:"copy_id"`
	StoredBytes int64     `json:"stored_bytes" doc:"Held to between 0 and the copy's size."`
	StoredAt    time.Time `json:"stored_at,omitzero" required:"false" doc:"By the device's clock, and held to the server's. Now, when absent."`
}

// downloadsOf lists the newest first. With a copy, it lists only that one.
func downloadsOf(read db.Reader, device, only db.ID) ([]Download, error) {
	all, err := db.Collect(read.Query(`
		SELECT v.id, a.id, e.work_id, v.quality, d.stored_bytes, d.stored_at, d.updated_at, v.expires_at
		FROM device_downloads d JOIN offline_variants v ON v.id = d.variant_id
		JOIN media_assets a ON a.id = v.asset_id JOIN editions e ON e.id = a.edition_id
		WHERE d.device_id = ?1 AND (?2 IS NULL OR v.id = ?2) AND v.expires_at > ?3 ORDER BY d.stored_at DESC, v.id`, device, only, time.Now()),
		func(d *Download) []any {
			return []any{&d.CopyID, &d.FileID, &d.Work.ID, &d.Quality, &d.StoredBytes, &d.StoredAt, &d.UpdatedAt, &d.ExpiresAt}
		})
	return all, cmp.Or(err, shelf.Fill(read, all, func(d *Download) *shelf.Work { return &d.Work }))
}

func listDownloads(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[Download], error) {
	all, err := downloadsOf(call.WithUnmatched().Read(ctx), call.App.Device, db.ID{})
	if err != nil {
		return httpx.Page[Download]{}, err
	}
	return httpx.PageOf(in.Paging, all, func(d Download) string { return d.CopyID.String() })
}

func reportDownload(ctx context.Context, call *access.Call, in *struct{ Body DownloadReport }) (stored Download, err error) {
	report, device := in.Body, call.App.Device
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		var size int64
		var ready bool
		var others int
		err := tx.Query(`
			SELECT size_bytes, status = 'ready', (SELECT count(*) FROM main.device_downloads WHERE device_id = ?1 AND variant_id <> ?2)
				+ (SELECT count(*) FROM main.device_photo_downloads WHERE device_id = ?1)
			FROM offline_variants WHERE id = ?2 AND (expires_at IS NULL OR expires_at > ?3)`, device, report.CopyID, tx.Now).Scan(&size, &ready, &others)
		switch {
		case err != nil:
			return err
		case !ready:
			return problem.Conflict("That copy is not ready, so no device can have it.")
		case others >= maxDownloads:
			return problem.Conflict("A device can list %d downloads. Remove one first.", maxDownloads)
		}
		if report.StoredAt.Unix() <= 0 || report.StoredAt.After(tx.Now) {
			report.StoredAt = tx.Now
		}
		tx.Exec(`INSERT OR REPLACE INTO main.device_downloads VALUES (?, ?, ?, ?, ?)`,
			device, report.CopyID, min(max(report.StoredBytes, 0), size), report.StoredAt, tx.Now)
		found, err := downloadsOf(tx, device, report.CopyID)
		if len(found) == 0 {
			return cmp.Or(err, problem.ErrNotFound)
		}
		stored = found[0]
		return err
	})
	return stored, err
}

func forgetDownload(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		if tx.Exec(`DELETE FROM device_downloads WHERE device_id = ? AND variant_id = (SELECT id FROM offline_variants WHERE id = ?)`, call.App.Device, in.ID) == 0 {
			return problem.ErrNotFound
		}
		return nil
	})
}
