// Package filing names the files of managed folders and moves them.
//
// A move is written to the ledger before the disk is touched, and its outcome afterwards,
// in the transaction that points the library at the new path. One that a kill interrupted is
// finished before anything else looks at the folders.
package filing

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// movesAtOnce share two commits and the syncs of their directories.
const movesAtOnce = 200

// Filer moves files, while no scan runs.
type Filer struct {
	store *db.Store
	gate  library.Gate
	// turn holds a token while someone is Holding.
	turn    chan struct{}
	settled []func(*db.Tx, Line) error
}

// New returns a Filer. There is one for a store.
func New(store *db.Store, gate library.Gate) *Filer {
	return &Filer{store: store, gate: gate, turn: make(chan struct{}, 1)}
}

// OnSettled adds a hook, at start-up, for every line that ends, done or failed. It runs in
// the transaction that records the outcome, after a recovery too.
func (f *Filer) OnSettled(hook func(*db.Tx, Line) error) { f.settled = append(f.settled, hook) }

type holder struct{ *Filer }

// Holding runs work while nothing else scans or changes the library's folders, and after any
// interrupted move has been finished. With work's context it can be called again.
func (f *Filer) Holding(ctx context.Context, work func(context.Context) error) error {
	if ctx.Value(holder{f}) != nil {
		return work(ctx)
	}
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	unfinished, err := Lines(f.store.Read(ctx), `outcome = 'moving' ORDER BY id`)
	if err == nil && len(unfinished) > 0 {
		err = f.newBatch(ctx, grouped(unfinished)).resume(ctx)
	}
	if err != nil {
		return err
	}
	return work(context.WithValue(ctx, holder{f}, true))
}

// Recover finishes the moves that a kill interrupted. Those whose drive is away wait for it.
func (f *Filer) Recover(ctx context.Context) error {
	return f.Holding(ctx, func(context.Context) error { return nil })
}

// Carry makes the moves, in order, and returns the line of each that it reached. A move that the disk
// refuses is Failed and has left its files whole, or is still Moving if it could be neither finished
// nor taken back. The error is the store's or the context's.
func (f *Filer) Carry(ctx context.Context, operation db.ID, moves []Move) (lines []Line, err error) {
	err = f.Holding(ctx, func(ctx context.Context) error {
		for len(lines) < len(moves) {
			var groups []group
			for _, move := range moves[len(lines):min(len(lines)+movesAtOnce, len(moves))] {
				groups = append(groups, move.lines(operation))
			}
			err := f.newBatch(ctx, groups).run(ctx, NotMoved)
			for _, g := range groups {
				lines = append(lines, *g[0])
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return lines, err
}
