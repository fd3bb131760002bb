package sidecar_test

import (
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/format/sidecar"
)

const movieNFO = `<?xml version="1.0" encoding="UTF-8"?>
<movie><title>Salt & Tide</title><originaltitle>Le Sel et la Marée</originaltitle><tagline>Go.</tagline>
<outline>Short.</outline><plot>Un été à la mer.</plot><year>0</year><premiered>1999-04-01</premiered><runtime>90</runtime>
<mpaa>Rated PG-13</mpaa><genre>Drama / Sci-Fi</genre><genre>Action/Adventure</genre><studio>Marée</studio>
<set><name>Salt Collection</name><overview>All.</overview></set><director>Renée Vasseur</director><credits>Tom Reed</credits>
<actor><name>Unbilled</name></actor><actor><name>Second</name><order>1</order><tmdbid>9</tmdbid></actor>
<actor><name>First</name><order>0</order></actor><id>tt0000123</id></movie>
https://www.themoviedb.org/movie/456-salt`

const episodesNFO = `<xbmcmultiepisode><episodedetails><title>Départ</title><showtitle>Harbour Watch</showtitle>
<season>0</season><episode>1</episode><aired>1999-04-01</aired><uniqueid type="TVDB">7</uniqueid></episodedetails>
<episodedetails><season>-1</season><episode>2</episode><year>1998</year><aired>2001-01-01</aired><id>8</id></episodedetails></xbmcmultiepisode>`

const albumNFO = `<album><title>Marée haute</title><artist>K/DA</artist><compilation>True</compilation>
<releasedate>1999-04-01</releasedate><review>Très bien.</review><track><title>One</title></track></album>`

func TestNFO(t *testing.T) {
	for text, want := range map[string]sidecar.Description{
		movieNFO: {Kind: sidecar.Movie, Titles: []format.Facts{{
			Title: "Salt & Tide", OriginalTitle: "Le Sel et la Marée", Tagline: "Go.", Description: "Un été à la mer.", Year: 1999,
			ContentRating: "PG-13", Genres: []string{"Drama", "Sci-Fi", "Action/Adventure"}, Publisher: "Marée", Series: "Salt Collection",
			Credits: credits("director", "Renée Vasseur", "screenwriter", "Tom Reed", "cast_member", "First", "cast_member", "Second", "cast_member", "Unbilled"),
			IDs:     ids{format.IMDbID: "tt0000123", format.TMDBID: "456"},
		}}},
		episodesNFO: {Kind: sidecar.Episode, Titles: []format.Facts{
			{Title: "Départ", Series: "Harbour Watch", Season: new(0), Position: new(1.0), Year: 1999, IDs: ids{format.TVDBID: "7"}},
			{Position: new(2.0), Year: 2001},
		}},
		albumNFO: {Kind: sidecar.Album, Titles: []format.Facts{{
			Title: "Marée haute", Album: "Marée haute", Compilation: true, Year: 1999, Description: "Très bien.", Credits: credits("album_artist", "K/DA"),
		}}},
		`<tvshow><title>Harbour Watch</title><season>2</season><id>77</id></tvshow>`: {
			Kind: sidecar.Show, Titles: []format.Facts{{Title: "Harbour Watch", IDs: ids{format.TVDBID: "77"}}},
		},
		"http://thetvdb.com/?tab=series&id=77\n": {Kind: sidecar.Link, Titles: []format.Facts{{IDs: ids{format.TVDBID: "77"}}}},
	} {
		readsAs(t, sidecar.NFO, text, tagNames, want)
	}
}

func TestReleaseNotesGiveOnlyTheirLink(t *testing.T) {
	notes := " \xdb\xdb\xb2\xb1\xb0 " + strings.Repeat("<x>", 300) + "\r\n\xba IMDb: https://m.imdb.com/de/title/tt0000123/ \xba\r\n"
	got, err := sidecar.NFO([]byte(notes))
	rt.Must(t, err)
	rt.Equal(t, "notes", got, sidecar.Description{Kind: sidecar.Link, Titles: []format.Facts{{IDs: ids{format.IMDbID: "tt0000123"}}}})
}

func TestNFOSamples(t *testing.T) {
	for name, want := range map[string][]any{
		"American Gods":                {sidecar.Show, 1, "American Gods", 2017, ids{format.IMDbID: "tt11111", format.TMDBID: "46639", format.TVDBID: "253573"}},
		"Justice League":               {sidecar.Movie, 1, "Justice League", 2017, ids{format.IMDbID: "tt0974015", format.TMDBID: "141052"}},
		"Radarr":                       {sidecar.Link, 1, "", 0, ids{format.IMDbID: "tt4154796", format.TMDBID: "583689"}},
		"The Bone Orchard":             {sidecar.Episode, 1, "The Bone Orchard", 2017, ids{format.IMDbID: "tt5017734", format.TMDBID: "1276153"}},
		"Stargate Atlantis S01E01-E04": {sidecar.Episode, 4, "Rising", 2004, ids(nil)},
		"The Best of 1980-1990": {sidecar.Album, 1, "The Best of 1980-1990", 1989, ids{
			format.MusicBrainzReleaseID: "59b5a40b-e2fd-3f18-a218-e8c9aae12ab5", format.MusicBrainzReleaseGroup: "6c301dbd-6ccb-3403-a6c4-6a22240a0297",
		}},
	} {
		got, err := sidecar.NFO(rt.Sample(t, "sidecars/jellyfin/"+name+".nfo"))
		rt.Must(t, err)
		rt.Equal(t, name, []any{got.Kind, len(got.Titles), got.Titles[0].Title, got.Titles[0].Year, got.Titles[0].IDs}, want)
	}
}
