package app_test

import (
	"net/http"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/backups"
)

// addBackup gives the walk a backup to download, and a restore to ask after. Nothing is serving, so that is never carried out.
func (w *walk) addBackup() {
	_, err := w.a.Tasks.Perform(w.t.Context(), backups.BackUpTask)
	apptest.Must(w.t, err)
	name := apptest.Items[backups.StoredBackup](w.a.Client, "backups")[0].Name
	ticket := apptest.Ask[backups.RestoreProgress](w.a.Client, http.StatusAccepted, http.MethodPost, "restores", backups.RestoreRequest{Name: name}).Ticket
	w.requests = append(w.requests,
		request{route: "GET /stream/backups/{backup}", method: http.MethodGet, target: "/stream/backups/" + name},
		request{route: "GET /api/v1/restore-progress", method: http.MethodGet, target: "/api/v1/restore-progress?ticket=" + ticket})
}
