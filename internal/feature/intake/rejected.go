package intake

import (
	"context"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// RejectedFile is one that was sent, and is no part of the space.
type RejectedFile struct {
	ID         db.ID     `json:"id"`
	FileName   string    `json:"file_name"`
	Origin     string    `json:"origin" enum:"browser,device,webdav,import"`
	SizeBytes  int64     `json:"size_bytes"`
	ReasonCode Reason    `json:"reason_code" enum:"not_a_photo,hidden_file,empty,kind_is_off,lone_sidecar"`
	Reason     string    `json:"reason"`
	ExpiresAt  time.Time `json:"expires_at" doc:"When it will be deleted."`
}

func listRejected(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[RejectedFile], error) {
	found, err := entries(call.Read(ctx), `state = 'rejected'`)
	if err != nil {
		return httpx.Page[RejectedFile]{}, err
	}
	files := make([]RejectedFile, len(found))
	for i, e := range found {
		files[len(found)-1-i] = RejectedFile{e.id, e.name, string(e.origin), e.size, e.reason, e.reason.sentence(), e.expires}
	}
	return httpx.PageOf(in.Paging, files, func(f RejectedFile) string { return f.ID.String() })
}

func rejectedByID(ctx context.Context, call *access.Call, id db.ID) (*entry, error) {
	return oneEntry(call.Read(ctx), `id = ? AND +state = 'rejected'`, id)
}

func (in *Intake) downloadRejected(ctx context.Context, call *access.Call, input *access.ByID) error {
	e, err := rejectedByID(ctx, call, input.ID)
	if err != nil {
		return err
	}
	file, _, err := in.open(e.path)
	if err != nil {
		return problem.ErrNotFound
	}
	defer file.Close()
	httpx.Inert(call.Response.Header())
	httpx.Attachment(call.Response.Header(), e.name, "application/octet-stream")
	http.ServeContent(call.Response, call.Request, "", time.Time{}, file)
	return nil
}

func (in *Intake) deleteRejected(ctx context.Context, call *access.Call, input *access.ByID) error {
	if _, err := rejectedByID(ctx, call, input.ID); err != nil {
		return err
	}
	return in.ifStill(ctx, input.ID, []state{rejected}, func(e *entry) error { return in.discard(ctx, e) })
}
