package backup_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/playlists"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/backupfile"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// export is the Owner's.
func export(t *testing.T, a *apptest.Alcove) []byte {
	viewer, err := access.OnBehalfOf(t.Context(), a.Store, a.Profile)
	apptest.Must(t, err)
	var file bytes.Buffer
	apptest.Must(t, a.Backup.Export(t.Context(), &file, viewer))
	return file.Bytes()
}

// forge writes a file again with a right checksum, after edit has had each row.
func forge(t *testing.T, file []byte, edit func(table string, row map[string]*any), more func(*backupfile.Writer)) []byte {
	from, err := backupfile.NewReader(bytes.NewReader(file), "")
	apptest.Must(t, err)
	var forged bytes.Buffer
	to, err := backupfile.NewWriter(&forged, from.Header, "")
	apptest.Must(t, err)
	for record, err := from.Next(); !errors.Is(err, io.EOF); record, err = from.Next() {
		if apptest.Must(t, err); record.Row == nil {
			apptest.Must(t, to.Table(*record.Table))
			continue
		}
		row := map[string]*any{}
		for i, column := range record.Table.Columns {
			row[column] = &record.Row[i]
		}
		edit(record.Table.Name, row)
		apptest.Must(t, to.Row(record.Row))
	}
	more(to)
	apptest.Must(t, to.Close())
	return forged.Bytes()
}

func left(c *apptest.Client) (lines []string) {
	for _, work := range c.Playable() {
		count := func(list string) int { return len(apptest.Items[any](c, route(work.ID, list))) }
		line := fmt.Sprint(work.Title, work.Marks, work.PlayCount, count("progress/history"), count("bookmarks"), count("reader-bookmarks"), count("highlights"))
		if work.Progress != nil {
			line += fmt.Sprint(" at ", work.Progress.Percent)
		}
		lines = append(lines, line)
	}
	for _, list := range apptest.Items[playlists.Playlist](c, "playlists") {
		lines = append(lines, fmt.Sprint(list.Title, apptest.TitlesOf(apptest.Items[shelf.Work](c, "playlists/"+list.ID.String()+"/items"))))
	}
	slices.Sort(lines)
	return append(lines, fmt.Sprint(len(apptest.Items[any](c, "activity")), " in the history"))
}

func TestExportCarriesOnePersonToAnotherServer(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	closed, keyholder, kit := apptest.RealTempDir(t), a.Keyholder(), a.Member("Kit")
	a.Write("Movies/Private Folder/Lights (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Music/Private Folder/1.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Write("TV/Coast/Season 1/S01E01-E02.mp4", apptest.Film(format.Facts{}))
	a.Write("Books/Weir.epub", apptest.Novel("Ada Marsh", "Weir"))
	a.Write("Comics/1.cbz", apptest.Comic(format.Facts{Title: "Withdrawn"}))
	a.Write(closed+"/Secret.mp4", apptest.Film(format.Facts{}))
	keyholder.AddToVault(closed, "adult_content")
	a.Scan()
	a.Furnish(slices.DeleteFunc(a.Playable(), func(w shelf.Work) bool { return w.Type == "episode" }))
	mark(a.Client, a.Works("type=episode&sort=title")[1].ID, 2) // its file is the first episode's
	a.Edit(idOf(t, a, "Withdrawn"), "content_rating", "R")
	a.Exec(`INSERT INTO person_marks SELECT ?, id, NULL, 5 FROM persons WHERE name = 'Ada Marsh'`, a.Profile)
	a.Act("PATCH", "taste", body{"group": "mood", "name": "Cosy", "action": "added"})
	kit.Act("PATCH", "taste", body{"group": "mood", "name": "Kit's mood", "action": "added"})
	a.Exec(`UPDATE audiobook_bookmarks SET is_global = 1`)
	keyholder.Expect(201, "POST", "/api/v1/"+route(idOf(t, a, "Secret"), "bookmarks"), body{"position_seconds": 1, "note": "Secret"})
	kit.Expect(201, "POST", "/api/v1/playlists", body{"title": "Kit's list", "work_ids": []db.ID{idOf(t, a, "Ebb")}})
	kit.Expect(201, "POST", "/api/v1/"+route(idOf(t, a, "Lights"), "bookmarks"), body{"position_seconds": 2, "note": "Kit's note"})
	a.Limit(a.Client, 12, true)
	file, want := export(t, a), left(a.Client)
	text := unpacked(t, file)
	for _, others := range []string{"Kit", hex.EncodeToString(kit.Profile[:]), "Secret", "Withdrawn", "Private Folder", a.Media, "Administrator", "example.com", "argon2"} {
		if strings.Contains(text, others) {
			t.Errorf("the export shows %q", others)
		}
	}

	b := apptest.New(t)
	b.Backup.Empty = apptest.EmptyStore(t)
	apptest.Must(t, os.CopyFS(b.Path("Hidden"), os.DirFS(a.Path("Movies"))))
	hidden := b.AddLibrary(b.Path("Hidden"), library.Movies, "Hidden")
	b.Scan()
	apptest.Must(t, os.CopyFS(b.Path("Shared"), os.DirFS(a.Media)))
	b.AddLibrary(b.Path("Shared/Movies"), library.Movies, "Open")
	b.Delete("Shared/Comics")
	b.Move("Shared/Books", "Books")
	b.Move("Shared/Music", "Music")
	b.Move("Shared/TV/Coast", "TV/Shore")
	b.Scan()
	wren := b.Member("Wren")
	b.Exec(`INSERT INTO profile_library_hidden SELECT ?, id, created_at FROM libraries WHERE id = ?`, wren.Profile, hidden)
	owners := left(b.Client)
	importAs := func(profile db.ID, file []byte) error {
		_, err := b.Backup.Import(t.Context(), bytes.NewReader(file), profile, "mine")
		return err
	}
	apptest.Must(t, importAs(wren.Profile, file))
	apptest.Equal(t, "the Owner's own, after Wren's import", left(b.Client), owners)
	apptest.Equal(t, "Wren's", left(wren), want)
	apptest.Equal(t, "marks on people", b.Strings(`SELECT name FROM person_marks JOIN persons p ON p.id = person_id`), []string{"Ada Marsh"})
	apptest.Equal(t, "what was added to a taste", b.Strings(`SELECT name FROM profile_taste_overrides WHERE profile_id = ?`, wren.Profile), []string{"Cosy"})

	// Twice is once, and what Wren has done since stands.
	apptest.Later()
	wren.Report(idOf(t, b, "Weir"), body{"percent": 41})
	want = left(wren)
	apptest.Must(t, importAs(wren.Profile, file))
	apptest.Equal(t, "Wren's, after a second import", left(wren), want)

	// The file is the importer's to edit.
	list := apptest.Ask[playlists.Playlist](b.Client, 201, "POST", "playlists", body{"title": "The Owner's"})
	owners = left(b.Client)
	forged := forge(t, file, func(table string, row map[string]*any) {
		set := func(column string, value any) {
			if row[column] != nil {
				*row[column] = value
			}
		}
		set("is_global", int64(1))
		set("profile_id", b.Profile[:])
		switch table {
		case "profiles":
			set("id", b.Profile[:])
			set("role", "Administrator")
			set("is_server_admin", int64(1))
		case "collections":
			set("id", list.ID[:])
			set("collection_type", "Custom")
		case "collection_items", "profile_playlists":
			set("collection_id", list.ID[:])
		}
	}, func(w *backupfile.Writer) {
		apptest.Must(t, w.Table(backupfile.Table{Name: "profile_feature_grants", Columns: []string{"profile_id", "feature_id", "granted_at"}}))
		apptest.Must(t, w.Row([]any{b.Profile[:], "view", "2001-01-01T00:00:00.000Z"}))
	})
	b.Exec(`DELETE FROM profile_feature_grants WHERE profile_id = ? AND feature_id = 'view'`, wren.Profile)
	const rights = `SELECT concat_ws(' ', display_name, role, is_server_admin, (SELECT count(*) FROM profile_feature_grants WHERE profile_id = p.id)) FROM profiles p`
	before := b.Strings(rights)
	apptest.Must(t, importAs(wren.Profile, forged))
	apptest.Equal(t, "rights", b.Strings(rights), before)
	apptest.Equal(t, "the Owner's own, after a forged import", left(b.Client), owners)
	apptest.Equal(t, "sorts of list", b.Strings(`SELECT DISTINCT collection_type FROM collections`), []string{"Playlist"})

	garbled := forge(t, file, func(table string, row map[string]*any) {
		if table == "user_states" {
			*row["updated_at"] = "one day"
		}
	}, func(*backupfile.Writer) {})
	circular := forge(t, file, func(table string, row map[string]*any) {
		if table == "works" {
			*row["parent_id"] = *row["id"]
		}
	}, func(*backupfile.Writer) {})
	swollen := forge(t, file, func(string, map[string]*any) {}, func(w *backupfile.Writer) { apptest.Must(t, w.Row(make([]any, 1<<20))) })
	for words, file := range map[string][]byte{"altered": garbled, "cut short": circular, "too large": swollen, "whole server": write(t, a, "")} {
		if err := importAs(wren.Profile, file); !strings.Contains(fmt.Sprint(err), words) {
			t.Errorf("got %v, want a refusal that says %q", err, words)
		}
	}
}
