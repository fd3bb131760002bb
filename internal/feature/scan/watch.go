package scan

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Watching says how closely the folders are followed.
type Watching struct {
	// Settle is how long a directory must be quiet before it is read.
	Settle time.Duration
	// Poll is the time between scans of a folder that is offline or cannot be watched.
	Poll time.Duration
	// Rescan is the time between scans of everything, which catch what a network
	// share never announces. Zero turns them off.
	Rescan time.Duration
	// MaxWatches caps the directories watched; zero leaves that to the system.
	MaxWatches int
}

// watcher asks for scans when folders change.
type watcher struct {
	*Scanner
	Watching
	activity *activity
	// notify is nil if the system would not give us one.
	notify  *fsnotify.Watcher
	watches int
	// folders are the live ones, outermost first, as of the last look.
	folders []library.Folder
	watched map[db.ID]bool
}

var errWatchLimit = errors.New("the limit on watched folders was reached")

// Watch scans every folder, and then keeps them current until ctx ends.
func (s *Scanner) Watch(ctx context.Context, settings Watching) error {
	w := &watcher{Scanner: s, Watching: settings, watched: map[db.ID]bool{}, activity: &activity{
		settle: settings.Settle, stirred: map[string]time.Time{}, polled: map[db.ID]bool{},
	}}
	s.unsettled.Store(w.activity)
	defer s.unsettled.Store(nil)
	var changes <-chan fsnotify.Event
	var overflows <-chan error
	if notify, err := fsnotify.NewWatcher(); err == nil {
		defer notify.Close()
		w.notify, changes, overflows = notify, notify.Events, notify.Errors
	}
	var rescan <-chan time.Time
	if settings.Rescan > 0 {
		rescan = time.Tick(settings.Rescan)
	}
	look, poll := time.Tick(settings.Settle/2), time.Tick(settings.Poll)

	err := errors.Join(w.ask(ctx, nil), w.followFolders(ctx))
	for ctx.Err() == nil {
		if err != nil {
			s.log.Warn("could not ask for a scan", "error", err)
		}
		err = nil
		select {
		case <-ctx.Done():
		case change := <-changes:
			w.note(change)
		case <-overflows:
			err = w.ask(ctx, nil)
		case <-rescan:
			err = w.ask(ctx, nil)
		case <-look:
			err = errors.Join(w.followFolders(ctx), w.scanSettled(ctx))
		case <-poll:
			err = w.poll(ctx)
		}
	}
	return nil
}

// ask queues a scan of one folder, or of all if folder is nil. One of View's goes to View, where no administrator sees it run.
func (w *watcher) ask(ctx context.Context, folder *db.ID) error {
	if folder != nil && slices.ContainsFunc(w.folders, func(f library.Folder) bool { return f.ID == *folder && f.Kind.Personal() }) {
		return w.store.WriteBehind(ctx, func(tx *db.Tx) error { return w.indexView(ctx, tx) })
	}
	return w.Request(ctx, folder)
}

// followFolders starts watching the folders that have been added or have come back.
func (w *watcher) followFolders(ctx context.Context) error {
	all, err := library.Folders(w.store.Read(ctx))
	if err != nil {
		return err
	}
	sources, err := view.Sources(w.store.Read(ctx))
	if err != nil {
		return err
	}
	for _, source := range sources {
		if !source.Managed() || source.MadeByHand() { // only Alcove changes the others
			all = append(all, source.Folder())
		}
	}
	slices.SortStableFunc(all, func(a, b library.Folder) int { return strings.Compare(a.Path, b.Path) })
	w.folders = chosen(all, db.ID{})
	live := map[db.ID]bool{}
	for _, folder := range w.folders {
		live[folder.ID] = w.watched[folder.ID] && !folder.Offline
		if !live[folder.ID] && !folder.Offline && library.Present(folder.Path, false) {
			live[folder.ID] = true
			w.activity.setPolled(folder.ID, false)
			w.watchTree(folder, folder.Path)
			// It may have changed between its scan and now.
			err = errors.Join(err, w.ask(ctx, nil))
		}
	}
	w.watched = live
	return err
}

// watchTree watches a directory and all below it, or else has its folder polled.
func (w *watcher) watchTree(folder library.Folder, top string) {
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return nil // the scan reports what cannot be read
		case path != folder.Path && (library.IsLitter(entry.Name()) || path == w.dataDir || w.folderOf(path).Path != folder.Path):
			return fs.SkipDir
		case folder.Kind == library.Mixed && path != folder.Path && library.KindOfFolder(entry.Name()).Personal():
			return fs.SkipDir
		case w.notify == nil || (w.MaxWatches > 0 && w.watches >= w.MaxWatches):
			return errWatchLimit
		}
		w.watches++
		if err := w.notify.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
		return nil
	})
	if err != nil && !w.activity.isPolled(folder.ID) {
		w.activity.setPolled(folder.ID, true)
		if !folder.InVault && !folder.Kind.Personal() {
			w.log.Warn("a folder cannot be watched, so it will be polled; on Linux, raise fs.inotify.max_user_watches",
				"folder", folder.Path, "every", w.Poll, "cause", err)
		}
	}
}

// folderOf returns the innermost folder that holds path, or a zero one.
func (w *watcher) folderOf(path string) (innermost library.Folder) {
	for _, folder := range w.folders {
		if folder.Path == path || folder.Contains(path) {
			innermost = folder
		}
	}
	return innermost
}

func (w *watcher) note(change fsnotify.Event) {
	folder := w.folderOf(change.Name)
	name := filepath.Base(change.Name)
	if folder.ID.IsZero() || change.Name == w.dataDir || (library.IsLitter(name) && !strings.HasSuffix(name, "ignore") && name != ".nomedia") {
		return
	}
	if change.Name == folder.Path {
		w.activity.stir(folder.Path)
		delete(w.watched, folder.ID) // its watches may have gone with it
		return
	}
	w.activity.stir(filepath.Dir(change.Name))
	if info, err := os.Lstat(change.Name); change.Has(fsnotify.Create) && err == nil && info.IsDir() {
		w.watchTree(folder, change.Name)
		w.activity.stir(change.Name)
	}
}

func (w *watcher) scanSettled(ctx context.Context) error {
	due := map[db.ID]bool{}
	for _, dir := range w.activity.settled() {
		if folder := w.folderOf(dir); !folder.ID.IsZero() {
			due[folder.ID] = true
		}
	}
	// A move between folders is best seen by one scan of both.
	if len(due) > 1 {
		return w.ask(ctx, nil)
	}
	for folder := range due {
		return w.ask(ctx, &folder)
	}
	return nil
}

func (w *watcher) poll(ctx context.Context) error {
	if held, err := w.releasable(ctx); err != nil || len(held) > 0 {
		return errors.Join(err, w.ask(ctx, nil))
	}
	var standing []string
	if w.notify != nil {
		standing = w.notify.WatchList()
	}
	for _, folder := range w.folders {
		// Unmounting a drive takes its watches away without a word.
		polled := w.activity.isPolled(folder.ID)
		if !polled && !slices.Contains(standing, folder.Path) {
			delete(w.watched, folder.ID)
		}
		if polled || !w.watched[folder.ID] || !library.Present(folder.Path, true) {
			if err := w.ask(ctx, &folder.ID); err != nil {
				return err
			}
		}
	}
	return nil
}
