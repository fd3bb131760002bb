package importfolder_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/importfolder"
	"github.com/alcove-library/alcove/internal/platform/resumable"
)

const uploads = "/api/v1/import-folder/uploads"

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func (h house) sweepAfter(wait time.Duration) int {
	abandoned, err := h.Importer.SweepUploads(h.t.Context(), time.Now().Add(wait))
	apptest.Must(h.t, err)
	return abandoned
}

// Pitfall X4, at a thousandth of its size.
func TestAVideoGoesInPiecesThroughAProxyThatCapsRequests(t *testing.T) {
	t.Parallel()
	const limit = 100_000
	h := newHouse(t, apptest.RealTempDir(t), "movies")
	video := film()
	padding := 160_000 - len(video)
	video = append(append(binary.BigEndian.AppendUint32(video, uint32(padding)), "free"...), make([]byte, padding-8)...)
	proxy, stop := h.BehindCap(limit)
	type answer struct {
		StatusCode int
		Header     http.Header
	}
	ask := func(method, path string, body []byte, headers ...string) answer {
		r, _ := http.NewRequestWithContext(t.Context(), method, proxy+path, bytes.NewReader(body))
		r.Header = http.Header{"Authorization": {"Bearer " + h.Key}, "Tus-Resumable": {"1.0.0"}, "Content-Type": {"application/offset+octet-stream"}}
		for i := 0; i < len(headers); i += 2 {
			r.Header.Set(headers[i], headers[i+1])
		}
		reply, err := http.DefaultClient.Do(r)
		apptest.Must(t, err)
		_, _ = io.Copy(io.Discard, reply.Body)
		apptest.Must(t, reply.Body.Close())
		return answer{reply.StatusCode, reply.Header}
	}
	at := ask(http.MethodPost, uploads, nil, "Upload-Length", strconv.Itoa(len(video)),
		"Upload-Metadata", "filename "+encoded("Salt Road.mp4")+",libraryId "+encoded(h.libraryOf("movies").String())).Header.Get("Location")
	piece := func(from, to int) int {
		return ask(http.MethodPatch, at, video[from:to], "Upload-Offset", strconv.Itoa(from)).StatusCode
	}
	apptest.Equal(t, "all at once, a piece, and that again", []int{piece(0, len(video)), piece(0, limit), piece(0, limit)}, []int{413, 204, 409})
	h.settle()
	apptest.Equal(t, "what is seen of half a file", len(h.present()), 0)

	stop()
	h.Restart()
	proxy, stop = h.BehindCap(limit)
	defer stop()
	apptest.Equal(t, "abandoned", h.sweepAfter(time.Hour), 0)
	apptest.Equal(t, "after a restart", ask(http.MethodHead, at, nil).Header.Get("Upload-Offset"), strconv.Itoa(limit))
	apptest.Equal(t, "the rest", piece(limit, len(video)), http.StatusNoContent)
	apptest.Equal(t, "the outcome", ask(http.MethodHead, at, nil).Header.Get("Alcove-State"), "delivered")
	h.waits("Movies/Salt Road.mp4", importfolder.Arriving, "")
	h.settle()
	h.expect([]string{"movies/Salt Road/Salt Road.mp4"})
	arrived, _ := os.ReadFile(h.shelf("movies/Salt Road/Salt Road.mp4"))
	apptest.Equal(t, "its bytes", bytes.Equal(arrived, video), true)
}

func TestUploadsReplaceNothingAndLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	var failing string
	h := newHouse(t, apptest.RealTempDir(t), "music", func(c *app.Config) {
		c.OnFileStep = func(step string) error {
			if step == failing {
				return syscall.ENOSPC
			}
			return nil
		}
	})
	h.drop("a.txt", []byte("first"))
	h.UploadTo(uploads, "../../a.txt", []byte("second"))
	h.UploadTo(uploads, `What?/b:c.txt`, []byte("third"))
	h.UploadTo(uploads, `aux/NUL.txt`, []byte("fourth"))
	apptest.Equal(t, "an empty file", h.BeginUpload(uploads, "empty.txt", 0).Header().Get("Alcove-State"), "delivered")
	whole := []string{"What_/b_c.txt", "_aux/_NUL.txt", "a (2).txt", "a.txt", "empty.txt"}
	h.expect(nil, whole...)
	apptest.Equal(t, "refusals", []int{
		h.BeginUpload(uploads, ".data/uploads/x", 1).Code, h.BeginUpload(uploads, "large.mkv", resumable.MaxFileBytes+1).Code,
		h.Member("Kit").BeginUpload(uploads, "a.mkv", 1).Code, h.BeginUpload(uploads, "a.txt/below a file.mkv", 1).Code,
	}, []int{422, 413, 403, 409})

	begin := func(name string) string {
		at := h.BeginUpload(uploads, name, 4).Header().Get("Location")
		h.SendPiece(at, 0, []byte("12"))
		return at
	}
	at := begin("full.txt")
	failing = "append"
	if reply := h.SendPiece(at, 2, []byte("34")); reply.Code != http.StatusInsufficientStorage || !strings.Contains(reply.Body.String(), "disk is full") {
		t.Errorf("status %d: %s", reply.Code, reply.Body)
	}
	failing = ""
	h.expect(nil, whole...)

	// One stops between its last byte and its name, and the other is abandoned.
	at = begin("stopped.txt")
	begin("abandoned.txt")
	failing = "link"
	apptest.Equal(t, "the last piece", h.SendPiece(at, 2, []byte("34")).Code, http.StatusInsufficientStorage)
	failing = ""
	other := h.SignIn(h.AddProfile("Sam", apptest.Body{}))
	h.Exec(`UPDATE profiles SET is_server_admin = 1 WHERE id = ?`, other.Profile)
	apptest.Equal(t, "each administrator's own", []int{
		len(apptest.Items[resumable.UnfinishedUpload](h.Client, "import-folder/uploads")), len(apptest.Items[resumable.UnfinishedUpload](other, "import-folder/uploads")),
		other.SendPiece(at, 4, nil).Code,
	}, []int{2, 0, 404})
	apptest.Equal(t, "abandoned within a day, and after it", []int{h.sweepAfter(23 * time.Hour), h.sweepAfter(25 * time.Hour)}, []int{0, 1})
	h.expect(nil, append(whole, "stopped.txt")...)
	first, _ := os.ReadFile(filepath.Join(h.inbox, "a.txt"))
	apptest.Equal(t, "the file that had the name", string(first), "first")
}

func TestAnAlbumWaitsForItsLastUpload(t *testing.T) {
	t.Parallel()
	h := newHouse(t, apptest.RealTempDir(t), "music")
	last := song(2, "High")
	at := h.BeginUpload(uploads, "Ebb/2.flac", int64(len(last))).Header().Get("Location")
	h.UploadTo(uploads, "Ebb/1.flac", song(1, "Low"))
	h.settle()
	h.expect(nil, "Ebb/1.flac")
	h.SendPiece(at, 0, last)
	h.settle()
	h.expect([]string{"music/Herons/Ebb/01 - Low.flac", "music/Herons/Ebb/02 - High.flac"})
}
