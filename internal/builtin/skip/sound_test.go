package skip

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/alcove-library/alcove/internal/format/soundprint"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/sdk"
)

// piece is a stretch of one invented sound, which any episodes may share.
type piece struct {
	sound       uint64
	at, seconds float64
}

// searched stands in for Alcove, with episodes of five minutes, and returns what is found in the first.
func searched(t *testing.T, episodes ...[]piece) (said string) {
	const seconds = 300
	count := func(seconds float64) int { return int(math.Round(seconds / soundprint.Step)) }
	fill := func(words []uint32, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 0))
		for i := range words {
			words[i] = r.Uint32()
		}
	}
	host := sdk.NewHost(t.Context(), func(name string, request []byte) []byte {
		var asked sdk.Excerpt
		testenv.Must(t, json.Unmarshal(request, &asked))
		if name == "media.chapters" {
			return sdk.Answer(nil, nil)
		}
		number, _ := strconv.Atoi(asked.FileID)
		if episodes[number] == nil {
			return sdk.Answer(nil, sdk.Fail(sdk.ItemUnreadable, "damaged"))
		}
		words := make([]uint32, count(seconds))
		fill(words, 1000+uint64(number))
		for _, p := range episodes[number] {
			fill(words[count(p.at):count(p.at+p.seconds)], p.sound)
		}
		return sdk.Answer(sdk.Fingerprint{StepSeconds: soundprint.Step, Words: words[count(asked.Start):count(asked.End)]}, nil)
	})
	var files []sdk.VideoFile
	for i := range episodes {
		files = append(files, sdk.VideoFile{ID: strconv.Itoa(i), Type: "episode", DurationSeconds: seconds, Order: float64(i)})
	}
	result, err := detect(host, sdk.SegmentRequest{File: files[0], Neighbours: files[1:]})
	testenv.Must(t, err)
	for _, s := range result.Segments {
		said += fmt.Sprintf("%s %.0f-%.0f %v, ", s.Kind, s.Start, s.End, s.Confidence)
	}
	return said + fmt.Sprint("wants more: ", result.WantsMoreEpisodes)
}

func TestOnlyWhatSeveralEpisodesShareIsSure(t *testing.T) {
	intro, recap, credits := func(at float64) piece { return piece{1, at, 20} }, piece{2, 0, 45}, piece{3, 265, 30}
	studio := piece{4, 0, 16}
	for name, c := range map[string]struct {
		episodes [][]piece
		want     string
	}{
		"alone":               {[][]piece{{intro(50)}}, "wants more: true"},
		"two":                 {[][]piece{{intro(50)}, {intro(10)}}, "intro 50-70 0.7, wants more: true"},
		"three, with credits": {[][]piece{{intro(50), credits}, {intro(0), credits}, {intro(99), credits}}, "intro 50-70 0.92, credits 265-300 0.92, wants more: false"},
		"a scene after the credits, and a damaged neighbour": {
			[][]piece{{{3, 230, 30}}, nil, {credits}, {credits}, {credits}}, "credits 230-260 0.96, wants more: false",
		},
		"a recap longer than the intro": {
			[][]piece{{recap, intro(60)}, {recap, intro(80)}, {intro(5)}, {intro(9)}, {intro(30)}}, "intro 60-80 0.96, wants more: false",
		},
		"a studio's jingle longer than the intro": {
			[][]piece{{studio, {1, 60, 12}}, {studio}, {studio, {1, 40, 12}}, {studio, {1, 90, 12}}}, "intro 60-72 0.92, wants more: true",
		},
		"a short intro at the very start": {[][]piece{{studio}, {studio}, {studio}}, "intro 0-16 0.92, wants more: true"},
		"a short jingle":                  {[][]piece{{{1, 20, 6}}, {{1, 30, 6}}, {{1, 40, 6}}}, "wants more: true"},
		"the same episode again":          {[][]piece{{{1, 0, 300}}, {{1, 0, 300}}, {{1, 0, 300}}, {}, {}}, "wants more: false"},
	} {
		testenv.Equal(t, name, searched(t, c.episodes...), c.want)
	}
}
