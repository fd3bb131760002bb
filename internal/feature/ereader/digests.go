package ereader

import (
	"context"
	"io"
	"io/fs"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format/koreader"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	digestAtOnce = 100
	// digestTurn is how long the job keeps the lane before it lets other work in.
	digestTurn = 20 * time.Second
)

const (
	// isForEReaders is true of a book or comic a outside the Vault.
	isForEReaders = `+a.container IN ('epub', 'fb2', 'mobi', 'azw3', 'pdf', 'cbz', 'cbr', 'cb7') AND NOT EXISTS (
		SELECT 1 FROM main.editions e JOIN main.works w ON w.id = e.work_id JOIN main.vault_libraries USING (library_id)
		WHERE e.id = a.edition_id)`
	// digestOnRecord selects that of a's contents as of the time ?2. It is NULL unless a's name is on record too.
	digestOnRecord = `(SELECT d.document FROM main.ereader_documents d WHERE d.asset_id = a.id AND d.modified_ns = coalesce(?2, a.modified_ns)
		AND EXISTS (SELECT 1 FROM main.ereader_documents n WHERE n.asset_id = a.id AND n.file_name = a.file_name))`
)

// DigestJob records the digests of the files that lack them, from After on.
type DigestJob struct {
	After *db.ID `json:"after,omitempty"`
}

// Kind implements jobs.Job.
func (DigestJob) Kind() string { return "digest_for_ereaders" }

// Lane implements jobs.Job.
func (DigestJob) Lane() jobs.Lane { return jobs.Background }

// Request queues the job, as part of another change.
func (d *Documents) Request(ctx context.Context, tx *db.Tx) error {
	return d.queue.Enqueue(ctx, tx, DigestJob{})
}

// Digest does the job's work now.
func (d *Documents) Digest(ctx context.Context) error { return d.digestFiles(ctx, DigestJob{}) }

func (d *Documents) digestFiles(ctx context.Context, job DigestJob) error {
	if job.After == nil {
		if err := d.store.WriteBehind(ctx, passToReplacements); err != nil {
			return err
		}
	}
	for began := time.Now(); time.Since(began) < digestTurn; {
		pending, err := db.Column[db.ID](d.store.Read(ctx).Query(`
			SELECT a.id FROM media_assets a WHERE a.id > coalesce(?1, x'') AND +a.missing_since IS NULL AND `+isForEReaders+` AND `+digestOnRecord+` IS NULL
			ORDER BY a.id LIMIT ?3`, job.After, nil, digestAtOnce))
		if err != nil || len(pending) == 0 {
			return err
		}
		var read []digested
		for _, asset := range pending {
			// A file that cannot be read now is left for the next pass.
			if file, err := d.digestAsset(ctx, asset); err == nil {
				read = append(read, file)
			}
			job.After = &asset
		}
		err = d.store.WriteBehind(ctx, func(tx *db.Tx) error {
			for _, file := range read {
				file.record(tx)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return d.store.WriteBehind(ctx, func(tx *db.Tx) error { return d.queue.Enqueue(ctx, tx, job) })
}

// passToReplacements gives the digests of a lost file to another of its title and format, which they then follow through merges and splits.
func passToReplacements(tx *db.Tx) error {
	tx.Exec(`
		UPDATE OR IGNORE ereader_documents SET asset_id = heir.id, work_id = NULL, modified_ns = NULL
		FROM (
			SELECT lost.entry, min(a.id) AS id FROM (
				SELECT rowid AS entry, work_id, container FROM ereader_documents WHERE work_id IS NOT NULL
				UNION ALL SELECT d.rowid, e.work_id, d.container FROM media_assets a
				CROSS JOIN ereader_documents d ON d.asset_id = a.id CROSS JOIN editions e ON e.id = a.edition_id
				WHERE a.missing_since IS NOT NULL) lost
			CROSS JOIN editions e ON e.work_id = lost.work_id
			CROSS JOIN media_assets a ON a.edition_id = e.id AND a.container = lost.container AND +a.missing_since IS NULL
			GROUP BY 1) heir
		WHERE ereader_documents.rowid = heir.entry`)
	return nil
}

func (d *Documents) digestAsset(ctx context.Context, asset db.ID) (digested, error) {
	handle, err := access.Everything(d.store).File(ctx, asset)
	if err != nil {
		return digested{}, err
	}
	file, info, err := handle.Open()
	if err != nil {
		return digested{}, err
	}
	defer file.Close()
	return digest(asset, file, info)
}

// Remember records the digests of a file that is about to be sent, which no scan may have seen as it now is.
// Some editors keep a file's date, so that is not trusted. A failure costs the download nothing.
func (d *Documents) Remember(ctx context.Context, viewer *access.Viewer, asset db.ID, file io.ReaderAt, info fs.FileInfo) {
	var known string
	wanted, err := viewer.Read(ctx).Query(`SELECT `+digestOnRecord+` FROM main.media_assets a WHERE a.id = ?1 AND `+isForEReaders,
		asset, info.ModTime().UnixNano()).Find(&known)
	if wanted && err == nil {
		var read digested
		if read, err = digest(asset, file, info); err == nil && read.contents != known {
			err = viewer.Write(ctx, func(tx *db.Tx) error {
				read.record(tx)
				return nil
			})
		}
	}
	if err != nil && ctx.Err() == nil {
		d.log.Warn("a download could not be noted for KOReader sync", "file", asset, "error", problem.Cause(err))
	}
}

type digested struct {
	asset          db.ID
	name, contents string
	modifiedNS     int64
}

func digest(asset db.ID, file io.ReaderAt, info fs.FileInfo) (digested, error) {
	contents, err := koreader.ContentDigest(file)
	return digested{asset, info.Name(), contents, info.ModTime().UnixNano()}, err
}

func (f digested) record(tx *db.Tx) {
	add := func(document string, name, modifiedNS any) {
		tx.Exec(`
			INSERT INTO ereader_documents (document, asset_id, container, file_name, modified_ns)
			SELECT ?1, id, container, ?3, ?4 FROM main.media_assets WHERE id = ?2
			ON CONFLICT DO UPDATE SET file_name = ?3, modified_ns = ?4`, document, f.asset, name, modifiedNS)
	}
	tx.Exec(`UPDATE ereader_documents SET modified_ns = NULL WHERE asset_id = ? AND modified_ns = ?`, f.asset, f.modifiedNS)
	add(f.contents, nil, f.modifiedNS)
	// On its way to an e-reader, a name may lose what FAT forbids, or have its accents spelled the other way.
	spellings := map[string]bool{}
	for _, name := range []string{f.name, strings.ToValidUTF8(f.name, "_"), httpx.FileName(f.name)} {
		spellings[name], spellings[norm.NFC.String(name)], spellings[norm.NFD.String(name)] = true, true, true
	}
	for name := range spellings {
		add(koreader.NameDigest(name), f.name, nil)
	}
}
