package resumable

import (
	"context"
	"net/http"
	"sync"

	tusd "github.com/tus/tusd/v2/pkg/handler"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// ErrBusy refuses work on a file that something else has in hand.
var ErrBusy = problem.New(http.StatusLocked, "Another request is still working on this file. Try again in a moment.")

// Holds keeps two workers off one file. Its zero value holds nothing.
type Holds struct{ busy sync.Map }

// hold is one worker's claim on a file. It is also the lock that tusd wants.
type hold struct {
	among *Holds
	id    db.ID
	// interrupt asks the worker to let go.
	interrupt func()
	released  chan struct{}
}

// try returns the hold that is in the way, if there is one.
func (h *hold) try(interrupt func()) *hold {
	h.interrupt, h.released = interrupt, make(chan struct{})
	if other, taken := h.among.busy.LoadOrStore(h.id, h); taken {
		inTheWay, _ := other.(*hold)
		return inTheWay
	}
	return nil
}

// Lock takes the file over from an earlier request, whose connection has most likely died unnoticed.
func (h *hold) Lock(ctx context.Context, interrupt func()) error {
	for other := h.try(interrupt); other != nil; other = h.try(interrupt) {
		other.interrupt()
		select {
		case <-other.released:
		case <-ctx.Done():
			return tusd.ErrFileLocked
		}
	}
	return nil
}

// Unlock lets go.
func (h *hold) Unlock() error {
	h.among.busy.Delete(h.id)
	close(h.released)
	return nil
}

// Alone runs work unless something else has the file in hand.
func (h *Holds) Alone(id db.ID, work func() error) error {
	held := &hold{among: h, id: id}
	if held.try(func() {}) != nil {
		return ErrBusy
	}
	defer func() { _ = held.Unlock() }() // it never fails
	return work()
}
