package backup_test

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const invented = "an invented secret"

func writeLibrary(a *apptest.Alcove, closed string) {
	for _, film := range []string{
		"Movies/Lights (2001)/Lights (2001)", "Movies/Mill (1990)", "Movies/Die Muehle (1990)", "Movies/Dunes (1980)", "Movies/Dunes (1980) - Long Cut",
		"Movies/Storm (1975)", "Movies/Stray (2004)", "TV/Coast/Season 1/S01E01 - Arrival", "TV/Coast/Season 1/S01E03-E04", "TV/Marsh/Season 1/S01E01 - Reeds",
		"TV/Marsh/Season 1/S01E02 - Lost Pilot", closed + "/Secret One", closed + "/Secret Two",
	} {
		a.Write(film+".mp4", apptest.Film(format.Facts{}))
	}
	a.Write("Movies/Lights (2001)/poster.jpg", apptest.Picture(color.White))
	for i, title := range []string{"Ebb", "Flow", "Neap"} {
		a.Write(fmt.Sprintf("Music/Herons/Tides/%d.mp3", i+1), apptest.MP3(apptest.Song("Herons", "Tides", i+1, title)))
		a.Write(fmt.Sprintf("Music/Terns/Calls/%d.mp3", i+1), apptest.MP3(apptest.Song("Terns", "Calls", i+1, "Call "+title)))
	}
	walk := apptest.Song("Ada Marsh", "Long Walk", 0, "Long Walk")
	walk.Chapters = []format.Chapter{{Title: "One"}, {Title: "Two", StartSeconds: 4}}
	a.Write("Audiobooks/Ada Marsh/Long Walk/walk.mp3", apptest.MP3(walk))
	a.Write("Books/Weir.epub", apptest.Novel("Ada Marsh", "Weir"))
	a.Write("Books/Road.epub", apptest.Novel("Ada Marsh", "Road"))
	a.Write("Comics/Heron 1.cbz", apptest.Comic(format.Facts{Title: "Heron", Series: "Birds"}))
	a.Write("Own/Trip/beach.jpg", apptest.Photo(synth.Photo{Taken: time.Date(2019, 6, 1, 12, 0, 0, 0, time.UTC), Keywords: []string{"Sand", "Blur"}}))
	a.Write("Own/Trip/private.jpg", apptest.Photo(synth.Photo{}))
	a.Write("Papers/bill.txt", []byte("Water, for the quarter."))
}

// settle has a household do all that can be done.
func settle(t *testing.T, a *apptest.Alcove, closed string) {
	writeLibrary(a, closed)
	kit, keyholder := a.Member("Kit"), a.Keyholder()
	keyholder.AddToVault(closed, library.AdultContent)
	a.LinkSource(kit.Profile, a.Path("Own"), "photos")
	a.LinkSource(kit.Profile, a.Path("Papers"), "documents")
	a.Scan()
	id := func(title string) db.ID { return idOf(t, a, title) }

	a.Act("POST", route(id("Mill"), "merge"), body{"work_ids": []db.ID{id("Die Muehle")}})
	apart := apptest.Ask[shelf.Work](a.Client, 201, "POST", route(id("Dunes"), "split"), body{"edition_id": a.Detail(id("Dunes")).Editions[1].ID})
	a.Edit(apart.ID, "title", "Dunes Again")
	a.Act("PUT", route(id("Call Neap"), "placement"), body{"new_album": "B-sides", "position": 7})
	a.Act("PUT", route(id("Lost Pilot"), "placement"), body{"parent_id": id("Marsh"), "season": 0})
	a.Act("PUT", route(id("Road"), "placement"), body{"series": "Ways", "position": 2.5})
	a.Edit(id("Storm"), "content_rating", "R")
	a.Edit(id("Weir"), "genre", "Rivers", "Mills")
	a.Edit(id("Tides"), "description")
	a.Act("POST", route(id("Tides"), "artwork"), apptest.Picture(color.Black))
	a.Act("PUT", route(id("Lights"), "artwork"), body{"slot": "cover", "artwork_id": a.Find("movie", "Lights").ArtworkID})
	a.Expect(201, "POST", "/api/v1/collections", body{"title": "Water", "add": []db.ID{id("Weir"), id("Lights"), id("Mill")}})

	kit.Furnish(kit.Playable())
	mark(kit, id("Coast"), 3)
	mark(kit, id("Tides"), 5)
	kit.Act("PUT", "queue", body{"entries": []body{{"place": 0, "work_id": id("Flow")}, {"place": 1, "work_id": id("Ebb")}}, "repeat": "off", "shuffled": false, "current": 0})

	keyholder.Report(id("Secret Two"), body{"percent": 30, "position_seconds": 3})
	keyholder.Expect(201, "POST", "/api/v1/"+route(id("Secret One"), "bookmarks"), body{"position_seconds": 1, "note": "mine"})
	keyholder.Act("PUT", "vault/titles/"+id("Secret One").String()+"/cover", apptest.Picture(color.Black))
	keyholder.Act("PATCH", "vault/titles/"+id("Secret One").String(), body{"title": "Secret Renamed", "performers": []string{"Secret Player"}})

	for _, photo := range kit.Photos("") {
		change := body{"item_ids": []db.ID{photo.ID}, "favorite": true, "title": "Low tide", "add_tags": []string{"Holiday"}, "remove_tags": []string{"Blur"}, "add_people": []string{"Wren"}}
		change["hidden"] = photo.FileName == "private.jpg"
		kit.Act("PATCH", "view/items", change)
	}
	kit.NewGallery(body{"name": "Summer"})
	kit.ChangeDocuments(body{"notes": "Disputed twice", "filing_state": "filed"}, kit.FindDocuments("")...)
	a.StockSharedLibrary(a.Client, "Harbour")
	a.ConnectBackupApp(kit.Profile)
	runScript(t, a, kit.Profile)
	a.Connect()
}

func machineKey(t *testing.T, a *apptest.Alcove) *secrets.MachineKey {
	key, err := secrets.LoadMachineKey(a.BackupSite().KeyPath)
	apptest.Must(t, err)
	return key
}

func runScript(t *testing.T, a *apptest.Alcove, kit db.ID) {
	script, err := os.ReadFile("testdata/household.sql")
	apptest.Must(t, err)
	blob := func(id db.ID) string { return "x'" + hex.EncodeToString(id[:]) + "'" }
	text := regexp.MustCompile(`(?m)^--.*$`).ReplaceAllString(string(script), "")
	text = strings.NewReplacer("{owner}", blob(a.Profile), "{kit}", blob(kit), "{now}", "'"+db.FormatTime(time.Now())+"'", "{id}", "randomblob(16)",
		"{sealed}", "'"+machineKey(t, a).Seal("test", []byte(invented))+"'", "{media}", "'"+a.Media+"'").Replace(text)
	for sort, query := range map[string]string{
		"work": `id FROM works WHERE title`, "item": `id FROM local_items WHERE primary_file_name`,
		"file": `asset_id FROM work_owned_assets JOIN works w ON w.id = work_id WHERE title`,
	} {
		text = regexp.MustCompile(`\{`+sort+`:([^}]+)\}`).ReplaceAllString(text, `(SELECT `+query+` = '$1')`)
	}
	a.Change(func(tx *db.Tx) error {
		for statement := range strings.SplitSeq(strings.TrimSuffix(text, ";\n"), ";\n") {
			tx.Exec(statement)
		}
		return nil
	})
}

// compared says what is compared of the tables that also hold what a scan makes. Every other table is compared whole.
var compared = map[string]string{
	"storage_metadata":       `* FROM storage_metadata WHERE key <> 'search_index_compacted_at'`,
	"backup_restores":        `* FROM backup_restores WHERE backup_file_name = 'earlier'`,
	"library_folders":        `id, library_id, path, suits_children, managed_since, files_arrivals_since IS NULL FROM library_folders`,
	"view_sources":           `id, space_id, name, path, content_kind, is_recursive, in_timeline, added_by_profile_id FROM view_sources`,
	"view_directories":       `DISTINCT source_id FROM view_directories`,
	"local_files":            `item_id, role, sample_hash, missing_since FROM local_files`,
	"local_items":            `id, space_id, added_by_profile_id, title, captured_at, favorite, state, created_at FROM local_items`,
	"tags":                   `name FROM tags`,
	"local_item_tag_links":   `item_id, name, source FROM local_item_tag_links`,
	"doc_item_details":       `item_id, filing_state, notes, filing_set_by FROM doc_item_details`,
	"collections":            `collection_type, title, iif(collection_type IN ('Series', 'Universe'), NULL, id) FROM collections`,
	"collection_items":       `title, work_id, sort_order FROM collection_items JOIN collections c ON c.id = collection_id`,
	"metadata_claims":        `* FROM metadata_claims WHERE source_id = 'person'`,
	"entity_assets":          `entity_id, asset_type, source, iif(source = 'upload', source_path, NULL) FROM entity_assets WHERE is_user_override`,
	"identity_jobs":          `work_id, outcome, provider_id, provider_key, is_chosen FROM identity_jobs`,
	"ereader_documents":      `* FROM ereader_documents WHERE document LIKE 'an old%'`,
	"waiting_titles":         `* FROM waiting_titles WHERE id = restore_id`,
	"waiting_personal_state": `restore_id, table_name, profile_id, row_json, created_at FROM waiting_personal_state`,
}

// contents lists the rows of every kept table. A title is named by what its files hold, since its id and its paths change.
func contents(t *testing.T, a *apptest.Alcove) map[string][]string {
	names := []string{a.Media, "MEDIA", a.DataDir, "DATA"}
	for _, pair := range a.Strings(`
		SELECT lower(hex(w.id)) || ' <' || w.work_type || coalesce(w.position, '') || (
			SELECT group_concat(' ' || a.sample_hash ORDER BY a.sample_hash) FROM work_owned_assets o JOIN media_assets a ON a.id = o.asset_id
			JOIN works leaf ON leaf.id = o.work_id LEFT JOIN works p ON p.id = leaf.parent_id WHERE w.id IN (leaf.id, p.id, p.parent_id)) || '>' FROM works w
		UNION ALL SELECT lower(hex(id)) || ' <file ' || sample_hash || '>' FROM media_assets
		UNION ALL SELECT lower(hex(id)) || ' <' || name || '>' FROM persons
		UNION ALL SELECT lower(hex(id)) || ' <' || name || '>' FROM vault_performers`) {
		names = append(names, strings.SplitN(pair, " ", 2)...)
	}
	queries := map[string]string{
		"placements": `w.id, w.parent_id, w.ready_at IS NULL, w.rating_age, w.added_at, w.series_placement_locked, c.title FROM works w LEFT JOIN collections c ON c.id = w.collection_id`,
		"files":      `id, streams, duration_sec FROM media_assets`,
		"pins":       `id, missing_since FROM media_assets WHERE placement_locked`,
	}
	for table, class := range app.BackupClasses() {
		if class == db.Configuration || class == db.Personal {
			queries[table] = "* FROM " + table
		}
	}
	maps.Copy(queries, compared)
	rename, all := strings.NewReplacer(names...), map[string][]string{}
	for table, query := range queries {
		all[table] = nil
		apptest.Must(t, a.Store.Read(t.Context()).Query("SELECT "+query).Each(func(row db.Row) error {
			var line strings.Builder
			for _, value := range row.Values() {
				if raw, isBlob := value.([]byte); isBlob {
					fmt.Fprintf(&line, "%x | ", raw)
				} else {
					fmt.Fprintf(&line, "%T %v | ", value, value)
				}
			}
			all[table] = append(all[table], rename.Replace(line.String()))
			return nil
		}))
		slices.Sort(all[table])
	}
	return all
}

// renameAll gives every file and most folders other names. What a name says of an episode or of a film's versions stays.
func renameAll(t *testing.T, a *apptest.Alcove) {
	apptest.Must(t, filepath.WalkDir(a.Media, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "poster.jpg" {
			return err
		}
		return os.Rename(path, filepath.Join(filepath.Dir(path), "New "+entry.Name()))
	}))
	for from, to := range map[string]string{
		"Movies/Lights (2001)": "Movies/New Lights (2001)", "TV/Coast": "TV/Shore", "Music/Herons/Tides": "Music/2001 Tides", "Music/Terns": "Music/The Terns",
		"Audiobooks/Ada Marsh": "Audiobooks/Marsh", "Own/Trip": "Own/2019",
	} {
		a.Move(from, to)
	}
}

func TestEveryRowComesBackOnTheRightTitle(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	closed := filepath.Join(apptest.RealTempDir(t), "Closed")
	settle(t, a, closed)
	before := contents(t, a)
	for table, rows := range before {
		if len(rows) == 0 {
			t.Errorf("the round trip has no row of %s: add one to testdata/household.sql", table)
		}
	}
	plain, encrypted := write(t, a, ""), write(t, a, passphrase)
	upload := a.Expect(200, "GET", "/stream/artwork/"+a.Find("album", "Tides").ArtworkID.String(), nil)

	text, key := unpacked(t, plain), machineKey(t, a).Bytes()
	for _, hidden := range []string{"Secret", "secret one", invented, a.Key, apptest.Password, "machine_key\"", hex.EncodeToString(key)} {
		if at := strings.Index(text, hidden); at >= 0 {
			t.Errorf("a backup without a passphrase shows %q: %s", hidden, text[max(at-200, 0):at+len(hidden)])
		}
	}

	paths := moveMedia(t, a)
	renameAll(t, a)
	a.Move(closed+"/Secret One.mp4", closed+"/More/First.mp4")
	outcome := moveHouse(t, a, encrypted, backup.Options{Passphrase: passphrase, Paths: paths})
	apptest.Equal(t, "secrets lost, and folders absent", []any{outcome.SecretsLost, outcome.Absent}, []any{false, []string(nil)})
	apptest.Equal(t, "titles before the scan", a.Titles(""), []string{})
	a.Scan()

	after := contents(t, a)
	for _, table := range slices.Sorted(maps.Keys(before)) {
		lacks := func(rows []string) func(string) bool {
			return func(row string) bool { return slices.Contains(rows, row) }
		}
		if !slices.Equal(before[table], after[table]) {
			t.Errorf("%s had %d rows and has %d\nlost:\n%s\ngained:\n%s", table, len(before[table]), len(after[table]),
				strings.Join(slices.DeleteFunc(slices.Clone(before[table]), lacks(after[table])), "\n"),
				strings.Join(slices.DeleteFunc(slices.Clone(after[table]), lacks(before[table])), "\n"))
		}
	}
	restores, err := backup.Restores(a.Store.Read(t.Context()))
	apptest.Must(t, err)
	latest := restores[slices.IndexFunc(restores, func(r backup.Restore) bool { return r.FileName != "earlier" })]
	apptest.Equal(t, "attached, waiting and yielded", []int{latest.Attached, latest.Waiting, latest.Yielded}, []int{outcome.Waiting, 0, 0})

	opened, err := machineKey(t, a).Open("test", a.Strings(`SELECT sealed_password FROM mail_settings`)[0])
	apptest.Equal(t, "a sealed secret", []any{string(opened), err}, []any{invented, nil})
	apptest.Equal(t, "the upload is the cover", a.Expect(200, "GET", "/stream/artwork/"+a.Find("album", "Tides").ArtworkID.String(), nil) == upload, true)
	apptest.Equal(t, "an edit is shown", a.Find("movie", "Dunes Again").Title, "Dunes Again")
	var kit db.ID
	apptest.Must(t, a.Store.Read(t.Context()).Query(`SELECT id FROM profiles WHERE display_name = 'Kit'`).Scan(&kit))
	apptest.Equal(t, "documents found by their notes", len(a.SignIn(kit).FindDocuments("q=disputed")), 1)
	a.Stranger().Expect(http.StatusOK, "POST", "/api/v1/session", body{"email": a.Profile.String() + "@example.com", "password": apptest.Password})

	// The same without a passphrase, and so without the machine key.
	outcome = moveHouse(t, a, plain, backup.Options{Paths: paths})
	apptest.Equal(t, "secrets lost, and two-step switched off", []any{outcome.SecretsLost, outcome.TwoStepOff}, []any{true, 1})
	apptest.Equal(t, "the Vault is in the summary", strings.Contains(fmt.Sprint(outcome), "Secret") || strings.Contains(fmt.Sprint(outcome), "Closed"), false)
	apptest.Equal(t, "withheld", a.Strings(`SELECT DISTINCT table_name FROM waiting_personal_state WHERE is_withheld ORDER BY 1`), []string{"audiobook_bookmarks", "user_states"})
	a.Scan()
	after = contents(t, a)
	for _, table := range []string{"user_states", "audiobook_bookmarks", "merged_work_keys"} {
		apptest.Equal(t, table, after[table], before[table])
	}
	apptest.Equal(t, "the Vault's library", a.Strings(`SELECT name FROM libraries JOIN vault_libraries ON library_id = id`), []string{"Vault"})
	apptest.Equal(t, "the Vault's edits", a.Strings(`SELECT value FROM metadata_claims WHERE is_user_lock AND value LIKE 'Secret%'`), []string{})
	apptest.Equal(t, "what plugins kept, without that of their time in the Vault",
		a.Strings(`SELECT record_key FROM plugin_records UNION ALL SELECT secret_key FROM plugin_secrets`), []string{"first", "session"})
	for _, finding := range a.Check(t.Context()) {
		if finding.Check == "Machine key" {
			apptest.Equal(t, "notes on the machine key", finding.Notes, nil)
		}
	}
}

func TestNoKeptRowDependsOnOneThatIsNot(t *testing.T) {
	t.Parallel()
	classes := app.BackupClasses()
	kept := func(table string) bool { return classes[table] == db.Configuration || classes[table] == db.Personal }
	recognised := []string{"works", "media_assets", "persons", "vault_performers", "vault_studios"}
	for _, pair := range apptest.New(t).Strings(`
		SELECT t.name || ' ' || f."table" FROM sqlite_schema t, pragma_foreign_key_list(t.name) f WHERE t.type = 'table' AND f.on_delete <> 'SET NULL'`) {
		if child, parent, _ := strings.Cut(pair, " "); kept(child) && !kept(parent) && !slices.Contains(recognised, parent) {
			t.Errorf("a restore would lose the rows of %s, which need those of %s", child, parent)
		}
	}
}
