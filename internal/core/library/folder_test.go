package library

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/dbtest"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// home is a real store, and a working directory that holds the given folders.
type home struct {
	dbtest.Store
	t   *testing.T
	dir string
}

func newHome(t *testing.T, folders ...string) home {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	testenv.Must(t, err)
	t.Chdir(dir)
	for _, folder := range folders {
		testenv.Must(t, os.MkdirAll(folder, 0o755))
	}
	return home{dbtest.New(t), t, dir}
}

func symlink(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skipf("skipped: links cannot be made here: %v", err)
	}
}

// refusal returns the sentence that a person would be shown, or "" if there is no error.
func refusal(t *testing.T, err error) string {
	t.Helper()
	if shown, ok := errors.AsType[*problem.Problem](err); ok {
		return shown.Sentence
	}
	testenv.Must(t, err)
	return ""
}

func (h home) try(path string, kind Kind, name string) string {
	h.t.Helper()
	additions, err := Plan(path, kind, name)
	if err == nil {
		err = h.Try(func(tx *db.Tx) error {
			_, err := Add(tx, additions)
			return err
		})
	}
	return refusal(h.t, err)
}

func (h home) add(path string, kind Kind, name string) {
	h.t.Helper()
	testenv.Equal(h.t, "adding "+path, h.try(path, kind, name), "")
}

func (h home) remove(path string) {
	h.t.Helper()
	h.Change(func(tx *db.Tx) error {
		var id db.ID
		err := tx.Query(`SELECT id FROM library_folders WHERE path = ?`, filepath.Join(h.dir, path)).Scan(&id)
		return errors.Join(err, MarkRemoved(tx, id), Forget(tx))
	})
}

// expect lists each folder as path=kind, or path=removed.
func (h home) expect(want ...string) {
	h.t.Helper()
	folders, err := Folders(h.Read(h.t.Context()))
	testenv.Must(h.t, err)
	var got []string
	for _, folder := range folders {
		if folder.Removed {
			folder.Kind = "removed"
		}
		got = append(got, filepath.ToSlash(strings.TrimPrefix(folder.Path, h.dir))[1:]+"="+string(folder.Kind))
	}
	testenv.Equal(h.t, "folders", got, want)
}

func (h home) libraries() (names []string) {
	all, err := All(h.Read(h.t.Context()))
	testenv.Must(h.t, err)
	for _, library := range all {
		names = append(names, library.Name)
	}
	return names
}

func TestKindOfFolder(t *testing.T) {
	for name, want := range map[string]Kind{
		"Movies": Movies, "FILMS": Movies, "tv": TV, "Shows": TV, "Music": Music, "Books": Books, "Comics": Comics,
		"AudioBooks": Audiobooks, "Photos": Photos, "Documents": Documents, "Music Videos": Mixed, "Media": Mixed, "": Mixed,
	} {
		testenv.Equal(t, name, KindOfFolder(name), want)
	}
}

func TestParseKind(t *testing.T) {
	for name, area := range map[string]string{"": "", "youtube": "watch", "audiobooks": "listen", "other_reading": "read", "personal_videos": "view"} {
		kind, err := ParseKind(name)
		testenv.Must(t, err)
		testenv.Equal(t, name, string(kind.Area()), area)
	}
	if _, err := ParseKind("film"); !strings.HasPrefix(refusal(t, err), `"film" is not a kind of library. The kinds are movies, tv, `) {
		t.Errorf("got %v", err)
	}
}

func TestFamiliarSubfoldersBecomeLibraries(t *testing.T) {
	h := newHome(t, "Media/films/Music", "Media/Movies", "Media/BOOKS", "Media/Photos", "Media/Stuff/TV")
	testenv.Must(t, os.WriteFile("Media/Comics", nil, 0o644))
	for range 2 {
		h.add("Media", Mixed, "")
		h.expect("Media=", "Media/BOOKS=books", "Media/Movies=movies", "Media/films=movies")
		testenv.Equal(t, "libraries", h.libraries(), []string{"Films", "Books"})
	}
}

func TestChosenKindOverridesNames(t *testing.T) {
	h := newHome(t, "Music/Books", "Photos")
	h.add("Music", Audiobooks, "")
	h.add("Photos", Comics, "")
	h.add("Music", Mixed, "")
	h.expect("Music=audiobooks", "Photos=comics")
	testenv.Equal(t, "as another kind", h.try("Music", Music, ""),
		filepath.Join(h.dir, "Music")+" is already in Alcove as another kind. Remove it in Settings first.")
}

func TestOneFolderUnderManyNamesIsAddedOnce(t *testing.T) {
	h := newHome(t, "disk/x1", "disk/Books")
	symlink(t, filepath.Join("disk", "x1"), "Movies")
	symlink(t, filepath.Join("disk", "Books"), "shortcut")
	for _, path := range []string{"Movies", "disk/x1/", "disk/Books/../x1", filepath.Join(h.dir, "Movies"), "shortcut"} {
		h.add(path, Mixed, "")
	}
	h.expect("disk/Books=books", "disk/x1=movies")
}

func TestFolderThatCannotBeAddedGetsOneSentence(t *testing.T) {
	h := newHome(t, "Photos")
	testenv.Must(t, os.WriteFile("film.mkv", nil, 0o644))
	symlink(t, "gone", "dangling")
	for path, want := range map[string]string{
		"":           "A folder's path cannot be empty.",
		"gone":       "The folder gone does not exist.",
		"dangling":   "The folder dangling does not exist.",
		"film.mkv/x": "The folder film.mkv/x does not exist.",
		"film.mkv":   "film.mkv is a file, not a folder.",
		"a\x00b":     "The folder a\x00b cannot be read: invalid argument.",
	} {
		testenv.Equal(t, path, h.try(path, Mixed, ""), want)
	}
	h.expect()
}

func TestContains(t *testing.T) {
	for _, c := range []struct {
		folder, path string
		want         bool
	}{
		{"/media", "/media/a/b", true}, {"/", "/media", true},
		{"/media", "/media", false}, {"/", "/", false}, {"/media", "/media2/a", false}, {"/media/a", "/media", false},
	} {
		testenv.Equal(t, c.path+" in "+c.folder, Folder{Path: filepath.FromSlash(c.folder)}.Contains(filepath.FromSlash(c.path)), c.want)
	}
}

func TestRemovedInnerFolderStaysOutUntilItIsAskedFor(t *testing.T) {
	h := newHome(t, "Media/Movies", "Media/Music")
	h.add("Media", Mixed, "")
	h.remove("Media/Movies")
	h.add("Media", Mixed, "")
	h.expect("Media=", "Media/Movies=removed", "Media/Music=music")
	testenv.Equal(t, "libraries", h.libraries(), []string{"Music"})

	h.add("Media/Movies", TV, "")
	h.expect("Media=", "Media/Movies=tv", "Media/Music=music")

	h.remove("Media/Music")
	h.remove("Media")
	h.expect("Media/Movies=tv")
	testenv.Equal(t, "libraries", h.libraries(), []string{"TV"})
}

func TestDriveIsOfflineFromWhenItWasFirstMissed(t *testing.T) {
	h := newHome(t, "Music")
	h.add("Music", Mixed, "")
	folder := func() Folder {
		folders, err := Folders(h.Read(t.Context()))
		testenv.Must(t, err)
		return folders[0]
	}
	id := folder().ID
	h.Do(func(tx *db.Tx) {
		MarkOffline(tx, id)
		first := db.FormatTime(tx.Now)
		tx.Now = tx.Now.AddDate(0, 0, 1)
		MarkOffline(tx, id)
		var since string
		testenv.Must(t, tx.Query(`SELECT offline_since FROM library_folders`).Scan(&since))
		testenv.Equal(t, "offline since", since, first)
	})
	testenv.Equal(t, "offline", folder().Offline, true)
	h.Do(func(tx *db.Tx) { MarkScanned(tx, id) })
	testenv.Equal(t, "offline after a scan", folder().Offline, false)
}
