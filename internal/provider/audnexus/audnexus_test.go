package audnexus

import (
	"net/http"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

const inventedBook = `{"asin":"B000000001","title":"The Salt Road","language":"german","seriesPrimary":{"name":"Roads","position":"2.5"}}`

func TestDocumentedBook(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	client := Client{stage.Play(providertest.On("/books/B08G9PRS1K?region=us", providertest.Recording(t, "audnexus/book-B08G9PRS1K-project-hail-mary.json")))}
	found := providertest.Search(t, client, providertest.ByID(provider.Audiobook, format.ASIN, "b08g9prs1k"), 1)[0]
	testenv.Equal(t, "the book", []any{providertest.Outline(found), found.DurationSeconds, found.Language, found.Publisher, found.Rating, found.Note, found.CoverURL},
		[]any{"B08G9PRS1K Project Hail Mary (2021)", 970.0 * 60, "en", "Audible Studios", 9.8, "unabridged", "https://m.media-amazon.com/images/I/91vS2L5YfEL.jpg"})
	testenv.Equal(t, "credits", found.Credits, []format.Credit{{Role: format.Author, Name: "Andy Weir"}, {Role: format.Narrator, Name: "Ray Porter"}})
	testenv.Equal(t, "identifiers", found.IDs, providertest.IDs{format.ASIN: "B08G9PRS1K", format.ISBN: "9781603935470"})
	testenv.Equal(t, "text", []any{found.Description[:18], found.Genres}, []any{"Winner of the 2022", []string{"Science Fiction & Fantasy"}})
}

func TestInventedBookFromAnotherShop(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	line := stage.Play(providertest.On("B000000001?region=us", inventedBook), providertest.On("", `{"error":{"code":"REGION_UNAVAILABLE"}}`).As(http.StatusNotFound))
	line.Country = "GB"
	found := providertest.Get(t, Client{line}, provider.Audiobook, "B000000001")
	testenv.Equal(t, "the book", []any{found.Series, found.SeriesPosition, found.Position, found.Language}, []any{"Roads", new(2.5), (*float64)(nil), "de"})
	providertest.Search(t, Client{line}, providertest.ByTitle(provider.Audiobook, "The Salt Road"), 0)
	testenv.Equal(t, "shops", stage.Asked("region"), []string{"uk", "us"})
	_, err := Client{line}.Get(t.Context(), provider.Audiobook, "B000000002")
	testenv.Equal(t, "one in neither", err, provider.ErrAbsent)
}

func TestFaults(t *testing.T) {
	providertest.CheckCatalogue[Client](providertest.NewStage(t, Service()), []providertest.Answer{providertest.On("", inventedBook)}, "B000000001", providertest.ByID(provider.Audiobook, format.ASIN, "B000000001"))
}
