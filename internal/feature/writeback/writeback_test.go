package writeback_test

import (
	"bytes"
	"image/color"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/feature/writeback"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/format/tagwrite"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type body = apptest.Body

// shelf is a managed folder with write-back on.
type shelf struct {
	*apptest.Alcove
	t *testing.T
	// onStep, if set, is asked before each change to the disk.
	onStep func(name string) error
}

func newShelf(t *testing.T, files map[string][]byte) *shelf {
	s := scanned(t, files)
	s.Manage(s.Media)
	s.SwitchOnWriteBack()
	return s
}

func scanned(t *testing.T, files map[string][]byte) *shelf {
	t.Parallel()
	s := &shelf{t: t}
	s.Alcove = apptest.New(t, func(c *app.Config) {
		c.OnFileStep = func(name string) error {
			if s.onStep == nil {
				return nil
			}
			return s.onStep(name)
		}
	})
	for name, contents := range files {
		s.Write(name, contents)
	}
	s.Scan()
	return s
}

// once does something at the next step of that name.
func (s *shelf) once(step string, do func() error) {
	s.onStep = func(name string) error {
		if name != step {
			return nil
		}
		s.onStep = nil
		return do()
	}
}

func (s *shelf) bytes(name string) []byte {
	s.t.Helper()
	contents, err := os.ReadFile(s.Path(name))
	apptest.Must(s.t, err)
	return contents
}

// says returns what a file itself holds in some fields.
func (s *shelf) says(name string, fields ...tagwrite.Field) string {
	s.t.Helper()
	contents := s.bytes(name)
	file, err := tagwrite.Open(bytes.NewReader(contents), int64(len(contents)))
	apptest.Must(s.t, err)
	var said []string
	for _, field := range fields {
		said = append(said, strings.Join(field.Of(&file.Facts), "+"))
	}
	return strings.Join(said, " | ")
}

// expect checks one file's line on the list.
func (s *shelf) expect(name, status, words string) {
	s.t.Helper()
	listed := apptest.Items[writeback.FileToWrite](s.Client, "write-back/files")
	for _, file := range listed {
		if file.Name == name && strings.TrimSpace(string(file.Status)+" "+string(file.WrittenTo)) == status && strings.Contains(file.Reason, words) {
			return
		}
	}
	s.t.Errorf("want %s as %q with %q in %+v", name, status, words, listed)
}

// reread has a scan open every file again.
func (s *shelf) reread() {
	s.Exec(`UPDATE library_directories SET signature = 0, sidecars = 0`)
	s.Scan()
}

func (s *shelf) onSchedule() string {
	s.t.Helper()
	s.Exec(`UPDATE write_back_libraries SET enabled_at = '2001' || substr(enabled_at, 5)`)
	run, err := s.Tasks.Perform(s.t.Context(), "write_tags")
	apptest.Must(s.t, err)
	s.Work()
	return run.Message
}

func song() map[string][]byte {
	return map[string][]byte{"1.mp3": apptest.MP3(apptest.Song("Ada Marsh", "Tides", 1, "Ebb"))}
}

func TestEachTypeIsWrittenAndStaysTheSameItem(t *testing.T) {
	cover := apptest.Picture(color.White)
	part := func(n float64) []byte {
		return synth.MP4(format.Facts{
			Title: "Part", Album: "Gulls", Position: &n, Genres: []string{"Audiobook"}, Lyrics: "Kept", Chapters: []format.Chapter{{Title: "One"}},
			Credits: append(apptest.By(format.Artist, "Ben Reed"), apptest.By(format.Composer, "Cy Dunn")...),
		}, cover, synth.Movie{Sound: synth.Tone(n, 440)})
	}
	const film, episode = "Harbour (2001)/Harbour (2001).mp4", "Quay/Quay S01E02.mp4"
	s := newShelf(t, map[string][]byte{
		"Tides/1.mp3": apptest.MP3(apptest.Song("Ada Marsh", "Tides", 1, "Ebb")), "Tides/2.flac": apptest.FLAC(apptest.Song("Ada Marsh", "Tides", 2, "Slack")),
		"Gulls/1.m4b": part(1), "Gulls/2.m4b": part(2), film: apptest.Film(format.Facts{}), episode: apptest.Film(format.Facts{}),
		"Reeds.epub": apptest.Book(format.Facts{Title: "Reeds", Credits: apptest.By(format.Author, "Ben Reed")}, cover),
		"Other.epub": apptest.Novel("Ben Reed", "Rushes"), "Nets 1.cbz": apptest.Comic(format.Facts{Title: "Knots", Series: "Nets", Position: new(1.0)}),
	})
	untouched, audiobook := s.bytes("Other.epub"), s.Find("audiobook", "Gulls").ID
	s.Report(audiobook, body{"position_seconds": 2})
	s.Edit(s.Find("album", "Tides").ID, "title", "Spring Tides")
	s.Edit(s.Find("track", "Ebb").ID, "artist", "Ada Marsh", "Di Vale")
	s.Act(http.MethodPost, "bulk-edits", body{"work_ids": []db.ID{audiobook}, "set": body{
		"title": []string{"Terns"}, "author": []string{"Bea Reed"}, "narrator": []string{"Zoë Ash"}, "genre": []string{"Birds"},
	}})
	s.Edit(s.Find("movie", "Harbour").ID, "title", "Harbour Lights")
	s.Edit(s.Find("show", "Quay").ID, "title", "The Quay")
	s.Edit(s.Find("book", "Reeds").ID, "title", "Rushes") // as another book of its author is called
	s.Edit(s.Find("comic", "Knots").ID, "illustrator", "Gus Hale")
	const items = `
		SELECT concat_ws(' ', hex(a.id), hex(e.id), hex(w.id), hex(w.parent_id), w.match_key, w.title, w.creators, hex(w.artwork_id), (
			SELECT group_concat(field_key || source_id || value) FROM metadata_claims WHERE entity_id = w.id), (SELECT percent FROM user_states WHERE work_id = w.id))
		FROM media_assets a JOIN editions e ON e.id = a.edition_id JOIN works w ON w.id = e.work_id ORDER BY a.id`
	before := s.Strings(items)
	apptest.Equal(t, "waiting", apptest.Get[writeback.WriteBack](s.Client, "write-back").Counts, writeback.WriteCounts{Pending: 8})

	s.WriteNow()
	apptest.Equal(t, "a track", s.says("Tides/1.mp3", "title", "album", "artist"), "Ebb | Spring Tides | Ada Marsh+Di Vale")
	apptest.Equal(t, "its neighbour", s.says("Tides/2.flac", "title", "album", "artist"), "Slack | Spring Tides | Ada Marsh")
	apptest.Equal(t, "a part", s.says("Gulls/2.m4b", "title", "album", "position", "author", "artist", "narrator", "composer", "genre"),
		"Part | Terns | 2 | Bea Reed | Bea Reed | Zoë Ash | Zoë Ash | Birds+Audiobook")
	apptest.Equal(t, "a film, without the year that only its name gives", s.says(film, "title", "year"), "Harbour Lights | ")
	apptest.Equal(t, "an episode", s.says(episode, "series"), "The Quay")
	apptest.Equal(t, "a book", s.says("Reeds.epub", "title", "author"), "Rushes | Ben Reed")
	apptest.Equal(t, "a comic", s.says("Nets 1.cbz", "title", "illustrator"), "Knots | Gus Hale")
	apptest.Equal(t, "a book with no correction", s.bytes("Other.epub"), untouched)
	state := apptest.Get[writeback.WriteBack](s.Client, "write-back")
	apptest.Equal(t, "written", []int{state.Counts.Verified, state.LastRun.Written}, []int{8, 8})

	apptest.Equal(t, "files that a scan takes for changed", s.Scan().Changed, 0)
	s.reread()
	apptest.Equal(t, "the items", s.Strings(items), before)
	s.Move("Reeds.epub", "Attic/Reeds.epub")
	s.Scan()
	apptest.Equal(t, "a moved book's own title", s.Strings(`SELECT value FROM metadata_claims WHERE source_id = 'tags' AND value = 'Reeds'`), []string{"Reeds"})
}

func TestNothingIsWrittenUntilSwitchedOnOrInAReadOnlyFolder(t *testing.T) {
	s := scanned(t, song())
	track, folder := s.Find("track", "Ebb").ID, s.Manage(s.Media)
	manage := func(on bool) { s.Change(func(tx *db.Tx) error { return library.SetManaged(tx, folder, on) }) }
	s.Edit(track, "title", "Flood")
	s.Refused(http.StatusConflict, "switched off", http.MethodPost, "/api/v1/write-back/runs", nil)
	s.Refused(http.StatusConflict, "switched off", http.MethodPost, "/api/v1/works/"+track.String()+"/write-back", nil)
	apptest.Equal(t, "the schedule", strings.HasPrefix(s.onSchedule(), "Write-back is off"), true)

	s.SwitchOnWriteBack()
	_, err := s.Tasks.Perform(t.Context(), "write_tags") // the first interval counts from now
	apptest.Must(t, err)
	s.Work()
	s.expect("1.mp3", "pending", "")
	manage(false)
	s.WriteNow()
	s.expect("1.mp3", "blocked", "read-only")
	apptest.Equal(t, "read-only files", apptest.Get[writeback.TitleWriteBack](s.Client, "works/"+track.String()+"/write-back").ReadOnlyFiles, 1)

	manage(true)
	s.once("verify", func() error { manage(false); return nil })
	s.WriteNow()
	apptest.Equal(t, "title", s.says("1.mp3", "title"), "Ebb")

	manage(true)
	s.Report(track, body{"position_seconds": 5})
	s.onSchedule()
	s.expect("1.mp3", "blocked", "playing")
	s.Exec(`UPDATE user_states SET updated_at = '2001' || substr(updated_at, 5)`)
	s.onSchedule()
	apptest.Equal(t, "title", s.says("1.mp3", "title"), "Flood")
	apptest.Equal(t, "files", len(apptest.FilesBelow(t, s.Media)), 1)
}

func TestAWrittenValueNeverOutranksALaterOne(t *testing.T) {
	s := newShelf(t, map[string][]byte{"Tides.epub": apptest.Novel("Ada Marsh", "Tides")})
	book := s.Find("book", "Tides").ID
	apptest.TeachBook(s.Online(), "OL1W", "Tides", "Ada Marsh", 1951)
	s.LookUp()
	s.Edit(book, "title", "Tydes")
	s.WriteNow()
	apptest.Equal(t, "with a provider's values", s.says("Tides.epub", "title", "year", "description"), "Tydes | 1951 | All about Tides.")
	s.reread()
	apptest.Equal(t, "what the file is taken to say", s.Strings(`SELECT value FROM metadata_claims WHERE source_id = 'tags' AND field_key IN ('title', 'year', 'description')`),
		[]string{"Tides"})

	s.Edit(book, "title", "Tyds")
	s.WriteNow()
	s.Act(http.MethodPost, "bulk-edits", body{"work_ids": []db.ID{book}, "unlock": []string{"title"}, "set": body{"description": []string{}}})
	s.reread()
	apptest.Equal(t, "the title once unlocked", s.Detail(book).Title, "Tides")
	s.WriteNow()
	apptest.Equal(t, "the file", s.says("Tides.epub", "title", "year", "description"), "Tides | 1951 | ")
}

func TestAChangeDuringAWriteIsNotLost(t *testing.T) {
	s := newShelf(t, song())
	track := s.Find("track", "Ebb").ID
	s.Edit(track, "title", "Flood")
	s.once("verify", func() error { s.Edit(track, "title", "Slack"); return nil })
	s.WriteNow()
	s.expect("1.mp3", "pending file", "")
	s.WriteNow()
	apptest.Equal(t, "title", s.says("1.mp3", "title"), "Slack")

	// Another tagger saves the file just before the swap.
	theirs := apptest.MP3(apptest.Song("Ada Marsh and Friends", "Tides", 1, "Slack"))
	s.Edit(track, "title", "Neap")
	s.once("replace", func() error { s.Write("1.mp3", theirs); return nil })
	s.WriteNow()
	apptest.Equal(t, "their file", s.bytes("1.mp3"), theirs)
	apptest.Equal(t, "files", len(apptest.FilesBelow(t, s.Media)), 1)
	s.WriteNow()
	apptest.Equal(t, "both changes", s.says("1.mp3", "title", "artist"), "Neap | Ada Marsh and Friends")
}

func TestAFailingFileStaysWholeAndIsTriedThreeTimes(t *testing.T) {
	s := newShelf(t, song())
	s.Edit(s.Find("track", "Ebb").ID, "title", "Flood")
	before := apptest.FilesBelow(t, s.Media)
	s.onStep = func(name string) error {
		if name == "verify" {
			return syscall.ENOSPC
		}
		return nil
	}
	for range 3 {
		apptest.Equal(t, "the schedule", s.onSchedule(), "Started a run.")
	}
	apptest.Equal(t, "the schedule", s.onSchedule(), "No file was waiting.")
	s.expect("1.mp3", "failed", "The disk is full.")
	apptest.Equal(t, "files", apptest.FilesBelow(t, s.Media), before)
	s.onStep = nil
	s.WriteNow()
	s.expect("1.mp3", "verified file", "")
}

func TestAnotherRunTakesAFileOnlyOnceItsLeaseHasRunOut(t *testing.T) {
	s := newShelf(t, song())
	s.Edit(s.Find("track", "Ebb").ID, "title", "Flood")
	s.Exec(`UPDATE media_file_write_intents SET status = 'writing', claimed_run_id = ?, lease_expires_at = '2999' || substr(updated_at, 5)`, db.NewID())
	s.WriteNow()
	apptest.Equal(t, "title", s.says("1.mp3", "title"), "Ebb")
	s.Exec(`UPDATE media_file_write_intents SET lease_expires_at = updated_at`)
	s.WriteNow()
	apptest.Equal(t, "title", s.says("1.mp3", "title"), "Flood")
}

func TestOneTitleCanBeWrittenAlone(t *testing.T) {
	s := newShelf(t, map[string][]byte{"a.epub": apptest.Novel("Ada Marsh", "Tides"), "b.epub": apptest.Novel("Ada Marsh", "Gulls")})
	book := s.Find("book", "Tides").ID
	s.Edit(s.Find("book", "Gulls").ID, "title", "Terns")
	s.Edit(book, "genre", "Sea; Sky")
	s.Act(http.MethodPut, "works/"+book.String()+"/placement", body{"series": "Shores", "position": 2})
	s.Expect(http.StatusOK, http.MethodPost, "/api/v1/works/"+book.String()+"/write-back", nil)
	s.Work()
	apptest.Equal(t, "the book", s.says("a.epub", "series", "position", "genre"), "Shores | 2 | ")
	s.expect("a.epub", "verified file", "cannot hold it as given: genre.")
	s.expect("b.epub", "pending", "")
}

func TestTheBytesOfAHardLinkedFileNeverChange(t *testing.T) {
	const film = "Harbour (2001)/Harbour (2001).mp4"
	s := newShelf(t, map[string][]byte{"1.mp3": song()["1.mp3"], film: apptest.Film(format.Facts{})})
	seeded := t.TempDir()
	apptest.Must(t, os.Link(s.Path("1.mp3"), seeded+"/song"))
	apptest.Must(t, os.Link(s.Path(film), seeded+"/film"))
	before := apptest.FilesBelow(t, seeded)
	s.Edit(s.Find("track", "Ebb").ID, "title", "Flood")
	s.Edit(s.Find("movie", "Harbour").ID, "title", "Harbour Lights")
	s.WriteNow()
	apptest.Equal(t, "the seeded copies", apptest.FilesBelow(t, seeded), before)
	s.expect("1.mp3", "blocked", "hard-linked")
	s.expect("Harbour (2001).mp4", "verified sidecar", "hard-linked")

	apptest.Must(t, os.Remove(seeded+"/song"))
	s.onSchedule()
	apptest.Equal(t, "once it is no longer seeded", s.says("1.mp3", "title"), "Flood")
}

func TestOnlyAlcovesOwnSidecarsAreWrittenOver(t *testing.T) {
	// Its index claims more than the file has, so it cannot be retagged.
	cut := func() []byte { return append(apptest.Film(format.Facts{}), "\x00\x00\x10\x00free"...) }
	const own = "Reef (2003)/Reef (2003).nfo"
	s := newShelf(t, map[string][]byte{
		"Harbour (2001)/Harbour (2001).mp4": cut(), "Harbour (2001)/Harbour (2001).nfo": []byte("<movie><title>Harbour</title><plot>By hand.</plot></movie>"),
		"Harbour (2001)/fanart.jpg":   apptest.Picture(color.White),
		"Quay (2002)/Quay (2002).mp4": cut(), "Quay (2002)/Movie.nfo": []byte("<movie><title>Quay</title></movie>"),
		"Reef (2003)/Reef (2003).mp4": cut(),
	})
	before, reef := apptest.FilesBelow(t, s.Media), s.Find("movie", "Reef").ID
	for _, title := range []string{"Harbour", "Quay", "Reef"} {
		s.Edit(s.Find("movie", title).ID, "title", "The "+title)
	}
	s.WriteNow()
	s.expect("Harbour (2001).mp4", "unsupported", "cut short or damaged. The description beside it is not Alcove's")
	s.expect("Quay (2002).mp4", "unsupported", "not Alcove's")
	s.expect("Reef (2003).mp4", "verified sidecar", "cut short")
	after := apptest.FilesBelow(t, s.Media)
	delete(after, own)
	apptest.Equal(t, "the other files", after, before)
	s.reread()
	harbour := s.Find("movie", "The Harbour")
	apptest.Equal(t, "the hand-written plot", *harbour.Description, "By hand.")
	apptest.Equal(t, "its backdrop", s.Strings(`SELECT source_path FROM entity_assets WHERE id = ?`, harbour.BackdropID), []string{"Harbour (2001)/fanart.jpg"})

	s.Act(http.MethodPost, "bulk-edits", body{"work_ids": []db.ID{reef}, "unlock": []string{"title"}})
	apptest.Equal(t, "the title once unlocked", s.Detail(reef).Title, "Reef")
	s.WriteNow()
	apptest.Equal(t, "its sidecar follows", bytes.Contains(s.bytes(own), []byte("<title>Reef</title>\n  <year>2003</year>")), true)

	theirs := bytes.Replace(s.bytes(own), []byte(">Reef<"), []byte(">Coral Reef<"), 1)
	s.Write(own, theirs)
	s.Scan()
	apptest.Equal(t, "the title once someone has edited it", s.Detail(reef).Title, "Coral Reef")
	s.Edit(reef, "title", "Atoll")
	s.WriteNow()
	apptest.Equal(t, "their sidecar", s.bytes(own), theirs)
}

func TestAFileThatTakesNoTagsGetsASidecarThatANewStoreReads(t *testing.T) {
	wav := func(n int) []byte {
		const header = "RIFF\x00\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x40\x1f\x00\x00\x01\x00\x08\x00data\x40\x1f\x00\x00"
		return append([]byte(header), bytes.Repeat([]byte{byte(n)}, 8000)...)
	}
	// A second ComicInfo.xml is a reason to refuse it.
	comic := func(n string) []byte {
		info := "<ComicInfo><Title>Knots " + n + "</Title><Series>Nets</Series><Number>" + n + "</Number></ComicInfo>"
		return readertest.Zip(t, "1.jpg", string(apptest.Picture(color.White)), "ComicInfo.xml", info, "old/ComicInfo.xml", info)
	}
	part := func(n float64) []byte {
		facts := format.Facts{Album: "Gulls", Position: &n, Credits: apptest.By(format.Artist, "Ben Reed")}
		return append(synth.MP4(facts, nil, synth.Movie{Sound: synth.Tone(n, 440)}), "\x00\x00\x10\x00free"...)
	}
	files := map[string][]byte{
		"Ada Marsh/Tides/01 Ebb.wav": wav(1), "Ada Marsh/Tides/02 Slack.wav": wav(2),
		"Nets/Nets 1.cbz": comic("1"), "Nets/Nets 2.cbz": comic("2"), "Gulls/1.m4b": part(1), "Gulls/2.m4b": part(2),
	}
	s := newShelf(t, files)
	s.Edit(s.Find("album", "Tides").ID, "title", "Neaps")
	s.Edit(s.Find("track", "Ebb").ID, "artist", "Di Vale")
	s.Edit(s.Find("comic", "Knots 1").ID, "title", "Hitches")
	s.Edit(s.Find("audiobook", "Gulls").ID, "title", "Terns")
	s.WriteNow()
	apptest.Equal(t, "counts", apptest.Get[writeback.WriteBack](s.Client, "write-back").Counts, writeback.WriteCounts{Verified: 5})

	fresh, sidecars := apptest.New(t), []string{}
	for name := range apptest.FilesBelow(t, s.Media) {
		if fresh.Write(name, s.bytes(name)); !bytes.Equal(files[name], s.bytes(name)) {
			sidecars = append(sidecars, name)
		}
	}
	slices.Sort(sidecars)
	apptest.Equal(t, "written", sidecars, []string{"Ada Marsh/Tides/01 Ebb.nfo", "Ada Marsh/Tides/02 Slack.nfo", "Gulls/metadata.opf", "Nets/Nets 1.opf"})
	fresh.Scan()
	const shelves = `SELECT concat_ws(' ', work_type, title, creators, position) FROM works ORDER BY 1`
	apptest.Equal(t, "a new store", fresh.Strings(shelves), s.Strings(shelves))
}
