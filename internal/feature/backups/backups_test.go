package backups_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/feature/backups"
	"github.com/alcove-library/alcove/internal/feature/backups/destination"
	"github.com/alcove-library/alcove/internal/feature/backups/destination/destinationtest"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// newAlcove spares its restores and imports a run of the upgrade steps.
func newAlcove(t *testing.T) *apptest.Alcove {
	a := apptest.New(t)
	a.Backup.Empty = apptest.EmptyStore(t)
	return a
}

func perform(t *testing.T, a *apptest.Alcove, task string, want tasks.Outcome, words string) {
	t.Helper()
	apptest.Later()
	run, err := a.Tasks.Perform(t.Context(), task)
	apptest.Must(t, err)
	if run.Outcome != want || !strings.Contains(run.Message, words) {
		t.Fatalf("%s %s with %q; want %s with %q", task, run.Outcome, run.Message, want, words)
	}
}

func listed(c *apptest.Client) []backups.StoredBackup {
	return apptest.Items[backups.StoredBackup](c, "backups")
}

// backUp returns the new backup's name.
func backUp(t *testing.T, a *apptest.Alcove) string {
	t.Helper()
	perform(t, a, backups.BackUpTask, tasks.Succeeded, "read back")
	return listed(a.Client)[0].Name
}

func keep(a *apptest.Alcove, count int) {
	a.Expect(http.StatusNoContent, "PUT", "/api/v1/backup-schedule", backups.BackupSchedule{Frequency: "off", Time: "02:00", Keep: count})
}

func addDestination(a *apptest.Alcove, address destination.Address) db.ID {
	change := backups.BackupDestinationChange{Name: "Attic", Address: address, Secret: destinationtest.Secret}
	return apptest.Ask[backups.BackupDestination](a.Client, http.StatusCreated, "POST", "backup-destinations", change).ID
}

func addShare(t *testing.T, a *apptest.Alcove) string {
	share := t.TempDir()
	addDestination(a, destination.Address{Kind: destination.Folder, Path: share})
	return share
}

func states(backup backups.StoredBackup) (all []string) {
	for _, one := range backup.Copies {
		all = append(all, one.State)
	}
	return all
}

func holds(t *testing.T, dir string, names ...string) {
	t.Helper()
	slices.Sort(names)
	apptest.Equal(t, "the files in "+dir, destinationtest.Names(t, dir), append([]string{}, names...))
}

func damage(t *testing.T, path string) {
	content, err := os.ReadFile(path)
	apptest.Must(t, err)
	content[len(content)/2] ^= 1
	apptest.Must(t, os.WriteFile(path, content, 0o600))
}

// alerted checks that the owner finds words in the inbox, and a banner.
func alerted(t *testing.T, a *apptest.Alcove, words string) {
	t.Helper()
	if told := a.Strings(`SELECT body FROM notifications WHERE event_id = 'backup.failed'`); !strings.Contains(strings.Join(told, "\n"), words) {
		t.Errorf("the inbox has %q, which does not say %q", told, words)
	}
	if banners := a.SignIn(a.Profile).Expect(http.StatusOK, "GET", "/api/v1/notices", nil); !strings.Contains(banners, "failed") {
		t.Errorf("no banner tells of a failure: %s", banners)
	}
}

// Pitfall U3, and a line that is cut. The oldest copy is the only good one there, so losing it would be the worst outcome.
func TestCopyThatIsHarmedOnItsWayIsNotCountedAndCostsNoOlderOne(t *testing.T) {
	for _, kind := range []destination.Kind{destination.S3, destination.WebDAV} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			server, a := destinationtest.Start(t, kind), newAlcove(t)
			addDestination(a, server.Address)
			keep(a, 1)
			good := backUp(t, a)
			halfway := 700 + int(listed(a.Client)[0].SizeBytes)/2 // past the headers

			for _, fault := range []destinationtest.Fault{
				{Does: destinationtest.Garble}, {Does: destinationtest.Die}, {Does: destinationtest.Cut, Down: true},
			} {
				fault.After = halfway
				server.Break(fault)
				perform(t, a, backups.BackUpTask, tasks.Failed, "did not reach “Attic”")
				apptest.Equal(t, "whether the fault struck", server.Struck(), true)
				server.Mend()
				apptest.Equal(t, "the copies, here and there", states(listed(a.Client)[0]), []string{"verified", "failed"})
				alerted(t, a, "did not reach “Attic”")
				if !slices.Contains(destinationtest.Names(t, server.Dir), good) {
					t.Fatal("the good copy has gone")
				}
			}
			// Only the destination still has it.
			a.Expect(http.StatusOK, "POST", "/api/v1/restore-previews", backups.RestoreRequest{Name: good})

			newest := backUp(t, a)
			holds(t, server.Dir, newest)
			holds(t, a.Backups.Dir, newest)
			apptest.Equal(t, "how many are listed", len(listed(a.Client)), 1)
		})
	}
}

func TestRetentionCountsOnlyGoodCopiesAndDeletesOnlyItsOwn(t *testing.T) {
	t.Parallel()
	a := newAlcove(t)
	share := addShare(t, a)
	keep(a, 2)
	first := backUp(t, a)
	const stranger = "alcove-2001-01-01-000000-abcd.alcove-backup"
	for _, dir := range []string{share, a.Backups.Dir} {
		apptest.Must(t, os.WriteFile(filepath.Join(dir, stranger), []byte("another server's"), 0o600))
	}
	apptest.Equal(t, "the year of the one that was found", listed(a.Client)[1].CreatedAt.Year(), 2001)

	apptest.Must(t, os.Rename(share, share+" away"))
	perform(t, a, backups.BackUpTask, tasks.Failed, "Attic")
	second := listed(a.Client)[0].Name
	apptest.Must(t, os.Rename(share+" away", share))
	third := backUp(t, a)
	holds(t, share, stranger, first, third)
	holds(t, a.Backups.Dir, stranger, second, third)

	apptest.Must(t, os.Remove(filepath.Join(a.Backups.Dir, third)))
	fourth := backUp(t, a)
	holds(t, share, stranger, third, fourth)
	holds(t, a.Backups.Dir, stranger, second, fourth)

	a.Expect(http.StatusNoContent, "DELETE", "/api/v1/backups/"+fourth, nil)
	a.Expect(http.StatusNoContent, "DELETE", "/api/v1/backups/"+stranger, nil)
	holds(t, share, stranger, third)
	holds(t, a.Backups.Dir, second)
	for _, name := range []string{fourth, "..%2Fdatabase%2Flibrary.db", "..%2Fbackups%2F" + second} {
		a.Expect(http.StatusNotFound, "DELETE", "/api/v1/backups/"+name, nil)
		a.Expect(http.StatusNotFound, "GET", "/stream/backups/"+name, nil)
	}
}

func TestTrialRestoresTheNewestAndFindsWhatHasRotted(t *testing.T) {
	t.Parallel()
	a := newAlcove(t)
	perform(t, a, backups.TrialTask, tasks.Skipped, "no backup")
	share := addShare(t, a)
	name := backUp(t, a)
	perform(t, a, backups.TrialTask, tasks.Succeeded, "restored whole")
	apptest.Equal(t, "whether the trial waits to replace the store", a.Backup.Pending(), false)

	whole := a.Expect(http.StatusOK, "GET", "/stream/backups/"+name, nil)
	damage(t, filepath.Join(a.Backups.Dir, name))
	apptest.Equal(t, "whether a download falls back on the good copy", a.Expect(http.StatusOK, "GET", "/stream/backups/"+name, nil) == whole, true)
	apptest.Equal(t, "the copies once it is mended", states(listed(a.Client)[0]), []string{"verified", "verified"})

	damage(t, filepath.Join(share, name))
	perform(t, a, backups.TrialTask, tasks.Failed, "“Attic” cannot be relied on")
	apptest.Equal(t, "the copies", states(listed(a.Client)[0]), []string{"verified", "failed"})
	alerted(t, a, "not what was sent")

	damage(t, filepath.Join(a.Backups.Dir, name))
	for range 2 {
		a.Refused(http.StatusConflict, "No good copy", "GET", "/stream/backups/"+name, nil)
	}

	// A file that is as it was written, and yet no backup.
	apptest.Must(t, os.WriteFile(filepath.Join(a.Backups.Dir, name), []byte("abc"), 0o600))
	a.Exec(`UPDATE backup_copies SET state = 'verified', size_bytes = 3, sha256 = 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad' WHERE destination_id IS NULL`)
	perform(t, a, backups.TrialTask, tasks.Failed, "could not be restored")
}

func TestScheduleIsOffUntilItIsSet(t *testing.T) {
	t.Parallel()
	a := newAlcove(t)
	task := func() tasks.ScheduledTask {
		return apptest.Get[backups.BackupSettings](a.Client, "backup-settings").Backup
	}
	apptest.Must(t, a.Tasks.QueueDue(t.Context(), time.Now()))
	apptest.Must(t, a.Tasks.QueueDue(t.Context(), time.Now().AddDate(0, 0, 8)))
	apptest.Equal(t, "at first", []any{task().State, task().NextRunAt == nil}, []any{"idle", true})

	a.Refused(http.StatusUnprocessableEntity, "02:00", "PUT", "backup-schedule", backups.BackupSchedule{Frequency: "daily", Time: "24:00", Keep: 1})
	a.Expect(http.StatusNoContent, "PUT", "/api/v1/backup-schedule", backups.BackupSchedule{Frequency: "weekly", Weekday: 3, Time: "03:15", Keep: 4})
	apptest.Equal(t, "the next", task().NextRunAt.Local().Format("Monday 15:04"), "Wednesday 03:15")
	apptest.Must(t, a.Tasks.QueueDue(t.Context(), time.Now()))
	apptest.Must(t, a.Tasks.QueueDue(t.Context(), time.Now().AddDate(0, 0, 8)))
	apptest.Equal(t, "a week on", task().State, "waiting")
}

func TestFileThatWasPutHereServesWhileItsDestinationIsAway(t *testing.T) {
	t.Parallel()
	a := newAlcove(t)
	share := addShare(t, a)
	keep(a, 1)
	name := backUp(t, a)
	a.Exec(`DELETE FROM backup_copies WHERE destination_id IS NULL`) // as after a restore on another machine
	apptest.Must(t, os.Rename(share, share+" away"))
	a.Expect(http.StatusOK, "POST", "/api/v1/restore-previews", backups.RestoreRequest{Name: name})

	for range 2 {
		perform(t, a, backups.BackUpTask, tasks.Failed, "Attic")
	}
	all := listed(a.Client)
	apptest.Equal(t, "how many are listed, of which one is nowhere", len(all), 2)
	holds(t, a.Backups.Dir, name, all[0].Name)
}

func TestStopWhileSendingLeavesNoGoodCopy(t *testing.T) {
	t.Parallel()
	a := newAlcove(t)
	addShare(t, a)
	name := backUp(t, a)
	a.Exec(`UPDATE backup_copies SET state = 'sending', verified_at = NULL WHERE destination_id IS NOT NULL`)
	apptest.Must(t, os.WriteFile(filepath.Join(a.Backups.Dir, "next.alcove-backup"+destination.Partial), nil, 0o600))
	const others = "copied.alcove-backup.1a2b" + destination.Partial // as another program names what it is copying in
	apptest.Must(t, os.WriteFile(filepath.Join(a.Backups.Dir, others), nil, 0o600))
	apptest.Must(t, a.Backups.Recover(t.Context()))
	apptest.Equal(t, "the copies", states(listed(a.Client)[0]), []string{"verified", "failed"})
	holds(t, a.Backups.Dir, name, others)
}

func TestPassphraseThatCannotBeReadMakesNoPlainBackup(t *testing.T) {
	t.Parallel()
	a := newAlcove(t)
	a.Expect(http.StatusUnprocessableEntity, "PUT", "/api/v1/backup-passphrase", backups.BackupPassphrase{Passphrase: "short"})
	a.Expect(http.StatusNoContent, "PUT", "/api/v1/backup-passphrase", backups.BackupPassphrase{Passphrase: passphrase})
	a.Exec(`UPDATE backup_settings SET sealed_passphrase = 'of another machine'`)
	perform(t, a, backups.BackUpTask, tasks.Failed, "Set it again")
	apptest.Equal(t, "the backups", listed(a.Client), []backups.StoredBackup{})
	a.Expect(http.StatusNoContent, "DELETE", "/api/v1/backup-passphrase", nil)
	backUp(t, a)
}

func TestDestinationIsCheckedAndItsSecretStaysPut(t *testing.T) {
	t.Parallel()
	server, a := destinationtest.Start(t, destination.WebDAV), newAlcove(t)
	const all = "backup-destinations"
	change := func(address destination.Address, secret string) backups.BackupDestinationChange {
		return backups.BackupDestinationChange{Name: "Attic", Address: address, Secret: secret}
	}
	link := filepath.Join(t.TempDir(), "link")
	apptest.Must(t, os.Symlink(a.Media, link))
	arrivals := apptest.RealTempDir(t)
	a.Exec(`INSERT INTO import_folder (id, path, created_at) VALUES (1, ?, '2001-01-01T00:00:00.000Z')`, arrivals)
	for path, words := range map[string]string{arrivals: "looks after", a.Media: "looks after", link: "looks after", a.DataDir: "another drive", link + "s": "does not exist"} {
		a.Refused(http.StatusUnprocessableEntity, words, "POST", all, change(destination.Address{Kind: destination.Folder, Path: path}, ""))
	}
	a.Refused(http.StatusBadGateway, "did not accept", "POST", all, change(server.Address, "wrong"))
	apptest.Equal(t, "how many were added", len(apptest.Items[backups.BackupDestination](a.Client, all)), 0)

	one := all + "/" + addDestination(a, server.Address).String()
	a.Refused(http.StatusConflict, "already", "POST", all, change(server.Address, destinationtest.Secret))
	a.Expect(http.StatusNoContent, "PUT", "/api/v1/"+one, change(server.Address, ""))
	a.Expect(http.StatusNoContent, "POST", "/api/v1/"+one+"/test", nil)
	elsewhere := server.Address
	elsewhere.URL += "/elsewhere"
	a.Refused(http.StatusUnprocessableEntity, "Give the password", "PUT", one, change(elsewhere, ""))

	name := backUp(t, a)
	stored := a.Expect(http.StatusOK, "GET", "/api/v1/"+all, nil) + a.Strings(`SELECT sealed_secret FROM backup_destinations`)[0]
	apptest.Equal(t, "whether the secret shows", strings.Contains(stored, destinationtest.Secret), false)

	off := change(server.Address, "")
	off.Enabled = new(false)
	a.Expect(http.StatusNoContent, "PUT", "/api/v1/"+one, off)
	backUp(t, a)
	a.Expect(http.StatusNoContent, "DELETE", "/api/v1/"+one, nil)
	holds(t, server.Dir, name)
}

func TestWhatGivesBackupsAwayNeedsAnAdministratorWhoHasJustConfirmed(t *testing.T) {
	t.Parallel()
	a := newAlcove(t)
	name := backUp(t, a)
	member, owner := a.Member("Kit"), a.SignIn(a.Profile)
	lesser, head := a.WithKey(a.Client, access.Curator), a.Member("Wren")
	a.Exec(`UPDATE profiles SET is_household_admin = 1 WHERE id = ?`, head.Profile)
	a.Exec(`UPDATE auth_sessions SET authenticated_at = '2001-01-01T00:00:00.000Z'`)
	for route, body := range map[string]any{
		"GET /stream/backups/" + name:      nil,
		"DELETE /api/v1/backups/" + name:   nil,
		"POST /api/v1/restores":            backups.RestoreRequest{Name: name},
		"PUT /api/v1/backup-passphrase":    backups.BackupPassphrase{Passphrase: passphrase},
		"DELETE /api/v1/backup-passphrase": nil,
		"PUT /api/v1/backup-schedule":      backups.BackupSchedule{Frequency: "off", Time: "02:00", Keep: 1},
		"POST /api/v1/backup-destinations": backups.BackupDestinationChange{Name: "Attic", Address: destination.Address{Kind: destination.Folder, Path: t.TempDir()}},
	} {
		method, path, _ := strings.Cut(route, " ")
		for _, c := range []*apptest.Client{member, lesser, head} {
			c.Refused(http.StatusForbidden, "Only an administrator", method, path, body)
		}
		owner.Refused(http.StatusForbidden, "needs:confirmation", method, path, body)
	}
}
