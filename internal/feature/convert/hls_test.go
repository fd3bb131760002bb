package convert_test

import (
	"bytes"
	"encoding/binary"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/convert"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestThePlanIsTheLeastWorkThatPlays(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	plain := film(a, "Plain (2001).mp4", pattern+tone+"-t 2"+h264+"-c:a aac")
	large := film(a, "Large (2001).mp4", "-f lavfi -i color=size=1280x720:rate=2 -t 2"+h264)
	surround := film(a, "Surround (2001).mkv", pattern+tone+"-t 2"+h264+"-c:a ac3")
	deep := film(a, "Deep (2001).mkv", pattern+"-t 1 -c:v libx264 -preset ultrafast -pix_fmt yuv420p10le")
	broadcast := film(a, "Broadcast (2001).ts", pattern+tone+"-t 2"+h264+"-c:a aac")
	talked := film(a, "Talked (2001).mkv", pattern+tone+"-map 0 -map 1 -map 1 -t 2"+h264+"-c:a aac -metadata:s:a:0 title=Commentary")
	for _, c := range []struct {
		file        shelf.File
		query, want string
	}{
		{plain, "supports=" + chromium, "direct "},
		{plain, "supports=" + chromium + "&quality=480", "direct "},
		{plain, "supports=webm,h264,aac", "remux /hls/copy-k1/index.m3u8"},
		{plain, "supports=", "transcode /hls/1080-a1/index.m3u8"},
		{large, "supports=" + chromium + "&quality=480", "transcode /hls/480/index.m3u8"},
		{surround, "supports=" + chromium, "remux /hls/copy-a1/index.m3u8"},
		{surround, "supports=mp4,h264,ac3", "remux /hls/copy-k1/index.m3u8"},
		{deep, "supports=" + chromium, "transcode /hls/1080/index.m3u8"},
		{deep, "supports=mkv,h264_10", "direct "},
		{broadcast, "supports=" + chromium, "transcode /hls/1080-a1/index.m3u8"},
		{talked, "supports=" + chromium, "remux /hls/copy-k2/index.m3u8"},
		{talked, "supports=" + chromium + "&audio=1", "direct "},
	} {
		plan := planOf(a, c.file, c.query)
		apptest.Equal(t, c.file.Name+" with "+c.query, plan.Method+" "+strings.TrimPrefix(plan.URL, "stream/files/"+c.file.ID.String()), c.want)
	}
	route := "files/" + plain.ID.String()
	a.Refused(422, "no audio stream numbered 7", "GET", route+"/playback?audio=7", nil)
	a.Refused(422, "cannot be burned in", "GET", route+"/playback?burn=1", nil)
	a.Refused(422, "cannot be copied", "GET", "/stream/files/"+broadcast.ID.String()+"/hls/copy/0", nil)
	for _, absent := range []string{"999/0", "copy-a1;x/0", "copy/1", "copy/-1"} {
		a.Expect(404, "GET", "/stream/"+route+"/hls/"+absent, nil)
	}
}

// Segments are asked for from last to first, so none can lean on the one before.
func TestSegmentsMadeApartJoinIntoTheWholeFilm(t *testing.T) {
	t.Parallel()
	const openGOP = " -c:v libx265 -preset ultrafast -x265-params keyint=50:open-gop=1:log-level=none "
	for _, c := range []struct{ name, arguments, supports, method string }{
		{"Surround (2001).mkv", h264 + "-c:a ac3", chromium, "remux"},
		{"Kept (2001).mp4", h264 + "-c:a aac", "h264,aac", "remux"},
		{"Mixed (2001).mkv", h264 + "-c:a aac", "h264,aac", "remux"},
		{"Open (2001).mkv", openGOP + "-c:a ac3", "hevc,ac3", "remux"},
		{"Efficient (2001).mp4", openGOP + "-c:a aac", chromium, "transcode"},
		{"Sparse (2001).mkv", h264 + "-g 1000 -sc_threshold 0 -c:a flac", "", "transcode"},
		{"Broadcast (2001).ts", " -c:v mpeg2video -c:a mp2", chromium, "transcode"},
		{"Old (2001).avi", " -c:v mpeg4 -c:a pcm_s16le", chromium, "transcode"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if !slices.Contains([]string{"Surround (2001).mkv", "Broadcast (2001).ts"}, c.name) { // one of each method
				testenv.Sweep(t)
			}
			a := apptest.New(t)
			plan := planOf(a, film(a, c.name, pattern+tone+"-t 20"+c.arguments), "supports="+c.supports)
			apptest.Equal(t, "the method", plan.Method, c.method)
			header, urls, seconds := segmentsOf(a, plan)
			if len(urls) < 3 {
				t.Fatalf("there are only %d segments", len(urls))
			}
			pieces := append([][]byte{fetch(a, header)}, make([][]byte, len(urls))...)
			for i, url := range slices.Backward(urls) {
				pieces[i+1] = fetch(a, url)
			}
			near(t, "where the third segment starts", timesOf(t, saved(t, pieces[0], pieces[3]), "a")[0]-lead, seconds[0]+seconds[1], 0.05)

			joined := saved(t, pieces...)
			frames := timesOf(t, joined, "v")
			apptest.Equal(t, "frames", len(frames), 480)
			for i, at := range frames {
				if math.Abs(at-frames[0]-float64(i)*1001/24000) > 0.003 {
					t.Fatalf("frame %d is at %.4f, and the first at %.4f", i, at, frames[0])
				}
			}
			near(t, "the first frame", frames[0]-lead, 0, 0.1)
			output(t, "ffmpeg", joined, "-enc_time_base:v 1/90000 -f null -") // every frame decodes without complaint
			samples := samplesOf(t, joined)
			near(t, "seconds of sound", float64(len(samples))/48000, 20, 0.1)
			near(t, "the worst click", roughness(samples[48000:19*48000]), 0, 0.01)
		})
	}
}

func TestEverySegmentHasItsPictureWhereverTheFileIsOdd(t *testing.T) {
	testenv.Sweep(t)
	t.Parallel()
	const fifteen, sound = "-t 15 " + pattern, "-t 26 " + tone
	for _, c := range []struct{ name, arguments, supports string }{
		{"Trimmed (2001).mp4", "-ss 3.3 -i ../whole.mp4 -c copy", "h264,aac"},
		{"Sound Goes On (2001).mkv", fifteen + sound + h264 + "-c:a ac3", ""},
		{"Picture Comes Late (2001).mkv", "-itsoffset 8 " + fifteen + sound + h264 + "-c:a ac3 -fps_mode passthrough", ""},
		{"Late Clock (2001).mkv", pattern + tone + "-t 15" + h264 + "-c:a ac3 -output_ts_offset 10", ""},
		{"Still Screen (2001).mkv", pattern + tone + "-t 26 -vf select=lt(t\\,4)+gt(t\\,20) -fps_mode passthrough" + h264, ""},
		{"Far Apart (2001).ts", pattern + tone + "-t 40" + h264 + "-g 480 -sc_threshold 0", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			a := apptest.New(t)
			if c.supports != "" {
				a.Encode("whole.mp4", pattern+tone+"-t 26"+h264+"-c:a aac")
			}
			header, urls, seconds := segmentsOf(a, planOf(a, film(a, c.name, c.arguments), "supports="+c.supports))
			pieces, end := [][]byte{fetch(a, header)}, lead
			for i, url := range urls {
				pieces, end = append(pieces, fetch(a, url)), end+seconds[i]
			}
			joined := saved(t, pieces...)
			output(t, "ffmpeg", joined, "-enc_time_base:v 1/90000 -f null -")
			before := lead
			for _, at := range append(timesOf(t, joined, "v"), end) {
				if at-before > 0.3 {
					t.Errorf("there is no picture from %.2f to %.2f", before-lead, at-lead)
				}
				before = at
			}
		})
	}
}

func TestAQualityShrinksThePictureAndKeepsItsShape(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	file := film(a, "Wide (2001).mkv", "-f lavfi -i color=size=1440x800:rate=2 -vf setsar=4/3 -t 1"+h264)
	for quality, want := range map[string]string{"1080": "1920,800", "480": "854,354"} {
		header, urls, _ := segmentsOf(a, planOf(a, file, "quality="+quality))
		size := output(t, "ffprobe", saved(t, fetch(a, header), fetch(a, urls[0])), "-show_entries stream=width,height -of csv=p=0")
		apptest.Equal(t, "the size at "+quality, strings.TrimSpace(string(size)), want)
	}
}

func TestHDRIsToneMappedInFilmsAndInTheirPictures(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for transfer, name := range map[string]string{"smpte2084": "Bright (2001).mkv", "arib-std-b67": "Hybrid (2001).mkv"} {
		file := film(a, name, "-f lavfi -i color=0xd02020:size=160x90:rate=5 -t 2 -vf "+
			"zscale=tin=bt709:pin=bt709:min=bt470bg:t="+transfer+":p=bt2020:m=bt2020nc:npl=203,format=yuv420p10le "+
			"-c:v libx265 -x265-params log-level=none -color_trc "+transfer+" -color_primaries bt2020 -colorspace bt2020nc")
		header, urls, _ := segmentsOf(a, planOf(a, file, "supports="+chromium))
		isRed := func(file string) bool {
			rgb := colourOf(t, file, "16:16:0:0")
			return rgb[0] > 140 && rgb[0] > 3*rgb[1] && rgb[0] > 3*rgb[2]
		}
		picture := func(url string) string {
			file := filepath.Join(t.TempDir(), "picture.jpg")
			apptest.Must(t, os.WriteFile(file, fetch(a, url), 0o600))
			return file
		}
		apptest.Equal(t, name+" looks red unconverted", isRed(a.Path("Movies/"+name)), false)
		apptest.Equal(t, name+" looks red", isRed(saved(t, fetch(a, header), fetch(a, urls[0]))), true)
		apptest.Equal(t, name+"'s preview looks red", isRed(picture("stream/files/"+file.ID.String()+"/preview")), true)
	}
}

func TestDolbyVisionWithNoBaseLayerIsNeverShownInWrongColours(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	// ffmpeg cannot make such a file, so an ordinary one has a spare box of its track turned into the record.
	const name = "Videos/Vision.mp4"
	a.Encode(name, "-f lavfi -i color=0x00ff00:size=160x90:rate=5 -t 2 -c:v libx265 -x265-params log-level=none -tag:v hvc1")
	contents, err := os.ReadFile(a.Path(name))
	apptest.Must(t, err)
	box := bytes.Index(contents, []byte("btrt"))
	apptest.Equal(t, "there is a box to overwrite", box > 0, true)
	copy(contents[box:], "dvcC\x01\x00\x0a\x35\x00\x00\x00\x00\x00\x00\x00\x00")
	a.Delete(name)
	a.Write("TV/Vision/Season 1/S01E01.mp4", contents)
	a.Scan()
	episode := a.Detail(a.Works("type=episode")[0].ID)
	file := episode.Files[0]
	apptest.Equal(t, "its profile", file.Streams[0].DolbyVisionProfile, 5)

	route := "files/" + file.ID.String()
	for _, path := range []string{route + "/playback?supports=mp4,hevc,hevc_10", "/stream/" + route + "/hls/720/0", "/stream/" + route + "/preview"} {
		a.Refused(422, "only a Dolby Vision screen", "GET", path, nil)
	}
	apptest.Equal(t, "on such a screen", planOf(a, file, "supports=mp4,hevc,dolby_vision").Method, "direct")
	cover, err := jpeg.Decode(bytes.NewReader(fetch(a, "stream/artwork/"+episode.ArtworkID.String()+"?size=tiny")))
	apptest.Must(t, err)
	if r, g, b, _ := cover.At(3, 3).RGBA(); g > 0xe000 && r < 0x2000 && b < 0x2000 {
		t.Error("its cover is a frame")
	}
}

// whiteBox is Blu-ray subtitles: a box over the whole of a 160 by 90 picture, from one second to another.
func whiteBox(from, to uint32) []byte {
	var file []byte
	segment := func(second uint32, kind byte, body string) {
		file = binary.BigEndian.AppendUint32(append(file, "PG"...), second*90000)
		file = append(binary.BigEndian.AppendUint16(append(file, 0, 0, 0, 0, kind), uint16(len(body))), body...)
	}
	const screen = "\x00\xa0\x00\x5a"
	lines := strings.Repeat("\x00\xc0\xa0\x01\x00\x00", 90)
	segment(from, 0x16, screen+"\x10\x00\x00\x80\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00")
	segment(from, 0x17, "\x01\x00\x00\x00\x00\x00"+screen)
	segment(from, 0x14, "\x00\x00\x01\xeb\x80\x80\xff")
	segment(from, 0x15, "\x00\x00\x00\xc0\x00"+string(binary.BigEndian.AppendUint16(nil, uint16(len(lines)+4)))+screen+lines)
	segment(from, 0x80, "")
	segment(to, 0x16, screen+"\x10\x00\x01\x00\x00\x00\x00")
	segment(to, 0x80, "")
	return file
}

func TestPictureSubtitlesAreBurnedInEvenIfTheyBeganInTheSegmentBefore(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Movies/words.sup", whiteBox(10, 19))
	file := film(a, "Disc (2001).mkv", "-copyts -f lavfi -i color=black:size=160x90:rate=5:duration=30 -i words.sup -c:s copy"+h264+"-g 10")
	plan := planOf(a, file, "supports="+chromium+"&burn=1")
	header, urls, _ := segmentsOf(a, plan)
	var lit []bool
	frames := 0
	for _, url := range urls {
		piece := saved(t, fetch(a, header), fetch(a, url))
		lit, frames = append(lit, colourOf(t, piece, "80:40")[0] > 200), frames+len(timesOf(t, piece, "v"))
	}
	apptest.Equal(t, "whether the box shows at seconds 6, 12, 18, 24 and 30", lit, []bool{false, true, true, false, false})
	apptest.Equal(t, "frames", frames, 150)
	a.Refused(422, "can only be burned in", "GET", "/stream/files/"+file.ID.String()+"/subtitles/1", nil)
}

func TestADamagedFileAndAMissingFFmpegAreExplained(t *testing.T) {
	a := apptest.New(t)
	file := film(a, "Surround (2001).mkv", pattern+tone+"-t 20"+h264+"-c:a ac3")
	route := "files/" + file.ID.String()
	apptest.Must(t, os.Truncate(a.Path("Movies/Surround (2001).mkv"), 100))
	a.Refused(422, "could not be converted", "GET", "/stream/"+route+"/hls/480-a1/1", nil)

	t.Setenv("PATH", "")
	for _, path := range []string{route + "/playback?supports=" + chromium, "/stream/" + route + "/hls/480/0", "/stream/" + route + "/sound", "/stream/" + route + "/preview"} {
		a.Refused(501, "Settings, under Tools", "GET", path, nil)
	}
	apptest.Equal(t, "what needs no converting", planOf(a, file, "supports=mkv,h264,ac3").Method, "direct")
}

func TestWorkIsOnlyWhatWasAskedForAndTheCacheKeepsToItsCap(t *testing.T) {
	t.Parallel()
	const limit = 250_000
	a := apptest.New(t, func(c *app.Config) { c.Converting = convert.Limits{Jobs: 1, CacheBytes: limit} })
	_, urls, _ := segmentsOf(a, planOf(a, film(a, "Long (2001).mkv", pattern+"-t 60"+h264+"-b:v 100k"), "supports=h264"))
	kept := func() (count int, size int64) {
		entries, _ := os.ReadDir(filepath.Join(a.DataDir, "cache", "converted"))
		for _, entry := range entries {
			info, err := entry.Info()
			apptest.Must(t, err)
			size += info.Size()
		}
		return len(entries), size
	}
	sent := len(fetch(a, urls[3]))
	count, _ := kept()
	apptest.Equal(t, "pieces made for one request", count, 1)
	for _, url := range urls {
		sent += len(fetch(a, url))
		if _, size := kept(); size > limit || size == 0 {
			t.Fatalf("the cache holds %d bytes", size)
		}
	}
	apptest.Equal(t, "more was sent than the cache holds", sent > 2*limit, true)
}
