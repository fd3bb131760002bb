// Package upkeep looks after a running server: its disks, its store, its Activity log and its metrics.
package upkeep

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
)

// Config is what upkeep needs of the rest.
type Config struct {
	Store   *db.Store
	Tasks   *tasks.Registry
	Log     *slog.Logger
	Version string
	// DataDir and ViewRoot are watched for room, with the other folders that Alcove writes to.
	DataDir, ViewRoot string
	// LowDiskBytes is the room below which a disk is low, unless a tenth of it is less. Zero is never.
	LowDiskBytes int64
	TracesWrites bool
	// WaitingForTools counts, by program, the files that wait for it.
	WaitingForTools func(context.Context) (map[string]int, error)
	// RoomAgain queues what may have been missed while the disk was full.
	RoomAgain func(context.Context, *db.Tx) error
}

// Upkeep has the feature's routes, tasks and watches.
type Upkeep struct {
	Config
	startedAt time.Time
	requests  requestMetrics
	// disks is as they were last measured. A route does not measure them, as a share that has gone may never answer.
	disks atomic.Pointer[[]Disk]
	gauge disk.Gauge

	chronicling sync.Mutex
	// lookedThrough is ahead of the stored bookmark by what was nothing to Chronicle, which it need not read again.
	lookedThrough bookmark
}

// New returns an Upkeep that watches nothing until Run.
func New(config Config) *Upkeep {
	return &Upkeep{Config: config, startedAt: time.Now().UTC(), requests: newRequestMetrics()}
}

// AddRoutes adds its routes.
func (u *Upkeep) AddRoutes(r *access.Router) {
	op := access.Administrators.Operation
	access.Route(r, op("GET /api/v1/system/status", "get-server-status", "Get the server's version, data store and disks"), u.getStatus)
	access.Route(r, op("GET /api/v1/system/scheduled-tasks", "list-scheduled-tasks", "List the scheduled tasks"), u.listTasks)
	access.Route(r, op("GET /api/v1/system/scheduled-tasks/{task}/runs", "list-task-runs", "List a task's runs, newest first"), u.listRuns)
	access.Action(r, op("POST /api/v1/system/scheduled-tasks/{task}/runs", "run-task", "Run a task now, unless it is under way"), u.runTask)
	access.Route(r, op("GET /api/v1/system/activity", "list-system-activity", "List what Alcove did, newest first"), listActivity)
	access.Route(r, op("GET /api/v1/system/writes", "list-traced-writes", "List the writes that were traced, newest first"), listWrites)
	r.Handle("GET /metrics", access.Monitors, access.HandlerOf(func(ctx context.Context, call *access.Call) {
		if err := u.sendMetrics(ctx, call); err != nil {
			r.Refuse(call.Response, call.Request, err)
		}
	}))
}

// Run keeps watch until ctx ends. Each watch goes at its own pace, so that one that is stuck holds up no other.
func (u *Upkeep) Run(ctx context.Context) error {
	var watches sync.WaitGroup
	room := &roomWatch{Upkeep: u}
	watches.Go(func() { u.every(ctx, time.Second, "the data folder's room", room.look) })
	watches.Go(func() { u.every(ctx, 2*time.Second, "the Activity log", u.chronicleBetweenScans()) })
	watches.Go(func() { u.every(ctx, time.Minute, "the tools", u.LookForTools) })
	watches.Go(func() { u.every(ctx, 30*time.Second, "the disks", u.MeasureDisks) })
	watches.Wait()
	return nil
}

func (u *Upkeep) every(ctx context.Context, interval time.Duration, what string, look func(context.Context) error) {
	for ticks := time.Tick(interval); ; {
		if err := look(ctx); err != nil && ctx.Err() == nil && !u.Store.Full() && !errors.Is(err, context.Canceled) {
			u.Log.Warn("upkeep could not see to "+what, "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}
