package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/feature/vault"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
)

// drainFor is how long replies under way get to finish. A film never would.
const drainFor = 2 * time.Second

// Listen takes an address for Serve, or says in a sentence why it cannot.
func Listen(address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	switch {
	case err == nil:
		return listener, nil
	case errors.Is(err, syscall.EADDRINUSE) || strings.Contains(err.Error(), "Only one usage"): // as Windows puts it
		return nil, fmt.Errorf("the address %s is in use by another program; choose another with --listen", address)
	default:
		return nil, fmt.Errorf("cannot listen on %s: %w", address, problem.Cause(err))
	}
}

// Serve answers requests, works jobs and keeps the folders current until ctx ends.
func (a *App) Serve(ctx context.Context, listener net.Listener, watching scan.Watching) error {
	group, ctx := errgroup.WithContext(ctx)
	handler, err := a.Handler(ctx.Done())
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 20 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(a.Log.Handler(), slog.LevelWarn),
	}
	a.queue.Every(24*time.Hour, tidyUpJob{})
	a.queue.Every(time.Hour, vault.LookupJob{})

	group.Go(func() error { return a.Store.RunCheckpoints(ctx, a.Log) })
	group.Go(func() error { return a.queue.Run(ctx) })
	group.Go(func() error { return a.Scanner.Watch(ctx, watching) })
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainFor)
		defer cancel()
		if server.Shutdown(draining) != nil {
			return server.Close()
		}
		return nil
	})
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// tidyUpJob forgets what has run out.
type tidyUpJob struct{}

func (tidyUpJob) Kind() string    { return "tidy_up" }
func (tidyUpJob) Lane() jobs.Lane { return jobs.Background }

func (a *App) tidyUp(ctx context.Context, _ tidyUpJob) error {
	err := a.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		events.Prune(tx)
		access.PruneSessions(tx)
		signin.Prune(tx)
		provider.Prune(tx)
		story.Prune(tx)
		vault.Prune(tx)
		return nil
	})
	return errors.Join(err, a.pictures.Prune(ctx))
}
