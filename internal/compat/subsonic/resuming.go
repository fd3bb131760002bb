package subsonic

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/feature/listen"
	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/feature/personal"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const maxComment = 2000

// savePlace counts no time in a track, whose play the app will scrobble.
func (s *server) savePlace(r *request, m music.Moment) error {
	report := personal.PlaceReport{Report: m.Report()}
	if !m.Song.Audiobook {
		report.Sitting = &personal.Sitting{ID: db.NewID()}
	}
	_, err := s.Keeper.SavePlace(r.ctx, r.Call, m.Song.WorkID, report)
	return err
}

func (*server) getBookmarks(r *request) (*answer, error) {
	type bookmark struct {
		Position int64  `json:"position" xml:"position,attr"`
		Username string `json:"username" xml:"username,attr"`
		Comment  string `json:"comment,omitempty" xml:"comment,attr,omitempty"`
		Created  string `json:"created" xml:"created,attr"`
		Changed  string `json:"changed" xml:"changed,attr"`
		Entry    child  `json:"entry" xml:"entry"`
	}
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	all, err := shelf.Bookmarks()
	return answering("bookmarks", struct {
		All []bookmark `json:"bookmark" xml:"bookmark"`
	}{each(all, func(b music.Bookmark) bookmark {
		return bookmark{milliseconds(b.Seconds), r.AppPassword.User, b.Comment, timeText(b.CreatedAt), timeText(b.ChangedAt), songOf(b.Song)}
	})}, err)
}

func (s *server) createBookmark(r *request) (*answer, error) {
	r.require("position")
	seconds, comment := r.number("position", 0)/1000, r.text("comment")
	if utf8.RuneCountInString(comment) > maxComment {
		r.note(fail(generic, "A comment may have %d characters.", maxComment))
	}
	_, song, err := r.song("id")
	if err != nil {
		return nil, err
	}
	m := music.Moment{Song: song, Seconds: seconds}
	if err := s.savePlace(r, m); err != nil {
		return nil, err
	}
	return nil, r.Write(r.ctx, func(tx *db.Tx) error {
		music.SetBookmark(tx, r.Profile.ID, m, comment)
		return nil
	})
}

// deleteBookmark leaves an audiobook's alone if it has moved on to another file.
func (*server) deleteBookmark(r *request) (*answer, error) {
	shelf, song, err := r.song("id")
	if err != nil {
		return nil, err
	}
	all, err := shelf.Bookmarks()
	if !slices.ContainsFunc(all, func(b music.Bookmark) bool { return b.Song.ID == song.ID }) {
		return nil, err
	}
	return nil, r.Write(r.ctx, func(tx *db.Tx) error {
		music.DeleteBookmark(tx, r.Profile.ID, song.WorkID)
		return nil
	})
}

type playQueue struct {
	Current      string  `json:"current,omitempty" xml:"current,attr,omitempty"`
	CurrentIndex *int    `json:"currentIndex,omitempty" xml:"currentIndex,attr,omitempty"`
	Position     int64   `json:"position" xml:"position,attr"`
	Username     string  `json:"username" xml:"username,attr"`
	Changed      string  `json:"changed" xml:"changed,attr"`
	ChangedBy    string  `json:"changedBy" xml:"changedBy,attr"`
	Entries      []child `json:"entry" xml:"entry"`
}

// getPlayQueue gives all the files of an audiobook for its one entry.
func (*server) getPlayQueue(r *request) (*answer, error) {
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	queue, err := listen.Get(r.read)
	works := each(queue.Entries, func(e listen.QueueEntry) db.ID { return e.Work.ID })
	past, pastErr := shelf.SongsOf(works[:queue.Current]...)
	coming, comingErr := shelf.SongsOf(works[queue.Current:]...)
	q := playQueue{Username: r.AppPassword.User, ChangedBy: cmp.Or(queue.ChangedBy, "Alcove"), Entries: each(append(past, coming...), songOf)}
	changed := cmp.Or(queue.ChangedAt, time.Unix(0, 0))
	if len(coming) > 0 {
		m := music.Moment{Song: coming[0]}
		if place := queue.Entries[queue.Current].Work.Progress; place != nil && place.PositionSeconds != nil && !place.Finished {
			if at, found := music.At(coming, works[queue.Current], *place.PositionSeconds); found {
				m, changed = at, slices.MaxFunc([]time.Time{changed, *place.UpdatedAt}, time.Time.Compare)
			}
		}
		if q.Position = milliseconds(m.Seconds); r.method == "getPlayQueue" {
			q.Current = m.Song.ID.String()
		} else {
			q.CurrentIndex = new(len(past) + slices.IndexFunc(coming, func(song music.Song) bool { return song.ID == m.Song.ID }))
		}
	}
	q.Changed = timeText(changed)
	return answering("playQueue"+strings.TrimPrefix(r.method, "getPlayQueue"), q, cmp.Or(err, pastErr, comingErr))
}

// savePlayQueue leaves out what has gone from the library, as the web app's queue does.
func (s *server) savePlayQueue(r *request) (*answer, error) {
	ids, seconds := r.ids("id"), r.number("position", 0)/1000
	current := slices.Index(ids, parseID(r.text("current")))
	if r.method == "savePlayQueueByIndex" {
		if current = int(r.number("currentIndex", -1)); len(ids) > 0 && (current < 0 || current >= len(ids)) {
			r.note(fail(missingParameter, "The parameter currentIndex must be the place of one of the ids, counted from 0."))
		}
	}
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	songs, err := shelf.Songs(ids...)
	before, failure := listen.Get(r.read)
	if err = cmp.Or(err, failure); err != nil {
		return nil, err
	}
	queue := listen.NewQueue{Transport: listen.Transport{Repeat: before.Repeat}}
	var playing *music.Song
	for i, id := range ids {
		if len(songs) == 0 || songs[0].ID != id {
			continue
		}
		song, count := songs[0], len(queue.Entries)
		if songs = songs[1:]; !song.Audiobook || count == 0 || queue.Entries[count-1].WorkID != song.WorkID {
			queue.Entries = append(queue.Entries, listen.NewQueueEntry{Place: count, WorkID: song.WorkID})
		}
		if i <= current {
			queue.Current = len(queue.Entries) - 1
		}
		if i == current {
			playing = &song
		}
	}
	if playing != nil {
		if err := s.resumeAt(r, music.Moment{Song: *playing, Seconds: seconds}); err != nil {
			return nil, err
		}
	}
	app := []rune(r.text("c"))
	return nil, listen.Replace(r.ctx, r.Call, queue, cmp.Or(string(app[:min(len(app), 60)]), r.Player()))
}

// resumeAt is savePlace, but for second 0 of an audiobook or of the file that its place is in: an app saves that as it loads a queue.
func (s *server) resumeAt(r *request, m music.Moment) error {
	if m.Song.Audiobook && m.Seconds <= 0 {
		place, err := progress.Get(r.read, m.Song.WorkID)
		within := *cmp.Or(place.PositionSeconds, new(0.0)) - m.Song.Start
		if err != nil || m.Song.Start == 0 || (within >= 0 && within < m.Song.Seconds) {
			return err
		}
	}
	return s.savePlace(r, m)
}
