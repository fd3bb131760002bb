package subtitle

import (
	"strconv"
	"strings"
)

// A script is what the lines of an ASS or SSA file have defined so far.
type script struct {
	// columns gives the place of each field in the lines of the current section.
	columns map[string]int
	count   int
	styles  map[string]namedStyle
}

type namedStyle struct {
	style
	top bool
}

const maxColumns, maxStyles = 64, 10_000

func (c *collector) readEvents(text string) {
	s := script{styles: map[string]namedStyle{}}
	var writer cueWriter
	number := 0
	for line := range strings.Lines(text) {
		number++
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		switch strings.ToLower(strings.TrimSpace(key)) {
		case "[events]":
			s.setColumns("layer,start,end,style,name,marginl,marginr,marginv,effect,text")
		case "format":
			s.setColumns(value)
		case "style":
			s.addStyle(s.split(value), c.Format)
		case "dialogue":
			if cue, ok := s.dialogue(s.split(value), &writer); ok {
				c.addShown(cue)
			} else {
				c.broken(number)
			}
		}
		if c.full() {
			return
		}
	}
}

func (s *script) setColumns(list string) {
	names := strings.SplitN(strings.ToLower(list), ",", maxColumns)
	s.columns, s.count = map[string]int{}, len(names)
	for i, name := range names {
		s.columns[strings.TrimSpace(name)] = i
	}
}

// A row gives the fields of a line by the names of their columns.
type row func(column string) string

// split leaves the commas in the last field, which is the text.
func (s *script) split(line string) row {
	values := strings.SplitN(line, ",", s.count)
	return func(column string) string {
		if i, known := s.columns[column]; known && i < len(values) {
			return strings.TrimSpace(values[i])
		}
		return ""
	}
}

func styleKey(name string) string { return strings.ToLower(strings.TrimPrefix(name, "*")) }

// addStyle passes over bold, which scripts set on all speech to suit a font.
func (s *script) addStyle(values row, format Format) {
	alignment, _ := strconv.Atoi(values("alignment"))
	italic := values("italic")
	if len(s.styles) < maxStyles {
		s.styles[styleKey(values("name"))] = namedStyle{style{italic == "1" || italic == "-1"}, alignsTop(alignment, format)}
	}
}

// alignsTop knows that ASS numbers positions as a keypad does, and SSA adds 4 for the top.
func alignsTop(alignment int, format Format) bool {
	if format == SSA {
		return alignment >= 5 && alignment <= 7
	}
	return alignment >= 7 && alignment <= 9
}

func (s *script) dialogue(values row, w *cueWriter) (Cue, bool) {
	start, startOK := parseClock(values("start"), 3)
	end, endOK := parseClock(values("end"), 3)
	base := s.styles[styleKey(values("style"))]
	w.wanted, w.top = base.style, base.top
	for text := values("text"); text != ""; {
		length := 2
		switch {
		case strings.HasPrefix(text, `\N`):
			w.write("\n")
		case strings.HasPrefix(text, `\n`), strings.HasPrefix(text, `\h`):
			w.write(" ")
		case strings.HasPrefix(text, `\{`), strings.HasPrefix(text, `\}`):
			w.write(text[1:2])
		default:
			length = w.writeUpToEscape(text, base.style)
		}
		text = text[length:]
	}
	cue := w.take()
	cue.Start, cue.End = start, end
	_, hasText := s.columns["text"]
	return cue, hasText && startOK && endOK && end >= start
}

// writeUpToEscape takes one block of overrides, or else one run of text, and returns its length.
func (w *cueWriter) writeUpToEscape(text string, base style) int {
	if text[0] == '{' {
		if overrides, rest, found := cutEnclosed(text, "{}"); found {
			w.applyOverrides(overrides, base)
			return len(text) - len(rest)
		}
	}
	length := strings.IndexAny(text[1:], `\{`) + 1
	if length == 0 {
		length = len(text)
	}
	w.write(text[:length])
	return length
}

// applyOverrides follows those of `\i1\pos(9,9)\an8` that WebVTT can express.
func (w *cueWriter) applyOverrides(overrides string, base style) {
	_, overrides, _ = strings.Cut(overrides, `\`)
	for override := range strings.SplitSeq(overrides, `\`) {
		override = strings.TrimSpace(override)
		name := strings.TrimRight(override, digits)
		value, _ := strconv.Atoi(override[len(name):])
		switch {
		case name == "p":
			w.hidden = value > 0
		case name == "an":
			w.top = alignsTop(value, ASS)
		case name == "a":
			w.top = alignsTop(value, SSA)
		case strings.HasPrefix(name, "r"):
			w.wanted = base
		default:
			// Bold may be given as a weight.
			w.set(name, value == 1 || value >= 600)
		}
	}
}
