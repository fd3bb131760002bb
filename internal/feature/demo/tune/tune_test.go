package tune

import (
	"slices"
	"testing"
)

func TestPiecesSoundThroughoutAndDiffer(t *testing.T) {
	const seconds, rate = 12, 8000
	var previous []int16
	for style := range MusicBox + 1 {
		for seed := range uint64(10) {
			samples := Play(style, seed, seconds, rate).Samples
			if len(samples) != seconds*rate || slices.Equal(samples, previous) {
				t.Fatalf("style %d, seed %d: %d samples, or the same as the last piece", style, seed, len(samples))
			}
			for second := range seconds - 2 {
				if peak := slices.Max(samples[second*rate:][:rate]); peak < 500 {
					t.Errorf("style %d, seed %d: second %d peaks at only %d", style, seed, second, peak)
				}
			}
			if last := samples[len(samples)-1]; last != 0 {
				t.Errorf("style %d, seed %d: ends on %d, which would click", style, seed, last)
			}
			previous = samples
		}
	}
}
