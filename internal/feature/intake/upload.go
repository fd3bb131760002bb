package intake

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"time"

	tusd "github.com/tus/tusd/v2/pkg/handler"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// upload is one request's dealings with the journal, as tusd wants a store, and a file in it.
// No change heeds its context's end: what has arrived is kept, though its sender goes.
type upload struct {
	intake *Intake
	call   *access.Call
	viewer *access.Viewer
	from   origin

	entry   *entry
	failure error
}

// fail keeps the first error for the router to tell.
func (u *upload) fail(err error) error {
	u.failure = cmp.Or(u.failure, err)
	return err
}

func (u *upload) find(ctx context.Context, given string) (err error) {
	var id db.ID
	_ = id.UnmarshalText([]byte(given)) // the router has checked it
	u.entry, err = oneEntry(u.viewer.Read(ctx), `id = ? AND origin = ? AND sender_id IS ?`, id, u.from, senderOf(u.viewer))
	return err
}

// offsetOf goes by the file itself, which no stop can leave out of step.
func (in *Intake) offsetOf(e *entry) int64 {
	if e.state != receiving {
		return e.size
	}
	return in.stampOf(e.path).size
}

func (u *upload) NewLock(string) (tusd.Lock, error) {
	return &hold{intake: u.intake, id: u.entry.id}, nil
}

func (u *upload) NewUpload(ctx context.Context, info tusd.FileInfo) (_ tusd.Upload, err error) {
	said := info.MetaData
	modified, _ := strconv.ParseInt(said["lastModified"], 10, 64) // it is optional
	u.entry, err = u.intake.begin(ctx, u.viewer, u.from, cmp.Or(said["relativePath"], said["filename"]), info.Size, time.UnixMilli(modified))
	if err == nil && info.Size == 0 { // tusd would finish it without the lock
		err = u.intake.alone(u.entry.id, func() error { return u.FinishUpload(ctx) })
	}
	return u, u.fail(err)
}

// GetUpload finishes one that a stop left whole, so that none is said to be whole before it has been accepted.
func (u *upload) GetUpload(ctx context.Context, id string) (tusd.Upload, error) {
	err := u.find(ctx, id)
	if err == nil && u.intake.offsetOf(u.entry) == u.entry.size {
		err = u.FinishUpload(ctx)
	}
	return u, u.fail(err)
}

func (u *upload) GetInfo(context.Context) (tusd.FileInfo, error) {
	return tusd.FileInfo{ID: u.entry.id.String(), Size: u.entry.size, Offset: u.intake.offsetOf(u.entry)}, nil
}

// WriteChunk keeps what came of a piece that was cut short, which tusd shows it as a short one.
func (u *upload) WriteChunk(ctx context.Context, _ int64, piece io.Reader) (int64, error) {
	ctx, e := context.WithoutCancel(ctx), u.entry
	if e.state != receiving {
		return 0, nil
	}
	written, err := u.intake.receive(ctx, e, piece)
	if err == nil && u.intake.offsetOf(e) < e.size {
		e.expires = time.Now().Add(abandonAfter)
		if err = u.intake.save(ctx, e); isDiskFull(err) {
			err = u.intake.giveUp(ctx, e, err)
		}
	}
	return written, u.fail(err)
}

func (u *upload) FinishUpload(ctx context.Context) error {
	if u.entry.state != receiving {
		return nil
	}
	noDeadline(u.call)
	return u.fail(u.intake.complete(context.WithoutCancel(ctx), u.entry))
}

func (u *upload) GetReader(context.Context) (io.ReadCloser, error) {
	return nil, tusd.ErrNotImplemented
}

func (u *upload) AsTerminatableUpload(tusd.Upload) tusd.TerminatableUpload { return u }

func (u *upload) Terminate(ctx context.Context) error {
	if u.entry.state != receiving {
		return u.fail(problem.Conflict("All of it has arrived already."))
	}
	return u.fail(u.intake.discard(context.WithoutCancel(ctx), u.entry))
}
