package sidecar_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/format/sidecar"
)

const cueSheet = `REM GENRE Folk
REM DATE 1999-04-01
REM DISCNUMBER 2
PERFORMER "Renée Vasseur"
TITLE "Un été à la mer"
FILE "Face  A.wav" WAVE
  TRACK 01 AUDIO
    TITLE "Le "Départ""
    ISRC FRXXX9900001
    INDEX 01 00:00:00
  TRACK 02 AUDIO
	TITLE Marée haute
    PERFORMER "Tom Reed"
    REM DATE 2005
    INDEX 00 103:00:00
    INDEX 01 103:02:15
    INDEX 02 104:00:00
  TRACK 03 AUDIO
    INDEX 00 110:00:00
FILE Face B.flac WAVE
    INDEX 01 00:00:00
  TRACK 04 MODE1/2352
    INDEX 01 09:00:00
`

func TestCUE(t *testing.T) {
	readsAs(t, sidecar.CUE, cueSheet, `\b[A-Z]{3,}\b`, sidecar.CueSheet{
		Album: format.Facts{
			Title: "Un été à la mer", Album: "Un été à la mer", Year: 1999, Disc: 2, Genres: []string{"Folk"}, Credits: credits("album_artist", "Renée Vasseur"),
		},
		Files: []sidecar.CueFile{
			{Name: "Face  A.wav", Tracks: []sidecar.CueTrack{
				{Number: 1, Title: `Le "Départ"`, Performer: "Renée Vasseur", ISRC: "FRXXX9900001"},
				{Number: 2, Title: "Marée haute", Performer: "Tom Reed", StartSeconds: 6182.2},
			}},
			{Name: "Face B.flac", Tracks: []sidecar.CueTrack{{Number: 3, Performer: "Renée Vasseur"}}},
		},
	})
}

func TestCUESamples(t *testing.T) {
	sheet, err := sidecar.CUE(rt.Sample(t, "sidecars/flacon/01_Meat Loaf - Bat Out Of Hell.cue"))
	rt.Must(t, err)
	rt.Equal(t, "two files", []any{sheet.Album.Year, len(sheet.Files[0].Tracks), sheet.Files[1].Name, sheet.Files[1].Tracks[2]}, []any{
		1977, 4, "Side 2.flac", sidecar.CueTrack{Number: 7, Title: "2.3 For Crying Out Loud", Performer: "Meat Loaf", StartSeconds: 829},
	})
	sheet, err = sidecar.CUE(rt.Sample(t, "sidecars/flacon/ru_cp1251.cue"))
	rt.Must(t, err)
	rt.Equal(t, "Windows-1251", []any{sheet.Album.Year, sheet.Files[0].Tracks[3].Title}, []any{2013, "Трек 04"})
}

const playlist = `#EXTM3U
#PLAYLIST:Un été à la mer
#EXTINF:123.5 logo="a,b",Renée Vasseur - Départ, enfin
C:\Musique\Départ.mp3

# skipped.mp3
#01 skipped.mp3
#1 Hit.mp3
#EXTINF:-1,Radio
https://radio.example/live
`

func TestM3U(t *testing.T) {
	readsAs(t, sidecar.M3U, playlist, `#[A-Z]{3,}`, sidecar.Playlist{Name: "Un été à la mer", Entries: []sidecar.Entry{
		{Location: `C:\Musique\Départ.mp3`, Title: "Renée Vasseur - Départ, enfin", DurationSeconds: 123.5},
		{Location: "#1 Hit.mp3"},
		{Location: "https://radio.example/live", Title: "Radio"},
	}})
}

func TestM3USamples(t *testing.T) {
	for file, name := range map[string]string{"bom-test.m3u": "Test Playlist", "bom-test-utf16.m3u": "UTF-16 Test Playlist"} {
		got, err := sidecar.M3U(rt.Sample(t, "sidecars/navidrome/"+file))
		rt.Must(t, err)
		rt.Equal(t, file, got, sidecar.Playlist{Name: name, Entries: []sidecar.Entry{{Location: "test.mp3", Title: "Test Artist - Test Song", DurationSeconds: 123}}})
	}
}

func TestCandidates(t *testing.T) {
	usual := []string{"Music/Café/a b.mp3", "Café/a b.mp3", "a b.mp3"}
	for location, want := range map[string][]string{
		`D:\Music\Café\a b.mp3`:                  usual,
		`\\?\D:\Music\Café\a b.mp3`:              usual,
		`"/Music//Café/./a b.mp3"`:               usual,
		"../Cafe\u0301/a b.mp3":                  usual,
		`..\..\..\..\Music\Café\a b.mp3`:         usual,
		`\\nas\Music\Café\a b.mp3`:               slices.Concat([]string{"nas/Music/Café/a b.mp3"}, usual),
		"FILE:///D:/Caf%C3%A9.mp3":               {"Café.mp3", "Caf%C3%A9.mp3"},
		"a%20b.mp3":                              {"Music/Lists/a%20b.mp3", "Music/Lists/a b.mp3", "Lists/a%20b.mp3", "Lists/a b.mp3", "a%20b.mp3", "a b.mp3"},
		"/100% #1?.mp3":                          {"100% #1?.mp3"},
		"Live: 1999.mp3":                         {"Music/Lists/Live: 1999.mp3", "Lists/Live: 1999.mp3", "Live: 1999.mp3"},
		"https://radio.example/Music/Café/a.mp3": nil,
	} {
		rt.Equal(t, location, sidecar.Entry{Location: location}.Candidates("/Music/Lists"), want)
	}
}

func FuzzM3U(f *testing.F) {
	f.Add([]byte(playlist + "file:///C|/a%2F../b.mp3"))
	f.Fuzz(func(t *testing.T, b []byte) {
		got, err := sidecar.M3U(b)
		rt.CheckOutcome(t, got, err)
		for _, entry := range got.Entries {
			for _, candidate := range entry.Candidates("/a/b") {
				if parts := strings.Split(candidate, "/"); slices.Contains(parts, "..") || slices.Contains(parts, "") || strings.Contains(candidate, `\`) {
					t.Fatalf("%q gave the candidate %q", entry.Location, candidate)
				}
			}
		}
	})
}
