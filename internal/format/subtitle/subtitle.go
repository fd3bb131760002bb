// Package subtitle reads timed text (SRT, ASS, SSA, WebVTT and LRC lyrics) in
// any encoding, and writes it as the WebVTT that browsers show. One broken cue
// costs that cue alone.
package subtitle

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/markup"
)

// Format names a format of timed text by its usual extension.
type Format string

// The formats that Read tells apart.
const (
	SRT Format = "srt"
	ASS Format = "ass"
	SSA Format = "ssa"
	VTT Format = "vtt"
	LRC Format = "lrc"
)

// Track is the contents of one file.
type Track struct {
	Format Format
	// Cues are in order of their start.
	Cues []Cue
	// BrokenLines holds the line numbers of the first cues that could not be read.
	BrokenLines []int
}

// Cue is text to show for a time. End is always after Start.
type Cue struct {
	Start, End time.Duration
	// Text is plain and never empty. It has no blank line.
	Text string
	// Styled is the text as WebVTT, with its italics, bold and underlining. It is empty if there are none.
	Styled string
	// Top is set for a cue that belongs at the top of the picture, clear of other text.
	Top bool
}

const (
	maxCues        = 500_000
	maxBrokenLines = 100
)

// Read tells the format from the contents.
func Read(b []byte) (Track, error) {
	text, err := markup.Decode(b)
	if err != nil {
		return Track{}, err
	}
	text = field.UnixLines(text)
	c := collector{Track: Track{Format: detect(text)}}
	switch c.Format {
	case SRT, VTT:
		c.readBlocks(text)
	case ASS, SSA:
		c.readEvents(text)
	case LRC:
		c.readLyrics(text)
	default:
		return Track{}, format.ErrUnknownFormat
	}
	switch {
	case c.full():
		return Track{}, format.OverLimit("a subtitle file may hold %d cues, with %d MB of text", maxCues, format.MaxDocumentBytes>>20)
	case len(c.Cues) == 0 && len(c.BrokenLines) > 0:
		return Track{}, format.Damaged("line %d cannot be read as a cue with times, and nor can any other", c.BrokenLines[0])
	}
	c.sort()
	return c.Track, nil
}

func detect(text string) Format {
	const headBytes = 64 << 10
	head := strings.ToLower(text[:min(len(text), headBytes)])
	if strings.HasPrefix(strings.TrimSpace(head), "webvtt") {
		return VTT
	}
	for line := range strings.Lines(head) {
		line = strings.TrimSpace(line)
		_, _, isLyric := cutStamp(line)
		switch {
		case line == "[script info]", line == "[events]":
			if strings.Contains(head, "[v4 styles]") {
				return SSA
			}
			return ASS
		case isLyric:
			return LRC
		case isTiming(line):
			return SRT
		}
	}
	return ""
}

// A collector gathers a Track up to the limits.
type collector struct {
	Track
	textBytes int
}

func (c *collector) add(cue Cue) {
	c.Cues = append(c.Cues, cue)
	c.textBytes += len(cue.Text) + len(cue.Styled)
}

// addShown leaves out a cue that no player would show.
func (c *collector) addShown(cue Cue) {
	if cue.Text != "" && cue.End > cue.Start {
		c.add(cue)
	}
}

func (c *collector) broken(line int) {
	if len(c.BrokenLines) < maxBrokenLines {
		c.BrokenLines = append(c.BrokenLines, line)
	}
}

func (c *collector) full() bool {
	return len(c.Cues) > maxCues || c.textBytes > format.MaxDocumentBytes
}

// sort also drops repeats, by which ASS draws one line in several layers.
func (c *collector) sort() {
	slices.SortStableFunc(c.Cues, func(a, b Cue) int { return cmp.Compare(a.Start, b.Start) })
	c.Cues = slices.Compact(c.Cues)
}

// parseClock reads "1:02:03.45" or "02:03,450". A fraction that is set off by a
// colon is one only after the given number of fields.
func parseClock(clock string, fields int) (at time.Duration, ok bool) {
	clock, fraction, hasFraction := strings.Cut(strings.Replace(strings.TrimSpace(clock), ",", ".", 1), ".")
	parts := strings.SplitN(clock, ":", 5)
	if !hasFraction && len(parts) == fields+1 {
		parts, fraction = parts[:fields], parts[fields]
	}
	if len(parts) < 2 || len(parts) > 3 || strings.Trim(fraction, digits) != "" {
		return 0, false
	}
	for _, part := range parts {
		count, err := strconv.ParseUint(strings.TrimSpace(part), 10, 14)
		if err != nil {
			return 0, false
		}
		at = at*60 + time.Duration(count)*time.Second
	}
	milliseconds, _ := strconv.Atoi((fraction + "000")[:3])
	return at + time.Duration(milliseconds)*time.Millisecond, true
}

const digits = "0123456789"

// WebVTT returns the track in UTF-8. Text from the file stays text: the only
// tags are those for italics, bold and underlining.
func (t Track) WebVTT() []byte {
	document := []byte("WEBVTT\n")
	for _, cue := range t.Cues {
		document = appendClock(append(document, '\n'), cue.Start)
		document = appendClock(append(document, " --> "...), cue.End)
		if cue.Top {
			document = append(document, " line:0"...)
		}
		document = append(document, '\n')
		if cue.Styled != "" {
			document = append(document, cue.Styled...)
		} else {
			for _, r := range cue.Text {
				document = appendEscaped(document, r)
			}
		}
		document = append(document, '\n')
	}
	return document
}

func appendClock(b []byte, at time.Duration) []byte {
	return fmt.Appendf(b, "%02d:%02d:%02d.%03d", int64(at.Hours()), int64(at.Minutes())%60, int64(at.Seconds())%60, at.Milliseconds()%1000)
}
