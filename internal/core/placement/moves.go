package placement

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

var errOtherLibrary = problem.Invalid("The two are in different libraries, and a title cannot leave the library of its folder.")

// numbering lists the fields that say where a Work stands.
func numbering(t catalog.Type) []metadata.Field {
	return []metadata.Field{metadata.PositionField(t), metadata.DiscNumber, metadata.Volume}
}

// lockNumber gives a Work that number, or none, whatever its files and providers say.
func lockNumber(t catalog.Type, position *float64) (claims []metadata.Claim) {
	for _, field := range numbering(t)[1:] {
		claims = append(claims, metadata.Lock(field)...)
	}
	if position == nil {
		return append(claims, metadata.Lock(metadata.PositionField(t))...)
	}
	return append(claims, metadata.Lock(metadata.PositionField(t), strconv.FormatFloat(*position, 'f', -1, 64))...)
}

// IntoSeries puts a top-level Work on a Series' shelf, or on none if series is zero.
func (k *Keeper) IntoSeries(tx *db.Tx, work *catalog.Entry, series db.ID, position *float64) error {
	if !slices.Contains(catalog.TopLevelTypes(), work.Type) {
		return problem.Invalid("%s is part of something else, so it cannot stand in a Series.", work.Title)
	}
	catalog.LockSeries(tx, work, series)
	return k.resolver.Move(tx, work, metadata.Statement{Claims: lockNumber(work.Type, position)})
}

// IntoParent makes a song a track of an album, or a video an episode of a season.
// Without a position it goes at the end, unnumbered.
func (k *Keeper) IntoParent(tx *db.Tx, work, parent *catalog.Entry, position *float64, disc int) error {
	switch video := !work.Type.Container() && work.Type.Area() == catalog.Episode.Area(); {
	case work.LibraryID != parent.LibraryID:
		return errOtherLibrary
	case parent.Type == catalog.Season && video:
		work.Type, disc = catalog.Episode, 0
	case parent.Type != catalog.Album || work.Type != catalog.Track:
		return problem.Invalid("Only a song can go into an album, and only a video into a season.")
	}
	taken, err := tx.Query(`SELECT 1 FROM works WHERE parent_id = ? AND id <> ? AND position = ? AND coalesce(disc, 1) = ? AND +ready_at IS NOT NULL`,
		parent.ID, work.ID, position, max(disc, 1)).Exists()
	if taken {
		return problem.Conflict("%s has a number %v already. Leave the number out, or merge the two.", parent.Title, *position)
	} else if err != nil {
		return err
	}
	placed := metadata.Statement{Claims: lockNumber(work.Type, position), Replacing: []metadata.Source{metadata.AnyProvider}}
	if disc > 0 {
		placed.Claims = slices.DeleteFunc(placed.Claims, func(c metadata.Claim) bool { return c.Field == metadata.DiscNumber })
		placed.Claims = append(placed.Claims, metadata.Lock(metadata.DiscNumber, strconv.Itoa(disc))...)
	}
	former := work.ParentID
	if !work.SeriesID.IsZero() {
		catalog.LockSeries(tx, work, db.ID{})
	}
	if err := k.adopt(tx, work, parent, placed); err != nil {
		return err
	}
	if err := artwork.DropProviders(tx, work); err != nil {
		return err
	}
	return cmp.Or(k.Tidy(tx, work.ID, db.ID{}), k.Tidy(tx, former, db.ID{}))
}

// adopt gives a Work another parent, with which its files will stay.
func (k *Keeper) adopt(tx *db.Tx, work, parent *catalog.Entry, statements ...metadata.Statement) error {
	if work.ParentID = parent.ID; work.Type != catalog.Season {
		work.MatchKey = catalog.PlacedKey(work.ID)
	}
	if err := pinAll(tx, work.ID); err != nil {
		return err
	}
	if err := k.resolver.Move(tx, work, statements...); err != nil {
		return err
	}
	return artwork.Add(tx, work)
}

func pinAll(tx *db.Tx, work db.ID) error {
	catalog.Pin(tx, work)
	children, err := catalog.Children(tx, work)
	for _, child := range children {
		err = cmp.Or(err, pinAll(tx, child.ID))
	}
	return err
}

// Season returns a show's season of that number. A new one must be given an episode before tx ends.
func (k *Keeper) Season(tx *db.Tx, show *catalog.Entry, number int) (catalog.Entry, error) {
	key := strconv.Itoa(number)
	season, found, err := catalog.Find(tx, show.LibraryID, show.ID, key)
	if found || err != nil {
		return season, err
	}
	season = catalog.Entry{ID: db.NewID(), LibraryID: show.LibraryID, ParentID: show.ID, Type: catalog.Season, MatchKey: key}
	return season, k.resolver.Create(tx, &season, show, catalog.Debut{},
		named(metadata.Title, catalog.SeasonTitle(number)), named(metadata.SeasonNumber, key))
}

// NewAlbum makes an album for a song that has none, or is in the wrong one. It must be given the song before tx ends.
func (k *Keeper) NewAlbum(tx *db.Tx, song *catalog.Entry, title string) (catalog.Entry, error) {
	id := db.NewID()
	album := catalog.Entry{ID: id, LibraryID: song.LibraryID, Type: catalog.Album, MatchKey: catalog.PlacedKey(id)}
	values, err := metadata.Stored(tx, song.ID)
	if err != nil {
		return album, err
	}
	err = k.resolver.Create(tx, &album, nil, catalog.Debut{}, named(metadata.Title, title),
		named(metadata.Field(format.AlbumArtist), values.One(metadata.Field(format.Artist))))
	return album, cmp.Or(err, artwork.Add(tx, &album))
}

// named is a guess, which any other source outranks.
func named(field metadata.Field, value string) metadata.Statement {
	return metadata.Statement{Claims: []metadata.Claim{{Field: field, Value: value, Source: metadata.FileName, Confidence: 0.1}}}
}

// HandBack undoes a person's moves, merges and splits of a Work. Its Series
// changes at once; its files are placed again by the next scan.
func (k *Keeper) HandBack(tx *db.Tx, work *catalog.Entry) error {
	files, err := catalog.Unpin(tx, work.ID)
	if err != nil {
		return err
	}
	for _, file := range files {
		if file.Pinned {
			library.RereadDirectory(tx, file.DirectoryID)
		}
	}
	catalog.UnlockSeries(tx, work)
	return cmp.Or(k.unmerge(tx, work), k.unnumber(tx, work))
}

// unnumber unlocks the number of a Work, and of each part that a person put below it.
func (k *Keeper) unnumber(tx *db.Tx, work *catalog.Entry) error {
	err := k.resolver.Move(tx, work, metadata.Statement{Claims: metadata.Unlock(numbering(work.Type)...)})
	parts, failure := catalog.Children(tx, work.ID)
	for _, part := range parts {
		if part.Type == catalog.Season || part.MatchKey == catalog.PlacedKey(part.ID) {
			err = cmp.Or(err, k.unnumber(tx, &part))
		}
	}
	return cmp.Or(err, failure)
}
