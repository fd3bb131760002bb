package movein

import (
	"cmp"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// extent is where a file and a Work lie within the edition that plays.
type extent struct {
	file               db.ID
	fileStart, fileEnd float64
	start, end         float64
	pages              int
	// shared is true of a file that holds several Works, with nothing to say where each begins.
	shared bool
}

// extentOf takes the Work's first edition if there is no file.
func (x *index) extentOf(w *work, f *file) (e extent) {
	var wanted db.ID
	if f != nil {
		wanted = f.id
	}
	var seconds, length float64
	_, err := x.read.Query(`
		SELECT a.id, (SELECT sum(duration_sec) FROM media_assets WHERE edition_id = a.edition_id AND part_order < a.part_order), a.duration_sec,
			c.start_seconds, c.end_seconds, (SELECT sum(duration_sec) FROM media_assets WHERE edition_id = a.edition_id), a.page_count,
			c.position > 1 AND c.start_seconds IS NULL
		FROM work_owned_assets o CROSS JOIN editions e ON e.id = o.edition_id CROSS JOIN media_assets a ON a.id = o.asset_id
		LEFT JOIN media_asset_coverage c ON c.asset_id = a.id AND c.work_id = ?1
		WHERE o.work_id = ?1 AND (?2 IS NULL OR +a.id = ?2) AND +a.missing_since IS NULL
		ORDER BY e.is_extra, e.sort_order, e.title, e.id, a.part_order LIMIT 1`, w.id, wanted).
		Find(&e.file, &e.fileStart, &seconds, &e.start, &e.end, &length, &e.pages, &e.shared)
	x.err = cmp.Or(x.err, err)
	e.fileEnd, e.end = e.fileStart+seconds, cmp.Or(e.end, length)
	return e
}

// placeIn turns an entry's place into one in a Work, given the file that they share if there is one. It returns nil for a Work
// that lies after the place.
func (x *index) placeIn(w *work, f *file, e entry) *progress.Progress {
	at, in := e.place, x.extentOf(w, f)
	p := &progress.Progress{FileID: &in.file, UpdatedAt: &at.at}
	seconds := at.seconds
	switch {
	case at.finished && e.mayBePart && f != nil && in.fileEnd+slackSeconds < in.end:
		seconds = in.fileEnd
	case at.finished:
		p.Percent, p.Finished = 100, true
		return p
	case e.kind == catalog.Book:
		if p.Percent = min(max(at.percent, 0), 100); f != nil && at.cfi != "" {
			p.CFI = &at.cfi
		} else if f != nil && at.page > 0 && at.page <= cmp.Or(in.pages, at.page) {
			p.Page = &at.page
		}
		return p
	case f != nil:
		seconds = in.fileStart + seconds - e.fileStart // right even if the files are in another order
	case differ(e.seconds, in.end-in.start):
		seconds = in.start + seconds/e.seconds*(in.end-in.start)
	default:
		seconds += in.start
	}
	if f != nil && (in.shared || seconds < in.start) {
		return nil
	}
	if in.end > in.start {
		seconds = min(seconds, in.end)
		p.Percent = 100 * (seconds - in.start) / (in.end - in.start)
	}
	p.PositionSeconds = &seconds
	return p
}
