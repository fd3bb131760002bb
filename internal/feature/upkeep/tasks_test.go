package upkeep_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/feature/upkeep"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

func perform(t *testing.T, a *apptest.Alcove, key string) tasks.TaskRun {
	t.Helper()
	run, err := a.Tasks.Perform(t.Context(), key)
	apptest.Must(t, err)
	return run
}

func choreOutcomes(a *apptest.Alcove) (all []tasks.Outcome) {
	for _, run := range apptest.Items[tasks.TaskRun](a.Client, "system/scheduled-tasks/chore/runs") {
		all = append(all, run.Outcome)
	}
	return all
}

func noticeOf(c *apptest.Client, key string) string {
	for _, notice := range apptest.Items[access.Notice](c, "notices") {
		if notice.Key == key {
			return notice.Text
		}
	}
	return ""
}

// These share a store, which takes longer to make than any of them.
func TestTasks(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	aMissedRunIsMadeUpOnceAndRunNowQueuesOne(t, a)
	whatGrowsIsPruned(t, a)
	sweepsTakeWhatIsOrphanedOrOldAndSayHowMuch(t, a)
	theStoreIsCompactedWhenWorthItAndCheckedForDamage(t, a)
}

func aMissedRunIsMadeUpOnceAndRunNowQueuesOne(t *testing.T, a *apptest.Alcove) {
	queuedAt := func(now time.Time) int {
		apptest.Must(t, a.Tasks.QueueDue(t.Context(), now))
		return len(a.Strings(`SELECT 1 FROM river_job WHERE args ->> 'key' = 'prune_records'`))
	}
	apptest.Equal(t, "queued when it is new", queuedAt(time.Now().AddDate(0, 0, -5)), 0)
	apptest.Equal(t, "queued after five days off, twice", [2]int{queuedAt(time.Now()), queuedAt(time.Now())}, [2]int{1, 1})
	a.Exec(`DELETE FROM river_job`)
	ran := perform(t, a, "prune_records")
	apptest.Equal(t, "queued once it has run", queuedAt(ran.StartedAt), 0)

	for range 2 {
		a.Act(http.MethodPost, "system/scheduled-tasks/prune_records/runs", nil)
	}
	apptest.Equal(t, "queued by hand", queuedAt(ran.StartedAt), 1)
	listed := apptest.Items[tasks.ScheduledTask](a.Client, "system/scheduled-tasks")
	task := listed[slices.IndexFunc(listed, func(t tasks.ScheduledTask) bool { return t.Key == "prune_records" })]
	apptest.Equal(t, "as it is listed", []any{task.State, task.Schedule, task.LastRun.ID}, []any{"waiting", "Every day at 03:00", ran.ID})
	a.Refused(http.StatusNotFound, "nothing here", http.MethodPost, "system/scheduled-tasks/none/runs", nil)
	a.Member("Kit").Refused(http.StatusForbidden, "administrator", http.MethodPost, "system/scheduled-tasks/prune_records/runs", nil)
}

func TestAFailingTaskRaisesTheBannerAndThenOneNotification(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	var work func() error
	a.Tasks.Add(tasks.Task{Key: "chore", Name: "Chore", Run: func(context.Context) (tasks.Result, error) { return tasks.Result{}, work() }})
	admin, notified := a.SignIn(a.Profile), func() []string {
		return a.Strings(`SELECT body || occurrence_count FROM notifications WHERE event_id = 'task.failing'`)
	}

	future := time.Now().AddDate(9, 0, 0) // under a clock that was wrong
	a.Exec(`INSERT INTO scheduled_task_runs (id, task_key, started_at, outcome) VALUES (?, 'chore', ?, 'succeeded')`, db.FirstIDAt(future), future)
	work = func() error { return errors.New("/a/private/path") }
	apptest.Equal(t, "an error that is not for people", perform(t, a, "chore").Message, "Something went wrong. The server's log says what.")
	apptest.Equal(t, "the banner", noticeOf(admin, "tasks-failing"), "The task “Chore” failed when it last ran.")
	apptest.Equal(t, "a member's", noticeOf(a.Member("Kit"), "tasks-failing"), "")
	admin.Act(http.MethodDelete, "notices/tasks-failing", nil)
	work = func() error { panic("invented") }
	perform(t, a, "chore")
	apptest.Equal(t, "once dismissed, and notifications so far", []any{noticeOf(admin, "tasks-failing"), len(notified())}, []any{"", 0})
	work = func() error { return problem.Conflict("The shelf is stuck.") }
	perform(t, a, "chore")
	perform(t, a, "chore")
	apptest.Equal(t, "after four", notified(), []string{"The task “Chore” is failing. The shelf is stuck.1"})

	work = func() error { return nil }
	perform(t, a, "chore")
	work = func() error { return problem.Conflict("Stuck again.") }
	perform(t, a, "chore")
	apptest.Equal(t, "a new failure brings it back", noticeOf(admin, "tasks-failing") != "", true)
	first := apptest.Get[httpx.Page[tasks.TaskRun]](a.Client, "system/scheduled-tasks/chore/runs?limit=1")
	rest := apptest.Items[tasks.TaskRun](a.Client, "system/scheduled-tasks/chore/runs?cursor="+*first.NextCursor)
	apptest.Equal(t, "the history, in pages", []any{first.Items[0].Message, rest[0].Outcome, len(rest)}, []any{"Stuck again.", tasks.Succeeded, 5})

	work = func() error { return sqlite3.FULL }
	for range 3 {
		_, err := a.Tasks.Perform(t.Context(), "chore")
		apptest.Equal(t, "one that was cut short is to be done again", db.IsFull(err), true)
	}
	apptest.Equal(t, "but not for ever", perform(t, a, "chore").Message, "It was cut short 3 times running, so it waits for its next time.")
	work = func() error { return nil }
	apptest.Equal(t, "its next time", perform(t, a, "chore").Outcome, tasks.Succeeded)
}

func whatGrowsIsPruned(t *testing.T, a *apptest.Alcove) {
	source := a.KeepFiles(a.Profile, nil)
	for _, at := range []time.Time{time.Now().AddDate(-1, 0, -1), time.Now()} {
		id := db.FirstIDAt(at)
		a.Exec(`INSERT INTO system_activity (occurred_at, action_type, category, collection_name) VALUES (?, 'Invented', 'system', '')`, at)
		a.Exec(`INSERT INTO transaction_log (table_name, row_id, operation, created_at) VALUES ('works', '', 'INSERT', ?)`, at)
		a.Exec(`INSERT INTO view_space_notices VALUES (?, ?, 'pin', 'Kit', ?)`, id, a.Profile, at)
		a.Exec(`INSERT INTO view_tidy_moves VALUES (?1, ?2, ?1, 'a', 'b', 'moved')`, id, source.ID)
		a.Exec(`INSERT INTO api_keys (id, profile_id, key_hash, label, role, created_at, revoked_at) VALUES (?1, ?2, ?1, 'Old', 'consumer', ?3, ?3)`, id, a.Profile, at)
		a.Exec(`INSERT INTO scheduled_task_runs (id, task_key, started_at, outcome) VALUES (?, 'done_away_with', ?, 'succeeded')`, id, at)
	}
	a.Exec(`INSERT INTO tags VALUES (?, 'Unused', 'unused', ?)`, db.NewID(), time.Now())
	a.Exec(`
		WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 600)
		INSERT INTO scheduled_task_runs (id, task_key, started_at, outcome) SELECT randomblob(16), 'prune_records', ?, 'succeeded' FROM n`, time.Now().Add(-time.Hour))
	snapshots := filepath.Join(a.DataDir, "database", "snapshots")
	for _, step := range []string{"0009", "0010", "0011", "0012"} {
		a.Write(filepath.Join(snapshots, "step-"+step+".db"), nil)
	}

	apptest.Equal(t, "the run", perform(t, a, "prune_records").Outcome, tasks.Succeeded)
	for table, want := range map[string]int{
		"system_activity": 1, "transaction_log": 1, "view_space_notices": 1, "view_tidy_moves": 1, "api_keys WHERE label = 'Old'": 1, "tags": 0, "scheduled_task_runs": 500,
	} {
		apptest.Equal(t, "rows of "+table, len(a.Strings(`SELECT 1 FROM `+table)), want)
	}
	kept, err := os.ReadDir(snapshots)
	apptest.Must(t, err)
	apptest.Equal(t, "the snapshots, and the oldest", []any{len(kept), kept[0].Name()}, []any{3, "step-0010.db"})
}

func sweepsTakeWhatIsOrphanedOrOldAndSayHowMuch(t *testing.T, a *apptest.Alcove) {
	a.Write("Books/Ash.epub", apptest.Novel("Ada Marsh", "Ash"))
	a.Scan()
	cover, gone := a.Find("book", "Ash").ArtworkID.String(), db.NewID().String()
	stays := map[string]bool{
		"cache/artwork/00/" + cover + "-small.jpg": true, "cache/artwork/00/" + cover + "-large.jpg": false, "cache/artwork/00/" + gone + "-small.jpg": false,
		"cache/artwork/notes.txt": true, "artwork/ab/abandoned": false, "cache/view/00/" + gone + "-1-small.jpg": false,
		"cache/converted/unplayed": false, "cache/converted/played": true, "cache/pdf/older/compiled": false,
	}
	for name := range stays {
		a.Write(filepath.Join(a.DataDir, name), make([]byte, 1000)) // dated years ago
	}
	apptest.Must(t, os.Chtimes(filepath.Join(a.DataDir, "cache/converted/played"), time.Time{}, time.Now()))
	apptest.Equal(t, "what they say",
		[]string{perform(t, a, "sweep_artwork").Message, perform(t, a, "sweep_caches").Message, perform(t, a, "sweep_caches").Message},
		[]string{"Freed 3 kB.", "Freed 3 kB.", "There was nothing to clear out."})
	for name, want := range stays {
		_, err := os.Stat(filepath.Join(a.DataDir, name))
		apptest.Equal(t, name+" is there", err == nil, want)
	}
}

func theStoreIsCompactedWhenWorthItAndCheckedForDamage(t *testing.T, a *apptest.Alcove) {
	size := func() int64 { return apptest.Get[upkeep.ServerStatus](a.Client, "system/status").DataStore.StoreBytes }
	apptest.Equal(t, "with nothing unused", perform(t, a, "compact_store").Outcome, tasks.Skipped)
	sound := size()
	a.Exec(`INSERT INTO storage_metadata VALUES ('padding', hex(zeroblob(5000000)))`)
	a.Exec(`DELETE FROM storage_metadata WHERE key = 'padding'`)
	run := perform(t, a, "compact_store")
	apptest.Equal(t, run.Message, []bool{strings.HasPrefix(run.Message, "Freed 10"), size() < sound+1e6}, []bool{true, true})

	apptest.Equal(t, "a sound store", perform(t, a, "check_store").Outcome, tasks.Succeeded)
	_, err := a.Store.Pool().Exec(`
		PRAGMA foreign_keys = OFF; INSERT INTO profile_given_pins VALUES (randomblob(16)); PRAGMA foreign_keys = ON`)
	apptest.Must(t, err)
	apptest.Equal(t, "a damaged one", perform(t, a, "check_store").Outcome, tasks.Failed)
	apptest.Equal(t, "told at once", a.Strings(`SELECT event_id FROM notifications`), []string{"task.failing"})
	a.Exec(`DELETE FROM profile_given_pins`)
}
