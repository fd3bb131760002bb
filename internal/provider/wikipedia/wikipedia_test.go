package wikipedia

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

func TestRecordedSummary(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	line := stage.Play(providertest.On("/api/rest_v1/page/summary/Fermat's_Last_Theorem?", providertest.Recording(t, "wikipedia/summary-fermats-last-theorem.json")))
	summary, err := Client{line}.Summary(t.Context(), "Fermat's Last Theorem")
	testenv.Must(t, err)
	testenv.Equal(t, "text", []any{summary.Text[:39], len(summary.Text)}, []any{"In number theory, Fermat's Last Theorem", 260})
	testenv.Equal(t, "address", summary.URL, "https://en.wikipedia.org/wiki/Fermat%27s_Last_Theorem")
}

func TestInventedSummaries(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	line := stage.Play(
		providertest.On("/Salt/Sand?", `{"type":"standard","extract":"`+strings.Repeat("Ein Satz für sich. ", 80)+`","content_urls":{"desktop":{"page":"https://example.org"}}}`),
		providertest.On("/Salt?", `{"type":"disambiguation","extract":"Salt may refer to:"}`), providertest.On("/Blank?", `{"type":"standard","extract":""}`),
		providertest.On("/Gone?", `{"type":"Internal error"}`).As(http.StatusNotFound))
	line.Language = "de"
	summary, err := Client{line}.Summary(t.Context(), "Salt/Sand?")
	testenv.Must(t, err)
	testenv.Equal(t, "summary", summary, Summary{strings.TrimSpace(strings.Repeat("Ein Satz für sich. ", 52)), "https://de.wikipedia.org/wiki/Salt%2FSand%3F"})
	testenv.Equal(t, "path", stage.Heard()[0].URL.EscapedPath(), summaryPath+"Salt%2FSand%3F")
	for _, article := range []string{"Salt", "Blank", "Gone", "", "..", "a|b", "a#b"} {
		_, err := Client{line}.Summary(t.Context(), article)
		testenv.Equal(t, article, err, provider.ErrAbsent)
	}
	testenv.Equal(t, "requests", len(stage.Heard()), 4)
}

func TestFaults(t *testing.T) {
	providertest.NewStage(t, Service()).CheckFaults([]providertest.Answer{providertest.On("", `{"type":"standard","extract":"Invented."}`)}, map[string]providertest.Call{
		"Test":    func(ctx context.Context, l *provider.Line) error { return Client{l}.Test(ctx) },
		"Summary": providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) { return Client{l}.Summary(ctx, "Salt") }),
	})
}
