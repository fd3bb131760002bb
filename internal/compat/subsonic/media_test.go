package subsonic_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image/jpeg"
	"math"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestFilesAndCoversAreSent(t *testing.T) {
	t.Parallel()
	a, p := stocked(t)
	ebb, tides := p.idOf("song", "Ebb"), p.idOf("album", "Tides")
	file, err := os.ReadFile(a.Path("Music/The Gulls/Tides/01.mp3"))
	apptest.Must(t, err)
	for _, call := range []string{"stream?", "stream?format=raw&maxBitRate=8", "stream?format=mp3&maxBitRate=320", "stream?format=flv", "download?"} {
		apptest.Equal(t, call+" gives the file", bytes.Equal(p.send(call+"&id=%s", ebb).Body.Bytes(), file), true)
	}
	p.has(p.ask("getSong?id=%s", ebb), "song.playCount", "")
	whole := p.send("download?id=%s", tides).Body.Bytes()
	archive, err := zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
	apptest.Must(t, err)
	apptest.Equal(t, "files in an album's zip", len(archive.File), 2)

	list := p.ask("createPlaylist?name=Mix&songId=%s", ebb).at("playlist.id")
	for _, id := range []any{p.ask("getSong?id=%s", ebb).at("song.coverArt"), ebb, tides, p.idOf("artist", "The Gulls"), list} {
		for size, want := range map[string]int{"": 400, "150": 150, "9000": 400} {
			picture, err := jpeg.DecodeConfig(p.send("getCoverArt?id=%s&size=%s", id, size).Body)
			apptest.Equal(t, fmt.Sprint("the cover of ", id, " at ", size), []any{picture.Width, err}, []any{want, nil})
		}
	}

	p.has(p.ask("getLyricsBySongId?id=%s", ebb).at("lyricsList.structuredLyrics"), "synced", false, "line.value", "Out it goes||In it comes")
	p.has(p.ask("getLyricsBySongId?id=%s", p.idOf("song", "Flood & <Foam>")).at("lyricsList.structuredLyrics"), "synced", true, "line.start", "1500|3000")
	p.has(p.ask("getLyrics?artist=The+Gulls&title=ebb"), "lyrics.value", "Out it goes\n\nIn it comes")
	p.has(p.ask("getLyrics?artist=Somebody&title=Ebb"), "lyrics.value", "")

	p.Header.Set("Range", "bytes=10-19")
	part := p.send("stream?id=%s", ebb)
	apptest.Equal(t, "a range", []any{part.Code, part.Body.Bytes()}, []any{http.StatusPartialContent, file[10:20]})
	a.Delete("Music/The Gulls")
	p.has(p.try("stream?id=%s", ebb), "error.code", 0)
}

// heard decodes a reply, and returns its codec, its length, and the pitch of its first half second.
func heard(t *testing.T, sound []byte) (codec string, seconds float64, hertz int) {
	t.Helper()
	const rate = 8000
	var said strings.Builder
	decode := exec.Command(testenv.Tool(t, "ffmpeg"), "-hide_banner", "-i", "-", "-ac", "1", "-ar", fmt.Sprint(rate), "-f", "s8", "-")
	decode.Stdin, decode.Stderr = bytes.NewReader(sound), &said
	samples, err := decode.Output()
	if err != nil {
		t.Fatalf("%v: %s: %.200s", err, said.String(), sound)
	}
	for i := rate / 4; i < rate/2; i++ {
		if int8(samples[i-1]) < 0 && int8(samples[i]) >= 0 {
			hertz += 4
		}
	}
	_, after, _ := strings.Cut(said.String(), "Audio: ")
	return strings.Trim(strings.Fields(after)[0], ","), float64(len(samples)) / rate, hertz
}

func TestTranscodingFromAnOffsetAndCuttingByACueSheet(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	// 400 Hz for three seconds, and then 800.
	const sound = `-f lavfi -i aevalsrc=sin(2*PI*t*if(lt(t\,3)\,400\,800))/2+random(0)/30:d=8 -sample_fmt s16`
	a.Encode("Music/Whole/01 Steps.flac", sound)
	a.Encode("Music/Cut/Cut.flac", sound+" -metadata comment=other")
	a.Write("Music/Cut/Cut.cue", []byte(`TITLE "Cut"`+"\nFILE \"Cut.flac\" WAVE\nTRACK 01 AUDIO\nTITLE \"Low\"\nINDEX 01 00:00:00\nTRACK 02 AUDIO\nTITLE \"High\"\nINDEX 01 00:03:00\n"))
	a.Scan()
	p := connect(t, a, a.Profile)
	for _, c := range []struct {
		song, call, codec string
		seconds           float64
		hertz, kilobits   int
	}{
		{"Steps", "stream?maxBitRate=70", "mp3", 8, 400, 70},
		{"Steps", "stream?format=opus&maxBitRate=48&timeOffset=3", "opus", 5, 800, 64},
		{"Steps", "stream?format=aac&timeOffset=2", "aac", 6, 400, 220},
		{"Steps", "stream?timeOffset=5.5", "flac", 2.5, 800, 0},
		{"Steps", "stream?format=mp3&estimateContentLength=true", "mp3", 8, 400, 200},
		{"Low", "download?", "flac", 3, 400, 0},
		{"High", "stream?format=raw", "flac", 5, 800, 0},
		{"High", "stream?format=mp3&timeOffset=1", "mp3", 4, 800, 200},
	} {
		reply := p.send(c.call+"&id=%s", p.idOf("song", c.song))
		codec, seconds, hertz := heard(t, reply.Body.Bytes())
		kilobits := float64(reply.Body.Len()) * 8 / 1000 / seconds
		if codec != c.codec || math.Abs(seconds-c.seconds) > 0.1 || math.Abs(float64(hertz-c.hertz)) > 20 || (c.kilobits > 0 && kilobits > float64(c.kilobits)) {
			t.Errorf("%v: got %.2f s of %s at %d Hz and %.0f kbit/s", c, seconds, codec, hertz, kilobits)
		}
		if strings.Contains(c.call, "estimate") {
			apptest.Equal(t, "the length that was promised", reply.Header().Get("Content-Length"), fmt.Sprint(reply.Body.Len()))
		}
	}
	high := p.idOf("song", "High")
	p.has(p.ask("getSong?id=%s", high), "song.path", "Cut/02 High.flac", "song.duration", 5)
	p.ask("createBookmark?id=%s&position=1000", high)
	apptest.Equal(t, "a place is counted within the file", *a.Find("track", "High").Progress.PositionSeconds, 4.0)
	p.has(p.ask("getBookmarks"), "bookmarks.bookmark.position", 1000)
}

func TestMediaPassesThroughAProxyWithSmallHeaders(t *testing.T) {
	t.Parallel()
	a := apptest.New(t, apptest.BehindProxy)
	long := strings.Repeat("潮", 83) // as long as a file system allows
	a.Write("Music/"+long+".mp3", apptest.MP3(apptest.Song("The Gulls", strings.Repeat(long, 10), 1, "Ebb")))
	a.Scan()
	p, song := connect(t, a, a.Profile), a.Find("track", "Ebb")
	proxied := a.ByProxy(p.Client)
	for call, mediaType := range map[string]string{
		"stream?id=" + song.ID.String(): "audio/mpeg", "download?id=" + song.ID.String(): "audio/mpeg", "download?id=" + song.ParentID.String(): "application/zip",
		"getCoverArt?size=16&id=" + song.ID.String(): "image/jpeg", "getSong?id=" + song.ID.String(): "text/xml; charset=utf-8",
	} {
		reply := proxied.Do(http.MethodGet, apptest.PublicURL+"/rest/"+call+"&apiKey="+p.Password, nil)
		apptest.Equal(t, call, []any{reply.Header().Get("Content-Type"), strings.Contains(reply.Body.String(), `"failed"`)}, []any{mediaType, false})
		if mediaType == "application/zip" {
			apptest.Equal(t, "its name keeps its extension", strings.HasSuffix(reply.Header().Get("Content-Disposition"), ".zip"), true)
		}
	}
}
