package convert_test

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
)

func TestSubtitlesInsideAFileComeInWindowsOnItsClock(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Movies/lines.txt", []byte("1\n00:00:02,000 --> 00:00:03,000\nEarly\n\n2\n00:00:29,500 --> 00:00:32,000\nAcross <i>the</i> edge\n\n"+
		"3\n00:01:30,000 --> 00:01:31,250\nΑργά, 1 < 2\nand late\n\n"))
	for name, codec := range map[string]string{"Plain (2001).mkv": "srt", "Styled (2001).mkv": "ass", "Boxed (2001).mp4": "mov_text"} {
		file := film(a, name, "-f lavfi -i color=size=32x18:rate=2:duration=100 -f srt -i lines.txt -c:s "+codec+h264+"-g 8")
		for second, want := range map[int]string{
			0:  "\n00:00:02.000 --> 00:00:03.000\nEarly\n\n00:00:29.500 --> 00:00:32.000\nAcross <i>the</i> edge\n",
			45: "",
			99: "\n00:01:30.000 --> 00:01:31.250\nΑργά, 1 &lt; 2\nand late\n",
		} {
			apptest.Equal(t, fmt.Sprint(name, " at ", second), string(fetch(a, fmt.Sprintf("stream/files/%s/subtitles/1?at=%d", file.ID, second))), "WEBVTT\n"+want)
		}
	}
}

func TestAPreviewShowsThatPartOfTheFilm(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	file := film(a, "Halves (2001).mkv", "-f lavfi -i color=red:size=640x360:rate=2:duration=20[a];color=blue:size=640x360:rate=2:duration=20[b];[a][b]concat"+h264+"-g 4")
	for second, blue := range map[int]bool{5: false, 35: true, 4000: true} {
		picture, err := jpeg.Decode(bytes.NewReader(fetch(a, fmt.Sprintf("stream/files/%s/preview?at=%d", file.ID, second))))
		apptest.Must(t, err)
		r, _, b, _ := picture.At(9, 9).RGBA()
		apptest.Equal(t, fmt.Sprint("blue, and the size, at ", second), []any{b > r, picture.Bounds().Size()}, []any{blue, image.Pt(320, 180)})
	}
}

func TestSoundKeepsEverySampleAndAddsNone(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for name, codec := range map[string]string{"a.flac": "flac", "b.mp3": "libmp3lame", "c.opus": "libopus", "d.m4a": "aac", "e.m4a": "alac", "f.wv": "wavpack"} {
		a.Encode("Music/Tones/"+name, tone+"-t 3.21 -metadata artist=Tones -metadata album=Tones -metadata title="+name+" -c:a "+codec)
	}
	a.Scan()
	tracks := a.Works("type=track")
	apptest.Equal(t, "tracks", len(tracks), 6)
	for _, track := range tracks {
		for _, from := range []float64{0, 2} {
			samples := samplesOf(t, saved(t, fetch(a, fmt.Sprintf("stream/files/%s/sound?from=%g", a.Detail(track.ID).Files[0].ID, from))))
			near(t, fmt.Sprint("seconds of ", track.Title, " from ", from), float64(len(samples))/48000, 3.21-from, 0.001)
		}
	}
}
