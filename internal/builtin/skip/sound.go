package skip

import (
	"math"
	"slices"

	"github.com/alcove-library/alcove/internal/format/soundprint"
	"github.com/alcove-library/alcove/sdk"
)

const (
	// A theme lasts from shortest to longest seconds.
	shortest, longest = 10, 240
	// tail is how much may follow the credits' music and still belong to them.
	tail = 10
	// What two files share within their first jingleWithin seconds may be a studio's jingle, so a later theme comes before it.
	jingleWithin = 20

	// An episode is compared with its neighbours until enough agree, or mostCompared have been heard.
	enough, mostCompared = 3, 4
	// What only two episodes share may be a recap or a flashback.
	unsure, sure, surest = 0.7, 0.92, 0.96
)

// window is where a file's intro or credits are looked for.
func window(file sdk.VideoFile, kind sdk.SegmentKind) sdk.Excerpt {
	length := file.DurationSeconds
	if kind == sdk.Intro {
		return sdk.Excerpt{FileID: file.ID, Stretch: sdk.Stretch{End: min(length/2, 12*60)}}
	}
	return sdk.Excerpt{FileID: file.ID, Stretch: sdk.Stretch{Start: length - min(length/3, 6*60), End: length}}
}

// heard finds the theme that a file shares with its neighbours. Without one, the confidence is zero.
func heard(h *sdk.Host, request sdk.SegmentRequest, kind sdk.SegmentKind) (found sdk.Segment, err error) {
	within := window(request.File, kind)
	if len(request.Neighbours) == 0 || within.Seconds() < shortest {
		return found, nil
	}
	own, err := h.Fingerprint(within)
	if err != nil {
		return found, err
	}
	var shared, agreed []sdk.Stretch
	compared := 0
	for _, neighbour := range request.Neighbours {
		if compared == mostCompared || len(agreed) == enough {
			break
		}
		other, err := h.Fingerprint(window(neighbour, kind))
		if slices.Contains([]sdk.Cause{sdk.ItemUnreadable, sdk.ItemUnsupported, sdk.LibraryDisk}, sdk.CauseOf(err)) {
			continue
		} else if err != nil {
			return found, err
		}
		compared++
		if stretch, is := theme(own, other, kind); is {
			shared = append(shared, sdk.Stretch{Start: within.Start + stretch.Start, End: within.Start + stretch.End})
			agreed = mostAgreed(shared)
		}
	}
	if len(agreed) == 0 {
		return found, nil
	}
	found = sdk.Segment{Kind: kind, Confidence: []float64{unsure, sure, surest}[min(len(agreed), enough)-1]}
	found.Start = median(agreed, func(s sdk.Stretch) float64 { return s.Start })
	found.End = median(agreed, func(s sdk.Stretch) float64 { return s.End })
	if found.End > request.File.DurationSeconds-tail && kind == sdk.Credits {
		found.End = request.File.DurationSeconds
	}
	return found, nil
}

// theme returns the stretch of own that other has too, unless it runs on past the windows, when one of its ends is unknown.
func theme(own, other sdk.Fingerprint, kind sdk.SegmentKind) (sdk.Stretch, bool) {
	step := own.StepSeconds
	m, found := soundprint.Shared(own.Words, other.Words, int(shortest/step))
	if kind == sdk.Intro && float64(max(m.InA, m.InB)+m.Length)*step <= jingleWithin {
		inA, inB := m.InA+m.Length, m.InB+m.Length
		if later, is := soundprint.Shared(own.Words[inA:], other.Words[inB:], int(shortest/step)); is {
			m, found = soundprint.Match{InA: inA + later.InA, InB: inB + later.InB, Length: later.Length}, true
		}
	}
	room := min(m.InA, m.InB)
	if kind == sdk.Intro {
		room = min(len(own.Words)-m.InA, len(other.Words)-m.InB) - m.Length
	}
	stretch := sdk.Stretch{Start: float64(m.InA) * step, End: float64(m.InA+m.Length) * step}
	return stretch, found && float64(room)*step > 0.5 && stretch.Seconds() <= longest
}

// mostAgreed returns the largest group of stretches that are much the same as one of them.
func mostAgreed(all []sdk.Stretch) (best []sdk.Stretch) {
	for _, one := range all {
		alike := slices.DeleteFunc(slices.Clone(all), func(other sdk.Stretch) bool {
			return min(one.End, other.End)-max(one.Start, other.Start) < 0.6*max(one.Seconds(), other.Seconds())
		})
		if len(alike) > len(best) {
			best = alike
		}
	}
	return best
}

func median(stretches []sdk.Stretch, of func(sdk.Stretch) float64) float64 {
	values := make([]float64, len(stretches))
	for i, stretch := range stretches {
		values[i] = of(stretch)
	}
	slices.Sort(values)
	return math.Round(500*(values[(len(values)-1)/2]+values[len(values)/2])) / 1000
}
