package sdk

import "time"

// Task is work that a plugin does by itself. Administrators see its history, and can run it at any time.
// With a schedule it needs ScheduledWork. Without one it runs only when it is asked for.
type Task struct {
	Key  string `json:"key"`
	Name string `json:"name"`
	// Description is a sentence that says what it does.
	Description string `json:"description,omitempty"`
	// EveryMinutes, which is at least 5, runs it once the plugin is on, and again that long after each start.
	EveryMinutes int `json:"every_minutes,omitempty"`
	// DailyAt runs it at a time such as 03:30, by the server's clock.
	DailyAt string `json:"daily_at,omitempty"`
}

// TaskRequest names the Task to run.
type TaskRequest struct {
	Key string `json:"key"`
}

// TaskResult is what a run came to.
type TaskResult struct {
	// ItemsChanged adds a line to the plugin's Activity, unless it is zero.
	ItemsChanged int `json:"items_changed,omitempty"`
}

// TaskStart asks for a run of a Task.
type TaskStart struct {
	Key          string `json:"key"`
	AfterSeconds int    `json:"after_seconds,omitempty"`
}

// StartTask has one of the plugin's tasks run in the background, after up to 30 days, even if Alcove restarts meanwhile.
// It needs BackgroundWork. Asking for one that is waiting makes one run, at the earlier time.
// A task may ask for itself, and so do long work in pieces, whose starts are at least ten seconds apart.
func (h *Host) StartTask(key string, after time.Duration) error {
	return h.Call("tasks.start", TaskStart{key, int(after.Seconds())}, nil)
}
