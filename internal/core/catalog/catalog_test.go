package catalog

import (
	"testing"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/dbtest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// records is a real store with one library and one directory.
type records struct {
	dbtest.Store
	catalog            *Catalog
	t                  *testing.T
	library, directory db.ID
	merged             [][2]db.ID
}

func newRecords(t *testing.T) *records {
	r := &records{Store: dbtest.New(t), t: t, directory: db.NewID()}
	indexed := func(*db.Tx, int64, ...string) {}
	r.catalog = New(Hooks{
		Described: func(*db.Tx, Entry, Details) {}, PersonNamed: indexed, CollectionNamed: indexed,
		Merging: func(_ *db.Tx, from, into db.ID) error {
			r.merged = append(r.merged, [2]db.ID{from, into})
			return nil
		},
	})
	r.Change(func(tx *db.Tx) error {
		folders, err := library.Add(tx, []library.Addition{{Path: "/media", Kind: library.Movies}})
		if err != nil {
			return err
		}
		library.SaveDirectory(tx, folders[0], ".", library.Directory{ID: r.directory})
		r.library, err = library.Ensure(tx, library.Movies, "")
		return err
	})
	return r
}

func (r *records) create(workType Type, parent *Entry, details Details) *Entry {
	work := &Entry{ID: db.NewID(), LibraryID: r.library, Type: workType, MatchKey: details.Title}
	if parent != nil {
		work.ParentID = parent.ID
	}
	r.Change(func(tx *db.Tx) error { return r.catalog.Create(tx, work, details, Debut{}) })
	return work
}

// attach gives a Work a file that plays for so many seconds, and returns it as it is stored.
func (r *records) attach(work *Entry, file File, seconds float64, before *KnownFile) KnownFile {
	file.ID, file.DirectoryID, file.Facts = db.NewID(), r.directory, &format.Facts{DurationSeconds: seconds}
	if before != nil {
		file.ID = before.ID
	}
	file.Name = file.ID.String()
	r.Change(func(tx *db.Tx) error {
		_, err := Attach(tx, work.ID, &file, before)
		return err
	})
	known, err := FileByID(r.Read(r.t.Context()), file.ID)
	testenv.Must(r.t, err)
	return known[0]
}

// drop calls Lose or Detach, and returns the Works that it names.
func (r *records) drop(how func(*db.Tx, KnownFile) ([]db.ID, error), file KnownFile) (works []db.ID) {
	r.Change(func(tx *db.Tx) (err error) {
		works, err = how(tx, file)
		return err
	})
	return works
}

func (r *records) removeIfEmpty(work *Entry, heir db.ID) (removed bool) {
	r.Change(func(tx *db.Tx) (err error) {
		removed, err = r.catalog.RemoveIfEmpty(tx, work, heir)
		return err
	})
	return removed
}

func called(title string, year int) []SeriesName { return []SeriesName{SeriesCalled(title, year)} }

func TestSeriesKeepsFractionalOrderAndGoesWithItsLastWork(t *testing.T) {
	r := newRecords(t)
	audiobook := r.create(Audiobook, nil, Details{Title: "Heard", Series: called("The Tides", 0)})
	r.create(Book, nil, Details{Title: "Ten", Series: called("The Tides", 0), Position: new(10.0)})
	r.create(Book, nil, Details{Title: "Unnumbered", Series: called("Tides, The", 0)})
	r.create(Book, nil, Details{Title: "Novella", Series: called("the tides", 0), Position: new(2.5)})
	r.create(Book, nil, Details{Title: "Prequel", Series: called("Tides", 0), Position: new(0.0)})
	r.create(Comic, nil, Details{Title: "Old run", Series: called("Tides", 1980)})
	r.create(Comic, nil, Details{Title: "New run", Series: called("Tides", 2020)})
	shelves := func() []string {
		return r.Strings(`
			SELECT c.title || ': ' || coalesce(group_concat(w.title, ', ' ORDER BY i.sort_order), '') FROM collections c
			LEFT JOIN collection_items i ON i.collection_id = c.id LEFT JOIN works w ON w.id = i.work_id GROUP BY c.id ORDER BY c.id`)
	}
	others := []string{"The Tides: Prequel, Novella, Ten, Unnumbered", "Tides: Old run", "Tides: New run"}
	testenv.Equal(t, "shelves", shelves(), append([]string{"The Tides: Heard"}, others...))
	r.Change(func(tx *db.Tx) error {
		return r.catalog.Update(tx, audiobook, Details{Title: "Heard", Series: called("Waves", 0)})
	})
	testenv.Equal(t, "after a move", shelves(), append(others, "Waves: Heard"))
	r.removeIfEmpty(audiobook, db.ID{})
	testenv.Equal(t, "after a removal", shelves(), others)
}

func TestChildrenAreOrderedByDiscThenNumberWithSpecialsLast(t *testing.T) {
	r := newRecords(t)
	album, show := r.create(Album, nil, Details{Title: "Album"}), r.create(Show, nil, Details{Title: "Show"})
	r.create(Track, album, Details{Title: "hidden"})
	r.create(Track, album, Details{Title: "2.1", Disc: 2, Position: new(1.0)})
	r.create(Track, album, Details{Title: "1.12", Position: new(12.0)})
	r.create(Track, album, Details{Title: "1.2", Disc: 1, Position: new(2.0)})
	r.create(Season, show, Details{Title: "specials", Position: new(0.0)})
	r.create(Season, show, Details{Title: "2024", Position: new(2024.0)})
	r.create(Season, show, Details{Title: "1", Position: new(1.0)})
	const children = `SELECT title FROM works WHERE parent_id = ? ORDER BY ordinal_sort`
	testenv.Equal(t, "tracks", r.Strings(children, album.ID), []string{"1.2", "1.12", "2.1", "hidden"})
	testenv.Equal(t, "seasons", r.Strings(children, show.ID), []string{"1", "2024", "specials"})
}

func TestPersonLastsWhileAnyWorkCreditsThem(t *testing.T) {
	r := newRecords(t)
	by := func(title string, names ...string) Details {
		details := Details{Title: title}
		for _, name := range names {
			details.Credits = append(details.Credits, Credit{Role: format.Author, Name: name})
		}
		return details
	}
	people := func() []string {
		return r.Strings(`SELECT name || ' ' || (SELECT count(*) FROM person_roles WHERE person_id = persons.id) FROM persons ORDER BY 1`)
	}
	first, second := r.create(Book, nil, by("One", "Zoë Ash", "ZOE ASH", "Ada")), r.create(Book, nil, by("Two", "Zoe Ash"))
	testenv.Equal(t, "at first", people(), []string{"Ada 1", "Zoë Ash 2"})
	r.Change(func(tx *db.Tx) error { return r.catalog.Update(tx, first, by("One", "Bea")) })
	testenv.Equal(t, "after a correction", people(), []string{"Bea 1", "Zoë Ash 1"})
	r.removeIfEmpty(second, db.ID{})
	testenv.Equal(t, "after a removal", people(), []string{"Bea 1"})
}

func TestWorkIsRemovedOnlyWhenEmptyAndLeavesItsPlacesToItsHeir(t *testing.T) {
	r := newRecords(t)
	album := r.create(Album, nil, Details{Title: "Album"})
	old, heir := r.create(Track, album, Details{Title: "MP3"}), r.create(Track, album, Details{Title: "FLAC"})
	file := r.attach(old, File{}, 60, nil)
	r.Do(func(tx *db.Tx) { SavePlaylist(tx, db.ID{}, "Mix", []db.ID{old.ID, heir.ID, old.ID}) })

	r.drop(Lose, file)
	testenv.Equal(t, "removed with a child, or a missing file", []bool{r.removeIfEmpty(album, db.ID{}), r.removeIfEmpty(old, heir.ID)}, []bool{false, false})
	r.drop(Detach, file)
	testenv.Equal(t, "removed once empty", r.removeIfEmpty(old, heir.ID), true)
	testenv.Equal(t, "merges announced", r.merged, [][2]db.ID{{old.ID, heir.ID}})
	testenv.Equal(t, "the playlist", r.Strings(`SELECT w.title FROM collection_items JOIN works w ON w.id = work_id`), []string{"FLAC", "FLAC", "FLAC"})
}
