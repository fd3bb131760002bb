package stream_test

import (
	"bytes"
	"fmt"
	"image/color"
	"image/jpeg"
	"mime"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
)

const script = "<html><script>alert(1)</script></html>"

// fetch takes headers as names and values in turn.
func fetch(a *apptest.Alcove, path string, headers ...string) *httptest.ResponseRecorder {
	request := a.Request(http.MethodGet, "/stream/"+path, nil)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return a.Send(request)
}

// expectInert checks that a reply has a type, and that a browser would run nothing in it.
func expectInert(t *testing.T, reply *httptest.ResponseRecorder, mediaType string) {
	t.Helper()
	policy := reply.Header().Get("Content-Security-Policy")
	apptest.Equal(t, "status, type, sniffing and policy", []any{
		reply.Code, reply.Header().Get("Content-Type"), reply.Header().Get("X-Content-Type-Options"),
		strings.Contains(policy, "default-src 'none'") && strings.Contains(policy, "sandbox") && !strings.Contains(policy, "allow-scripts"),
	}, []any{http.StatusOK, mediaType, "nosniff", true})
}

// expectValidator checks that asking again with the reply's ETag sends nothing but that ETag.
func expectValidator(t *testing.T, a *apptest.Alcove, path string) {
	t.Helper()
	etag := fetch(a, path).Header().Get("ETag")
	again := fetch(a, path, "If-None-Match", etag)
	apptest.Equal(t, "asked again", []any{again.Code, again.Body.Len(), again.Header().Get("ETag")}, []any{http.StatusNotModified, 0, etag})
}

func TestAFileIsServedWholeOrByRange(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	contents := apptest.MP3(apptest.Song("Herons", "Tides", 1, "Ebb"))
	a.Write("Music/a/Ebb; Flöd.flac", contents)
	a.Scan()
	path, size := "files/"+a.Find("track", "Ebb").Files[0].ID.String(), len(contents)
	whole := fetch(a, path, "Accept-Encoding", "gzip")
	expectInert(t, whole, "audio/mpeg")
	expectValidator(t, a, path)
	apptest.Equal(t, "the whole", whole.Body.Bytes(), contents)
	etag := whole.Header().Get("ETag")
	for wanted, span := range map[string][2]int{"10-19": {10, 20}, "100-": {100, size}, "-5": {size - 5, size}, "7-99999999": {7, size}} {
		part := fetch(a, path, "Range", "bytes="+wanted, "If-Range", etag)
		apptest.Equal(t, wanted, []any{part.Code, part.Header().Get("Content-Range"), part.Body.Bytes()},
			[]any{http.StatusPartialContent, fmt.Sprintf("bytes %d-%d/%d", span[0], span[1]-1, size), contents[span[0]:span[1]]})
	}
	apptest.Equal(t, "past the end", fetch(a, path, "Range", fmt.Sprintf("bytes=%d-", size)).Code, http.StatusRequestedRangeNotSatisfiable)
	head := a.Do(http.MethodHead, "/stream/"+path, nil)
	apptest.Equal(t, "HEAD", []any{head.Header().Get("Content-Length"), head.Body.Len()}, []any{fmt.Sprint(size), 0})
	disposition, parameters, _ := mime.ParseMediaType(fetch(a, path+"?download=true").Header().Get("Content-Disposition"))
	apptest.Equal(t, "a download", []string{disposition, parameters["filename"]}, []string{"attachment", "Ebb; Flöd.flac"})

	// Whatever is put in its place before the next scan is neither spliced on nor run.
	a.Write("Music/a/Ebb; Flöd.flac", []byte(script))
	expectInert(t, fetch(a, path, "Range", "bytes=10-", "If-Range", etag), "audio/mpeg")
	a.Delete("Music/a")
	if refusal := a.Expect(http.StatusServiceUnavailable, "GET", "/stream/"+path, nil); !strings.Contains(refusal, "offline") || strings.Contains(refusal, a.Media) {
		t.Errorf("a file that has gone is answered with %s", refusal)
	}
}

func TestAComicIsServedPageByPage(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	pages := [][]byte{apptest.Picture(color.White), apptest.Picture(color.Black), []byte(script)}
	a.Write("Comics/Heron.cbz", synth.CBZ(format.Facts{Title: "Heron"}, pages))
	a.Write("Music/a/1.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Scan()
	path := "files/" + a.Find("comic", "Heron").Files[0].ID.String() + "/pages/"
	for i, page := range pages[:2] {
		reply := fetch(a, fmt.Sprint(path, i+1))
		expectInert(t, reply, "image/jpeg")
		apptest.Equal(t, "the page", reply.Body.Bytes(), page)
	}
	expectValidator(t, a, path+"1")
	for number, status := range map[string]int{"3": 422, "4": 404, "0": 404, "-1": 404, "one": 422} {
		apptest.Equal(t, "page "+number, fetch(a, path+number).Code, status)
	}
	apptest.Equal(t, "a page of a song", fetch(a, "files/"+a.Find("track", "Ebb").Files[0].ID.String()+"/pages/1").Code, 404)
}

func TestSubtitlesAndLyricsAreServedAsText(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("1\r\n00:00:01,000 --> 00:00:02,500\r\nΚαλημέρα\r\n")
	apptest.Must(t, err)
	a.Write("Movies/Salt (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Salt (2001).el.srt", []byte(utf16))
	song := apptest.Song("Herons", "Tides", 1, "Ebb")
	song.Lyrics = "Low water\nand a long way home"
	a.Write("Music/a/1.mp3", apptest.MP3(song))
	a.Write("Music/a/2.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 2, "Flood")))
	a.Write("Music/a/2.lrc", []byte("[00:03.00]High water\n"))
	a.Scan()
	pathOf := func(workType, title string) string {
		return "text-tracks/" + a.Find(workType, title).Files[0].TextTracks[0].ID.String()
	}
	for path, want := range map[string][]string{
		pathOf("movie", "Salt"):  {"text/vtt", "WEBVTT", "00:01.000 --> ", "00:02.500\nΚαλημέρα"},
		pathOf("track", "Flood"): {"text/vtt", "00:03.000 --> ", "High water"},
		pathOf("track", "Ebb"):   {"text/plain", song.Lyrics},
	} {
		reply := fetch(a, path)
		expectInert(t, reply, want[0]+"; charset=utf-8")
		expectValidator(t, a, path)
		for _, text := range want[1:] {
			if !strings.Contains(reply.Body.String(), text) {
				t.Errorf("%q lacks %q", reply.Body, text)
			}
		}
	}
	a.Write("Movies/Salt (2001).el.srt", []byte(script))
	a.Expect(http.StatusUnprocessableEntity, "GET", "/stream/"+pathOf("movie", "Salt"), nil)
}

func TestArtworkComesInFourSizesAndIsNeverEnlarged(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/Ash.epub", apptest.Book(format.Facts{Title: "Ash"}, synth.JPEG(600, 1200, color.RGBA{B: 200, A: 255})))
	a.Write("Books/Plain.epub", apptest.Novel("Ada Marsh", "Plain"))
	a.Scan()
	path := "artwork/" + a.Find("book", "Ash").ArtworkID.String()
	for size, height := range map[string]int{"?size=tiny": 96, "?size=small": 320, "": 960, "?size=large": 1200} {
		reply := fetch(a, path+size)
		expectInert(t, reply, "image/jpeg")
		picture, err := jpeg.DecodeConfig(bytes.NewReader(reply.Body.Bytes()))
		apptest.Equal(t, size, []any{err, picture.Width, picture.Height}, []any{nil, height / 2, height})
	}
	expectValidator(t, a, path)
	apptest.Equal(t, "an unknown size", fetch(a, path+"?size=huge").Code, http.StatusUnprocessableEntity)
	measure := apptest.Get[artwork.Measure](a.Client, path)
	apptest.Equal(t, "its measure", []any{measure.Width, measure.Height, measure.Palette.Primary[:6]}, []any{160, 320, "#0000c"})

	// A generated cover changes with its title, and no shared cache may keep either.
	generated := fetch(a, "artwork/"+a.Find("book", "Plain").ArtworkID.String()+"?size=tiny")
	expectInert(t, generated, "image/jpeg")
	apptest.Equal(t, "caching", []string{fetch(a, path).Header().Get("Cache-Control"), generated.Header().Get("Cache-Control")},
		[]string{"private, max-age=604800, immutable", "private, no-cache"})
}
