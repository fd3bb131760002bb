package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/alcove-library/alcove/internal/app/apptest"
)

func TestImportReportsInWordsAndAsJSON(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	database := filepath.Join(u.home, "navidrome.db")
	schema, err := os.ReadFile("../../internal/feature/movein/testdata/navidrome.sql")
	apptest.Must(t, err)
	conn, err := sqlite3.Open(database)
	apptest.Must(t, err)
	apptest.Must(t, conn.Exec(`BEGIN;`+string(schema)+`
		INSERT INTO library VALUES (1, '/music');
		INSERT INTO user VALUES ('a', 'admin'), ('g', 'guest');
		INSERT INTO media_file (id, path, title, artist) VALUES (1, 'Herons/Ash.mp3', 'Ash', 'Herons'), (2, 'Otters/Mud.mp3', 'Mud', 'Otters');
		INSERT INTO annotation (user_id, item_id, play_count, starred) SELECT 'a', id, 2, 1 FROM media_file;
		COMMIT`))
	apptest.Must(t, conn.Close())
	u.fail(1, "scan your folders first", "import", database)
	u.write("Music/Herons/Ash.mp3", apptest.MP3(apptest.Song("Herons", "Trees", 1, "Ash")))
	u.scan(u.media)

	apptest.Equal(t, "a dry run", u.succeed("import", database, "--user", "admin=owner", "--dry-run"), `admin → Owner: would add 2 plays, 1 like.
  Not in the library: 1
    Otters – Mud  [/music/Otters/Mud.mp3]
guest: left out. To give them a profile, add --user "guest=PROFILE".
This was a dry run: nothing was changed.
`)
	apptest.Equal(t, "as JSON", strings.TrimSpace(u.succeed("import", database, "--user", "admin=owner", "--user", "guest=", "--json")),
		`{"server":"navidrome","dry_run":false,"users":[{"names":["admin"],"profile":"Owner",`+
			`"added":{"plays":2,"likes":1,"ratings":0,"places":0,"playlists":0},"kept":0,`+
			`"unmatched":[{"type":"track","title":"Otters – Mud","path":"/music/Otters/Mud.mp3","reason":"not_found"}]},`+
			`{"names":["guest"],"profile":null,"added":{"plays":0,"likes":0,"ratings":0,"places":0,"playlists":0},"kept":0,"unmatched":[]}]}`)
}
