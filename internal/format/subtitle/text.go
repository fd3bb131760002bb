package subtitle

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// styleTags are the letters by which both HTML and ASS name italics, bold and underlining.
const styleTags = "ibu"

// maxCueBytes is far more text than a screen can show.
const maxCueBytes = 16 << 10

type style [len(styleTags)]bool

// A cueWriter gathers the text of a cue, plain and styled at once. It closes up
// white space, and its tags are balanced whatever the file's were.
type cueWriter struct {
	plain, styled []byte
	// wanted is the style of what comes next; written is that of the open tags.
	wanted, written style
	gap             rune
	top             bool
	// hidden is set within a vector drawing or a ruby annotation.
	hidden bool
}

func (w *cueWriter) write(text string) {
	for _, r := range text {
		switch {
		case w.hidden || len(w.plain) > maxCueBytes:
			return
		case r == '\n':
			w.gap = r
		case unicode.IsSpace(r):
			if w.gap == 0 {
				w.gap = ' '
			}
		case !unicode.IsControl(r) && r != '\ufeff':
			w.writeVisible(r)
		}
	}
}

func (w *cueWriter) writeVisible(r rune) {
	if w.written != w.wanted {
		w.closeTags()
	}
	if w.gap != 0 && len(w.plain) > 0 {
		w.plain, w.styled = append(w.plain, byte(w.gap)), append(w.styled, byte(w.gap))
	}
	for i, wanted := range w.wanted {
		if wanted && !w.written[i] {
			w.styled = append(w.styled, '<', styleTags[i], '>')
		}
	}
	w.gap, w.written = 0, w.wanted
	w.plain, w.styled = utf8.AppendRune(w.plain, r), appendEscaped(w.styled, r)
}

func (w *cueWriter) closeTags() {
	for i := len(styleTags) - 1; i >= 0; i-- {
		if w.written[i] {
			w.styled = append(w.styled, '<', '/', styleTags[i], '>')
		}
	}
	w.written = style{}
}

func (w *cueWriter) set(tag string, on bool) {
	if i := strings.Index(styleTags, tag); i >= 0 && len(tag) == 1 {
		w.wanted[i] = on
	}
}

// take returns the cue so far, without times, and makes ready for the next.
func (w *cueWriter) take() Cue {
	w.closeTags()
	cue := Cue{Text: string(w.plain), Top: w.top}
	if bytes.IndexByte(w.styled, '<') >= 0 {
		cue.Styled = string(w.styled)
	}
	*w = cueWriter{plain: w.plain[:0], styled: w.styled[:0]}
	return cue
}

func appendEscaped(b []byte, r rune) []byte {
	switch r {
	case '&':
		return append(b, "&amp;"...)
	case '<':
		return append(b, "&lt;"...)
	case '>':
		return append(b, "&gt;"...)
	}
	return utf8.AppendRune(b, r)
}

// cutEnclosed splits text, which begins with an opening bracket, at the first closing one.
// It stops at another opening bracket, which keeps a line full of them linear.
func cutEnclosed(text, brackets string) (inside, rest string, found bool) {
	end := strings.IndexAny(text[1:], brackets) + 1
	if end == 0 || text[end] != brackets[1] {
		return "", text, false
	}
	return text[1:end], text[end+1:], true
}
