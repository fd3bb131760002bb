package intake_test

import (
	"errors"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
)

func TestFilingIsFinishedAfterAStopAtAnyStep(t *testing.T) {
	stopAt := ""
	a := apptest.New(t, func(c *app.Config) {
		c.OnFileStep = func(step string) error {
			if step == stopAt {
				return errors.New("stopped")
			}
			return nil
		}
	})
	for i, step := range []string{"decide", "link", "unlink", "index", "finish"} {
		stopAt = step
		a.Upload("a.jpg", apptest.Photo(synth.Photo{}))
		stopAt = ""
		apptest.Must(t, a.Intake.Sweep(t.Context(), time.Now()))
		files, _ := filepath.Glob(a.View.Root.Path + "/People/*/Photos/*/*/*")
		staged, _ := filepath.Glob(a.View.Root.Path + "/.intake/*")
		apptest.Equal(t, step, []int{len(files), len(a.Photos("")), len(staged)}, []int{i + 1, i + 1, 0})
	}
}

func TestUploadsResumePairAndStayPrivate(t *testing.T) {
	a := apptest.New(t)
	kit, still := a.Member("Kit"), apptest.Photo(synth.Photo{Taken: time.Date(2001, 6, 15, 12, 0, 0, 0, time.UTC)})
	at := a.BeginUpload(apptest.Uploads, "a.jpg", int64(len(still))).Header().Get("Location")
	apptest.Equal(t, "pieces", []int{
		a.SendPiece(at, 0, still[:9]).Code, a.SendPiece(at, 0, still).Code, kit.SendPiece(at, 9, still[9:]).Code, a.SendPiece(at, 9, still[9:]).Code,
	}, []int{204, 409, 404, 204})
	apptest.Equal(t, "outcomes", []string{
		a.Upload("a.mov", apptest.Film(format.Facts{})), a.Upload("b.jpg", still), kit.Upload("a.jpg", still), a.Upload("c.txt", still),
	}, []string{"filed", "duplicate", "filed", "rejected"})
	apptest.Equal(t, "items", a.PhotoNames(""), []string{"a.jpg"})
}

func TestRcloneSendsNothingTheSecondTime(t *testing.T) {
	if _, err := exec.LookPath("rclone"); err != nil {
		t.Skip("rclone is not installed")
	}
	a := apptest.New(t)
	handler, err := a.Handler(nil)
	apptest.Must(t, err)
	server, phone := httptest.NewServer(handler), a.ConnectBackupApp(a.Profile)
	defer server.Close()
	a.Write("Camera/a.jpg", apptest.Photo(synth.Photo{}))
	for _, sent := range []int{1, 0} {
		said, err := exec.CommandContext(t.Context(), "rclone", "sync", "-v", "--config=", "--retries=1", "--webdav-url", server.URL+"/dav",
			"--header", "Authorization: "+phone.Header.Get("Authorization"), a.Media, ":webdav:Phone").CombinedOutput()
		if err != nil || strings.Count(string(said), "Copied") != sent {
			t.Fatalf("%v: %s", err, said)
		}
	}
	phone.Expect(204, "DELETE", "/dav/Phone", nil)
	apptest.Equal(t, "items", a.PhotoNames(""), []string{"a.jpg"})
	a.ConnectApp(a.Profile).Expect(403, "PROPFIND", "/dav", nil)
}
