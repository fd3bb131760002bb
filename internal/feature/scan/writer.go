package scan

import (
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// lingerForMore is how long a batch stays open for a slow disk's next step.
const lingerForMore = 5 * time.Millisecond

// step is a change that must be stored whole. Steps run one at a time.
type step func(*db.Tx) error

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// write runs steps until the channel closes, as many to a transaction as it can
// without keeping anyone else waiting.
func write(ctx context.Context, store *db.Store, steps <-chan step) error {
	linger := time.NewTimer(lingerForMore)
	for next := range steps {
		err := store.WriteBehind(ctx, func(tx *db.Tx) error {
			for next != nil {
				if err := next(tx); err != nil || tx.ShouldYield() {
					return err
				}
				linger.Reset(lingerForMore)
				select {
				case next = <-steps:
				case <-linger.C:
					next = nil
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// writeEach stores each item, in batches as write does.
func writeEach[T any](ctx context.Context, store *db.Store, items []T, change func(*db.Tx, T) error) error {
	for len(items) > 0 {
		err := store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
			for first := true; err == nil && len(items) > 0 && (first || !tx.ShouldYield()); first = false {
				err, items = change(tx, items[0]), items[1:]
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
