// Package apptest runs a whole Alcove for tests: a real store, real folders of
// small invented files, and the real routes.
package apptest

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider/providertest"
	"github.com/alcove-library/alcove/internal/provider/receiver/receivertest"
)

// Alcove is an open Alcove with one mixed folder, Media. Its Client is the Owner's.
type Alcove struct {
	*app.App
	*Client
	Media string

	t     *testing.T
	clock time.Time

	mutex   sync.Mutex
	onQuery func(query string, args []any)
}

// New opens an Alcove that is checked for damage, and closed, when the test ends.
func New(t *testing.T, adjustments ...func(*app.Config)) *Alcove {
	t.Helper()
	return NewAt(t, RealTempDir(t), adjustments...)
}

// NewAt is New with a Media of the caller's.
func NewAt(t *testing.T, media string, adjustments ...func(*app.Config)) *Alcove {
	t.Helper()
	a := &Alcove{t: t, Media: media, clock: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)}
	config := app.Config{
		DataDir: t.TempDir(), Exclusive: true, Version: "test", OnQuery: a.noteQuery, Transport: providertest.Transport(t),
		Receivers: receivertest.Nowhere(), Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}
	config.Reach.AllowedHosts = []string{"example.com"} // the Host of httptest's requests
	for _, adjust := range adjustments {
		adjust(&config)
	}
	var err error
	startWithEmptyStore(t, config.DataDir)
	a.App, err = app.Open(t.Context(), config)
	Must(t, err)
	closing := make(chan struct{})
	t.Cleanup(func() {
		close(closing)
		for _, finding := range a.Check(context.WithoutCancel(t.Context())) {
			for _, damage := range finding.Damage {
				t.Errorf("%s: %s", finding.Check, damage)
			}
		}
		Must(t, a.Close())
	})
	handler, err := a.Handler(closing)
	Must(t, err)
	a.Client = &Client{t: t, handler: handler, From: "127.0.0.1:50000"}
	a.Change(func(tx *db.Tx) (err error) {
		if a.Profile, err = household.Owner(tx); err == nil {
			a.Key, err = access.CreateKey(tx, a.Profile, "test", access.Administrator)
		}
		return err
	})
	a.AddFolder(a.Media, "")
	return a
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// RealTempDir is t.TempDir with no link in its path, as Alcove records folders.
func RealTempDir(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	return dir
}

// OnQuery has watch told of every read from now on.
func (a *Alcove) OnQuery(watch func(query string, args []any)) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.onQuery = watch
}

func (a *Alcove) noteQuery(query string, args []any) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.onQuery != nil {
		a.onQuery(query, args)
	}
}

// Change writes to the store.
func (a *Alcove) Change(change func(*db.Tx) error) {
	a.t.Helper()
	Must(a.t, a.Store.Write(a.t.Context(), "", change))
}

// Exec runs one statement, for settings that have no route yet.
func (a *Alcove) Exec(statement string, args ...any) {
	a.t.Helper()
	a.Change(func(tx *db.Tx) error {
		tx.Exec(statement, args...)
		return nil
	})
}

// Strings returns the one column of a query on the whole store.
func (a *Alcove) Strings(query string, args ...any) []string {
	a.t.Helper()
	values, err := db.Column[string](a.Store.Read(a.t.Context()).Query(query, args...))
	Must(a.t, err)
	return values
}

// SharePDFEngine spares the test the seconds that compiling PDFium takes, by keeping the result among tests and runs.
func (a *Alcove) SharePDFEngine() {
	cache := filepath.Join(a.DataDir, "cache")
	Must(a.t, os.MkdirAll(cache, 0o700))
	_ = os.Symlink(testenv.PDFCache(a.t), filepath.Join(cache, "pdf")) // without links it is only slower
}

// AddFolder adds a folder as the command line does.
func (a *Alcove) AddFolder(path, kind string) {
	a.t.Helper()
	Must(a.t, os.MkdirAll(path, 0o755))
	additions, err := app.PlanFolders([]string{path}, kind)
	Must(a.t, err)
	Must(a.t, a.AddFolders(a.t.Context(), additions))
}

// Path returns where a path within Media is. An absolute one stays as it is.
func (a *Alcove) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(a.Media, filepath.FromSlash(path))
}

// Write puts a file in Media, dated later than any before it.
func (a *Alcove) Write(path string, contents []byte) {
	a.t.Helper()
	path, a.clock = a.Path(path), a.clock.Add(time.Minute)
	Must(a.t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(a.t, os.WriteFile(path, contents, 0o644))
	Must(a.t, os.Chtimes(path, a.clock, a.clock))
}

// Move renames a file or folder.
func (a *Alcove) Move(from, to string) {
	a.t.Helper()
	Must(a.t, os.MkdirAll(filepath.Dir(a.Path(to)), 0o755))
	Must(a.t, os.Rename(a.Path(from), a.Path(to)))
}

// Delete removes a file or folder.
func (a *Alcove) Delete(path string) {
	a.t.Helper()
	Must(a.t, os.RemoveAll(a.Path(path)))
}

// Scan scans every folder.
func (a *Alcove) Scan() scan.Counts {
	a.t.Helper()
	result, err := a.ScanAll(a.t.Context())
	Must(a.t, err)
	return result.Counts
}

// Work runs the jobs that change files and scan, as a server would, until none is left.
func (a *Alcove) Work() {
	a.t.Helper()
	Must(a.t, a.WorkOff(a.t.Context()))
}

// Run serves until the test ends, with the job queue and the watcher, and returns the address.
func (a *Alcove) Run(watching scan.Watching) string {
	a.t.Helper()
	ports, err := app.Listen("127.0.0.1:0", "")
	Must(a.t, err)
	a.t.Cleanup(ports.Close)
	stopped := make(chan error)
	go func() { stopped <- a.Serve(a.t.Context(), ports, watching) }()
	a.t.Cleanup(func() { Must(a.t, <-stopped) })
	return "http://" + ports.Main.Addr().String()
}

// Brisk is watching that makes for short tests.
func Brisk() scan.Watching {
	return scan.Watching{Settle: 200 * time.Millisecond, Poll: 200 * time.Millisecond}
}

// Eventually waits for something that happens in the background. The limit only
// keeps a failing test from hanging.
func Eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}
