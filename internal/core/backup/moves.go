package backup

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// moves is Options.Paths, the longest first.
type moves []struct{ from, to string }

const separators = `/\`

func movesOf(paths map[string]string) (all moves, err error) {
	for _, from := range slices.Backward(slices.Sorted(maps.Keys(paths))) {
		to, err := library.Resolve(paths[from])
		if err != nil {
			return nil, err
		} else if from == "" {
			return nil, problem.Invalid("Say where %s was before.", to)
		}
		all = append(all, struct{ from, to string }{strings.TrimRight(from, separators), to})
	}
	return all, nil
}

// apply takes either separator, since the backup may be another system's.
func (m moves) apply(path string) string {
	for _, move := range m {
		rest, within := strings.CutPrefix(path, move.from)
		if within && (rest == "" || strings.ContainsAny(rest[:1], separators)) {
			if !strings.HasPrefix(path, "/") {
				rest = strings.ReplaceAll(rest, `\`, "/")
			}
			return filepath.Join(move.to, filepath.FromSlash(rest))
		}
	}
	return path
}

func (m moves) relocate(tx *db.Tx, s schema) error {
	root, err := db.Recall(tx, viewRootKey)
	if root != "" {
		db.Revise(tx, viewRootKey, m.apply(root))
	}
	for _, t := range s.sorted() {
		for _, column := range t.paths {
			err = cmp.Or(err, m.relocateColumn(tx, quoted(t.name), quoted(column)))
		}
	}
	return err
}

// relocateColumn goes by way of a name that no path has, since one folder may now be where another was.
func (m moves) relocateColumn(tx *db.Tx, table, column string) error {
	paths, err := db.Column[string](tx.Query(`SELECT DISTINCT ` + column + ` FROM ` + table))
	paths = slices.DeleteFunc(paths, func(path string) bool { return m.apply(path) == path })
	rename := `UPDATE ` + table + ` SET ` + column + ` = ?2 WHERE ` + column + ` = ?1`
	for _, path := range paths {
		tx.Exec(rename, path, "moving "+path)
	}
	for _, path := range paths {
		clash, failure := tx.Try(func() error {
			tx.Exec(rename, "moving "+path, m.apply(path))
			return nil
		})
		if err = cmp.Or(err, failure); clash {
			return problem.Invalid("Two of the backup's folders would be in the same place. Nothing was changed.")
		}
	}
	return err
}
