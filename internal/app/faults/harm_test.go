package faults_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestEachKindOfHarmIsNoticed(t *testing.T) {
	t.Parallel()
	r := rehearse(t, deleting()[0])
	gulls, beside := filepath.Join(r.Folder("media"), "Gulls.epub"), filepath.Join(r.Folder("media"), "Other.epub")
	for want, harm := range map[string]func(*app.App) error{
		"are lost":                   func(*app.App) error { return os.Remove(gulls) },
		"is doubled":                 func(*app.App) error { return os.Link(gulls, beside) },
		"is a stray":                 func(*app.App) error { return os.WriteFile(beside, []byte("half"), 0o600) },
		"is not as the library says": func(*app.App) error { return os.Rename(gulls, beside) },
		"in a read-only folder":      func(*app.App) error { return os.Mkdir(filepath.Join(r.Folder("shelf"), "new"), 0o700) },
		"the progress in": func(a *app.App) error {
			return a.Store.Write(t.Context(), "", func(tx *db.Tx) error {
				tx.Exec(`DELETE FROM user_states WHERE profile_id = (SELECT max(id) FROM profiles)`)
				return nil
			})
		},
	} {
		r.run(r.start, nil, func(a *app.App) {
			apptest.Must(t, harm(a))
			if faults := r.broken(r.observe(a)); !slices.ContainsFunc(faults, func(fault string) bool { return strings.Contains(fault, want) }) {
				t.Errorf("none of %q says %q", faults, want)
			}
		})
	}
}
