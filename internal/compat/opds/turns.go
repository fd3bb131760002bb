package opds

import (
	"sync"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	// shortestLook is the pause before a request that shows a person to be at the other end.
	shortestLook = 2 * time.Second
	// longestLook ends a run: what was read so long ago says nothing of what is meant now.
	longestLook = 30 * time.Minute
	// longestStep allows for two pages side by side.
	longestStep = 2
	// flicksAllowed is how many pages may follow a look, or an opening, with no pause, as the advertisements at the end of a comic do.
	flicksAllowed = 3
	// turnsToGoBack is how many turns it takes to move a place backwards, or to begin a finished title again.
	turnsToGoBack = 3
)

// turns tells a person turning pages from an app that fetches a cover, a strip of
// thumbnails or a whole comic. OPDS-PSE asks for all of them in the same way.
type turns struct {
	mutex sync.Mutex
	byApp map[db.ID]run
}

// A run is one app's requests for pages that lie next to each other.
type run struct {
	file db.ID
	page int
	// busy is when the app last asked or was answered. A slow reply is not a pause.
	busy time.Time
	// looks counts the steps that came after a pause, and flicks those since the last of them.
	looks, flicks int
}

// asked notes a request for a page, counted from 1. It returns how many pages a person
// has turned to get there, or 0 if the request is not taken for a turn.
func (t *turns) asked(app, file db.ID, page int, now time.Time) int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	r := t.byApp[app]
	step, pause := max(page-r.page, r.page-page), now.Sub(r.busy)
	if file != r.file || page == 1 || step > longestStep {
		t.byApp[app] = run{file: file, page: page, busy: now}
		if file != r.file && page > 1 { // nothing but a person opens a comic in the middle
			return 1
		}
		return 0
	}
	if pause > longestLook {
		r.looks = 0
	}
	switch {
	case step == 0:
	case pause >= shortestLook:
		r.looks, r.flicks = r.looks+1, 0
	default:
		r.flicks++
	}
	r.page, r.busy = page, now
	t.byApp[app] = r
	if step == 0 || r.flicks > flicksAllowed {
		return 0
	}
	return max(r.looks, 1)
}

func (t *turns) answered(app db.ID, now time.Time) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	r := t.byApp[app]
	r.busy = now
	t.byApp[app] = r
}
