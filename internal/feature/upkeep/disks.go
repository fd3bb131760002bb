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
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
)

// lowDisksKey names when each low disk became so, by its Path, so that a restart does not tell of it again.
const lowDisksKey = "low_disks"

// Disk is a file system that Alcove writes to.
type Disk struct {
	Path       string   `json:"path" doc:"The first of Alcove's folders on it."`
	Holds      []string `json:"holds" enum:"data,view,libraries,import,backups" doc:"The data folder, View's own files, managed folders, the Import folder, or backups in a folder."`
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

// watchedFolder is one that Alcove writes to.
type watchedFolder struct{ path, holds string }

// watchedFolders leaves out those that are read-only, as the Vault's all are: they may well be full.
func (u *Upkeep) watchedFolders(read db.Reader) ([]watchedFolder, error) {
	others, err := db.Collect(read.Query(`
		SELECT path, 'libraries' FROM library_folders WHERE managed_since IS NOT NULL AND removed_at IS NULL AND offline_since IS NULL
		UNION ALL SELECT path, 'import' FROM import_folder
		UNION ALL SELECT path, 'backups' FROM backup_destinations WHERE kind = 'folder' AND enabled`),
		func(f *watchedFolder) []any { return []any{&f.path, &f.holds} })
	return append([]watchedFolder{{u.DataDir, "data"}, {u.ViewRoot, "view"}}, others...), err
}

// measure also returns the folders whose drive is away, or will not say.
func (u *Upkeep) measure(ctx context.Context, folders []watchedFolder) (all []Disk, silent []string) {
	for _, f := range folders {
		space, err := u.gauge.Measure(ctx, f.path)
		switch i := slices.IndexFunc(all, func(d Disk) bool { return d.volume == space.Volume }); {
		case err != nil:
			silent = append(silent, f.path)
		case i < 0:
			all = append(all, Disk{Path: f.path, Holds: []string{f.holds}, FreeBytes: space.Free, TotalBytes: space.Total, State: "ok", volume: space.Volume})
		case !slices.Contains(all[i].Holds, f.holds):
			all[i].Holds = append(all[i].Holds, f.holds)
		}
	}
	return all, silent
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
	folders, err := u.watchedFolders(u.Store.Read(ctx))
	kept, failure := db.Recall(u.Store.Read(ctx), lowDisksKey)
	was := map[string]time.Time{}
	if err = cmp.Or(err, failure, json.Unmarshal([]byte(cmp.Or(kept, "{}")), &was)); err != nil {
		return err
	}
	disks, silent := u.measure(ctx, folders)
	// One that is away stays as it was, so that a drive which is plugged in each night is not told of each night.
	low := maps.Clone(was)
	maps.DeleteFunc(low, func(path string, _ time.Time) bool { return !slices.Contains(silent, path) })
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
