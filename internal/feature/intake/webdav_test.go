package intake_test

import (
	"crypto/rand"
	"encoding/xml"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/intake"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestRcloneBacksUpTwiceAndWhatWasDeletedStaysSo(t *testing.T) {
	if _, err := exec.LookPath("rclone"); err != nil {
		t.Skip("rclone is not installed")
	}
	t.Parallel()
	a := apptest.New(t)
	handler, err := a.Handler(nil)
	apptest.Must(t, err)
	var puts atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			puts.Add(1)
		}
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()
	backUp := func(phone *apptest.App) (sent int64) {
		said, err := exec.CommandContext(t.Context(), "rclone", "sync", "--config=", "--retries=1", "--webdav-url", server.URL+"/dav",
			"--header", "Authorization: "+phone.Header.Get("Authorization"), a.Media, ":webdav:Phone").CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, said)
		}
		return puts.Swap(0)
	}
	a.Write("Camera/gone.jpg", still())
	a.Write("Camera/gone.mov", apptest.Film(format.Facts{}))
	a.Write("Camera/Summer & sun/50% #1 é.jpg", still())
	phone := a.ConnectBackupApp(a.Profile)
	apptest.Equal(t, "files sent each time", []int64{backUp(phone), backUp(phone)}, []int64{3, 0})
	apptest.Equal(t, "items and files", []int{len(a.Photos("")), len(stored(t, a, ""))}, []int{2, 3})

	deleteForGood(a.Client, "q=gone")
	// With a new password the app finds no names, and sends everything.
	apptest.Equal(t, "files sent after a deletion", []int64{backUp(phone), backUp(a.ConnectBackupApp(a.Profile))}, []int64{0, 3})
	apptest.Equal(t, "files", stored(t, a, ""), []string{"Photos/2001/2001-06-15/50% #1 é.jpg"})
	apptest.Equal(t, "backups", len(apptest.Items[intake.Backup](a.Client, "view/backups")), 2)
}

func listing(t *testing.T, phone *apptest.App, folder string) (names []string) {
	t.Helper()
	var reply struct {
		Hrefs []string `xml:"response>href"`
	}
	apptest.Must(t, xml.Unmarshal(phone.Raw("PROPFIND", folder, nil, "Depth", "1").Body.Bytes(), &reply))
	for _, href := range reply.Hrefs[1:] {
		name, err := url.PathUnescape(strings.TrimPrefix(href, folder))
		apptest.Must(t, err)
		names = append(names, name)
	}
	return names
}

func TestWebDAVAsPhoneAppsUseIt(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	phone, photo := a.ConnectBackupApp(a.Profile), still()
	expect := func(status int, method, path string, body []byte, headers ...string) http.Header {
		t.Helper()
		reply := phone.Raw(method, "/dav/"+path, body, headers...)
		if reply.Code != status {
			t.Fatalf("%s %s: status %d, want %d: %s", method, path, reply.Code, status, reply.Body)
		}
		return reply.Header()
	}
	to := func(path string) []string { return []string{"Destination", "https://elsewhere.example/dav/" + path} }
	a.Stranger().Expect(http.StatusUnauthorized, "PROPFIND", "/dav", nil)
	a.ConnectApp(a.Profile).Expect(http.StatusForbidden, "PROPFIND", "/dav", nil)
	apptest.Equal(t, "classes", expect(200, "OPTIONS", "", nil).Get("DAV"), "1, 2")
	expect(404, "PROPFIND", "DCIM/", nil)
	expect(409, "MKCOL", "DCIM/Camera/", nil)
	expect(201, "MKCOL", "DCIM/", nil)
	expect(405, "MKCOL", "DCIM/", nil)
	expect(201, "PUT", "DCIM/probe.txt", []byte("May I?"))
	expect(204, "DELETE", "DCIM/probe.txt", nil)

	expect(201, "PUT", "DCIM/a.jpg.tacitpart", photo)
	expect(201, "MOVE", "DCIM/a.jpg.tacitpart", nil, to("DCIM/a.jpg")...)
	expect(201, "PUT", "DCIM/.a.jpg", still())
	expect(412, "MOVE", "DCIM/.a.jpg", nil, append(to("DCIM/a.jpg"), "Overwrite", "F")...)
	expect(204, "MOVE", "DCIM/.a.jpg", nil, to("DCIM/a.jpg")...)

	token := expect(201, "LOCK", "DCIM/b.jpg", []byte(`<lockinfo xmlns="DAV:"><lockscope><exclusive/></lockscope><locktype><write/></locktype></lockinfo>`)).Get("Lock-Token")
	expect(201, "PUT", "DCIM/b.jpg", nil, "If", "("+token+")")
	expect(204, "PUT", "DCIM/b.jpg", still(), "If", "("+token+")")
	expect(200, "LOCK", "DCIM/b.jpg", nil, "If", "("+token+")")
	expect(207, "PROPPATCH", "DCIM/b.jpg", []byte(`<propertyupdate xmlns="DAV:"><set><prop><getlastmodified/></prop></set></propertyupdate>`), "If", "("+token+")")
	expect(204, "UNLOCK", "DCIM/b.jpg", nil, "Lock-Token", token)
	expect(403, "GET", "DCIM/b.jpg", nil)

	odd := []string{"12:30 <what?> a+b\\c.JPG", "Cafe\u0301 📷.jpg", "\xe9t\xe9.jpg", strings.Repeat("長", 100) + ".jpg"}
	for _, name := range odd {
		expect(201, "PUT", "Odd/"+url.PathEscape(name), still())
	}
	expect(201, "MOVE", "Odd", nil, to("DCIM/Odd")...)
	apptest.Equal(t, "odd names, as they were sent", listing(t, phone, "/dav/DCIM/Odd/"), odd)
	apptest.Equal(t, "names", listing(t, phone, "/dav/DCIM/"), []string{"Odd/", "a.jpg", "b.jpg"})
	apptest.Equal(t, "another phone's", len(listing(t, a.ConnectBackupApp(a.Profile), "/dav/")), 0)

	cut := phone.Request(http.MethodPut, "/dav/cut.jpg", nil)
	cut.Body = io.NopCloser(io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	apptest.Equal(t, "one cut short", phone.Send(cut).Code, http.StatusBadRequest)
	expect(404, "HEAD", "cut.jpg", nil)

	a.Change(func(tx *db.Tx) error {
		view.SetPolicy(tx, a.Profile, view.Policy{Photos: true})
		return nil
	})
	expect(403, "PUT", "off.mp4", apptest.Film(format.Facts{}))
	expect(404, "HEAD", "off.mp4", nil)

	expect(204, "DELETE", "DCIM", nil)
	apptest.Equal(t, "items, files, and copies of the one replaced", []int{len(a.Photos("")), len(stored(t, a, "")), copiesOf(t, a, photo)}, []int{7, 7, 1})
	apptest.Equal(t, "rejected", rejections(a.Client), []string{})
}

func TestAPhotoThatWasRenamedIntoPlaceSurvivesAStop(t *testing.T) {
	t.Parallel()
	apptest.StopAtEveryStep(t, func(a *apptest.Alcove) (work, check func()) {
		phone, name, photo := a.ConnectBackupApp(a.Profile), rand.Text()+".jpg", still()
		phone.Expect(http.StatusCreated, http.MethodPut, "/dav/part.tmp", photo)
		work = func() { phone.Raw("MOVE", "/dav/part.tmp", nil, "Destination", "/dav/"+name) }
		return work, func() {
			sweep(t, a, 0)
			apptest.Equal(t, "files", stored(t, a, name), []string{"Photos/2001/2001-06-15/" + name})
			apptest.Equal(t, "copies, and rejected files", []int{copiesOf(t, a, photo), len(rejections(a.Client))}, []int{1, 0})
		}
	})
}
