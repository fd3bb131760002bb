package organize_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/organize"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestLinksStayLinks(t *testing.T) {
	t.Parallel()
	a := managed(t, book("seeded/t", "Tides"), book("real/g", "Gulls"))
	apptest.Must(t, os.Link(a.Path("Books/seeded/t.epub"), a.Path("Books/t.epub")))
	apptest.Must(t, os.Symlink("real/g.epub", a.Path("Books/g.epub")))
	a.Scan()
	run := a.Organise("Books")
	apptest.Equal(t, "the counts", run.Counts, organize.LedgerCounts{Moves: 2, Clashes: 1, LeftAlone: 1})
	_, err := os.Stat(a.Path("Books/g.epub"))
	apptest.Must(t, err)
	a.Undo(run)
	a.Work()
	one, _ := os.Stat(a.Path("Books/seeded/t.epub"))
	other, _ := os.Stat(a.Path("Books/t.epub"))
	apptest.Equal(t, "two names of one file", os.SameFile(one, other), true)
}

func TestTwoFilesSwapNamesInTwoRunsAndAnOldUndoMovesNeither(t *testing.T) {
	t.Parallel()
	a := managed(t, book("g", "Gulls"), book("t", "Tides"))
	apptest.Ask[organize.Naming](a.Client, http.StatusOK, http.MethodPut, "libraries/"+mode(a, "Books").LibraryID.String()+"/naming", apptest.Body{"template": "{Title}"})
	first := a.Organise("Books")
	gulls, tides, files := a.Find("book", "Gulls").ID, a.Find("book", "Tides").ID, apptest.FilesBelow(t, a.Path("Books"))
	a.Edit(gulls, "title", "Tides")
	a.Edit(tides, "title", "Gulls")
	apptest.Equal(t, "the first step", ledger(a, a.Organise("Books"), "clashes")[0],
		"moved_unique_name Gulls.epub > Tides (2).epub The file that has its name is moving too. Organise again afterwards, and it loses the number.")
	a.Organise("Books")
	swapped := map[string]string{"Gulls.epub": files["Tides.epub"], "Tides.epub": files["Gulls.epub"]}
	apptest.Equal(t, "the second", apptest.FilesBelow(t, a.Path("Books")), swapped)
	a.Undo(first)
	a.Work()
	apptest.Equal(t, "after undoing the oldest run", apptest.FilesBelow(t, a.Path("Books")), swapped)
}

func TestCueSheetsAndPlaylistsStillFindTheirFiles(t *testing.T) {
	t.Parallel()
	sheet := func(album string, files ...string) []byte {
		text, n := fmt.Sprintf("PERFORMER \"The Gulls\"\nTITLE %q\n", album), 0
		for _, file := range files {
			text += fmt.Sprintf("FILE %q WAVE\n", file)
			for _, start := range []string{"00", "01"} {
				n++
				text += fmt.Sprintf("TRACK %02d AUDIO\nTITLE \"%s %d\"\nINDEX 01 00:%s:00\n", n, album, n, start)
			}
		}
		return []byte(text)
	}
	long := func(name string) []byte { return synth.MP3(format.Facts{Description: name}, nil, 100) }
	song := func(album string) []byte { return apptest.MP3(apptest.Song("The Gulls", album, 1, "Of "+album)) }
	a := managed(t,
		untidy{from: "Music/Live?.mp3", contents: long("live")}, untidy{from: "Music/CDImage.cue", contents: sheet("Live", "Live?.wav")},
		untidy{from: "Music/loose.mp3", contents: song("Single")},
		untidy{from: "Music/x/1.mp3", contents: song("Ebb")}, untidy{from: "Music/x/Both.m3u", contents: []byte("1.mp3\n../y/1.mp3\n")},
		untidy{from: "Music/y/1.mp3", contents: song("Flow")}, untidy{from: "Music/y/1.m3u", contents: []byte("1.mp3\n")},
		untidy{from: "Audiobooks/Ada Marsh/Neap/a.mp3", contents: long("a")}, untidy{from: "Audiobooks/Ada Marsh/Neap/b.mp3", contents: long("b")},
		untidy{from: "Audiobooks/Ada Marsh/Neap/all.cue", contents: sheet("Neap", "a.mp3", "b.mp3")})
	const held = `
		SELECT concat_ws(' ', 'track', w.title, hex(w.id)) FROM work_owned_assets o JOIN works w ON w.id = o.work_id WHERE w.work_type = 'track'
		UNION ALL SELECT 'chapter ' || title FROM media_asset_chapters
		UNION ALL SELECT concat_ws(' ', 'listed', hex(collection_id), hex(work_id)) FROM collection_items
		UNION ALL SELECT 'unresolved ' || unresolved FROM playlist_files`
	before := a.Strings(held)
	all := strings.Join(before, "\n")
	apptest.Equal(t, "tracks, chapters and listed", fmt.Sprint(strings.Count(all, "track "), strings.Count(all, "chapter "), strings.Count(all, "listed ")), "5 4 2")
	run := a.Organise("Music")
	a.Organise("Audiobooks")
	a.Scan()
	apptest.Equal(t, "the moves", run.Counts.Moves, 4)
	sameLines(t, "the library", a.Strings(held), before)
	a.Undo(run)
	a.Work()
	sameLines(t, "the library after an undo", a.Strings(held), before)
}

func TestAForgottenPreviewHoldsNoArrivalsAndOldNotesArePruned(t *testing.T) {
	t.Parallel()
	a := managed(t, book("Ada Marsh/Gulls/Gulls", "Gulls"), book("t", "Tides"))
	run := a.Organise("Books")
	apptest.Later()
	change(a, "Books", apptest.Body{"files_arrivals": true})
	a.Preview("Books")
	age := func(by time.Duration) { a.Exec(`UPDATE organise_runs SET created_at = ?`, time.Now().Add(-by)) }
	age(2 * time.Hour)
	a.Write("Books/other.epub", apptest.Novel("Ada Marsh", "Tides"))
	a.Scan()
	a.Work()
	apptest.Equal(t, "the files", names(t, a.Path("Books")), []string{"Ada Marsh/Gulls/Gulls.epub", "Ada Marsh/Tides/Tides (2).epub", "Ada Marsh/Tides/Tides.epub"})
	apptest.Equal(t, "the inbox", a.Strings(`SELECT title FROM notifications`), []string{"A new file got a numbered name"})

	a.Preview("Books")
	prune := func() string {
		a.Change(func(tx *db.Tx) error { organize.Prune(tx); return nil })
		return fmt.Sprint(a.Strings(`SELECT stage FROM organise_runs ORDER BY 1`), a.RunNow(run).Counts.InPlace, a.RunNow(run).Counts.Moves)
	}
	apptest.Equal(t, "what is kept at first", prune(), "[ended ended previewed] 1 1")
	age(91 * 24 * time.Hour)
	a.Exec(`UPDATE folder_organise_log SET at = '2000-01-01T00:00:00.000Z'`)
	apptest.Equal(t, "and later", prune(), "[ended ended] 0 1")
	a.Exec(`UPDATE folder_organise_log SET source_id = ?1, target_id = ?1`, db.NewID())
	apptest.Equal(t, "and of a folder that has gone", prune(), "[ended ended] 0 0")
}
