package lrclib

import (
	"context"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

const inventedSongs = `[
{"id":1,"trackName":"Ebb","artistName":"Ann Reed","albumName":"Tides","duration":200.0,"plainLyrics":"Out\r\n\r\nand in","syncedLyrics":null},
{"id":2,"trackName":"Ebb (2011 Remaster)","artistName":"Ann Reed feat. Tom Hale","albumName":"Best Of","duration":200,"syncedLyrics":"[00:01.00] <00:01.50> Out"},
{"id":3,"trackName":"ebb","artistName":"Ann Reed","albumName":"Tides","duration":202.5,"syncedLyrics":"[00:02.00] Out"},
{"id":4,"trackName":"Ebb","artistName":"Ann Reed","albumName":"Again","duration":200,"syncedLyrics":"[00:02.00] Out"},
{"id":5,"trackName":"Ebb","artistName":"Ann Reed","duration":260,"plainLyrics":"Too long"},
{"id":6,"trackName":"Ebb (Live)","artistName":"Ann Reed","duration":200,"plainLyrics":"Another take"},
{"id":7,"trackName":"Ebb","artistName":"Eve Marsh","duration":200,"plainLyrics":"Another singer"},
{"id":8,"trackName":"Ebb","artistName":"Ann Reed","duration":200,"instrumental":true,"plainLyrics":"Instrumental"},
{"id":9,"trackName":"Ebb","artistName":"Ann Reed","duration":200,"plainLyrics":null}]`

func TestOnlyLyricsThatFitAreFound(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	client := Client{stage.Play(providertest.On("/search?artist_name=Ann Reed&track_name=Ebb", inventedSongs), providertest.On("Flow", `[]`))}
	found, err := client.Find(t.Context(), "Ebb", "Ann Reed", "Tides", 200)
	testenv.Must(t, err)
	testenv.Equal(t, "lyrics", found, []Lyrics{{"3", "[00:02.00] Out", true}, {"2", "[00:01.00] <00:01.50> Out", true}, {"1", "Out\n\nand in", false}})
	found, err = client.Find(t.Context(), "Ebb", "Ann Reed", "Tides", 0)
	testenv.Must(t, err)
	testenv.Equal(t, "how many of any length", len(found), 4)
	for title, artist := range map[string]string{"Flow": "Ann Reed", "Ebb": "", "": "Ann Reed"} {
		found, err = client.Find(t.Context(), title, artist, "", 200)
		testenv.Must(t, err)
		testenv.Equal(t, "lyrics of "+title, found, nil)
	}
	testenv.Equal(t, "requests", len(stage.Heard()), 3)
}

func TestFaults(t *testing.T) {
	providertest.NewStage(t, Service()).CheckFaults([]providertest.Answer{providertest.On("", inventedSongs)}, map[string]providertest.Call{
		"Test": func(ctx context.Context, l *provider.Line) error { return Client{l}.Test(ctx) },
		"Find": providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) {
			return Client{l}.Find(ctx, "Ebb", "Ann Reed", "", 200)
		}),
	})
}
