package convert_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
)

// converting counts the runs of ffmpeg that have a file open.
func converting(file string) (runs int) {
	handed, _ := filepath.Glob("/proc/[0-9]*/fd/3")
	for _, link := range handed {
		name, _ := os.ReadFile(filepath.Join(link, "..", "..", "comm"))
		if target, _ := os.Readlink(link); target == file && string(name) == "ffmpeg\n" {
			runs++
		}
	}
	return runs
}

func TestOneEncodeRunsAtATimeAndEndsWhenItsViewerLeaves(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	// Cheap to make and slow to convert: one second of a large, fast picture, repeated.
	a.Encode("second.tmp", "-f lavfi -i color=size=3840x2160:rate=100 -t 0.25 -c:v libx264 -preset ultrafast -f matroska")
	file := film(a, "Heavy (2001).mkv", "-stream_loop 80 -i ../second.tmp -c copy")
	_, urls, _ := segmentsOf(a, planOf(a, file, ""))
	path := a.Path("Movies/Heavy (2001).mkv")

	ctx, leave := context.WithCancel(t.Context())
	var requests sync.WaitGroup
	for _, url := range urls {
		request := a.Request(http.MethodGet, "/"+url, nil).WithContext(ctx)
		requests.Go(func() { a.Stranger().Send(request) })
	}
	apptest.Eventually(t, "ffmpeg started", func() bool { return converting(path) > 0 })
	for range 20 {
		if runs := converting(path); runs > 1 {
			t.Errorf("%d encodes ran at once", runs)
		}
		time.Sleep(10 * time.Millisecond)
	}
	leave()
	requests.Wait()
	left, err := os.ReadDir(filepath.Join(a.DataDir, "cache", "converted"))
	apptest.Must(t, err)
	apptest.Equal(t, "runs, and pieces finished or left behind", []int{converting(path), len(left)}, []int{0, 0})
}
