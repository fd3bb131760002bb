package upkeep_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/feature/upkeep"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// smallDisk is a real file system, with a file that can take all its room.
type smallDisk struct {
	t      *testing.T
	dir    string
	filler *os.File
}

func newSmallDisk(t *testing.T, size string) smallDisk {
	dir := apptest.RealTempDir(t)
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size="+size); err != nil {
		t.Skipf("a small file system cannot be mounted here: %v", err)
	}
	t.Cleanup(func() { apptest.Must(t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
	filler, err := os.OpenFile(filepath.Join(dir, "filler"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	apptest.Must(t, err)
	t.Cleanup(func() { filler.Close() })
	return smallDisk{t, dir, filler}
}

func onSmallDisk(t *testing.T) (*apptest.Alcove, smallDisk) {
	small := newSmallDisk(t, "48m")
	return apptest.New(t, func(c *app.Config) { c.DataDir, c.LowDiskBytes = filepath.Join(small.dir, "data"), 10e9 }), small
}

func (d smallDisk) fill() {
	for block := make([]byte, 1<<16); ; {
		_, err := d.filler.Write(block)
		if disk.IsFull(err) {
			return
		}
		apptest.Must(d.t, err)
	}
}

func (d smallDisk) free(bytes int64) {
	info, err := d.filler.Stat()
	apptest.Must(d.t, err)
	apptest.Must(d.t, d.filler.Truncate(max(info.Size()-bytes, 0)))
}

func health(a *apptest.Alcove) []string {
	return a.Strings(`SELECT payload ->> 'status' FROM application_events WHERE event_type = 'system.health_changed' ORDER BY sequence`)
}

func TestALowDiskIsToldOfOnceUntilItHasClearlyRecovered(t *testing.T) {
	t.Parallel()
	a, small := onSmallDisk(t)
	admin := a.SignIn(a.Profile)
	measure := func() []string {
		apptest.Must(t, a.Upkeep.MeasureDisks(t.Context()))
		return health(a)
	}
	apptest.Equal(t, "with room", measure(), []string{})
	small.fill()
	small.free(4e6) // a tenth is 5 MB
	apptest.Equal(t, "when low", measure(), []string{"degraded"})
	apptest.Equal(t, "the banner", strings.HasPrefix(noticeOf(admin, "disk-low"), "The data folder’s disk has only "), true)
	a.Restart()
	small.free(1.5e6)
	apptest.Equal(t, "just over the mark, after a restart", measure(), []string{"degraded"})
	small.free(2e6)
	apptest.Equal(t, "well over it", measure(), []string{"degraded", "healthy"})
	apptest.Equal(t, "notified", a.Strings(`SELECT event_id || occurrence_count FROM notifications`), []string{"disk.low1"})
	apptest.Equal(t, "the banner at the end", noticeOf(a.SignIn(a.Profile), "disk-low"), "")

	other := newSmallDisk(t, "1m")
	backups, away := filepath.Join(other.dir, "Backups"), filepath.Join(other.dir, "Away")
	apptest.Must(t, os.Mkdir(backups, 0o700))
	a.Exec(`INSERT INTO backup_destinations (id, name, kind, path, enabled) VALUES (?, 'Drive', 'folder', ?, 1)`, db.NewID(), backups)
	a.Exec(`INSERT INTO import_folder VALUES (1, ?, '')`, small.dir)
	other.fill()
	measure()
	disks := apptest.Get[upkeep.ServerStatus](a.Client, "system/status").Disks
	apptest.Equal(t, "the other folders' disks", fmt.Sprint(disks[0].Holds, disks[1].Holds, disks[1].State), "[data view import] [backups]low")
	apptest.Must(t, os.Rename(backups, away))
	measure()
	apptest.Must(t, os.Rename(away, backups))
	apptest.Equal(t, "a low drive that was away, and is back", measure(), []string{"degraded", "healthy", "degraded"})
}

func TestWithItsDiskFullAlcoveServesOnSaysSoAndRecovers(t *testing.T) {
	t.Parallel()
	a, small := onSmallDisk(t)
	a.Write("Books/Ash.epub", apptest.Novel("Ada Marsh", "Ash"))
	a.Encode("Movies/Weir (2001).mkv", "-f lavfi -i testsrc=size=160x90:rate=5 -t 2 -c:v libx264 -preset ultrafast -pix_fmt yuv420p")
	a.Scan()
	book, film, admin, kit := a.Find("book", "Ash"), a.Find("movie", "Weir"), a.SignIn(a.Profile), a.Member("Kit")
	pad := func(ctx context.Context, bytes int) error {
		return a.Store.WriteBehind(ctx, func(tx *db.Tx) error {
			tx.Exec(`INSERT INTO storage_metadata VALUES (hex(randomblob(8)), hex(zeroblob(? / 2)))`, bytes)
			return nil
		})
	}
	gate, tries := make(chan struct{}), new(atomic.Int32)
	a.Tasks.Add(tasks.Task{Key: "chore", Name: "Chore", Lane: jobs.Aligning, Run: func(ctx context.Context) (tasks.Result, error) {
		select {
		case <-gate:
		case <-ctx.Done():
		}
		defer tries.Add(1)
		return tasks.Result{}, pad(ctx, 100_000)
	}})
	a.Run(apptest.Brisk())
	a.Act(http.MethodPost, "system/scheduled-tasks/chore/runs", nil)
	apptest.Eventually(t, "the task began", func() bool { return len(choreOutcomes(a)) == 1 })

	small.fill()
	apptest.Eventually(t, "the administrators were notified, in the room that was kept for it", func() bool {
		return len(a.Strings(`SELECT 1 FROM notifications WHERE body LIKE '%disk is full%'`)) == 1
	})
	kit.Report(film.ID, apptest.Body{"position_seconds": 1})
	a.Do(http.MethodPost, "/api/v1/scan", apptest.Body{})
	apptest.Equal(t, "a scan says that it waits", apptest.Get[struct{ Paused bool }](admin, "scan").Paused, true)

	// That room goes too, and then what the store's own files had to spare.
	apptest.Eventually(t, "nothing more could be written", func() bool {
		small.fill()
		for bytes := 1 << 18; bytes > 0; bytes /= 4 {
			for pad(t.Context(), bytes) == nil {
				small.fill()
			}
		}
		return kit.Do(http.MethodPost, "/api/v1/playlists", apptest.Body{"title": "Lost"}).Code == http.StatusInsufficientStorage
	})
	kit.Refused(http.StatusInsufficientStorage, "disk is full", http.MethodPost, "playlists", apptest.Body{"title": "Lost"})
	close(gate)
	apptest.Eventually(t, "the task met the full disk", func() bool { return tries.Load() == 1 })
	a.Write("Books/Oak.epub", apptest.Novel("Ada Marsh", "Oak"))

	file := film.Files[0].ID.String()
	playlist := "/" + apptest.Get[struct{ URL string }](kit, "files/"+file+"/playback?supports=mp4,h264").URL
	for _, path := range []string{
		"/", "/healthz", "/api/v1/session", "/api/v1/home", "/api/v1/search?q=ash", "/api/v1/works/" + book.ID.String(),
		"/stream/artwork/" + book.ArtworkID.String() + "?size=tiny", "/stream/files/" + file, playlist, strings.Replace(playlist, "index.m3u8", "0", 1),
	} {
		apptest.Equal(t, path+" has a body", kit.Expect(http.StatusOK, http.MethodGet, path, nil) != "", true)
	}
	apptest.Equal(t, "it is converted", strings.HasSuffix(playlist, "index.m3u8"), true)
	apptest.Equal(t, "the banner, the status and the metrics say so", []bool{
		strings.Contains(noticeOf(admin, "disk-full"), "disk is full"),
		apptest.Get[upkeep.ServerStatus](admin, "system/status").Disks[0].State == "full",
		strings.Contains(a.Expect(http.StatusOK, http.MethodGet, "/metrics", nil), "alcove_store_disk_full 1"),
	}, []bool{true, true, true})

	small.free(1 << 30)
	apptest.Eventually(t, "the book that came meanwhile was found", func() bool { return slices.Contains(kit.Titles("type=book"), "Oak") })
	apptest.Eventually(t, "the task was done, and every job", func() bool {
		return choreOutcomes(a)[0] == tasks.Succeeded && len(a.Strings(`SELECT 1 FROM river_job WHERE state IN ('available', 'running')`)) == 0
	})
	apptest.Equal(t, "the jobs that spent an attempt", a.Strings(`SELECT kind FROM river_job WHERE errors IS NOT NULL OR attempt > 1`), []string{})
	kit.Expect(http.StatusCreated, http.MethodPost, "/api/v1/playlists", apptest.Body{"title": "Kept"})
	apptest.Equal(t, "the banner", noticeOf(admin, "disk-full"), "")
	apptest.Equal(t, "the log", fmt.Sprint(logged(admin, "q=disk")), "[DiskFull The data folder’s disk is full DiskRecovered The data folder’s disk has room again]")
	apptest.Equal(t, "the events", health(a), []string{"unavailable", "healthy"})
}

func TestAlcoveStartsOnADiskThatFilledWhileItWasStopped(t *testing.T) {
	t.Parallel()
	a, small := onSmallDisk(t)
	a.Store.LookForRoom()
	apptest.Must(t, a.Close())
	small.fill()
	reopened, err := app.Open(t.Context(), a.Config)
	apptest.Must(t, err)
	a.App = reopened
	_, stop := serve(t, a)
	apptest.Eventually(t, "it said that the disk is full", func() bool { return slices.Contains(health(a), "unavailable") })
	stop()()

	apptest.Must(t, a.Close())
	small.fill()
	_, err = app.Open(t.Context(), a.Config)
	apptest.Equal(t, fmt.Sprint("with its reserve gone too, it says why it cannot: ", err), strings.Contains(fmt.Sprint(err), "is full; make room"), true)
	small.free(1 << 30)
	a.App, err = app.Open(t.Context(), a.Config)
	apptest.Must(t, err)
}
