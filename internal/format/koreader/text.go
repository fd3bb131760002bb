package koreader

import (
	"iter"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/format/cfi"
	"github.com/alcove-library/alcove/internal/format/markup"
)

const (
	whiteSpace = " \t\r\n"
	endOfText  = math.MaxInt
	// longestText is how many characters of markup the engine puts in one node.
	longestText   = 8192
	longestEntity = 34
	tabWidth      = 8
)

// text is the characters of a text node, as they are written in the book.
type text struct {
	raw                   string
	literal, preformatted bool
	// afterNewline is true where the newline that opens a pre element has been taken off.
	afterNewline bool
}

// cutLongText cuts after the last white space that fits in a node.
func cutLongText(raw string) (first, rest string) {
	count := 0
	for i, r := range raw {
		if count++; count == longestText {
			end := i + utf8.RuneLen(r)
			if r == utf8.RuneError {
				end = i
			}
			if space := strings.LastIndexAny(raw[:end], " \r\n"); space >= 0 {
				end = space + 1
			}
			return raw[:end], raw[end:]
		}
	}
	return raw, ""
}

func (t text) isBlank() bool { return strings.Trim(t.raw, whiteSpace) == "" }

// marks yields the offset of each mark. The engine counts code points, after it has made one space of each run of them.
func (t text) marks() iter.Seq[int] {
	return func(yield func(int) bool) {
		offset, lineStart, afterSpace := 0, 0, false
		if t.afterNewline {
			lineStart = -1
		}
		for rest := t.raw; rest != ""; {
			characters, length, kept := t.next(rest)
			isSpace := strings.IndexByte(whiteSpace, rest[0]) >= 0
			lost := 0
			if !kept {
				lost = min(offset, 1) // what the engine has lost goes with the character before it
			}
			switch {
			case !isSpace:
				for _, r := range characters {
					if cfi.IsMark(r) && !yield(offset-lost) {
						return
					}
					if kept {
						offset++
					}
				}
			case !t.preformatted && afterSpace, t.preformatted && strings.HasPrefix(rest, "\r\n"):
			case t.preformatted && rest[0] == '\t':
				offset += tabWidth - (offset-lineStart)%tabWidth
			default:
				if rest[0] != ' ' {
					lineStart = offset // to the engine, a newline is the first column of its line
				}
				offset++
			}
			rest, afterSpace = rest[length:], isSpace || afterSpace && !kept
		}
	}
}

// next reads one character or entity. The engine loses a bare ampersand, and the character after it, unless that is a letter.
func (t text) next(rest string) (characters string, length int, kept bool) {
	if _, length = utf8.DecodeRuneInString(rest); rest[0] != '&' || t.literal {
		return rest[:length], length, true
	}
	if end := strings.IndexAny(rest[1:min(len(rest), longestEntity)], ";&") + 2; rest[end-1] == ';' {
		if characters = markup.Unescape(rest[:end]); characters != rest[:end] {
			return characters, end, true
		}
	}
	after, length := utf8.DecodeRuneInString(rest[1:])
	if after|0x20 >= 'a' && after|0x20 <= 'z' {
		return "&", 1, true
	}
	return rest[:1+length], 1 + length, false
}

func (t text) marksBefore(offset int) (count int) {
	for at := range t.marks() {
		if at >= offset {
			break
		}
		count++
	}
	return count
}

// offsetOf returns the offset of the mark that has so many before it, or of the last.
func (t text) offsetOf(marks int) (offset int) {
	for offset = range t.marks() {
		if marks--; marks < 0 {
			break
		}
	}
	return offset
}
