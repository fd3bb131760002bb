package backups

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/core/tasks"
)

// tryRestoring proves that each place's newest copy is still whole, and that the newest backup makes a sound store.
func (b *Backups) tryRestoring(ctx context.Context) (tasks.Result, error) {
	read := b.Store.Read(ctx)
	s, err := loadSettings(read)
	others, failure := enabledDestinations(read)
	good, fault := records(read, `state = ?`, verified)
	if err = cmp.Or(err, failure, fault); err != nil {
		return tasks.Result{}, err
	}
	var faults []string
	var newest record
	for _, d := range append(others, here()) {
		for _, r := range good {
			if r.at != d.ID || b.isDeletedHere(r) {
				continue
			}
			if err := b.reread(ctx, r, io.Discard); err != nil {
				faults = append(faults, fmt.Sprintf("The newest backup at “%s” cannot be relied on. %s", d.Name, b.sentence(ctx, err)))
			} else if r.createdAt.After(newest.createdAt) {
				newest = r
			}
			break
		}
	}
	result := tasks.Result{Message: "The backup of " + newest.createdAt.Local().Format("2 January 2006") + " restored whole."}
	if newest.Name == "" {
		result = tasks.Skip("There is no backup to try yet.")
	} else if err := b.restoreAndDiscard(ctx, newest, s); errors.Is(err, backup.ErrPassphrase) && newest.createdAt.Before(s.passphraseChangedAt) {
		result = tasks.Skip("The newest backup is whole, but has another passphrase. Back up again to try one.")
	} else if err != nil {
		faults = append(faults, "The newest backup could not be restored. "+b.sentence(ctx, err))
	}
	if len(faults) > 0 {
		return tasks.Result{}, b.alert(ctx, TrialTask, faults)
	}
	return result, nil
}

func (b *Backups) restoreAndDiscard(ctx context.Context, r record, s settings) (err error) {
	options := backup.Options{Name: r.Name}
	if r.encrypted {
		if options.Passphrase, err = b.passphrase(s); err != nil {
			return err
		}
	}
	file, err := b.open(ctx, r.Name)
	if err != nil {
		return err
	}
	defer file.Close()
	draft, err := b.Engine.Prepare(ctx, file, options)
	if err != nil {
		return err
	}
	return draft.Discard()
}
