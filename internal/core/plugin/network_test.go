package plugin

import (
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestRequestsBeyondABurstWaitTheirTurn(t *testing.T) {
	n, now := &network{rested: map[string]time.Time{}}, time.Now()
	for range requestsAtOnce {
		testenv.Equal(t, "within the burst", n.turn("busy", now), 0)
	}
	testenv.Equal(t, "the next two, another plugin's, and one after a rest",
		[]time.Duration{n.turn("busy", now), n.turn("busy", now), n.turn("quiet", now), n.turn("busy", now.Add(time.Second))},
		[]time.Duration{requestEvery, 2 * requestEvery, 0, 0})
}
