package segments_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/builtin/adverts"
	"github.com/alcove-library/alcove/internal/builtin/skip"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/format/soundprint/seasontest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// The thresholds were chosen on seeds under 100. `make bench ONLY=intros` has longer episodes and more codecs.
func TestIntrosAreFoundUnderNoiseAndOnlyWhereThereAreAny(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "ffmpeg")
	a := apptest.New(t)
	write := func(show string, season seasontest.Season, count int) (episodes []seasontest.Episode) {
		for number := 1; number <= count; number++ {
			episode := season.Episode(number)
			apptest.Must(t, episode.Write(a.Path(fmt.Sprintf("TV/%[1]s/Season 1/%[1]s S01E%02d.mkv", show, number)), "-c:a mp2 -b:a 32k"))
			episodes = append(episodes, seasontest.Episode{OpeningStart: episode.OpeningStart, OpeningEnd: episode.OpeningEnd, CreditsStart: episode.CreditsStart})
		}
		return episodes
	}
	truth := write("Harbour", seasontest.Season{Seed: 101, Opening: seasontest.Theme, Seconds: 80, OpeningSeconds: 17.3, CreditsSeconds: 15, NoiseDB: 10}, 20)
	write("Plain", seasontest.Season{Seed: 102, Seconds: 60, NoiseDB: 10}, 3)
	write("Hush", seasontest.Season{Seed: 103, Opening: seasontest.Silence, Seconds: 50, OpeningSeconds: 15}, 2)
	write("Mains", seasontest.Season{Seed: 104, Opening: seasontest.Hum, Seconds: 50, OpeningSeconds: 15}, 2)
	write("Engine", seasontest.Season{Seed: 105, Opening: seasontest.ThrobbingHum, Seconds: 50, OpeningSeconds: 15, NoiseDB: 30}, 2)
	a.Scan()
	a.StartPlugin(skip.ID)
	apptest.Equal(t, "the videos looked at", run(t, a).ItemsProcessed, 29)

	near := func(got, want float64) bool { return math.Abs(got-want) <= 1 }
	met := map[string]int{}
	for _, episode := range a.Works("type=episode") {
		for _, s := range segmentsOf(a.Client, episode.ID) {
			if episode.Show.Title != "Harbour" {
				t.Errorf("%s %s has nothing to skip, but got %+v", episode.Show.Title, episode.EpisodeCode(), s.SegmentDraft)
				continue
			}
			start, end := truth[int(*episode.Position)-1].OpeningStart, truth[int(*episode.Position)-1].OpeningEnd
			if s.Kind == "credits" {
				start, end = truth[int(*episode.Position)-1].CreditsStart, *episode.DurationSeconds
			}
			if s.Status == "applied" && near(s.StartSeconds, start) && near(s.EndSeconds, end) {
				met[s.Kind]++
			} else {
				t.Logf("%s: %+v %s, where the truth is %.2f to %.2f", episode.EpisodeCode(), s.SegmentDraft, s.Status, start, end)
			}
		}
	}
	if t.Logf("of 20, within a second at both ends: %v", met); met["intro"] < 19 || met["credits"] < 19 {
		t.Fail()
	}
}

func TestABreakIsWhereBlackAndSilenceComeAtTheLengthsOfSpots(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	during := func(starts ...float64) string {
		var each []string
		for _, start := range starts {
			each = append(each, fmt.Sprintf("between(t,%v,%v)", start, start+0.4))
		}
		return "enable='" + strings.Join(each, "+") + "'"
	}
	// After the break come pauses with a picture, and fades with sound, just as regular, and then pauses in the dark.
	// A logo stays throughout, and key frames are nine seconds apart.
	a.Encode("Movies/Taped (1999)/Taped (1999).ts",
		"-f lavfi -i color=gray:size=64x36:rate=10:duration=200,drawbox=color=black:thickness=fill:"+during(20, 35, 65, 85, 127, 137, 147, 157)+
			",drawbox=color=black:thickness=fill:enable='gt(t,165)'"+
			",drawbox=2:2:6:6:white:fill -f lavfi -i sine=sample_rate=16000:samples_per_frame=160:duration=200,volume=0:"+during(20, 35, 65, 85, 99, 109, 119, 171, 181, 191)+
			" -c:v mpeg2video -g 90 -sc_threshold 1000000000 -q:v 4 -c:a mp2")
	a.Scan()
	a.StartPlugin(adverts.ID)
	run(t, a)
	apptest.Equal(t, "found", told(a.Client, a.Find("movie", "Taped").ID), []string{"advert 20-86 applied"})
}

// It changes PATH, and so runs alone.
func TestChaptersNeedNoFFmpegAndSoundWaitsForIt(t *testing.T) {
	a := apptest.New(t)
	a.Write("TV/Tide/chapters.txt", []byte(";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=8\ntitle=Opening\n[CHAPTER]\nTIMEBASE=1/1\nSTART=8\nEND=40\ntitle=Story\n"))
	const sources = "-f lavfi -i color=size=32x18:rate=1:duration=40 -f lavfi -i sine=sample_rate=16000:duration=40 "
	a.Encode("TV/Tide/Tide S01E01.mkv", sources+"-i chapters.txt -map_chapters 2 -c:v mpeg4 -c:a mp2")
	a.Encode("TV/Tide/Tide S01E02.mkv", sources+"-c:v mpeg4 -c:a mp2")
	a.Scan()
	a.StartPlugin(skip.ID)
	apptest.Equal(t, "whom its approval says that it is for", a.Plugin(skip.ID).Statement().Notes[0], "Everyone who can play a video gets the parts to skip that it finds there.")
	first := a.Works("type=episode&sort=position")[0].ID

	t.Run("without it", func(t *testing.T) {
		t.Setenv("PATH", "")
		failed := run(t, a)
		apptest.Equal(t, "the run", []any{failed.Outcome, strings.Contains(failed.Message, "ffmpeg is not installed")}, []any{tasks.Failed, true})
		apptest.Equal(t, "from chapters", told(a.Client, first), []string{"intro 0-8 applied"})
		apptest.Equal(t, "activity", a.PluginActivity(skip.ID), []string{"failure tool_missing", "run"})
		apptest.Equal(t, "the next night", run(t, a).Message, "There was no new video to look at.")
	})
	apptest.Equal(t, "once it is there", run(t, a).Message, "Looked at 2 videos, and found 1 part to skip.")
	apptest.Equal(t, "from chapters", told(a.Client, first), []string{"intro 0-8 applied"})
}
