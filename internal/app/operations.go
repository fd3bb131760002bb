package app

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/placement"
	"github.com/alcove-library/alcove/internal/feature/ereader"
	"github.com/alcove-library/alcove/internal/feature/removal"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

func (a *App) wireRemoval() {
	a.remover = removal.New(removal.Config{
		Store: a.Store, Queue: a.queue, Keeper: placement.New(a.catalog, a.resolver), Gate: a.Permits, Filer: a.Filer,
		Scan: a.Scanner.RequestOne, Forgetting: ereader.Forget, Deleted: a.afterEdit,
	}, a.Operations)
	a.Tasks.Add(a.remover.Task())
}

// Jobs returns the queue, for tests that work it a step at a time.
func (a *App) Jobs() *jobs.Queue { return a.queue }

// WorkOff does what a server would about files, from its start until nothing is left, and in the caller's goroutine.
func (a *App) WorkOff(ctx context.Context) error {
	if err := a.queue.Restart(ctx, jobs.Filing); err != nil {
		return err
	}
	return a.queue.WorkOff(ctx, jobs.Filing, jobs.Scanning)
}
