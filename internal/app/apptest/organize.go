package apptest

import (
	"net/http"

	"github.com/alcove-library/alcove/internal/feature/organize"
)

// Preview works out how a managed folder would be organised.
func (a *Alcove) Preview(folder string) organize.OrganiseRun {
	a.t.Helper()
	var body Body
	for _, mode := range Items[organize.FolderMode](a.Client, "organise/folders") {
		if mode.Path == a.Path(folder) {
			body = Body{"folder_id": mode.ID}
		}
	}
	run := Ask[organize.OrganiseRun](a.Client, http.StatusCreated, http.MethodPost, "organise/runs", body)
	a.Work()
	return a.RunNow(run)
}

// Organise previews a managed folder, and makes the moves.
func (a *Alcove) Organise(folder string) organize.OrganiseRun {
	a.t.Helper()
	run := a.Preview(folder)
	a.Act(http.MethodPost, "organise/runs/"+run.ID.String()+"/start", nil)
	a.Work()
	return a.RunNow(run)
}

// Undo asks for a run to be undone, and leaves the work to be done.
func (a *Alcove) Undo(run organize.OrganiseRun) organize.OrganiseRun {
	a.t.Helper()
	return Ask[organize.OrganiseRun](a.Client, http.StatusCreated, http.MethodPost, "organise/runs/"+run.ID.String()+"/undo", nil)
}

// RunNow returns a run as it stands.
func (a *Alcove) RunNow(run organize.OrganiseRun) organize.OrganiseRun {
	a.t.Helper()
	return Get[organize.OrganiseRun](a.Client, "organise/runs/"+run.ID.String())
}
