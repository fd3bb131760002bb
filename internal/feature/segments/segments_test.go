package segments_test

import (
	"fmt"
	"image/color"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/preferences"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/feature/segments"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/sdk"
)

const detectorID = "org.example.detector"

// detector is a plugin that answers as it is told, and counts how often it is asked.
type detector struct {
	*apptest.Alcove
	mutex  sync.Mutex
	asked  int
	answer func(*sdk.Host, sdk.SegmentRequest) (sdk.SegmentResult, error)
}

func newDetector(t *testing.T) *detector {
	t.Parallel()
	d := &detector{}
	d.Alcove = apptest.New(t, apptest.WithPlugins(sdk.Plugin{
		Manifest: sdk.Manifest{
			ID: detectorID, Permissions: []sdk.Permission{sdk.MediaAnalyse},
			Settings: []sdk.Setting{{Key: "mood", Label: "Mood", Type: sdk.TextSetting}},
		},
		DetectSegments: func(h *sdk.Host, request sdk.SegmentRequest) (sdk.SegmentResult, error) {
			d.mutex.Lock()
			defer d.mutex.Unlock()
			d.asked++
			return d.answer(h, request)
		},
	}))
	d.finds()
	return d
}

func (d *detector) finds(all ...sdk.Segment) {
	d.answer = func(*sdk.Host, sdk.SegmentRequest) (sdk.SegmentResult, error) {
		return sdk.SegmentResult{Segments: all}, nil
	}
}

// again has every file searched afresh, as a change of settings does.
func (d *detector) again(t *testing.T) {
	d.ChangePlugin(detectorID, plugin.Change{Settings: map[string]any{"mood": db.NewID().String()}})
	run(t, d.Alcove)
}

// questions works the jobs that are waiting, even those set for later, and returns how many files the plugin was asked about.
func (d *detector) questions(t *testing.T) int {
	t.Helper()
	d.asked = 0
	d.Exec(`UPDATE river_job SET state = 'available' WHERE state = 'scheduled' AND queue = 'segments'`)
	apptest.Must(t, d.Jobs().WorkOff(t.Context(), jobs.Segments, jobs.Vault))
	return d.asked
}

func found(kind sdk.SegmentKind, start, end, confidence float64) sdk.Segment {
	return sdk.Segment{Kind: kind, Stretch: sdk.Stretch{Start: start, End: end}, Confidence: confidence}
}

func video(seconds float64, shade uint8) []byte {
	return synth.MP4(format.Facts{}, nil, synth.Still(synth.Plain(32, 18, color.Gray{Y: shade}), seconds))
}

func run(t *testing.T, a *apptest.Alcove) tasks.TaskRun {
	t.Helper()
	done, err := a.Tasks.Perform(t.Context(), segments.TaskKey)
	apptest.Must(t, err)
	return done
}

func segmentsOf(c *apptest.Client, work db.ID) []segments.Segment {
	return apptest.Items[segments.Segment](c, "works/"+work.String()+"/segments")
}

func told(c *apptest.Client, work db.ID) (all []string) {
	for _, s := range segmentsOf(c, work) {
		line := fmt.Sprintf("%s %.0f-%.0f %s", s.Kind, s.StartSeconds, s.EndSeconds+0.2, s.Status)
		if s.Locked {
			line += " locked"
		}
		all = append(all, line)
	}
	return all
}

func draft(kind string, start, end float64) segments.SegmentDraft {
	return segments.SegmentDraft{Kind: kind, StartSeconds: start, EndSeconds: end}
}

func TestAPersonHasTheLastWordUntilTheFileChanges(t *testing.T) {
	d := newDetector(t)
	const path = "Movies/Weir (2001)/Weir (2001).mp4"
	d.Write(path, video(100, 10))
	d.Write("Music/Song.mp3", apptest.MP3(apptest.Song("Ada", "Tides", 1, "Flow")))
	d.Scan()
	film, member := d.Find("movie", "Weir"), d.Member("Kit")
	adding := "files/" + film.Files[0].ID.String() + "/segments"
	apptest.Equal(t, "with no plugin on", run(t, d.Alcove).Outcome, tasks.Skipped)

	d.finds(found(sdk.Recap, 0, 10, 0.95), found(sdk.Intro, 10, 20, 0.9), found(sdk.Advert, 40, 50, 0.89), found(sdk.Advert, 60, 70, 0.5), found(sdk.Credits, 90, 100, 1))
	d.StartPlugin(detectorID)
	apptest.Equal(t, "the run", run(t, d.Alcove).Message, "Looked at 1 video, and found 3 parts to skip and 2 to review.")
	apptest.Equal(t, "a viewer's", told(member, film.ID), []string{"recap 0-10 applied", "intro 10-20 applied", "credits 90-100 applied"})
	waiting := apptest.Get[segments.SegmentSuggestions](d.Client, "segment-suggestions?limit=1")
	rest := apptest.Items[segments.SegmentSuggestion](d.Client, "segment-suggestions?cursor="+*waiting.NextCursor)
	apptest.Equal(t, "waiting", []any{waiting.Total, len(rest), rest[0].Work.Title, rest[0].PositionSeconds + waiting.Items[0].PositionSeconds}, []any{2, 1, "Weir", 100.0})

	all := segmentsOf(d.Client, film.ID)
	at := func(i int) string { return "segments/" + all[i].ID.String() }
	member.Refused(http.StatusForbidden, "curator", http.MethodDelete, at(0), nil)
	d.Refused(http.StatusUnprocessableEntity, "a second after", http.MethodPut, at(1), draft("intro", 30, 20))
	d.Refused(http.StatusUnprocessableEntity, "past the end", http.MethodPost, adding, draft("intro", 30, 120))
	d.Refused(http.StatusUnprocessableEntity, "Only a video", http.MethodPost, "files/"+d.Find("track", "Flow").Files[0].ID.String()+"/segments", draft("intro", 0, 5))
	apptest.Ask[segments.Segment](d.Client, http.StatusOK, http.MethodPut, at(1), draft("intro", 22, 30))
	d.Act(http.MethodPost, at(2)+"/acceptance", nil)
	d.Act(http.MethodDelete, at(3), nil)
	apptest.Ask[segments.Segment](d.Client, http.StatusCreated, http.MethodPost, adding, draft("credits", 85, 100))
	decided := []string{"intro 22-30 applied locked", "advert 40-50 applied locked", "credits 85-100 applied locked"}
	apptest.Equal(t, "decided", told(member, film.ID), append([]string{"recap 0-10 applied"}, decided...))

	d.finds(found(sdk.Intro, 1, 5, 1), found(sdk.Intro, 11, 19, 1), found(sdk.Recap, 20, 29, 1), found(sdk.Advert, 41, 52, 1), found(sdk.Advert, 61, 69, 1))
	d.again(t)
	apptest.Equal(t, "searched again", told(d.Client, film.ID), append([]string{"intro 1-5 suggested"}, decided...))

	d.Move(path, "Movies/Weir (2001)/Weir.mp4")
	d.Scan()
	d.Move("Movies/Weir (2001)/Weir.mp4", path)
	d.Scan()
	apptest.Equal(t, "moved", len(told(d.Client, film.ID)), 4)
	d.Write(path, synth.MP4(format.Facts{Title: "Weir"}, nil, synth.Still(synth.Plain(32, 18, color.Black), 100)))
	d.Scan()
	apptest.Equal(t, "other bytes of the same length", told(d.Client, film.ID), decided)
	d.Write(path, video(90, 200))
	d.Scan()
	apptest.Equal(t, "another cut", told(d.Client, film.ID), nil)
	apptest.Equal(t, "it is searched again", d.questions(t), 1)

	chosen := preferences.AutoSkip{Intro: true, Advert: true}
	member.Do(http.MethodPatch, "/api/v1/preferences", preferences.PreferencesChange{AutoSkip: &chosen})
	autoSkip := func(c *apptest.Client) preferences.AutoSkip {
		return apptest.Get[preferences.Preferences](c, "preferences").AutoSkip
	}
	apptest.Equal(t, "skipping without asking", []preferences.AutoSkip{autoSkip(member), autoSkip(d.Client)}, []preferences.AutoSkip{chosen, {}})
}

func TestWhatWasFoundOutlastsWriteBackAndItsPluginUnlessTakenBack(t *testing.T) {
	d := newDetector(t)
	d.Write("Movies/Weir (2001)/Weir (2001).mp4", video(30, 10))
	d.Scan()
	film := d.Find("movie", "Weir").ID
	d.finds(found(sdk.Recap, 0, 5, 0.5), found(sdk.Intro, 5, 10, 1), found(sdk.Credits, 25, 30, 0.5))
	d.StartPlugin(detectorID)
	apptest.Equal(t, "asked", d.questions(t), 1)
	d.Act(http.MethodPost, "segments/"+segmentsOf(d.Client, film)[0].ID.String()+"/acceptance", nil)

	d.Manage("Movies")
	d.SwitchOnWriteBack()
	d.Edit(film, "title", "The Weir")
	d.WriteNow()
	d.Scan()
	apptest.Equal(t, "files retagged, segments, and questions",
		[]int{len(d.Strings(`SELECT fingerprint FROM retagged_files`)), len(told(d.Client, film)), d.questions(t)}, []int{1, 3, 0})

	remove := func(query string) []string {
		d.Exec(`UPDATE plugins SET code_sha256 = id WHERE id = ?`, detectorID) // as if it had been installed
		d.Act(http.MethodDelete, "plugins/"+detectorID+query, nil)
		apptest.Equal(t, "searches on record", d.Strings(`SELECT count(*) FROM segment_searches`), []string{"0"})
		return told(d.Client, film)
	}
	// A built-in plugin returns only with a restart, so its row is put back by hand.
	d.Exec(`CREATE TABLE spare AS SELECT * FROM plugins WHERE id = ?`, detectorID)
	apptest.Equal(t, "removed", remove(""), []string{"recap 0-5 applied locked", "intro 5-10 applied"})
	d.Exec(`INSERT INTO plugins SELECT * FROM spare`)
	apptest.Equal(t, "taken back", remove("?drop_output=true"), []string{"recap 0-5 applied locked"})
}

func TestEachFileIsSearchedOnceSoonAfterItArrivesAndNeverDuringAFilm(t *testing.T) {
	d := newDetector(t)
	arrive := func(numbers ...uint8) {
		for _, n := range numbers {
			d.Write(fmt.Sprintf("TV/Tide/Tide S01E%02d.mp4", n), video(10, n))
		}
		d.Scan()
	}
	var neighbours []float64
	d.answer = func(_ *sdk.Host, request sdk.SegmentRequest) (sdk.SegmentResult, error) {
		neighbours = nil
		for _, other := range request.Neighbours {
			neighbours = append(neighbours, other.Order-request.File.Order)
		}
		return sdk.SegmentResult{WantsMoreEpisodes: len(neighbours) < 2}, nil
	}
	arrive(1, 2)
	apptest.Equal(t, "while it is off", d.questions(t), 0)
	d.StartPlugin(detectorID)
	apptest.Equal(t, "once it is on", d.questions(t), 2)
	apptest.Equal(t, "that night", run(t, d.Alcove).Message, "There was no new video to look at.")
	arrive(5)
	apptest.Equal(t, "those that wanted more", d.questions(t), 3)
	arrive(4)
	apptest.Equal(t, "the new one alone", d.questions(t), 1)
	apptest.Equal(t, "its neighbours", neighbours, []float64{1, -2, -3})

	d.Report(d.Works("type=episode")[0].ID, map[string]any{"position_seconds": 3})
	arrive(6)
	apptest.Equal(t, "while someone watches", []any{d.questions(t), run(t, d.Alcove).Outcome}, []any{0, tasks.Skipped})
	d.Exec(`UPDATE user_states SET updated_at = '2020-01-01T00:00:00.000Z'`)
	apptest.Equal(t, "afterwards", d.questions(t), 1)

	arrive(7, 8, 9, 10)
	failsWith := func(cause sdk.Cause) int {
		d.asked, d.answer = 0, func(*sdk.Host, sdk.SegmentRequest) (sdk.SegmentResult, error) {
			return sdk.SegmentResult{}, sdk.Fail(cause, "no")
		}
		run(t, d.Alcove)
		return d.asked
	}
	apptest.Equal(t, "a service that is down, then files at fault, then nothing",
		[]int{failsWith(sdk.ServiceUnreachable), failsWith(sdk.ItemUnreadable), failsWith(sdk.ItemUnreadable)}, []int{3, 4, 0})

	d.finds(found(sdk.Intro, 5, 500, 1))
	d.again(t)
	apptest.Equal(t, "after a segment outside its file", d.Plugin(detectorID).State, plugin.NeedsAttention)
	apptest.Equal(t, "kept", d.Strings(`SELECT count(*) FROM media_segments`), []string{"0"})
}

func TestAPluginReachesOnlyItsLibrariesAndTheVaultLeavesNoTrace(t *testing.T) {
	d := newDetector(t)
	other, vault := apptest.RealTempDir(t), apptest.RealTempDir(t)
	d.Write("Movies/Weir (2001).mp4", video(10, 1))
	d.Scan()
	d.Write(other+"/Ford (2002).mp4", video(10, 2))
	d.Write(vault+"/Secret (2003).mp4", video(10, 3))
	d.AddLibrary(other, library.Movies, "Other")
	keyholder := d.Keyholder()
	keyholder.AddToVault(vault, library.Movies)
	d.Scan()
	idOf := func(name string) string {
		var id db.ID
		apptest.Must(t, d.Store.Read(t.Context()).Query(`SELECT id FROM media_assets WHERE file_name LIKE ?`, name+"%").Scan(&id))
		return id.String()
	}
	ford, secret := idOf("Ford"), idOf("Secret")
	var causes []string
	d.answer = func(h *sdk.Host, request sdk.SegmentRequest) (sdk.SegmentResult, error) {
		causes = nil
		for _, id := range []string{request.File.ID, ford, secret, "no id"} {
			_, err := h.Chapters(id)
			causes = append(causes, string(sdk.CauseOf(err)))
		}
		_, err := h.Fingerprint(sdk.Excerpt{FileID: request.File.ID, Stretch: sdk.Stretch{Start: 11}})
		causes = append(causes, fmt.Sprint(err))
		return sdk.SegmentResult{Segments: []sdk.Segment{found(sdk.Intro, 0, 3, 0.5)}}, nil
	}
	d.StartPlugin(detectorID, plugin.Change{Libraries: &[]db.ID{d.Find("movie", "Weir").LibraryID}})
	apptest.Equal(t, "limited", d.questions(t), 1)
	apptest.Equal(t, "its calls", strings.Join(causes, "|"), "|item_unreadable|item_unreadable|item_unreadable|A stretch has to start within its file, and end after that.")
	d.ChangePlugin(detectorID, plugin.Change{Libraries: &[]db.ID{}})
	apptest.Equal(t, "with no limit", d.questions(t), 1)

	traces := func() []any {
		return []any{
			d.Strings(`SELECT message FROM scheduled_task_runs`), d.PluginActivity(detectorID),
			len(apptest.Items[segments.SegmentSuggestion](keyholder, "segment-suggestions")),
		}
	}
	before := traces()
	d.ChangePlugin(detectorID, plugin.Change{UsesVault: new(true)})
	apptest.Equal(t, "given the Vault", d.questions(t), 1)
	apptest.Equal(t, "traces", traces(), before)
	var work db.ID
	apptest.Must(t, d.Store.Read(t.Context()).Query(`SELECT id FROM works WHERE title = 'Secret'`).Scan(&work))
	apptest.Equal(t, "inside", told(keyholder, work), []string{"intro 0-3 suggested"})
	d.Expect(http.StatusNotFound, http.MethodDelete, "/api/v1/segments/"+segmentsOf(keyholder, work)[0].ID.String(), nil)
}
