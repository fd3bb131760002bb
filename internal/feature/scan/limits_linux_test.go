package scan_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av/avtest"
	"github.com/alcove-library/alcove/internal/format/readertest"
)

const (
	memoryCap   = 640 << 20
	underTheCap = "ALCOVE_TEST_UNDER_MEMORY_CAP"
)

// capMemory runs the test again in a process of its own, and is true in that one.
func capMemory(t *testing.T) bool {
	if os.Getenv(underTheCap) == "" {
		again := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), underTheCap+"=1", "GOMAXPROCS=2")
		if output, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%.4000s", err, output)
		}
		return false
	}
	apptest.Must(t, syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: memoryCap, Max: memoryCap}))
	if _, err := syscall.Mmap(-1, 0, memoryCap, syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON); err == nil {
		t.Fatal("this system does not enforce the cap")
	}
	return true
}

func TestOversizedAndTruncatedFilesMeetTheLimitsUnderAMemoryCap(t *testing.T) {
	if !capMemory(t) {
		return
	}
	a := apptest.New(t)
	// These take no room on disk, as all but their start is a hole.
	vast := func(path, start string) {
		a.Write(path, []byte(start))
		apptest.Must(t, os.Truncate(a.Path(path), 4<<30))
	}
	endless := avtest.BE(4, 0)
	vast("Music/Vast/tag.mp3", "ID3\x03\x00\x80\x7f\x7f\x7f\x7f")
	vast("Music/Vast/list.m3u", "#EXTM3U\n")
	vast("Movies/Tag (2001).mp4", avtest.FileType+endless+"moov"+endless+"meta"+endless+endless+"ilst"+endless+"\xa9nam"+avtest.BE(4, 1<<30)+"data")
	vast("Books/vast.fb2", `<?xml version="1.0"?><FictionBook>`)
	a.Write("Movies/Notes (2002).mp4", apptest.Film(format.Facts{}))
	vast("Movies/Notes (2002).nfo", "<movie>")
	vast("Movies/Notes (2002).srt", "1\n00:00:01,000 --> 00:00:02,000\n")
	a.Write("Movies/Deep (2003).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Deep (2003).nfo", []byte("<movie>"+strings.Repeat("<a>", 100_000)))
	page := readertest.Picture(t, 2)
	a.Write("Comics/inflates.cbz", readertest.Zip(t, "1.png", page, "ComicInfo.xml", strings.Repeat(" ", format.MaxDocumentBytes+1)))
	var crowd []string
	for i := range format.MaxArchiveEntries + 1 {
		crowd = append(crowd, fmt.Sprint(i, ".png"), "")
	}
	a.Write("Comics/crowded.cb7", readertest.SevenZip(t, crowd...))

	const cuts = 24
	for path, whole := range map[string][]byte{
		"Music/Cut/%d.mp3": apptest.MP3(apptest.Song("Ada Moss", "Cut", 0, "One")), "Music/Cut/%d.flac": apptest.FLAC(format.Facts{Title: "Two"}),
		"Movies/Cut %d (2004).mp4": apptest.Film(format.Facts{}), "Books/Cut %d.epub": apptest.Novel("Ira Penn", "Cut"),
		"Comics/Cut %d.cbz": apptest.Comic(format.Facts{}), "Comics/Cut %d.cbr": readertest.RAR(t, "1.png", page),
	} {
		for i := range cuts {
			a.Write(fmt.Sprintf(path, i), whole[:len(whole)*i*i/(cuts*cuts)])
		}
	}
	a.Write("Books/good.epub", apptest.Novel("Ira Penn", "The Weir"))

	counts := a.Scan()
	apptest.Equal(t, "files added or reported", counts.Added+counts.Failed, 6*cuts+8)
	a.Find("book", "The Weir")
	a.Find("movie", "Deep")
	for path, limit := range map[string]string{
		"/Music/Vast/tag.mp3": "64 MB", "/Music/Vast/list.m3u": "64 MB", "/Movies/Tag (2001).mp4": "64 MB", "/Books/vast.fb2": "64 MB",
		"/Movies/Notes (2002).nfo": "64 MB", "/Movies/Deep (2003).nfo": "256", "/Comics/inflates.cbz": "64 MB", "/Comics/crowded.cb7": "100",
	} {
		expectProblem(t, a, path, limit)
	}
	subtitles := a.Find("movie", "Notes").Files[0].TextTracks[0]
	if reply := a.Do(http.MethodGet, "/stream/text-tracks/"+subtitles.ID.String(), nil); !strings.Contains(reply.Body.String(), "64 MB") {
		t.Errorf("vast subtitles: status %d, %.200s", reply.Code, reply.Body)
	}
}
