package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
)

func TestBackupBesideAServerIsRestoredElsewhere(t *testing.T) {
	t.Parallel()
	needsSignals(t)
	u := newUser(t)
	u.fail(1, "nothing to back up", "backup", "create", "early")
	u.write("Books/Weir.epub", apptest.Novel("Ada Marsh", "Weir"))
	u.scan(u.media)
	s := u.start("serve")
	s.key = u.newKey()
	s.expect(http.StatusOK, http.MethodPatch, "/api/v1/works/"+all[shelf.Work](s, "works?type=book")[0].ID.String()+"/marks", map[string]int{"rating": 4})

	file := filepath.Join(u.home, "house.alcove-backup")
	if made := u.runWith("nine gulls\n", "backup", "create", "--encrypt", file); made.exit != 0 || !strings.Contains(made.stdout, "read it back") {
		t.Fatalf("%+v", made)
	}
	u.succeed("backup", "create", "plain")
	u.fail(1, "is there already", "backup", "create", file)
	u.fail(1, "stop it first", "backup", "restore", "plain")
	s.stop()

	other := newUser(t)
	apptest.Must(t, os.Rename(filepath.Join(u.media, "Books"), filepath.Join(other.media, "Books")))
	other.fail(1, "passphrase", "backup", "restore", file)
	other.succeed("backup", "restore", "--passphrase-file", other.write("passphrase", []byte("nine gulls\n")), "--moved", u.media+"="+other.media, file)
	other.scan()
	apptest.Equal(t, "ratings", other.read(`SELECT title || rating FROM user_marks JOIN works w ON w.id = work_id`), []string{"Weir4"})

	// A restore that is killed while it builds leaves the store alone, and its litter goes at the next start.
	drafts := func() []string {
		found, _ := filepath.Glob(filepath.Join(other.data, "database", "restore-*"))
		return found
	}
	restore := other.command("backup", "restore", "/dev/stdin")
	input, err := restore.StdinPipe()
	apptest.Must(t, err)
	apptest.Must(t, restore.Start())
	plain, err := os.ReadFile(filepath.Join(u.home, "plain"))
	apptest.Must(t, err)
	_, err = input.Write(plain) // and it waits to see the file end
	apptest.Must(t, err)
	apptest.Eventually(t, "the restore began", func() bool { return len(drafts()) == 2 })
	apptest.Must(t, restore.Process.Kill())
	_ = restore.Wait()
	apptest.Equal(t, "files unchanged", other.scan().Unchanged, 1)
	apptest.Equal(t, "drafts", drafts(), nil)
}
