package subsonic

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/feature/listen"
	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const maxComment = 2000

// withBookmarks is for the songs of an album or a folder, from which apps such as DSub offer to resume.
func withBookmarks(shelf *music.Shelf, songs []music.Song) ([]child, error) {
	bookmarks, err := shelf.BookmarksAmong(songs...)
	return each(songs, func(song music.Song) child {
		c := songOf(song)
		if i := slices.IndexFunc(bookmarks, func(b music.Bookmark) bool { return b.Song.ID == song.ID }); i >= 0 {
			c.BookmarkPosition = new(milliseconds(bookmarks[i].Seconds))
		}
		return c
	}), err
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
	if err := s.savePlace(r, m, nil); err != nil {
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
	if found, err := shelf.BookmarksAmong(song); len(found) == 0 || err != nil {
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
func (s *server) getPlayQueue(r *request) (*answer, error) {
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
		s.known.note(exchange{r.AppPassword.ID, false}, m)
		if q.Position = milliseconds(m.Seconds); r.method == "getPlayQueue" {
			q.Current = m.Song.ID.String()
		} else {
			q.CurrentIndex = new(len(past) + slices.IndexFunc(coming, func(song music.Song) bool { return song.ID == m.Song.ID }))
		}
	}
	q.Changed = timeText(changed)
	return answering("playQueue"+strings.TrimPrefix(r.method, "getPlayQueue"), q, cmp.Or(err, pastErr, comingErr))
}

// savePlayQueue leaves out what has gone from the library, as the web app's queue does. An audiobook is queued
// once, where its current or else its first file is: each of its files in a shuffled queue would come back as the whole book.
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
	var playing music.Song
	if i := slices.IndexFunc(songs, func(song music.Song) bool { return current >= 0 && song.ID == ids[current] }); i >= 0 {
		playing = songs[i]
	}
	queued := map[db.ID]bool{playing.WorkID: true}
	for i, id := range ids {
		if i == current {
			queue.Current = len(queue.Entries)
		}
		if len(songs) == 0 || songs[0].ID != id {
			continue
		}
		song := songs[0]
		if songs = songs[1:]; !song.Audiobook || !queued[song.WorkID] || i == current {
			queue.Entries, queued[song.WorkID] = append(queue.Entries, listen.NewQueueEntry{Place: len(queue.Entries), WorkID: song.WorkID}), true
		}
	}
	queue.Current = max(min(queue.Current, len(queue.Entries)-1), 0)
	if !playing.ID.IsZero() {
		if err := s.follow(r, music.Moment{Song: playing, Seconds: seconds}, nil); err != nil {
			return nil, err
		}
	}
	app := []rune(r.text("c"))
	return nil, listen.Replace(r.ctx, r.Call, queue, cmp.Or(string(app[:min(len(app), 60)]), r.Player()))
}
