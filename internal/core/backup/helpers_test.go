package backup_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type body = apptest.Body

const passphrase = "nine gulls on a wall"

func write(t *testing.T, a *apptest.Alcove, passphrase string) []byte {
	t.Helper()
	var file bytes.Buffer
	_, err := a.Backup.Write(t.Context(), &file, passphrase)
	apptest.Must(t, err)
	apptest.Later()
	return file.Bytes()
}

func unpacked(t *testing.T, file []byte) string {
	t.Helper()
	packed, err := gzip.NewReader(bytes.NewReader(file))
	apptest.Must(t, err)
	text, err := io.ReadAll(packed)
	apptest.Must(t, err)
	return string(text)
}

// moveHouse restores into a new data folder, and deletes the old one but for View's files. Only the Owner's Client works afterwards.
func moveHouse(t *testing.T, a *apptest.Alcove, file []byte, options backup.Options) backup.Outcome {
	t.Helper()
	old := a.DataDir
	a.DataDir = apptest.RealTempDir(t)
	site := a.BackupSite()
	site.Empty = apptest.EmptyStore(t)
	outcome, err := site.Replace(t.Context(), func() (*backup.Draft, error) { return site.Prepare(t.Context(), bytes.NewReader(file), options) })
	apptest.Must(t, err)
	apptest.Must(t, os.Rename(filepath.Join(old, "view"), filepath.Join(a.DataDir, "view")))
	a.Restart()
	apptest.Must(t, os.RemoveAll(old))
	apptest.Later()
	return outcome
}

// moveMedia gives the media folder another path, and returns the mapping that says so.
func moveMedia(t *testing.T, a *apptest.Alcove) map[string]string {
	t.Helper()
	old := a.Media
	a.Media = filepath.Join(apptest.RealTempDir(t), "Elsewhere")
	apptest.Must(t, os.Rename(old, a.Media))
	return map[string]string{old: a.Media}
}

func route(work db.ID, rest string) string { return "works/" + work.String() + "/" + rest }

func mark(c *apptest.Client, work db.ID, rating int) {
	c.Expect(http.StatusOK, http.MethodPatch, "/api/v1/"+route(work, "marks"), body{"liked": true, "rating": rating})
}

func ratings(a *apptest.Alcove) []string {
	return a.Strings(`SELECT w.work_type || ' ' || w.title || ' ' || m.rating FROM user_marks m JOIN works w ON w.id = m.work_id ORDER BY 1`)
}

func waiting(a *apptest.Alcove) []string {
	return a.Strings(`SELECT table_name FROM waiting_personal_state ORDER BY 1`)
}

func idOf(t *testing.T, a *apptest.Alcove, title string) (id db.ID) {
	t.Helper()
	apptest.Must(t, a.Store.Read(t.Context()).Query(`SELECT id FROM works WHERE title = ?`, title).Scan(&id))
	return id
}
