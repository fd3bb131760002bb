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
func Reopening(ctx context.Context, config Config, serve func(a *App, restored bool) error) error {
	var restored *backups.Restored
	for {
		a, err := Open(ctx, config)
		if err != nil {
			return err
		}
		if restored != nil {
			if err := a.Backups.Resume(ctx, restored); err != nil {
				a.Log.Warn("the restored store could not be told of later backups", "error", err)
			}
		}
		err = serve(a, restored != nil)
		closing := a.Close()
		if restored, _ = errors.AsType[*backups.Restored](err); restored == nil {
			return errors.Join(err, closing)
		}
		if closing != nil { // the store may be damaged, which is a reason to restore
			a.Log.Warn("the replaced store did not close cleanly", "error", closing)
		}
	}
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
