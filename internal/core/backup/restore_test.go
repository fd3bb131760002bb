package backup_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/upgrades"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// rated returns an Alcove with an album whose Owner has rated it and its second song.
func rated(t *testing.T) *apptest.Alcove {
	a := apptest.New(t)
	a.Backup.Empty = apptest.EmptyStore(t)
	a.Write("Music/Tides/1.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Write("Music/Tides/2.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 2, "Flow")))
	a.Scan()
	mark(a.Client, idOf(t, a, "Tides"), 5)
	mark(a.Client, idOf(t, a, "Flow"), 3)
	return a
}

var bothRatings = []string{"album Tides 5", "track Flow 3"}

// closedFolder returns a data folder that is not in use, whose Owner is called Before.
func closedFolder(t *testing.T) app.Config {
	config := app.Config{DataDir: apptest.RealTempDir(t), Exclusive: true, Log: slog.New(slog.DiscardHandler)}
	apptest.Must(t, os.MkdirAll(filepath.Dir(app.StorePath(config.DataDir)), 0o700))
	apptest.Must(t, os.WriteFile(app.StorePath(config.DataDir), apptest.EmptyStore(t), 0o600))
	a, err := app.Open(t.Context(), config)
	apptest.Must(t, err)
	apptest.Must(t, errors.Join(a.Store.Write(t.Context(), "", func(tx *db.Tx) error {
		tx.Exec(`UPDATE profiles SET display_name = 'Before'`)
		return nil
	}), a.Close()))
	return config
}

// ownerOf opens a data folder, which must be sound and have its own key.
func ownerOf(t *testing.T, config app.Config) (name string) {
	t.Helper()
	a, err := app.Open(t.Context(), config)
	apptest.Must(t, err)
	defer a.Close()
	for _, finding := range a.Check(t.Context()) {
		if len(finding.Damage) > 0 || (finding.Check == "Machine key" && len(finding.Notes) > 0) {
			t.Error(finding)
		}
	}
	apptest.Must(t, a.Store.Read(t.Context()).Query(`SELECT display_name FROM profiles`).Scan(&name))
	return name
}

// steps returns the real ones, up to the one with that name if it is given, and then more.
func steps(t *testing.T, last string, more ...string) fs.FS {
	names, err := fs.Glob(upgrades.Steps, "*.sql")
	apptest.Must(t, err)
	some := fstest.MapFS{}
	for _, name := range names {
		sql, err := fs.ReadFile(upgrades.Steps, name)
		apptest.Must(t, err)
		if some[name] = (&fstest.MapFile{Data: sql}); strings.HasSuffix(name, "_"+last+".sql") {
			break
		}
	}
	for _, sql := range more {
		some[fmt.Sprintf("%04d_later.sql", len(some)+1)] = &fstest.MapFile{Data: []byte(sql)}
	}
	return some
}

func writeWith(t *testing.T, config backup.Config) []byte {
	var file bytes.Buffer
	_, err := (&backup.Engine{Config: config}).Write(t.Context(), &file, "")
	apptest.Must(t, err)
	return file.Bytes()
}

func TestBadBackupIsRefusedBeforeAnythingChanges(t *testing.T) {
	t.Parallel()
	a := rated(t)
	plain, encrypted := write(t, a, ""), write(t, a, passphrase)
	altered := func(file []byte) []byte {
		file = slices.Clone(file)
		file[len(file)-200] ^= 1
		return file
	}
	newer, other := a.Backup.Config, a.Backup.Config
	newer.Steps, other.Steps = steps(t, "", "SELECT 2;"), steps(t, "companion", "SELECT 2;")
	config := closedFolder(t)
	before := apptest.FilesBelow(t, config.DataDir)
	for name, c := range map[string]struct {
		file              []byte
		passphrase, words string
	}{
		"empty":               {nil, "", "cut short"},
		"without its end":     {plain[:len(plain)-1], "", "cut short"},
		"altered":             {altered(plain), "", "cannot be used"},
		"encrypted, altered":  {altered(encrypted), passphrase, "altered"},
		"no passphrase":       {encrypted, "", "Give its passphrase"},
		"wrong passphrase":    {encrypted, "eight gulls", "not the backup's passphrase"},
		"newer":               {writeWith(t, newer), "", "newer version"},
		"of another lineage":  {writeWith(t, other), "", "cannot open"},
		"something else":      {[]byte("PK\x03\x04 and so on"), "", "not an Alcove backup"},
		"one person's export": {export(t, a), "", "one person's export"},
	} {
		_, err := app.Restore(t.Context(), config, bytes.NewReader(c.file), backup.Options{Passphrase: c.passphrase})
		if p, refused := errors.AsType[*problem.Problem](err); !refused || !strings.Contains(p.Sentence, c.words) {
			t.Errorf("%s: got %v, want a refusal that says %q", name, err, c.words)
		}
		apptest.Equal(t, name+" is about the passphrase", errors.Is(err, backup.ErrPassphrase), strings.HasSuffix(name, "passphrase"))
		apptest.Equal(t, "the data folder after "+name, apptest.FilesBelow(t, config.DataDir), before)
	}
	_, err := app.Restore(t.Context(), config, bytes.NewReader(plain), backup.Options{Paths: map[string]string{a.Media: a.Path("Nowhere")}})
	apptest.Equal(t, "a new path that is not there", strings.Contains(fmt.Sprint(err), "does not exist"), true)
}

func TestRestoreStoppedAnywhereLeavesOneStoreWhole(t *testing.T) {
	t.Parallel()
	source := rated(t)
	file, old := write(t, source, ""), closedFolder(t)
	// The draft is built once, beside the key that it was sealed with, so each attempt has a key to replace as well.
	draft, err := source.Backup.Prepare(t.Context(), bytes.NewReader(file), backup.Options{})
	apptest.Must(t, err)
	apptest.Equal(t, "a draft is pending", source.Backup.Pending(), false)
	apptest.Must(t, draft.Commit())
	errStopped := errors.New("stopped")
	var reached []string
	for stop := 0; ; stop++ {
		config := old
		config.DataDir = apptest.RealTempDir(t)
		apptest.Must(t, os.CopyFS(config.DataDir, os.DirFS(old.DataDir)))
		apptest.Must(t, os.CopyFS(filepath.Join(config.DataDir, "database", "restore-ready"), os.DirFS(filepath.Join(source.DataDir, "database", "restore-ready"))))
		if stop == 0 {
			config.Exclusive = false
			apptest.Equal(t, "beside a pending restore, a command sees", ownerOf(t, config), "Before")
		}
		site, passed := config.BackupSite(), 0
		site.OnStep = func(name string) error {
			if passed++; passed <= stop {
				return nil
			}
			reached = append(reached, name)
			return errStopped
		}
		if err := site.Finish(t.Context(), true); err == nil {
			break
		}
		config.Exclusive = stop%2 == 1
		apptest.Equal(t, "the store after "+reached[stop], ownerOf(t, config), "Owner")

		// What was set aside is whole too, with its key.
		for _, path := range []string{site.StorePath, site.KeyPath} {
			aside, _ := filepath.Glob(path + ".set-aside-*Z")
			if len(aside) != 1 {
				t.Fatalf("set aside after %s: %v", reached[stop], aside)
			}
			apptest.Must(t, os.Rename(aside[0], path))
		}
		apptest.Equal(t, "the store that was set aside", ownerOf(t, config), "Before")
	}
	apptest.Equal(t, "steps", reached, []string{"begun", "store set aside", "key set aside", "key in place", "store in place"})
	apptest.Must(t, source.Backup.Cancel())
	source.Restart()
	apptest.Equal(t, "ratings, once the restore is withdrawn", ratings(source), bothRatings)
}

// U4
func TestRestoreNeedsNoHealthyStore(t *testing.T) {
	t.Parallel()
	config := closedFolder(t)
	broken := bytes.Repeat([]byte("not a database "), 1000)
	apptest.Must(t, os.WriteFile(app.StorePath(config.DataDir), broken, 0o600))
	apptest.Must(t, os.WriteFile(app.StorePath(config.DataDir)+"-wal", broken, 0o600))
	outcome, err := app.Restore(t.Context(), config, bytes.NewReader(write(t, rated(t), "")), backup.Options{})
	apptest.Must(t, err)
	apptest.Equal(t, "rows that wait", outcome.Waiting, 2)
	apptest.Equal(t, "the Owner", ownerOf(t, config), "Owner")
	aside, _ := filepath.Glob(app.StorePath(config.DataDir) + ".set-aside-*")
	apptest.Equal(t, "files set aside", len(aside), 2)
	for _, path := range aside {
		kept, _ := os.ReadFile(path)
		apptest.Equal(t, path+" is as it was", bytes.Equal(kept, broken), true)
	}
}

// U1
func TestUpgradeThatFailsHalfwayCostsNothing(t *testing.T) {
	t.Parallel()
	config := closedFolder(t)
	path, failing := app.StorePath(config.DataDir), steps(t, "", `UPDATE profiles SET display_name = 'Halfway'; DELETE FROM storage_metadata;`, `DROP TABLE absent;`)
	if _, err := db.Open(t.Context(), db.Options{Path: path, Steps: failing}); err == nil {
		t.Fatal("the upgrade succeeded")
	}
	apptest.Equal(t, "the old version sees", ownerOf(t, config), "Before")

	site := config.BackupSite()
	site.Steps = failing
	file := write(t, rated(t), "")
	_, err := site.Replace(t.Context(), func() (*backup.Draft, error) {
		return site.Prepare(t.Context(), bytes.NewReader(file), backup.Options{})
	})
	apptest.Equal(t, "a restore through those steps fails", strings.Contains(fmt.Sprint(err), "upgrade step"), true)

	snapshots, _ := filepath.Glob(filepath.Join(config.DataDir, "database", "snapshots", "*.db"))
	apptest.Equal(t, "snapshots", len(snapshots), 1)
	apptest.Equal(t, "after that restore, it sees", ownerOf(t, config), "Before")
	apptest.Must(t, os.Rename(snapshots[0], path))
	apptest.Equal(t, "in the snapshot, it sees", ownerOf(t, config), "Before")
}

// otherAlbumKeys is how a version that identifies albums in another way would have left them.
const otherAlbumKeys = `UPDATE works SET match_key = 'as it was done before ' || hex(id)`

// U2, through a backup that is older than the tables in which its rows will wait.
func TestOlderBackupGoesThroughTheUpgradeSteps(t *testing.T) {
	t.Parallel()
	a := rated(t)
	older := a.Backup.Config
	older.Steps = steps(t, "companion")
	var err error
	older.Store, err = db.Open(t.Context(), db.Options{Path: filepath.Join(t.TempDir(), "old.db"), Steps: older.Steps})
	apptest.Must(t, err)
	defer older.Store.Close()
	apptest.Must(t, older.Store.Fill(t.Context(), func(tx *db.Tx) error {
		tables, err := db.Column[string](tx.Query(`SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name <> 'data_store_upgrades'`))
		for _, table := range tables {
			columns, _ := db.Column[string](tx.Query(`SELECT '"' || name || '"' FROM pragma_table_info(?)`, table))
			list := strings.Join(columns, ", ")
			err = errors.Join(err, a.Store.Read(t.Context()).Query(`SELECT `+list+` FROM `+table).Each(func(row db.Row) error {
				tx.Exec(`REPLACE INTO `+table+` (`+list+`) VALUES (?`+strings.Repeat(", ?", len(columns)-1)+`)`, row.Values()...)
				return nil
			}))
		}
		tx.Exec(otherAlbumKeys)
		return err
	}))
	file := writeWith(t, older)
	apptest.Equal(t, "it has the later tables", strings.Contains(unpacked(t, file), "waiting_personal_state"), false)

	// A later step's changes to rows reach those of a backup.
	site := app.Config{DataDir: t.TempDir()}.BackupSite()
	site.Steps = steps(t, "", `DELETE FROM user_marks WHERE rating = 3; ALTER TABLE user_marks RENAME COLUMN rating TO stars; ALTER TABLE user_marks RENAME TO marks;`)
	site.Classes["marks"] = db.Personal
	draft, err := site.Prepare(t.Context(), bytes.NewReader(file), backup.Options{})
	apptest.Must(t, err)
	apptest.Equal(t, "rows that wait after such a step", draft.Waiting, 1)

	moveHouse(t, a, file, backup.Options{})
	a.Scan()
	apptest.Equal(t, "ratings", ratings(a), bothRatings)

	// And in a store that is upgraded in place.
	a.Exec(otherAlbumKeys)
	a.Exec(`UPDATE library_directories SET signature = 0, sidecars = 0`)
	a.Exec(`UPDATE media_assets SET modified_ns = 0`)
	a.Scan()
	apptest.Equal(t, "ratings in place", ratings(a), bothRatings)
	apptest.Equal(t, "old keys", a.Strings(`SELECT title FROM works WHERE match_key LIKE 'as it%'`), []string{})
}

func TestRestoreSetsNoFileMoving(t *testing.T) {
	t.Parallel()
	a := rated(t)
	a.Exec(`UPDATE library_folders SET managed_since = created_at, files_arrivals_since = created_at WHERE library_id IS NOT NULL`)
	a.Exec(`INSERT INTO organise_runs SELECT id, id, 'moving', NULL, 0, created_at FROM library_folders WHERE library_id IS NOT NULL`)
	a.Exec(`
		INSERT INTO folder_organise_log (operation_id, action, source_id, old_path, target_id, new_path, outcome, is_merging, keeps_original, at)
		SELECT r.id, 'rename', r.id, 'Tides/1.mp3', r.id, 'Ebb.mp3', value, 0, 0, created_at FROM organise_runs r, json_each('["planned", "moving"]')`)
	before := apptest.FilesBelow(t, a.Media)
	moveHouse(t, a, write(t, a, ""), backup.Options{})
	a.Scan()
	a.Work()
	apptest.Equal(t, "files", apptest.FilesBelow(t, a.Media), before)
	apptest.Equal(t, "intents", a.Strings(`SELECT outcome FROM folder_organise_log UNION SELECT stage FROM organise_runs`), []string{"ended"})
	apptest.Equal(t, "folders that file arrivals from now on",
		a.Strings(`SELECT count(*) FROM library_folders WHERE files_arrivals_since BETWEEN (SELECT max(ingested_at) FROM media_assets) AND last_scanned_at`), []string{"1"})
}

// meddler changes the store whenever the backup has something to write.
type meddler struct {
	io.Writer
	meddle func()
}

func (m meddler) Write(p []byte) (int, error) {
	m.meddle()
	return m.Writer.Write(p)
}

func TestBackupIsOfOneMomentWhilePeopleGoOnWriting(t *testing.T) {
	t.Parallel()
	a := rated(t)
	// It is written before the marks, and is too large for any buffer.
	a.Exec(`INSERT INTO profile_photos SELECT id, id, randomblob(400000) FROM profiles`)
	var file bytes.Buffer
	_, err := a.Backup.Write(t.Context(), meddler{&file, func() { a.Exec(`DELETE FROM user_marks`) }}, "")
	apptest.Must(t, err)
	apptest.Equal(t, "ratings now", ratings(a), []string{})
	draft, err := a.Backup.Prepare(t.Context(), &file, backup.Options{})
	apptest.Must(t, err)
	apptest.Equal(t, "ratings in the backup", draft.Waiting, 2)
	apptest.Must(t, draft.Discard())
	drafts, _ := filepath.Glob(filepath.Join(a.DataDir, "database", "restore-*"))
	apptest.Equal(t, "what a trial leaves", drafts, nil)
}
