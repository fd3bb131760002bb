package adverts

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/sdk"
)

func joinsAt(seconds ...float64) (joins []sdk.Stretch) {
	for _, at := range seconds {
		joins = append(joins, sdk.Stretch{Start: at, End: at + 0.4})
	}
	return joins
}

func TestBreaksAreRunsOfStandardSpots(t *testing.T) {
	for name, c := range map[string]struct {
		joins []float64
		want  []string
	}{
		"two breaks":               {[]float64{77, 600, 630.4, 645.8, 676, 1300, 1330, 1360, 1420, 1435}, []string{"600-676 true", "1300-1435 true"}},
		"a fade within a spot":     {[]float64{600, 607, 630, 660, 690}, []string{"600-690 true"}},
		"a trailer among them":     {[]float64{600, 630, 653, 668, 698}, []string{"600-698 true"}},
		"a fade soon after":        {[]float64{600, 630, 660, 690, 713}, []string{"600-690 true"}},
		"two spots may be chance":  {[]float64{600, 630, 645}, []string{"600-645 false"}},
		"one is nothing":           {[]float64{600, 630}, nil},
		"a programme's own pauses": {[]float64{100, 137, 211, 263, 500}, nil},
	} {
		var got []string
		for _, s := range breaks(joinsAt(c.joins...)) {
			got = append(got, fmt.Sprintf("%.0f-%.0f %v", s.Start, s.End, s.Confidence >= 0.9))
		}
		testenv.Equal(t, name, got, c.want)
	}
}

func TestFadesAtRandomAreHardlyEverSure(t *testing.T) {
	r, wrong := rand.New(rand.NewPCG(1, 0)), 0
	for range 1000 {
		fades := make([]float64, 20)
		for i := range fades {
			fades[i] = r.Float64() * 3600
		}
		slices.Sort(fades)
		if slices.ContainsFunc(breaks(joinsAt(fades...)), func(s sdk.Segment) bool { return s.Confidence >= 0.9 }) {
			wrong++
		}
	}
	if t.Logf("%d of 1,000 hours with 20 fades had a break applied", wrong); wrong > 10 {
		t.Fail()
	}
}

func TestChaptersThatARecorderNamed(t *testing.T) {
	chapter := func(title string, start, end float64) sdk.Chapter {
		return sdk.Chapter{Title: title, Stretch: sdk.Stretch{Start: start, End: end}}
	}
	found := named([]sdk.Chapter{chapter("A Commercial Venture", 0, 300), chapter("Commercial 1", 300, 480), chapter("Advert", 480, 3000)})
	testenv.Equal(t, "found", found, []sdk.Segment{{Kind: sdk.Advert, Stretch: sdk.Stretch{Start: 300, End: 480}, Confidence: 0.97}})
}
