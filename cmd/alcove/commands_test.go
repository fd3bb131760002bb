package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/upgrades"
)

func TestAWrongCallExitsWithTwoAndChangesNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.fail(2, "frobnicate", "frobnicate")
	u.fail(2, "--fast", "scan", "--fast")
	u.fail(2, "not a kind of library", "scan", u.media, "--kind", "vinyl")
	u.fail(2, "not a kind of library", "inspect", "--kind", "vinyl", "a.mp3")
	u.fail(2, "--label", "admin", "key", "create")
	u.fail(2, "--role", "admin", "key", "create", "--label", "x", "--role", "king")
	u.fail(2, "UUID", "admin", "key", "revoke", "seven")
	u.fail(2, "--rescan-every", "serve", "--rescan-every", "often")
	u.fail(2, "not an address", "demo", "--listen", "nonsense")
	bare := u.runWith("")
	apptest.Equal(t, "with no command", []any{bare.exit, bare.stdout, strings.Contains(bare.stderr, "Usage: alcove")}, []any{2, "", true})
	if _, err := os.Stat(u.data); err == nil {
		t.Error("a wrong call made the data folder")
	}
}

func TestHelpVersionAndTheAPIDocumentGoToStandardOutput(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for call, want := range map[string]string{"--help": "serve", "scan --help": "--json", "version": "alcove ", "openapi": `"/api/v1/works"`} {
		result := u.runWith("", strings.Fields(call)...)
		apptest.Equal(t, call, []any{result.exit, result.stderr, strings.Contains(result.stdout, want)}, []any{0, "", true})
	}
}

func TestAFolderThatCannotBeUsedGetsOneSentence(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	absent, file := filepath.Join(u.home, "absent"), u.write("a file", nil)
	for _, command := range []string{"scan", "serve"} {
		u.fail(1, "The folder "+absent+" does not exist.", command, absent)
		u.fail(1, "is a file, not a folder", command, file)
		// Not even root can make a folder inside a file.
		u.fail(1, "the data folder "+filepath.Join(file, "data")+" cannot be written", command, u.media, "--data", filepath.Join(file, "data"))
	}
	u.fail(1, "there is no folder to scan yet", "scan")
}

func TestScanCountsMediaFiles(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	kept := u.write("Books/Kept.epub", apptest.Novel("Ada Marsh", "Kept"))
	moved := u.write("Books/Moved.epub", apptest.Novel("Ada Marsh", "Moved"))
	lost := u.write("Books/Lost.epub", apptest.Novel("Ada Marsh", "Lost"))
	u.write("Books/Changed.epub", apptest.Novel("Ada Marsh", "Changed"))
	u.write("Books/Empty\u009b.epub", nil)
	u.write("Books/notes.txt", []byte("not media"))

	first := u.runWith("", "scan", u.media, "--json")
	var printed map[string]float64
	apptest.Must(t, json.Unmarshal([]byte(first.stdout), &printed))
	apptest.Equal(t, "keys", slices.Sorted(maps.Keys(printed)), []string{"added", "changed", "failed", "missing", "moved", "seconds", "unchanged"})
	apptest.Equal(t, "exit, added and failed", []any{first.exit, printed["added"], printed["failed"]}, []any{0, 4.0, 1.0})
	if want := "Problem: " + filepath.Join(u.media, "Books", "Empty\uFFFD.epub"); !strings.Contains(first.stderr, want) {
		t.Errorf("standard error lacks %q: %s", want, first.stderr)
	}

	apptest.Must(t, os.Rename(moved, filepath.Join(filepath.Dir(kept), "Elsewhere.epub")))
	apptest.Must(t, os.Remove(lost))
	u.write("Books/Changed.epub", apptest.Novel("Ada Marsh", "Changed, and at some length"))
	apptest.Equal(t, "a scan that names no folder", u.scan(), scan.Counts{Changed: 1, Moved: 1, Unchanged: 1, Missing: 1, Failed: 1})
	if summary := u.succeed("scan"); !strings.Contains(summary, "0 added, 0 changed, 0 moved, 3 unchanged") {
		t.Errorf("without --json it printed %q", summary)
	}
	u.fail(1, "already in Alcove as another kind", "scan", filepath.Dir(kept), "--kind", "comics")
}

func TestTheDataFolderComesFromTheFlagThenTheVariableThenThePlatform(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.succeed("admin", "setup-code", "--data", "flagged")
	u.succeed("admin", "setup-code")
	u.env = []string{"ALCOVE_DATA="}
	u.succeed("admin", "setup-code")
	var folders []string
	apptest.Must(t, filepath.WalkDir(u.home, func(path string, _ fs.DirEntry, err error) error {
		if dir := filepath.Dir(filepath.Dir(path)); path == app.StorePath(dir) {
			folders = append(folders, strings.ToLower(filepath.Base(dir)))
		}
		return err
	}))
	slices.Sort(folders)
	apptest.Equal(t, "the folders with a store", folders, []string{"alcove", "data", "flagged"})
}

func TestInspectAnswersEachPathInOrderWithoutAStore(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	paths := []string{
		u.write("song.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 3, "Ebb & Flow"))),
		filepath.Join(u.media, "absent.mp3"),
		u.write("book.epub", apptest.Novel("Ada Marsh", "The Weir")),
	}
	read := func(result outcome) (lines []string) {
		apptest.Equal(t, "exit and standard error", []any{result.exit, result.stderr}, []any{0, ""})
		for line := range strings.Lines(result.stdout) {
			var file struct{ Path, Title, Error string }
			apptest.Must(t, json.Unmarshal([]byte(line), &file))
			if file.Error != "" {
				file.Title = "error"
			}
			lines = append(lines, file.Path+": "+file.Title)
		}
		return lines
	}
	want := []string{paths[0] + ": Ebb & Flow", paths[1] + ": error", paths[2] + ": The Weir"}
	apptest.Equal(t, "from arguments", read(u.runWith("ignored.mp3", append([]string{"inspect"}, paths...)...)), want)
	apptest.Equal(t, "from standard input, as Windows writes it", read(u.runWith("\uFEFF"+strings.Join(paths, "\r\n\r\n"), "inspect")), want)
	apptest.Equal(t, "by name alone", read(u.runWith("Salt.Road.2010.1080p.mkv\n", "inspect", "--kind", "movies", "--name-only")),
		[]string{"Salt.Road.2010.1080p.mkv: Salt Road"})
	note := filepath.Join(t.TempDir(), "note.txt")
	apptest.Must(t, os.WriteFile(note, []byte("Dear Sam"), 0o600))
	for flag, has := range map[string]bool{"--text": true, "--kind=documents": false} {
		said := u.runWith("", "inspect", flag, note).stdout
		apptest.Equal(t, flag, []bool{strings.Contains(said, `"text_source":"embedded"`), strings.Contains(said, `"text":"Dear Sam"`)}, []bool{true, has})
	}
	if _, err := os.Stat(u.data); err == nil {
		t.Error("inspect made the data folder")
	}
}

func TestCtrlCEndsAWaitForStandardInput(t *testing.T) {
	t.Parallel()
	needsSignals(t)
	cmd := newUser(t).command("inspect", "--kind", "movies", "--name-only")
	stdin, err := cmd.StdinPipe()
	apptest.Must(t, err)
	stdout, err := cmd.StdoutPipe()
	apptest.Must(t, err)
	apptest.Must(t, cmd.Start())
	fmt.Fprintln(stdin, "Salt (2001).mkv")
	_, err = bufio.NewReader(stdout).ReadString('\n')
	apptest.Must(t, err)
	apptest.Equal(t, "exit", interrupt(cmd), 1)
}

// tamper changes the store behind Alcove's back.
func (u *user) tamper(statement string) {
	store, err := db.Open(u.t.Context(), db.Options{Path: app.StorePath(u.data), Steps: upgrades.Steps})
	apptest.Must(u.t, err)
	defer store.Close()
	_, err = store.Pool().ExecContext(u.t.Context(), "PRAGMA foreign_keys = OFF; "+statement)
	apptest.Must(u.t, err)
}

func TestCheckFailsOnlyForDamage(t *testing.T) {
	t.Parallel()
	scanned := func() *user {
		u := newUser(t)
		u.write("Books/Weir.epub", apptest.Novel("Ada Marsh", "The Weir"))
		u.scan(u.media)
		return u
	}
	expect := func(u *user, exit int, lines ...string) {
		t.Helper()
		result := u.runWith("", "check")
		for _, line := range lines {
			if result.exit != exit || !strings.Contains(result.stdout, line) {
				t.Errorf("got %+v, want exit %d and %q", result, exit, line)
			}
		}
	}
	expect(newUser(t), 0, "nothing to check")

	u := scanned()
	u.tamper(`CREATE TABLE mine (x)`)
	apptest.Must(t, os.RemoveAll(u.media))
	u.scan()
	expect(u, 0, "ok      Search index", "note    Tables: mine", "was offline", "is not installed")

	for damage, line := range map[string]string{
		`DELETE FROM search_index`:  "DAMAGE  Search index",
		`DELETE FROM persons`:       "rows of person_roles refer to missing rows of persons",
		`DELETE FROM media_assets`:  "1 editions have no file",
		`DELETE FROM entity_assets`: "1 titles name a cover that is not there",
	} {
		u := scanned()
		u.tamper(damage)
		expect(u, 1, line)
	}
}

func TestAForeignStoreIsRefusedUntilAResetIsAskedFor(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	foreign := []byte(strings.Repeat("not a database\n", 100))
	apptest.Must(t, os.MkdirAll(filepath.Dir(app.StorePath(u.data)), 0o700))
	apptest.Must(t, os.WriteFile(app.StorePath(u.data), foreign, 0o600))
	u.fail(1, "ALCOVE_STORAGE_RESET=1", "scan", u.media)
	u.env = []string{"ALCOVE_STORAGE_RESET=1"}
	u.fail(1, "left untouched", "check")
	u.scan(u.media)
	aside, _ := filepath.Glob(app.StorePath(u.data) + ".set-aside-*Z")
	if len(aside) != 1 {
		t.Fatalf("set aside: %q", aside)
	}
	kept, err := os.ReadFile(aside[0])
	apptest.Must(t, err)
	apptest.Equal(t, "what was set aside", kept, foreign)
}
