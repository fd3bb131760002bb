package intake

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/resumable"
)

func (in *Intake) addUploads(r *access.Router, base string, policy access.Policy, from origin) {
	for _, pattern := range resumable.Patterns(base) {
		r.Handle(pattern, policy, access.HandlerOf(func(ctx context.Context, call *access.Call) {
			u := &upload{intake: in, viewer: call.Viewer, from: from}
			var err error
			if from == fromDevice {
				u.viewer, err = call.ForBackup(ctx)
			}
			if err == nil {
				err = in.holds.Serve(ctx, call.Response, call.Request, base, u)
			}
			if err != nil {
				r.Refuse(call.Response, call.Request, err)
			}
		}))
	}
}

// upload is one request's dealings with the journal.
type upload struct {
	intake *Intake
	viewer *access.Viewer
	from   origin
	entry  *entry
}

func (u *upload) Find(ctx context.Context, id db.ID) (err error) {
	u.entry, err = oneEntry(u.viewer.Read(ctx), `id = ? AND origin = ? AND sender_id IS ?`, id, u.from, senderOf(u.viewer))
	return err
}

func (u *upload) Begin(ctx context.Context, file resumable.Announcement) (err error) {
	u.entry, err = u.intake.begin(ctx, u.viewer, u.from, file.Path, file.Size, file.Modified)
	return err
}

func (u *upload) Progress() resumable.Progress {
	return resumable.Progress{ID: u.entry.id, Size: u.entry.size, Received: u.intake.offsetOf(u.entry), Open: u.entry.state == receiving}
}

// offsetOf goes by the file itself, which no stop can leave out of step.
func (in *Intake) offsetOf(e *entry) int64 {
	if e.state != receiving {
		return e.size
	}
	return in.stampOf(e.path).size
}

func (u *upload) Receive(ctx context.Context, piece io.Reader) (int64, error) {
	e := u.entry
	written, err := u.intake.receive(ctx, e, piece)
	if err == nil && u.intake.offsetOf(e) < e.size {
		e.expires = time.Now().Add(resumable.AbandonAfter)
		if err = u.intake.save(ctx, e); resumable.IsDiskFull(err) {
			err = u.intake.giveUp(ctx, e, err)
		}
	}
	return written, err
}

func (u *upload) Finish(ctx context.Context) error { return u.intake.complete(ctx, u.entry) }

func (u *upload) Discard(ctx context.Context) error { return u.intake.discard(ctx, u.entry) }

func (u *upload) Describe(header http.Header) {
	if header.Set("Alcove-State", string(u.entry.state)); u.entry.state == rejected {
		header.Set("Alcove-Reason", u.entry.reason.sentence())
	}
}

func (in *Intake) listUnfinished(ctx context.Context, call *access.Call, input *struct{ httpx.Paging }) (httpx.Page[resumable.UnfinishedUpload], error) {
	found, err := entries(call.Read(ctx), `state = 'receiving' AND origin = ? AND sender_id IS ?`, fromBrowser, senderOf(call.Viewer))
	if err != nil {
		return httpx.Page[resumable.UnfinishedUpload]{}, err
	}
	all := make([]resumable.UnfinishedUpload, len(found))
	for i, e := range found {
		all[i] = resumable.UnfinishedUpload{ID: e.id, FileName: e.name, SizeBytes: e.size, ReceivedBytes: in.offsetOf(&e), ExpiresAt: e.expires}
		if e.modifiedNS != 0 {
			all[i].ModifiedAt = time.Unix(0, e.modifiedNS).UTC()
		}
	}
	return httpx.PageOf(input.Paging, all, func(u resumable.UnfinishedUpload) string { return u.ID.String() })
}
