package placement

import (
	"cmp"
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
	if err := k.merge(tx, from, into); err != nil {
		return err
	}
	return cmp.Or(k.Tidy(tx, from.ParentID, into.ParentID), k.Tidy(tx, into.ID, db.ID{}))
}

func (k *Keeper) merge(tx *db.Tx, from, into *catalog.Entry) error {
	if err := k.inherit(tx, from, into); err != nil {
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
	artwork.HandOver(tx, from.ID, into.ID)
	if _, err := k.catalog.RemoveIfEmpty(tx, from, into.ID); err != nil {
		return err
	}
	return artwork.Add(tx, into)
}

// inherit carries over what must not be lost with from: a person's edits, and a rating that keeps it from a child.
func (k *Keeper) inherit(tx *db.Tx, from, into *catalog.Entry) error {
	theirs, err := metadata.Stored(tx, from.ID)
	if err != nil {
		return err
	}
	ours, err := metadata.Stored(tx, into.ID)
	if err != nil {
		return err
	}
	var kept metadata.Statement
	own := append(numbering(from.Type), metadata.Title, metadata.SortTitle, metadata.ContentRating)
	for _, value := range theirs {
		edited := value.Source == metadata.Person && ours.Of(value.Field).Source != metadata.Person && !slices.Contains(own, value.Field)
		if edited || (value.Field == metadata.ContentRating && from.RatingAge > into.RatingAge) {
			kept.Claims = append(kept.Claims, metadata.Lock(value.Field, value.Values...)...)
		}
	}
	return k.resolver.Hear(tx, into, kept)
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
	statements, err := evidenceOf(tx, work.ID, files)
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
	if err = cmp.Or(err, k.resolver.Create(tx, &apart, above, catalog.Debut{}, statements...)); err != nil {
		return apart, err
	}
	catalog.GiveEdition(tx, edition, work.ID, apart.ID)
	// Its pictures come with the next reading.
	library.RereadDirectory(tx, files[0].DirectoryID)
	return apart, cmp.Or(artwork.Add(tx, &apart), catalog.Settle(tx, &apart), k.Tidy(tx, work.ID, db.ID{}))
}

// evidenceOf returns what some of a Work's files have said of it, or failing that
// the name of the first. They take its rating with them, so that no child is shown more than before.
func evidenceOf(read db.Reader, work db.ID, files []catalog.KnownFile) ([]metadata.Statement, error) {
	claims, err := metadata.Claims(read, work)
	if err != nil {
		return nil, err
	}
	said := metadata.Statement{Origin: files[0].ID}
	for _, claim := range claims {
		if slices.ContainsFunc(files, func(f catalog.KnownFile) bool { return f.ID == claim.Origin }) {
			said.Claims = append(said.Claims, claim)
		}
	}
	slices.SortStableFunc(said.Claims, func(a, b metadata.Claim) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	name := strings.ToValidUTF8(strings.TrimSuffix(files[0].Name, path.Ext(files[0].Name)), "\uFFFD")
	said.Claims = append(said.Claims, named(metadata.Title, name).Claims...)
	values, err := metadata.Stored(read, work)
	return []metadata.Statement{said, named(metadata.ContentRating, values.One(metadata.ContentRating))}, err
}
