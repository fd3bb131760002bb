package backup

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/format/backupfile"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// originals is written as a table, though it is a folder.
const originals = "artwork/originals"

// Write writes a backup of the store as it is at one moment. Others go on writing meanwhile,
// but the write-ahead log cannot start over until it ends, so to should not be slow.
func (e *Engine) Write(ctx context.Context, to io.Writer, passphrase string) (summary Summary, err error) {
	header, err := e.header(backupfile.Server)
	if err != nil {
		return summary, err
	}
	header.KeyCheck, header.MachineKey = e.Key.Seal(keyCheckPurpose, nil), e.Key.Bytes()
	file, err := backupfile.NewWriter(to, header, passphrase)
	if err != nil {
		return summary, err
	}
	w := &writer{Engine: e, file: file}
	err = e.Store.ReadApart(ctx, func(read db.Reader) error {
		s, err := e.readSchema(read)
		for _, t := range s.sorted() {
			if err == nil && (t.kept || t.outline) {
				err = w.table(read, s, t)
			}
		}
		if err != nil {
			return err
		}
		return w.pictures(read, s)
	})
	if err != nil {
		return summary, err
	}
	return w.census.summary(header, passphrase != ""), file.Close()
}

func (s Site) header(kind backupfile.Kind) (backupfile.Header, error) {
	steps, err := db.Fingerprints(s.Steps)
	return backupfile.Header{Kind: kind, CreatedAt: time.Now().UTC().Truncate(time.Millisecond), Program: s.Version, Steps: steps}, err
}

type writer struct {
	*Engine
	file   *backupfile.Writer
	census census
}

// table seals the rows that are withheld or, if they are needed to recognise a title on any machine, blanks them.
func (w *writer) table(read db.Reader, s schema, t *table) error {
	heading := &backupfile.Table{Name: t.name, Columns: t.columnNames()}
	if err := w.file.Table(*heading); err != nil {
		return err
	}
	from, withheld := ` FROM `+quoted(t.name)+` t WHERE (`+cmp.Or(t.where, "true")+`)`, s.withheld(t)
	queries := []string{`SELECT ` + t.selection(t.instead) + `, ` + withheld + from}
	if t.outline && t.legible != nil {
		blanks := t.blanks()
		maps.Copy(blanks, t.instead)
		queries = []string{
			`SELECT ` + t.selection(t.instead) + `, false` + from + ` AND NOT (` + withheld + `)`,
			`SELECT ` + t.selection(blanks) + `, false` + from + ` AND ` + withheld,
		}
	}
	if t.standIn != nil {
		queries = slices.Insert(queries, 0, `SELECT `+t.selection(t.standIn)+`, false`+from+` AND `+withheld)
	}
	for _, query := range queries {
		err := read.Query(query).Each(func(row db.Row) error {
			values := row.Values()
			w.census.note(heading, values)
			return w.row(values[:len(t.columns)], values[len(t.columns)] == int64(1))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) row(values []any, sealed bool) error {
	if sealed {
		return w.file.Sealed(w.Key.Seal(rowPurpose, backupfile.EncodeRow(values)))
	}
	return w.file.Row(values)
}

// pictures writes the originals of those that were uploaded or picked.
func (w *writer) pictures(read db.Reader, s schema) error {
	if err := w.file.Table(backupfile.Table{Name: originals, Columns: []string{"sha256", "contents"}}); err != nil {
		return err
	}
	t := s["entity_assets"]
	return read.Query(`
		SELECT t.source_path, min(` + s.withheld(t) + `) FROM entity_assets t
		WHERE t.source IN ('upload', 'provider') AND ` + t.where + ` GROUP BY 1`).Each(func(row db.Row) error {
		var name string
		var sealed bool
		if err := row.Scan(&name, &sealed); err != nil {
			return err
		}
		contents, err := os.ReadFile(artwork.OriginalPath(w.Originals, name))
		if errors.Is(err, fs.ErrNotExist) {
			w.Log.Warn("a picture's original is gone, and is not in the backup", "name", name)
			return nil
		} else if err != nil {
			return err
		}
		return w.row([]any{name, contents}, sealed)
	})
}
