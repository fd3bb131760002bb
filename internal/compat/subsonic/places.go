package subsonic

import (
	"cmp"
	"math"
	"sync"

	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/feature/personal"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// knownPlaces holds the last place in an audiobook that each app gave, and the last that it was given.
type knownPlaces struct {
	mutex sync.Mutex
	all   map[exchange]spot
}

type exchange struct {
	app     db.ID
	fromApp bool
}

type spot struct {
	song    db.ID
	seconds float64
}

func (k *knownPlaces) note(e exchange, m music.Moment) {
	if !m.Song.Audiobook {
		return
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.all == nil {
		k.all = map[exchange]spot{}
	}
	k.all[e] = spot{m.Song.ID, m.Seconds}
}

// has allows for apps that keep whole seconds.
func (k *knownPlaces) has(app db.ID, m music.Moment) bool {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	same := func(s spot) bool { return s.song == m.Song.ID && math.Abs(s.seconds-m.Seconds) < 1 }
	return same(k.all[exchange{app, true}]) || same(k.all[exchange{app, false}])
}

// savePlace, given no sitting, counts no time in a track, whose play the app will scrobble.
func (s *server) savePlace(r *request, m music.Moment, sitting *personal.Sitting) error {
	if sitting == nil && !m.Song.Audiobook {
		sitting = &personal.Sitting{ID: db.NewID()}
	}
	_, err := s.Keeper.SavePlace(r.ctx, r.Call, m.Song.WorkID, personal.PlaceReport{Report: m.Report(), Sitting: sitting})
	if err == nil {
		s.known.note(exchange{r.AppPassword.ID, true}, m)
	}
	return err
}

// follow is savePlace for what an app sends of its own accord. That must not undo listening to an audiobook elsewhere, so
// it passes over a place where the app has stood idle, and over second 0 of the book or of the file that its place is in,
// which an app sends as it loads one.
func (s *server) follow(r *request, m music.Moment, sitting *personal.Sitting) error {
	if s.known.has(r.AppPassword.ID, m) {
		return nil
	}
	if m.Song.Audiobook && m.Seconds <= 0 {
		place, err := progress.Get(r.read, m.Song.WorkID)
		within := *cmp.Or(place.PositionSeconds, new(0.0)) - m.Song.Start
		if err != nil || m.Song.Start == 0 || (within >= 0 && within < m.Song.Seconds) {
			return err
		}
	}
	return s.savePlace(r, m, sitting)
}
