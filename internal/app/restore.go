package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/upgrades"
)

// BackupSite is the data folder as a restore needs it, which is without opening its store.
func (c Config) BackupSite() backup.Site {
	return backup.Site{
		StorePath: StorePath(c.DataDir), KeyPath: keyPath(c.DataDir), Steps: upgrades.Steps, Classes: BackupClasses(), Version: c.Version,
	}
}

func keyPath(dataDir string) string { return filepath.Join(dataDir, "keys", "machine.key") }

func (a *App) wireBackup(ctx context.Context) error {
	a.Backup = &backup.Engine{Config: backup.Config{
		Site: a.BackupSite(), Store: a.Store, Key: a.key, Catalog: a.catalog, Resolver: a.resolver,
		Originals: filepath.Join(a.DataDir, "artwork"), Attached: a.afterEdit, Log: a.Log,
	}}
	return a.Backup.Settle(ctx)
}

// Restore replaces the store of a data folder that is not in use, whatever state that store is in.
func Restore(ctx context.Context, config Config, from io.Reader, options backup.Options) (outcome backup.Outcome, err error) {
	if config.DataDir, err = writableFolder(config.DataDir); err != nil {
		return outcome, err
	}
	site := config.BackupSite()
	outcome, err = site.Replace(ctx, func() (*backup.Draft, error) { return site.Prepare(ctx, from, options) })
	if errors.Is(err, db.ErrInUse) {
		return outcome, fmt.Errorf("another Alcove is using the data folder %s; stop it first, or restore from its Settings", config.DataDir)
	}
	return outcome, err
}
