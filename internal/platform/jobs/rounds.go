package jobs

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

const (
	roundEvery = time.Second
	// restAfterFailure keeps a store that cannot be written from filling the log.
	restAfterFailure = time.Minute
)

// Rounds is for work that waits in a table of its own, in lines that must not hold one another up, as those of
// slow receivers would in a Lane. Until ctx ends, it works each line that is due, one round of it at a time.
func Rounds[Line comparable](ctx context.Context, log *slog.Logger, due func(context.Context) ([]Line, error), work func(context.Context, Line) error) {
	var busy sync.Map
	var working sync.WaitGroup
	defer working.Wait()
	for err := error(nil); rest(ctx, log, err); {
		var lines []Line
		lines, err = due(ctx)
		for _, line := range lines {
			if _, already := busy.LoadOrStore(line, true); !already {
				working.Go(func() {
					defer busy.Delete(line)
					if err := work(ctx, line); err != nil {
						rest(ctx, log, err)
					}
				})
			}
		}
	}
}

// rest waits, longer after a failure, and reports whether to go on.
func rest(ctx context.Context, log *slog.Logger, failure error) bool {
	pause := roundEvery
	if failure != nil && ctx.Err() == nil {
		log.Error("sending is held up", "error", failure)
		pause = restAfterFailure
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
