package intake

import (
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/resumable"
)

// begin records a file that is about to be sent to the Viewer's own space.
func (in *Intake) begin(ctx context.Context, viewer *access.Viewer, from origin, sent string, size int64, modified time.Time) (e *entry, err error) {
	e = &entry{id: db.NewID(), owner: viewer.OwnSpace(), origin: from, sender: senderOf(viewer), state: receiving, size: size, expires: time.Now().Add(resumable.AbandonAfter)}
	if e.path = path.Join(stagingFolder, e.id.String()); modified.Unix() > 0 && modified.Before(time.Now()) {
		e.modifiedNS = modified.UnixNano()
	}
	switch e.folder, e.name, err = resumable.Split(sent); {
	case e.owner.IsZero():
		return nil, problem.ErrNotFound
	case err != nil:
		return nil, err
	case size > resumable.MaxFileBytes:
		return nil, resumable.ErrTooLarge
	}
	return e, resumable.OrDiskFull(in.save(ctx, e))
}

func senderOf(viewer *access.Viewer) db.ID {
	if !viewer.AppPassword.ID.IsZero() {
		return viewer.AppPassword.ID
	}
	return viewer.App.Device
}

// receive appends to a file. One that the disk has failed is given up, since what it holds is in doubt, and the store needs what room there is.
func (in *Intake) receive(ctx context.Context, e *entry, piece io.Reader) (int64, error) {
	written, err := in.Root.Permit().Append(e.path, piece)
	if err == nil {
		return written, nil
	}
	if err = in.giveUp(ctx, e, err); errors.Is(err, resumable.ErrDiskFull) {
		// A sender that is answered in mid-piece sees only a broken connection, and would try for ever.
		_, _ = io.Copy(io.Discard, piece)
	}
	return 0, err
}

func (in *Intake) giveUp(ctx context.Context, e *entry, cause error) error {
	in.note(ctx, in.discard(ctx, e))
	return resumable.OrDiskFull(cause)
}

// complete accepts a file that is whole, along with any other changes, and files it. Once it is accepted, a failure is the sweep's to put right.
func (in *Intake) complete(ctx context.Context, e *entry, with ...func(*db.Tx)) error {
	if _, err := in.receive(ctx, e, http.NoBody); err != nil { // an empty one has had no piece, and one that a stop left is not synced
		return err
	}
	if e.modifiedNS != 0 {
		_ = in.Root.Permit().Backdate(e.path, time.Unix(0, e.modifiedNS)) // not every disk can
	}
	err := in.Store.Write(ctx, "", func(tx *db.Tx) error {
		e.state = waiting
		e.store(tx)
		for _, change := range with {
			change(tx)
		}
		if e.origin.isBackup() {
			tx.Exec(`
				INSERT INTO view_devices SELECT ?1, ?2, name, 1, ?3 FROM (
					SELECT device_name AS name FROM client_devices WHERE id = ?2 UNION ALL SELECT label FROM app_passwords WHERE id = ?2) WHERE true
				ON CONFLICT DO UPDATE SET name = excluded.name, file_count = file_count + 1, last_backup_at = ?3`, e.owner, e.sender, tx.Now)
		}
		return nil
	})
	if resumable.IsDiskFull(err) {
		return in.giveUp(ctx, e, err)
	} else if err == nil {
		in.note(ctx, in.file(ctx, e))
	}
	return err
}
