package adverts

import (
	"slices"

	"github.com/alcove-library/alcove/sdk"
)

// Lengths are in seconds.
const (
	longestSpot = 120
	leeway      = 0.3
	// longestTrailer is of something within a break that has no standard length.
	longestTrailer = 45
	longestBreak   = 10 * 60
)

// isSpot reports whether what lies between two joins, with any share of the joins themselves, has a standard length.
func isSpot(before, after sdk.Stretch) bool {
	return slices.ContainsFunc([]float64{10, 15, 20, 30, 40, 45, 60, 90, longestSpot}, func(length float64) bool {
		return length >= after.Start-before.End-leeway && length <= after.End-before.Start+leeway
	})
}

// breaks finds the runs of spots among joins, which are in order.
func breaks(joins []sdk.Stretch) (found []sdk.Segment) {
	for first := 0; first < len(joins); {
		last, spots := runFrom(joins, first)
		run := sdk.Stretch{Start: joins[first].Start, End: joins[last].End}
		if spots < 2 {
			first++
			continue
		}
		// A programme's own fades are seldom so regular, and hardly ever three times running.
		confidence := 0.6
		if spots >= 3 && run.Seconds() >= 45 && run.Seconds() <= longestBreak {
			confidence = min(0.84+0.025*float64(spots), 0.96)
		}
		found, first = append(found, sdk.Segment{Kind: sdk.Advert, Stretch: run, Confidence: confidence}), last+1
	}
	return found
}

// runFrom follows spots from one join, and returns the join at which the last of them ends.
func runFrom(joins []sdk.Stretch, first int) (last, spots int) {
	last = first
	for at := first; at < len(joins) && joins[at].Start-joins[last].End <= longestTrailer; {
		// A spot may fade to black within itself, so its end need not be the next join.
		step := slices.IndexFunc(joins[at+1:], func(end sdk.Stretch) bool { return isSpot(joins[at], end) })
		switch {
		case step >= 0:
			at += 1 + step
			last, spots = at, spots+1
		case spots == 0:
			return first, 0
		default:
			at++
		}
	}
	return last, spots
}
