package movein

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

const bestRating = 5

// move is all that comes to one profile.
type move struct {
	profile db.ID
	viewer  *access.Viewer
	users   []*user
	report  UserReport

	titles, artists map[db.ID]*holding
	playlists       []plannedList
}

// holding is what comes to one title or artist, from all the entries that turned out to be about it.
type holding struct {
	plays, rating     int
	playedAt, likedAt time.Time
	place             *progress.Progress
	undated           bool
}

type plannedList struct {
	*playlist
	songs      []db.ID
	unresolved []string
}

// planner works a move out, and changes nothing.
type planner struct {
	*move
	*index
	// sight reads what the profile may see.
	sight  db.Reader
	now    time.Time
	listed map[Unmatched]bool
}

func (m *move) plan(ctx context.Context, x *index) error {
	m.titles, m.artists = map[db.ID]*holding{}, map[db.ID]*holding{}
	p := &planner{m, x, m.viewer.Read(ctx), time.Now(), map[Unmatched]bool{}}
	for _, u := range m.users {
		for _, e := range u.entries {
			if e.rating = min(max(e.rating, 0), bestRating); e.plays > 0 || e.liked || e.rating > 0 || e.place != nil {
				p.addEntry(e)
			}
		}
		for _, list := range u.playlists {
			p.addPlaylist(list)
		}
	}
	slices.SortFunc(m.report.Unmatched, func(a, b Unmatched) int {
		return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Title, b.Title))
	})
	return x.err
}

func (p *planner) addEntry(e entry) {
	if e.kind == artist {
		if person, reason := p.findArtist(e.item); reason == "" {
			p.hold(p.artists, person, e)
		} else {
			p.leave(e.item, reason)
		}
		return
	}
	works, f, reason := p.find(e.item)
	p.leave(e.item, reason)
	for _, w := range works {
		h := p.hold(p.titles, w.id, e)
		if w.kind == catalog.Track && e.plays > 0 {
			h.plays += e.plays
			h.playedAt = slices.MaxFunc([]time.Time{h.playedAt, p.past(e.playedAt)}, time.Time.Compare)
		}
		if e.place == nil {
			continue
		}
		at := p.placeIn(w, f, e)
		if at != nil && (h.place == nil || cmp.Or(at.UpdatedAt.Compare(*h.place.UpdatedAt), cmp.Compare(at.Percent, h.place.Percent)) > 0) {
			h.place, h.undated = at, e.place.undated
		}
	}
}

func (p *planner) hold(all map[db.ID]*holding, id db.ID, e entry) *holding {
	if all[id] == nil {
		all[id] = &holding{}
	}
	h := all[id]
	if h.rating = max(h.rating, e.rating); e.liked {
		h.likedAt = cmp.Or(h.likedAt, p.past(e.likedAt))
	}
	return h
}

// past stands in for a time that is missing, or that a wrong clock put in the future.
func (p *planner) past(at time.Time) time.Time {
	if at.IsZero() || at.After(p.now) {
		return p.now
	}
	return at
}

func (p *planner) addPlaylist(list *playlist) {
	planned, secret := plannedList{playlist: list}, 0
	for _, song := range list.songs {
		works, _, reason := p.find(song)
		if reason == "" && works[0].kind != catalog.Track {
			works, reason = nil, NotASong
		}
		for _, w := range works {
			planned.songs = append(planned.songs, w.id)
		}
		switch reason {
		case "", NotAllowed: // its owner is shown the unresolved
		case withheld:
			secret++
		default:
			planned.unresolved = append(planned.unresolved, song.name())
		}
		if list.leftOut == "" {
			p.leave(song, reason)
		}
	}
	switch {
	case secret > 0 && secret == len(list.songs): // even its name is of the Vault
	case list.leftOut != "":
		p.report.Unmatched = append(p.report.Unmatched, Unmatched{Type: "playlist", Title: list.title, Reason: list.leftOut})
	default:
		p.playlists = append(p.playlists, planned)
	}
}

// leave reports an item once, if there is a reason that may be told.
func (p *planner) leave(i *item, reason Reason) {
	line := Unmatched{string(i.kind), i.name(), i.path, reason}
	if reason != "" && reason != withheld && !p.listed[line] {
		p.report.Unmatched, p.listed[line] = append(p.report.Unmatched, line), true
	}
}

// find returns the Works that an item is, with its file if they have that, or else a reason. A copy that the profile may not see
// does not keep it from the one that it may.
func (p *planner) find(i *item) ([]*work, *file, Reason) {
	all := p.candidates(i)
	seen := only(all, func(c candidate) bool { return p.sees(c.work) })
	switch {
	case len(seen) == 1 && seen[0].file != nil:
		if works := only(p.worksIn(seen[0].file), p.sees); len(works) > 0 {
			return works, seen[0].file, ""
		}
		return nil, nil, NotAllowed
	case len(seen) == 1:
		return []*work{seen[0].work}, nil, ""
	case slices.ContainsFunc(all, func(c candidate) bool { return c.inVault }), len(all) == 0 && p.mayBeOfVault(i):
		return nil, nil, withheld
	case len(seen) > 1:
		return nil, nil, Ambiguous
	case len(all) > 0:
		return nil, nil, NotAllowed
	}
	return nil, nil, NotFound
}

func (p *planner) sees(w *work) bool {
	seen, err := p.sight.Query(`SELECT 1 FROM works WHERE id = ?`, w.id).Exists()
	p.err = cmp.Or(p.err, err)
	return seen
}

func (p *planner) findArtist(i *item) (db.ID, Reason) {
	const named = `
		SELECT id FROM persons WHERE match_key = ?1
		UNION SELECT person_id FROM person_aliases WHERE match_key = ?1 AND alias_type = 'spelling'`
	seen, err := db.Column[db.ID](p.sight.Query(named, fold.Key(i.title)))
	known, failure := p.read.Query(named, fold.Key(i.title)).Exists()
	p.err = cmp.Or(p.err, err, failure)
	switch {
	case len(seen) == 1:
		return seen[0], ""
	case len(seen) > 1:
		return db.ID{}, Ambiguous
	case p.mayBeOfVault(i):
		return db.ID{}, withheld
	case known:
		return db.ID{}, NotAllowed
	}
	return db.ID{}, NotFound
}
