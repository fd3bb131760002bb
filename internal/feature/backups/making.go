package backups

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/activity"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/feature/backups/destination"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// backUp makes a backup and sends it everywhere. One destination's failure costs the others nothing.
func (b *Backups) backUp(ctx context.Context) (tasks.Result, error) {
	s, err := loadSettings(b.Store.Read(ctx))
	others, failure := enabledDestinations(b.Store.Read(ctx))
	if err = cmp.Or(err, failure); err != nil {
		return tasks.Result{}, err
	}
	made, err := b.makeHere(ctx, s)
	if err != nil {
		return tasks.Result{}, b.alert(ctx, BackUpTask, []string{"No backup could be made. " + b.sentence(ctx, err)})
	}
	var faults []string
	good := 0
	for _, d := range append(others, here()) {
		sent := made
		if !d.ID.IsZero() {
			sent.id, sent.at = db.NewID(), d.ID
			if err := b.send(ctx, d, sent); err != nil {
				faults = append(faults, fmt.Sprintf("The backup did not reach “%s”. %s", d.Name, b.sentence(ctx, err)))
				continue
			}
		}
		good++
		if err := b.prune(ctx, sent, s.Keep); err != nil {
			faults = append(faults, fmt.Sprintf("Old backups could not be removed from “%s”. %s", d.Name, b.sentence(ctx, err)))
		}
	}
	result := tasks.Result{Items: good, Message: "The backup is on this server, and was read back."}
	if len(faults) > 0 {
		return result, b.alert(ctx, BackUpTask, faults)
	}
	if good > 1 {
		result.Message = fmt.Sprintf("The backup is in %d places, and each copy was read back.", good)
	}
	return result, b.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		activity.Record(tx, activity.Entry{Action: "BackupMade", Category: activity.System, Headline: "Backed up", Detail: result.Message})
		return notify.Raise(tx, notify.Message{Event: notify.BackupCompleted, Body: result.Message})
	})
}

// makeHere writes the data folder's copy, and reads it back.
func (b *Backups) makeHere(ctx context.Context, s settings) (made record, err error) {
	passphrase, err := b.passphrase(s)
	if err != nil {
		return made, err
	}
	made = record{id: db.NewID(), createdAt: time.Now(), encrypted: passphrase != "", state: sending}
	made.Name = newName(backupWord, made.createdAt)
	err = b.writeHere(made.Name, func(to io.Writer) error {
		digest := sha256.New()
		if _, err := b.Engine.Write(ctx, io.MultiWriter(to, digest, counter{&made.Size}), passphrase); err != nil {
			return err
		}
		made.SHA256 = hex.EncodeToString(digest.Sum(nil))
		return b.note(ctx, made)
	})
	if made.SHA256 == "" {
		return made, err
	}
	if err == nil {
		err = destination.Own(b.Dir).Fetch(ctx, made.File, io.Discard)
	}
	if err != nil {
		_ = os.Remove(filepath.Join(b.Dir, made.Name)) // retention tries again
	}
	return made, b.settle(ctx, made, err)
}

const (
	backupWord = "alcove"
	nameTime   = "-2006-01-02-150405-"
)

// newName ends in letters that keep apart two servers which share a destination.
func newName(word string, at time.Time) string {
	return word + at.UTC().Format(nameTime) + strings.ToLower(rand.Text()[:4]) + backup.Extension
}

type counter struct{ bytes *int64 }

func (c counter) Write(written []byte) (int, error) {
	*c.bytes += int64(len(written))
	return len(written), nil
}

func (b *Backups) send(ctx context.Context, d BackupDestination, r record) error {
	if err := cmp.Or(ctx.Err(), b.note(ctx, r)); err != nil {
		return err
	}
	content, err := os.Open(filepath.Join(b.Dir, r.Name))
	if err != nil {
		return b.settle(ctx, r, err)
	}
	defer content.Close()
	place, err := b.reach(ctx, d)
	if err == nil {
		err = place.Send(ctx, r.File, content)
	}
	return b.settle(ctx, r, err)
}

// alert tells the administrators of faults, and returns them as the task's failure, which raises the banner.
func (b *Backups) alert(ctx context.Context, task string, faults []string) error {
	if ctx.Err() != nil {
		return ctx.Err() // it runs again at the next start
	}
	told := strings.Join(faults, " ")
	return errors.Join(problem.New(http.StatusBadGateway, "%s", told), b.Store.Write(ctx, "", func(tx *db.Tx) error {
		return notify.Raise(tx, notify.Message{Event: notify.BackupFailed, About: task, Body: told})
	}))
}
