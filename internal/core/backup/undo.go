package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// WayBack is asked for while a draft is Pending. What it returns withdraws that draft or, if it has
// replaced the store by then, has the old store and key replace it in turn, by the same steps.
func (s Site) WayBack() func(context.Context) error {
	draft, unknown := os.Stat(filepath.Join(s.beside(readyDir), draftStore))
	return func(ctx context.Context) error {
		if unknown != nil {
			return unknown
		}
		lock, err := db.Lock(ctx, s.StorePath)
		if err != nil {
			return err
		}
		defer lock.Close()
		if s.Pending() {
			return s.Cancel()
		} else if err := s.replace(); err != nil {
			return err
		}
		old, ready := db.AsideName(s.StorePath, draft.ModTime()), s.beside(readyDir)
		if log, err := os.Stat(old + "-wal"); err == nil && log.Size() > 0 {
			return fmt.Errorf("the old store is %s, and must be moved back together with its -wal file", old)
		}
		// Until the store is in it, the folder replaces nothing.
		if err := os.Mkdir(ready, 0o700); err != nil {
			return err
		}
		key, err := os.ReadFile(db.AsideName(s.KeyPath, draft.ModTime()))
		if err == nil {
			err = secrets.StoreMachineKey(filepath.Join(ready, draftKey), key)
		}
		if err != nil && !errors.Is(err, os.ErrNotExist) { // the backup may have brought no other key
			return err
		}
		return s.rename(old, filepath.Join(ready, draftStore), "old store ready")
	}
}
