package upkeep

import (
	"context"
	"errors"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
)

const whileFull = "Browsing and playing still work, but changes may not be saved, and scans and lookups wait until there is room."

// roomWatch tells of the data folder's disk filling up and having room again. It keeps
// what it has still to tell in memory, since there may be no room to write it.
type roomWatch struct {
	*Upkeep
	since        time.Time
	logged, told bool
}

func (w *roomWatch) look(ctx context.Context) error {
	if w.since.IsZero() {
		w.since = w.Store.FullSince() // a write may have failed since the last look, and there be room again already
	}
	w.Store.LookForRoom()
	full := w.Store.Full()
	if w.since.IsZero() {
		w.since = w.Store.FullSince()
	}
	if w.since.IsZero() || (full && w.told) {
		return nil
	}
	if !w.logged {
		w.logged = true
		w.Log.Error("the data folder's disk is full; Alcove serves on, and its background work waits until there is room", "folder", w.DataDir)
	}
	err := w.Store.Write(ctx, "", func(tx *db.Tx) (err error) {
		if !w.told {
			err = w.tellFull(tx)
		}
		if full {
			return err
		}
		activity.Record(tx, activity.Entry{
			Action: "DiskRecovered", Category: activity.System, Headline: "The data folder’s disk has room again", Detail: "The work that was waiting has carried on.",
		})
		healthChanged(tx, w.DataDir, "healthy")
		return errors.Join(err, w.RoomAgain(ctx, tx))
	})
	if w.told = w.told || err == nil; err == nil && !full {
		w.Log.Info("the data folder's disk has room again")
		*w = roomWatch{Upkeep: w.Upkeep}
	}
	return err
}

func (w *roomWatch) tellFull(tx *db.Tx) error {
	const headline = "The data folder’s disk is full"
	activity.Record(tx, activity.Entry{Action: "DiskFull", Category: activity.Problem, At: w.since, Headline: headline, Detail: whileFull})
	healthChanged(tx, w.DataDir, "unavailable")
	return notify.Raise(tx, notify.Message{Event: notify.DiskLow, About: w.DataDir, Body: headline + ". " + whileFull})
}

func healthChanged(tx *db.Tx, path, status string) {
	events.Append(tx, "system.health_changed", events.Server(tx), events.Audience{}, map[string]string{"check": "disk", "path": path, "status": status})
}

// DiskFull tells an administrator that the data folder has no room. It needs none to do so.
func (u *Upkeep) DiskFull(_ context.Context, call *access.Call) (n access.Notice, err error) {
	n.Key, n.Text = "disk-full", "The data folder’s disk is full, so changes may not be saved."
	if since := u.Store.FullSince(); !since.IsZero() && call.Administers() {
		n.About = []string{db.FormatTime(since)}
	}
	return n, nil
}
