package jobs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"

	"github.com/alcove-library/alcove/internal/platform/db"
)

const lookEvery = 250 * time.Millisecond

// watchedDriver is River's for SQLite, with a lookout in place of its table of notifications.
type watchedDriver struct {
	*riversqlite.Driver
	store *db.Store
}

func (watchedDriver) SupportsListenNotify() bool { return false }

func (d watchedDriver) GetListener(*riverdriver.GetListenenerParams) riverdriver.Listener {
	return &lookout{store: d.store}
}

// lookout wakes the lanes that have work. It finds them all with one read, where
// each lane would take the writer to ask for itself, and it sees what another process enqueued.
type lookout struct {
	store *db.Store
	// waiting holds the lanes that it has found and not yet told of.
	waiting []string
}

func (l *lookout) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	for len(l.waiting) == 0 {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(lookEvery):
		}
		var err error
		l.waiting, err = db.Column[string](l.store.Read(context.WithoutCancel(ctx)).Query(`SELECT DISTINCT queue FROM river_job WHERE state = 'available'`))
		if err != nil {
			return nil, err
		}
		if l.store.Full() {
			l.waiting = slices.DeleteFunc(l.waiting, func(lane string) bool { return !Lane(lane).worksWhenFull() })
		}
	}
	lane := l.waiting[0]
	l.waiting = l.waiting[1:]
	return &riverdriver.Notification{Topic: "river_insert", Payload: fmt.Sprintf(`{"queue":%q}`, lane)}, nil
}

// It has no connection of its own to look after.

func (*lookout) Connect(context.Context) error          { return nil }
func (*lookout) Ping(context.Context) error             { return nil }
func (*lookout) Close(context.Context) error            { return nil }
func (*lookout) Listen(context.Context, string) error   { return nil }
func (*lookout) Unlisten(context.Context, string) error { return nil }
func (*lookout) Schema() string                         { return "" }
func (*lookout) SetAfterConnectExec(string)             {}
