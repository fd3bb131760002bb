package identify_test

import (
	"fmt"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/feature/universe"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// These tests replay real answers. No Series or Universe item is recorded, so each
// that a recorded item points to is invented here, as is every other call to Invent.

func recorded(t *testing.T, when, name string) providertest.Answer {
	return providertest.On(when, providertest.Recording(t, name))
}

func identifier(d browse.WorkDetail, kind string) string {
	for _, id := range d.Identifiers {
		if id.Type == kind {
			return id.Value
		}
	}
	return ""
}

func manifestOf(c *apptest.Client, d browse.WorkDetail) (entries []string) {
	m := apptest.Get[browse.SeriesDetail](c, "series/"+d.Series.ID.String()).Manifest
	if m == nil {
		return nil
	}
	for _, e := range m.Entries {
		number := "-"
		if e.Position != nil {
			number = fmt.Sprint(*e.Position)
		}
		entries = append(entries, fmt.Sprint(number, " ", e.Title, " ", e.Scope, " ", len(e.WorkIDs)))
	}
	return append(entries, fmt.Sprintf("%d of %d from %s", m.Owned, m.Total, m.Source.Name))
}

func TestTheHobbitGoesFromFileToItsUniverse(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	const inventedSearch = `{"docs":[{"key":"/works/OL27482W","title":"The Hobbit","author_name":["J.R.R. Tolkien"],"first_publish_year":1937}]}`
	w.Teach("open_library", providertest.On("/search.json", inventedSearch), recorded(t, "/works/OL27482W.json", "openlibrary/work-OL27482W-hobbit.json"))
	w.Teach("wikidata", recorded(t, "P648=OL27482W", "wikidata/search-P648-OL27482W.json"))
	w.Replay("wikidata/entities/Q74287.json", "Q74287")
	w.Replay("wikidata/entities/Q892.json", "Q892")
	w.Invent("Q81738", "Tolkien's legendarium", "P31=Q559618")
	w.Invent("Q185737", "Bilbo Baggins", "P31=Q3658341")
	a.Write("Books/hobbit.epub", apptest.Book(format.Facts{Title: "The Hobbit: or There and Back Again", Year: 2012, Credits: apptest.By(format.Author, "John Ronald Reuel Tolkien")}, nil))
	a.Write("Audiobooks/Hobbit/1.mp3", apptest.MP3(apptest.Song("J.R.R. Tolkien", "The Hobbit (Unabridged)", 1, "Part one")))
	a.Scan()
	a.LookUp()

	book, heard := a.Find("book", "The Hobbit"), a.Find("audiobook", "The Hobbit")
	apptest.Equal(t, "the book", []any{identifier(book, "wikidata_id"), *book.Year, (*book.Description)[:38], book.DescriptionSource.URL},
		[]any{"Q74287", 1937, "The Hobbit is a tale of high adventure", "https://openlibrary.org/works/OL27482W"})
	universes := apptest.Items[shelf.Universe](a.Client, "universes")
	apptest.Equal(t, "its Universe", []any{len(universes), universes[0].Title, universes[0].WorkCount, book.Universe.ID}, []any{1, "Tolkien's legendarium", 2, universes[0].ID})
	apptest.Equal(t, "its other format", []any{book.Links[0].Work.ID, book.Links[0].Type}, []any{heard.ID, "same_story"})
	apptest.Equal(t, "who is in it", apptest.Get[universe.Characters](a.Client, "works/"+book.ID.String()+"/characters").Items[0].Name, "Bilbo Baggins")
	author := apptest.Get[browse.PersonDetail](a.Client, "people/"+book.Credits[0].PersonID.String())
	apptest.Equal(t, "one author under both spellings", []any{author.ID, author.WikidataID, author.Name, author.BirthDate, len(author.Credits)},
		[]any{heard.Credits[0].PersonID, "Q892", "J. R. R. Tolkien", "1892-01-03", 2})
	apptest.Equal(t, "found by the name on its file", apptest.TitlesOf(apptest.Items[shelf.Work](a.Client, "search?type=book&q=there+and+back")), []string{"The Hobbit"})
}

// Wikidata has only Dune's older ids at Open Library, so it is found by title and author.
func TestDuneGoesFromItsISBNToItsSeriesAndFranchise(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online()
	w.Teach("open_library", recorded(t, "/search.json", "openlibrary/search-isbn-9780441013593-dune.json"),
		providertest.On("/works/OL893414W.json", `{"key":"/works/OL893414W","type":{"key":"/type/work"},"title":"Dune"}`)) // invented
	w.Teach("wikidata", recorded(t, "action=wbsearchentities&format=json&language=en&limit=15&search=Dune&", "wikidata/wbsearchentities-dune.json"))
	w.Replay("wikidata/entities/Q190192.json", "Q190192")
	w.Replay("wikidata/entities/Q7934.json", "Q7934")
	w.Invent("Q6095696", "Dune", "P31=Q1667921")
	w.Invent("Q18011049", "Dune franchise", "P31=Q196600")
	w.Invent("Q900000002", "Dune Messiah", "P31=Q7725634", "P179=Q6095696;P1545=2")
	w.Invent("Q900000003", "Children of Dune", "P31=Q7725634", "P179=Q6095696;P1545=3")
	a.Write("Books/d.epub", apptest.Book(format.Facts{Title: "DUNE", IDs: map[format.IDType]string{format.ISBN: "9780441013593"}}, nil))
	a.Scan()
	a.LookUp()

	dune := a.Find("book", "Dune")
	apptest.Equal(t, "the book", []any{identifier(dune, "wikidata_id"), dune.Creators, dune.Series.Title, *dune.Position, dune.Universe.Title},
		[]any{"Q190192", []string{"Frank Herbert"}, "Dune", 1.0, "Dune franchise"})
	apptest.Equal(t, "its Series", manifestOf(a.Client, dune),
		[]string{"1 Dune MainSequence 1", "2 Dune Messiah MainSequence 0", "3 Children of Dune MainSequence 0", "1 of 3 from Wikidata"})
	apptest.Equal(t, "one book lists no Universe", len(apptest.Items[shelf.Universe](a.Client, "universes")), 0)
}

func TestTheMatrixGoesFromItsNameToItsSeriesAndUniverse(t *testing.T) {
	for name, keyed := range map[string][]string{"through TMDB": {"tmdb"}, "without a key": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := apptest.New(t)
			w := a.Online(keyed...)
			w.Teach("tmdb",
				recorded(t, "query=The Matrix Reloaded", "tmdb/search-movie-matrix-reloaded-2003.json"), recorded(t, "query=The Matrix", "tmdb/search-movie-the-matrix.json"),
				recorded(t, "/movie/603?", "tmdb/movie-603-the-matrix.json"), recorded(t, "/movie/604?", "tmdb/movie-604-matrix-reloaded.json"))
			w.Replay("wikidata/entities-rest/Q83495.json", "Q83495")
			w.Invent("Q1210827", "The Matrix series", "P31=Q24856")
			w.Invent("Q20019907", "The Matrix universe", "P31=Q559618")
			w.Invent("Q189600", "The Matrix Reloaded", "P31=Q11424", "P577=@2003", "P4947=604", "P179=Q1210827;P1545=2")
			w.Invent("Q900000003", "The Matrix Revolutions", "P31=Q11424", "P577=@2003", "P179=Q1210827;P1545=3")
			w.Invent("Q1750842", "Morpheus", "P31=Q15632617")
			w.Invent("Q193048", "Laurence Fishburne", "P31=Q5")
			a.Write("Movies/The.Matrix.1999.1080p.mp4", apptest.Film(format.Facts{}))
			a.Write("Movies/The Matrix Reloaded (2003).mp4", apptest.Film(format.Facts{}))
			a.Scan()
			a.LookUp()

			film := a.Find("movie", "The Matrix")
			apptest.Equal(t, "the film", []any{identifier(film, "wikidata_id"), identifier(film, "tmdb_id"), identifier(film, "imdb_id"), film.Universe.Title, film.Next.Title},
				[]any{"Q83495", "603", "tt0133093", "The Matrix universe", "The Matrix Reloaded"})
			apptest.Equal(t, "its Series", manifestOf(a.Client, film),
				[]string{"1 The Matrix MainSequence 1", "2 The Matrix Reloaded MainSequence 1", "3 The Matrix Revolutions MainSequence 0", "2 of 3 from Wikidata"})
			apptest.Equal(t, "the sequel follows its shelf", film.Universe.WorkCount, 2)
			captain := apptest.Get[universe.Characters](a.Client, "works/"+film.ID.String()+"/characters").Items[0]
			apptest.Equal(t, "who played whom", []any{captain.Name, captain.Appearances[0].Performers[0].Name, *captain.Appearances[0].Performers[0].PersonID},
				[]any{"Morpheus", "Laurence Fishburne", film.Credits[len(film.Credits)-1].PersonID})
			apptest.Equal(t, "pictures from TMDB", a.Strings(`SELECT count(*) FROM entity_assets WHERE source = 'provider'`)[0], fmt.Sprint(4*len(keyed)))
		})
	}
}

func TestARecordedAlbumAndSeasonCostOneLookupEach(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	w := a.Online("tmdb")
	const release = "1834eae1-741b-3c03-9ca5-0df3decb43ea"
	w.Teach("musicbrainz", recorded(t, "/release/"+release, "musicbrainz/release-ok-computer.json"))
	w.Teach("tmdb", recorded(t, "/search/tv", "tmdb/search-tv-breaking-bad.json"), recorded(t, "/tv/1396?", "tmdb/tv-1396-breaking-bad.json"),
		recorded(t, "/tv/1396/season/1?", "tmdb/tv-1396-season-1.json"))
	for n, title := range []string{"Airbag", "Paranoid Android", "Subterranean Homesick Alien"} {
		song := apptest.Song("Radiohead", "Ok computer", n+1, title)
		song.IDs = map[format.IDType]string{format.MusicBrainzReleaseID: release}
		a.Write(fmt.Sprintf("Music/OKC/%d.mp3", n), apptest.MP3(song))
		a.Write(fmt.Sprintf("TV/breaking bad/S01E0%d.mp4", n+1), apptest.Film(format.Facts{}))
	}
	a.Scan()
	a.LookUp()
	heard := w.Heard("")
	apptest.Equal(t, "requests", []int{count(heard, "/musicbrainz/"), count(heard, "/season/")}, []int{1, 1})
	apptest.Equal(t, "the album's year", *a.Find("album", "OK Computer").Year, 1997)
	show := a.Find("show", "Breaking Bad")
	apptest.Equal(t, "episodes", a.Titles("type=episode&parent="+show.ID.String()), []string{"Pilot", "Cat's in the Bag...", "...And the Bag's in the River"})
}
