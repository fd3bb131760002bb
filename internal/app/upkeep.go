package app

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/ai"
	"github.com/alcove-library/alcove/internal/feature/declutter"
	"github.com/alcove-library/alcove/internal/feature/importfolder"
	"github.com/alcove-library/alcove/internal/feature/organize"
	"github.com/alcove-library/alcove/internal/feature/pluginservices"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/feature/upkeep"
	"github.com/alcove-library/alcove/internal/feature/vault"
	"github.com/alcove-library/alcove/internal/feature/webhooks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/provider"
)

// prunes each forget what has run out in the tables of one package.
func prunes() []func(*db.Tx) {
	return []func(*db.Tx){
		events.Prune,
		ai.Prune,
		operations.Prune,
		access.PruneSessions,
		access.PruneDevices,
		access.PruneKeys,
		access.PruneSpaceNotices,
		signin.Prune,
		provider.Prune,
		story.Prune,
		importfolder.Prune,
		organize.Prune,
		vault.Prune,
		view.PruneTags,
		declutter.Prune,
		pluginservices.Prune,
		webhooks.Prune,
	}
}

// wireUpkeep makes what looks after the server, and registers its housekeeping.
func (a *App) wireUpkeep() {
	a.Upkeep = upkeep.New(upkeep.Config{
		Store: a.Store, Tasks: a.Tasks, Log: a.Log, Version: a.Version, DataDir: a.DataDir, ViewRoot: a.View.Root.Path,
		LowDiskBytes: a.LowDiskBytes, TracesWrites: a.TraceWrites, WaitingForTools: a.waitingForTools, RoomAgain: a.Scanner.RequestAll,
	})
	a.Tasks.Add(
		a.Identifier.SweepTask(),
		a.Upkeep.PruneTask(prunes()...),
		tasks.Task{
			Key: "sweep_artwork", Name: "Clear out artwork", Schedule: tasks.Daily(2, 0),
			Does: "Deletes the covers and backdrops that no title has any more.",
			Run: func(ctx context.Context) (tasks.Result, error) {
				freed, err := a.pictures.Prune(ctx)
				return upkeep.Freed(freed), err
			},
		},
		tasks.Task{
			Key: "sweep_caches", Name: "Clear out caches", Schedule: tasks.Daily(2, 0),
			Does: "Deletes converted video and large previews of photos after a month. Each is made again when it is wanted.",
			Run: func(ctx context.Context) (tasks.Result, error) {
				freed, err := a.View.Pictures.Prune(ctx)
				// Each version of the PDF reader leaves its compiled code. That in use takes seconds to make again.
				compiled, failure := disk.Sweep(ctx, filepath.Join(a.DataDir, "cache", "pdf"), func(_ string, file fs.FileInfo) (bool, error) {
					return file.ModTime().Before(time.Now().AddDate(-1, 0, 0)), nil
				})
				return upkeep.Freed(freed + compiled + a.converter.Prune()), errors.Join(err, failure)
			},
		},
		a.copies.SweepTask(),
		a.Upkeep.CheckTask(),
		a.Upkeep.CompactTask(),
	)
}

// waitingForTools counts no file in the Vault or in a Personal Space.
func (a *App) waitingForTools(ctx context.Context) (map[string]int, error) {
	console, err := access.Console(ctx, a.Store)
	if err != nil {
		return nil, err
	}
	all, err := scan.Tools(console.Read(ctx))
	waiting := map[string]int{}
	for _, tool := range all {
		waiting[tool.Name] = tool.WaitingFiles
	}
	return waiting, err
}

// trace returns what the store is to log of its writes, if anything.
func (c Config) trace() *db.Trace {
	if !c.TraceWrites {
		return nil
	}
	return upkeep.Trace()
}
