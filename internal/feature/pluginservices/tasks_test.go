package pluginservices_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

func TestTasks(t *testing.T) {
	t.Parallel()
	var ran notes[string]
	var during func(*sdk.Host) error
	worker := &puppet{id: "org.example.worker"}
	p := worker.plugin(sdk.ScheduledWork, sdk.BackgroundWork, sdk.MediaRead)
	p.Manifest.Tasks = []sdk.Task{{Key: "often", Name: "Often", EveryMinutes: 60}, {Key: "nightly", Name: "Nightly", DailyAt: "03:30"}, {Key: "asked", Name: "Asked"}}
	p.RunTask = func(h *sdk.Host, task sdk.TaskRequest) (sdk.TaskResult, error) {
		if ran.add(task.Key); during != nil {
			return sdk.TaskResult{}, during(h)
		}
		return sdk.TaskResult{ItemsChanged: 3}, nil
	}
	a := apptest.New(t, apptest.WithPlugins(p))
	const asked = "system/scheduled-tasks/plugin:org.example.worker:asked/runs"
	listed := func() (all []string) {
		for _, task := range apptest.Items[tasks.ScheduledTask](a.Client, "system/scheduled-tasks") {
			if task.PluginID == worker.id {
				all = append(all, task.Name+", "+task.Schedule+", "+task.State)
			}
		}
		return all
	}
	runs := func() []string { workOff(t, a); return ran.take() }
	runsAfter := func(wait time.Duration) []string {
		apptest.Must(t, a.Tasks.QueueDue(t.Context(), time.Now().Add(wait)))
		return runs()
	}
	last := func() string {
		run := apptest.Items[tasks.TaskRun](a.Client, asked)[0]
		return fmt.Sprint(run.Outcome, ": ", run.Message)
	}
	runNow := func() string {
		apptest.Later()
		a.Act(http.MethodPost, asked, nil)
		a.Act(http.MethodPost, asked, nil)
		apptest.Equal(t, "asked for twice", runs(), []string{"asked"})
		return last()
	}

	apptest.Equal(t, "while it is off", append(listed(), runsAfter(0)...), nil)
	a.StartPlugin(worker.id)
	apptest.Equal(t, "at once", runs(), []string{"often"})
	apptest.Equal(t, "the list", listed(), []string{
		"org.example.worker: Asked, Only when asked, idle", "org.example.worker: Nightly, Every day at 03:30, idle", "org.example.worker: Often, Every hour, idle",
	})
	apptest.Equal(t, "the history", a.Strings(`SELECT concat_ws(' ', plugin_id, outcome, items_processed) FROM scheduled_task_runs`), []string{"org.example.worker succeeded 3"})
	apptest.Equal(t, "its Activity", a.PluginActivity(worker.id), []string{"run"})
	apptest.Equal(t, "events", a.Strings(`SELECT concat_ws(' ', event_type, payload ->> 'plugin_id', payload ->> 'outcome') FROM application_events WHERE event_type LIKE 'plugin.job%'`),
		[]string{"plugin.job_started org.example.worker", "plugin.job_completed org.example.worker succeeded"})
	apptest.Equal(t, "straight after", runsAfter(0), nil)
	apptest.Equal(t, "a day on", runsAfter(25*time.Hour), []string{"nightly", "often"})

	worker.do(t, a, db.ID{}, func(h *sdk.Host) { succeeds(t, h.StartTask("asked", time.Hour)) })
	apptest.Equal(t, "before its time", runs(), nil)
	worker.do(t, a, db.ID{}, func(h *sdk.Host) {
		if succeeds(t, h.StartTask("asked", 0), h.StartTask("asked", time.Hour)); h.StartTask("unknown", 0) == nil {
			t.Error("a task that is not in the manifest was taken")
		}
	})
	during = func(h *sdk.Host) error { return h.StartTask("asked", 0) }
	apptest.Equal(t, "one that asks for itself, which must rest", runs(), []string{"asked"})
	during = nil
	a.Exec(`UPDATE plugin_task_queue SET due_at = ?`, time.Now())
	apptest.Equal(t, "once it has", runs(), []string{"asked"})

	apptest.Equal(t, "run now", runNow(), "succeeded: It changed 3 items.")
	during = func(*sdk.Host) error { return sdk.Fail(sdk.ServiceUnreachable, "its own words") }
	apptest.Equal(t, "failing", runNow(), "failed: Its service could not be reached. The plugin's Activity says more.")
	during = func(*sdk.Host) error { return sdk.Fail(sdk.LocalAIOff, "its own words") }
	apptest.Equal(t, "with nothing to work with", runNow(), "skipped: Local AI is off.")

	ctx, stop := context.WithCancel(t.Context())
	during = func(*sdk.Host) error { stop(); return nil } //nolint:unparam // the others fail
	a.Act(http.MethodPost, asked, nil)
	if err := a.PluginServices.WorkOff(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("being stopped gave %v", err)
	}
	during = nil
	a.ChangePlugin(worker.id, plugin.Change{UsesVault: new(true)})
	apptest.Equal(t, "cut short, and made again", runs(), []string{"asked", "asked"})
	apptest.Equal(t, "a count that may be of the Vault", last(), "succeeded: ")

	a.Act(http.MethodPost, asked, nil)
	switchOff(a, worker.id)
	a.Change(func(tx *db.Tx) error { a.Tasks.Prune(tx); return nil })
	a.StartPlugin(worker.id)
	apptest.Equal(t, "what was waiting when it was switched off", runs(), nil)
	apptest.Equal(t, "its history, after a clear-out while it was off", last(), "succeeded: ")

	a.Exec(`UPDATE plugins SET code_sha256 = 'as if installed' WHERE id = ?`, worker.id)
	apptest.Must(t, a.Plugins.Remove(t.Context(), worker.id, plugin.Removal{}))
	apptest.Equal(t, "once removed", a.Strings(`
		SELECT task_key FROM scheduled_task_runs UNION ALL SELECT key FROM storage_metadata WHERE instr(key, 'worker')`), []string{})
}
