package scan

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"path/filepath"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

const (
	hashAtOnce = 200
	// hashTurn is how long hashing keeps the lane before it lets other work in.
	hashTurn = 20 * time.Second
)

// fingerprintJob hashes the files that have no fingerprint, from After on.
type fingerprintJob struct {
	After *db.ID `json:"after,omitempty"`
}

func (fingerprintJob) Kind() string    { return "fingerprint_files" }
func (fingerprintJob) Lane() jobs.Lane { return jobs.Background }

type fingerprint struct {
	file             db.ID
	size, modifiedNS int64
	sha256           string
}

func (s *Scanner) fingerprintFiles(ctx context.Context, job fingerprintJob) error {
	for began := time.Now(); time.Since(began) < hashTurn; {
		pending, err := db.Collect(s.store.Read(ctx).Query(`
			SELECT id, file_size_bytes, modified_ns FROM media_assets
			WHERE id > coalesce(?, x'') AND +fingerprint IS NULL AND +missing_since IS NULL ORDER BY id LIMIT ?`, job.After, hashAtOnce),
			func(f *fingerprint) []any { return []any{&f.file, &f.size, &f.modifiedNS} })
		if err != nil || len(pending) == 0 {
			return err
		}
		var hashed []fingerprint
		for _, f := range pending {
			// A file that cannot be read now is left for the pass after the next change.
			if f.sha256, err = s.hash(ctx, f); err == nil && f.sha256 != "" {
				hashed = append(hashed, f)
			}
			if job.After = &f.file; time.Since(began) >= hashTurn || ctx.Err() != nil {
				break
			}
		}
		err = writeEach(ctx, s.store, hashed, func(tx *db.Tx, f fingerprint) error {
			catalog.SetFingerprint(tx, f.file, f.modifiedNS, f.sha256)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return s.store.WriteBehind(ctx, func(tx *db.Tx) error { return s.queue.Enqueue(ctx, tx, job) })
}

// hash returns "" for a file that has changed since it was scanned, or does so meanwhile.
func (s *Scanner) hash(ctx context.Context, f fingerprint) (string, error) {
	handle, err := access.Everything(s.store).File(ctx, f.file)
	if err != nil {
		return "", err
	}
	file, _, err := handle.Open()
	if err != nil {
		return "", err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return "", err
	}
	if info, err := file.Stat(); err != nil || info.Size() != f.size || info.ModTime().UnixNano() != f.modifiedNS {
		return "", err
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

// Duplicate is a set of files that are the same byte for byte.
type Duplicate struct {
	Fingerprint string          `json:"fingerprint" doc:"Their SHA-256."`
	SizeBytes   int64           `json:"size_bytes" doc:"Of each."`
	Copies      []DuplicateCopy `json:"copies"`
}

// DuplicateCopy is one of them.
type DuplicateCopy struct {
	FileID db.ID  `json:"file_id"`
	WorkID db.ID  `json:"work_id"`
	Title  string `json:"title"`
	Path   string `json:"path"`
}

func listDuplicates(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[Duplicate], error) {
	var after string
	if _, err := in.After(&after); err != nil {
		return httpx.Page[Duplicate]{}, err
	}
	sets := []Duplicate{}
	err := call.ListingUnmatched().Read(ctx).Query(`
		SELECT a.fingerprint, a.file_size_bytes, a.id, w.id, w.title, f.path, d.path, a.file_name
		FROM media_assets a
		CROSS JOIN editions e ON e.id = a.edition_id
		CROSS JOIN works w ON w.id = e.work_id
		CROSS JOIN library_directories d ON d.id = a.directory_id
		CROSS JOIN library_folders f ON f.id = d.folder_id
		WHERE a.fingerprint IN (
			SELECT repeated.fingerprint FROM (
				SELECT fingerprint FROM main.media_assets WHERE fingerprint > ? GROUP BY 1 HAVING count(*) > 1) repeated
			WHERE (SELECT count(*) FROM media_assets WHERE fingerprint = repeated.fingerprint) > 1
			ORDER BY 1 LIMIT ?)
		ORDER BY a.fingerprint, f.path, d.path, a.file_name`, after, in.Limit+1).Each(func(row db.Row) error {
		var set Duplicate
		var c DuplicateCopy
		var folder, directory, name string
		err := row.Scan(&set.Fingerprint, &set.SizeBytes, &c.FileID, &c.WorkID, &c.Title, &folder, &directory, &name)
		if len(sets) == 0 || sets[len(sets)-1].Fingerprint != set.Fingerprint {
			sets = append(sets, set)
		}
		c.Path = filepath.Join(folder, filepath.FromSlash(directory), name)
		sets[len(sets)-1].Copies = append(sets[len(sets)-1].Copies, c)
		return err
	})
	return httpx.NewPage(in.Paging, sets, func(d Duplicate) any { return d.Fingerprint }), err
}
