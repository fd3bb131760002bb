package movein_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/movein"
	"github.com/alcove-library/alcove/internal/feature/playlists"
)

// theirs is an invented database of another server's. It stays open, so all its rows are in its write-ahead log.
type theirs struct {
	t    *testing.T
	conn *sqlite3.Conn
	path string
}

func invent(t *testing.T, server, rows string) *theirs {
	schema, err := os.ReadFile("testdata/" + server + ".sql")
	apptest.Must(t, err)
	d := &theirs{t: t, path: filepath.Join(t.TempDir(), server+".db")}
	d.conn, err = sqlite3.Open(d.path)
	apptest.Must(t, err)
	t.Cleanup(func() { apptest.Must(t, d.conn.Close()) })
	d.exec(`PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;` + string(schema) + rows)
	return d
}

func (d *theirs) exec(statements string) {
	d.t.Helper()
	apptest.Must(d.t, d.conn.Exec(statements))
}

func moveIn(t *testing.T, a *apptest.Alcove, path string, options movein.Options) []movein.UserReport {
	t.Helper()
	source, err := movein.Read(t.Context(), path, false)
	apptest.Must(t, err)
	report, err := a.MoveIn(t.Context(), source, options)
	apptest.Must(t, err)
	return report.Users
}

func unmatched(r movein.UserReport) (lines []string) {
	for _, one := range r.Unmatched {
		lines = append(lines, string(one.Reason)+": "+one.Title)
	}
	return lines
}

func plays(a *apptest.Alcove, c *apptest.Client) []string {
	return a.Strings(`
		SELECT p.title || '/' || w.title || ' ' || play_count || ' ' || last_played_at FROM music_play_stats s
		JOIN works w ON w.id = s.work_id JOIN works p ON p.id = w.parent_id WHERE profile_id = ? ORDER BY 1`, c.Profile)
}

func marks(a *apptest.Alcove, c *apptest.Client) []string {
	return a.Strings(`
		SELECT concat_ws(' ', name, iif(liked_at IS NULL, NULL, 'liked'), rating) FROM (
			SELECT concat_ws('/', p.title, w.title) AS name, liked_at, rating, profile_id FROM user_marks m
			JOIN works w ON w.id = m.work_id LEFT JOIN works p ON p.id = w.parent_id
			UNION ALL SELECT name, liked_at, rating, profile_id FROM person_marks m JOIN persons p ON p.id = m.person_id)
		WHERE profile_id = ? ORDER BY 1`, c.Profile)
}

func places(a *apptest.Alcove, c *apptest.Client) []string {
	return a.Strings(`
		SELECT concat_ws(' ', w.work_type, w.title, CAST(round(percent) AS INTEGER) || '%', CAST(round(position_seconds) AS INTEGER) || 's', cfi,
			iif(finished, 'finished', NULL), substr(s.updated_at, 1, 10))
		FROM user_states s JOIN works w ON w.id = s.work_id WHERE profile_id = ? ORDER BY 1`, c.Profile)
}

// lists returns the songs of each of someone's own playlists, and then its unresolved entries.
func lists(c *apptest.Client) map[string][]string {
	all := map[string][]string{}
	for _, list := range apptest.Items[playlists.Playlist](c, "playlists") {
		if route := "playlists/" + list.ID.String(); list.Own {
			all[list.Title] = apptest.TitlesOf(apptest.Items[shelf.Work](c, route+"/items"))
			for _, entry := range apptest.Get[playlists.PlaylistDetail](c, route).Unresolved {
				all[list.Title] = append(all[list.Title], "? "+entry)
			}
		}
	}
	return all
}
