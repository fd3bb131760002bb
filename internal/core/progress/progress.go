// Package progress keeps each person's place in each title.
package progress

import (
	"math"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	finishedFrom = 99.5
	// endSlackSeconds allows for a player that measures a file longer than its header says.
	endSlackSeconds = 5
	// deliveryTime is how long a report may have been on its way, and so how much newer than it is the last may look.
	deliveryTime = 15 * time.Second
)

// Progress is one person's place in one title.
type Progress struct {
	PositionSeconds *float64   `json:"position_seconds" doc:"Across all the files of the edition."`
	CFI             *string    `json:"cfi" doc:"An EPUB Canonical Fragment Identifier."`
	Page            *int       `json:"page" doc:"Counted from 1."`
	Percent         float64    `json:"percent" doc:"0 to 100. For a show, season or album, the share of its parts that are finished."`
	Finished        bool       `json:"finished"`
	FileID          *db.ID     `json:"file_id" nullable:"true"`
	UpdatedAt       *time.Time `json:"updated_at" doc:"Null if the title has not been started."`
}

// Columns lists what Fields scans, for user_states under the name s.
const Columns = `s.position_seconds, s.cfi, s.page, s.percent, s.finished, s.asset_id, s.updated_at`

// Fields lists where Columns go.
func (p *Progress) Fields() []any {
	return []any{&p.PositionSeconds, &p.CFI, &p.Page, &p.Percent, &p.Finished, &p.FileID, &p.UpdatedAt}
}

// Get returns the place of the person that read belongs to.
func Get(read db.Reader, work db.ID) (p Progress, err error) {
	err = read.Query(`SELECT `+Columns+` FROM works w LEFT JOIN user_states s ON s.work_id = w.id WHERE w.id = ?`, work).
		Scan(p.Fields()...)
	return p, err
}

// Report is what a player or reader says about where a person is.
type Report struct {
	PositionSeconds *float64 `json:"position_seconds,omitempty" minimum:"0"`
	CFI             *string  `json:"cfi,omitempty" maxLength:"4096"`
	Page            *int     `json:"page,omitempty" minimum:"1"`
	Percent         *float64 `json:"percent,omitempty" minimum:"0" maximum:"100" doc:"Worked out from the seconds or the page when absent."`
	Finished        *bool    `json:"finished,omitempty" doc:"Follows from 99.5 percent when absent. False alone forgets the place."`
	FileID          *db.ID   `json:"file_id,omitempty" doc:"Names the edition in use; the first, when absent."`
	AgeSeconds      float64  `json:"age_seconds,omitempty" minimum:"0" maximum:"31536000" doc:"How long ago the person was there. A report older than the saved place goes to the history instead."`
}

// At returns when the person was at the place.
func (r *Report) At(now time.Time) time.Time {
	return now.Add(-time.Duration(r.AgeSeconds * float64(time.Second))).Truncate(time.Millisecond)
}

// HasPlace reports whether it says more than that a title is finished or not.
func (r *Report) HasPlace() bool {
	return r.PositionSeconds != nil || r.CFI != nil || r.Page != nil || r.Percent != nil
}

// Save records a report in a transaction scoped to the profile. Marking a show,
// season or album marks all of its parts.
func Save(tx *db.Tx, profile, workID db.ID, report Report) error {
	work, found, err := catalog.Get(tx, workID)
	switch {
	case err != nil:
		return err
	case !found:
		return problem.ErrNotFound
	case !report.HasPlace() && report.Finished == nil:
		return problem.Invalid("Say where you are: give position_seconds, cfi, page, percent or finished.")
	case report.HasPlace() && work.Type.Container():
		return problem.Invalid("A place is kept in an episode or a track. This %s can only be marked finished or not.", work.Type)
	case report.HasPlace():
		err = savePlace(tx, profile, &work, report)
	default:
		var before Progress
		before, err = Get(tx, work.ID)
		keep(tx, profile, &work, before)
		mark(tx, profile, &work, *report.Finished)
	}
	if err != nil {
		return err
	}
	return rollUp(tx, profile, work)
}

func savePlace(tx *db.Tx, profile db.ID, work *catalog.Entry, report Report) error {
	extent, err := extentOf(tx, work.ID, report.FileID)
	if err != nil {
		return err
	}
	before, err := Get(tx, work.ID)
	if err != nil {
		return err
	}
	percent := before.Percent
	switch {
	case report.PositionSeconds != nil && extent.seconds > 0 && *report.PositionSeconds > extent.seconds+endSlackSeconds:
		return problem.Invalid("Second %.0f is past the end, which is at second %.0f.", *report.PositionSeconds, extent.seconds)
	case report.Page != nil && extent.pages > 0 && *report.Page > extent.pages:
		return problem.Invalid("Page %d is past the end, which is page %d.", *report.Page, extent.pages)
	case report.Percent != nil:
		percent = *report.Percent
	case report.PositionSeconds != nil && extent.end > extent.start:
		percent = 100 * (*report.PositionSeconds - extent.start) / (extent.end - extent.start)
	case report.Page != nil && extent.pages > 0:
		percent = 100 * float64(*report.Page) / float64(extent.pages)
	}
	percent = math.Min(math.Max(percent, 0), 100)
	finished := percent >= finishedFrom
	if report.Finished != nil {
		finished = *report.Finished
	}
	at := report.At(tx.Now)
	reported := Progress{report.PositionSeconds, report.CFI, report.Page, percent, finished, &extent.file, &at}
	if before.UpdatedAt != nil && before.UpdatedAt.Sub(at) > deliveryTime {
		keep(tx, profile, work, reported)
		return nil
	}
	if before.farFrom(reported) {
		keep(tx, profile, work, before)
	}
	tx.Exec(`
		INSERT INTO user_states (profile_id, work_id, asset_id, position_seconds, cfi, page, percent, finished, updated_at)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
		ON CONFLICT DO UPDATE SET
			asset_id = ?3, position_seconds = ?4, cfi = ?5, page = ?6, percent = ?7, finished = ?8, updated_at = max(updated_at, ?9)`,
		profile, work.ID, extent.file, report.PositionSeconds, report.CFI, report.Page, percent, finished, at)
	if finished && !before.Finished {
		announce(tx, "playback.completed", profile, work.ID, nil)
	}
	return nil
}

// extent is how long the edition in use is, and the Work's stretch of it.
type extent struct {
	file                db.ID
	seconds, start, end float64
	pages               int
}

func extentOf(read db.Reader, work db.ID, file *db.ID) (e extent, err error) {
	found, err := read.Query(`
		SELECT o.asset_id, coalesce(c.start_seconds, 0), coalesce(c.end_seconds, 0),
			(SELECT sum(duration_sec) FROM media_assets WHERE edition_id = o.edition_id),
			(SELECT sum(page_count) FROM media_assets WHERE edition_id = o.edition_id)
		FROM work_owned_assets o
		JOIN editions e ON e.id = o.edition_id
		JOIN media_assets a ON a.id = o.asset_id
		LEFT JOIN media_asset_coverage c ON c.asset_id = o.asset_id AND c.work_id = ?1
		WHERE o.work_id = ?1 AND (?2 IS NULL OR +o.asset_id = ?2)
		ORDER BY e.is_extra, e.sort_order, e.title, e.id, a.part_order LIMIT 1`, work, file).
		Find(&e.file, &e.start, &e.end, &e.seconds, &e.pages)
	if err == nil && !found {
		err = problem.Invalid("That file is not one of this title's.")
	}
	if e.end == 0 {
		e.end = e.seconds
	}
	return e, err
}

// Merge hands everyone's place in one Work to another. Where someone has a place
// in both, the later one stands.
func Merge(tx *db.Tx, from, into db.ID) {
	tx.Exec(`
		DELETE FROM user_states WHERE work_id = ?2 AND updated_at < (
			SELECT updated_at FROM user_states other WHERE other.work_id = ?1 AND other.profile_id = user_states.profile_id)`,
		from, into)
	tx.Exec(`UPDATE OR IGNORE user_states SET work_id = ?2 WHERE work_id = ?1`, from, into)
	tx.Exec(`UPDATE user_state_history SET work_id = ?2 WHERE work_id = ?1`, from, into)
	tx.Exec(`UPDATE user_states SET last_child_id = ?2 WHERE last_child_id = ?1`, from, into)
}
