package subtitle

import (
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/markup"
)

// readBlocks reads SRT and WebVTT, in both of which a line of times opens a cue.
// In WebVTT a blank line ends it; SRT files have stray ones, so there it runs on
// to the number of the next.
func (c *collector) readBlocks(text string) {
	var (
		writer     cueWriter
		start, end time.Duration
		open       bool
		// held is a line of digits, which is text unless times follow it.
		held   string
		number int
	)
	finish := func() {
		cue := writer.take()
		cue.Start, cue.End = start, end
		if open {
			c.addShown(cue)
		}
		open, held = false, ""
	}
	for line := range strings.Lines(text) {
		number++
		switch trimmed := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); {
		case c.full():
			return
		case isTiming(trimmed):
			finish()
			var settings string
			if start, end, settings, open = parseTiming(trimmed); !open || end < start {
				c.broken(number)
			}
			writer.top = placedAtTop(settings)
		case line == "\n" && c.Format == VTT:
			writer.write(held)
			finish()
		case open && trimmed != "":
			writer.write(held)
			if held = ""; strings.Trim(trimmed, digits) == "" {
				held = trimmed + "\n"
			} else {
				writer.writeTagged(line, c.Format)
			}
		}
	}
	writer.write(held)
	finish()
}

// isTiming reports whether a trimmed line is meant as times, even if they cannot be read.
func isTiming(line string) bool {
	from, _, found := strings.Cut(line, "->")
	const longestTime = 24
	return found && len(from) <= longestTime && strings.Count(from, ":") > 0 && strings.ContainsAny(from[:min(len(from), 2)], digits)
}

func parseTiming(line string) (start, end time.Duration, settings string, ok bool) {
	from, to, _ := strings.Cut(line, "->")
	to = strings.TrimSpace(to)
	settings = strings.TrimLeft(to, digits+":,. ")
	start, startOK := parseClock(strings.TrimRight(from, "- "), 3)
	end, endOK := parseClock(to[:len(to)-len(settings)], 3)
	return start, end, settings, startOK && endOK
}

// placedAtTop reads WebVTT's "line" setting: a count of lines from the top, or a percentage.
func placedAtTop(settings string) bool {
	_, value, found := strings.Cut(settings, "line:")
	if !found {
		return false
	}
	value, _, _ = strings.Cut(value, " ")
	position := field.Count(value[:len(value)-len(strings.TrimLeft(value, digits))])
	return position != nil && (*position < 4 || *position < 30 && strings.Contains(value, "%"))
}

// writeTagged writes a line that may hold tags in the manner of HTML and, in SRT, of ASS.
func (w *cueWriter) writeTagged(line string, format Format) {
	for {
		next := strings.IndexAny(line, `<{\`)
		if next < 0 {
			w.write(markup.Unescape(line))
			return
		}
		w.write(markup.Unescape(line[:next]))
		line = line[next:]
		switch {
		case line[0] == '<':
			if tag, rest, found := cutEnclosed(line, "<>"); found && w.applyTag(tag, format) {
				line = rest
				continue
			}
		case format == SRT && strings.HasPrefix(line, `{\`):
			if overrides, rest, found := cutEnclosed(line, "{}"); found {
				w.applyOverrides(overrides, style{})
				line = rest
				continue
			}
		case format == SRT && strings.HasPrefix(line, `\N`):
			w.write("\n")
			line = line[2:]
			continue
		}
		w.write(line[:1])
		line = line[1:]
	}
}

// applyTag reports whether tag is one. SRT escapes nothing, so there "<sighs>" is text.
func (w *cueWriter) applyTag(tag string, format Format) bool {
	name, closing := strings.CutPrefix(strings.ToLower(tag), "/")
	if end := strings.IndexAny(name, " \t./"); end >= 0 {
		name = name[:end]
	}
	switch name {
	case "i", "b", "u":
		w.set(name, !closing)
	case "em":
		w.set("i", !closing)
	case "strong":
		w.set("b", !closing)
	case "br":
		w.write("\n")
	case "rt", "ruby":
		w.hidden = name == "rt" && !closing
	case "font", "span", "s", "c", "v", "lang":
	default:
		_, isTime := parseClock(tag, 3)
		return isTime || format == VTT && name != ""
	}
	return true
}
