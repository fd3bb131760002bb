package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/align"
	"github.com/alcove-library/alcove/internal/feature/companion/textindex"
	"github.com/alcove-library/alcove/internal/feature/declutter"
	"github.com/alcove-library/alcove/internal/feature/ereader"
	"github.com/alcove-library/alcove/internal/feature/family"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/feature/upkeep"
	"github.com/alcove-library/alcove/internal/feature/vault"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	// drainFor is how long replies under way get to finish. A film never would.
	drainFor = 2 * time.Second
	// unwindFor is how long those that were then cut off get to end ffmpeg, or to finish moving a file, before the store closes.
	unwindFor = 5 * time.Second
)

// Ports are where a server answers.
type Ports struct {
	Main net.Listener
	// Proxy is the one on which everything is remote. It may be nil.
	Proxy net.Listener
}

// Listen takes the addresses for Serve, or says in a sentence why it cannot. proxyAddress may be empty.
func Listen(address, proxyAddress string) (ports Ports, err error) {
	if ports.Main, err = takePort(address, "--listen"); err != nil || proxyAddress == "" {
		return ports, err
	}
	if ports.Proxy, err = takePort(proxyAddress, "--proxy-listen"); err != nil {
		ports.Close()
	}
	return ports, err
}

// Close gives the addresses up. Serve does not, so that it can be called again.
func (p Ports) Close() {
	for _, listener := range []net.Listener{p.Main, p.Proxy} {
		if listener != nil {
			listener.Close()
		}
	}
}

func takePort(address, flag string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	switch {
	case err == nil:
		return listener, nil
	case errors.Is(err, syscall.EADDRINUSE) || strings.Contains(err.Error(), "Only one usage"): // as Windows puts it
		return nil, fmt.Errorf("the address %s is in use; choose another with %s", address, flag)
	default:
		return nil, fmt.Errorf("cannot listen on %s: %w", address, problem.Cause(err))
	}
}

// Serve answers requests, works jobs and keeps the folders current until ctx ends.
func (a *App) Serve(ctx context.Context, ports Ports, watching scan.Watching) error {
	group, ctx := errgroup.WithContext(ctx)
	handler, err := a.Handler(ctx.Done())
	if err != nil {
		return err
	}
	a.Store.LookForRoom()
	if err := a.Store.WriteBehind(ctx, func(tx *db.Tx) error { return errors.Join(tasks.Recover(tx), a.Upkeep.Started(tx)) }); err != nil {
		return err
	}
	var answering underWay
	handler = answering.counting(handler)
	if err := a.Backups.Recover(ctx); err != nil {
		return err
	}
	a.queue.Every(time.Hour, textindex.SweepJob{})
	a.queue.Every(time.Hour, family.TransferJob{})
	a.queue.Every(time.Hour, declutter.TidyJob{})
	a.queue.Every(24*time.Hour, ereader.DigestJob{})
	a.queue.Every(time.Hour, align.Job{})
	a.queue.Every(time.Hour, vault.LookupJob{})
	a.queue.Every(2*time.Minute, view.ReadJob{})

	group.Go(func() error { return a.Store.RunCheckpoints(ctx, a.Log) })
	group.Go(func() error { return a.queue.Run(ctx) })
	group.Go(func() error { return a.Tasks.Run(ctx) })
	group.Go(func() error { return a.Upkeep.Run(ctx) })
	group.Go(func() error { return a.Scanner.Watch(ctx, watching) })
	group.Go(func() error { return a.Importer.Watch(ctx) })
	group.Go(func() error { return a.Intake.Run(ctx) })
	group.Go(func() error { return a.Backup.Run(ctx) })
	group.Go(func() error { return a.PluginServices.Run(ctx) })
	group.Go(func() error { a.Workers.Run(ctx); return nil })
	a.runIntegrations(ctx, group)
	group.Go(func() error { return a.Backups.Run(ctx) })
	a.answer(ctx, group, ports.Main, handler)
	if ports.Proxy != nil {
		a.answer(ctx, group, ports.Proxy, httpx.OnProxyPort(handler))
	}
	err = group.Wait()
	if answering.wait(unwindFor); err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	if err := a.Store.WriteBehind(context.WithoutCancel(ctx), upkeep.Stopped); !db.IsFull(err) {
		return err
	}
	return nil
}

// underWay counts the requests that are being answered.
type underWay struct{ count atomic.Int64 }

func (u *underWay) counting(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		u.count.Add(1)
		defer u.count.Add(-1)
		next.ServeHTTP(w, r)
	})
}

func (u *underWay) wait(atMost time.Duration) {
	for began := time.Now(); u.count.Load() > 0 && time.Since(began) < atMost; {
		time.Sleep(10 * time.Millisecond)
	}
}

// answer has group serve one port until ctx ends.
func (a *App) answer(ctx context.Context, group *errgroup.Group, listener net.Listener, handler http.Handler) {
	listener = lend(listener)
	server := &http.Server{
		Handler: handler, TLSConfig: a.Gate.TLS(), ReadHeaderTimeout: 20 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(a.Log.Handler(), slog.LevelWarn),
	}
	group.Go(func() (err error) {
		if server.TLSConfig != nil {
			err = server.ServeTLS(listener, "", "")
		} else {
			err = server.Serve(listener)
		}
		if errors.Is(err, http.ErrServerClosed) {
			return nil
		}
		return err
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
}
