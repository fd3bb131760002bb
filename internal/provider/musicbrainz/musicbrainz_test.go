package musicbrainz

import (
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

const (
	releaseID, otherID, groupID = "11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222", "33333333-3333-4333-8333-333333333333"

	inventedRelease = `{"id":"` + releaseID + `","title":"Tides","date":"2011","country":"GB","disambiguation":"reissue","status":"Official",
"artist-credit":[{"name":"Ann Reed"}],"label-info":[{"label":{"name":"[no label]"}}],"release-group":{"id":"` + groupID + `","first-release-date":"1999-02"},
"media":[{"format":"CD","position":1,"tracks":[{"position":1,"title":"Ebb","length":null,"recording":{"length":61500}}]},
{"format":"CD","position":2,"tracks":[{"position":1,"title":"Flow","length":1000,"artist-credit":[{"name":"Tom Hale"}]}]}]}`
	inventedList  = `{"releases":[` + inventedRelease + `]}`
	inventedGroup = `{"id":"` + groupID + `","releases":[{"id":"` + otherID + `","title":"Tides","status":"Official","media":[{"track-count":9}]},` + inventedRelease + `]}`
)

func TestRecordedReleases(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	client := Client{stage.Play(
		providertest.On("/release/1834eae1-", providertest.Recording(t, "musicbrainz/release-ok-computer.json")), providertest.On("/release/d5cdb7fd-", providertest.Recording(t, "musicbrainz/release-you-want-it-darker.json")),
		providertest.On("", providertest.Recording(t, "musicbrainz/error-bad-inc.json")).As(http.StatusBadRequest))}
	album := providertest.Get(t, client, provider.Album, "1834EAE1-741b-3c03-9ca5-0df3decb43ea")
	testenv.Equal(t, "the album", []any{providertest.Outline(album), album.Note, album.Publisher, album.PartCount, len(album.Parts), album.Names(format.AlbumArtist), album.Genres[:3]},
		[]any{"1834eae1-741b-3c03-9ca5-0df3decb43ea OK Computer (1997)", "JP, 1997-05-21, CD", "EMI", 12, 12, []string{"Radiohead"}, []string{"alternative rock", "art rock", "rock"}})
	testenv.Equal(t, "its group", album.IDs[format.MusicBrainzReleaseGroup], "b1392450-e666-3926-a536-22c65f834433")
	testenv.Equal(t, "a track", album.Parts[0].Facts, format.Facts{
		Title: "Airbag", Album: "OK Computer", Disc: 1, Position: new(1.0), DurationSeconds: 284.4, Credits: []format.Credit{{Role: format.Artist, Name: "Radiohead"}},
		IDs: providertest.IDs{format.MusicBrainzRecordingID: "4a7fea2e-545b-4c63-bc9a-9943cc3a29d7", format.ISRC: "GBAYE9700001"},
	})
	bare := providertest.Search(t, client, providertest.ByID(provider.Album, format.MusicBrainzReleaseID, "d5cdb7fd-c7e9-460a-9549-8a369655cc52"), 1)
	testenv.Equal(t, "one with no group or media", providertest.Outline(bare...), "d5cdb7fd-c7e9-460a-9549-8a369655cc52 You Want It Darker (2016)")
	_, err := client.Get(t.Context(), provider.Album, releaseID)
	providertest.Failed(t, err, "400")
}

func TestRecordedSearches(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	client := Client{stage.Play(
		providertest.On("/release-group/b1392450-", providertest.Recording(t, "musicbrainz/release-group-ok-computer.json")),
		providertest.On(`query=release:"You Want It Darker"`, providertest.Recording(t, "musicbrainz/search-release-you-want-it-darker.json")))}
	const group = "b1392450-e666-3926-a536-22c65f834433"
	for _, found := range providertest.Search(t, client, providertest.ByID(provider.Album, format.MusicBrainzReleaseGroup, group), 25) {
		testenv.Equal(t, found.Key, []any{found.Year, found.IDs[format.MusicBrainzReleaseGroup], found.Names(format.AlbumArtist)}, []any{1997, group, []string{"Radiohead"}})
	}
	found := providertest.Search(t, client, providertest.ByTitle(provider.Album, "You Want It Darker"), 25)[1]
	testenv.Equal(t, "by title", []any{providertest.Outline(found), found.PartCount, found.Note}, []any{"3d354599-d9d4-44a8-9584-37e3b0238871 You Want It Darker (2016)", 9, "JP, 2016-10-26, CD"})
}

func TestInventedReleaseThatWasMerged(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	client := Client{stage.Play(providertest.Redirect(otherID, http.StatusMovedPermanently, "/release/"+releaseID), providertest.On(releaseID, inventedRelease))}
	album := providertest.Get(t, client, provider.Album, otherID)
	testenv.Equal(t, "the album", []any{providertest.Outline(album), album.Note, album.Publisher, album.DurationSeconds, album.PageURL},
		[]any{releaseID + " Tides (1999)", "GB, 2011, CD, reissue", "", 62.5, "https://musicbrainz.org/release/" + releaseID})
	testenv.Equal(t, "its tracks", []any{album.Parts[0].Names(format.Artist), album.Parts[1].Names(format.Artist), album.Parts[1].Disc}, []any{[]string{"Ann Reed"}, []string{"Tom Hale"}, 2})
}

func TestInventedSearches(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	query := providertest.ByID(provider.Album, format.MusicBrainzReleaseGroup, groupID)
	query.PartCount = 2
	testenv.Equal(t, "the release with the tracks owned", providertest.Search(t, Client{stage.Play(providertest.On("/release-group/", inventedGroup))}, query, 2)[0].Key, releaseID)

	query = providertest.ByTitle(provider.Album, `Tides" OR \ (Live)`, format.Credit{Role: format.AlbumArtist, Name: "AC/DC"})
	query.IDs = providertest.IDs{format.MusicBrainzReleaseID: otherID, format.MusicBrainzReleaseGroup: strings.Repeat("-", 36)}
	providertest.Search(t, Client{stage.Play(providertest.On(otherID, `{"error":"Not Found"}`).As(http.StatusNotFound), providertest.On(`release:"`, `{"releases":[]}`), providertest.On("release:(", inventedList))}, query, 1)
	testenv.Equal(t, "queries", stage.Asked("query"), []string{"", `release:"Tides\" OR \\ (Live)" AND artist:"AC/DC"`, "release:(tides or live) AND artist:(ac dc)"})
}

func TestFaults(t *testing.T) {
	providertest.CheckCatalogue[Client](providertest.NewStage(t, Service()),
		[]providertest.Answer{providertest.On("/release/", inventedRelease), providertest.On("/release-group/", inventedGroup), providertest.On(`release:"`, `{"releases":[]}`), providertest.On("", inventedList)}, releaseID,
		providertest.ByTitle(provider.Album, "Tides"), providertest.ByID(provider.Album, format.MusicBrainzReleaseID, releaseID), providertest.ByID(provider.Album, format.MusicBrainzReleaseGroup, groupID))
}
