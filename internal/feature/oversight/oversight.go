// Package oversight shows administrators the long operations, and lets them pause, cancel and retry them.
package oversight

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// OperationView is an operation with what can be done about it.
type OperationView struct {
	operations.Operation
	Actions []operations.Action `json:"actions" enum:"retry,pause,resume,cancel,dismiss"`
}

type overseer struct{ kinds operations.Kinds }

// AddRoutes adds the routes of the Operations page.
func AddRoutes(r *access.Router, kinds operations.Kinds) {
	o, op := overseer{kinds}, access.Administrators.Operation
	access.Route(r, op("GET /api/v1/operations", "list-operations", "List long operations, newest first"), o.list)
	access.Route(r, op("GET /api/v1/operations/{id}", "get-operation", "Get an operation's progress"), o.get)
	access.Route(r, op("GET /api/v1/operations/{id}/files", "list-operation-files", "List an operation's files that need attention"), listFiles)
	for action, summary := range map[operations.Action]string{
		operations.Retry:   "Try a failed operation again",
		operations.Pause:   "Pause an operation",
		operations.Resume:  "Carry on with a paused operation",
		operations.Cancel:  "End an operation, keeping what it has done",
		operations.Dismiss: "Give up on a failed operation",
	} {
		access.Action(r, op("POST /api/v1/operations/{id}/"+string(action), string(action)+"-operation", summary),
			func(ctx context.Context, call *access.Call, in *access.ByID) error {
				return call.Write(ctx, func(tx *db.Tx) error { return kinds.Do(ctx, tx, in.ID, action) })
			})
	}
}

func (o overseer) list(ctx context.Context, call *access.Call, in *struct {
	httpx.Paging
	States []operations.State `query:"state" enum:"waiting,running,paused,done,failed,cancelled" doc:"Any, when absent."`
	Folder db.ID              `query:"folder_id" doc:"Only those on this folder."`
}) (page httpx.Page[OperationView], err error) {
	filter := operations.Filter{States: in.States, Folder: in.Folder}
	if _, err := in.After(&filter.Before); err != nil {
		return page, err
	}
	found, err := operations.List(call.Read(ctx), filter, in.Limit+1)
	views := make([]OperationView, len(found))
	for i, op := range found {
		views[i] = OperationView{op, o.kinds.Actions(op)}
	}
	return httpx.NewPage(in.Paging, views, func(v OperationView) any { return v.ID }), err
}

func (o overseer) get(ctx context.Context, call *access.Call, in *access.ByID) (OperationView, error) {
	op, err := operations.Get(call.Read(ctx), in.ID)
	return OperationView{op, o.kinds.Actions(op)}, err
}

func listFiles(ctx context.Context, call *access.Call, in *struct {
	ID db.ID `path:"id"`
	httpx.Paging
}) (page httpx.Page[operations.FlaggedFile], err error) {
	var after []byte // a path need not be text
	if _, err := in.After(&after); err != nil {
		return page, err
	}
	if _, err := operations.Get(call.Read(ctx), in.ID); err != nil {
		return page, err
	}
	files, err := operations.Files(call.Read(ctx), in.ID, string(after), in.Limit+1)
	return httpx.NewPage(in.Paging, files, func(f operations.FlaggedFile) any { return []byte(f.Path) }), err
}
