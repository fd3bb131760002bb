package backups_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/feature/backups"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/backupfile"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

const passphrase = "an invented passphrase"

var ada = signin.Credentials{Email: "ada@example.com", Password: "salt marsh heron"}

func book(title string) []byte {
	return synth.EPUB(format.Facts{Title: title}, nil, []synth.Chapter{{Title: title}})
}

func setupCode(t *testing.T, a *app.App) (code string) {
	apptest.Must(t, a.Store.Write(t.Context(), "", func(tx *db.Tx) (err error) {
		code, err = signin.NewSetupCode(tx)
		return err
	}))
	return code
}

// reading is Ada's server, where she is part of the way through two books.
func reading(t *testing.T) *apptest.Alcove {
	a := newAlcove(t)
	a.Stranger().Expect(http.StatusOK, "POST", "/api/v1/setup", signin.SetupRequest{Code: setupCode(t, a.App), Name: "Ada", Credentials: ada})
	for _, title := range []string{"Harbour Lights", "Tides"} {
		a.Write("Shelf/"+title+".epub", book(title))
	}
	a.Scan()
	for _, work := range a.Works("type=book") {
		a.Report(work.ID, apptest.Body{"cfi": "epubcfi(/6/2)", "percent": 40})
	}
	return a
}

func begun(c *apptest.Client) (titles []string) {
	for _, work := range c.Works("type=book") {
		if work.Progress != nil && work.Progress.Percent == 40 {
			titles = append(titles, work.Title)
		}
	}
	return titles
}

// serveAfresh serves an empty data folder as the command does, and returns a stranger's way to it with the setup code.
// between is called with the data folder each time that serving ends.
func serveAfresh(t *testing.T, stranger *apptest.Client, between func(dataDir string)) (*apptest.Client, string) {
	ports, err := app.Listen("127.0.0.1:0", "")
	apptest.Must(t, err)
	config := app.Config{
		DataDir: t.TempDir(), Exclusive: true, Version: "test", Transport: providertest.Transport(t), Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}
	empty := apptest.EmptyStore(t)
	apptest.Must(t, os.Mkdir(filepath.Dir(app.StorePath(config.DataDir)), 0o700))
	apptest.Must(t, os.WriteFile(app.StorePath(config.DataDir), empty, 0o600))
	opened, stopped := make(chan *app.App, 1), make(chan error)
	go func() {
		stopped <- app.Reopening(t.Context(), config, func(a *app.App, reopened bool) error {
			if a.Backup.Empty = empty; !reopened {
				opened <- a
			}
			defer between(a.DataDir)
			return a.Serve(t.Context(), ports, apptest.Brisk())
		})
	}()
	t.Cleanup(func() {
		apptest.Must(t, <-stopped)
		ports.Close()
	})
	at := &url.URL{Scheme: "http", Host: ports.Main.Addr().String()}
	return stranger.Through(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(at) }, Transport: &http.Transport{DisableKeepAlives: true},
	}), setupCode(t, <-opened)
}

func restore(t *testing.T, c *apptest.Client, path string, request backups.RestoreRequest) backups.RestoreProgress {
	t.Helper()
	progress := apptest.Ask[backups.RestoreProgress](c, http.StatusAccepted, "POST", path, request)
	apptest.Eventually(t, "the restore ended", func() bool {
		// A caller who is let in just as the old server stops is cut off, and asks again.
		if reply := c.Do("GET", "/api/v1/restore-progress?ticket="+progress.Ticket, nil); reply.Code == http.StatusOK {
			apptest.Must(t, json.Unmarshal(reply.Body.Bytes(), &progress))
		}
		return progress.State != "restoring"
	})
	return progress
}

func TestRestoreDuringSetupOnAnotherMachineAndThenFromSettings(t *testing.T) {
	t.Parallel()
	a := reading(t)
	a.Expect(http.StatusNoContent, "PUT", "/api/v1/backup-passphrase", backups.BackupPassphrase{Passphrase: passphrase})
	file := []byte(a.Expect(http.StatusOK, "GET", "/stream/backups/"+backUp(t, a), nil))
	a.Expect(http.StatusNoContent, "DELETE", "/api/v1/backup-passphrase", nil)
	perform(t, a, backups.TrialTask, tasks.Skipped, "another passphrase")
	moved := apptest.RealTempDir(t)
	a.Move("Shelf/Tides.epub", filepath.Join(moved, "renamed.epub"))

	var spoil atomic.Bool
	c, code := serveAfresh(t, a.Stranger(), func(dataDir string) {
		if ready := filepath.Join(dataDir, "database", "restore-ready"); spoil.Swap(false) {
			apptest.Must(t, os.WriteFile(filepath.Join(ready, "library.db"), []byte("no store"), 0o600))
			apptest.Must(t, os.WriteFile(filepath.Join(ready, "machine.key"), []byte("no key"), 0o600))
		}
	})
	withCode := "?code=" + code
	request := backups.RestoreRequest{Name: apptest.Ask[backups.UploadedBackup](c, http.StatusCreated, "POST", "setup/backup-uploads"+withCode, file).Name}
	apptest.Equal(t, "the list", apptest.Ask[httpx.Page[backups.StoredBackup]](c, http.StatusOK, "POST", "setup/backup-listings"+withCode, nil).Items[0].Name, request.Name)
	c.Refused(http.StatusForbidden, "needs:passphrase", "POST", "setup/restore-previews"+withCode, request)
	request.Passphrase = "not the passphrase"
	c.Refused(http.StatusForbidden, "not the backup's passphrase", "POST", "setup/restores"+withCode, request)
	request.Passphrase, request.Folders = passphrase, []backups.MovedFolder{{From: a.Media, To: moved + "/absent"}}
	c.Refused(http.StatusUnprocessableEntity, "does not exist", "POST", "setup/restores"+withCode, request)
	request.Folders[0].To = moved
	progress := restore(t, c, "setup/restores"+withCode, request)
	apptest.Equal(t, "how it ended", progress, backups.RestoreProgress{Ticket: progress.Ticket, State: "done"})
	c.Expect(http.StatusNotFound, "GET", "/api/v1/restore-progress?ticket=guessed", nil)
	c.Refused(http.StatusConflict, "already set up", "POST", "setup/restores"+withCode, request)

	c.Expect(http.StatusOK, "POST", "/api/v1/session", ada)
	apptest.Eventually(t, "her place was back", func() bool { return len(begun(c)) == 1 })
	apptest.Equal(t, "the books begun", begun(c), []string{"Tides"})
	if past := apptest.Items[backups.PastRestore](c, "restores")[0]; past.Waiting == 0 || past.Attached == 0 {
		t.Errorf("one book is here and one is not, but the restore is %+v", past)
	}

	// From Settings, back to before Kit was added. The backup that was made after it stays on record.
	c.Expect(http.StatusNoContent, "DELETE", "/api/v1/backup-passphrase", nil)
	backUpNow := func() string {
		before := len(listed(c))
		c.Expect(http.StatusAccepted, "POST", "/api/v1/backups", nil)
		apptest.Eventually(t, "the backup was made", func() bool {
			return len(listed(c)) > before && apptest.Get[backups.BackupSettings](c, "backup-settings").Backup.State == "idle"
		})
		return listed(c)[0].Name
	}
	request = backups.RestoreRequest{Name: backUpNow()}
	c.AddProfile("Kit", nil)
	later := backUpNow()
	preview := apptest.Ask[backups.RestorePreview](c, http.StatusOK, "POST", "restore-previews", request)
	apptest.Equal(t, "the preview", []any{preview.Holds.Profiles, preview.Replaces.Profiles, preview.Folders[0]},
		[]any{[]string{"Ada"}, []string{"Ada", "Kit"}, backups.BackupFolder{Path: moved, Present: true}})
	spoil.Store(true)
	apptest.Equal(t, "how one ended that would not open", restore(t, c, "restores", request).State, "failed")
	apptest.Equal(t, "what is there after it", apptest.Ask[backups.RestorePreview](c, http.StatusOK, "POST", "restore-previews", request), preview)
	apptest.Equal(t, "how it ended", restore(t, c, "restores", request).Error, "")
	c.Expect(http.StatusUnauthorized, "GET", "/api/v1/backups", nil)
	c.Expect(http.StatusOK, "POST", "/api/v1/session", ada)
	apptest.Equal(t, "the people", apptest.Ask[backups.RestorePreview](c, http.StatusOK, "POST", "restore-previews", request).Replaces.Profiles, []string{"Ada"})
	apptest.Equal(t, "the newest backup", []any{listed(c)[0].Name, states(listed(c)[0])}, []any{later, []string{"verified"}})
}

func fromTheFuture(t *testing.T) []byte {
	var file bytes.Buffer
	steps := slices.Repeat([]string{"later"}, 1000)
	writer, err := backupfile.NewWriter(&file, backupfile.Header{Kind: backupfile.Server, Steps: steps}, "")
	apptest.Must(t, err)
	apptest.Must(t, writer.Close())
	return file.Bytes()
}

func TestOnlyAWholeBackupIsTakenOrRestored(t *testing.T) {
	t.Parallel()
	a := newAlcove(t)
	name := backUp(t, a)
	whole := []byte(a.Expect(http.StatusOK, "GET", "/stream/backups/"+name, nil))
	altered := append([]byte{}, whole...)
	altered[len(altered)/2] ^= 1
	for _, c := range []struct {
		file  []byte
		words string
	}{
		{whole[:len(whole)-9], "cut short"}, {altered, "cut short"}, {fromTheFuture(t), "version of Alcove"}, {book("Tides"), "cannot be used"}, {[]byte{}, "cannot be used"},
	} {
		a.Refused(http.StatusUnprocessableEntity, c.words, "POST", "backup-uploads", c.file)
		holds(t, a.Backups.Dir, name)
		const put = "put there.alcove-backup"
		apptest.Must(t, os.WriteFile(filepath.Join(a.Backups.Dir, put), c.file, 0o600))
		for _, route := range []string{"restore-previews", "restores"} {
			a.Refused(http.StatusUnprocessableEntity, c.words, "POST", route, backups.RestoreRequest{Name: put})
		}
		apptest.Must(t, os.Remove(filepath.Join(a.Backups.Dir, put)))
	}

	// In pieces, of which one is sent twice.
	send := func(status int, name string, from, to int) string {
		return a.Expect(status, "POST", fmt.Sprintf("/api/v1/backup-uploads?size_bytes=%d&name=%s&offset=%d", len(whole), name, from), whole[from:to])
	}
	var sent backups.UploadedBackup
	apptest.Must(t, json.Unmarshal([]byte(send(http.StatusCreated, "", 0, 100)), &sent))
	send(http.StatusConflict, sent.Name, 101, 200)
	send(http.StatusConflict, name, 0, 100)
	send(http.StatusCreated, sent.Name, 100, 150)
	send(http.StatusCreated, sent.Name, 100, 200)
	apptest.Equal(t, "how many are listed meanwhile", len(listed(a.Client)), 1)
	send(http.StatusCreated, sent.Name, 200, len(whole))
	send(http.StatusConflict, sent.Name, 0, 100)
	apptest.Equal(t, "whether it arrived whole", a.Expect(http.StatusOK, "GET", "/stream/backups/"+sent.Name, nil) == string(whole), true)
	holds(t, a.Backups.Dir, name, sent.Name)

	a.Expect(http.StatusAccepted, "POST", "/api/v1/restores", backups.RestoreRequest{Name: name})
	a.Refused(http.StatusConflict, "under way", "POST", "restores", backups.RestoreRequest{Name: name})
}

func TestRestoreThatFailsLeavesTheServerServing(t *testing.T) {
	t.Parallel()
	a := newAlcove(t)
	name := backUp(t, a)
	a.Backup.OnStep = func(string) error { return syscall.ENOSPC }
	address := a.Run(apptest.Brisk())
	progress := restore(t, a.Client, "restores", backups.RestoreRequest{Name: name})
	apptest.Equal(t, "how it ended", []any{progress.State, progress.Error, a.Backup.Pending()}, []any{"failed", "The data folder's disk is full.", false})
	reply, err := http.Get(address + httpx.HealthPath)
	apptest.Must(t, err)
	reply.Body.Close()
}

func TestRestoreDuringSetupNeedsTheCodeAndTheHomeNetwork(t *testing.T) {
	t.Parallel()
	a := newAlcove(t)
	request, outside := backups.RestoreRequest{Name: backUp(t, a)}, a.Stranger()
	outside.From = "203.0.113.9:50000"
	for _, route := range []string{"backup-listings", "backup-uploads", "restore-previews", "restores"} {
		code := setupCode(t, a.App)
		a.Stranger().Refused(http.StatusForbidden, "setup code is wrong", "POST", "setup/"+route, request)
		a.Stranger().Refused(http.StatusForbidden, "setup code is wrong", "POST", "setup/"+route+"?code=WRONG", request)
		outside.Refused(http.StatusForbidden, "home network", "POST", "setup/"+route+"?code="+code, request)
	}
}

func exportedRows(t *testing.T, c *apptest.Client) (rows []string) {
	file, err := backupfile.NewReader(strings.NewReader(c.Expect(http.StatusOK, "GET", "/stream/personal-export", nil)), "")
	apptest.Must(t, err)
	for record, err := file.Next(); !errors.Is(err, io.EOF); record, err = file.Next() {
		apptest.Must(t, err)
		rows = append(rows, fmt.Sprint(record.Table.Name, record.Row))
	}
	return rows
}

func TestExportGoesToWhoeverImportsItAndGivesNoRights(t *testing.T) {
	t.Parallel()
	a, other := reading(t), newAlcove(t)
	a.Expect(http.StatusForbidden, "GET", "/stream/personal-export", nil)
	herself := a.Stranger()
	herself.Expect(http.StatusOK, "POST", "/api/v1/session", ada)
	export := []byte(herself.Expect(http.StatusOK, "GET", "/stream/personal-export", nil))

	// The walk of the routes leaves the export out, since it is dated.
	kit := a.Member("Kit")
	kit.Report(a.Works("type=book")[0].ID, apptest.Body{"percent": 10})
	before, hidden := exportedRows(t, kit), apptest.RealTempDir(t)
	a.Write(hidden+"/Secret.epub", book("Secret"))
	withheld := a.AddLibrary(hidden, library.Books, "Secret Library")
	a.Scan()
	for _, work := range a.Works("type=book") {
		if a.Report(work.ID, apptest.Body{"percent": 40, "cfi": "epubcfi(/6/4)"}); work.Title == "Secret" {
			kit.Report(work.ID, apptest.Body{"percent": 10})
		}
	}
	a.Exec(`INSERT INTO profile_library_hidden SELECT ?, id, created_at FROM libraries WHERE id = ?`, kit.Profile, withheld)
	for _, row := range exportedRows(t, kit) {
		if !slices.Contains(before, row) {
			t.Errorf("a hidden title, or another reader, added this to Kit's export: %s", row)
		}
	}

	other.Write("Tides (copy).epub", book("Tides"))
	other.Scan()
	guest := other.Member("Guest")
	guest.Refused(http.StatusUnprocessableEntity, "cut short", "POST", "personal-imports", export[:len(export)/2])
	guest.Expect(http.StatusUnprocessableEntity, "POST", "/api/v1/personal-imports", []byte(a.Expect(http.StatusOK, "GET", "/stream/backups/"+backUp(t, a), nil)))
	if imported := apptest.Ask[backups.PersonalImport](guest, http.StatusOK, "POST", "personal-imports", export); imported.Entries < 2 {
		t.Errorf("%d entries were imported", imported.Entries)
	}
	apptest.Equal(t, "the books begun, by the guest and the owner", [][]string{begun(guest), begun(other.Client)}, [][]string{{"Tides"}, nil})
	guest.Expect(http.StatusForbidden, "GET", "/api/v1/backups", nil)
	holds(t, other.Backups.Dir)
}
