package movein_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/movein"
)

func TestWhatIsNotUnderstoodIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	refused := func(path, words string) {
		t.Helper()
		if _, err := movein.Read(t.Context(), path, false); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	for _, c := range []struct{ server, change, words string }{
		{"navidrome", `UPDATE goose_db_version SET version_id = 20241024125533`, "older Navidrome than Alcove understands (0.55"},
		{"navidrome", `UPDATE goose_db_version SET version_id = 29990101000000`, "newer Navidrome"},
		{"navidrome", `ALTER TABLE annotation DROP COLUMN starred_at`, "not laid out as in Navidrome"},
		{"navidrome", `DROP TABLE media_file`, "not the database of Navidrome"},
		{"audiobookshelf", `DROP TABLE migrationsMeta`, "older Audiobookshelf"},
		{"audiobookshelf", `UPDATE migrationsMeta SET value = '3.0.0'`, "newer Audiobookshelf"},
		{"jellyfin", `ALTER TABLE BaseItems RENAME TO TypedBaseItems`, "older Jellyfin"},
		{"jellyfin", `INSERT INTO __EFMigrationsHistory VALUES ('29990101000000_Later', '')`, "newer Jellyfin"},
	} {
		d := invent(t, c.server, c.change)
		if refused(d.path, c.words); strings.HasPrefix(c.words, "newer") {
			_, err := movein.Read(t.Context(), d.path, true)
			apptest.Must(t, err)
		}
	}

	d := invent(t, "navidrome", `PRAGMA wal_checkpoint(TRUNCATE)`)
	whole, err := os.ReadFile(d.path)
	apptest.Must(t, err)
	folder := t.TempDir()
	for words, contents := range map[string][]byte{"not an SQLite database": []byte(strings.Repeat("text", 200)), "damaged or cut short": whole[:5000]} {
		apptest.Must(t, os.WriteFile(filepath.Join(folder, "bad.db"), contents, 0o644))
		refused(filepath.Join(folder, "bad.db"), words)
	}
	refused(folder, "is not a file")
	refused(filepath.Join(folder, "absent.db"), "cannot be read")
}
