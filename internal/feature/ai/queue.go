package ai

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// rank says who is served first: the lowest.
type rank int

const (
	person rank = iota
	ingestion
	background
	fromPlugin
)

func (r rank) String() string {
	return [...]string{"person", "ingestion", "library_background", "plugin"}[r]
}

const (
	// longestWait is for a person and a plugin. Alcove's own work waits as long as it must.
	longestWait = 2 * time.Minute
	// mostPeople may wait at once, so that nobody can fill the queue for everybody else.
	mostPeople = 8
)

var (
	errGaveWay = errors.New("a person needed the model")
	errNoTurn  = errors.New("the model stayed busy")
)

// queue gives the model to one request at a time: by rank, and then in the order in which they came.
type queue struct {
	// quiet is how long background work leaves the model idle after a person or an arrival has used it.
	quiet time.Duration

	mutex   sync.Mutex
	waiting []*ticket
	running *ticket
	// quietFrom is when background work may go on, and alarm rings then.
	quietFrom time.Time
	alarm     *time.Timer
}

type ticket struct {
	rank    rank
	granted chan struct{}
	cancel  context.CancelCauseFunc
}

// take waits for a turn, which lasts until leave. The turn's context ends with errGaveWay if a person needs the model more.
func (q *queue) take(ctx context.Context, r rank) (turn context.Context, leave func(), err error) {
	turn, cancel := context.WithCancelCause(ctx)
	t := &ticket{r, make(chan struct{}), cancel}
	leave = func() {
		cancel(nil)
		q.leave(t)
	}
	var impatience <-chan time.Time
	if r == person || r == fromPlugin {
		impatience = time.After(longestWait)
	}
	if err = errNoTurn; q.join(t) {
		select {
		case <-t.granted:
			return turn, leave, nil
		case <-impatience:
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	leave()
	return nil, nil, err
}

func (q *queue) join(t *ticket) bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	place := 0
	for place < len(q.waiting) && q.waiting[place].rank <= t.rank {
		place++
	}
	if t.rank == person && place >= mostPeople {
		return false
	}
	q.waiting = slices.Insert(q.waiting, place, t)
	if t.rank == person && q.running != nil && q.running.rank >= background {
		q.running.cancel(errGaveWay)
	}
	q.grant()
	return true
}

func (q *queue) leave(t *ticket) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(other *ticket) bool { return other == t })
	if q.running == t {
		if q.running = nil; t.rank < background {
			q.quietFrom = time.Now().Add(q.quiet)
		}
	}
	q.grant()
}

// grant needs the mutex held.
func (q *queue) grant() {
	if q.running != nil {
		return
	}
	untilQuiet := time.Until(q.quietFrom)
	if next := slices.IndexFunc(q.waiting, func(t *ticket) bool { return t.rank != background || untilQuiet <= 0 }); next >= 0 {
		q.running = q.waiting[next]
		q.waiting = slices.Delete(q.waiting, next, next+1)
		close(q.running.granted)
	} else if len(q.waiting) > 0 && q.alarm == nil {
		q.alarm = time.AfterFunc(untilQuiet, func() {
			q.mutex.Lock()
			defer q.mutex.Unlock()
			q.alarm = nil
			q.grant()
		})
	}
}
