package backups

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/alcove-library/alcove/internal/feature/backups/destination"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/resumable"
)

// The states of a copy. Only a verified one counts as good.
const (
	sending  = "sending"
	verified = "verified"
	failed   = "failed"
	// found is a file in the data folder of which there is no record: one that was uploaded, or put there.
	found = "found"
)

// record is a row of backup_copies.
type record struct {
	id db.ID
	// at is zero for the data folder.
	at db.ID
	destination.File
	encrypted             bool
	state, lastError      string
	createdAt, verifiedAt time.Time
}

// records returns those that meet a condition, the newest backup's first, and of those the data folder's.
func records(read db.Reader, condition string, args ...any) ([]record, error) {
	return db.Collect(read.Query(`
		SELECT id, destination_id, remote_name, size_bytes, sha256, encrypted, state, last_error, created_at, verified_at
		FROM backup_copies WHERE `+condition+` ORDER BY created_at DESC, remote_name DESC, destination_id`, args...),
		func(r *record) []any {
			return []any{&r.id, &r.at, &r.Name, &r.Size, &r.SHA256, &r.encrypted, &r.state, &r.lastError, &r.createdAt, &r.verifiedAt}
		})
}

// save does nothing for a destination that has been removed meanwhile.
func (r record) save(tx *db.Tx) {
	tx.Exec(`DELETE FROM backup_copies WHERE destination_id IS ? AND remote_name = ?`, r.at, r.Name)
	tx.Exec(`
		INSERT INTO backup_copies SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10
		WHERE ?2 IS NULL OR ?2 IN (SELECT id FROM backup_destinations)`,
		r.id, r.at, r.Name, r.Size, r.SHA256, r.encrypted, r.state, r.verifiedAt, db.OrNull(r.lastError), r.createdAt)
}

// note stores a record, even as the server stops.
func (b *Backups) note(ctx context.Context, r record) error {
	return b.Store.Write(context.WithoutCancel(ctx), "", func(tx *db.Tx) error {
		r.save(tx)
		return nil
	})
}

// settle records what reading a copy back came to, and returns that.
func (b *Backups) settle(ctx context.Context, r record, outcome error) error {
	r.state, r.lastError, r.verifiedAt = verified, "", time.Now()
	if outcome != nil {
		r.state, r.lastError, r.verifiedAt = failed, b.sentence(ctx, outcome), time.Time{}
	}
	return errors.Join(outcome, b.note(ctx, r))
}

const stopped = "Alcove stopped before this copy had been read back."

// sentence is what an administrator is told of an error.
func (b *Backups) sentence(ctx context.Context, err error) string {
	refusal, isForPeople := errors.AsType[*problem.Problem](err)
	switch {
	case ctx.Err() != nil:
		return stopped
	case isForPeople:
		return refusal.Sentence
	case resumable.IsDiskFull(err):
		return "The data folder's disk is full."
	}
	b.Log.Error("a backup or restore failed", "error", err)
	return "Something went wrong. The server's log says what."
}

// reread fetches a good copy again. One that is damaged or gone stops counting as good; one that is only out of reach does not.
func (b *Backups) reread(ctx context.Context, r record, to io.Writer) error {
	place, err := b.placeOf(ctx, r)
	if err == nil {
		err = place.Fetch(ctx, r.File, to)
	}
	if err == nil || errors.Is(err, destination.ErrDamaged) || errors.Is(err, destination.ErrGone) {
		return b.settle(ctx, r, err)
	}
	return err
}

func (b *Backups) placeOf(ctx context.Context, r record) (destination.Place, error) {
	d, err := destinationByID(b.Store.Read(ctx), r.at)
	if err != nil {
		return destination.Place{}, err
	}
	return b.reach(ctx, d)
}

// discard deletes a copy, and then its record.
func (b *Backups) discard(ctx context.Context, r record) error {
	place, err := b.placeOf(ctx, r)
	if err == nil {
		err = place.Remove(ctx, r.Name)
	}
	if err != nil {
		return err
	}
	return b.Store.Write(ctx, "", func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM backup_copies WHERE id = ?`, r.id)
		return nil
	})
}

// prune is the whole of retention: a copy goes only when its own place has keep good ones that are newer.
// newest has just been verified, and stays whatever the clock said of the others.
func (b *Backups) prune(ctx context.Context, newest record, keep int) error {
	older, err := records(b.Store.Read(ctx), `destination_id IS ? AND remote_name <> ?`, newest.at, newest.Name)
	good := 1
	for _, r := range older {
		switch {
		case err != nil:
		case good >= keep:
			err = b.discard(ctx, r)
		case r.state == verified && !b.isDeletedHere(r):
			good++
		}
	}
	return err
}

// isDeletedHere is true of the data folder's good copy once its file is not there, as after a move to another machine.
func (b *Backups) isDeletedHere(r record) bool {
	if !r.at.IsZero() || r.state != verified {
		return false
	}
	_, err := os.Stat(filepath.Join(b.Dir, r.Name))
	return errors.Is(err, os.ErrNotExist)
}

// open returns a backup that is as it was made. If the data folder's copy is not, a destination's takes its place.
func (b *Backups) open(ctx context.Context, name string) (*os.File, error) {
	if !isBackupName(name) {
		return nil, problem.ErrNotFound
	}
	b.fetching.Lock()
	defer b.fetching.Unlock()
	path := filepath.Join(b.Dir, name)
	// The data folder's is checked whatever its state, so that it is not taken for a file of which there is no record.
	candidates, err := records(b.Store.Read(ctx), `remote_name = ? AND (state = ? OR destination_id IS NULL)`, name, verified)
	// A file that was put here by hand needs no destination, whose password may be on another machine. It stays off the record.
	if len(candidates) > 0 && !candidates[0].at.IsZero() && destination.Own(b.Dir).Fetch(ctx, candidates[0].File, io.Discard) == nil {
		candidates = nil
	}
	for _, r := range candidates {
		if r.at.IsZero() {
			err = b.reread(ctx, r, io.Discard)
		} else if err = b.writeHere(name, func(to io.Writer) error { return b.reread(ctx, r, to) }); err == nil {
			r.id, r.at = db.NewID(), db.ID{}
			err = b.settle(ctx, r, nil)
		}
		if err == nil {
			break
		}
	}
	if err != nil {
		return nil, problem.Conflict("No good copy of that backup could be read. %s", b.sentence(ctx, err))
	}
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, problem.ErrNotFound
	}
	return file, err
}

func (b *Backups) writeHere(name string, write func(io.Writer) error) error {
	if err := os.MkdirAll(b.Dir, 0o700); err != nil {
		return err
	}
	return destination.WriteFile(filepath.Join(b.Dir, name), write)
}

// Recover settles what a stop left unfinished. It is for a process that holds the store's lock.
func (b *Backups) Recover(ctx context.Context) error {
	b.clearUnfinished(0)
	unfinished, err := records(b.Store.Read(ctx), `state = ?`, sending)
	for _, r := range unfinished {
		r.state, r.lastError = failed, stopped
		if failure := b.note(ctx, r); !db.IsFull(failure) { // no reason not to start
			err = errors.Join(err, failure)
		}
	}
	return err
}
