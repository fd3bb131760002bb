package library

import (
	"errors"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestFoldersShareALibraryByKindAndName(t *testing.T) {
	h := newHome(t, "a", "b", "c", "d", "e")
	h.add("a", Books, "Kids")
	h.add("b", Movies, "")
	h.add("c", Movies, " Kids ")
	h.add("d", Movies, "KIDS")
	h.add("e", Movies, "")
	testenv.Equal(t, "libraries, by kind and then age", h.libraries(), []string{"Films", "Kids", "Kids"})
	testenv.Equal(t, "folders in each", h.Strings(`SELECT count(*) FROM library_folders GROUP BY library_id ORDER BY library_id`), []string{"1", "2", "2"})
}

func TestFolderNeverJoinsTheVaultByAccident(t *testing.T) {
	h := newHome(t, "a", "b")
	h.add("a", Movies, "")
	h.Exec(`INSERT INTO vault_libraries SELECT id, created_at FROM libraries`)
	h.add("b", Movies, "Films")
	testenv.Equal(t, "folders in the Vault", h.Strings(`SELECT count(*) FROM library_folders JOIN vault_libraries USING (library_id)`), []string{"1"})
}

func TestAdultLibraryStartsClosed(t *testing.T) {
	h := newHome(t, "a", "b")
	h.add("a", AdultContent, "")
	h.add("b", OtherVideos, "")
	testenv.Equal(t, "access", h.Strings(`SELECT kind || ' ' || access_mode FROM libraries ORDER BY 1`), []string{"adult_content selected", "other_videos standard"})
}

func TestLibraryNames(t *testing.T) {
	h := newHome(t, "a")
	const rule = "A library's name needs 1 to 60 characters, on one line."
	testenv.Equal(t, "a long name", h.try("a", Movies, strings.Repeat("a", 61)), rule)
	h.expect()
	rename := func(name string) error {
		return h.Try(func(tx *db.Tx) error {
			id, err := Ensure(tx, Movies, "")
			return errors.Join(err, Rename(tx, id, name))
		})
	}
	testenv.Must(t, rename(" Cinéma "))
	for _, name := range []string{" ", "two\nlines"} {
		testenv.Equal(t, name, refusal(t, rename(name)), rule)
	}
	testenv.Equal(t, "libraries", h.libraries(), []string{"Cinéma"})
}

func TestLibraryOrFolderOutOfScopeCannotBeChanged(t *testing.T) {
	h := newHome(t, "Music")
	h.add("Music", Mixed, "")
	folders, err := Folders(h.Read(t.Context()))
	testenv.Must(t, err)
	const blind = `libraries AS (SELECT * FROM main.libraries WHERE 0), library_folders AS (SELECT * FROM main.library_folders WHERE 0)`
	for what, change := range map[string]func(*db.Tx) error{
		"rename": func(tx *db.Tx) error { return Rename(tx, folders[0].LibraryID, "Mine") },
		"remove": func(tx *db.Tx) error { return MarkRemoved(tx, folders[0].ID) },
	} {
		testenv.Equal(t, what+" finds nothing", errors.Is(h.Write(t.Context(), blind, change), db.ErrNoRows), true)
	}
}

func TestDirectoryIsForgottenOnlyWhenNothingIsKnownOfIt(t *testing.T) {
	h := newHome(t, "Music")
	h.add("Music", Mixed, "")
	folders, err := Folders(h.Read(t.Context()))
	testenv.Must(t, err)
	const odd = "not UTF-8 \xff"
	folder, full, stale := folders[0].ID, Directory{db.NewID(), -1, 2, 3, 1}, Directory{ID: db.NewID(), Signature: 5}
	h.Do(func(tx *db.Tx) {
		SaveDirectory(tx, folder, odd, Directory{ID: full.ID})
		SaveDirectory(tx, folder, odd, full)
		SaveDirectory(tx, folder, "stale", stale)
		RereadDirectory(tx, stale.ID)
		DropEmptyDirectories(tx, folder)
	})
	known, err := Directories(h.Read(t.Context()), folder)
	testenv.Must(t, err)
	testenv.Equal(t, "directories", known, map[string]Directory{odd: full})
}
