package backup

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format/backupfile"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// open reads a file's header, and refuses a file that this version could not upgrade.
func (s Site) open(from io.Reader, passphrase string, kind backupfile.Kind) (*backupfile.Reader, error) {
	file, err := backupfile.NewReader(from, passphrase)
	if err != nil {
		return nil, err
	}
	ours, err := db.Fingerprints(s.Steps)
	switch theirs := file.Header.Steps; {
	case err != nil:
		return nil, err
	case len(theirs) > len(ours):
		return nil, backupfile.ErrNewer
	case !slices.Equal(theirs, ours[:len(theirs)]):
		return nil, errOtherSteps
	case file.Header.Kind == kind:
		return file, nil
	case kind == backupfile.Server:
		return nil, problem.Invalid("That is one person's export, not a backup. They can import it themselves.")
	}
	return nil, problem.Invalid("That is a backup of a whole server, not a person's export.")
}

// isCurrent reports whether a file that open has admitted needs no upgrade.
func (s Site) isCurrent(header backupfile.Header) bool {
	ours, err := db.Fingerprints(s.Steps)
	return err == nil && len(ours) == len(header.Steps)
}

// readAll visits each record, and returns nil only for a file that is whole.
func readAll(ctx context.Context, file *backupfile.Reader, visit func(backupfile.Record) error) error {
	for ctx.Err() == nil {
		record, err := file.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = visit(record)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Inspect reads a backup to its end, and says what it is if it is whole. It writes nothing.
func (s Site) Inspect(ctx context.Context, from io.Reader, passphrase string) (Summary, error) {
	file, err := s.open(from, passphrase, backupfile.Server)
	if err != nil {
		return Summary{}, refusal(err)
	}
	var seen census
	err = readAll(ctx, file, func(record backupfile.Record) error {
		if record.Row != nil {
			seen.note(record.Table, record.Row)
		}
		return nil
	})
	return seen.summary(file.Header, file.Encrypted), refusal(err)
}

// stage is a file's rows in a store of their own, which has been brought up to date.
type stage struct {
	dir    string
	store  *db.Store
	census census
	// key opens the sealed rows. Without one they are left out.
	key *secrets.MachineKey
}

// createEmpty makes a store that has had every step, and returns its contents.
func (s Site) createEmpty(ctx context.Context, path string) ([]byte, error) {
	if s.Empty != nil {
		return s.Empty, os.WriteFile(path, s.Empty, 0o600)
	}
	store, err := db.Open(ctx, db.Options{Path: path, Steps: s.Steps, Version: s.Version})
	if err != nil {
		return nil, err
	} else if err := store.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// load fills a store as old as the file, and then upgrades it.
func (st *stage) load(ctx context.Context, site Site, file *backupfile.Reader) error {
	options := db.Options{Path: filepath.Join(st.dir, "staged.db"), Steps: site.Steps, Version: site.Version}
	current := site.isCurrent(file.Header)
	if current && site.Empty != nil {
		if _, err := site.createEmpty(ctx, options.Path); err != nil {
			return err
		}
	}
	store, err := db.OpenAt(ctx, options, len(file.Header.Steps))
	if err != nil {
		return err
	}
	err = store.Fill(ctx, func(tx *db.Tx) error {
		s, err := site.readSchema(tx)
		if err != nil {
			return err
		}
		var statement string
		err = readAll(ctx, file, func(record backupfile.Record) (err error) {
			if record.Row == nil && record.Sealed == "" {
				statement, err = s.begin(tx, record.Table)
				return err
			}
			return st.put(tx, statement, record)
		})
		if err != nil {
			return err
		}
		return s.mend(tx)
	})
	if err == nil && current {
		st.store = store
	} else if err = cmp.Or(err, store.Close()); err == nil {
		st.store, err = db.Open(ctx, options)
	}
	return err
}

// begin clears a table of what its upgrade step put there, and returns the statement that fills it.
func (s schema) begin(tx *db.Tx, heading *backupfile.Table) (string, error) {
	if heading.Name == originals && len(heading.Columns) == 2 {
		return "", nil
	}
	t := s[heading.Name]
	if t == nil || t.name == "data_store_upgrades" || !slices.Equal(heading.Columns, t.columnNames()) {
		return "", backupfile.ErrDamaged
	}
	if t.name == "storage_metadata" {
		return `REPLACE INTO storage_metadata SELECT ?1, ?2 WHERE ?1 <> 'storage_epoch'`, nil
	}
	tx.Exec(`DELETE FROM ` + quoted(t.name))
	return insertion(t.name, heading.Columns), nil
}

func (st *stage) put(tx *db.Tx, statement string, record backupfile.Record) error {
	values := record.Row
	if record.Sealed != "" {
		if st.key == nil {
			return nil
		}
		line, err := st.key.Open(rowPurpose, record.Sealed)
		if err == nil {
			values, err = backupfile.DecodeRow(line)
		}
		if err != nil || len(values) != len(record.Table.Columns) {
			return backupfile.ErrDamaged
		}
		statement = strings.Replace(statement, "INSERT", "REPLACE", 1) // it may have a stand-in
	}
	if record.Table.Name == originals {
		contents, _ := values[1].([]byte)
		return os.WriteFile(filepath.Join(st.dir, nameOfPicture(contents)), contents, 0o600)
	}
	st.census.note(record.Table, values)
	tx.Exec(statement, values...)
	return tx.Err()
}

func nameOfPicture(contents []byte) string {
	sum := sha256.Sum256(contents)
	return hex.EncodeToString(sum[:])
}

// picture returns an original that the file had, or nil.
func (st *stage) picture(name string) ([]byte, error) {
	if raw, err := hex.DecodeString(name); err != nil || len(raw) != sha256.Size {
		return nil, nil
	}
	contents, err := os.ReadFile(filepath.Join(st.dir, name))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	return contents, err
}

func (st *stage) remove() (err error) {
	if st.store != nil {
		err = st.store.Close()
	}
	return errors.Join(err, os.RemoveAll(st.dir))
}
