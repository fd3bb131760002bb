package scan

import (
	"sync"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// activity is what the watcher knows that scans and routes ask about. A nil one knows nothing.
type activity struct {
	settle  time.Duration
	mutex   sync.Mutex
	stirred map[string]time.Time
	polled  map[db.ID]bool
}

// unsettled reports whether something in the directory is still being written.
// The watcher asks for another scan when it has gone quiet.
func (a *activity) unsettled(dir string) bool {
	if a == nil {
		return false
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return time.Since(a.stirred[dir]) < a.settle
}

func (a *activity) isPolled(folder db.ID) bool {
	if a == nil {
		return false
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.polled[folder]
}

func (a *activity) stir(dir string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.stirred[dir] = time.Now()
}

// settled returns, and forgets, the directories that have gone quiet.
func (a *activity) settled() (dirs []string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for dir, last := range a.stirred {
		if time.Since(last) >= a.settle {
			dirs = append(dirs, dir)
			delete(a.stirred, dir)
		}
	}
	return dirs
}

func (a *activity) setPolled(folder db.ID, polled bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.polled[folder] = polled
}
