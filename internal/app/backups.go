package app

import (
	"context"
	"errors"
	"net"
	"path/filepath"
	"time"

	"github.com/alcove-library/alcove/internal/feature/backups"
	"github.com/alcove-library/alcove/internal/feature/signin"
)

func (a *App) wireSafekeeping() {
	a.Backups = backups.New(backups.Config{
		Store: a.Store, Engine: a.Backup, Tasks: a.Tasks, Key: a.key, Log: a.Log, CheckSetupCode: signin.CheckSetupCode,
		Dir: filepath.Join(a.DataDir, "backups"), DataDir: a.DataDir, ViewRoot: a.View.Root.Path,
	})
}

// Reopening opens Alcove for as long as serve runs, and again each time that it ends because a backup was restored.
func Reopening(ctx context.Context, config Config, serve func(a *App, reopened bool) error) error {
	a, err := Open(ctx, config)
	for reopened := false; err == nil; reopened = true {
		ended := serve(a, reopened)
		closing := a.Close()
		restored, isRestored := errors.AsType[*backups.Restored](ended)
		if !isRestored {
			return errors.Join(ended, closing)
		}
		if closing != nil { // the store may be damaged, which is a reason to restore
			a.Log.Warn("the replaced store did not close cleanly", "error", closing)
		}
		a, err = reopen(ctx, a.Config, restored)
	}
	return err
}

// reopen goes back to the old store if the restored one will not open, since nobody may be at the console.
func reopen(ctx context.Context, config Config, restored *backups.Restored) (*App, error) {
	config.Reset = false // it would answer such a store with an empty one
	goBack := config.BackupSite().WayBack()
	a, err := Open(ctx, config)
	if err != nil && ctx.Err() == nil {
		config.Log.Error("the restored store would not open, so the old one is put back", "error", err)
		if failure := goBack(ctx); failure != nil {
			return nil, errors.Join(err, failure)
		}
		restored.Undone()
		a, err = Open(ctx, config)
	}
	if err != nil {
		return nil, err
	}
	if err := a.Backups.Resume(ctx, restored); err != nil {
		a.Log.Warn("the restored store could not be told of later backups", "error", err)
	}
	return a, nil
}

// lent is a listener that outlives the server which closes it. Callers wait in its queue for the next one, and no other program can take the port.
type lent struct{ *net.TCPListener }

func lend(listener net.Listener) net.Listener {
	tcp, ok := listener.(*net.TCPListener)
	if !ok || tcp.SetDeadline(time.Time{}) != nil {
		return listener
	}
	return lent{tcp}
}

// Close ends a wait in Accept.
func (l lent) Close() error { return l.SetDeadline(time.Unix(1, 0)) }
