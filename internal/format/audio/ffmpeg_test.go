package audio

import (
	"bytes"
	"errors"
	"math"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av/avtest"
	"github.com/alcove-library/alcove/internal/format/video"
)

const (
	tone         = "-f lavfi -i sine=r=44100:d=3 "
	withChapters = tone + "-i chapters.txt -map_chapters 1 "
	withBoth     = tone + "-i chapters.txt -i cover.jpg -map_chapters 1 -map 0 -map 2 -c:v copy -disposition:v attached_pic "
	withCover    = tone + "-i cover.jpg -map 0 -map 1 -c:v copy -disposition:v attached_pic "
	tags         = " -metadata title=Où~est~la~mer -metadata artist=K/DA -metadata album=夜空 -metadata track=3/12 -metadata date=2016 -metadata genre=Folk"
)

// encodings are files for ffmpeg to make.
var encodings = []struct{ name, arguments, container, codec string }{
	{"v4.mp3", withBoth + "-q:a 9 -metadata album_artist=Various -metadata disc=2/2 -metadata compilation=1", "mp3", "mp3"},
	{"v3.mp3", withBoth + "-id3v2_version 3 -write_id3v1 1 -ac 2 -ar 22050", "mp3", "mp3"},
	{"constant.mp3", tone + "-write_xing 0 -b:a 32k", "mp3", "mp3"},
	{"a.aac", tone + "-write_id3v2 1", "aac", "aac"},
	{"a.flac", withCover + "-sample_fmt s32 -metadata REPLAYGAIN_TRACK_GAIN=-6.5~dB", "flac", "flac"},
	{"nero.m4b", withBoth + "-f mp4 -metadata composer=Bo~Marsh -metadata lyrics=La~la", "m4a", "aac"},
	{"quicktime.m4b", withChapters + "-movflags disable_chpl", "m4a", "aac"},
	{"alac.m4a", tone + "-c:a alac -ar 96000", "m4a", "alac"},
	{"a.ogg", withChapters + "-c:a libvorbis", "ogg", "vorbis"},
	{"a.opus", withChapters + "-c:a libopus -b:a 16k", "opus", "opus"},
	{"flac.oga", tone + "-c:a flac", "ogg", "flac"},
	{"a.wav", tone + "-ar 8000 -c:a pcm_s24le", "wav", "pcm_s24le"},
	{"rf64.wav", tone + "-ar 8000 -rf64 always", "wav", "pcm_s16le"},
	{"a.aiff", withCover + "-ar 8000 -write_id3v2 1", "aiff", "pcm_s16be"},
	{"a.wma", tone + "-b:a 32k", "wma", "wmav2"},
	{"a.wv", tone + "-ar 7000 -ac 6", "wv", "wavpack"},
}

func TestAgreesWithFFprobe(t *testing.T) {
	for _, encoding := range encodings {
		t.Run(encoding.name, func(t *testing.T) {
			name := avtest.Encode(t, encoding.name, encoding.arguments+tags)
			file := avtest.Load(t, name)
			got := reader.MustRead(t, file)
			avtest.Equal(t, "what was written",
				[]any{got.Container, got.Streams[0].Codec, got.Title, got.Names(format.Artist), got.Album, got.Position, got.Year, got.Genres},
				[]any{encoding.container, encoding.codec, "Où est la mer", []string{"K/DA"}, "夜空", new(3.0), 2016, []string{"Folk"}})
			if math.Abs(got.DurationSeconds-3) > 0.1 {
				t.Errorf("duration = %v, want 3", got.DurationSeconds)
			}
			want, err := video.FromProbe(avtest.Probe(t, name))
			if err != nil {
				t.Fatal(err)
			}
			want.DurationSeconds = got.DurationSeconds
			avtest.Equal(t, "facts", got, want)
			if got.HasCover {
				cover, _ := Cover(bytes.NewReader(file), int64(len(file)))
				avtest.Equal(t, "cover", cover, avtest.Picture(t, avtest.CoverSide))
			}
			reader.CheckMishaps(t, file)
		})
	}
}

func TestVariableRateWithoutAHeaderIsSampledThroughout(t *testing.T) {
	const silenceThenNoise = "-f lavfi -i anoisesrc=d=60:seed=1 -af volume=0:enable='lt(t,20)' -q:a 4 -write_xing 0"
	got := reader.MustRead(t, avtest.Load(t, avtest.Encode(t, "a.mp3", silenceThenNoise)))
	if math.Abs(got.DurationSeconds-60) > 3 {
		t.Errorf("duration = %v, want 60", got.DurationSeconds)
	}
}

func TestVideoIsNotTakenForAudio(t *testing.T) {
	const film = tone + "-f lavfi -i color=s=64x48:d=1 -t 1 "
	for _, name := range []string{"a.mp4", "a.wmv"} {
		if got := reader.MustRead(t, avtest.Load(t, avtest.Encode(t, name, film))); !got.HasVideo() {
			t.Errorf("%s: no video among %v", name, got.Streams)
		}
	}
	for name, codecs := range map[string]string{"a.avi": "-c:a mp3", "a.mkv": "-c:a mp3", "a.mpg": "", "a.ts": "", "a.ogv": ""} {
		file := avtest.Load(t, avtest.Encode(t, name, film+codecs))
		if _, err := Read(bytes.NewReader(file), int64(len(file))); !errors.Is(err, format.ErrUnknownFormat) {
			t.Errorf("%s: %v, want ErrUnknownFormat", name, err)
		}
	}
}
