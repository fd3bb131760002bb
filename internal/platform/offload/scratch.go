package offload

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

// takeScratch makes a worker's own folder in parent, and deletes those of workers that were killed, whose locks are free.
func takeScratch(parent, id string) (dir string, release func(), err error) {
	const prefix, suffix = "alcove-worker-", ".lock"
	// What cannot be deleted now is tried again at the next start.
	discard := func(lock *flock.Flock) {
		err := os.RemoveAll(strings.TrimSuffix(lock.Path(), suffix))
		if _ = lock.Unlock(); err == nil {
			_ = os.Remove(lock.Path())
		}
	}
	entries, _ := os.ReadDir(parent) // there is none before the first start
	for _, entry := range entries {
		// A lock is taken before its folder is made, so one with no folder may be of a worker that is starting.
		if path := filepath.Join(parent, entry.Name()); entry.IsDir() && strings.HasPrefix(entry.Name(), prefix) {
			lock := flock.New(path+suffix, flock.SetFlag(os.O_RDONLY))
			if free, _ := lock.TryLock(); free {
				discard(lock)
			}
		}
	}
	dir = filepath.Join(parent, prefix+id)
	own := flock.New(dir + suffix)
	if err = os.MkdirAll(parent, 0o700); err == nil {
		err = own.Lock()
	}
	if err == nil {
		err = os.Mkdir(dir, 0o700)
	}
	if err != nil {
		return "", nil, fmt.Errorf("the folder %s cannot be written (%w); choose another with --scratch", parent, problem.Cause(err))
	}
	return dir, func() { discard(own) }, nil
}
