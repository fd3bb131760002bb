package app

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/feature/ai"
	"github.com/alcove-library/alcove/internal/feature/identify"
	"github.com/alcove-library/alcove/internal/feature/search"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/provider/chat"
)

func (a *App) wireLocalAI() {
	a.AI = ai.New(ai.Config{
		Store: a.Store, Key: a.key, Client: chat.New(a.Receivers, a.Version), Resolver: a.resolver, Queue: a.queue, Tasks: a.Tasks, Log: a.Log,
		Quiet: a.AIQuiet, Renamed: a.afterEdit, Search: searchForIDs,
		Busy: func(ctx context.Context) (bool, error) {
			scanning, err := jobs.Busy(a.Store.Read(ctx), jobs.Scanning)
			return scanning || a.converter.Busy(), err
		},
	})
	a.AI.Serve(a.Plugins)
	a.Texts.Recognised = a.AI.Recognised
}

// filesArrived is for the features that are wired before Local AI.
func (a *App) filesArrived(ctx context.Context, tx *db.Tx) error { return a.AI.Arrived(ctx, tx) }

// searchForIDs finds titles of some types or, given none, a few people.
func searchForIDs(ctx context.Context, call *access.Call, text string, types []catalog.Type) (ids []db.ID, err error) {
	if len(types) == 0 {
		found, err := search.Search(ctx, call, &search.Request{Text: text, Limit: 3})
		for _, person := range found.People {
			ids = append(ids, person.ID)
		}
		return ids, err
	}
	found, err := search.Search(ctx, call, &search.Request{Text: text, Types: types, Limit: 100})
	for _, work := range found.Items {
		ids = append(ids, work.ID)
	}
	return ids, err
}

// sourceNames gives the name of each outside source of claims, by its id.
func sourceNames() map[string]string {
	names := identify.Names()
	names[string(metadata.LocalAI)] = ai.Name
	return names
}
