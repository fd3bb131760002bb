package intake_test

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/platform/resumable"
)

// cappedAt stands for a proxy's 100 MB.
const cappedAt = 100_000

func TestALargeUploadGoesInPiecesThroughAProxyAndResumes(t *testing.T) {
	t.Parallel()
	a := apptest.New(t, apptest.BehindProxy)
	video := append(still(), make([]byte, 160_000)...)
	_, _ = rand.Read(video[len(video)-160_000:])
	proxy, stop := a.BehindCap(cappedAt)
	defer func() { stop() }()
	// A request that breaks has the status 0.
	ask := func(method, path string, body io.Reader, length int, headers ...string) (int, http.Header) {
		r, _ := http.NewRequestWithContext(t.Context(), method, proxy+path, body)
		r.ContentLength, r.Header = int64(length), http.Header{"Authorization": {"Bearer " + a.Key}, "Tus-Resumable": {"1.0.0"}}
		for i := 0; i < len(headers); i += 2 {
			r.Header.Set(headers[i], headers[i+1])
		}
		reply, err := http.DefaultClient.Do(r)
		if err != nil {
			return 0, nil
		}
		defer reply.Body.Close()
		return reply.StatusCode, reply.Header
	}
	status, header := ask(http.MethodPost, "/shelf"+apptest.Uploads, nil, 0,
		"Upload-Length", strconv.Itoa(len(video)), "Upload-Metadata", "filename "+base64.StdEncoding.EncodeToString([]byte("large.jpg")))
	at := header.Get("Location")
	if !strings.HasPrefix(at, "/shelf"+apptest.Uploads+"/") {
		t.Fatalf("status %d, at %q", status, at)
	}
	patch := func(from, to int, body io.Reader) int {
		status, _ := ask(http.MethodPatch, at, body, to-from, "Upload-Offset", strconv.Itoa(from), "Content-Type", "application/offset+octet-stream")
		return status
	}
	piece := func(from, to int) int { return patch(from, to, bytes.NewReader(video[from:to])) }
	head := func(name string) string {
		_, header := ask(http.MethodHead, at, nil, 0)
		return header.Get(name)
	}
	// partway sends the start of a piece, and returns once the server has some of it.
	partway := func(from int) (cut func()) {
		body, feed := io.Pipe()
		ended := make(chan int)
		go func() { ended <- patch(from, from+cappedAt, body) }()
		_, _ = feed.Write(video[from : from+20_000])
		apptest.Eventually(t, "some arrived", func() bool {
			return apptest.Items[resumable.UnfinishedUpload](a.Client, "view/uploads")[0].ReceivedBytes > int64(from)
		})
		return func() {
			feed.CloseWithError(io.ErrUnexpectedEOF)
			<-ended
		}
	}
	resumesAfter := func(what string, from int) int {
		offset, _ := strconv.Atoi(head("Upload-Offset"))
		if offset <= from || offset > from+20_000 {
			t.Fatalf("after %s, the piece from %d resumes at %d", what, from, offset)
		}
		return offset
	}

	apptest.Equal(t, "all at once, a piece, and that again", []int{piece(0, len(video)), piece(0, 30_000), piece(0, 30_000)}, []int{413, 204, 409})
	partway(30_000)()
	offset := resumesAfter("a cut", 30_000)
	// The server has not been told that this connection is dead.
	cut := partway(offset)
	offset = resumesAfter("a silence", offset)
	cut()

	stop()
	a.Restart()
	sweep(t, a, 0)
	proxy, stop = a.BehindCap(cappedAt)
	apptest.Equal(t, "after a restart", head("Upload-Offset"), strconv.Itoa(offset))
	apptest.Equal(t, "the rest", []int{piece(offset, 120_000), piece(120_000, len(video))}, []int{204, 204})
	apptest.Equal(t, "the outcome", head("Alcove-State"), "filed")
	apptest.Equal(t, "copies and files", []int{copiesOf(t, a, video), len(stored(t, a, ""))}, []int{1, 1})
}

func TestAFullDiskFailsAnUploadPlainlyAndLeavesNothing(t *testing.T) {
	t.Parallel()
	var full atomic.Bool
	a := apptest.New(t, func(c *app.Config) {
		c.OnFileStep = func(step string) error {
			if step == "append" && full.Load() {
				return syscall.ENOSPC
			}
			return nil
		}
	})
	photo := still()
	at := a.BeginUpload(apptest.Uploads, "a.jpg", int64(len(photo))).Header().Get("Location")
	a.SendPiece(at, 0, photo[:100])
	full.Store(true)
	phone := a.ConnectBackupApp(a.Profile)
	put := phone.Request(http.MethodPut, "/dav/a.jpg", photo)
	for _, reply := range []*httptest.ResponseRecorder{a.SendPiece(at, 100, photo[100:]), phone.Send(put)} {
		if reply.Code != http.StatusInsufficientStorage || !strings.Contains(reply.Body.String(), "disk is full") {
			t.Errorf("status %d: %s", reply.Code, reply.Body)
		}
	}
	unread, _ := io.Copy(io.Discard, put.Body)
	apptest.Equal(t, "bytes left unread, which would cost the sender the reply", unread, 0)
	apptest.Equal(t, "files", stored(t, a, ""), []string{})
	a.Expect(http.StatusNotFound, http.MethodHead, at, nil)
	phone.Expect(http.StatusNotFound, http.MethodHead, "/dav/a.jpg", nil)
	full.Store(false)
	apptest.Equal(t, "once there is room", a.Upload("a.jpg", photo), "filed")
}

func TestUploadsAreBoundedInSizeAndTime(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	over := a.BeginUpload(apptest.Uploads, "over.mov", resumable.MaxFileBytes+1)
	if over.Code != http.StatusRequestEntityTooLarge || !strings.Contains(over.Body.String(), "50 GB") {
		t.Errorf("status %d: %s", over.Code, over.Body)
	}
	apptest.Equal(t, "no name", a.BeginUpload(apptest.Uploads, "../..", 1).Code, http.StatusUnprocessableEntity)
	left := a.BeginUpload(apptest.Uploads, "left.mov", resumable.MaxFileBytes).Header().Get("Location")
	ended := a.BeginUpload(apptest.Uploads, "ended.mov", 4).Header().Get("Location")
	apptest.Equal(t, "statuses", []int{
		a.SendPiece(left, 0, []byte("12")).Code, a.SendPiece(ended, 0, []byte("12")).Code, a.SendPiece(ended, 2, []byte("345")).Code,
		a.Raw(http.MethodDelete, ended, nil, "Tus-Resumable", "1.0.0").Code,
	}, []int{204, 204, 413, 204})
	sweep(t, a, 23*time.Hour)
	apptest.Equal(t, "files within the day", len(stored(t, a, "")), 1)
	sweep(t, a, 25*time.Hour)
	apptest.Equal(t, "files after it", stored(t, a, ""), []string{})
	a.Expect(http.StatusNotFound, http.MethodHead, left, nil)
}
