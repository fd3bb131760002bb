package backups

import (
	"cmp"
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	passphraseSealedAs = "backup_settings.sealed_passphrase"
	ensureSettings     = `INSERT OR IGNORE INTO backup_settings (id) VALUES (1)`
)

// BackupSchedule says when backups are made, and how many stay.
type BackupSchedule struct {
	Frequency string `json:"frequency" enum:"off,daily,weekly"`
	Weekday   int    `json:"weekday" minimum:"0" maximum:"6" required:"false" doc:"For weekly; 0 is Sunday."`
	Time      string `json:"time" pattern:"^([01][0-9]|2[0-3]):[0-5][0-9]$" patternDescription:"a time such as 02:00" doc:"By the server's clock."`
	Keep      int    `json:"keep" minimum:"1" maximum:"1000" doc:"How many good copies stay in each place."`
}

type settings struct {
	BackupSchedule
	sealedPassphrase    string
	passphraseChangedAt time.Time
}

func loadSettings(read db.Reader) (settings, error) {
	s := settings{BackupSchedule: BackupSchedule{Frequency: "off", Time: "02:00", Keep: 10}}
	_, err := read.Query(`SELECT frequency, weekday, time_of_day, keep_count, sealed_passphrase, passphrase_changed_at FROM backup_settings`).
		Find(&s.Frequency, &s.Weekday, &s.Time, &s.Keep, &s.sealedPassphrase, &s.passphraseChangedAt)
	return s, err
}

func backupSchedule(read db.Reader) (tasks.Schedule, error) {
	s, err := loadSettings(read)
	at, failure := time.Parse("15:04", s.Time)
	switch err = cmp.Or(err, failure); {
	case err != nil, s.Frequency == "off":
		return tasks.Schedule{}, err
	case s.Frequency == "weekly":
		return tasks.Weekly(time.Weekday(s.Weekday), at.Hour(), at.Minute()), nil
	}
	return tasks.Daily(at.Hour(), at.Minute()), nil
}

// passphrase is empty if there is none. One that cannot be read is an error, so that nothing goes out unencrypted by mistake.
func (b *Backups) passphrase(s settings) (string, error) {
	if s.sealedPassphrase == "" {
		return "", nil
	}
	passphrase, err := b.Key.Open(passphraseSealedAs, s.sealedPassphrase)
	if err != nil {
		return "", problem.Conflict("The passphrase for backups was stored on another machine. Set it again.")
	}
	return string(passphrase), nil
}

// BackupSettings never holds the passphrase.
type BackupSettings struct {
	Schedule      BackupSchedule      `json:"schedule"`
	HasPassphrase bool                `json:"has_passphrase"`
	Folder        string              `json:"folder" doc:"Where the server keeps its own copies."`
	Backup        tasks.ScheduledTask `json:"backup"`
	Trial         tasks.ScheduledTask `json:"trial"`
}

func (b *Backups) getSettings(ctx context.Context, call *access.Call, _ *struct{}) (BackupSettings, error) {
	s, err := loadSettings(call.Read(ctx))
	reply := BackupSettings{Schedule: s.BackupSchedule, HasPassphrase: s.sealedPassphrase != "", Folder: b.Dir}
	all, failure := b.Tasks.List(call.Read(ctx), time.Now())
	for _, task := range all {
		switch task.Key {
		case BackUpTask:
			reply.Backup = task
		case TrialTask:
			reply.Trial = task
		}
	}
	return reply, cmp.Or(err, failure)
}

func setSchedule(ctx context.Context, call *access.Call, in *struct{ Body BackupSchedule }) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		former, err := loadSettings(tx)
		if err == nil && in.Body.Keep < former.Keep { // which deletes backups
			err = call.RequireProof()
		}
		if err != nil {
			return err
		}
		tx.Exec(ensureSettings)
		tx.Exec(`UPDATE backup_settings SET frequency = ?, weekday = ?, time_of_day = ?, keep_count = ?`,
			in.Body.Frequency, in.Body.Weekday, in.Body.Time, in.Body.Keep)
		return nil
	})
}

// BackupPassphrase encrypts backups.
type BackupPassphrase struct {
	Passphrase string `json:"passphrase" minLength:"12" maxLength:"1024"`
}

func (b *Backups) setPassphrase(ctx context.Context, call *access.Call, in *struct{ Body BackupPassphrase }) error {
	return storePassphrase(ctx, call, b.Key.Seal(passphraseSealedAs, []byte(in.Body.Passphrase)))
}

func removePassphrase(ctx context.Context, call *access.Call, _ *struct{}) error {
	return storePassphrase(ctx, call, "")
}

func storePassphrase(ctx context.Context, call *access.Call, sealed string) error {
	return sensitive(ctx, call, func(tx *db.Tx) {
		tx.Exec(ensureSettings)
		tx.Exec(`UPDATE backup_settings SET sealed_passphrase = ?, passphrase_changed_at = ?`, db.OrNull(sealed), tx.Now)
	})
}
