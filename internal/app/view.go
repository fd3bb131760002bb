package app

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/alcove-library/alcove/internal/compat/webdav"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/documents"
	"github.com/alcove-library/alcove/internal/feature/galleries"
	"github.com/alcove-library/alcove/internal/feature/intake"
	"github.com/alcove-library/alcove/internal/feature/photos"
	"github.com/alcove-library/alcove/internal/format/document"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// wireView makes the features that deal in people's own photos and home videos.
func (a *App) wireView(ctx context.Context) error {
	root, err := a.openViewRoot(ctx)
	if err != nil {
		return err
	}
	indexer, pictures := view.NewIndexer(a.Store, root, a.DataDir), view.NewPictures(a.Store, filepath.Join(a.DataDir, "cache", "view"), a.Log)
	pictures.Documents = document.NewReader(a.reader)
	a.Texts = view.NewTexts(a.Store, a.queue, pictures.Documents, a.Log)
	a.Texts.Hooks = view.DocumentHooks{Arrived: documents.Arrived, Read: documents.Read}
	indexer.Texts = a.Texts

	a.View = &photos.Photos{Config: photos.Config{Store: a.Store, Queue: a.queue, Root: root, Indexer: indexer, Pictures: pictures}}
	a.View.HandleJobs()
	a.Intake = &intake.Intake{Config: intake.Config{Store: a.Store, Root: root, Indexer: indexer, Log: a.Log, Filed: a.View.RequestThumbnails}}

	return nil
}

func (a *App) addViewRoutes(r *access.Router) {
	a.View.AddRoutes(r)
	galleries.AddRoutes(r, cmp.Or(a.View, &photos.Photos{}).Pictures) // there is no View while the API is only described
	(&documents.Documents{Pictures: cmp.Or(a.View, &photos.Photos{}).Pictures, Texts: a.Texts}).AddRoutes(r)
	a.Intake.AddRoutes(r)
	webdav.AddRoutes(r, a.Intake)
}

// viewRootKey keeps a root that was named once, so that a later command without the flag does not lose it.
const viewRootKey = "view_root"

func (a *App) openViewRoot(ctx context.Context) (library.ViewRoot, error) {
	named, err := db.Recall(a.Store.Read(ctx), viewRootKey)
	if err != nil {
		return library.ViewRoot{}, err
	}
	root := library.ViewRoot{Path: named, Step: a.OnFileStep}
	// One that was named before is never made again: it may be on a drive that is away.
	if a.ViewRoot != "" || named == "" {
		root, err = library.OpenViewRoot(cmp.Or(a.ViewRoot, filepath.Join(a.DataDir, "view")), a.OnFileStep)
	}
	if err != nil || !a.Exclusive {
		return root, err
	}
	return root, a.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		if view.FollowRoot(tx, root); a.ViewRoot != "" {
			db.Revise(tx, viewRootKey, root.Path)
		}
		return nil
	})
}
