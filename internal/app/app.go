// Package app wires Alcove together, and is what its commands call.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/mail"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/core/placement"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/ai"
	"github.com/alcove-library/alcove/internal/feature/align"
	"github.com/alcove-library/alcove/internal/feature/backups"
	"github.com/alcove-library/alcove/internal/feature/bookmarks"
	"github.com/alcove-library/alcove/internal/feature/companion/textindex"
	"github.com/alcove-library/alcove/internal/feature/convert"
	"github.com/alcove-library/alcove/internal/feature/declutter"
	"github.com/alcove-library/alcove/internal/feature/ereader"
	"github.com/alcove-library/alcove/internal/feature/family"
	"github.com/alcove-library/alcove/internal/feature/identify"
	"github.com/alcove-library/alcove/internal/feature/importfolder"
	"github.com/alcove-library/alcove/internal/feature/intake"
	"github.com/alcove-library/alcove/internal/feature/listen"
	"github.com/alcove-library/alcove/internal/feature/merge"
	"github.com/alcove-library/alcove/internal/feature/movein"
	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/feature/notifications"
	"github.com/alcove-library/alcove/internal/feature/organize"
	"github.com/alcove-library/alcove/internal/feature/oversight"
	"github.com/alcove-library/alcove/internal/feature/personal"
	"github.com/alcove-library/alcove/internal/feature/photos"
	"github.com/alcove-library/alcove/internal/feature/pluginclaims"
	"github.com/alcove-library/alcove/internal/feature/pluginservices"
	"github.com/alcove-library/alcove/internal/feature/read"
	"github.com/alcove-library/alcove/internal/feature/removal"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/feature/search"
	"github.com/alcove-library/alcove/internal/feature/segments"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/feature/universe"
	"github.com/alcove-library/alcove/internal/feature/upkeep"
	"github.com/alcove-library/alcove/internal/feature/vault"
	"github.com/alcove-library/alcove/internal/feature/webhooks"
	"github.com/alcove-library/alcove/internal/feature/writeback"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/upgrades"
	"github.com/alcove-library/alcove/internal/platform/disk"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/receiver"
	"github.com/alcove-library/alcove/sdk"
)

// keyCheck is a known value sealed in the store, which tells whether the machine
// key beside it is the one that sealed its secrets.
const keyCheck = "machine_key_check"

// Config says how to open Alcove.
type Config struct {
	// DataDir holds the store, the machine key and the caches.
	DataDir string
	// Exclusive is for a server or a scan, of which there is one at a time.
	Exclusive bool
	// LongBatches is for a scan that runs alone. See db.Options.
	LongBatches bool
	// ViewRoot holds the photos and home videos that Alcove files. It is in DataDir, when empty.
	ViewRoot string
	// OnFileStep is for tests: see safefile.Grant.
	OnFileStep func(name string) error
	// OnCommit is for tests: see db.Options.
	OnCommit func() error
	// Reset sets aside a store that would be refused.
	Reset bool
	// Converting is convert.DefaultLimits, when zero.
	Converting convert.Limits
	// Copying is convert.DefaultCopyLimits, when zero.
	Copying convert.CopyLimits
	Version string
	Log     *slog.Logger
	// LowDiskBytes is the room below which administrators are warned of a disk. Zero is never.
	LowDiskBytes int64
	// TraceWrites fills transaction_log.
	TraceWrites bool
	// Reach is how a server is reached.
	Reach httpx.Reach
	// Broker is where a server offers heavy work. With none, it does it all.
	Broker offload.Broker
	// Transport carries requests to providers. It is Go's own, when nil.
	Transport http.RoundTripper
	// Receivers is how webhooks and notifications get out.
	Receivers receiver.Network
	// ExtraPlugins is for tests: they are built in, beside Alcove's own.
	ExtraPlugins []sdk.Plugin
	// AIQuiet is for tests: see ai.Config.
	AIQuiet time.Duration
	// OnScan, if set, is told of each scan that the server runs.
	OnScan func(scan.Result)
	// OnQuery, if set, is told of each read. See db.Options.
	OnQuery func(query string, args []any)
}

// App is an open Alcove.
type App struct {
	Config
	Store      *db.Store
	Gate       *httpx.Gate
	Backup     *backup.Engine
	Tasks      *tasks.Registry
	Permits    library.Gate
	Filer      *filing.Filer
	Organiser  *organize.Organiser
	Upkeep     *upkeep.Upkeep
	Scanner    *scan.Scanner
	Identifier *identify.Identifier
	Universes  *universe.Universes
	StoryIndex *textindex.Indexer
	Vault      *vault.Vault
	View       *photos.Photos
	Texts      *view.Texts
	Importer   *importfolder.Importer
	Intake     *intake.Intake
	Documents  *ereader.Documents
	Aligner    *align.Aligner
	Family     *family.Family
	Declutter  *declutter.Declutter
	Backups    *backups.Backups
	AI         *ai.AI
	Operations operations.Kinds
	Workers    *offload.Pool

	Webhooks      *webhooks.Webhooks
	Notifications *notifications.Notifications

	PluginServices *pluginservices.Services
	Plugins        *plugin.Host

	key       *secrets.MachineKey
	queue     *jobs.Queue
	catalog   *catalog.Catalog
	resolver  *metadata.Resolver
	reader    *mediafile.Reader
	pictures  *artwork.Copies
	merger    *merge.Merger
	converter *convert.Converter
	copies    *convert.Copies
	segments  *segments.Finder
	signIn    *signin.SignIn
	remover   *removal.Remover
	writeBack *writeback.Writer

	pluginOutput pluginOutput
}

// StorePath returns where the store of a data folder is.
func StorePath(dataDir string) string { return filepath.Join(dataDir, "database", "library.db") }

// Open opens a data folder, making it if need be.
func Open(ctx context.Context, config Config) (_ *App, err error) {
	gate, err := httpx.NewGate(config.Reach, config.Log)
	if err != nil {
		return nil, err
	}
	if config.DataDir, err = writableFolder(config.DataDir); err != nil {
		return nil, err
	}
	a := &App{Config: config, Gate: gate, reader: mediafile.NewReader(filepath.Join(config.DataDir, "cache", "pdf"))}
	if err = a.BackupSite().Finish(ctx, a.Exclusive); err == nil {
		a.Store, err = db.Open(ctx, db.Options{
			Path: StorePath(a.DataDir), Steps: upgrades.Steps, Exclusive: a.Exclusive, LongBatches: a.LongBatches,
			Reset: a.Reset, Version: a.Version, OnQuery: a.OnQuery, Trace: a.trace(), OnCommit: a.OnCommit,
		})
	}
	if errors.Is(err, db.ErrInUse) {
		return nil, fmt.Errorf("another Alcove is serving or scanning with the data folder %s; stop it first, or give this one its own with --data", a.DataDir)
	}
	if db.IsFull(err) || (err != nil && disk.Lacks(a.DataDir, 1<<16)) {
		return nil, fmt.Errorf("the disk that holds the data folder %s is full; make room on it, as by deleting the folder named cache in it", a.DataDir)
	}
	if err != nil {
		return nil, err
	}
	if err := a.wire(ctx); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *App) wire(ctx context.Context) (err error) {
	if a.key, err = secrets.LoadMachineKey(keyPath(a.DataDir)); err != nil {
		return err
	}
	if err := a.seed(ctx); err != nil {
		return err
	}
	if a.queue, err = jobs.New(a.Store, a.Log); err != nil {
		return err
	}
	a.Tasks = tasks.New(a.Store, a.queue, a.Log)
	a.Operations = operations.Kinds{}
	oversight.HandleJobs(a.Store, a.queue)
	a.signIn = signin.New(signin.Config{
		Store: a.Store, Key: a.key, Mailer: mail.New(a.key), Queue: a.queue, Transport: a.Transport, Log: a.Log, Version: a.Version,
	})
	a.catalog = catalog.New(catalog.Hooks{
		Described:        described,
		DescribedInVault: vault.Describe,
		PersonNamed:      search.IndexPerson,
		CollectionNamed:  search.IndexCollection,
		MergingPeople:    personal.MergePeople,
		Merging: func(tx *db.Tx, from, into db.ID) error {
			for _, merge := range []func(*db.Tx, db.ID, db.ID){
				progress.Merge, personal.Merge, listen.Merge, music.Merge, read.Merge, bookmarks.Merge, story.Merge, identify.Merge, ereader.Merge,
				pluginclaims.Merge, movein.Merge,
			} {
				merge(tx, from, into)
			}
			return placement.New(a.catalog, a.resolver).Inherit(tx, from, into)
		},
	})
	a.resolver = metadata.NewResolver(a.catalog, metadata.DefaultPriorities())
	if err := a.wireBackup(ctx); err != nil {
		return err
	}
	a.pictures = artwork.NewCopies(a.Store, filepath.Join(a.DataDir, "cache", "artwork"), filepath.Join(a.DataDir, "artwork"), a.reader, a.Log)
	a.Aligner = align.New(a.Store, a.queue, filepath.Join(a.DataDir, "cache", "alignment"), a.Log)
	a.StoryIndex = textindex.New(a.Store, a.queue, a.Log)
	a.Universes = universe.New(a.Store, a.catalog, a.queue, a.afterConnecting, a.Log)
	exchange := provider.NewExchange(a.Store, a.key, a.Version, a.Transport, identify.Services()...)
	a.Identifier = identify.New(identify.Config{
		Store: a.Store, Catalog: a.catalog, Resolver: a.resolver, Pictures: a.pictures, Queue: a.queue, Log: a.Log,
		Exchange: exchange, Learned: a.afterConnecting,
	})
	a.Identifier.HandleJobs()
	a.converter = convert.New(filepath.Join(a.DataDir, "cache", "converted"), cmp.Or(a.Converting, convert.DefaultLimits()), a.Log)
	a.copies = convert.NewCopies(a.Store, a.queue, filepath.Join(a.DataDir, "copies"), cmp.Or(a.Copying, convert.DefaultCopyLimits()), a.Log)
	if err := a.wireView(ctx); err != nil {
		return err
	}
	if err := a.wireWorkers(); err != nil {
		return err
	}
	a.wireFamily(ctx)
	a.Permits = library.Gate{Reserved: []string{a.DataDir, a.View.Root.Path}, OnStep: a.OnFileStep}
	a.Filer = filing.New(a.Store, a.Permits)
	a.wireIntegrations()
	a.Scanner = scan.New(scan.Config{
		Store: a.Store, Catalog: a.catalog, Resolver: a.resolver, Reader: a.reader, Queue: a.queue, Log: a.Log,
		DataDir: a.DataDir, Changed: a.afterScan, ViewRoot: a.View.Root, Filer: a.Filer, Lookups: a.Identifier, Written: writeback.Written,
		IndexView: func(ctx context.Context, tx *db.Tx) error { return a.View.RequestIndex(ctx, tx, nil) },
	})
	a.Scanner.HandleJobs(func(result scan.Result) {
		if a.OnScan != nil {
			a.OnScan(result)
		}
	})
	a.Operations[scan.ChangeFolderKind] = operations.Hooks{Retry: a.Scanner.RetryKindChange}
	a.wireRemoval()
	a.wireOrganising()
	a.wireImportAndMerge()
	a.Vault = vault.New(vault.Config{
		Store: a.Store, Resolver: a.resolver, Keeper: placement.New(a.catalog, a.resolver), Pictures: a.pictures, Exchange: exchange,
		Key: a.key, Queue: a.queue, Scan: a.Scanner.RequestOne, RemoveFolder: a.Scanner.Remove,
	})
	a.wireSafekeeping()
	a.Documents = ereader.NewDocuments(a.Store, a.queue, a.Log)
	a.wireWriteBack()
	a.wireUpkeep()
	return a.wirePlugins(ctx)
}

// afterScan connects what a scan has found before it ends, and leaves the lookups to the server.
func (a *App) afterScan(ctx context.Context) error {
	if err := errors.Join(a.Backup.Attach(ctx), a.Universes.Connect(ctx), search.Compact(ctx, a.Store)); err != nil {
		return err
	}
	return a.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		return errors.Join(a.Identifier.Request(ctx, tx), a.Vault.Request(ctx, tx), a.Organiser.Request(ctx, tx), a.Documents.Request(ctx, tx), a.segments.Request(ctx, tx),
			a.filesArrived(ctx, tx))
	})
}

// afterConnecting queues what follows from links and casts.
func (a *App) afterConnecting(ctx context.Context, tx *db.Tx) error {
	return errors.Join(a.Aligner.Request(ctx, tx), a.Organiser.Request(ctx, tx), a.StoryIndex.Request(ctx, tx))
}

// afterEdit queues what afterScan does, since an edit may change what a title is linked to or would be found as.
func (a *App) afterEdit(ctx context.Context, tx *db.Tx) error {
	return errors.Join(a.Universes.Request(ctx, tx), a.Identifier.Request(ctx, tx))
}

// seed gives a new store its identity, its Owner and its check on the machine key.
func (a *App) seed(ctx context.Context) error {
	if seeded, err := db.Recall(a.Store.Read(ctx), keyCheck); seeded != "" || err != nil {
		return err
	}
	return a.Store.Write(ctx, "", func(tx *db.Tx) error {
		db.Remember(tx, events.ServerIDKey, db.NewID().String())
		db.Remember(tx, keyCheck, a.key.Seal(keyCheck, nil))
		return household.Seed(tx)
	})
}

// Close closes the store and releases the data folder.
func (a *App) Close() error {
	a.reader.Close()
	if a.Plugins != nil {
		a.Plugins.Close()
	}
	return a.Store.Close()
}

// writableFolder makes a folder, proves that it can be written, and returns its real path.
func writableFolder(dir string) (string, error) {
	inner := filepath.Dir(StorePath(dir))
	err := os.MkdirAll(inner, 0o700)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(inner, "probe-"); err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		return "", fmt.Errorf("the data folder %s cannot be written (%w); choose another with --data", dir, problem.Cause(err))
	}
	return library.Resolve(dir)
}

// PlanFolders looks at the folders that a command names, before anything is opened or changed.
func PlanFolders(paths []string, kindName string) ([]library.Addition, error) {
	kind, err := library.ParseKind(kindName)
	if err != nil {
		return nil, err
	}
	var additions []library.Addition
	for _, path := range paths {
		planned, err := library.Plan(path, kind, "")
		if err != nil {
			return nil, err
		}
		additions = append(additions, planned...)
	}
	return additions, nil
}

// AddFolders adds planned folders. Those that are there already stay as they are.
func (a *App) AddFolders(ctx context.Context, additions []library.Addition) error {
	if len(additions) == 0 {
		return nil
	}
	return a.Store.Write(ctx, "", func(tx *db.Tx) error {
		owner, err := household.Owner(tx)
		_, failure := library.Add(tx, additions)
		return cmp.Or(err, failure, view.LinkPlanned(tx, a.View.Root, owner, additions))
	})
}

// ScanAll finishes any removal that was under way, and scans every folder.
func (a *App) ScanAll(ctx context.Context) (scan.Result, error) {
	if err := a.Scanner.ForgetRemovedFolders(ctx); err != nil {
		return scan.Result{}, err
	}
	result, err := a.Scanner.Scan(ctx, db.ID{})
	if err != nil {
		return result, err
	}
	began := time.Now()
	own, err := a.View.Indexer.Index(ctx, db.ID{})
	if err == nil {
		err = a.Texts.Extract(ctx)
	}
	c := &result.Counts
	c.Added, c.Changed, c.Moved = c.Added+own.Added, c.Changed+own.Changed, c.Moved+own.Moved
	c.Unchanged, c.Missing, c.Failed = c.Unchanged+own.Unchanged, c.Missing+own.Missing, c.Failed+own.Failed
	result.Offline, result.Elapsed = append(result.Offline, own.Offline...), result.Elapsed+time.Since(began)
	return result, err
}
