package scan

import (
	"context"
	"net/http"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// AddRoutes adds the routes for folders and their scans, all for administrators.
func (s *Scanner) AddRoutes(r *access.Router) {
	op := func(route, id, summary string, status int) access.Operation {
		return access.Operation{Route: route, ID: id, Summary: summary, Status: status, Policy: access.Administrators}
	}
	access.Route(r, op("GET /api/v1/folders", "list-folders", "List the folders", 0), s.listFolders)
	access.Route(r, op("POST /api/v1/folders", "add-folder", "Add a folder and scan it", http.StatusCreated), s.addFolder)
	access.Action(r, op("DELETE /api/v1/folders/{id}", "remove-folder", "Take a folder's titles out of Alcove, touching no file", http.StatusAccepted), s.removeFolder)
	access.Action(r, op("PATCH /api/v1/folders/{id}", "change-folder", "Say whether a folder of videos suits children", 0), s.changeFolder)
	access.Route(r, op("GET /api/v1/folders/{id}/kind-change", "preview-kind-change", "Say what changing what a folder is would do", 0), previewKindChange)
	access.Route(r, op("POST /api/v1/folders/{id}/kind-change", "change-folder-kind", "Change what a folder is, touching no file", http.StatusAccepted), s.startKindChange)
	access.Route(r, op("GET /api/v1/server-folders", "browse-server", "Look for a folder on the server", 0), s.browseServer)
	access.Action(r, op("PATCH /api/v1/libraries/{id}", "rename-library", "Rename a library", 0), renameLibrary)
	access.Route(r, op("GET /api/v1/scan", "get-scan", "Get the progress of the scan", 0), s.getStatus)
	access.Action(r, op("POST /api/v1/scan", "start-scan", "Scan one folder, or all", http.StatusAccepted), s.startScan)
	access.Route(r, op("GET /api/v1/scan/problems", "list-problems", "List what could not be read", 0), listProblems)
	access.Route(r, op("GET /api/v1/scan/missing", "list-missing", "List the files that have gone and are waited for", 0), listMissing)
	access.Route(r, op("GET /api/v1/duplicates", "list-duplicates", "List the files that are exact copies", 0), listDuplicates)
	access.Route(r, op("GET /api/v1/tools", "list-tools", "List the optional programs", 0), listTools)
}

// ScanRequest names what to scan.
type ScanRequest struct { //nolint:revive // its name in the API
	FolderID *db.ID `json:"folder_id,omitempty" doc:"Every folder, when absent."`
}

func (s *Scanner) startScan(ctx context.Context, call *access.Call, in *struct{ Body *ScanRequest }) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		var job scanJob
		if in.Body != nil && in.Body.FolderID != nil {
			if err := tx.Query(`SELECT id FROM library_folders WHERE id = ?`, in.Body.FolderID).Scan(&job.Folder); err != nil {
				return err
			}
		}
		return s.queue.Enqueue(ctx, tx, job)
	})
}
