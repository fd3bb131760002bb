package convert

import (
	"math"
	"sync"

	"github.com/alcove-library/alcove/internal/format/video"
)

const (
	segmentSeconds = 6
	// longestCopied bounds a segment that has to run from one key frame to the next.
	longestCopied = 30
	// shortestTail keeps the last segment from being a sliver with no frame in it.
	shortestTail = 1
	// longestVideo bounds the playlist of a file whose header is wrong.
	longestVideo = 7 * 24 * 3600
)

// cuts is where a video is cut into segments.
type cuts struct {
	// indexed means that the times are those of key frames, on the file's own clock.
	indexed    bool
	firstFrame float64
	// times begins with 0 and ends with the video's length.
	times []float64
}

// cutsAt chooses among key frames, so that a segment can be copied, and one that
// is encoded needs no frame from before it decoded.
func cutsAt(keyFrames []float64, seconds float64) cuts {
	seconds = min(seconds, longestVideo)
	// A recording whose clock does not start near zero is cut as if it had no index.
	c := cuts{indexed: len(keyFrames) > 0 && keyFrames[0] < 2, times: []float64{0}}
	for _, at := range keyFrames {
		if c.indexed && at >= c.times[len(c.times)-1]+segmentSeconds-0.5 && at <= seconds-shortestTail {
			c.times = append(c.times, at)
		}
	}
	c.times = append(c.times, seconds)
	if c.indexed {
		c.firstFrame = max(keyFrames[0], 0)
	}
	return c
}

func (c cuts) longest() (seconds float64) {
	for i := range c.count() {
		seconds = max(seconds, c.times[i+1]-c.times[i])
	}
	return seconds
}

func (c cuts) count() int     { return len(c.times) - 1 }
func (c cuts) copyable() bool { return c.indexed && c.longest() <= longestCopied }

// forEncoding also cuts between key frames that are far apart.
func (c cuts) forEncoding() cuts {
	finer := cuts{indexed: c.indexed, firstFrame: c.firstFrame, times: []float64{0}}
	for i := range c.count() {
		length := c.times[i+1] - c.times[i]
		pieces := max(math.Floor(length/segmentSeconds), 1)
		for piece := 1.0; piece < pieces; piece++ {
			finer.times = append(finer.times, c.times[i]+length*piece/pieces)
		}
		finer.times = append(finer.times, c.times[i+1])
	}
	return finer
}

// cutsOfFiles spares each segment a reading of its file's index.
type cutsOfFiles struct {
	mutex sync.Mutex
	known map[string]cuts
}

func (k *cutsOfFiles) of(s *source) cuts {
	const remembered = 64
	k.mutex.Lock()
	found, ok := k.known[s.version]
	k.mutex.Unlock()
	if ok {
		return found
	}
	keyFrames, _ := video.KeyFrames(s, s.size) // without an index it can still be encoded
	found = cutsAt(keyFrames, s.seconds)
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.known == nil || len(k.known) >= remembered {
		k.known = map[string]cuts{}
	}
	k.known[s.version] = found
	return found
}
