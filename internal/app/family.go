package app

import (
	"context"
	"errors"

	"github.com/alcove-library/alcove/internal/feature/declutter"
	"github.com/alcove-library/alcove/internal/feature/family"
)

// wireFamily makes the features that move and delete View's files, and has them settle what a stop left halfway.
func (a *App) wireFamily(ctx context.Context) {
	v := a.View
	a.Family = family.New(family.Config{Store: a.Store, Queue: a.queue, Root: v.Root, Indexer: v.Indexer, Pictures: v.Pictures, Published: v.RequestThumbnails})
	a.Declutter = declutter.New(declutter.Config{Store: a.Store, Queue: a.queue, Root: v.Root, Indexer: v.Indexer, Pictures: v.Pictures})
	if !a.Exclusive {
		return
	}
	// A drive that is away must not keep the server from starting.
	if err := errors.Join(a.Declutter.Recover(ctx), a.Family.Recover(ctx)); err != nil {
		a.Log.Warn("some of View's files are still halfway through a move, and will be tried again", "cause", err)
	}
}
