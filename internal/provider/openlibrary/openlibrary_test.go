package openlibrary

import (
	"net/http"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

const (
	inventedNothing = `{"numFound":0,"docs":[]}`
	inventedDocs    = `{"docs":[{"key":"/works/OL9M"},{"key":"/works/OL2W","title":"The Salt Road","author_name":["Ann Reed"],"first_publish_year":1999,
"cover_i":5,"series_name":["Roads"],"series_position":["2"],"editions":{"docs":[{"title":"Die Salzstraße","language":["ger"]}]}}]}`
	inventedWork = `{"key":"/works/OL2W","type":{"key":"/type/work"},"title":"The Salt Road","covers":[-1,6],"authors":[{"author":"/authors/OL3A"},{"author":{"key":"/authors/../x"}}],
"description":{"type":"/type/text","value":"A long [walk](https://example.org). ([source][1])\r\n\r\n----------\r\nContained in: a box"}}`
)

func TestRecordedSearch(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	client := Client{stage.Play(providertest.On("q=isbn:9780441013593", providertest.Recording(t, "openlibrary/search-isbn-9780441013593-dune.json")))}
	testenv.Equal(t, "Dune", providertest.Search(t, client, providertest.ByID(provider.Book, format.ISBN, "978-0-441-01359-3"), 1)[0], provider.Record{
		Key: "OL893414W", Kind: provider.Book, PageURL: "https://openlibrary.org/works/OL893414W",
		CoverURL: "https://covers.openlibrary.org/b/id/14856017-L.jpg?default=false", ThumbnailURL: "https://covers.openlibrary.org/b/id/14856017-M.jpg?default=false",
		Facts: format.Facts{
			Title: "Dune", Year: 1965, Series: "Dune", Position: new(1.0), Publisher: "Ace Books", Language: "en",
			Credits: []format.Credit{{Role: format.Author, Name: "Frank Herbert"}}, IDs: providertest.IDs{format.ISBN: "9780441013593", format.OpenLibraryID: "OL893414W"},
		},
	})
}

func TestRecordedWorks(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	notFound := providertest.Recording(t, "openlibrary/error-notfound.json")
	client := Client{stage.Play(
		providertest.On("/works/OL45804W.json", providertest.Recording(t, "openlibrary/work-OL45804W-fantastic-mr-fox.json")),
		providertest.On("/authors/OL34184A.json", providertest.Recording(t, "openlibrary/author-OL34184A-roald-dahl.json")),
		providertest.On("/works/OL27482W.json", providertest.Recording(t, "openlibrary/work-OL27482W-hobbit.json")),
		providertest.On("/works/OL893415W.json", providertest.Recording(t, "openlibrary/work-OL893415W-redirect.json")),
		providertest.On("/works/OL893414W.json", `{"key":"/works/OL893414W","title":"Dune"}`), // invented
		providertest.On("q=key:/works/OL893414W", providertest.Recording(t, "openlibrary/search-isbn-9780441013593-dune.json")),
		providertest.On("/search.json", inventedNothing), providertest.On("/works/OL1W.json", notFound), providertest.On("", notFound).As(http.StatusNotFound))}

	fox := providertest.Get(t, client, provider.Book, "OL45804W")
	testenv.Equal(t, "a work that has a location but is no redirect", []any{providertest.Outline(fox), fox.Names(format.Author), fox.Description[:18], fox.Genres},
		[]any{"OL45804W Fantastic Mr Fox (0)", []string{"Roald Dahl"}, "The main character", []string(nil)})
	hobbit := providertest.Get(t, client, provider.Book, "OL27482W")
	testenv.Equal(t, "a work with its own date", []string{providertest.Outline(hobbit), hobbit.CoverURL},
		[]string{"OL27482W The Hobbit (1938)", "https://covers.openlibrary.org/b/id/14627509-L.jpg?default=false"})
	dune := providertest.Get(t, client, provider.Book, "OL893415W")
	testenv.Equal(t, "a merged work", []any{providertest.Outline(dune), dune.Names(format.Author)}, []any{"OL893414W #1 Dune (1965)", []string{"Frank Herbert"}})
	for _, key := range []string{"OL1W", "OL2W"} {
		_, err := client.Get(t.Context(), provider.Book, key)
		testenv.Equal(t, key, err, provider.ErrAbsent)
	}
}

func TestSearchFallsBackFromISBNToTitleToShortTitle(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	query := providertest.ByTitle(provider.Audiobook, "The Salt Road: A Novel", format.Credit{Role: format.Author, Name: "Ann Reed"})
	query.IDs = providertest.IDs{format.ISBN: "9780000000002"}
	found := providertest.Search(t, Client{stage.Play(providertest.On("novel", inventedNothing), providertest.On("isbn:", inventedNothing), providertest.On("author=ann reed", inventedDocs))}, query, 1)[0]
	testenv.Equal(t, "titles asked for", stage.Asked("title"), []string{"", "the salt road a novel", "the salt road"})
	testenv.Equal(t, "the record", []any{found.Kind, providertest.Outline(found), found.SeriesPosition, found.AlternateTitles, found.Language, found.IDs},
		[]any{provider.Audiobook, "OL2W The Salt Road (1999)", new(2.0), []string{"Die Salzstraße"}, "", providertest.IDs{format.OpenLibraryID: "OL2W"}})
}

func TestInventedWorks(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	client := Client{stage.Play(providertest.On("/works/OL2W.json", inventedWork), providertest.On("/search.json", inventedDocs),
		providertest.On("/works/OL4W.json", `{"key":"/works/OL4W","type":{"key":"/type/delete"}}`),
		providertest.On("/works/OL5W.json", `{"type":{"key":"/type/redirect"},"location":"/works/OL5W"}`))}
	work := providertest.Search(t, client, providertest.ByID(provider.Book, format.OpenLibraryID, "ol2w"), 1)[0]
	testenv.Equal(t, "the work", []string{providertest.Outline(work), work.Description, work.CoverURL},
		[]string{"OL2W #2 The Salt Road (1999)", "A long walk.", "https://covers.openlibrary.org/b/id/6-L.jpg?default=false"})
	_, err := client.Get(t.Context(), provider.Book, "OL4W")
	testenv.Equal(t, "a deleted work", err, provider.ErrAbsent)
	_, err = client.Get(t.Context(), provider.Book, "OL5W")
	providertest.Failed(t, err, "redirects")
}

func TestFaults(t *testing.T) {
	providertest.CheckCatalogue[Client](providertest.NewStage(t, Service()), []providertest.Answer{
		providertest.On("q=key:", inventedNothing), providertest.On("/search.json", inventedDocs), providertest.On("/works/", inventedWork), providertest.On("/authors/OL3A.json", `{"key":"/authors/OL3A","name":"Ann Reed"}`),
	}, "OL2W", providertest.ByTitle(provider.Book, "Salt"), providertest.ByID(provider.Book, format.ISBN, "9780000000002"), providertest.ByID(provider.Book, format.OpenLibraryID, "OL2W"))
}
