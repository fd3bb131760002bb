package filing_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// crossing is a book with a sidecar in one managed folder, and another such folder on a second file system.
type crossing struct {
	*apptest.Alcove
	t       *testing.T
	roots   [2]string
	folders [2]db.ID
	// step is asked before each change.
	step func(name string) error
}

func newCrossing(t *testing.T) *crossing { return crossingTo(t, apptest.SecondDrive(t)) }

func crossingTo(t *testing.T, other string) *crossing {
	c := &crossing{t: t, step: func(string) error { return nil }}
	c.Alcove = apptest.New(t, func(config *app.Config) { config.OnFileStep = func(name string) error { return c.step(name) } })
	c.roots = [2]string{c.Path("Books"), other}
	c.Write("Books/in/t.epub", apptest.Novel("Ada Marsh", "Tides"))
	c.Write("Books/in/t.txt", []byte("notes"))
	apptest.Must(t, os.Chmod(c.Path("Books/in/t.epub"), 0o640))
	c.AddFolder(c.roots[1], "books")
	c.Scan()
	c.folders = [2]db.ID{c.Manage(c.roots[0]), c.Manage(c.roots[1])}
	c.Report(c.Find("book", "Tides").ID, apptest.Body{"finished": true})
	return c
}

func (c *crossing) move(from int) filing.Move {
	return filing.Move{
		From: filing.Place{Folder: c.folders[from], Path: "in/t.epub"}, To: filing.Place{Folder: c.folders[1-from], Path: "in/t.epub"},
		Asset: c.Find("book", "Tides").Files[0].ID, Sidecars: []filing.Sidecar{{From: "in/t.txt", To: "in/t.txt"}},
	}
}

func (c *crossing) carry(move filing.Move) filing.Line {
	lines, err := c.Filer.Carry(c.t.Context(), db.NewID(), []filing.Move{move})
	apptest.Must(c.t, err)
	return lines[0]
}

// whereItIs fails unless the book and its sidecar are together where the library says, as they were, and nothing else is anywhere.
func (c *crossing) whereItIs(want map[string]string) int {
	c.t.Helper()
	said := c.Strings(`
		SELECT f.path FROM user_states u JOIN media_assets a ON a.missing_since IS NULL JOIN editions e ON e.id = a.edition_id AND e.work_id = u.work_id
		JOIN library_directories d ON d.id = a.directory_id JOIN library_folders f ON f.id = d.folder_id`)
	at := slices.Index(c.roots[:], strings.Join(said, " and "))
	if at < 0 {
		c.t.Fatalf("the library has it in %q", said)
	}
	apptest.Equal(c.t, "where the library says", apptest.FilesBelow(c.t, c.roots[at]), want)
	apptest.Equal(c.t, "the other drive", slices.Collect(maps.Keys(apptest.FilesBelow(c.t, c.roots[1-at]))), nil)
	return at
}

func TestAMoveAcrossFileSystemsKeepsTheFileItsTimeAndItsTitle(t *testing.T) {
	t.Parallel()
	c := newCrossing(t)
	files := apptest.FilesBelow(t, c.roots[0])
	before, _ := os.Stat(c.roots[0] + "/in/t.epub")
	apptest.Equal(t, "the outcome", c.carry(c.move(0)).Outcome, filing.Moved)
	after, err := os.Stat(c.roots[1] + "/in/t.epub")
	apptest.Must(t, err)
	apptest.Equal(t, "its time and mode", fmt.Sprint(after.ModTime(), after.Mode()), fmt.Sprint(before.ModTime(), before.Mode()))
	apptest.Equal(t, "what a scan finds unchanged", c.Scan().Unchanged, 1)
	apptest.Equal(t, "its drive", c.whereItIs(files), 1)
}

func TestAMoveAcrossFileSystemsSurvivesAStopOrAFailureAtEveryStep(t *testing.T) {
	t.Parallel()
	c := newCrossing(t)
	files, at := apptest.FilesBelow(t, c.roots[0]), 0
	for _, stops := range []bool{true, false} {
		round := 0
		for reached := true; reached && !t.Failed(); round++ {
			move, taken := c.move(at), 0
			c.step = func(string) error {
				if taken++; taken == round+1 || (stops && taken > round) {
					return syscall.ENOSPC
				}
				return nil
			}
			lines, err := c.Filer.Carry(t.Context(), db.NewID(), []filing.Move{move})
			reached, c.step = taken > round, func(string) error { return nil }
			if !stops && reached && err == nil && (lines[0].Outcome != filing.Failed || !strings.HasSuffix(lines[0].Detail, "The disk is full.")) {
				t.Errorf("a full disk at step %d gave %s: %s", round, lines[0].Outcome, lines[0].Detail)
			}
			notes, _ := filing.Unfinished(c.Store.Read(t.Context()))
			if stops && reached && round > 0 && len(notes) == 0 {
				t.Errorf("a check does not tell of the stop at step %d", round)
			}
			apptest.Must(t, c.Filer.Recover(t.Context()))
			at = c.whereItIs(files)
		}
		if round < 12 {
			t.Errorf("there were only %d steps", round)
		}
	}
}

func TestAScanFinishesAnInterruptedMoveAndWaitsForOneUnderWay(t *testing.T) {
	t.Parallel()
	c := newCrossing(t)
	files := apptest.FilesBelow(t, c.roots[0])
	c.step = func(name string) error {
		if name != "record outcome" {
			return nil
		}
		ended, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if _, err := c.Scanner.Scan(ended, db.ID{}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a scan ran in the middle of a move: %v", err)
		}
		return syscall.EIO
	}
	_, err := c.Filer.Carry(t.Context(), db.NewID(), []filing.Move{c.move(0)})
	apptest.Equal(t, "it was stopped", errors.Is(err, syscall.EIO), true)
	c.step = func(string) error { return nil }
	counts := c.Scan()
	apptest.Equal(t, "unchanged, and moved or missing", fmt.Sprint(counts.Unchanged, counts.Moved+counts.Missing), "1 0")
	apptest.Equal(t, "its drive", c.whereItIs(files), 1)
}

func TestTheGateRefusesWhatIsNotAlcovesToChange(t *testing.T) {
	t.Parallel()
	c := newCrossing(t)
	private := apptest.RealTempDir(t)
	c.Write(private+"/in/t.epub", apptest.Novel("Ada Marsh", "Diary"))
	c.Keyholder().AddToVault(private, library.Books)
	c.Scan()
	vault := c.FolderAt(private)
	apptest.Must(t, os.Symlink("in", c.Path("Books/link")))
	refused := func(want error, change func(*filing.Move)) {
		t.Helper()
		move := c.move(0)
		change(&move)
		if line := c.carry(move); line.Outcome != filing.Failed || !errors.Is(line.Cause, want) {
			t.Errorf("%v to %v: %s (%v), want %v", move.From, move.To, line.Outcome, line.Cause, want)
		}
	}
	files := apptest.FilesBelow(t, private)
	c.Exec(`UPDATE library_folders SET managed_since = '' WHERE id = ?`, vault)
	refused(library.ErrReadOnly, func(m *filing.Move) { m.To = filing.Place{Folder: vault, Path: "new.epub"} })
	refused(library.ErrReadOnly, func(m *filing.Move) { m.From.Folder, m.Action = vault, filing.Copy })
	refused(library.ErrProtected, func(m *filing.Move) { m.From = filing.Place{Outside: private, Path: "in/t.epub"} })
	refused(fs.ErrInvalid, func(m *filing.Move) { m.To.Path = "in/../../out.epub" })
	refused(safefile.ErrLink, func(m *filing.Move) { m.From.Path = "link/t.epub" })
	refused(safefile.ErrDiffers, func(m *filing.Move) { m.To, m.Action = m.From, filing.Discard })
	c.Change(func(tx *db.Tx) error {
		filing.Note(tx, db.NewID(), filing.Line{From: filing.Place{Folder: c.folders[0], Path: "in/t.epub"}, Outcome: filing.Copied})
		return nil
	})
	refused(library.ErrProtected, func(*filing.Move) {})
	c.Change(func(tx *db.Tx) error { return library.SetManaged(tx, c.folders[0], false) })
	refused(library.ErrReadOnly, func(m *filing.Move) { m.Merging = true })
	apptest.Equal(t, "the Vault", apptest.FilesBelow(t, private), files)
	apptest.Equal(t, "the other drive", len(apptest.FilesBelow(t, c.roots[1])), 0)
}
