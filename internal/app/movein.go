package app

import (
	"context"

	"github.com/alcove-library/alcove/internal/feature/movein"
	"github.com/alcove-library/alcove/internal/feature/personal"
	"github.com/alcove-library/alcove/internal/feature/playlists"
)

// MoveIn gives profiles what their people did on another server.
func (a *App) MoveIn(ctx context.Context, source *movein.Source, options movein.Options) (movein.Report, error) {
	mover := movein.Mover{
		Store: a.Store, Plays: personal.AdoptPlays, Marks: personal.AdoptMarks, PersonMarks: personal.AdoptPersonMarks, Playlist: playlists.Adopt,
	}
	return mover.Import(ctx, source, options)
}
