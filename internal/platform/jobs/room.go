package jobs

import (
	"context"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
)

const (
	// waitsForRoom is how often one attempt waits. A job that fills the disk each time needs more room than there is.
	waitsForRoom = 3
	// strandedAfter is far longer than River takes to record a start or an end.
	strandedAfter = 5 * time.Second
)

// worksWhenFull is true of the lanes that someone is waiting for, or that may make room. The others start nothing until there is some.
func (l Lane) worksWhenFull() bool {
	return slices.Contains([]Lane{Messages, Upkeep, Filing}, l)
}

// outlastingFullDisk does work, and if the store's disk fills up under it, does it again once there is room.
func (q *Queue) outlastingFullDisk(ctx context.Context, work func() error) error {
	for waits := 0; ; waits++ {
		err := work()
		if waits == waitsForRoom || !q.store.Full() || (!db.IsFull(err) && !disk.IsFull(err)) {
			return err
		}
		for q.store.Full() {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(lookEvery):
			}
		}
	}
}

// freeStranded queues again, until ctx ends, the jobs whose end River gave up recording. They would be running for ever.
func (q *Queue) freeStranded(ctx context.Context) {
	var suspects []int64
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(q.strandedAfter):
		}
		// After a failure of either, there is the next look.
		idle, _ := db.Column[int64](q.store.Read(ctx).Query(`SELECT id FROM river_job WHERE state = 'running'`))
		idle = slices.DeleteFunc(idle, func(id int64) bool {
			_, working := q.working.Load(id)
			return working
		})
		stranded := slices.DeleteFunc(suspects, func(id int64) bool { return !slices.Contains(idle, id) })
		if suspects = idle; len(stranded) > 0 && !q.store.Full() {
			_ = q.store.WriteBehind(ctx, func(tx *db.Tx) error {
				tx.Exec(`
					UPDATE river_job SET state = 'available', attempt = max(attempt - 1, 0)
					WHERE state = 'running' AND id IN (SELECT value FROM json_each(?))`, db.JSON(stranded))
				return nil
			})
		}
	}
}
