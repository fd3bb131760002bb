package scan

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// Counts is what became of the media files in a scan.
type Counts struct {
	Added     int64 `json:"added"`
	Changed   int64 `json:"changed"`
	Moved     int64 `json:"moved"`
	Unchanged int64 `json:"unchanged"`
	Missing   int64 `json:"missing"`
	Failed    int64 `json:"failed"`
}

type counters struct {
	found, done                                       atomic.Int64
	added, changed, moved, unchanged, missing, failed atomic.Int64
}

func (c *counters) snapshot() (counts Counts) {
	c.addTo(&counts)
	return counts
}

func (c *counters) addTo(counts *Counts) {
	counts.Added += c.added.Load()
	counts.Changed += c.changed.Load()
	counts.Moved += c.moved.Load()
	counts.Unchanged += c.unchanged.Load()
	counts.Missing += c.missing.Load()
	counts.Failed += c.failed.Load()
}

type whereabouts struct {
	folder db.ID
	path   string
}

// ScanStatus is the progress of the scan that is running, or the last one's result.
type ScanStatus struct { //nolint:revive // its name in the API
	Running  bool    `json:"running" doc:"Or about to."`
	Paused   bool    `json:"paused" doc:"It waits for room on the data folder's disk."`
	Walking  bool    `json:"walking" doc:"Files are still being found."`
	FolderID *db.ID  `json:"folder_id" nullable:"true"`
	Path     *string `json:"path" doc:"The folder being read."`
	Found    int64   `json:"found"`
	Done     int64   `json:"done"`
	Counts
}

// Status returns the progress of the latest scan, over all its folders but the Vault's.
func (s *Scanner) Status() ScanStatus { return s.shown.Load().status(outsideVault) }

func outsideVault(f library.Folder) bool { return !f.InVault }

// status sums up the folders that visible lets through.
func (r *run) status(visible func(library.Folder) bool) (status ScanStatus) {
	if r == nil {
		return status
	}
	for _, f := range r.folders {
		if !visible(f.Folder) {
			continue
		}
		status.Running, status.Walking = r.running.Load(), r.running.Load() && r.walking.Load()
		status.Found += f.counts.found.Load()
		status.Done += f.counts.done.Load()
		f.counts.addTo(&status.Counts)
		if at := r.reading.Load(); status.Running && at != nil && at.folder == f.ID {
			status.FolderID, status.Path = &at.folder, &at.path
		}
	}
	return status
}

// pending reports whether a scan or a removal that may concern a folder that read sees is running or about to.
func pending(read db.Reader) (bool, error) {
	return read.Query(`
		SELECT 1 FROM river_job WHERE state IN ('available', 'running') AND queue = ?
			AND (args ->> 'folder' IS NULL OR unhex(args ->> 'folder', '-') IN (SELECT id FROM library_folders))`, jobs.Scanning).Exists()
}

func (s *Scanner) getStatus(ctx context.Context, call *access.Call, _ *struct{}) (ScanStatus, error) {
	folders, err := library.Folders(call.Read(ctx))
	if err != nil {
		return ScanStatus{}, err
	}
	// Asked first, so that a scan that ends between the two is not reported as yet to start.
	queued, err := pending(call.Read(ctx))
	status := s.shown.Load().status(func(scanned library.Folder) bool {
		return slices.ContainsFunc(folders, func(f library.Folder) bool { return f.ID == scanned.ID })
	})
	if queued && !status.Running {
		status = ScanStatus{Running: true, Walking: true}
	}
	status.Paused = status.Running && s.store.Full()
	return status, err
}
