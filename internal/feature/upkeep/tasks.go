package upkeep

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// ByKey is the input of a route about one task.
type ByKey struct {
	Key string `path:"task" doc:"Its key."`
}

func (u *Upkeep) listTasks(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[tasks.ScheduledTask], error) {
	all, err := u.Tasks.List(call.Read(ctx), time.Now())
	if err != nil {
		return httpx.Page[tasks.ScheduledTask]{}, err
	}
	return httpx.PageOf(in.Paging, all, func(t tasks.ScheduledTask) string { return t.Key })
}

func (u *Upkeep) listRuns(ctx context.Context, call *access.Call, in *struct {
	ByKey
	httpx.Paging
}) (httpx.Page[tasks.TaskRun], error) {
	var before db.ID
	if _, err := in.After(&before); err != nil {
		return httpx.Page[tasks.TaskRun]{}, err
	}
	runs, err := u.Tasks.History(call.Read(ctx), in.Key, before, in.Limit+1)
	return httpx.NewPage(in.Paging, runs, func(run tasks.TaskRun) any { return run.ID }), err
}

func (u *Upkeep) runTask(ctx context.Context, call *access.Call, in *ByKey) error {
	return call.Write(ctx, func(tx *db.Tx) error { return u.Tasks.RunNow(ctx, tx, in.Key) })
}

// TasksFailing tells an administrator of the tasks whose last run failed.
func (u *Upkeep) TasksFailing(ctx context.Context, call *access.Call) (n access.Notice, err error) {
	if n.Key = "tasks-failing"; !call.Administers() {
		return n, nil
	}
	failing, err := u.Tasks.Failing(call.Read(ctx))
	for _, first := range slices.SortedFunc(maps.Keys(failing), db.ID.Compare) {
		n.About, n.Text = append(n.About, first.String()), fmt.Sprintf("The task “%s” failed when it last ran.", failing[first])
	}
	if len(failing) > 1 {
		n.Text = fmt.Sprintf("%d tasks failed when they last ran.", len(failing))
	}
	return n, err
}
