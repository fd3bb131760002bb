package coverart

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

const (
	releaseID, groupID = "11111111-1111-4111-8111-111111111111", "33333333-3333-4333-8333-333333333333"

	inventedBack  = `{"images":[{"types":["Back"],"image":"back.jpg","thumbnails":{}}]}`
	inventedFront = `{"images":[{"types":["Front"],"image":"sleeve.jpg"},{"front":true,"image":"front.jpg","thumbnails":{"500":"front-500.jpg"}}]}`
)

func TestRecordedPictures(t *testing.T) {
	const darker, other, bare = "d5cdb7fd-c7e9-460a-9549-8a369655cc52", "76df3287-6cda-33eb-8e9a-044b5e15ffdd", "e95361ed-0bf7-4824-8b11-6978f05de1f3"
	stage := providertest.NewStage(t, Service())
	archived := strings.TrimSpace(strings.TrimPrefix(providertest.Recording(t, "coverartarchive/redirect-307.txt"), "See:"))
	client := Client{stage.Play(
		providertest.Redirect("/release/"+darker, http.StatusTemporaryRedirect, archived),
		providertest.On("/download/mbid-"+darker+"/index.json", providertest.Recording(t, "coverartarchive/release-you-want-it-darker.json")),
		providertest.On("/release/"+other, providertest.Recording(t, "coverartarchive/release-front-and-back.json")),
		providertest.On("", providertest.Recording(t, "coverartarchive/error-no-cover-404.txt")).As(http.StatusNotFound))}
	for id, want := range map[string][]any{darker: {11, "14955061405-500.jpg"}, other: {6, "829521842-1200.jpg"}} {
		pictures, err := client.Pictures(t.Context(), id, groupID)
		testenv.Must(t, err)
		testenv.Equal(t, id, []any{len(pictures.Covers), strings.TrimPrefix(pictures.Covers[0], "http://coverartarchive.org/release/"+id+"/")}, want)
	}
	testenv.Equal(t, "requests, with none for the group", len(stage.Heard()), 3)
	pictures, err := client.Pictures(t.Context(), bare, groupID)
	testenv.Must(t, err)
	testenv.Equal(t, "a release with none", pictures, provider.Pictures{})
}

func inventedScript() []providertest.Answer {
	return []providertest.Answer{providertest.On("/release/", inventedBack), providertest.On("/release-group/", inventedFront)}
}

func TestInventedReleaseBorrowsItsGroupsFront(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	pictures, err := Client{stage.Play(inventedScript()...)}.Pictures(t.Context(), releaseID, groupID)
	testenv.Must(t, err)
	testenv.Equal(t, "covers", pictures.Covers, []string{"front-500.jpg", "sleeve.jpg", "back.jpg"})
	pictures, err = Client{stage.Play()}.Pictures(t.Context(), "../x", "")
	testenv.Must(t, err)
	testenv.Equal(t, "covers of malformed ids", pictures.Covers, nil)
}

func TestFaults(t *testing.T) {
	providertest.NewStage(t, Service()).CheckFaults(inventedScript(), map[string]providertest.Call{
		"Test": func(ctx context.Context, l *provider.Line) error { return Client{l}.Test(ctx) },
		"Pictures": providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) {
			return Client{l}.Pictures(ctx, releaseID, groupID)
		}),
	})
}
