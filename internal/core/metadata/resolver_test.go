package metadata

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/dbtest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// records is a real store with one library, and a clock that the test moves.
type records struct {
	dbtest.Store
	catalog  *catalog.Catalog
	resolver *Resolver
	library  db.ID
	now      time.Time
}

func newRecords(t *testing.T) *records {
	indexed := func(*db.Tx, int64, ...string) {}
	r := &records{Store: dbtest.New(t), now: today, catalog: catalog.New(catalog.Hooks{
		Described: func(*db.Tx, catalog.Entry, catalog.Details) {}, PersonNamed: indexed, CollectionNamed: indexed,
	})}
	r.resolver = NewResolver(r.catalog, DefaultPriorities())
	r.Change(func(tx *db.Tx) (err error) {
		r.library, err = library.Ensure(tx, library.Books, "")
		return err
	})
	return r
}

func (r *records) entry(workType catalog.Type) *catalog.Entry {
	id := db.NewID()
	return &catalog.Entry{ID: id, LibraryID: r.library, Type: workType, MatchKey: id.String()}
}

func (r *records) create(workType catalog.Type, parent *catalog.Entry, statements ...Statement) *catalog.Entry {
	work := r.entry(workType)
	if parent != nil {
		work.ParentID = parent.ID
	}
	r.Change(func(tx *db.Tx) error {
		tx.Now = r.now
		return r.resolver.Create(tx, work, parent, catalog.Debut{Ready: true}, statements...)
	})
	return work
}

// hear records statements some days after the last.
func (r *records) hear(daysLater int, work *catalog.Entry, statements ...Statement) {
	r.now = r.now.Add(time.Duration(daysLater) * day)
	r.Change(func(tx *db.Tx) error {
		tx.Now = r.now
		return r.resolver.Hear(tx, work, statements...)
	})
}

func (r *records) show(columns string, work *catalog.Entry) string {
	return r.Strings(`SELECT concat_ws('|', `+columns+`) FROM works WHERE id = ?`, work.ID)[0]
}

func claim(source Source, field Field, value string, confidence float64) Claim {
	return Claim{Source: source, Field: field, Value: value, Confidence: confidence}
}

func file(origin byte, claims ...Claim) Statement {
	return Statement{Origin: db.ID{origin}, Claims: claims}
}
func response(claims ...Claim) Statement { return Statement{Claims: claims} }

func TestEachSortOfValueGoesToItsOwnTableAndToTheWork(t *testing.T) {
	r := newRecords(t)
	work := r.create(catalog.Book, nil, file(1,
		claim(Tags, Title, "The Tide", 0.9), claim(FileName, Title, "tide", 0.5), claim(Tags, Year, "1999", 0.9),
		claim(Tags, author, "Zoe", 0.95), claim(Tags, author, "Ada", 0.95), claim(Tags, author, "Zoe", 0.95),
		claim(Tags, isbn, "9780000000002", 0.95), claim(Tags, "tmdb_id", "7", 0.95), claim(Tags, Tagline, "", 0.9)))
	testenv.Equal(t, "scalars", r.Strings(`SELECT concat_ws(' ', field_key, value, source_id, confidence) FROM canonical_values`),
		[]string{"title The Tide tags 0.9", "year 1999 tags 0.9"})
	testenv.Equal(t, "lists", r.Strings(`SELECT concat_ws(' ', key, ordinal, value) FROM canonical_value_arrays`), []string{"author 0 Zoe", "author 1 Ada"})
	testenv.Equal(t, "bridge ids", r.Strings(`SELECT id_type || ' ' || id_value FROM bridge_ids ORDER BY 1`), []string{"isbn 9780000000002", "tmdb_id 7"})
	testenv.Equal(t, "the Work", r.show("title, sort_title, year, creators", work), `The Tide|tide|1999|["Zoe","Ada"]`)
	stored, err := Stored(r.Read(t.Context()), work.ID)
	testenv.Must(t, err)
	testenv.Equal(t, "read back", []any{stored.One(Title), stored.All(author), stored.One(isbn)}, []any{"The Tide", []string{"Zoe", "Ada"}, "9780000000002"})

	r.Change(func(tx *db.Tx) error {
		_, err := r.catalog.RemoveIfEmpty(tx, work, db.ID{})
		return err
	})
	for _, table := range []string{"metadata_claims", "canonical_values", "canonical_value_arrays", "bridge_ids"} {
		testenv.Equal(t, table+" once the Work has gone", r.Strings(`SELECT count(*) FROM `+table), []string{"0"})
	}
}

func TestRepeatedClaimAddsNoRow(t *testing.T) {
	r := newRecords(t)
	tags, apple := file(1, claim(Tags, Title, "Tide", 0.9)), response(claim("apple", Title, "Tides", 0.8))
	work := r.create(catalog.Book, nil, tags, apple, tags, apple)
	r.hear(1, work, tags)
	testenv.Equal(t, "a file that says nothing new leaves the Work alone", r.show("updated_at = created_at", work), "1")
	r.hear(1, work, apple)
	testenv.Equal(t, "claims", r.Strings(`SELECT concat_ws(' ', source_id, date(created_at), date(confirmed_at)) FROM metadata_claims ORDER BY 1`),
		[]string{"apple 2030-06-01 2030-06-03", "tags 2030-06-01"})
}

func TestFileReadAgainReplacesOnlyItsOwnClaims(t *testing.T) {
	r := newRecords(t)
	work := r.create(catalog.Book, nil,
		file(1, claim(Tags, Title, "Tyde", 0.9), claim(Tags, Year, "1999", 0.9)), file(2, claim(FileName, Title, "tide", 0.5)))
	r.hear(1, work, file(1, claim(Tags, Title, "Tide", 0.9)))
	testenv.Equal(t, "retagged", r.show("title, year", work), "Tide|0")
	r.hear(1, work, file(1))
	testenv.Equal(t, "withdrawn", r.show("title", work), "tide")
	origins, err := Origins(r.Read(t.Context()), work.ID)
	testenv.Must(t, err)
	testenv.Equal(t, "origins", origins, []db.ID{{2}})
}

func TestProvidersClaimDecaysUntilItIsConfirmed(t *testing.T) {
	r := newRecords(t)
	apple := response(claim("apple", Title, "From the shop", 0.9))
	work := r.create(catalog.Book, nil, apple)
	r.hear(89, work, file(1, claim(Tags, Title, "From the file", 0.8)))
	testenv.Equal(t, "on day 89", r.show("title", work), "From the shop")
	r.hear(1, work, file(2, claim(Tags, Year, "1999", 0.9)))
	testenv.Equal(t, "on day 90", r.show("title", work), "From the file")
	r.hear(1, work, apple)
	testenv.Equal(t, "confirmed", r.show("title", work), "From the shop")
}

func TestLockHoldsUntilThePersonChangesOrLiftsIt(t *testing.T) {
	r := newRecords(t)
	work := r.create(catalog.Book, nil, response(lock("Mine", 0).on(Title), lock("1999", 0).on(Year)))
	impostor := lock("Theirs", 0).on(Title)
	impostor.Source = "apple"
	r.hear(400, work, file(1, claim(Sidecar, Title, "Sidecar", 1)), response(claim(Wikidata, Title, "Wikidata", 1)), response(impostor))
	testenv.Equal(t, "after a refresh", r.show("title, year", work), "Mine|1999")
	r.hear(0, work, response(lock("Now mine", 0).on(Title)))
	testenv.Equal(t, "changed", r.show("title, year", work), "Now mine|1999")
	r.hear(0, work, response(Unlock(Title)...))
	testenv.Equal(t, "lifted", r.show("title, year", work), "Sidecar|1999")
	r.hear(0, work, response(Lock(Year)...), response(claim(Wikidata, Year, "2001", 1)))
	testenv.Equal(t, "kept blank", r.show("title, year", work), "Sidecar|0")
}

func TestBridgeIDKeepsItsSourceUntilItsValueChanges(t *testing.T) {
	r := newRecords(t)
	ids := func() []string {
		return r.Strings(`SELECT concat_ws(' ', id_value, provider_id, date(created_at)) FROM bridge_ids`)
	}
	work := r.create(catalog.Book, nil, file(1, claim(Tags, isbn, "1", 0.95)))
	r.hear(1, work, file(1))
	testenv.Equal(t, "withdrawn", ids(), []string{})
	r.hear(1, work, file(1, claim(Tags, isbn, "2", 0.95)))
	r.hear(1, work, response(claim(Wikidata, isbn, "2", 0.95)))
	testenv.Equal(t, "confirmed by Wikidata", ids(), []string{"2 tags 2030-06-03"})
	r.hear(1, work, response(lock("3", 0).on(isbn)))
	testenv.Equal(t, "corrected", ids(), []string{"3 person 2030-06-05"})
}

func TestYearAndRatingPassDownToEpisodes(t *testing.T) {
	r := newRecords(t)
	about := func(year, rating string) Statement {
		return file(1, claim(Sidecar, Year, year, 0.96), claim(Sidecar, ContentRating, rating, 0.96))
	}
	show := r.create(catalog.Show, nil, about("1999", "10"))
	season := r.create(catalog.Season, show)
	plain, harsh := r.create(catalog.Episode, season), r.create(catalog.Episode, season, about("2001", "16"))
	episodes := func() []string { return []string{r.show("year, rating_age", plain), r.show("year, rating_age", harsh)} }
	testenv.Equal(t, "at first", episodes(), []string{"1999|10", "2001|16"})
	r.hear(1, show, about("1998", "18"))
	testenv.Equal(t, "the show is rated higher", episodes(), []string{"1998|18", "2001|18"})
	r.hear(1, show, about("", ""))
	testenv.Equal(t, "the show is unrated", episodes(), []string{"0|-1", "2001|16"})
}

func TestWhatIsNotANumberIsNoNumber(t *testing.T) {
	r := newRecords(t)
	for text, want := range map[string]string{"2.5": "2|2.5", "NaN": "0|NULL", "-Inf": "0|NULL", "1e99": "0|NULL", "two": "0|NULL"} {
		work := r.create(catalog.Book, nil, file(1, claim(Tags, Year, text, 0.9), claim(Tags, SeriesPosition, text, 0.9)))
		testenv.Equal(t, text, r.show("title, year, quote(position)", work), "Untitled|"+want)
	}
}

// anyStatements has each file and the person speak once. Twice would be a
// correction, whose place in the order does matter.
func anyStatements(t *rapid.T) (statements []Statement) {
	for origin := range byte(3) {
		statements = append(statements, file(origin+1, rapid.SliceOfN(anyClaim(fileSource), 0, 8).Draw(t, "file")...))
	}
	for _, source := range []Source{Person, Wikidata, Wikidata, "wikipedia", "apple", "apple", "musicbrainz"} {
		statements = append(statements, response(rapid.SliceOfN(anyClaim(rapid.Just(source)), 0, 5).Draw(t, string(source))...))
	}
	return statements
}

// outcome is all that the store comes to hold of a Work that hears statements at
// one instant, the first few as it is made. It leaves the store as it was.
func (r *records) outcome(t *rapid.T, workType catalog.Type, statements []Statement, atFirst int) (lines []string) {
	undo, work := errors.New("undo"), r.entry(workType)
	err := r.Try(func(tx *db.Tx) (err error) {
		tx.Now = today
		err = r.resolver.Create(tx, work, nil, catalog.Debut{}, statements[:atFirst]...)
		for _, statement := range statements[atFirst:] {
			err = errors.Join(err, r.resolver.Hear(tx, work, statement))
		}
		if err != nil {
			return err
		}
		lines, err = db.Column[string](tx.Query(`
			SELECT concat_ws('|', 'claim', field_key, source_id, hex(origin_id), value, ordinal, confidence, is_user_lock) FROM metadata_claims
			UNION ALL SELECT concat_ws('|', 'value', field_key, value, source_id, confidence) FROM canonical_values
			UNION ALL SELECT concat_ws('|', 'list', key, ordinal, value, source_id) FROM canonical_value_arrays
			UNION ALL SELECT concat_ws('|', 'id', id_type, id_value, provider_id) FROM bridge_ids
			UNION ALL SELECT concat_ws('|', 'work', title, sort_title, year, creators) FROM works
			UNION ALL SELECT concat_ws('|', 'series', match_key) FROM collections
			UNION ALL SELECT concat_ws('|', 'person', match_key) FROM persons
			ORDER BY 1`))
		return errors.Join(err, undo)
	})
	if fmt.Sprint(err) != undo.Error() {
		t.Fatal(err)
	}
	return lines
}

func TestOrderOfArrivalDoesNotMatterToTheStore(t *testing.T) {
	r := newRecords(t)
	rapid.Check(t, func(t *rapid.T) {
		workType, statements := anyType.Draw(t, "type"), anyStatements(t)
		want := r.outcome(t, workType, statements, len(statements))
		shuffled := rapid.Permutation(slices.Concat(statements, statements)).Draw(t, "each twice, shuffled")
		if got := r.outcome(t, workType, shuffled, rapid.IntRange(0, 3).Draw(t, "at first")); !slices.Equal(got, want) {
			t.Fatalf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	})
}
