// Package backup writes what a household made to a file, and brings it back.
//
// A backup is a sparse copy of the store: the rows that nothing can make again, and an outline
// of the catalogue by which their titles can be recognised. A restore loads it into a store of the
// same age, upgrades that as any other, and builds a new store from it. There, a row that is about
// a title waits until a scan has found the title.
package backup

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"path/filepath"
	"sync"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format/backupfile"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// The endings of the files' names.
const (
	Extension       = ".alcove-backup"
	ExportExtension = ".alcove-export"
)

// What the machine key seals for a backup.
const (
	keyCheckPurpose = "backup key check"
	rowPurpose      = "backup row"
)

// Site is a data folder, whose store may be open, closed, damaged or absent.
type Site struct {
	StorePath, KeyPath string
	// Steps are the upgrade steps, and Classes says what is kept of each table that they make.
	Steps   fs.FS
	Classes map[string]db.BackupClass
	Version string
	// OnStep is for tests, which stop a restore at each step by returning an error.
	OnStep func(name string) error
	// Empty, if it is at hand, is the contents of a new store, and spares a run of the Steps.
	Empty []byte
}

func (s Site) keeps(table string) bool {
	return s.Classes[table] == db.Configuration || s.Classes[table] == db.Personal
}

func (s Site) beside(name string) string { return filepath.Join(filepath.Dir(s.StorePath), name) }

// Config is what an Engine works with.
type Config struct {
	Site
	Store    *db.Store
	Key      *secrets.MachineKey
	Catalog  *catalog.Catalog
	Resolver *metadata.Resolver
	// Originals is the folder of uploaded and fetched pictures.
	Originals string
	// Attached queues what follows from rows that have found their titles.
	Attached func(context.Context, *db.Tx) error
	Log      *slog.Logger
}

// Engine backs an open store up, and attaches what waits in it.
type Engine struct {
	Config
	attaching, importing sync.Mutex
}

// ErrPassphrase is found in the refusal of a backup whose passphrase is missing or wrong.
var ErrPassphrase = errors.New("the backup's passphrase is missing or wrong")

type passphraseRefusal struct{ error }

func (p passphraseRefusal) Unwrap() []error { return []error{p.error, ErrPassphrase} }

// errOtherSteps is for a file from a build whose upgrade steps are not this one's.
var errOtherSteps = errors.New("it was made by a version of Alcove whose stores this one cannot open")

// refusal words a fault of the file's for whoever gave it. Any other error stays as it is.
func refusal(err error) error {
	switch {
	case errors.Is(err, backupfile.ErrNeedsPassphrase):
		return passphraseRefusal{problem.Invalid("That backup is encrypted. Give its passphrase.")}
	case errors.Is(err, backupfile.ErrWrongPassphrase):
		return passphraseRefusal{problem.Invalid("That is not the backup's passphrase. Nothing was changed.")}
	case db.Violation(err):
		return problem.Invalid("That file cannot be used: its rows do not fit together (%v). Nothing was changed.", err)
	}
	for _, fault := range []error{backupfile.ErrForeign, backupfile.ErrDamaged, backupfile.ErrNewer, backupfile.ErrTooLarge, errOtherSteps} {
		if errors.Is(err, fault) {
			return problem.Invalid("That file cannot be used: %v. Nothing was changed.", fault)
		}
	}
	return err
}
