package upkeep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// ServerStatus is how the server stands.
type ServerStatus struct {
	Version      string    `json:"version"`
	StartedAt    time.Time `json:"started_at"`
	TimeZone     string    `json:"time_zone" doc:"Of the clock that schedules go by, such as CET."`
	DataStore    DataStore `json:"data_store"`
	Disks        []Disk    `json:"disks"`
	TracesWrites bool      `json:"traces_writes"`
}

// DataStore describes the store by the last upgrade step that it has had.
type DataStore struct {
	Version    int       `json:"version"`
	Step       string    `json:"step"`
	UpgradedAt time.Time `json:"upgraded_at"`
	UpgradedBy string    `json:"upgraded_by" doc:"The version of Alcove that applied it."`
	StoreBytes int64     `json:"store_bytes"`
}

func describeStore(read db.Reader) (s DataStore, err error) {
	s.StoreBytes, _, err = db.Size(read)
	return s, cmp.Or(err, read.Query(`SELECT number, name, applied_at, engine_version FROM data_store_upgrades ORDER BY number DESC`).
		Scan(&s.Version, &s.Step, &s.UpgradedAt, &s.UpgradedBy))
}

func (u *Upkeep) getStatus(ctx context.Context, call *access.Call, _ *struct{}) (ServerStatus, error) {
	store, err := describeStore(call.Read(ctx))
	zone, _ := time.Now().Zone()
	return ServerStatus{Version: u.Version, StartedAt: u.startedAt, TimeZone: zone, DataStore: store, Disks: u.knownDisks(), TracesWrites: u.TracesWrites}, err
}

// What the last server to run left in storage_metadata.
const (
	servingKey = "serving"
	versionKey = "served_by"
)

// Started notes in the Activity log that the server has started, and how the last one ended.
func (u *Upkeep) Started(tx *db.Tx) error {
	serving, err := db.Recall(tx, servingKey)
	before, failure := db.Recall(tx, versionKey)
	store, fault := describeStore(tx)
	entry := activity.Entry{
		Action: "ServerStarted", Category: activity.System, Headline: "Alcove started", Detail: "Version " + u.Version + ".",
		Facts: map[string]any{"version": u.Version, "data_store_version": store.Version, "stopped_cleanly": serving != "yes"},
	}
	if before != "" && before != u.Version {
		entry.Detail = fmt.Sprintf("Version %s, in place of %s. The data store is at version %d.", u.Version, before, store.Version)
	}
	if serving == "yes" {
		entry.Detail += " It had not been stopped properly, so unfinished work is being done again."
	}
	activity.Record(tx, entry)
	db.Revise(tx, servingKey, "yes")
	db.Revise(tx, versionKey, u.Version)
	return cmp.Or(err, failure, fault)
}

// Stopped is the last thing that a server writes.
func Stopped(tx *db.Tx) error {
	activity.Record(tx, activity.Entry{Action: "ServerStopped", Category: activity.System, Headline: "Alcove stopped"})
	db.Revise(tx, servingKey, "no")
	return nil
}

// LookForTools tells of a program that has gone or that files have begun to wait for, and of its coming.
// One that was never there, and that nothing waits for, is no news.
func (u *Upkeep) LookForTools(ctx context.Context) error {
	waiting, err := u.WaitingForTools(ctx)
	if err != nil {
		return err
	}
	for _, tool := range tools.All() {
		key := "tool:" + tool.Name
		was, err := db.Recall(u.Store.Read(ctx), key)
		now := "absent"
		switch {
		case err != nil:
			return err
		case tool.Installed():
			now = "installed"
		case waiting[tool.Name] > 0 || slices.Contains([]string{"installed", "missed"}, was):
			now = "missed"
		}
		if now == was {
			continue
		}
		err = u.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			db.Revise(tx, key, now)
			facts := map[string]string{"tool": tool.Name}
			if now == "installed" && was != "" {
				activity.Record(tx, activity.Entry{Action: "ToolFound", Category: activity.System, Headline: tool.Name + " is installed", Detail: tool.Purpose, Facts: facts})
			}
			if now != "missed" {
				return nil
			}
			activity.Record(tx, activity.Entry{Action: "ToolMissing", Category: activity.Problem, Headline: tool.Name + " is missing", Detail: tool.Purpose, Facts: facts})
			return notify.Raise(tx, notify.Message{Event: notify.ToolMissing, About: tool.Name, Body: tool.Name + " is not installed. " + tool.Purpose, Payload: facts})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
