package progress

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Anchor is a person's place as a second of one file, which holds however files are grouped into titles.
type Anchor struct {
	Profile db.ID   `json:"profile"`
	File    db.ID   `json:"file"`
	Second  float64 `json:"second"`
	// Finished means that Second is where the title ended.
	Finished bool      `json:"finished,omitempty"`
	At       time.Time `json:"at"`
	// Files and Length are the title's, as it was.
	Files  []db.ID `json:"files"`
	Length float64 `json:"length"`
}

type part struct {
	file    db.ID
	seconds float64
}

// partsWith lists the files of a file's edition, in the order in which they play.
func partsWith(read db.Reader, file db.ID) ([]part, error) {
	return db.Collect(read.Query(`
		SELECT id, coalesce(duration_sec, 0) FROM media_assets
		WHERE edition_id = (SELECT edition_id FROM media_assets WHERE id = ?) ORDER BY part_order, id`, file),
		func(p *part) []any { return []any{&p.file, &p.seconds} })
}

// Anchors returns everyone's places in the sound and video of a folder, before its files are regrouped. read sees every row.
func Anchors(read db.Reader, folder db.ID) (anchors []Anchor, err error) {
	type place struct {
		Anchor
		work db.ID
		file *db.ID
	}
	places, err := db.Collect(read.Query(`
		WITH files AS (
			SELECT a.id, a.edition_id FROM library_directories d CROSS JOIN media_assets a ON a.directory_id = d.id
			WHERE d.folder_id = ? AND a.duration_sec > 0)
		SELECT s.profile_id, s.work_id, coalesce(s.position_seconds, 0), s.finished, s.updated_at,
			(SELECT o.asset_id FROM work_owned_assets o WHERE o.work_id = s.work_id AND +o.asset_id = s.asset_id)
		FROM user_states s JOIN works w ON w.id = s.work_id
		WHERE (s.finished OR s.position_seconds IS NOT NULL) AND w.work_type NOT IN ('show', 'season', 'album') AND s.work_id IN (
			SELECT e.work_id FROM files f CROSS JOIN editions e ON e.id = f.edition_id
			UNION ALL SELECT c.work_id FROM files f CROSS JOIN media_asset_coverage c ON c.asset_id = f.id)`, folder),
		func(p *place) []any { return []any{&p.Profile, &p.work, &p.Second, &p.Finished, &p.At, &p.file} })
	for _, p := range places {
		extent, err := extentOf(read, p.work, p.file)
		parts, failure := partsWith(read, extent.file)
		if err = cmp.Or(err, failure); err != nil {
			return nil, err
		}
		if p.Length = extent.end - extent.start; p.Finished {
			p.Second = extent.end
		}
		for i, part := range parts {
			switch p.Files = append(p.Files, part.file); {
			case !p.File.IsZero():
			case p.Second < part.seconds || i == len(parts)-1:
				p.File = part.file
			default:
				p.Second -= part.seconds
			}
		}
		anchors = append(anchors, p.Anchor)
	}
	return anchors, err
}

// landing is where an Anchor lies now.
type landing struct {
	Anchor
	work     db.ID
	extent   extent
	position float64
}

func (a Anchor) landing(read db.Reader) (l landing, found bool, err error) {
	l = landing{Anchor: a, position: a.Second}
	within := a.Second
	if a.Finished {
		within -= 0.01 // the end of one cut is the start of the next
	}
	found, err = read.Query(`
		SELECT coalesce((SELECT work_id FROM media_asset_coverage WHERE asset_id = a.id AND start_seconds <= ? ORDER BY start_seconds DESC), e.work_id)
		FROM media_assets a JOIN editions e ON e.id = a.edition_id WHERE a.id = ?`, within, a.File).Find(&l.work)
	if !found {
		return l, false, err
	}
	parts, failure := partsWith(read, a.File)
	for _, part := range parts {
		if part.file == a.File {
			break
		}
		l.position += part.seconds
	}
	l.extent, err = extentOf(read, l.work, &a.File)
	return l, true, cmp.Or(err, failure)
}

// Reanchor puts people back at their Anchors in the titles that have become longer or shorter, as when songs become an
// audiobook. Where several places fall in one title the latest stands, and so does one that was saved since. tx sees every row.
func Reanchor(tx *db.Tx, anchors []Anchor) error {
	var landings []landing
	above := map[[2]db.ID]catalog.Entry{}
	for _, a := range anchors {
		l, found, err := a.landing(tx)
		work, _, failure := catalog.Get(tx, l.work)
		if err = cmp.Or(err, failure); err != nil {
			return err
		}
		if !found || work.Type.Container() {
			continue
		}
		above[[2]db.ID{a.Profile, work.ParentID}] = work
		if length := l.extent.end - l.extent.start; length > 0 && math.Abs(length-a.Length) > 0.01 {
			landings = append(landings, l)
			for _, file := range a.Files {
				tx.Exec(`DELETE FROM user_states WHERE profile_id = ? AND updated_at = ? AND work_id IN (SELECT work_id FROM work_owned_assets WHERE asset_id = ?)`,
					a.Profile, a.At, file)
			}
		}
	}
	// Of those saved at one time, as when a whole album is marked, the furthest stands.
	slices.SortFunc(landings, func(a, b landing) int { return cmp.Compare(a.position, b.position) })
	for _, l := range landings {
		percent := min(max(100*(l.position-l.extent.start)/(l.extent.end-l.extent.start), 0), 100)
		tx.Exec(`
			INSERT INTO user_states (profile_id, work_id, asset_id, position_seconds, percent, finished, updated_at)
			SELECT id, ?2, ?3, ?4, ?5, ?6, ?7 FROM profiles WHERE id = ?1
			ON CONFLICT DO UPDATE SET asset_id = ?3, position_seconds = ?4, percent = ?5, finished = ?6, updated_at = ?7 WHERE updated_at <= ?7`,
			l.Profile, l.work, l.File, l.position, percent, percent >= finishedFrom, l.At)
	}
	for key, work := range above {
		if err := rollUp(tx, key[0], work); err != nil {
			return err
		}
	}
	return nil
}
