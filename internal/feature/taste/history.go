package taste

import (
	"math"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	day = 24 * time.Hour
	// givenUpAfter is how long a title may lie unfinished before that says something.
	givenUpAfter = 30 * day
	// What is long past counts half as much for each halfLife, but never less than remembered.
	halfLife   = 365 * day
	remembered = 0.6
)

// marks is what a person has said of one Work.
type marks struct {
	listed, liked, disliked bool
	stars                   int
}

// opinion is zero where the marks give none. Stars are the finer word, so a like does not outweigh few of them.
func (m marks) opinion() float64 {
	byStars := [...]float64{0, -1.5, -0.8, 0.3, 1.5, 2.2}[m.stars]
	switch {
	case m.disliked:
		return -1.5
	case m.liked && byStars >= 0:
		return max(byStars, 2)
	default:
		return byStars
	}
}

// record is all that a person has done with one top-level title and its parts.
type record struct {
	id          db.ID
	workType    catalog.Type
	describedAt string
	marks
	last time.Time

	begun, finished bool
	// tenths is how far they have got. No finer change marks a stored taste as behind.
	tenths int

	partsBegun, partsFinished, plays int
	partsLiked                       int // less those that were not
}

// readHistory returns a record for each visible title in the reader's own history, and how many rows that took.
func readHistory(read db.Reader) (records map[db.ID]*record, rows int, err error) {
	records = map[db.ID]*record{}
	err = read.Query(`
		SELECT top.id, top.work_type, top.updated_at, w.work_type, h.* FROM (
			SELECT work_id, substr(updated_at, 1, 10) AS on_day, true AS is_place, finished, CAST(percent / 10 AS INTEGER) AS tenths, 0 AS plays,
				false AS listed, false AS liked, false AS disliked, 0 AS stars FROM user_states
			UNION ALL SELECT work_id, substr(last_played_at, 1, 10), false, false, 0, play_count, false, false, false, 0 FROM music_play_stats
			UNION ALL SELECT work_id, substr(coalesce(liked_at, disliked_at, listed_at), 1, 10), false, false, 0, 0,
				listed_at IS NOT NULL, liked_at IS NOT NULL, disliked_at IS NOT NULL, rating FROM user_marks) h
		CROSS JOIN main.works w ON w.id = h.work_id
		LEFT JOIN main.works above ON above.id = w.parent_id
		CROSS JOIN main.works top ON top.id = coalesce(above.parent_id, above.id, w.id)`).Each(func(row db.Row) error {
		var of record
		var id db.ID
		var workType catalog.Type
		var onDay string
		err := row.Scan(&id, &workType, &of.describedAt, &of.workType, &of.id, &onDay,
			&of.begun, &of.finished, &of.tenths, &of.plays, &of.listed, &of.liked, &of.disliked, &of.stars)
		if records[id] == nil {
			records[id] = &record{id: id, workType: workType, describedAt: of.describedAt}
		}
		of.last, _ = time.Parse(time.DateOnly, onDay) // stars alone have no date
		records[id].add(of)
		rows++
		return err
	})
	return records, rows, err
}

// add takes in one row of the title's or of a part's.
func (r *record) add(row record) {
	if row.last.After(r.last) {
		r.last = row.last
	}
	r.plays += row.plays
	switch own, opinion := row.id == r.id, row.opinion(); {
	case own && row.begun:
		r.begun, r.finished, r.tenths = true, row.finished, row.tenths
	case own && row.marks != marks{}:
		r.marks = row.marks
	case row.begun && !row.workType.Container():
		if r.partsBegun++; row.finished {
			r.partsFinished++
		}
	case opinion > 1:
		r.partsLiked++
	case opinion < 0:
		r.partsLiked--
	}
}

// score is 1 for a title that was just finished, about 2 for a favourite, and below 0 for one that was given up or disliked.
func (r *record) score(today time.Time) float64 {
	var idle time.Duration
	if !r.last.IsZero() {
		idle = max(today.Sub(r.last), 0)
	}
	score := r.opinion()
	if score == 0 {
		score = r.use(idle > givenUpAfter) + 0.3*float64(min(max(r.partsLiked, -3), 3))
	}
	if score == 0 && r.listed {
		score = 0.3
	}
	return score * (remembered + (1-remembered)*math.Exp2(-float64(idle)/float64(halfLife)))
}

// use is what playing alone says. It levels off, so that an album on repeat is worth little more than a finished book.
func (r *record) use(left bool) float64 {
	const givenUp = -0.5
	levelling := func(count, half int) float64 { return 1.3 * float64(count) / float64(count+half) }
	switch {
	case r.workType == catalog.Album:
		return levelling(max(r.plays, r.partsFinished), 10)
	case r.workType == catalog.Show && left && r.partsBegun > 0 && r.partsFinished <= 2 && r.tenths < 5:
		return givenUp
	case r.workType == catalog.Show:
		return levelling(r.partsFinished, 3)
	case r.finished || r.tenths >= 9: // few sit through the credits, or read the index
		return 1
	case left && r.begun && r.tenths < 6:
		return givenUp
	default:
		return 0.08 * float64(r.tenths)
	}
}

// standing is how a reason speaks of a title in the history.
type standing string

const (
	liked    standing = "liked"
	finished standing = "finished"
	begun    standing = "begun"
	marked   standing = "marked"
)

func (r *record) standing() standing {
	switch {
	case r.opinion() > 1:
		return liked
	case r.finished:
		return finished
	case r.begun:
		return begun
	default:
		return marked
	}
}
