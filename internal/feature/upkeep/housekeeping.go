package upkeep

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// compactFrom is the least that is worth making writes wait for.
const compactFrom = 8 << 20

// PruneTask has each of prunes forget what has run out, in a transaction of its own.
func (u *Upkeep) PruneTask(prunes ...func(*db.Tx)) tasks.Task {
	return tasks.Task{
		Key: "prune_records", Name: "Forget old records", Schedule: tasks.Daily(3, 0),
		Does: "Drops old log entries, sign-ins that have run out and stale answers from lookups. People’s own history is kept.",
		Run: func(ctx context.Context) (tasks.Result, error) {
			err := errors.Join(u.Chronicle(ctx), u.Store.PruneSnapshots()) // before the events go
			for _, prune := range append([]func(*db.Tx){activity.Prune, db.PruneTrace, u.Tasks.Prune}, prunes...) {
				err = errors.Join(err, u.Store.WriteBehind(ctx, func(tx *db.Tx) error {
					prune(tx)
					return nil
				}))
			}
			return tasks.Result{}, err
		},
	}
}

// Freed is the Result of a sweep. It has no count of files, which would tell of the Vault and of Personal Spaces.
func Freed(bytes int64) tasks.Result {
	if bytes <= 0 {
		return tasks.Result{Message: "There was nothing to clear out."}
	}
	return tasks.Result{Message: "Freed " + disk.InWords(bytes) + "."}
}

// CompactTask gives the store's unused pages back to the disk, once they are a quarter of it.
func (u *Upkeep) CompactTask() tasks.Task {
	return tasks.Task{
		Key: "compact_store", Name: "Compact the data store", Schedule: tasks.Weekly(time.Sunday, 4, 30),
		Does: "Gives back the room that deleted records took, when there is much of it. Changes wait while it does.",
		Run: func(ctx context.Context) (tasks.Result, error) {
			before, unused, err := db.Size(u.Store.Read(ctx))
			// It is written to the temporary folder, which may be on the same disk, and from there through the log.
			needed := 2 * (before - unused)
			switch {
			case err != nil || unused < max(before/4, compactFrom):
				return tasks.Skip("Too little of it is unused: %s of %s.", disk.InWords(unused), disk.InWords(before)), err
			case disk.Lacks(u.DataDir, needed), disk.Lacks(os.TempDir(), needed/2):
				return tasks.Skip("It needs %s free in the data folder, and half of that in the temporary folder.", disk.InWords(needed)), nil
			}
			err = u.Store.Compact(ctx)
			after, _, failure := db.Size(u.Store.Read(ctx))
			return Freed(before - after), errors.Join(err, failure)
		},
	}
}

// CheckTask looks for damage while there are still backups from before it.
func (u *Upkeep) CheckTask() tasks.Task {
	return tasks.Task{
		Key: "check_store", Name: "Check the data store", Schedule: tasks.Weekly(time.Sunday, 4, 0), AlarmAfter: 1,
		Does: "Reads all of it, looking for damage such as a failing disk leaves.",
		Run: func(ctx context.Context) (tasks.Result, error) {
			faults, err := u.Store.Damage(ctx)
			if len(faults) > 0 {
				err = problem.Conflict("The data store is damaged. Run “alcove check” to see how, and restore a backup.")
			}
			return tasks.Result{Message: "No damage was found."}, err
		},
	}
}
