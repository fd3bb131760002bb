package organize_test

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/feature/organize"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// described is each title as a person sees it, without ids.
const described = `
	SELECT concat_ws('|', w.work_type, p.title, w.title, w.year, w.position, w.disc, w.rating_age, w.creators, w.ready_at IS NOT NULL,
		(SELECT group_concat(field_key || '=' || value) FROM canonical_values WHERE entity_id = w.id AND field_key IN ('series', 'series_position', 'description')),
		(SELECT group_concat(id_value) FROM bridge_ids WHERE entity_id = w.id),
		(SELECT group_concat(concat(e.title, ':', e.is_extra, ':', (SELECT group_concat(sample_hash ORDER BY part_order) FROM media_assets WHERE edition_id = e.id)) ORDER BY e.title, e.is_extra)
			FROM editions e WHERE work_id = w.id AND w.title <> 'Tern'))
	FROM works w LEFT JOIN works p ON p.id = w.parent_id`

// identities must survive a move: the titles, their pictures and subtitles, and what people have in them.
// A film of several files may take its frame from another of them.
const identities = `
	SELECT concat_ws(' ', title, hex(id)) FROM works
	UNION ALL SELECT concat_ws(' ', 'picture', w.title, a.source, hex(a.id)) FROM works w JOIN entity_assets a ON a.id IN (w.artwork_id, w.backdrop_id)
		WHERE w.title NOT IN ('Tern', 'Ferry')
	UNION ALL SELECT concat_ws(' ', 'text', language, hex(id)) FROM text_tracks WHERE language IS NOT 'fr'
	UNION ALL SELECT concat_ws(' ', 'place', hex(work_id), hex(asset_id), percent) FROM user_states
	UNION ALL SELECT concat_ws(' ', 'listed', hex(collection_id), hex(work_id)) FROM collection_items`

func TestAnUntidyHouseholdIsOrganisedAndPutBackExactly(t *testing.T) {
	t.Parallel()
	files := untidyHousehold()
	a := managed(t, files...)
	apptest.Must(t, os.Mkdir(a.Path("Movies/Ferry (1990)"), 0o750)) // empty, and not Alcove's to remove
	apptest.Must(t, os.Chmod(a.Path("Music/rip"), 0o700))
	for _, work := range a.Playable() {
		if work.Title != "Tern" {
			a.Report(work.ID, apptest.Body{"finished": true})
		}
	}
	a.Edit(a.Find("movie", "Harbour Lights").ID, "tagline", "Locked by hand")
	before, titles, ids := tree(t, a.Media), a.Strings(described), a.Strings(identities)

	preview := a.Preview("Movies")
	sameLines(t, "the tree after a preview", tree(t, a.Media), before)
	apptest.Equal(t, "the preview", preview.Counts, organize.LedgerCounts{Moves: 8, Clashes: 1, Copies: 1, Sidecars: 5, InPlace: 1, LeftAlone: 1, Waiting: 9})
	apptest.Equal(t, "what is left alone", ledger(a, preview, "left_alone"), []string{"needs_review title_t00.mp4 > Nothing says what it is."})

	var runs []organize.OrganiseRun
	for _, kind := range kinds {
		runs = append(runs, a.Organise(kind))
	}
	var want []string
	for _, f := range files {
		if f.to != "-" {
			want = append(want, cmp.Or(f.to, f.from)+" "+apptest.Fingerprint(f.contents))
		}
	}
	var got []string
	for name, fingerprint := range apptest.FilesBelow(t, a.Media) {
		got = append(got, name+" "+fingerprint)
	}
	sameLines(t, "the organised tree", got, want)
	if _, err := os.Stat(a.Path("Music/rip")); err == nil {
		t.Error("an emptied directory is still there")
	}
	counts := a.Scan()
	apptest.Equal(t, "what a rescan adds, moves and misses", counts.Added+counts.Moved+counts.Missing, 0)
	sameLines(t, "the catalogue", a.Strings(described), titles)
	sameLines(t, "the identities", a.Strings(identities), ids)
	for _, kind := range kinds {
		if again := a.Preview(kind); again.Counts.Waiting > 0 {
			t.Errorf("organising %s again would make %q", kind, ledger(a, again, "changes"))
		}
	}

	t.Run("a hand-written NFO, a backdrop and a lock are all honoured", func(t *testing.T) {
		apptest.Equal(t, "the film", a.Strings(`
			SELECT c.value FROM works w JOIN canonical_values c ON c.entity_id = w.id
			WHERE w.title = 'Harbour Lights' AND c.field_key IN ('description', 'tagline') UNION ALL
			SELECT p.source_path FROM works w JOIN entity_assets p ON p.id = w.backdrop_id WHERE w.title = 'Harbour Lights'`),
			[]string{"By hand.", "Locked by hand", "Harbour Lights (2001)/fanart.jpg"})
	})
	t.Run("a new store reads the same titles in the new names", func(t *testing.T) {
		fresh := apptest.NewAt(t, a.Media)
		fresh.Scan()
		sameLines(t, "its catalogue", fresh.Strings(described), titles)
	})
	t.Run("the export has every line, as text", func(t *testing.T) {
		body := a.Expect(http.StatusOK, http.MethodGet, "/api/v1/ledgers/"+runs[4].ID.String()+"/export", nil)
		rows, err := csv.NewReader(strings.NewReader(body)).ReadAll()
		apptest.Must(t, err)
		apptest.Equal(t, "the rows", len(rows), 1+len(ledger(a, runs[4], "")))
		apptest.Equal(t, "the first move", rows[1][1:], []string{"moved", a.Path("Books/1.epub"), a.Path("Books/Ada Marsh/_CON/_CON.epub"), ""})
	})

	for _, run := range runs {
		a.Undo(run)
		a.Work()
	}
	sameLines(t, "the tree after the undo", tree(t, a.Media), before)
	sameLines(t, "the catalogue after the undo", a.Strings(described), titles)
	sameLines(t, "the identities after the undo", a.Strings(identities), ids)
	a.Refused(http.StatusConflict, "undone already", http.MethodPost, "organise/runs/"+runs[0].ID.String()+"/undo", nil)
}

func TestAnExportedCellIsNeverAFormula(t *testing.T) {
	t.Parallel()
	a, id := apptest.New(t), db.NewID()
	a.Exec(`
		INSERT INTO folder_organise_log (operation_id, old_path, new_path, outcome, detail, is_merging, keeps_original, at)
		VALUES (?, '=1+1', '@a,"b"', 'failed', '-2 could not go with it.', 0, 0, '2020-01-01T00:00:00.000Z')`, id)
	apptest.Equal(t, "the export", a.Expect(http.StatusOK, http.MethodGet, "/api/v1/ledgers/"+id.String()+"/export", nil),
		"\uFEFFWhen,Outcome,From,To,Detail\n2020-01-01T00:00:00Z,failed,'=1+1,\"'@a,\"\"b\"\"\",'-2 could not go with it.\n")
}

func mode(a *apptest.Alcove, folder string) (found organize.FolderMode) {
	for _, m := range apptest.Items[organize.FolderMode](a.Client, "organise/folders") {
		if m.Path == a.Path(folder) {
			found = m
		}
	}
	return found
}

func change(a *apptest.Alcove, folder string, body apptest.Body) {
	a.Act(http.MethodPatch, "organise/folders/"+mode(a, folder).ID.String(), body)
}

func start(a *apptest.Alcove, run organize.OrganiseRun) {
	a.Act(http.MethodPost, "organise/runs/"+run.ID.String()+"/start", nil)
}

func do(a *apptest.Alcove, run organize.OrganiseRun, action operations.Action) {
	a.Change(func(tx *db.Tx) error { return a.Operations.Do(context.Background(), tx, run.ID, action) })
}

func standing(a *apptest.Alcove, run organize.OrganiseRun) string {
	return strings.Join(a.Strings(`SELECT status || ': ' || result_summary FROM media_operations WHERE id = ?`, run.ID), "")
}

func book(name, title string) untidy {
	return untidy{from: "Books/" + name + ".epub", contents: apptest.Novel("Ada Marsh", title)}
}

func TestNothingChangesInAReadOnlyFolder(t *testing.T) {
	t.Parallel()
	a := managed(t, book("own/t", "Tides"), book("g", "Gulls"), book("Ada Marsh/Gulls/kept", "Kept"), book("own/inner/i", "Inner"), book("e", "Elsewhere"))
	a.Write("Books/own/inner/cover.jpg", picture(1))
	a.Write("Movies/Ferry 1990.mp4", film())
	a.AddFolder(a.Path("Books/Ada Marsh/Gulls"), "books")
	a.AddFolder(a.Path("Books/own/inner"), "books")
	a.Scan()
	apptest.Must(t, os.Symlink("../own/inner", a.Path("Books/Ada Marsh/Elsewhere")))
	readOnly := func() []string {
		return slices.Concat(tree(t, a.Path("Books/Ada Marsh/Gulls")), tree(t, a.Path("Books/own/inner")), tree(t, a.Path("Movies")))
	}
	before := readOnly()

	a.Refused(http.StatusConflict, "read-only", http.MethodPost, "organise/runs", apptest.Body{"folder_id": mode(a, "Movies").ID})
	a.Refused(http.StatusConflict, "read-only", http.MethodPatch, "organise/folders/"+mode(a, "Movies").ID.String(), apptest.Body{"files_arrivals": true})
	run := a.Organise("Books")
	apptest.Equal(t, "what was moved", ledger(a, run, "changes"), []string{"moved own/t.epub > Ada Marsh/Tides/Tides.epub"})
	apptest.Equal(t, "how many were left alone", run.Counts.LeftAlone, 2)

	// A preview is of no use once its folder is read-only again, and nor is a ledger.
	change(a, "Movies", apptest.Body{"managed": true})
	preview := a.Preview("Movies")
	change(a, "Movies", apptest.Body{"managed": false})
	a.Expect(http.StatusNotFound, http.MethodPost, "/api/v1/organise/runs/"+preview.ID.String()+"/start", nil)
	change(a, "Books", apptest.Body{"managed": false})
	a.Refused(http.StatusConflict, "read-only", http.MethodPost, "organise/runs/"+run.ID.String()+"/undo", nil)
	a.Work()
	sameLines(t, "the read-only folders", readOnly(), before)
}

func TestALivePhotoMovesWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	renames, refuse := 0, true
	a := apptest.New(t, func(c *app.Config) {
		c.OnFileStep = func(step string) error {
			if step == "rename" && refuse {
				if renames++; renames == 2 {
					return syscall.EBUSY
				}
			}
			return nil
		}
	})
	stock(a, []untidy{{from: "Movies/Regatta 2019.mov", contents: film()}, {from: "Movies/Regatta 2019.HEIC", contents: []byte("the still")}})
	before := tree(t, a.Media)
	run := a.Organise("Movies")
	sameLines(t, "the tree after a refusal", tree(t, a.Media), before)
	apptest.Equal(t, "the reason", ledger(a, run, "failed"), []string{
		"failed Regatta 2019.mov > Regatta (2019)/Regatta (2019).mov Regatta 2019.HEIC could not go with it. The file is in use by another program.",
	})
	apptest.Equal(t, "the operation", standing(a, run), "failed: Moved 0 files; 1 file could not be changed.")

	refuse = false
	do(a, run, operations.Retry)
	a.Work()
	apptest.Equal(t, "the pair", names(t, a.Path("Movies")), []string{"Regatta (2019)/Regatta (2019).HEIC", "Regatta (2019)/Regatta (2019).mov"})
}

func TestARunIsPausedResumedCancelledAndUndone(t *testing.T) {
	t.Parallel()
	var a *apptest.Alcove
	var run organize.OrganiseRun
	var next operations.Action
	a = apptest.New(t, func(c *app.Config) {
		c.OnFileStep = func(step string) error {
			if step == "record outcome" && next != "" {
				do(a, run, next)
				next = ""
			}
			return nil
		}
	})
	var files []untidy
	for i := range 210 {
		name := fmt.Sprintf("Comics/in/Wader %d.cbz", i+1)
		files = append(files, untidy{from: name, contents: synth.CBZ(format.Facts{Description: name}, [][]byte{tiny})})
	}
	stock(a, files)
	before := tree(t, a.Media)
	run, next = a.Preview("Comics"), operations.Cancel
	start(a, run)
	a.Work()
	apptest.Equal(t, "cancelled", a.RunNow(run).Counts, organize.LedgerCounts{Moves: 200, LeftAlone: 10})
	apptest.Equal(t, "the files that stayed", len(names(t, a.Path("Comics/in"))), 10)
	a.Undo(run)
	a.Work()
	sameLines(t, "the tree", tree(t, a.Media), before)

	run, next = a.Preview("Comics"), operations.Pause
	start(a, run)
	a.Work()
	apptest.Equal(t, "paused", fmt.Sprint(standing(a, run), a.RunNow(run).Counts.Waiting), "paused: 10")
	a.Refused(http.StatusConflict, "has not ended", http.MethodPatch, "organise/folders/"+run.FolderID.String(), apptest.Body{"managed": false})
	do(a, run, operations.Resume)
	a.Work()
	apptest.Equal(t, "resumed", standing(a, run), "done: Moved 210 files.")
}

var tiny = picture(0)

func TestWhatChangesAfterThePreviewIsNeverReplaced(t *testing.T) {
	t.Parallel()
	copied, read := book("c1", "Copied"), book("r1", "Read")
	a := managed(t, book("t", "Tides"), book("g", "Gulls"), copied, untidy{from: "Books/c2.epub", contents: copied.contents},
		book("moved", "Moved"), book("replaced", "Replaced"), read, untidy{from: "Books/r2.epub", contents: read.contents})
	run := a.Preview("Books")
	a.Move("Books/moved.epub", "Books/renamed.epub")
	a.Scan()
	a.Write("Books/moved.epub", apptest.Novel("Ada Marsh", "Terns"))
	a.Write("Books/replaced.epub", apptest.Novel("Ada Marsh", "Skuas"))
	a.Report(a.Find("book", "Read").ID, apptest.Body{"finished": true})
	a.Exec(`UPDATE user_states SET asset_id = (SELECT id FROM media_assets WHERE file_name = 'r2.epub')`)
	a.Write("Books/Ada Marsh/Tides/Tides.epub", []byte("someone else's"))
	a.Delete("Books/g.epub")
	altered := slices.Clone(copied.contents)
	altered[len(altered)/3]++
	a.Write("Books/c2.epub", altered)
	start(a, run)
	a.Work()
	apptest.Equal(t, "the failures", ledger(a, run, "failed"), []string{
		"failed c2.epub > Ada Marsh/Copied/Copied.epub It is not an exact copy after all, so it was kept.",
		"failed g.epub > Ada Marsh/Gulls/Gulls.epub The file is no longer there.",
		"failed moved.epub > Ada Marsh/Moved/Moved.epub The file is no longer there.",
		"failed r2.epub > Ada Marsh/Read/Read.epub Someone now has a place or a mark in this copy, so it was kept.",
		"failed replaced.epub > Ada Marsh/Replaced/Replaced.epub It has changed since it was scanned, so the name that was planned may not be its own.",
		"failed t.epub > Ada Marsh/Tides/Tides.epub Something else already has that name.",
	})
	apptest.Equal(t, "the files", names(t, a.Path("Books")), []string{
		"Ada Marsh/Copied/Copied.epub", "Ada Marsh/Read/Read.epub", "Ada Marsh/Tides/Tides.epub",
		"c2.epub", "moved.epub", "r2.epub", "renamed.epub", "replaced.epub", "t.epub",
	})
}

func TestACopyIsKeptIfTheFolderSaysSoOrSomeoneHasAPlaceInIt(t *testing.T) {
	t.Parallel()
	first := book("1", "Tides")
	a := managed(t, first, untidy{from: "Books/2.epub", contents: first.contents})
	change(a, "Books", apptest.Body{"exact_copies": "keep_both"})
	const numbered = "planned 2.epub > Ada Marsh/Tides/Tides (2).epub It is an exact copy, "
	apptest.Equal(t, "kept by the setting", ledger(a, a.Preview("Books"), "clashes"), []string{numbered + "and this folder keeps both."})
	change(a, "Books", apptest.Body{"exact_copies": "keep_one"})
	a.Report(a.Find("book", "Tides").ID, apptest.Body{"finished": true})
	a.Exec(`UPDATE user_states SET asset_id = (SELECT id FROM media_assets WHERE file_name = '2.epub')`)
	apptest.Equal(t, "kept for a reader", ledger(a, a.Preview("Books"), "clashes"), []string{numbered + "but someone has a place or a mark in it, so both are kept."})
}

func TestAShowKeepsItsSeasonsTogetherUnderANewTitle(t *testing.T) {
	t.Parallel()
	a := managed(t, untidy{from: "TV/Coast/Season 1/Coast S01E01.mp4", contents: film()}, untidy{from: "TV/Coast/Season 2/Coast S02E01.mp4", contents: film()})
	elsewhere := apptest.RealTempDir(t)
	a.Write(elsewhere+"/Coast S03E01.mp4", film())
	a.AddFolder(elsewhere, "tv")
	a.Scan()
	a.Edit(a.Find("show", "Coast").ID, "title", "The Far Shore")
	const works = `SELECT hex(id) || hex(parent_id) FROM works`
	before := a.Strings(works)
	apptest.Equal(t, "the moves", a.Organise("TV").Counts.Moves, 2)
	apptest.Equal(t, "the first", names(t, a.Path("TV"))[0], "The Far Shore/Season 01/The Far Shore - s01e01.mp4")
	a.Write(elsewhere+"/poster.jpg", picture(1)) // so that it too is read again
	a.Scan()
	sameLines(t, "the works", a.Strings(works), before)
}

func TestArrivalsAreFiledAndWhatWasThereIsNot(t *testing.T) {
	t.Parallel()
	a := managed(t, book("old", "Old"))
	apptest.Later()
	change(a, "Books", apptest.Body{"files_arrivals": true})
	a.Write("Books/new.epub", apptest.Novel("Ada Marsh", "New"))
	a.Scan()
	a.Work()
	apptest.Equal(t, "the files", names(t, a.Path("Books")), []string{"Ada Marsh/New/New.epub", "old.epub"})
	runs := apptest.Items[organize.OrganiseRun](a.Client, "organise/runs")
	apptest.Equal(t, "the runs", fmt.Sprint(len(runs), runs[0].Automatic), "1 true")

	a.Undo(runs[0])
	a.Work()
	apptest.Equal(t, "after an undo", fmt.Sprint(names(t, a.Path("Books")), mode(a, "Books").FilesArrivals), "[new.epub old.epub] false")
}

func TestMovesWaitForAFirstCheckAndForADrive(t *testing.T) {
	t.Parallel()
	a := managed(t, book("t", "Tides"), book("u", "Unheard"))
	run := a.Preview("Books")
	a.Online()
	a.Exec(`INSERT INTO folder_first_checks (source_id, state, started_at) VALUES (?, 'paused', '')`, run.FolderID)
	start(a, run)
	a.Work()
	apptest.Equal(t, "held", standing(a, run), "waiting: Nothing in that folder is changed until it has passed its first check.")
	apptest.Equal(t, "the folder says so", mode(a, "Books").Held, true)

	a.Act(http.MethodPost, "folders/"+run.FolderID.String()+"/keep-going", nil)
	a.Move("Books", "unplugged")
	apptest.Must(t, os.Mkdir(a.Path("Books"), 0o755))
	lookAgain := func() {
		apptest.Must(t, a.Jobs().Restart(t.Context(), jobs.Filing))
		apptest.Must(t, a.Jobs().WorkOff(t.Context(), jobs.Filing))
	}
	lookAgain()
	apptest.Equal(t, "away", fmt.Sprint(standing(a, run), names(t, a.Path("Books"))), "waiting: That folder's drive is not there.[]")
	a.Delete("Books")
	a.Move("unplugged", "Books")
	lookAgain()
	apptest.Equal(t, "at last", standing(a, run), "done: Moved 2 files.")
}

func TestATitleThatLookupsHaveNotSettledStays(t *testing.T) {
	t.Parallel()
	a := managed(t, book("t", "Tides"), book("u", "Unheard"))
	apptest.TeachBook(a.Online(), "OL1W", "Tides", "Ada Marsh", 2001)
	apptest.Equal(t, "before lookups", ledger(a, a.Preview("Books"), "left_alone")[0], "queued_for_identification t.epub > It has not been looked up yet.")
	a.LookUp()
	apptest.Equal(t, "after them", ledger(a, a.Preview("Books"), ""), []string{
		"planned t.epub > Ada Marsh/Tides (2001)/Tides (2001).epub", "needs_review u.epub > It is unmatched. Match it, or keep it as it is, first.",
	})
}

func TestATemplateIsTriedAndSaved(t *testing.T) {
	t.Parallel()
	a := managed(t, book("t", "Tides"))
	naming, preview := "libraries/"+mode(a, "Books").LibraryID.String()+"/naming", a.Preview("Books")
	flat := apptest.Body{"template": "{Author} - {Title}"}
	tried := apptest.Ask[organize.Naming](a.Client, http.StatusOK, http.MethodPost, naming+"-trials", flat)
	apptest.Equal(t, "the example", tried.Examples, []organize.NamingExample{{From: "t.epub", To: "Ada Marsh - Tides.epub"}})
	apptest.Equal(t, "a trial saves nothing", apptest.Get[organize.Naming](a.Client, naming).Template, tried.Default)
	a.Refused(http.StatusUnprocessableEntity, "{Colour} is not a token", http.MethodPut, naming, apptest.Body{"template": "{Colour}/{Title}"})

	apptest.Ask[organize.Naming](a.Client, http.StatusOK, http.MethodPut, naming, flat)
	a.Expect(http.StatusNotFound, http.MethodGet, "/api/v1/organise/runs/"+preview.ID.String(), nil)
	a.Organise("Books")
	apptest.Equal(t, "the files", names(t, a.Path("Books")), []string{"Ada Marsh - Tides.epub"})
}

func TestALibraryFilesIntoTheChosenManagedFolderElseTheOldest(t *testing.T) {
	t.Parallel()
	a, second := managed(t, book("t", "Tides")), apptest.RealTempDir(t)
	a.AddFolder(second, "books")
	destinations := func() string { return fmt.Sprint(mode(a, "Books").Destination, mode(a, second).Destination) }
	a.Refused(http.StatusUnprocessableEntity, "Only a managed folder", http.MethodPatch, "organise/folders/"+mode(a, second).ID.String(), apptest.Body{"destination": true})
	change(a, second, apptest.Body{"managed": true})
	apptest.Equal(t, "the oldest", destinations(), "true false")
	change(a, second, apptest.Body{"destination": true})
	apptest.Equal(t, "the chosen", destinations(), "false true")
	change(a, second, apptest.Body{"managed": false})
	apptest.Equal(t, "the one that is left", destinations(), "true false")
}
