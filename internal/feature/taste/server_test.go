package taste_test

import (
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/feature/taste"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/dbtest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

var today = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

// server is a real store and catalogue whose titles have no files, so that thousands are quickly made, and in a known order.
type server struct {
	dbtest.Store
	t         testing.TB
	catalog   *catalog.Catalog
	libraries map[catalog.Type]db.ID
	// indexing is the time spent on traits.
	indexing time.Duration
}

func newServer(t testing.TB) *server {
	unindexed := func(*db.Tx, int64, ...string) {}
	s := &server{Store: dbtest.New(t), t: t, libraries: map[catalog.Type]db.ID{}}
	s.catalog = catalog.New(catalog.Hooks{PersonNamed: unindexed, CollectionNamed: unindexed, Described: func(tx *db.Tx, work catalog.Entry, details catalog.Details) {
		began := time.Now()
		taste.IndexWork(tx, work, details)
		s.indexing += time.Since(began)
	}})
	for workType, kind := range map[catalog.Type]library.Kind{catalog.Movie: library.Movies, catalog.Book: library.Books, catalog.Album: library.Music} {
		s.Change(func(tx *db.Tx) (err error) {
			s.libraries[workType], err = library.Ensure(tx, kind, "")
			return err
		})
	}
	s.libraries[catalog.Track] = s.libraries[catalog.Album]
	return s
}

func (s *server) add(tx *db.Tx, workType catalog.Type, parent db.ID, details catalog.Details) db.ID {
	id := db.NewID()
	entry := catalog.Entry{ID: id, LibraryID: s.libraries[workType], ParentID: parent, Type: workType, MatchKey: id.String()}
	testenv.Must(s.t, s.catalog.Create(tx, &entry, details, catalog.Debut{Ready: true}))
	return id
}

// person makes a profile, which sees everything unless it has an age limit.
func (s *server) person(limit *int) *access.Viewer {
	var id db.ID
	s.Change(func(tx *db.Tx) error {
		home, err := household.Found(tx, "Home")
		testenv.Must(s.t, err)
		id, err = household.Add(tx, home, "Invented")
		tx.Exec(`INSERT INTO profile_feature_grants SELECT ?, value, ? FROM json_each(?)`, id, tx.Now, db.JSON(household.AllAreas()))
		tx.Exec(`UPDATE profiles SET content_limit = ? WHERE id = ?`, limit, id)
		return err
	})
	viewer, err := access.OnBehalfOf(s.t.Context(), s.Store.Store, id)
	testenv.Must(s.t, err)
	return viewer
}

func place(tx *db.Tx, profile, work db.ID, percent int, at time.Time) {
	tx.Exec(`INSERT INTO user_states (profile_id, work_id, percent, finished, updated_at) VALUES (?1, ?2, ?3, ?3 = 100, ?4)`, profile, work, percent, at)
}
