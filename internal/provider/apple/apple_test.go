package apple

import (
	"slices"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

const (
	inventedNothing = "\n\n\n" + `{"resultCount":0,"results":[]}`
	inventedBook    = `{"results":[{"kind":"ebook","trackId":7,"trackName":"The Salt Road","artistName":"Ann Reed, Tom Hale & Eve Marsh","artworkUrl100":"https://example.org/a.jpg"}]}`
	inventedAlbum   = `{"results":[{"wrapperType":"collection","collectionId":8,"collectionName":"Tides - EP","artistName":"Reed & Hale","trackCount":4}]}`
)

func TestRecordedAlbums(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	line := stage.Play(
		providertest.On("/lookup?country=gb&entity=song&id=1441458047&limit=200", providertest.Recording(t, "itunes/lookup-album-queen-night-at-the-opera.json")),
		providertest.On("id=255636575", providertest.Recording(t, "itunes/lookup-album-various-artists.json")))
	line.Country = "GB"
	opera := providertest.Get(t, Client{line}, provider.Album, "1441458047")
	testenv.Equal(t, "the album, less its videos", []any{providertest.Outline(opera), opera.PartCount, opera.Names(format.AlbumArtist), opera.Genres, opera.PageURL, opera.CoverURL + opera.ThumbnailURL},
		[]any{"1441458047 A Night at the Opera (Deluxe Edition) (1975)", 18, []string{"Queen"}, []string{"Rock"}, "https://music.apple.com/gb/album/1441458047", ""})
	song := opera.Parts[0]
	testenv.Equal(t, "a song", []any{providertest.Outline(song), song.Disc, song.DurationSeconds, opera.Parts[17].Disc}, []any{"1441458049 #1 Death On Two Legs (Dedicated To...) (1975)", 1, 223.094, 2})
	hits := providertest.Search(t, Client{line}, providertest.ByID(provider.Album, format.AppleID, "255636575"), 1)[0]
	testenv.Equal(t, "a compilation", []any{hits.Title, hits.PartCount, hits.Parts[14].Names(format.Artist)}, []any{"Hits of the 90s", 15, []string{"Robson & Jerome"}})
}

func TestRecordedBooks(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	client := Client{stage.Play(
		providertest.On("isbn=9780804139038", providertest.Recording(t, "itunes/lookup-isbn-9780804139038-martian.json")), providertest.On("media=audiobook", providertest.Recording(t, "itunes/search-audiobook-hemingway.json")),
		providertest.On("term=Blade", providertest.Recording(t, "itunes/search-movie-blade-runner.json")), providertest.On("media=ebook", providertest.Recording(t, "itunes/search-ebook-alice.json")))}
	martian := providertest.Search(t, client, providertest.ByID(provider.Book, format.ISBN, "9780804139038"), 1)[0]
	testenv.Equal(t, "by ISBN", []any{providertest.Outline(martian), martian.IDs, martian.Rating, martian.Description[:28], slices.Contains(martian.Genres, "Books")},
		[]any{"721429965 The Martian (2014)", providertest.IDs{format.AppleID: "721429965", format.ISBN: "9780804139038"}, 9.0, "#1 NEW YORK TIMES BESTSELLER", false})
	sun := providertest.Search(t, client, providertest.ByTitle(provider.Audiobook, "Ernest Hemingway"), 42)[0]
	testenv.Equal(t, "an audiobook", []any{providertest.Outline(sun), sun.Note, sun.Names(format.Author)}, []any{"202323080 The Sun Also Rises (2003)", "Unabridged", []string{"Ernest Hemingway"}})
	testenv.Equal(t, "an ebook", providertest.Outline(providertest.Search(t, client, providertest.ByTitle(provider.Book, "Alice in Wonderland"), 50)[1]), "379221860 Alice in Wonderland (2010)")
	providertest.Search(t, client, providertest.ByTitle(provider.Book, "Blade Runner"), 0)
}

func TestInventedEntries(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	client := Client{stage.Play(providertest.On("isbn=", inventedNothing), providertest.On("entity=album", inventedAlbum), providertest.On("", inventedBook))}
	query := providertest.ByTitle(provider.Book, "The Salt Road", format.Credit{Role: format.Author, Name: "Ann Reed"})
	query.IDs = providertest.IDs{format.ISBN: "000000006X"}
	testenv.Equal(t, "the book", providertest.Search(t, client, query, 1)[0], provider.Record{
		Key: "7", Kind: provider.Book, PageURL: "https://books.apple.com/us/book/id7",
		Facts: format.Facts{Title: "The Salt Road", IDs: providertest.IDs{format.AppleID: "7"}, Credits: []format.Credit{
			{Role: format.Author, Name: "Ann Reed"}, {Role: format.Author, Name: "Tom Hale"}, {Role: format.Author, Name: "Eve Marsh"},
		}},
	})
	testenv.Equal(t, "what was asked", []string{stage.Asked("isbn")[0], stage.Asked("term")[1]}, []string{"9780000000064", "The Salt Road Ann Reed"})
	album := providertest.Search(t, client, providertest.ByTitle(provider.Album, "Tides"), 1)[0]
	testenv.Equal(t, "the album", []any{album.Title, album.Note, album.PartCount, album.Names(format.AlbumArtist)}, []any{"Tides", "EP", 4, []string{"Reed & Hale"}})
	_, err := client.Get(t.Context(), provider.Audiobook, "7")
	testenv.Equal(t, "an ebook asked for as an audiobook", err, provider.ErrAbsent)
}

func TestFaults(t *testing.T) {
	providertest.CheckCatalogue[Client](providertest.NewStage(t, Service()), []providertest.Answer{providertest.On("", inventedBook)},
		"7", providertest.ByTitle(provider.Book, "Salt"), providertest.ByID(provider.Book, format.ISBN, "9780000000002"), providertest.ByID(provider.Book, format.AppleID, "7"))
}
