package backups

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// WithSetupCode stands in for an administrator, before there is one.
type WithSetupCode struct {
	Code string `query:"code" maxLength:"64" doc:"From the link that the server printed."`
}

type restoreInSetup struct {
	WithSetupCode
	Body RestoreRequest
}

func (b *Backups) listInSetup(ctx context.Context, call *access.Call, in *WithSetupCode) (httpx.Page[StoredBackup], error) {
	if err := b.CheckSetupCode(ctx, call, in.Code); err != nil {
		return httpx.Page[StoredBackup]{}, err
	}
	return b.list(ctx, call, nil)
}

func (b *Backups) uploadInSetup(ctx context.Context, call *access.Call, in *WithSetupCode) (UploadedBackup, error) {
	if err := b.CheckSetupCode(ctx, call, in.Code); err != nil {
		return UploadedBackup{}, err
	}
	return b.upload(ctx, call, &Piece{})
}

func (b *Backups) previewInSetup(ctx context.Context, call *access.Call, in *restoreInSetup) (RestorePreview, error) {
	if err := b.CheckSetupCode(ctx, call, in.Code); err != nil {
		return RestorePreview{}, err
	}
	return b.preview(ctx, call, &struct{ Body RestoreRequest }{in.Body})
}

func (b *Backups) restoreInSetup(ctx context.Context, call *access.Call, in *restoreInSetup) (RestoreProgress, error) {
	if err := b.CheckSetupCode(ctx, call, in.Code); err != nil {
		return RestoreProgress{}, err
	}
	return b.begin(ctx, in.Body)
}
