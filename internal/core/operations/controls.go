package operations

import (
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Hooks say what a person may do with one kind of operation. Each runs in the transaction
// that changes the state, sees every row, and may refuse.
type Hooks struct {
	// Retry queues the job of a failed or paused operation again. op is as it stood, and its flagged files
	// can still be read; afterwards it is waiting, and a failed one's flags have gone.
	Retry func(ctx context.Context, tx *db.Tx, op Operation) error
	// Stoppable means that the job heeds Begin and Progress, so that it can be paused and cancelled.
	Stoppable bool
	// Cancelled, if set, lets go of what a cancelled operation held.
	Cancelled func(ctx context.Context, tx *db.Tx, op Operation) error
}

// Kinds holds the hooks of each kind. One that has none can only be watched.
type Kinds map[Kind]Hooks

// Action is something that a person does with an operation.
type Action string

// The actions. To dismiss an operation is to give up on what it failed to do.
const (
	Retry   Action = "retry"
	Pause   Action = "pause"
	Resume  Action = "resume"
	Cancel  Action = "cancel"
	Dismiss Action = "dismiss"
)

// Actions lists what can be done with an operation as it stands.
func (k Kinds) Actions(op Operation) []Action {
	hooks := k[op.Kind]
	switch {
	case op.State == Failed && hooks.Retry != nil:
		return []Action{Retry, Dismiss}
	case op.State == Failed:
		return []Action{Dismiss}
	case op.State == Paused:
		return []Action{Resume, Cancel}
	case (op.State == Waiting || op.State == Running) && hooks.Stoppable:
		return []Action{Pause, Cancel}
	}
	return []Action{}
}

// Do takes an action on an operation that tx can see.
func (k Kinds) Do(ctx context.Context, tx *db.Tx, id db.ID, action Action) error {
	op, err := Get(tx, id)
	if err != nil {
		return err
	}
	if !slices.Contains(k.Actions(op), action) {
		return problem.Conflict("You cannot %s this operation now: it is marked as %s.", action, op.State)
	}
	return tx.WithoutScope(func() (err error) {
		hooks := k[op.Kind]
		switch action {
		case Retry, Resume:
			move(tx, id, "true", Waiting, "")
			if err = hooks.Retry(ctx, tx, op); action == Retry {
				tx.Exec(`DELETE FROM media_operations WHERE parent_id = ?`, id)
			}
		case Pause:
			move(tx, id, "true", Paused, "")
		case Cancel, Dismiss:
			if move(tx, id, "true", Cancelled, op.Reason); hooks.Cancelled != nil {
				err = hooks.Cancelled(ctx, tx, op)
			}
		}
		return err
	})
}
