package catalog

import (
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Edition says which version, format or extra of its Work a file is.
type Edition struct {
	// Key is shared by files that play one after another; empty for a file alone.
	Key   string
	Title string
	Extra bool
	Order int
}

// Unmatched is why a file needs a person's attention.
type Unmatched string

// The reasons. Only NoIdentity keeps a Work off the shelves.
const (
	NoIdentity  Unmatched = "no_identity"
	NoYouTubeID Unmatched = "no_youtube_id"
)

// File is a file as it has just been read.
type File struct {
	ID               db.ID
	DirectoryID      db.ID
	Name             string
	Size, ModifiedNS int64
	SampleHash       int64
	Edition          Edition
	PartOrder        int
	PartTitle        string
	Unmatched        Unmatched
	TextTracks       []TextTrack
	Facts            *format.Facts
}

// Attach makes a file one of a Work's. before is the same file as it was last
// known, if it was; it keeps its id. It returns the Works that it covered until
// now, by their position in it. A pinned file stays where it is, and covers what it did.
func Attach(tx *db.Tx, work db.ID, f *File, before *KnownFile) (covered map[int]db.ID, err error) {
	pinned := before != nil && before.Pinned
	if pinned {
		f.Unmatched = ""
	}
	edition, err := ensureEdition(tx, work, f.Edition, before)
	if err != nil {
		return nil, err
	}
	columns := []any{
		f.ID, edition, f.DirectoryID, f.Name, f.Size, f.ModifiedNS, f.SampleHash, f.Facts.Container,
		f.PartOrder, db.OrNull(f.PartTitle), db.OrNull(f.Facts.DurationSeconds), db.OrNull(f.Facts.Pages),
		db.OrNull(f.Facts.Width), db.OrNull(f.Facts.Height), nil, nil,
	}
	if len(f.Facts.Streams) > 0 {
		columns[14] = db.JSON(f.Facts.Streams)
	}
	if f.Facts.ReplayGain != nil {
		columns[15] = db.JSON(f.Facts.ReplayGain)
	}
	if before == nil {
		tx.Exec(`
			INSERT INTO media_assets (id, edition_id, directory_id, file_name, file_size_bytes, modified_ns, sample_hash,
				container, part_order, part_title, duration_sec, page_count, width_px, height_px, streams, replay_gain,
				ingested_at)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, append(columns, tx.Now)...)
	} else {
		tx.Exec(`
			UPDATE media_assets SET edition_id = ?2, directory_id = ?3, file_name = ?4, file_size_bytes = ?5,
				modified_ns = ?6, sample_hash = ?7, container = ?8, part_order = ?9, part_title = ?10, duration_sec = ?11,
				page_count = ?12, width_px = ?13, height_px = ?14, streams = ?15, replay_gain = ?16, missing_since = NULL,
				fingerprint = iif(modified_ns = ?6 AND sample_hash = ?7, fingerprint, NULL),
				is_filed = is_filed AND directory_id = ?3 AND file_name = ?4 AND modified_ns = ?6
			WHERE id = ?1`, columns...)
		tx.Exec(`DELETE FROM media_asset_chapters WHERE asset_id = ?`, f.ID)
		tx.Exec(`DELETE FROM unmatched_assets WHERE asset_id = ? AND reason <> ?`, f.ID, f.Unmatched)
		dropEditionIfEmpty(tx, before.EditionID)
		if err := dropGoneTextTracks(tx, f); err != nil {
			return nil, err
		}
		if !pinned {
			covered, err = uncover(tx, f.ID)
		}
	}
	addTextTracks(tx, f)
	for i, chapter := range f.Facts.Chapters {
		tx.Exec(`INSERT INTO media_asset_chapters (asset_id, chapter_index, start_ms, title) VALUES (?, ?, ?, ?)`,
			f.ID, i, int64(chapter.StartSeconds*1000+0.5), chapter.Title)
	}
	if f.Unmatched != "" {
		tx.Exec(`INSERT OR IGNORE INTO unmatched_assets (asset_id, reason, first_unmatched_at) VALUES (?, ?, ?)`,
			f.ID, f.Unmatched, tx.Now)
	}
	return covered, err
}

func ensureEdition(tx *db.Tx, work db.ID, e Edition, before *KnownFile) (id db.ID, err error) {
	switch {
	case before != nil && before.Pinned:
		return before.EditionID, nil
	case e.Key != "":
		_, err = tx.Query(`SELECT id FROM editions WHERE work_id = ? AND match_key = ?`, work, e.Key).Find(&id)
	case before != nil:
		_, err = tx.Query(`SELECT id FROM editions WHERE id = ? AND match_key IS NULL`, before.EditionID).Find(&id)
	}
	if !id.IsZero() {
		tx.Exec(`UPDATE editions SET work_id = ?, title = ?, is_extra = ?, sort_order = ? WHERE id = ?`,
			work, db.OrNull(e.Title), e.Extra, e.Order, id)
		return id, err
	}
	id = db.NewID()
	tx.Exec(`INSERT INTO editions (id, work_id, match_key, title, is_extra, sort_order, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		id, work, db.OrNull(e.Key), db.OrNull(e.Title), e.Extra, e.Order, tx.Now)
	return id, err
}

func dropEditionIfEmpty(tx *db.Tx, edition db.ID) {
	tx.Exec(`DELETE FROM editions WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM media_assets WHERE edition_id = ?1)`, edition)
}

// Stretch is one Work's share of a file that holds several.
type Stretch struct {
	// Position counts from 1. The first Work is the one that the file is attached to.
	Position int
	// Start and End are nil where they are not known, and End for the last.
	Start, End *float64
	Source     string
}

// Cover records that a file holds a Work among others.
func Cover(tx *db.Tx, file, work db.ID, s Stretch) {
	tx.Exec(`
		INSERT OR IGNORE INTO media_asset_coverage (asset_id, work_id, position, start_seconds, end_seconds, source)
		VALUES (?, ?, ?, ?, ?, ?)`, file, work, s.Position, s.Start, s.End, s.Source)
}

func uncover(tx *db.Tx, file db.ID) (map[int]db.ID, error) {
	covered := map[int]db.ID{}
	err := tx.Query(`DELETE FROM media_asset_coverage WHERE asset_id = ? RETURNING position, work_id`, file).
		Each(func(row db.Row) error {
			var position int
			var work db.ID
			err := row.Scan(&position, &work)
			covered[position] = work
			return err
		})
	return covered, err
}

// Lose marks a file as missing, if it is still recorded where f says. It
// returns the Works that it belongs to, none if it was not marked.
func Lose(tx *db.Tx, f KnownFile) ([]db.ID, error) {
	marked := tx.Exec(`
		UPDATE media_assets SET missing_since = ?
		WHERE id = ? AND directory_id = ? AND file_name = ? AND missing_since IS NULL`, tx.Now, f.ID, f.DirectoryID, f.Name)
	if marked == 0 {
		return nil, nil
	}
	return WorksOf(tx, f.ID)
}

// Detach forgets a file, which stays on disk, and returns the Works that it belonged to.
func Detach(tx *db.Tx, f KnownFile) ([]db.ID, error) {
	works, err := WorksOf(tx, f.ID)
	tx.Exec(`DELETE FROM media_assets WHERE id = ?`, f.ID)
	dropEditionIfEmpty(tx, f.EditionID)
	return works, err
}

// WorksOf returns the Works that a file holds.
func WorksOf(read db.Reader, file db.ID) ([]db.ID, error) {
	return db.Column[db.ID](read.Query(`SELECT work_id FROM work_owned_assets WHERE asset_id = ?`, file))
}

// Retagged records that a file now has other bytes, but is in all else what the last scan found.
func Retagged(tx *db.Tx, file db.ID, size, modifiedNS, sampleHash int64, sha256 string) {
	tx.Exec(`UPDATE media_assets SET file_size_bytes = ?, modified_ns = ?, sample_hash = ?, fingerprint = ? WHERE id = ?`,
		size, modifiedNS, sampleHash, sha256, file)
}

// SetFingerprint records a file's SHA-256, unless a scan has seen it change since.
func SetFingerprint(tx *db.Tx, file db.ID, modifiedNS int64, sha256 string) {
	tx.Exec(`UPDATE media_assets SET fingerprint = ? WHERE id = ? AND modified_ns = ?`, sha256, file, modifiedNS)
}
