package app

import (
	"github.com/alcove-library/alcove/internal/core/placement"
	"github.com/alcove-library/alcove/internal/feature/importfolder"
	"github.com/alcove-library/alcove/internal/feature/merge"
)

// wireImportAndMerge makes the features that bring files into a managed folder.
func (a *App) wireImportAndMerge() {
	a.Importer = importfolder.New(importfolder.Config{
		Store: a.Store, Queue: a.queue, Permits: a.Permits, Filer: a.Filer, Reader: a.reader, Log: a.Log, Scan: a.Scanner.RequestOne,
		Considered: a.filesArrived,
	})
	a.Operations[importfolder.OperationKind] = a.Importer.Hooks()
	a.Tasks.Add(a.Importer.SweepTask())

	a.merger = merge.New(merge.Config{
		Store: a.Store, Queue: a.queue, Permits: a.Permits, Filer: a.Filer, Keeper: placement.New(a.catalog, a.resolver),
		Scan: a.Scanner.RequestOne, Remove: a.Scanner.RequestRemoval,
	})
	a.Operations[merge.OperationKind] = a.merger.Hooks()
}
