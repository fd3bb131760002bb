package httpx

import (
	"net/http"
	"sync"
	"time"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Limiter holds each caller to so many requests a minute.
type Limiter struct {
	PerMinute int

	mutex  sync.Mutex
	since  time.Time
	counts map[string]int
}

// Admit counts a request, or refuses it.
func (l *Limiter) Admit(r *http.Request) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if time.Since(l.since) >= time.Minute {
		l.since, l.counts = time.Now(), map[string]int{}
	}
	origin := Origin(r)
	if l.counts[origin]++; l.counts[origin] > l.PerMinute {
		return problem.TooMany("Too many attempts. Try again in a minute.")
	}
	return nil
}
