package video

import (
	"bytes"
	"errors"
	"math"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av/avtest"
)

const (
	inputs   = "-f lavfi -i color=s=100x60:r=25:d=3 -f lavfi -i sine=r=48000:d=3 "
	extras   = inputs + "-i lines.srt -i chapters.txt -map_chapters 3 -map 0 -map 1 -map 1 -map 2 "
	h264     = " -c:v libx264 -preset ultrafast "
	hevcHDR  = " -c:v libx265 -pix_fmt yuv420p10le -x265-params log-level=none:pools=none:"
	tags     = " -metadata title=Où~est~la~mer -metadata date=2016-05-29 -metadata genre=Drama "
	episode  = " -metadata show=Low~Tide -metadata season_number=2 -metadata episode_sort=7 -metadata description=Two~sisters. "
	labelled = " -metadata:s:a:0 language=ger -metadata:s:a:1 language=fre -metadata:s:s:0 language=jpn "
)

// encodings are files for ffmpeg to make, with the size at which each is shown.
var encodings = []struct {
	name, arguments, container string
	width, height              int
}{
	{"episode.mp4", extras + h264 + tags + episode + labelled + "-c:a:0 aac -c:a:1 ac3 -ac:a:1 6 -c:s mov_text", "mp4", 100, 60},
	{"cover.mp4", inputs + "-i cover.jpg -map 0 -map 1 -map 2" + h264 + "-c:v:1 copy -disposition:v:1 attached_pic -c:a eac3 -ac 6 -movflags faststart", "mp4", 100, 60},
	{"anamorphic.mp4", inputs + h264 + "-vf setsar=3/2 -profile:v high -preset fast", "mp4", 150, 60},
	{"fragments.mp4", inputs + h264 + "-g 25 -movflags frag_keyframe+empty_moov", "mp4", 100, 60},
	{"fragments-unindexed.mp4", inputs + h264 + "-g 25 -movflags frag_keyframe+empty_moov+skip_trailer", "mp4", 100, 60},
	{"dash.mp4", inputs + h264 + "-an -g 25 -movflags dash+global_sidx+skip_trailer", "mp4", 100, 60},
	{"hdr.mp4", inputs + hevcHDR + "transfer=smpte2084", "mp4", 100, 60},
	{"keys.mp4", inputs + tags + "-c:v mpeg4 -c:a mp3 -ac 2 -movflags use_metadata_tags", "mp4", 100, 60},
	{"camera.mov", inputs + tags + "-c:v mjpeg -c:a pcm_s24le", "mov", 100, 60},
	{"film.mkv", extras + h264 + tags + labelled + "-c:a:0 flac -c:a:1 ac3 -c:s srt -disposition:a:0 default -disposition:a:1 comment " +
		"-disposition:s:0 forced -metadata:s:a:0 title=Main -metadata DIRECTOR=Ada~Quill -metadata LAW_RATING=PG -metadata IMDB=tt0000001 " +
		"-attach cover.jpg -metadata:s:t mimetype=image/jpeg", "mkv", 100, 60},
	{"hlg.mkv", inputs + hevcHDR + "transfer=arib-std-b67:scaling-list=default -vf setsar=2 -c:a pcm_s16le", "mkv", 200, 60},
	{"web.webm", inputs + tags + "-c:v libvpx-vp9 -deadline realtime -c:a libopus", "webm", 100, 60},
	{"old.avi", inputs + tags + "-c:v mpeg4 -vtag XVID -vf setsar=2 -c:a mp3", "avi", 200, 60},
	{"old.wmv", inputs + "-i chapters.txt -map_chapters 2" + tags + "-vf setsar=2 -metadata:s:a language=ger", "wmv", 200, 60},
	{"broadcast.ts", inputs + "-map 0 -map 1 -map 1" + h264 + labelled + "-vf setsar=4/3 -flags +ildct -c:a:0 aac -c:a:1 ac3 -ac:a:1 6", "ts", 133, 60},
	{"wrapping.ts", inputs + "-c:v mpeg2video -aspect 16:9 -c:a mp2 -output_ts_offset 95441", "ts", 107, 60},
	{"disc.m2ts", inputs + hevcHDR + "transfer=smpte2084 -c:a eac3", "ts", 100, 60},
	{"vcd.mpg", inputs + "-c:v mpeg1video -c:a mp2", "mpeg", 100, 60},
	{"dvd.vob", inputs + "-c:v mpeg2video -aspect 4:3 -c:a ac3 -f dvd", "mpeg", 80, 60},
}

func TestAgreesWithFFprobe(t *testing.T) {
	for _, encoding := range encodings {
		t.Run(encoding.name, func(t *testing.T) {
			name := avtest.Encode(t, encoding.name, encoding.arguments)
			file := avtest.Load(t, name)
			got := reader.MustRead(t, file)
			want, err := FromProbe(avtest.Probe(t, name))
			if err != nil {
				t.Fatal(err)
			}
			avtest.Equal(t, "container and size", []any{got.Container, got.Width, got.Height}, []any{encoding.container, encoding.width, encoding.height})
			// A multiplex does not say how long its last packet lasts.
			if math.Abs(got.DurationSeconds-3) > 0.25 || math.Abs(want.DurationSeconds-3) > 0.5 {
				t.Errorf("duration = %v, and by ffprobe %v; want 3", got.DurationSeconds, want.DurationSeconds)
			}
			want.DurationSeconds = got.DurationSeconds
			for i, stream := range got.Streams {
				// ffprobe decodes a frame to learn the depth of the codecs whose headers omit it.
				if i < len(want.Streams) && stream.Kind == format.VideoStream && stream.BitDepth == 0 && want.Streams[i].BitDepth == 8 {
					want.Streams[i].BitDepth = 0
				}
			}
			avtest.Equal(t, "facts", got, want)
			if got.HasCover {
				cover, _ := Cover(bytes.NewReader(file), int64(len(file)))
				avtest.Equal(t, "cover", cover, avtest.Picture(t, avtest.CoverSide))
			}
			reader.CheckMishaps(t, file)
		})
	}
}

func TestEpisodeTagsStreamsAndChapters(t *testing.T) {
	got := reader.MustRead(t, avtest.Load(t, avtest.Encode(t, encodings[0].name, encodings[0].arguments)))
	avtest.Equal(t, "facts", got, format.Facts{
		Container: "mp4", Title: "Où est la mer", Description: "Two sisters.", Year: 2016, Genres: []string{"Drama"},
		Series: "Low Tide", Season: new(2), Position: new(7.0), Width: 100, Height: 60, DurationSeconds: got.DurationSeconds,
		Chapters: []format.Chapter{{Title: "Départ"}, {Title: "到着", StartSeconds: 1.5}},
		Streams: []format.Stream{
			{Index: 0, Kind: format.VideoStream, Codec: "h264", Default: true, BitDepth: 8},
			{Index: 1, Kind: format.AudioStream, Codec: "aac", Language: "de", Default: true, Channels: 1, SampleRate: 48000},
			{Index: 2, Kind: format.AudioStream, Codec: "ac3", Language: "fr", Channels: 6, SampleRate: 48000},
			{Index: 3, Kind: format.SubtitleStream, Codec: "mov_text", Language: "ja", Default: true},
		},
	})
}

func TestRotatedVideoIsMeasuredAsShown(t *testing.T) {
	file := avtest.Load(t, avtest.Encode(t, "phone.mp4", inputs+h264))
	quarterTurn := avtest.BE(4, 0) + avtest.BE(4, 1<<16) + avtest.BE(4, 0) + avtest.BE(4, -1<<16) + avtest.BE(4, 0)
	copy(file[bytes.Index(file, []byte("tkhd"))+44:], quarterTurn)
	got := reader.MustRead(t, file)
	avtest.Equal(t, "size", []int{got.Width, got.Height}, []int{60, 100})
}

func TestUnfinishedRecordingIsMeasuredByItsLastBlock(t *testing.T) {
	got := reader.MustRead(t, avtest.Load(t, avtest.Encode(t, "live.mkv", inputs+h264+"-live 1")))
	if math.Abs(got.DurationSeconds-3) > 0.1 {
		t.Errorf("duration = %v, want 3", got.DurationSeconds)
	}
}

func TestLongRecordingIsReadAtItsEndsAlone(t *testing.T) {
	const gap = 188 * 60_000_000
	start := avtest.Load(t, avtest.Encode(t, "start.ts", inputs+h264+"-c:a mp2"))
	end := avtest.Load(t, avtest.Encode(t, "end.ts", inputs+h264+"-c:a mp2 -output_ts_offset 7200"))
	// The recording begins in mid-packet, as one cut from a broadcast does.
	start = append(bytes.Repeat([]byte{1}, 100), start...)
	disk := &avtest.Disk{Size: gap + int64(len(end)), Parts: map[int64][]byte{0: start, gap: end}}
	got, err := Read(disk, disk.Size)
	if err != nil || math.Abs(got.DurationSeconds-7203) > 0.5 || disk.Reads > 3 {
		t.Errorf("duration %v in %d reads, %v; want 7203 in 3", got.DurationSeconds, disk.Reads, err)
	}
}

func TestFromProbeReadsWhatReadCannot(t *testing.T) {
	name := avtest.Encode(t, "clip.flv", inputs+tags+"-ar 44100")
	file := avtest.Load(t, name)
	if _, err := Read(bytes.NewReader(file), int64(len(file))); !errors.Is(err, format.ErrUnknownFormat) {
		t.Errorf("Read: %v, want ErrUnknownFormat", err)
	}
	got, err := FromProbe(avtest.Probe(t, name))
	avtest.Equal(t, "facts", []any{err, got.Container, got.Title, got.Width, len(got.Streams)}, []any{nil, "flv", "Où est la mer", 100, 2})

	if _, err := FromProbe(avtest.Probe(t, avtest.Encode(t, "still.png", "-i cover.jpg"))); !errors.Is(err, format.ErrUnknownFormat) {
		t.Errorf("a still picture: %v, want ErrUnknownFormat", err)
	}
}
