package editor_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/feature/identify"
	"github.com/alcove-library/alcove/internal/feature/pluginclaims"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

func pluginClaim(field string, confidence float64, values ...string) sdk.Claim {
	return sdk.Claim{Field: field, Values: values, Confidence: confidence, Source: "Almanac", URL: "https://example.com/salt"}
}

func TestAPluginsClaimIsAppliedOrReviewedAndNeverPassesALock(t *testing.T) {
	t.Parallel()
	p := apptest.NewPuppet("facts", sdk.MetadataClaims)
	p.Manifest.Name, p.Manifest.Version = "Facts", "1.0.0"
	a := apptest.New(t, apptest.WithPlugins(p.Plugin))
	a.Write("Movies/Salt (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Salt (2001).nfo", []byte(`<movie><director>Ada Marsh</director></movie>`))
	a.Scan()
	a.StartPlugin("facts")
	film := a.Find("movie", "Salt").ID
	a.Edit(film, "tagline", "Ours")
	say := func(claims ...sdk.Claim) string {
		reply, err := a.HostOf(p).Claim(film.String(), claims...)
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(reply.Outcomes)
	}
	waiting := func() []pluginclaims.PluginSuggestion {
		return apptest.Items[pluginclaims.PluginSuggestion](a.Client, "plugin-suggestions")
	}
	answer := func(s pluginclaims.PluginSuggestion) string {
		return "plugin-suggestions/" + s.ID.String() + "/resolution"
	}

	all := []sdk.Claim{
		pluginClaim("description", 0.90, "Of the sea."), pluginClaim("director", 1, "Tom Reed"), pluginClaim("tagline", 1, "Theirs"), pluginClaim("year", 0.5, "2001"),
		pluginClaim("genre", 0.89, "Drama", "Sea"), pluginClaim("content_rating", 1, "G"), pluginClaim("title", 0.6, "Brine"),
		{Field: "publisher", Values: []string{"Guessed"}, Confidence: 1, FromLocalAI: true},
	}
	apptest.Equal(t, "outcomes", say(all...),
		"map[content_rating:in_review description:applied director:applied genre:in_review publisher:in_review tagline:locked title:in_review year:known]")
	d := a.Detail(film)
	apptest.Equal(t, "the page", []any{*d.Description, *d.DescriptionSource, *d.Tagline, d.Creators, d.Genres, d.ContentRating == nil}, []any{
		"Of the sea.", browse.Source{ID: "plugin:facts", Name: "Facts", URL: "https://example.com/salt"}, "Ours", []string{"Ada Marsh"}, []string{}, true,
	})
	first := waiting()
	say(all...)
	apptest.Equal(t, "said again", waiting(), first)
	genre, rating, title := first[0], first[1], first[2]
	apptest.Equal(t, "a suggestion", []any{title.Label, title.Current, title.Values, title.Confidence, title.Source, title.PluginName},
		[]any{"Title", []string{"Salt"}, []string{"Brine"}, 0.6, "Almanac", "Facts"})
	apptest.Equal(t, "counted", apptest.Get[identify.Attention](a.Client, "lookups/attention").Suggestions, 4)
	a.Member("Kit").Refused(http.StatusForbidden, "curator", http.MethodPost, answer(genre), apptest.Body{"accept": true})

	a.Act(http.MethodPost, answer(genre), apptest.Body{"accept": true})
	a.Act(http.MethodPost, answer(title), apptest.Body{"accept": false})
	a.Edit(film, "content_rating", "R")
	a.Refused(http.StatusNotFound, "", http.MethodPost, answer(rating), apptest.Body{"accept": true})
	apptest.Equal(t, "after the answers", say(pluginClaim("genre", 1, "Farce"), pluginClaim("title", 1, "Brine")), "map[genre:locked title:declined]")
	d = a.Detail(film)
	apptest.Equal(t, "what is left", []any{d.Title, d.Genres, d.Description == nil, len(waiting())}, []any{"Salt", []string{"Drama", "Sea"}, true, 0})

	for words, bad := range map[string]sdk.Claim{
		"no field": pluginClaim("narrator", 1, "Eve"), "a year": pluginClaim("year", 1, "soon"), "no value": pluginClaim("genre", 1),
		"confidence": pluginClaim("genre", 1.5, "Sea"), "two claims": pluginClaim("description", 1, "Again."),
	} {
		if got := say(pluginClaim("description", 1, "Beside a bad one."), bad); !strings.Contains(got, words) {
			t.Errorf("%+v gave %q, which does not say %q", bad, got, words)
		}
	}
	apptest.Equal(t, "nothing of a refused call is kept", a.Detail(film).Description == nil, true)

	say(pluginClaim("composer", 0.5, "Eve Lark", "Tom Reed"))
	a.Act(http.MethodPost, answer(waiting()[0]), apptest.Body{"accept": false})
	a.Write("Movies/Spray (2002).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	heir := a.Find("movie", "Spray").ID
	a.Act(http.MethodPost, route(heir, "merge"), apptest.Body{"work_ids": []db.ID{film}})
	film = heir
	apptest.Equal(t, "what was declined, in another order and after a merge", say(pluginClaim("composer", 1, "Tom Reed", "Eve Lark")), "map[composer:declined]")
}

func TestARemovedPluginsClaimsStayUnlessAsked(t *testing.T) {
	t.Parallel()
	kept, dropped := apptest.NewPuppet("kept", sdk.MetadataClaims), apptest.NewPuppet("dropped", sdk.MetadataClaims)
	a := apptest.New(t, apptest.WithPlugins(kept.Plugin, dropped.Plugin))
	// More than are taken back within the removal itself.
	for n := range 52 {
		a.Write(fmt.Sprintf("Books/%d.epub", n), apptest.Novel("Ada Marsh", fmt.Sprint("Tale ", n)))
	}
	a.Scan()
	a.StartPlugin("kept")
	a.StartPlugin("dropped")
	for n, book := range a.Works("type=book") {
		_, err := a.HostOf(dropped).Claim(book.ID.String(), pluginClaim("description", 1, "Goes."), pluginClaim("year", 0.2, "1999"))
		if apptest.Must(t, err); n == 0 {
			_, err = a.HostOf(kept).Claim(book.ID.String(), pluginClaim("description", 0.9, "Stays."))
			apptest.Must(t, err)
		}
	}
	const callsToReview = `SELECT body FROM notifications WHERE body LIKE '%suggests%'`
	apptest.Equal(t, "calls to review", len(a.Strings(callsToReview)), 1)
	a.Exec(`UPDATE plugins SET code_sha256 = id WHERE id IN ('kept', 'dropped')`) // as if they had been installed
	apptest.Must(t, a.Plugins.Remove(t.Context(), "kept", plugin.Removal{}))
	apptest.Must(t, a.Plugins.Remove(t.Context(), "dropped", plugin.Removal{DropOutput: true}))
	a.Run(apptest.Brisk())
	apptest.Eventually(t, "only the kept description is left", func() bool {
		return strings.Join(a.Strings(`SELECT value FROM canonical_values WHERE field_key = 'description' UNION ALL SELECT 'a suggestion' FROM plugin_suggestions`), "") == "Stays."
	})
	apptest.Equal(t, "calls to review, afterwards", len(a.Strings(callsToReview)), 0)
	apptest.Equal(t, "its credit", a.Detail(a.Works("type=book")[0].ID).DescriptionSource.Name, "kept")
}
