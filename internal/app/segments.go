package app

import "github.com/alcove-library/alcove/internal/feature/segments"

func (a *App) wireSegments() { a.segments = segments.New(a.Store, a.queue, a.Tasks, a.Plugins) }
