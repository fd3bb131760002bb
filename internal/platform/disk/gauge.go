package disk

import (
	"context"
	"errors"
	"sync"
	"time"
)

// answersWithin leaves time for a drive to spin up.
const answersWithin = 15 * time.Second

var errSilent = errors.New("the file system does not answer")

// Gauge measures file systems that may never answer, as a share whose server has gone. Its zero value is ready.
type Gauge struct {
	// asked holds the paths that have yet to answer. Nothing can interrupt such a call, so no second one joins it.
	asked sync.Map
}

// Measure gives up on a path after a while, and at once from then on until it has answered.
func (g *Gauge) Measure(ctx context.Context, path string) (Space, error) {
	return g.ask(ctx, path, Measure)
}

func (g *Gauge) ask(ctx context.Context, path string, measure func(string) (Space, error)) (Space, error) {
	if _, already := g.asked.LoadOrStore(path, true); already {
		return Space{}, errSilent
	}
	var space Space
	answered := make(chan error, 1)
	go func() {
		var err error
		space, err = measure(path)
		g.asked.Delete(path)
		answered <- err
	}()
	select {
	case err := <-answered:
		return space, err
	case <-ctx.Done():
		return Space{}, ctx.Err()
	case <-time.After(answersWithin):
		return Space{}, errSilent
	}
}
