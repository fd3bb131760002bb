package scan

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// placing stores one top-level title, with all below it, in the catalogue.
type placing struct {
	*reading
	tx      *db.Tx
	library db.ID
	// former holds each file that the catalogue already knew, as it knew it.
	former map[*titles.File]*catalog.KnownFile
	// taken holds the ids of those files, and of the Works that are spoken for.
	taken map[db.ID]bool
	// covered holds the Works that each file covered before, by position.
	covered map[*titles.File]map[int]db.ID
	// placed lists the Works, each after its children.
	placed []placed
	// vacated lists the Works that have lost a file or a child.
	vacated []succession
}

type placed struct {
	title *titles.Title
	work  *catalog.Entry
	isNew bool
}

// succession names a Work, and the one that has what it lost. heir may be zero.
type succession struct{ work, heir db.ID }

func (d *reading) place(tx *db.Tx, title *titles.Title) (err error) {
	p := &placing{
		reading: d, tx: tx, taken: map[db.ID]bool{},
		former: map[*titles.File]*catalog.KnownFile{}, covered: map[*titles.File]map[int]db.ID{},
	}
	if deleted, err := p.deletedMeanwhile(title); deleted || err != nil {
		return err
	}
	if p.library, err = d.libraryFor(tx, title.Kind); err != nil {
		return err
	}
	for _, file := range title.Files() {
		if err := p.recognise(file); err != nil {
			return err
		}
	}
	if d.folder.change != nil {
		if err := p.crossKinds(title, nil, nil); err != nil {
			return err
		}
	}
	remains, err := p.leavePinned(title)
	if remains && err == nil {
		err = p.placeTitle(title, nil, false)
	}
	if err != nil {
		return err
	}
	// Coverage and readiness wait until every file is attached.
	for _, done := range p.placed {
		if err := p.complete(done); err != nil {
			return err
		}
	}
	for _, positions := range p.covered {
		for _, work := range positions {
			p.vacated = append(p.vacated, succession{work: work})
		}
	}
	for _, s := range p.vacated {
		if err := d.keeper.Tidy(tx, s.work, s.heir); err != nil {
			return err
		}
	}
	return nil
}

func (d *reading) libraryFor(tx *db.Tx, kind library.Kind) (id db.ID, err error) {
	if !d.Folder.LibraryID.IsZero() {
		return d.Folder.LibraryID, nil
	}
	if d.libraries[kind].IsZero() {
		d.libraries[kind], err = library.Ensure(tx, kind, "")
	}
	return d.libraries[kind], err
}

func (p *placing) placeTitle(title *titles.Title, parent *catalog.Entry, parentIsNew bool) error {
	work, moved, err := p.locate(title, parent, parentIsNew)
	if err != nil {
		return err
	}
	isNew := !work.Stored()
	origins, statements, offers := p.evidenceOf(title)
	pictures, err := artwork.Choose(p.tx, work, origins, offers)
	if err != nil {
		return err
	}
	switch {
	case isNew:
		debut := catalog.Debut{Ready: title.Playable(), Cover: pictures.Cover, Backdrop: pictures.Backdrop}
		if len(title.Holdings) == 1 && !title.Holdings[0].File.Edition.Extra {
			debut.DurationSeconds = title.Holdings[0].File.Facts.DurationSeconds
		}
		if err = p.resolver.Create(p.tx, work, parent, debut, statements...); work.Type == catalog.Episode {
			catalog.NoteArrival(p.tx, work)
		}
	case moved:
		err = p.resolver.Move(p.tx, work, statements...)
	default:
		err = p.resolver.Hear(p.tx, work, statements...)
	}
	if err != nil {
		return err
	}
	if !isNew {
		catalog.SetArtwork(p.tx, work.ID, pictures.Cover, pictures.Backdrop)
	}
	for _, holding := range title.Holdings {
		if holding.Hosts() {
			if err := p.attach(work, holding.File); err != nil {
				return err
			}
		}
	}
	for _, child := range title.Children {
		if err := p.placeTitle(child, work, isNew); err != nil {
			return err
		}
	}
	p.placed = append(p.placed, placed{title, work, isNew})
	return nil
}

// evidenceOf gives each piece of evidence its origin: the directory or a file.
func (p *placing) evidenceOf(title *titles.Title) (origins []db.ID, statements []metadata.Statement, offers []artwork.Offer) {
	add := func(origin db.ID, evidence titles.Evidence) {
		origins = append(origins, origin)
		statements = append(statements, metadata.Statement{Origin: origin, Claims: evidence.Claims})
		for _, offer := range evidence.Pictures {
			offer.Origin = origin
			offers = append(offers, offer)
		}
	}
	ofDirectory := title.Evidence
	if p.Folder.SuitsChildren { // any rating that a file gives outranks this
		ofDirectory.Claims = append(slices.Clip(ofDirectory.Claims),
			metadata.Claim{Field: metadata.ContentRating, Value: "All ages", Source: metadata.FileName, Confidence: 0.1})
	}
	add(p.ID, ofDirectory)
	for _, holding := range title.Holdings {
		add(holding.File.ID, holding.Evidence)
	}
	return origins, statements, offers
}

func (p *placing) attach(work *catalog.Entry, file *titles.File) error {
	former := p.former[file]
	covered, err := catalog.Attach(p.tx, work.ID, &file.File, former)
	if former != nil {
		p.covered[file] = covered
		if former.WorkID != work.ID {
			p.vacated = append(p.vacated, succession{former.WorkID, work.ID})
		}
	}
	holdUntilInspected(p.tx, file, former != nil)
	return err
}

func (p *placing) complete(done placed) error {
	holdings := done.title.Holdings
	for _, holding := range holdings {
		if holding.Stretch == nil {
			continue
		}
		catalog.Cover(p.tx, holding.File.ID, done.work.ID, *holding.Stretch)
		if former, found := p.covered[holding.File][holding.Stretch.Position]; found {
			delete(p.covered[holding.File], holding.Stretch.Position)
			if former != done.work.ID {
				p.vacated = append(p.vacated, succession{former, done.work.ID})
			}
		}
	}
	if !done.isNew {
		return p.keeper.Refresh(p.tx, done.work)
	}
	if len(holdings) > 1 || slices.ContainsFunc(holdings, func(h titles.Holding) bool { return h.Stretch != nil }) {
		return catalog.Settle(p.tx, done.work)
	}
	return nil
}
