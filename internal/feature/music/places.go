package music

import (
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Moment is a second within a Song.
type Moment struct {
	Song    Song
	Seconds float64
}

// Report says where that is in the Song's title. Players overshoot, so it is held to the Song's length.
func (m Moment) Report() progress.Report {
	seconds := max(m.Seconds, 0)
	if m.Song.Seconds > 0 {
		seconds = min(seconds, m.Song.Seconds)
	}
	return progress.Report{PositionSeconds: new(m.Song.Start + seconds), FileID: &m.Song.File.ID}
}

// At finds a place in a title among songs, which must hold all of that title's. It reports false if they hold none.
func At(songs []Song, work db.ID, seconds float64) (m Moment, found bool) {
	const rounding = 0.001
	for _, song := range songs {
		if song.WorkID == work && (!found || song.Start <= seconds+rounding) {
			m, found = Moment{song, max(seconds-song.Start, 0)}, true
		}
	}
	return m, found
}

// Bookmark is where a music app offers to resume. In an audiobook that is the Viewer's place, wherever
// it was made. A song has one only if an app has asked, or every song that was skipped would.
type Bookmark struct {
	Moment
	Comment              string
	CreatedAt, ChangedAt time.Time
}

// Bookmarks lists them, the latest first.
func (s *Shelf) Bookmarks() ([]Bookmark, error) { return s.bookmarks(`NOT NULL`) }

// BookmarksAmong lists those that are in one of these songs.
func (s *Shelf) BookmarksAmong(songs ...Song) ([]Bookmark, error) {
	works, wanted := make([]db.ID, len(songs)), map[db.ID]bool{}
	for i, song := range songs {
		works[i], wanted[song.ID] = song.WorkID, true
	}
	bookmarks, err := s.bookmarks(`IN (SELECT unhex(value) FROM json_each(?1))`, db.IDs(works))
	return slices.DeleteFunc(bookmarks, func(b Bookmark) bool { return !wanted[b.Song.ID] }), err
}

// bookmarks takes the rest of a condition that begins with a title's id.
func (s *Shelf) bookmarks(chosen string, args ...any) ([]Bookmark, error) {
	bookmarks, err := db.Collect(s.read.Query(`
		SELECT s.work_id, s.position_seconds, iif(b.deleted, NULL, b.comment), coalesce(b.created_at, s.updated_at), s.updated_at AS changed
		FROM user_states s CROSS JOIN works w ON w.id = s.work_id LEFT JOIN resume_bookmarks b ON b.work_id = s.work_id
		WHERE s.work_id `+chosen+` AND +w.work_type = 'audiobook'
			AND NOT s.finished AND s.position_seconds IS NOT NULL AND (b.deleted IS NOT true OR b.updated_at < s.updated_at)
		UNION ALL SELECT b.work_id, b.position_seconds, b.comment, b.created_at, b.updated_at
		FROM resume_bookmarks b CROSS JOIN works w ON w.id = b.work_id WHERE b.work_id `+chosen+` AND +w.work_type = 'track' AND NOT b.deleted
		ORDER BY changed DESC, 1`, args...),
		func(b *Bookmark) []any {
			return []any{&b.Song.WorkID, &b.Seconds, &b.Comment, &b.CreatedAt, &b.ChangedAt}
		})
	if err != nil || len(bookmarks) == 0 {
		return nil, err
	}
	works := make([]db.ID, len(bookmarks))
	for i, b := range bookmarks {
		works[i] = b.Song.WorkID
	}
	songs, err := s.SongsOf(works...)
	for i, b := range bookmarks {
		bookmarks[i].Moment, _ = At(songs, b.Song.WorkID, b.Seconds)
	}
	return slices.DeleteFunc(bookmarks, func(b Bookmark) bool { return b.Song.ID.IsZero() }), err
}

// SetBookmark notes that an app has asked for one. The place itself is saved as any other.
func SetBookmark(tx *db.Tx, profile db.ID, m Moment, comment string) {
	tx.Exec(`
		INSERT INTO resume_bookmarks VALUES (?1, ?2, ?3, ?4, false, ?5, ?5)
		ON CONFLICT DO UPDATE SET position_seconds = ?3, comment = ?4, deleted = false, created_at = iif(deleted, ?5, created_at), updated_at = ?5`,
		profile, m.Song.WorkID, m.Report().PositionSeconds, comment, tx.Now)
}

// DeleteBookmark hides a title's until its place moves. Apps delete one whenever a file ends, so the place is kept.
func DeleteBookmark(tx *db.Tx, profile, work db.ID) {
	tx.Exec(`
		INSERT INTO resume_bookmarks VALUES (?1, ?2, 0, '', true, ?3, ?3)
		ON CONFLICT DO UPDATE SET deleted = true, updated_at = ?3`, profile, work, tx.Now)
}

// Merge hands everyone's bookmark in one Work to another.
func Merge(tx *db.Tx, from, into db.ID) {
	tx.Exec(`UPDATE OR IGNORE resume_bookmarks SET work_id = ?2 WHERE work_id = ?1`, from, into)
}

// Listening is a song that one of the Viewer's players has lately reported.
type Listening struct {
	Moment
	Player     string
	ReportedAt time.Time
}

// ListeningSince returns the last unfinished title in each player's history since a time.
func (s *Shelf) ListeningSince(since time.Time) (all []Listening, err error) {
	// No sitting lasts a day, and the index is by start.
	sittings, err := db.Collect(s.read.Query(`
		SELECT work_id, seconds, device_name, at FROM (
			SELECT a.work_id, s.position_seconds AS seconds, a.device_name, max(a.ended_at) AS at, s.finished
			FROM personal_activity a CROSS JOIN user_states s ON s.work_id = a.work_id
			WHERE a.started_at > ? AND a.ended_at > ? AND a.kind = 'listen' GROUP BY a.device_name)
		WHERE NOT finished ORDER BY at DESC`, since.Add(-24*time.Hour), since),
		func(l *Listening) []any { return []any{&l.Song.WorkID, &l.Seconds, &l.Player, &l.ReportedAt} })
	for _, l := range sittings {
		songs, err := s.SongsOf(l.Song.WorkID)
		if err != nil {
			return nil, err
		}
		if m, found := At(songs, l.Song.WorkID, l.Seconds); found {
			all = append(all, Listening{m, l.Player, l.ReportedAt})
		}
	}
	return all, err
}
