package apptest

import (
	"net/http"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// SwitchOnWriteBack does so for every library.
func (a *Alcove) SwitchOnWriteBack() {
	a.t.Helper()
	libraries, err := db.Column[db.ID](a.Store.Read(a.t.Context()).Query(`SELECT id FROM libraries`))
	Must(a.t, err)
	for _, id := range libraries {
		a.Act(http.MethodPut, "libraries/"+id.String()+"/write-back", Body{"enabled": true})
	}
}

// WriteNow asks for a run of write-back, and works it off.
func (a *Alcove) WriteNow() {
	a.t.Helper()
	a.Expect(http.StatusOK, http.MethodPost, "/api/v1/write-back/runs", nil)
	a.Work()
}
