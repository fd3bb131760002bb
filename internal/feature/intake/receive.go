package intake

import (
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"syscall"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// silentFor is how long a sender may send nothing, before its file is free for another attempt.
const silentFor = 30 * time.Second

var (
	errTooLarge = problem.New(http.StatusRequestEntityTooLarge, "A file may be %d GB at most.", MaxFileBytes>>30)
	errDiskFull = problem.New(http.StatusInsufficientStorage, "The server's disk is full. Nothing of this file was kept: send it again once there is room.")
	errCutShort = problem.New(http.StatusBadRequest, "The connection broke before all of it had arrived.")
	errOverrun  = problem.New(http.StatusRequestEntityTooLarge, "More was sent than the file was said to hold.")
)

// begin records a file that is about to be sent to the Viewer's own space.
func (in *Intake) begin(ctx context.Context, viewer *access.Viewer, from origin, sent string, size int64, modified time.Time) (e *entry, err error) {
	e = &entry{id: db.NewID(), owner: viewer.OwnSpace(), origin: from, sender: senderOf(viewer), state: receiving, size: size, expires: time.Now().Add(abandonAfter)}
	if e.path = path.Join(stagingFolder, e.id.String()); modified.Unix() > 0 && modified.Before(time.Now()) {
		e.modifiedNS = modified.UnixNano()
	}
	switch e.folder, e.name, err = split(sent); {
	case e.owner.IsZero():
		return nil, problem.ErrNotFound
	case err != nil:
		return nil, err
	case size > MaxFileBytes:
		return nil, errTooLarge
	}
	return e, orDiskFull(in.save(ctx, e))
}

func senderOf(viewer *access.Viewer) db.ID {
	if !viewer.AppPassword.ID.IsZero() {
		return viewer.AppPassword.ID
	}
	return viewer.App.Device
}

func orDiskFull(err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return errDiskFull
	}
	return err
}

// patient is a request's body, which ends the request if it falls silent or runs past its room.
type patient struct {
	call *access.Call
	room int64
}

func (p *patient) Read(into []byte) (int, error) {
	_ = http.NewResponseController(p.call.Response).SetReadDeadline(time.Now().Add(silentFor)) // one that is not on a socket has none
	n, err := p.call.Request.Body.Read(into)
	if p.room -= int64(n); p.room < 0 {
		return 0, errOverrun
	} else if err != nil && !errors.Is(err, io.EOF) {
		return n, errCutShort
	}
	return n, err
}

// receive appends the request's body. A file that there is no room for is given up, to leave the store what room there is.
func (in *Intake) receive(ctx context.Context, call *access.Call, e *entry, room int64) (int64, error) {
	written, err := in.Root.Permit().Append(e.path, &patient{call, room})
	if err == nil {
		_ = http.NewResponseController(call.Response).SetReadDeadline(time.Time{}) // as above
	}
	if err = orDiskFull(err); errors.Is(err, errDiskFull) || errors.Is(err, errOverrun) {
		in.note(ctx, in.discard(ctx, e))
	}
	return written, err
}

// complete accepts a file that is whole, along with any other changes, and files it. Once it is accepted, a failure is the sweep's to put right.
func (in *Intake) complete(ctx context.Context, e *entry, with ...func(*db.Tx)) error {
	permit := in.Root.Permit()
	if _, err := permit.Append(e.path, http.NoBody); err != nil { // an empty one has had no piece
		return orDiskFull(err)
	}
	if e.modifiedNS != 0 {
		_ = permit.Backdate(e.path, time.Unix(0, e.modifiedNS)) // not every disk can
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
	if err == nil {
		in.note(ctx, in.file(ctx, e))
	}
	return err
}
