package devices

import (
	"cmp"
	"context"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// NewKey asks for an API key.
type NewKey struct {
	Label         string      `json:"label"`
	Role          access.Role `json:"role" enum:"consumer,curator,administrator"`
	ApplicationID db.ID       `json:"application_id,omitzero" required:"false" doc:"Its permissions then cap the key, which stops when it does."`
	approval.Answer
}

// IssuedKey is the only reply that ever holds a key.
type IssuedKey struct {
	Key string `json:"key"`
}

func listKeys(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[access.Key], error) {
	all, err := access.Keys(call.Read(ctx))
	if err != nil {
		return httpx.Page[access.Key]{}, err
	}
	return httpx.PageOf(in.Paging, all, func(k access.Key) string { return k.ID.String() })
}

// createKey cannot make a key stronger than its caller, who is an administrator
// that no application caps, and as whose profile the key acts.
func createKey(ctx context.Context, call *access.Call, in *struct{ Body NewKey }) (issued IssuedKey, err error) {
	wanted := in.Body
	if err := cmp.Or(checkName(strings.TrimSpace(wanted.Label)), call.RequireProof()); err != nil {
		return issued, err
	}
	err = call.Write(ctx, func(tx *db.Tx) (err error) {
		issued.Key, err = IssueKey(tx, approval.By(call.Viewer), call.Profile.ID, wanted)
		return err
	})
	return issued, err
}

func revokeKey(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if access.RevokeKey(tx, in.ID) != nil {
			return problem.ErrNotFound
		}
		return nil
	})
}
