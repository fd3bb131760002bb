package app_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/identify"
	"github.com/alcove-library/alcove/internal/feature/vault"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/provider/chat/chattest"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// hiding is one way in which titles are kept from someone.
type hiding struct {
	name string
	// owner makes the viewer the administrator, rather than an ordinary member.
	owner bool
	// restrict is applied before anything is looked at.
	restrict func(a *apptest.Alcove, viewer *apptest.Client)
	// add writes the hidden titles, which have "Secret" in every name.
	add func(secret stock, viewer *apptest.Client)
	// alsoTold is a type of event that the viewer does hear: that titles which were on
	// the shelves have left.
	alsoTold string
	// vault is true if the titles are in the Vault, where they make no event and no person.
	vault bool
}

func withoutAreas(areas ...string) func(*apptest.Alcove, *apptest.Client) {
	return func(a *apptest.Alcove, viewer *apptest.Client) {
		for _, area := range areas {
			a.Exec(`DELETE FROM profile_feature_grants WHERE profile_id = ? AND feature_id = ?`, viewer.Profile, area)
		}
	}
}

// inOwnLibraries adds everything in new libraries, and runs a statement for each
// with the library as ?1 and the viewer as ?2.
func inOwnLibraries(t *testing.T, statement string) func(stock, *apptest.Client) {
	return func(secret stock, viewer *apptest.Client) {
		secret.root = apptest.RealTempDir(t)
		secret.everything()
		folders, err := os.ReadDir(secret.root)
		apptest.Must(t, err)
		for _, folder := range folders {
			id := secret.a.AddLibrary(filepath.Join(secret.root, folder.Name()), library.KindOfFolder(folder.Name()), "Secret "+folder.Name())
			secret.a.Exec(statement, id, viewer.Profile)
		}
	}
}

// inVault has another administrator fill the Vault with every kind of library, a damaged file, a drive that goes offline, and matches.
func inVault(t *testing.T, name string, owner bool) hiding {
	var keyholder *apptest.Client
	restrict := func(a *apptest.Alcove, viewer *apptest.Client) {
		keyholder = a.Member("Ash")
		a.Exec(`UPDATE profiles SET is_server_admin = 1 WHERE id = ?`, keyholder.Profile)
		if a.OpenVault(keyholder); owner {
			viewer.Act(http.MethodPut, "profiles/"+viewer.Profile.String()+"/pin", apptest.Body{"pin": "2468"})
			a.Act(http.MethodPut, "profiles/"+viewer.Profile.String()+"/vault-mode", apptest.Body{"mode": "pin", "idle_lock_minutes": 5})
			viewer.Act(http.MethodPost, "session/vault", apptest.Body{"pin": "2468"})
			viewer.Act(http.MethodDelete, "session/vault", nil)
		}
	}
	return hiding{name: name, owner: owner, vault: true, restrict: restrict, add: func(s stock, _ *apptest.Client) {
		s.root = filepath.Join(apptest.RealTempDir(t), "Secret Drive")
		s.everything()
		s.lore()
		s.text("Movies/WORD Lights (YEAR)/fanart.jpg", "not a picture")
		s.text("Movies/WORD damaged.mkv", "not a film")
		s.write("Away/WORD Away.mp4", apptest.Film(format.Facts{}))
		libraries := map[library.Kind]db.ID{}
		for _, folder := range []string{"Movies", "TV", "Comics", "Books", "Music", "Audiobooks", "Away"} {
			kind := cmp.Or(library.KindOfFolder(folder), library.AdultContent)
			libraries[kind] = keyholder.AddToVault(filepath.Join(s.root, folder), kind)
		}
		box := providertest.NewStashBox(t)
		box.Teach(`{"id":"1","title":"Secret Lights","images":[{"url":"PICTURE"}],"studio":{"name":"Secret Studio"},
			"performers":[{"performer":{"name":"Secret Actor","images":[{"url":"PICTURE"}]}}]}`)
		keyholder.LookUpOn(box, libraries[library.Movies], false)
		keyholder.LookUpOn(box, libraries[library.AdultContent], true) // the library of one film, since a PHASH runs ffmpeg 25 times
		s.a.Scan()
		s.a.LookUpVault()
		s.a.Delete(filepath.Join(s.root, "Away"))
		result, err := s.a.ScanAll(t.Context())
		apptest.Must(t, err)
		for _, work := range apptest.Items[shelf.Work](keyholder, "vault/titles") {
			for _, picture := range []*db.ID{&work.ArtworkID, work.BackdropID} {
				if picture != nil {
					keyholder.Expect(http.StatusOK, http.MethodGet, "/stream/artwork/"+picture.String()+"?size=tiny", nil)
				}
			}
		}
		for _, table := range []string{"vault_performers", "vault_studios", "vault_tags", "vault_artwork", "vault_matches", "vault_file_fingerprints", "vault_activity"} {
			if len(s.a.Strings(`SELECT 1 FROM `+table)) == 0 {
				t.Errorf("%s is empty, so nothing is proved of it", table)
			}
		}
		settings := apptest.Get[vault.VaultSettings](keyholder, "vault/settings")
		apptest.Equal(t, "inside: whether the drive is offline, and has problems", []bool{settings.Folders[1].Offline, len(settings.Problems) >= 2}, []bool{true, true})
		printed := fmt.Sprint(result, s.a.Scanner.Status(), s.a.Check(t.Context()), s.a.Strings(`SELECT json(args) || coalesce(json(errors), '') FROM river_job`))
		if strings.Contains(printed, "Secret") || result.Failed > 1 {
			t.Errorf("the console or a job tells of the Vault: %s", printed)
		}
	}}
}

func hidings(t *testing.T) []hiding {
	return []hiding{
		{name: "Watch is not granted", restrict: withoutAreas("watch"), add: func(s stock, _ *apptest.Client) { s.watching() }},
		{name: "Read and Listen are not granted", restrict: withoutAreas("read", "listen"), add: func(s stock, _ *apptest.Client) {
			s.reading()
			s.listening()
		}},
		{name: "the library is hidden", add: inOwnLibraries(t, `
			INSERT INTO profile_library_hidden SELECT id, ?1, created_at FROM profiles WHERE id = ?2`)},
		{name: "the library is for selected others", add: inOwnLibraries(t, `
			UPDATE libraries SET access_mode = 'selected' WHERE id = ?1 AND ?2 IS NOT NULL`)},
		{
			name: "another household, to this one's administrator",
			restrict: func(a *apptest.Alcove, viewer *apptest.Client) {
				a.Exec(`UPDATE profiles SET is_household_admin = 1 WHERE id = ?`, viewer.Profile)
			},
			add: func(s stock, viewer *apptest.Client) {
				neighbour := s.a.SignIn(s.a.AddProfile("Secret Neighbour", apptest.Body{"new_household": "Secret Home"}))
				neighbour.AddProfile("Secret Child", apptest.Body{"kids": true})
				neighbour.Act(http.MethodPut, "profiles/"+neighbour.Profile.String()+"/photo", portrait(t))
				inOwnLibraries(t, `UPDATE libraries SET access_mode = 'selected' WHERE id = ?1 AND ?2 IS NOT NULL`)(s, viewer)
				s.a.Exec(`INSERT INTO library_profile_grants SELECT id, ?, created_at FROM libraries WHERE access_mode = 'selected'`, neighbour.Profile)
				s.a.Scan()
				neighbour.Furnish(neighbour.Playable())
				s.a.StockSharedLibrary(neighbour, "Secret")
				neighbour.Expect(http.StatusCreated, http.MethodPost, "/api/v1/view/correspondents?space=shared", apptest.Body{"name": "Secret Sender"})
				s.a.Pair(neighbour, "device_name=Secret+Phone", access.Offline).KeepAll()
			},
		},
		inVault(t, "the Vault, to a member", false),
		inVault(t, "the Vault, to an administrator who has locked it", true),
		{
			name:     "rated for older people in another country",
			restrict: func(a *apptest.Alcove, viewer *apptest.Client) { a.Limit(viewer, 10, true) },
			add: func(s stock, _ *apptest.Client) {
				s.rating = "SE: 11"
				s.rated()
				// Within a show that suits the viewer, a whole season of it, and the whole of another.
				s.text("TV/Mild WORD/tvshow.nfo", `<tvshow><title>Mild WORD</title><mpaa>TV-G</mpaa></tvshow>`)
				for _, episode := range []string{"Harbour Coast/Season 1/S01E02", "Harbour Coast/Season 2/S02E01", "Mild WORD/Season 1/S01E01"} {
					s.write("TV/"+episode+".mp4", apptest.Film(format.Facts{}))
					s.text("TV/"+episode+".nfo", `<episodedetails><title>WORD Flood</title><mpaa>TV-MA</mpaa>
						<director>WORD Director</director></episodedetails>`)
				}
			},
		},
		{
			name:     "unrated, or rated unreadably",
			restrict: func(a *apptest.Alcove, viewer *apptest.Client) { a.Limit(viewer, 10, false) },
			add: func(s stock, _ *apptest.Client) {
				s.rating = "Fine by us"
				s.everything()
				s.text("TV/WORD Coast/Season 1/S01E01 - WORD Ebb.nfo", `<episodedetails><mpaa>TV-G</mpaa></episodedetails>`)
			},
		},
		{name: "not Ready, having been lost", alsoTold: "library.item_removed", add: func(s stock, _ *apptest.Client) {
			s.films()
			s.show()
			s.reading()
			s.listening()
			s.a.Scan()
			for _, path := range []string{
				"Movies/WORD Films",
				"Movies/WORD Lights (YEAR)", "TV/WORD Coast", "Comics/WORD", "Books/Ada Marsh/WORD",
				"Music/Ada Marsh/WORD Songs", "Music/WORD Mix.m3u", "Audiobooks/Ada Marsh/WORD Tale",
			} {
				s.a.Delete(s.fill(path))
			}
		}},
	}
}

func portrait(t *testing.T) []byte {
	var encoded bytes.Buffer
	apptest.Must(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 8, 8))))
	return encoded.Bytes()
}

// stocked returns an Alcove with titles of every type that suit a child of eight.
func stocked(t *testing.T, adjustments ...func(*app.Config)) *apptest.Alcove {
	a := apptest.New(t, adjustments...)
	harbour, world := stock{a, a.Media, "Harbour", 2001, "PG"}, a.Online()
	harbour.everything()
	harbour.lore()
	a.LinkView(a.Profile, stock{a, apptest.RealTempDir(t), "Harbour", 2001, ""}.photos)
	a.Upload("Harbour notes.txt", []byte("rejected"))
	harbour.teach(world)
	stock{word: "Secret", year: 1951}.teach(world)
	a.Scan()
	a.Scan() // so that the last scan, like every later one, found these unchanged
	a.Exec(`INSERT INTO folder_first_checks (source_id, state, started_at) SELECT id, 'passed', '' FROM library_folders`)
	a.LookUp()
	apptest.Must(t, a.StoryIndex.IndexAll(t.Context()))
	apptest.Equal(t, "what the lookups left", apptest.Get[identify.Attention](a.Client, "lookups/attention"), identify.Attention{Enabled: true, Matched: 2, Reviews: 1, Unmatched: 7})
	inventSegments(a)
	// The audiobook is silent, so its map is invented.
	a.Exec(`UPDATE alignment_jobs SET status = 'completed', method = 'speech', tool_count = 2`)
	a.Exec(`INSERT INTO alignment_sentences SELECT id, x'01', 'epubcfi(/6/2!/4/2,/1:0,/1:3)', 0, 0, 3, 0, 0, 1000, 1 FROM alignment_jobs`)
	a.Expect(http.StatusCreated, http.MethodPost, "/api/v1/collections", json.RawMessage(`{"title": "All", "rule": `+everythingRule+`}`))
	return a
}

// inventSegments gives each episode an intro, and each film one that waits for a curator.
func inventSegments(a *apptest.Alcove) {
	a.Exec(`
		INSERT OR IGNORE INTO media_segments
		SELECT a.id, a.id, 'intro', 1000, 4000, 'org.example.intros', 'Intros', 0.5, iif(w.work_type = 'movie', 'suggested', 'applied'), NULL
		FROM media_assets a JOIN editions e ON e.id = a.edition_id JOIN works w ON w.id = e.work_id WHERE w.work_type IN ('movie', 'episode')`)
}

func TestAddingHiddenTitlesChangesNoReply(t *testing.T) {
	for _, way := range hidings(t) {
		t.Run(way.name, func(t *testing.T) {
			t.Parallel()
			var log syncedLog
			a := stocked(t, func(c *app.Config) {
				c.Log = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
			})
			viewer := a.SignIn(a.Profile)
			if !way.owner {
				viewer = a.Member("Kit")
			}
			if way.restrict != nil {
				way.restrict(a, viewer)
			}
			viewer.Furnish(viewer.Works("type=movie,episode,track,comic")[:2])
			// What is playing now moves with the clock.
			a.Exec(`UPDATE personal_activity SET ended_at = '2020-01-01T00:00:00.000Z'`)
			viewer.Act(http.MethodPut, "spoiler-boundary", apptest.Body{"boundary": "everything"})
			if !way.owner {
				a.LinkView(viewer.Profile, stock{a, apptest.RealTempDir(t), "Harbour", 2001, ""}.photos)
				a.Scan()
			}
			stock{a, apptest.RealTempDir(t), "Harbour", 2001, ""}.fileDocuments(viewer)
			apptest.Must(t, a.View.Pictures.MakeAhead(t.Context())) // or asking for a picture would add its placeholder
			other := a.Member("Wren")
			// Without a PIN, the picker would have to say that Wren's profile has more than the viewer's.
			other.Act(http.MethodPut, "profiles/"+other.Profile.String()+"/pin", apptest.Body{"pin": "2468"})
			apptest.Must(t, a.View.Pictures.MakeAhead(t.Context())) // or the walk's own first look would change the items
			galleryOfAll(a, viewer, "Own")
			galleryOfAll(a, other, "Secret Gallery")
			leavePluginOutput(a)
			w := newWalk(t, a)
			known := w.ids()
			before := w.replies(viewer, known)
			start := mark(a, viewer, "test.start")

			way.add(stock{a, a.Media, "Secret", 1951, "PG"}, viewer)
			a.LinkView(other.Profile, stock{a, apptest.RealTempDir(t), "Secret", 1951, ""}.photos)
			other.Upload("Secret notes.txt", []byte("rejected"))
			a.Scan()
			a.LookUp()
			apptest.Must(t, a.StoryIndex.IndexAll(t.Context()))
			stock{a, apptest.RealTempDir(t), "Secret", 1951, ""}.fileDocuments(other)
			inventSegments(a)
			galleryOfAll(a, other, "Secret Album")
			other.Furnish(other.Playable())
			// It is for the household's administrators to see. Everyone who has the Shared Library open is told that something has changed.
			if !way.owner && !strings.Contains(way.name, "administrator") {
				other.Contribute(other.Photos("")...)
				a.Exec(`DELETE FROM application_events WHERE subject_type = 'view_space' AND subject_id = (SELECT household_id FROM profiles WHERE id = ?)`, other.Profile)
			}
			queueAll(other, other.Playable())
			leavePluginOutput(a)

			shown := 0
			fail := func(r request, id, got, want string) {
				if shown++; shown <= 8 {
					t.Errorf("%s %s with %s %s:\n got %s\nwant %s", r.method, r.target, r.idSort, id, around(got, want), around(want, got))
				}
				t.Fail()
			}
			for r, replies := range w.replies(viewer, known) {
				for id, reply := range replies {
					if reply != before[r][id] {
						fail(r, id, reply, before[r][id])
					}
				}
			}
			added := w.ids()
			for sort, ids := range added {
				added[sort] = slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(known[sort], id) })
			}
			for _, r := range w.requests {
				for _, id := range added[r.idSort] {
					if reply := r.call(viewer, id); reply != before[r][absentID] {
						fail(r, id, reply, before[r][absentID])
					}
				}
			}
			for _, sort := range []string{"work", "file", "text track", "picture", "person", "collection", "copy", "gallery", "public link", "view item", "view source", "custom field", "filing rule", "saved view"} {
				// The Vault makes no people, and its lists are not read.
				if none := len(added[sort]) == 0; none && (!way.vault || (sort != "person" && sort != "collection")) {
					t.Errorf("no hidden %s was added, so nothing is proved of one", sort)
				}
			}
			if reply := (request{method: http.MethodGet, target: "/rest/ping?f=json", via: w}).call(viewer, ""); refused(reply) {
				t.Errorf("the viewer's app was shut out, so nothing is proved of the protocols: %s", reply)
			}
			checkEvents(t, a, viewer, start, way)
			if told := log.String(); strings.Contains(told, "Secret") {
				t.Errorf("the log names something hidden: %s", told)
			}
		})
	}
}

type syncedLog struct {
	sync.Mutex
	strings.Builder
}

func (l *syncedLog) Write(line []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.Builder.Write(line)
}

// around returns the part of a long reply in which it first differs from another.
func around(reply, other string) string {
	same := 0
	for same < min(len(reply), len(other)) && reply[same] == other[same] {
		same++
	}
	return reply[max(same-150, 0):min(same+250, len(reply))]
}

// mark adds an event that the viewer may hear of, and returns its id.
func mark(a *apptest.Alcove, viewer *apptest.Client, eventType string) string {
	subject, id := events.Subject{Type: "work", ID: viewer.Works("")[0].ID}, db.ID{}
	a.Change(func(tx *db.Tx) error {
		events.Append(tx, eventType, subject, events.Audience{}, struct{}{})
		return tx.Query(`SELECT event_id FROM application_events ORDER BY sequence DESC`).Scan(&id)
	})
	return id.String()
}

func checkEvents(t *testing.T, a *apptest.Alcove, viewer *apptest.Client, start string, way hiding) {
	var hidden db.ID
	stored, err := a.Store.Read(t.Context()).Query(`SELECT event_id FROM application_events WHERE payload LIKE '%Secret%' ORDER BY sequence`).Find(&hidden)
	apptest.Must(t, err)
	apptest.Equal(t, "whether an event about a hidden title is stored", stored, !way.vault)
	mark(a, viewer, "test.end")
	for _, event := range viewer.Follow(start).Until("test.end") {
		// The walk itself changes the viewer's own queue and history.
		if event.Type != way.alsoTold && event.Subject.ID != viewer.Profile {
			t.Errorf("the event stream told of %s %s", event.Type, event.Payload)
		}
	}
	// An id that does not exist starts the stream from now, and so must a hidden one.
	fromHidden := viewer.Follow(hidden.String())
	mark(a, viewer, "test.now")
	apptest.Equal(t, "events replayed after a hidden one", len(fromHidden.Until("test.now")), 0)
}

func TestTheWalkGetsARealAnswerFromEveryRouteThatReads(t *testing.T) {
	t.Parallel()
	model := chattest.New(t, chattest.Ollama)
	a := stocked(t, func(c *app.Config) { c.Receivers = model.Network() })
	a.Act(http.MethodPut, "local-ai/server", apptest.Body{"url": model.URL})
	a.Write("Movies/lines", []byte("1\n00:00:00,000 --> 00:00:01,000\nWords\n"))
	a.Encode("Movies/Harbour Lights (2001)/Harbour Lights (2001).mkv", "-f lavfi -i color=size=32x18 -f lavfi -i sine -f srt -i ../lines -t 1")
	a.Scan()
	a.Furnish(a.Playable())
	a.StockSharedLibrary(a.Client, "Harbour")
	owner, private := a.Keyholder(), apptest.RealTempDir(t)
	a.Write(private+"/Diary.epub", apptest.Novel("Ada Marsh", "Diary"))
	owner.AddToVault(private, library.Books)
	a.Scan()
	owner.Act(http.MethodPut, "profiles/"+a.Profile.String()+"/photo", portrait(t))
	gallery, visitor := galleryOfAll(a, owner, "Harbour Gallery")
	collectPhotos(a, gallery)
	stock{a, apptest.RealTempDir(t), "Harbour", 2001, ""}.fileDocuments(owner)
	a.AddFolder(apptest.RealTempDir(t), "comics") // one to merge into the other
	a.Manage(a.Path("Comics"))
	a.Preview("Comics")
	a.Exec(`INSERT INTO media_operations (id, operation_type, title, status, created_at) SELECT id, 'chore', 'Tidy', 'done', created_at FROM households`)
	owner.Expect(http.StatusCreated, http.MethodPost, "/api/v1/webhooks", apptest.Body{"name": "Lights", "url": "https://example.com", "events": []string{"playback.started"}})
	w := newWalk(t, a)
	w.addBackup()
	answered := map[string]bool{}
	all := w.replies(owner, w.ids())
	maps.Copy(all, w.withLinks(visitor))
	device := a.Pair(owner, "", access.Scopes()...)
	for r, replies := range all {
		if w.policies[r.route] == access.Devices && r.method == http.MethodGet {
			replies[absentID] = r.call(device.Client, absentID)
		}
		for id, reply := range replies {
			answered[r.route] = answered[r.route] || !refused(reply)
			if strings.HasPrefix(reply, "5") || strings.Contains(reply, "Something went wrong") {
				t.Errorf("%s %s with %s: %s", r.method, r.target, id, reply)
			}
		}
	}
	for route, ever := range answered {
		// A worker's routes open only to the signature of a job that is under way, which no person or app has.
		if strings.Contains(route, " /stream/work/") {
			apptest.Equal(t, route+" answered", ever, false)
		} else if !ever && strings.HasPrefix(route, "GET ") && !strings.HasSuffix(route, "/") {
			t.Errorf("%s never succeeded, so the walk proves nothing of it", route)
		}
	}
}

func TestUsingTheVaultLeavesNoMarkOutsideIt(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	stock{a, a.Media, "Harbour", 2001, "PG"}.everything()
	secret, inside := stock{a, apptest.RealTempDir(t), "Secret", 1951, "PG"}, a.Keyholder()
	secret.everything()
	for _, folder := range []string{"Movies", "Books", "Music"} {
		inside.AddToVault(filepath.Join(secret.root, folder), library.KindOfFolder(folder))
	}
	a.Scan()
	entries := []apptest.Body{{"place": 9, "work_id": a.Works("type=track")[0].ID}}
	queue := func() {
		inside.Act(http.MethodPut, "queue", apptest.Body{"entries": entries, "current": 0, "repeat": "off", "shuffled": false})
	}
	queue()
	locked, w := a.SignIn(a.Profile), newWalk(t, a)
	w.requests = slices.DeleteFunc(w.requests, func(r request) bool { return r.method != http.MethodGet || costly.MatchString(r.route) })
	known := w.ids()
	before := w.replies(locked, known)

	for _, work := range apptest.Items[shelf.Work](inside, "vault/titles") {
		inside.Expect(http.StatusOK, http.MethodPatch, "/api/v1/works/"+work.ID.String()+"/marks", apptest.Body{"listed": true, "liked": true})
		inside.Report(work.ID, apptest.Body{"finished": true})
		if work.Type == "album" {
			entries = append(entries, apptest.Body{"place": len(entries), "work_id": inside.Works("parent=" + work.ID.String())[0].ID})
		}
	}
	queue()
	apptest.Equal(t, "songs of the Vault are queued", len(entries) > 1, true)
	for r, replies := range w.replies(locked, known) {
		for id, reply := range replies {
			if reply != before[r][id] {
				t.Fatalf("%s with %s:\n got %s\nwant %s", r.target, id, around(reply, before[r][id]), around(before[r][id], reply))
			}
		}
	}
}
