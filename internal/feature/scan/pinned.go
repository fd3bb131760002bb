package scan

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// leavePinned takes out of a title the files that a person has placed, and brings
// them up to date where they are. It reports whether anything is left to place.
func (p *placing) leavePinned(title *titles.Title) (remains bool, err error) {
	title.Holdings = slices.DeleteFunc(title.Holdings, func(holding titles.Holding) bool {
		former := p.former[holding.File]
		if former == nil || !former.Pinned {
			return false
		}
		if holding.Hosts() {
			err = cmp.Or(err, p.updatePinned(holding, former.WorkID))
		}
		return true
	})
	title.Children = slices.DeleteFunc(title.Children, func(child *titles.Title) bool {
		remains, failure := p.leavePinned(child)
		err = cmp.Or(err, failure)
		return !remains
	})
	return len(title.Holdings)+len(title.Children) > 0, err
}

func (p *placing) updatePinned(holding titles.Holding, id db.ID) error {
	work, _, err := catalog.Get(p.tx, id)
	if err = cmp.Or(err, p.attach(&work, holding.File)); err != nil {
		return err
	}
	owners, err := catalog.WorksOf(p.tx, holding.File.ID)
	for _, owner := range owners {
		p.vacated = append(p.vacated, succession{work: owner}) // it may have come back
	}
	// A file that was merged into another title has no say in it.
	voices, failure := metadata.Origins(p.tx, id)
	if err = cmp.Or(err, failure); err != nil || len(holding.Claims) == 0 || !slices.Contains(voices, holding.File.ID) {
		return err
	}
	offers := slices.Clone(holding.Pictures)
	for i := range offers {
		offers[i].Origin = holding.File.ID
	}
	pictures, err := artwork.Choose(p.tx, &work, []db.ID{holding.File.ID}, offers)
	catalog.SetArtwork(p.tx, id, pictures.Cover, pictures.Backdrop)
	return cmp.Or(err, p.resolver.Hear(p.tx, &work, metadata.Statement{Origin: holding.File.ID, Claims: holding.Claims}))
}
