package backup

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// A restore is a folder beside the store, whose name says how far it has come. Each change of name is
// atomic: until it is called begunDir the old store stands, and from then on whoever comes next finishes it.
const (
	scratchPrefix = "restore-draft-"
	readyDir      = "restore-ready"
	begunDir      = "restore-begun"

	draftStore = "library.db"
	draftKey   = "machine.key"
)

func (s Site) scratch() (string, error) {
	if err := os.MkdirAll(filepath.Dir(s.StorePath), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(filepath.Dir(s.StorePath), scratchPrefix)
}

func (s Site) step(name string) error {
	if s.OnStep == nil {
		return nil
	}
	return s.OnStep(name)
}

// Discard deletes the draft, unless it has been committed.
func (d *Draft) Discard() error { return os.RemoveAll(d.dir) }

// Commit has the draft replace the store when a server or a scan next opens it.
func (d *Draft) Commit() error {
	if err := errors.Join(syncPath(filepath.Join(d.dir, draftStore)), d.site.Cancel()); err != nil {
		return err
	}
	return d.site.rename(d.dir, d.site.beside(readyDir), "committed")
}

// Pending reports whether a draft has been committed, and waits for the next start.
func (s Site) Pending() bool { return exists(s.beside(readyDir)) }

// Cancel withdraws such a draft.
func (s Site) Cancel() error {
	if !s.Pending() {
		return nil
	}
	// Half of it, left under that name, would be taken for a whole one.
	doomed := s.beside(scratchPrefix + db.NewID().String())
	if err := s.rename(s.beside(readyDir), doomed, "withdrawn"); err != nil {
		return err
	}
	return os.RemoveAll(doomed)
}

// Finish must come before the store is opened. It completes a replacement that was interrupted and,
// for a caller that will hold the store exclusively, makes one that is pending and clears away abandoned drafts.
func (s Site) Finish(ctx context.Context, exclusive bool) error {
	entries, _ := os.ReadDir(filepath.Dir(s.StorePath)) // a new data folder has none
	var drafts []string
	for _, entry := range entries {
		if matches, _ := filepath.Match(scratchPrefix+"*", entry.Name()); matches {
			drafts = append(drafts, s.beside(entry.Name()))
		}
	}
	if !exists(s.beside(begunDir)) && (!exclusive || (!s.Pending() && len(drafts) == 0)) {
		return nil
	}
	lock, err := db.Lock(ctx, s.StorePath)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := s.replace(); err != nil || !exclusive {
		return err
	}
	for _, draft := range drafts {
		_ = os.RemoveAll(draft) // it is only litter
	}
	return s.begin()
}

// Replace is the whole of a restore, for a store that is not in use.
func (s Site) Replace(ctx context.Context, prepare func() (*Draft, error)) (Outcome, error) {
	lock, err := db.Lock(ctx, s.StorePath)
	if err != nil {
		return Outcome{}, err
	}
	defer lock.Close()
	if err := s.replace(); err != nil {
		return Outcome{}, err
	}
	draft, err := prepare()
	if err != nil {
		return Outcome{}, err
	}
	if err := draft.Commit(); err != nil {
		return Outcome{}, errors.Join(err, draft.Discard())
	}
	return draft.Outcome, s.begin()
}

func (s Site) begin() error {
	if !s.Pending() {
		return nil
	}
	if err := s.rename(s.beside(readyDir), s.beside(begunDir), "begun"); err != nil {
		return err
	}
	return s.replace()
}

// replace can be stopped anywhere, and run again.
func (s Site) replace() error {
	dir := s.beside(begunDir)
	// The draft's own time names what is set aside, so that it is the same at every attempt.
	draft, err := os.Stat(filepath.Join(dir, draftStore))
	if errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(dir)
	} else if err != nil {
		return err
	}
	if err := db.SetAside(s.StorePath, draft.ModTime()); err != nil {
		return err
	}
	if err := s.step("store set aside"); err != nil {
		return err
	}
	if err := s.replaceKey(filepath.Join(dir, draftKey), db.AsideName(s.KeyPath, draft.ModTime())); err != nil {
		return err
	}
	if err := s.rename(filepath.Join(dir, draftStore), s.StorePath, "store in place"); err != nil {
		return err
	}
	return os.RemoveAll(dir)
}

// replaceKey keeps the old key, without which the store that was set aside would lose its secrets.
func (s Site) replaceKey(from, aside string) error {
	key, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if present, _ := os.ReadFile(s.KeyPath); bytes.Equal(present, key) { // one that cannot be read differs
		return nil
	} else if exists(s.KeyPath) {
		if err := s.rename(s.KeyPath, aside, "key set aside"); err != nil {
			return err
		}
	}
	if err := secrets.StoreMachineKey(s.KeyPath, key); err != nil {
		return err
	}
	return s.step("key in place")
}

func (s Site) rename(from, to, step string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	_ = syncPath(filepath.Dir(to)) // not every system can sync a folder
	return s.step(step)
}

func syncPath(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0) // Windows syncs only what is open for writing
	if err != nil {
		if file, err = os.Open(path); err != nil {
			return err
		}
	}
	return errors.Join(file.Sync(), file.Close())
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
