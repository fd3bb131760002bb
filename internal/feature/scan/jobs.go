package scan

import (
	"context"
	"errors"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// scanJob scans one folder, or all if Folder is nil.
type scanJob struct {
	Folder *db.ID `json:"folder,omitempty"`
}

func (scanJob) Kind() string    { return "scan" }
func (scanJob) Lane() jobs.Lane { return jobs.Scanning }

type forgetRemovedJob struct{}

func (forgetRemovedJob) Kind() string    { return "forget_removed_folders" }
func (forgetRemovedJob) Lane() jobs.Lane { return jobs.Scanning }

// HandleJobs gives the queue the scanner's handlers. report is told of each scan.
func (s *Scanner) HandleJobs(report func(Result)) {
	jobs.Handle(s.queue, func(ctx context.Context, job scanJob) error {
		var folder db.ID
		if job.Folder != nil {
			folder = *job.Folder
		}
		result, err := s.Scan(ctx, folder)
		if err != nil {
			return err
		}
		if report(result); job.Folder != nil {
			return nil
		}
		// Only now that every folder has been looked at: the server may have been off for months.
		return s.ForgetMissing(ctx, time.Now())
	})
	jobs.Handle(s.queue, func(ctx context.Context, _ forgetRemovedJob) error { return s.ForgetRemovedFolders(ctx) })
	jobs.Handle(s.queue, s.fingerprintFiles)
	jobs.Handle(s.queue, s.changeKind)
}

// RequestAll queues a scan of every folder, as part of another change.
func (s *Scanner) RequestAll(ctx context.Context, tx *db.Tx) error {
	return errors.Join(s.queue.Enqueue(ctx, tx, scanJob{}), s.indexView(ctx, tx))
}

// RequestOne queues a scan of one folder, as part of another change.
func (s *Scanner) RequestOne(ctx context.Context, tx *db.Tx, folder db.ID) error {
	return s.queue.Enqueue(ctx, tx, scanJob{&folder})
}

// Request queues a scan of one folder, or of all if folder is nil.
func (s *Scanner) Request(ctx context.Context, folder *db.ID) error {
	return s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		if folder == nil {
			return s.RequestAll(ctx, tx)
		}
		return s.RequestOne(ctx, tx, *folder)
	})
}
