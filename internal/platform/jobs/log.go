package jobs

import (
	"context"
	"log/slog"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// warningsOnly keeps River's running commentary out of the log, and its many complaints of a full disk, which is told of once.
type warningsOnly struct {
	slog.Handler
	store *db.Store
}

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && !h.store.Full() && h.Handler.Enabled(ctx, level)
}

// failureLog reports errors and panics, which River counts as commentary.
type failureLog struct{ log *slog.Logger }

func (f failureLog) HandleError(_ context.Context, job *rivertype.JobRow, err error) *river.ErrorHandlerResult {
	f.log.Error("job failed", "kind", job.Kind, "attempt", job.Attempt, "error", err)
	return nil
}

func (f failureLog) HandlePanic(_ context.Context, job *rivertype.JobRow, cause any, trace string) *river.ErrorHandlerResult {
	f.log.Error("job panicked", "kind", job.Kind, "attempt", job.Attempt, "cause", cause, "trace", trace)
	return nil
}
