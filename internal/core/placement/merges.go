package placement

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Merge makes one Work of two. into keeps its details, but for the stricter rating
// and any edit that only from has; it gains from's files, parts, and everyone's place and marks.
func (k *Keeper) Merge(tx *db.Tx, from, into *catalog.Entry) error {
	switch {
	case from.ID == into.ID:
		return problem.Invalid("A title cannot be merged with itself.")
	case from.LibraryID != into.LibraryID:
		return errOtherLibrary
	case from.Type != into.Type && (from.Ready || from.Type.Container() || into.Type.Container()):
		return problem.Invalid("%s and %s are different sorts of title, so they cannot be merged.", from.Title, into.Title)
	}
	theirs, err := metadata.EditsOf(tx, from.ID)
	before, failure := metadata.EditsOf(tx, into.ID)
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	if from.SeriesLocked { // its number means nothing without that Series
		maps.DeleteFunc(theirs, func(field string, _ []string) bool {
			return slices.Contains(numbering(from.Type), metadata.Field(field))
		})
	}
	if err := k.merge(tx, from, into); err != nil {
		return err
	}
	lent, err := metadata.EditsOf(tx, into.ID)
	maps.DeleteFunc(lent, func(field string, _ []string) bool { return before[field] != nil })
	catalog.NoteMerged(tx, from, into.ID, theirs, lent)
	return cmp.Or(err, k.Tidy(tx, from.ParentID, into.ParentID), k.Tidy(tx, into.ID, db.ID{}))
}

func (k *Keeper) merge(tx *db.Tx, from, into *catalog.Entry) error {
	if err := k.yield(tx, from, into); err != nil {
		return err
	}
	parts, err := catalog.Children(tx, from.ID)
	if err != nil {
		return err
	}
	for _, part := range parts {
		twin, found, err := catalog.Find(tx, into.LibraryID, into.ID, part.MatchKey)
		switch {
		case err != nil:
		// Two halves of an album may both count from 1.
		case found && (part.Type != catalog.Track || fold.Key(part.Title) == fold.Key(twin.Title)):
			err = cmp.Or(k.merge(tx, &part, &twin), catalog.Settle(tx, &twin))
		default:
			err = k.adopt(tx, &part, into)
		}
		if err != nil {
			return err
		}
	}
	catalog.GiveFiles(tx, from, into.ID)
	_, err = k.catalog.RemoveIfEmpty(tx, from, into.ID)
	return err
}

// yield has from give up its own name and place, and keeps from a child what its rating did.
func (k *Keeper) yield(tx *db.Tx, from, into *catalog.Entry) error {
	if err := k.keepRating(tx, from, into); err != nil {
		return err
	}
	catalog.UnlockSeries(tx, from)
	return k.resolver.Hear(tx, from, metadata.Statement{Claims: metadata.Unlock(metadata.Title, metadata.SortTitle, metadata.ContentRating)})
}

// keepRating locks the rating of one Work on another that takes its files, if it
// is the stricter, so that no child is shown more than before.
func (k *Keeper) keepRating(tx *db.Tx, from, into *catalog.Entry) error {
	theirs, err := metadata.Stored(tx, from.ID)
	rating := theirs.All(metadata.ContentRating)
	if err != nil || rating == nil || from.RatingAge <= into.RatingAge {
		return err
	}
	return k.resolver.Hear(tx, into, metadata.Statement{Claims: metadata.Lock(metadata.ContentRating, rating...)})
}

// unmerge takes from a Work the edits that it gained in merges, unless a person has changed them since.
func (k *Keeper) unmerge(tx *db.Tx, work *catalog.Entry) error {
	loans, err := catalog.Unmerge(tx, work.ID)
	edits, failure := metadata.EditsOf(tx, work.ID)
	var fields []metadata.Field
	for _, lent := range loans {
		for field, values := range lent {
			// The rating stays: the files that it is for are still here until the scan.
			if slices.Equal(edits[field], values) && metadata.Field(field) != metadata.ContentRating {
				fields = append(fields, metadata.Field(field))
			}
		}
	}
	return cmp.Or(err, failure, k.resolver.Hear(tx, work, metadata.Statement{Claims: metadata.Unlock(fields...)}))
}

// Inherit gives a Work the edits, the chosen Series and the chosen pictures of one
// whose place it takes, wherever it has none of its own.
func (k *Keeper) Inherit(tx *db.Tx, fromID, intoID db.ID) error {
	from, _, err := catalog.Get(tx, fromID)
	into, _, failure := catalog.Get(tx, intoID)
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	theirs, err := metadata.Claims(tx, fromID)
	ours, failure := metadata.Claims(tx, intoID)
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	placed := from.SeriesLocked && !into.SeriesLocked && from.Type == into.Type
	var own []metadata.Field
	if !placed {
		own = numbering(from.Type)
	}
	// One that was split off, and is going back, was named to tell it from the other.
	if from.MatchKey == catalog.PlacedKey(from.ID) {
		own = append(own, metadata.Title, metadata.SortTitle)
	}
	theirs = slices.DeleteFunc(theirs, func(claim metadata.Claim) bool {
		return !claim.Locked || slices.Contains(own, claim.Field) ||
			slices.ContainsFunc(ours, func(other metadata.Claim) bool { return other.Locked && other.Field == claim.Field })
	})
	slices.SortStableFunc(theirs, func(a, b metadata.Claim) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	if placed {
		catalog.LockSeries(tx, &into, from.SeriesID)
	}
	if placed || len(theirs) > 0 {
		err = k.resolver.Move(tx, &into, metadata.Statement{Claims: theirs})
	}
	return cmp.Or(err, artwork.HandOver(tx, fromID, &into))
}

// Split makes a Work of its own from one edition of another, and returns it.
func (k *Keeper) Split(tx *db.Tx, work *catalog.Entry, edition db.ID) (apart catalog.Entry, err error) {
	files, err := catalog.FilesUnder(tx, work.ID)
	others := slices.ContainsFunc(files, func(f catalog.KnownFile) bool { return f.EditionID != edition && !f.Missing })
	files = slices.DeleteFunc(files, func(f catalog.KnownFile) bool { return f.EditionID != edition || f.WorkID != work.ID })
	switch {
	case err != nil || len(files) == 0:
		return apart, cmp.Or(err, problem.Invalid("That version is not one of this title's."))
	case work.Type.Container():
		return apart, problem.Invalid("To take something out of a show or an album, move it.")
	case !others:
		return apart, problem.Invalid("That is the only version of %s, so there is nothing to split it from.", work.Title)
	}
	said, err := evidenceOf(tx, work.ID, files)
	if err != nil {
		return apart, err
	}
	id := db.NewID()
	apart = catalog.Entry{ID: id, LibraryID: work.LibraryID, ParentID: work.ParentID, Type: work.Type, MatchKey: catalog.PlacedKey(id)}
	parent, hasParent, err := catalog.Get(tx, work.ParentID)
	above := &parent
	if !hasParent {
		above = nil
	}
	if err = cmp.Or(err, k.resolver.Create(tx, &apart, above, catalog.Debut{}, said), k.keepRating(tx, work, &apart)); err != nil {
		return apart, err
	}
	catalog.GiveEdition(tx, edition, work.ID, apart.ID)
	// Its pictures come with the next reading.
	library.RereadDirectory(tx, files[0].DirectoryID)
	return apart, cmp.Or(artwork.Add(tx, &apart), catalog.Settle(tx, &apart), k.Tidy(tx, work.ID, db.ID{}))
}

// evidenceOf returns what some of a Work's files have said of it, or failing that
// the name of the first.
func evidenceOf(read db.Reader, work db.ID, files []catalog.KnownFile) (metadata.Statement, error) {
	claims, err := metadata.Claims(read, work)
	said := metadata.Statement{Origin: files[0].ID}
	for _, claim := range claims {
		if slices.ContainsFunc(files, func(f catalog.KnownFile) bool { return f.ID == claim.Origin }) {
			said.Claims = append(said.Claims, claim)
		}
	}
	slices.SortStableFunc(said.Claims, func(a, b metadata.Claim) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	name := strings.ToValidUTF8(strings.TrimSuffix(files[0].Name, path.Ext(files[0].Name)), "\uFFFD")
	said.Claims = append(said.Claims, named(metadata.Title, name).Claims...)
	return said, err
}
