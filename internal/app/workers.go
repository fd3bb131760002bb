package app

import (
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/align"
	"github.com/alcove-library/alcove/internal/feature/convert"
	"github.com/alcove-library/alcove/internal/format/document"
	"github.com/alcove-library/alcove/internal/format/photo/render"
	"github.com/alcove-library/alcove/internal/platform/offload"
)

// HeavyWork lists the kinds of work that another machine can do. None of them needs the store.
func HeavyWork() []offload.Handler {
	return []offload.Handler{
		convert.SegmentWork(), convert.CopyWork(), view.ThumbnailWork(render.New()), document.RecognitionWork(), align.MatchingWork(),
	}
}

// wireWorkers leaves the pool nil unless there is a broker.
func (a *App) wireWorkers() (err error) {
	a.Workers, err = offload.NewPool(a.Broker, a.Version, a.Log, HeavyWork()...)
	a.converter.Workers, a.copies.Workers, a.Aligner.Workers = a.Workers, a.Workers, a.Workers
	a.View.Pictures.Workers, a.View.Pictures.Documents.Workers = a.Workers, a.Workers
	return err
}
