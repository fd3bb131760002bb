package sdk

// ActivityKind is what a line of a plugin's Activity tells of.
type ActivityKind string

// The kinds of activity.
const (
	// ActivityRun is for a run that changed something.
	ActivityRun     ActivityKind = "run"
	ActivityFailure ActivityKind = "failure"
	ActivitySkipped ActivityKind = "skipped"
	ActivityNote    ActivityKind = "note"
)

// Activity is a line in the list that administrators read. A hook's error is added to it without asking.
type Activity struct {
	Kind ActivityKind `json:"kind"`
	// Cause is needed for a failure or a skip.
	Cause Cause `json:"cause,omitempty"`
	// WorkID is the title concerned. Give it rather than naming the title in Summary.
	WorkID       string `json:"work_id,omitempty"`
	ItemsChanged int    `json:"items_changed,omitempty"`
	// Summary is one plain sentence.
	Summary string `json:"summary"`
	// Detail is a technical line. Keys and paths are taken out of it.
	Detail string `json:"detail,omitempty"`
}

// Report adds a line to the plugin's Activity.
func (h *Host) Report(a Activity) error { return h.Call("activity.report", a, nil) }
