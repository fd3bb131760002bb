package provider

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	firstRest   = 5 * time.Second
	longestRest = 5 * time.Minute
	// longestRetryAfter keeps one absurd header from silencing a service for good.
	longestRetryAfter = 24 * time.Hour
)

// pacer spaces one service's requests, and rests it after a failure.
type pacer struct {
	mutex    sync.Mutex
	next     time.Time
	failures int
	// last is the failure that the service is resting from, until its RetryAt.
	last *Failure
}

// wait returns when it is the caller's turn, or at once if the service is
// resting. A test may cut short a rest of our own choosing, but not one that was asked for.
func (p *pacer) wait(ctx context.Context, gap time.Duration, testing bool) error {
	if err := p.resting(testing); err != nil {
		return err
	}
	p.mutex.Lock()
	now := time.Now()
	turn := max(p.next.Sub(now), 0)
	p.next = now.Add(turn + gap)
	p.mutex.Unlock()
	select {
	case <-time.After(turn):
		return p.resting(testing) // a request ahead of this one may have failed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *pacer) resting(testing bool) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.last == nil || !time.Now().Before(p.last.RetryAt) || (testing && !p.last.throttled) {
		return nil
	}
	resting := *p.last
	resting.Resting = true
	return &resting
}

// fail starts a rest that doubles with each failure in a row, and returns their number.
func (p *pacer) fail(f *Failure) int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	rest := min(firstRest<<min(p.failures, 10), longestRest)
	f.RetryAt, p.last = time.Now().Add(max(rest, f.wait)), f
	p.failures++
	return p.failures
}

// recover follows an answer. A rest that was asked for still runs its course.
func (p *pacer) recover() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.last == nil || !p.last.throttled || !time.Now().Before(p.last.RetryAt) {
		p.failures, p.last = 0, nil
	}
}

// retryAfter reads the header in either of its forms. It is zero if there is none.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(value, 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, longestRetryAfter)
	}
	if at, err := http.ParseTime(value); err == nil {
		return min(time.Until(at), longestRetryAfter)
	}
	return 0
}
