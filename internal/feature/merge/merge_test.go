package merge_test

import (
	"errors"
	"image/color"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/feature/merge"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// drives is a library with a read-only folder on one file system and a managed one on another.
type drives struct {
	*apptest.Alcove
	t              *testing.T
	source, target string
}

func newDrives(t *testing.T, kind string, source, target map[string][]byte, adjustments ...func(*app.Config)) drives {
	d := drives{apptest.New(t, adjustments...), t, filepath.Join(apptest.SecondDrive(t), "Old"), apptest.RealTempDir(t)}
	for folder, files := range map[string]map[string][]byte{d.source: source, d.target: target} {
		for path, contents := range files {
			d.Write(filepath.Join(folder, path), contents)
		}
		d.AddFolder(folder, kind)
	}
	d.Scan()
	d.Manage(d.target)
	return d
}

func (d drives) route() string { return "folders/" + d.FolderAt(d.source).String() + "/merge" }

func (d drives) begin(mode merge.Mode) string {
	body := merge.FolderMerge{TargetID: d.FolderAt(d.target), Mode: mode}
	return "operations/" + apptest.Ask[merge.BegunMerge](d.Client, http.StatusAccepted, http.MethodPost, d.route(), body).OperationID.String()
}

func (d drives) outcome(operation string) string {
	op := apptest.Get[operations.Operation](d.Client, operation)
	return string(op.State) + ": " + op.Reason
}

func (d drives) places() []string {
	return d.Strings(`SELECT w.title || ' ' || u.percent FROM user_states u JOIN works w ON w.id = u.work_id WHERE w.ready_at IS NOT NULL ORDER BY 1`)
}

func film() []byte { return apptest.Film(format.Facts{}) }

func song(album string, number int, title string) []byte {
	return apptest.MP3(apptest.Song("Herons", album, number, title))
}

func TestAMergeByCopyDoesWhatItsPreviewSaysAndChangesNoOriginal(t *testing.T) {
	t.Parallel()
	same := film()
	d := newDrives(t, "movies", map[string][]byte{
		"Salt.Road.2010/Salt.Road.2010.1080p.mp4":    film(),
		"Salt.Road.2010/Salt.Road.2010.1080p.en.srt": []byte("1\n00:00:01,000 --> 00:00:02,000\nHello\n"),
		"Salt.Road.2010/Subs/German.srt":             []byte("1\n00:00:01,000 --> 00:00:02,000\nHallo\n"),
		"Salt.Road.2010/poster.jpg":                  apptest.Picture(color.White),
		"Gulls (2001).mp4":                           same,
		"Nets (2002).mp4":                            film(),
		"title_t00.mp4":                              film(),
	}, map[string][]byte{"Gulls (2001)/kept.mp4": same, "Nets (2002)/Nets (2002).mp4": film()})
	saltRoad := d.Find("movie", "Salt Road")
	d.Report(saltRoad.ID, map[string]any{"position_seconds": 4})
	d.Report(d.Find("movie", "Gulls").ID, map[string]any{"position_seconds": 2})
	originals, untouched, places := apptest.Imprint(t, d.source), apptest.Imprint(t, d.target), d.places()

	var plans []string
	for query := "&limit=3"; query != ""; {
		page := apptest.Get[merge.MergePreview](d.Client, d.route()+"-preview?target_id="+d.FolderAt(d.target).String()+query)
		apptest.Equal(t, "the count", page.FileCount, 4)
		for _, f := range page.Items {
			plans = append(plans, f.Plan+" "+f.To)
		}
		if query = ""; page.NextCursor != nil {
			query = "&limit=3&cursor=" + *page.NextCursor
		}
	}
	apptest.Equal(t, "the preview", plans, []string{
		"exact_copy Gulls (2001)/kept.mp4", "numbered Nets (2002)/Nets (2002) (2).mp4",
		"named Salt Road (2010)/Salt Road (2010).mp4", "unnamed From merge/Old/title_t00.mp4",
	})
	apptest.Equal(t, "the target after a preview", apptest.Imprint(t, d.target), untouched)
	d.Refused(http.StatusConflict, "copied but not moved", http.MethodPost, "/api/v1/"+d.route(), merge.FolderMerge{TargetID: d.FolderAt(d.target), Mode: merge.ByMove})

	operation := d.begin("")
	d.Refused(http.StatusConflict, "has not finished", http.MethodPost, "/api/v1/"+d.route(), merge.FolderMerge{TargetID: d.FolderAt(d.target)})
	d.Work()
	d.Scan()
	apptest.Equal(t, "the outcome", d.outcome(operation),
		"done: 3 files copied. The target had 1 file already. 1 file met a different one of the same name, and both were kept. "+
			"1 file that could not be named went to From merge/Old. The source has left Alcove.")
	apptest.Equal(t, "the originals", apptest.Imprint(t, d.source), originals)
	apptest.Equal(t, "the target", apptest.PathsBelow(t, d.target), []string{
		"From merge/Old/title_t00.mp4", "Gulls (2001)/kept.mp4", "Nets (2002)/Nets (2002) (2).mp4", "Nets (2002)/Nets (2002).mp4",
		"Salt Road (2010)/Salt Road (2010).German.srt",
		"Salt Road (2010)/Salt Road (2010).en.srt", "Salt Road (2010)/Salt Road (2010).mp4", "Salt Road (2010)/poster.jpg",
	})
	apptest.Equal(t, "the films", d.Titles("type=movie"), []string{"Gulls", "Nets", "Salt Road"})
	apptest.Equal(t, "everyone's places", d.places(), places)
	after := d.Detail(saltRoad.ID)
	apptest.Equal(t, "its file and cover", []any{after.Files[0].ID, after.ArtworkID}, []any{saltRoad.Files[0].ID, saltRoad.ArtworkID})
}

func TestAMergeByMoveKeepsAlbumsWholeAndPlacesWithThem(t *testing.T) {
	t.Parallel()
	shared, cover := song("Flood", 1, "Rise"), apptest.Picture(color.White)
	d := newDrives(t, "music", map[string][]byte{
		"e/CD1/1.mp3": song("Ebb", 1, "Low"), "e/CD2/1.mp3": song("Ebb", 1, "High"), "e/cover.jpg": cover,
		"f/1.mp3": shared, "f/2.mp3": song("Flood", 2, "Crest"), "f/cover.jpg": cover,
		"n/1.mp3": song("Neap", 1, "Live"),
	}, map[string][]byte{"mine/1.mp3": shared, "mine/cover.jpg": cover, "Herons/Neap/01 - Studio.mp3": song("Neap", 1, "Studio")})
	d.Manage(d.source)
	for i, id := range d.Strings(`
		SELECT lower(hex(e.work_id)) FROM media_assets a JOIN editions e ON e.id = a.edition_id JOIN library_directories d ON d.id = a.directory_id
		WHERE d.folder_id = ?`, d.FolderAt(d.source)) {
		var work db.ID
		apptest.Must(t, work.UnmarshalText([]byte(id)))
		d.Report(work, map[string]any{"position_seconds": 1 + i})
	}
	places := d.places()
	apptest.Equal(t, "places to keep", len(places), 5+3) // the tracks, and their albums
	operation := d.begin(merge.ByMove)
	d.Work()
	d.Scan()
	apptest.Equal(t, "the outcome", d.outcome(operation), "done: 4 files moved. The target had 1 file already. The source has left Alcove.")
	left, _ := os.ReadDir(d.source)
	apptest.Equal(t, "what is left in the source", len(left), 0)
	apptest.Equal(t, "the target", apptest.PathsBelow(t, d.target), []string{
		"Herons/Ebb/Disc 1/01 - Low.mp3", "Herons/Ebb/Disc 2/01 - High.mp3", "Herons/Ebb/cover.jpg",
		"Herons/Neap (2)/01 - Live.mp3", "Herons/Neap/01 - Studio.mp3", "mine/02 - Crest.mp3", "mine/1.mp3", "mine/cover.jpg",
	})
	apptest.Equal(t, "the albums", d.Titles("type=album"), []string{"Ebb", "Flood", "Neap", "Neap"})
	apptest.Equal(t, "everyone's places", d.places(), places)
}

func TestAPlaylistFileKeepsItsTracksThroughAMerge(t *testing.T) {
	t.Parallel()
	for _, mode := range []merge.Mode{merge.ByCopy, merge.ByMove} {
		shared := song("Flood", 1, "Rise")
		d := newDrives(t, "music", map[string][]byte{
			"e/a.mp3": song("Ebb", 1, "Low"), "f/b.mp3": shared, "loose.mp3": song("Neap", 1, "Live"), "Mix.m3u": []byte("f/b.mp3\ne/a.mp3\n"),
		}, map[string][]byte{"mine/1.mp3": shared})
		d.Manage(d.source)
		operation := d.begin(mode)
		d.Work()
		apptest.Equal(t, "the playlist after a "+string(mode),
			d.Strings(`SELECT w.title FROM collection_items i JOIN works w ON w.id = i.work_id ORDER BY i.sort_order`), []string{"Rise", "Low"})
		if outcome := d.outcome(operation); !strings.HasSuffix(outcome, "since it has playlists.") {
			t.Error(outcome)
		}
	}
}

func TestOriginalsStayProtectedAfterACancelAndANewMergeCarriesOn(t *testing.T) {
	t.Parallel()
	var onCopy func()
	d := newDrives(t, "books", map[string][]byte{
		"a.epub": apptest.Novel("Ada Marsh", "Gulls"), "b.epub": apptest.Novel("Ada Marsh", "Nets"),
	}, nil, func(c *app.Config) {
		c.OnFileStep = func(step string) error {
			if act := onCopy; step == "verify" && act != nil {
				onCopy = nil
				act()
			}
			return nil
		}
	})
	source, originals := d.Manage(d.source), apptest.Imprint(t, d.source)
	operation := d.begin(merge.ByCopy)
	onCopy = func() { d.Act(http.MethodPost, operation+"/cancel", nil) }
	d.Work()
	d.Scan()
	apptest.Equal(t, "the ledger", d.Strings(`SELECT DISTINCT old_path FROM folder_organise_log WHERE keeps_original ORDER BY 1`), []string{"a.epub", "b.epub"})
	apptest.Equal(t, "the library's files", d.Strings(`SELECT file_name FROM media_assets ORDER BY 1`), []string{"Gulls.epub", "b.epub"})
	permit, err := d.Permits.Permit(d.Store.Read(t.Context()), source)
	apptest.Must(t, err)
	for _, name := range []string{"a.epub", "b.epub"} {
		if err := permit.Remove(name); !errors.Is(err, library.ErrProtected) {
			t.Errorf("removing %s: %v", name, err)
		}
	}

	operation = d.begin(merge.ByCopy)
	d.Work()
	apptest.Equal(t, "the second merge", d.outcome(operation), "done: 1 file copied. The source has left Alcove.")
	apptest.Equal(t, "the target", apptest.PathsBelow(t, d.target), []string{"Ada Marsh/Gulls/Gulls.epub", "Ada Marsh/Nets/Nets.epub"})
	apptest.Equal(t, "the originals", apptest.Imprint(t, d.source), originals)
}

func TestAMergeThatCannotBeWholeSaysSoAndKeepsItsSource(t *testing.T) {
	t.Parallel()
	d := newDrives(t, "other_videos", map[string][]byte{"Talks/One.mp4": film(), "Talks/Two.mp4": film()}, map[string][]byte{"Walks/One.mp4": film()})
	refused := func(status int, words, from, into string) {
		t.Helper()
		d.Refused(status, words, http.MethodPost, "/api/v1/folders/"+d.FolderAt(from).String()+"/merge", merge.FolderMerge{TargetID: d.FolderAt(into)})
	}
	refused(http.StatusUnprocessableEntity, "one library", d.source, d.source)
	refused(http.StatusUnprocessableEntity, "one library", d.Media, d.target)
	refused(http.StatusConflict, "read-only", d.target, d.source)
	d.Act(http.MethodPatch, "folders/"+d.FolderAt(d.target).String(), apptest.Body{"suits_children": true})
	refused(http.StatusConflict, "suiting children", d.source, d.target)
	d.Act(http.MethodPatch, "folders/"+d.FolderAt(d.target).String(), apptest.Body{"suits_children": false})
	d.Exec(`UPDATE media_assets SET file_size_bytes = file_size_bytes + 1e15 WHERE file_name = 'Two.mp4'`)
	refused(http.StatusConflict, "need 1000 TB", d.source, d.target)
	d.Delete(filepath.Join(d.source, "Talks/Two.mp4"))
	d.Work()
	d.Scan()

	away := filepath.Join(apptest.RealTempDir(t), "Walks")
	d.Move(filepath.Join(d.target, "Walks"), away)
	operation := d.begin(merge.ByCopy)
	d.Work()
	if outcome := d.outcome(operation); !strings.HasPrefix(outcome, "failed: "+d.target) || !strings.Contains(outcome, "drive is not there") {
		t.Error(outcome)
	}
	apptest.Equal(t, "the empty mount point", apptest.PathsBelow(t, d.target), nil)
	d.Move(away, filepath.Join(d.target, "Walks"))
	d.Act(http.MethodPost, operation+"/retry", nil)
	d.Work()
	apptest.Equal(t, "the outcome", d.outcome(operation), "done: 1 file copied. The source stays in Alcove, since it has missing files that are waited for.")
	apptest.Equal(t, "the target", apptest.PathsBelow(t, d.target), []string{"Talks/One.mp4", "Walks/One.mp4"})
	apptest.Equal(t, "the source is kept", slices.Contains(d.Strings(`SELECT path FROM library_folders`), d.source), true)
}
