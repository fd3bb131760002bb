//go:build unix

package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image/color"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
)

// writeLibrary writes albums of invented, fully tagged tracks, the same ones
// every time: three in ten are FLAC, and three in ten embed their cover.
func writeLibrary(dir string, tracks int) error {
	random := rand.New(rand.NewPCG(1, 1))
	words := make([]string, 8000)
	for i := range words {
		for range 2 + random.IntN(2) {
			words[i] += pick(random, strings.Fields("b br c ch d f g gr h k l m n p r s sh st t tr v w")) + pick(random, strings.Fields("a e i o u é"))
		}
	}
	// A few words are common and most are rare, as in real titles.
	commonness := rand.NewZipf(random, 1.01, 10, uint64(len(words)-1))
	phrase := func() string {
		chosen := make([]string, 1+random.IntN(3))
		for i := range chosen {
			chosen[i] = words[commonness.Uint64()]
		}
		return strings.Join(chosen, " ")
	}
	artists := make([]string, tracks/30+1)
	for i := range artists {
		artists[i] = phrase()
	}

	cover, sound := synth.JPEG(600, 600, color.Gray{Y: 90}), synth.Tone(2, 440)
	for written := 0; written < tracks; {
		artist := pick(random, artists)
		tags := format.Facts{
			Album: phrase(), Year: 1960 + random.IntN(66), Genres: []string{words[random.IntN(12)]},
			Credits: []format.Credit{{Role: format.Artist, Name: artist}, {Role: format.AlbumArtist, Name: artist}},
		}
		album := filepath.Join(dir, artist, fmt.Sprintf("%s (%d) [%d]", tags.Album, tags.Year, written))
		err := os.MkdirAll(album, 0o755)
		embedded, lossless := cover, random.IntN(10) < 3
		if random.IntN(10) >= 3 {
			embedded, err = nil, errors.Join(err, os.WriteFile(filepath.Join(album, "cover.jpg"), cover, 0o644))
		}
		for number := range min(8+random.IntN(9), tracks-written) {
			tags.Title, tags.Position = phrase(), new(float64(number+1))
			name := filepath.Join(album, fmt.Sprintf("%02d - %s", number+1, tags.Title))
			if written++; lossless {
				err = errors.Join(err, os.WriteFile(name+".flac", synth.FLAC(tags, embedded, sound), 0o644))
				continue
			}
			file := synth.MP3(tags, embedded, 4)
			binary.BigEndian.PutUint64(file[len(file)-8:], uint64(written)) // in padding, so that no two are copies
			err = errors.Join(err, os.WriteFile(name+".mp3", file, 0o644))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }
