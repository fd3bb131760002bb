package subtitle

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// lastLyricLasts is how long the last line is shown, as nothing follows to end it.
const lastLyricLasts = 5 * time.Second

// readLyrics shows each line until the next time in the file, which may have no words.
func (c *collector) readLyrics(text string) {
	var writer cueWriter
	var advance time.Duration
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if value, found := strings.CutPrefix(strings.ToLower(line), "[offset:"); found {
			if milliseconds, err := strconv.ParseInt(strings.Trim(value, " ]"), 10, 32); err == nil {
				advance = time.Duration(milliseconds) * time.Millisecond
			}
		}
		// A refrain is written once, after all of its times.
		var starts []time.Duration
		for at, rest, ok := cutStamp(line); ok && len(starts) <= maxCues; at, rest, ok = cutStamp(line) {
			starts, line = append(starts, at), strings.TrimSpace(rest)
		}
		writer.writeTagged(withoutStamps(line), LRC)
		cue := writer.take()
		for _, cue.Start = range starts {
			if c.add(cue); c.full() {
				return
			}
		}
	}
	for i := range c.Cues {
		c.Cues[i].Start = max(c.Cues[i].Start-advance, 0)
	}
	c.sort()
	for i := len(c.Cues) - 1; i >= 0; i-- {
		switch cue := &c.Cues[i]; {
		case i == len(c.Cues)-1:
			cue.End = cue.Start + lastLyricLasts
		case c.Cues[i+1].Start == cue.Start:
			cue.End = c.Cues[i+1].End
		default:
			cue.End = c.Cues[i+1].Start
		}
	}
	c.Cues = slices.DeleteFunc(c.Cues, func(cue Cue) bool { return cue.Text == "" })
}

// cutStamp takes "[01:02.34]" off the front of a line.
func cutStamp(line string) (at time.Duration, rest string, ok bool) {
	if !strings.HasPrefix(line, "[") {
		return 0, line, false
	}
	clock, rest, _ := cutEnclosed(line, "[]")
	at, ok = parseClock(clock, 2)
	return at, rest, ok
}

// withoutStamps drops the times that some files give to each word.
func withoutStamps(line string) string {
	var words strings.Builder
	for {
		next := strings.IndexByte(line, '[')
		if next < 0 {
			return words.String() + line
		}
		words.WriteString(line[:next])
		if _, rest, ok := cutStamp(line[next:]); ok {
			line = rest
		} else {
			words.WriteByte('[')
			line = line[next+1:]
		}
	}
}
