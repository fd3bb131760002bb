package upkeep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
)

// lowDisksKey names when each low disk became so, by its Path, so that a restart does not tell of it again.
const lowDisksKey = "low_disks"

// Disk is a file system that Alcove writes to.
type Disk struct {
	Path       string   `json:"path" doc:"The first of Alcove's folders on it."`
	Holds      []string `json:"holds" enum:"data,view,libraries" doc:"The data folder, View's own files, or managed folders."`
	FreeBytes  int64    `json:"free_bytes"`
	TotalBytes int64    `json:"total_bytes"`
	State      string   `json:"state" enum:"ok,low,full"`

	volume   string
	lowSince time.Time
}

func (d Disk) name() string {
	if slices.Contains(d.Holds, "data") {
		return "The data folder’s disk"
	}
	return "The disk that holds " + d.Path
}

func (d Disk) shortage() string {
	return fmt.Sprintf("%s has only %s free, of %s.", d.name(), disk.InWords(d.FreeBytes), disk.InWords(d.TotalBytes))
}

// measure leaves out a drive that is away or will not say, and read-only folders, which may well be full.
func (u *Upkeep) measure(folders []library.Folder) (all []Disk) {
	add := func(path, holds string) {
		space, err := disk.Measure(path)
		switch i := slices.IndexFunc(all, func(d Disk) bool { return d.volume == space.Volume }); {
		case err != nil:
		case i < 0:
			all = append(all, Disk{Path: path, Holds: []string{holds}, FreeBytes: space.Free, TotalBytes: space.Total, State: "ok", volume: space.Volume})
		case !slices.Contains(all[i].Holds, holds):
			all[i].Holds = append(all[i].Holds, holds)
		}
	}
	add(u.DataDir, "data")
	add(u.ViewRoot, "view")
	for _, folder := range folders {
		if folder.Managed && !folder.InVault && !folder.Offline && !folder.Removed {
			add(folder.Path, "libraries")
		}
	}
	return all
}

// isLow asks a fifth more of a disk that was low, so that one at the mark does not cross it again and again.
func (u *Upkeep) isLow(d Disk, was bool) bool {
	mark := min(u.LowDiskBytes, d.TotalBytes/10)
	if was {
		mark += mark / 5
	}
	return d.FreeBytes < mark
}

// MeasureDisks takes their room, and tells of those that have become low or are so no longer.
func (u *Upkeep) MeasureDisks(ctx context.Context) error {
	folders, err := library.Folders(u.Store.Read(ctx))
	kept, failure := db.Recall(u.Store.Read(ctx), lowDisksKey)
	was := map[string]time.Time{}
	if err = cmp.Or(err, failure, json.Unmarshal([]byte(cmp.Or(kept, "{}")), &was)); err != nil {
		return err
	}
	disks, low := u.measure(folders), map[string]time.Time{}
	for i, d := range disks {
		if since := was[d.Path]; u.isLow(d, !since.IsZero()) {
			low[d.Path] = cmp.Or(since, time.Now().UTC())
			disks[i].State, disks[i].lowSince = "low", low[d.Path]
		}
	}
	// A full disk has its own say.
	if u.disks.Store(&disks); maps.Equal(was, low) || u.Store.Full() {
		return nil
	}
	return u.Store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
		encoded, err := json.Marshal(low)
		db.Revise(tx, lowDisksKey, string(encoded))
		for _, d := range disks {
			if was[d.Path].IsZero() != low[d.Path].IsZero() {
				err = errors.Join(err, tellOf(tx, d))
			}
		}
		return err
	})
}

func tellOf(tx *db.Tx, d Disk) error {
	facts := map[string]any{"path": d.Path, "free_bytes": d.FreeBytes, "total_bytes": d.TotalBytes}
	entry := activity.Entry{Detail: fmt.Sprintf("%s of %s is free.", disk.InWords(d.FreeBytes), disk.InWords(d.TotalBytes)), Facts: facts}
	if d.State == "ok" {
		entry.Action, entry.Category, entry.Headline = "DiskRecovered", activity.System, d.name()+" is no longer low"
		activity.Record(tx, entry)
		healthChanged(tx, d.Path, "healthy")
		return nil
	}
	entry.Action, entry.Category, entry.Headline = "DiskLow", activity.Problem, d.name()+" is nearly full"
	activity.Record(tx, entry)
	healthChanged(tx, d.Path, "degraded")
	return notify.Raise(tx, notify.Message{Event: notify.DiskLow, About: d.Path, Body: d.shortage(), Payload: facts})
}

// knownDisks returns them as they were last measured, but for the data folder's, which is as it is now.
func (u *Upkeep) knownDisks() []Disk {
	disks := []Disk{}
	if measured := u.disks.Load(); measured != nil {
		disks = append(disks, *measured...)
	}
	if space, err := disk.Measure(u.DataDir); err == nil && len(disks) > 0 && disks[0].Path == u.DataDir {
		data := &disks[0]
		switch data.FreeBytes = space.Free; {
		case u.Store.Full():
			data.State = "full"
		case !u.isLow(*data, data.State == "low"):
			data.State = "ok"
		}
	}
	return disks
}

// DisksLow tells an administrator of the disks that are nearly full.
func (u *Upkeep) DisksLow(_ context.Context, call *access.Call) (n access.Notice, err error) {
	if n.Key = "disk-low"; !call.Administers() {
		return n, nil
	}
	for _, d := range u.knownDisks() {
		if d.State == "low" {
			n.About, n.Text = append(n.About, d.Path+" "+db.FormatTime(d.lowSince)), d.shortage()
		}
	}
	if len(n.About) > 1 {
		n.Text = fmt.Sprintf("%d disks are nearly full.", len(n.About))
	}
	return n, nil
}
