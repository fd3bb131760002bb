package document

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/charset"
)

// IsSoftHyphen reports whether r only marks where a word may be, or was, broken at the end of a line.
func IsSoftHyphen(r rune) bool { return r == '\u00AD' || r == '\uFFFE' || r == '\x02' }

// tidy leaves valid text whose only control characters are tabs and line feeds, with no more than one empty line in a row.
func tidy(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case IsSoftHyphen(r), r == '\uFEFF', r == unicode.ReplacementChar:
			return -1
		case r == '\r', r == '\v', r == '\u0085', r == '\u2028', r == '\u2029':
			return '\n'
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return ' '
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	var tidied strings.Builder
	gap := false
	for line := range strings.SplitSeq(text, "\n") {
		if line = strings.TrimRightFunc(line, unicode.IsSpace); line != "" || !gap {
			tidied.WriteString(line + "\n")
		}
		gap = line == ""
	}
	return strings.TrimSpace(tidied.String())
}

// inked counts the characters that are not space.
func inked(text string) (count int) {
	for _, r := range text {
		if !unicode.IsSpace(r) {
			count++
		}
	}
	return count
}

// Shorten returns at most limit characters of text, and how many that is.
func Shorten(text string, limit int) (_ string, count int) {
	for at := range text {
		if count >= limit {
			return text[:at], count
		}
		count++
	}
	return text, count
}

// errFull ends the reading of a document that has reached a limit.
var errFull = errors.New("no more text is kept")

// pager gathers flowing text into pages.
type pager struct {
	pages []Page
	open  []byte
	// characters counts those of the pages, and written every byte that it has been given.
	characters, written int
	full                bool
}

const (
	// longPage is the size in bytes past which a page ends at the next line, and twice which anywhere.
	longPage = 6000
	// maxWritten ends a file that is nearly all white space.
	maxWritten = 16 * MaxCharacters
)

func (p *pager) write(text string) {
	p.written += len(text)
	for _, r := range text {
		if p.full {
			return
		}
		if r == '\f' || (len(p.open) > longPage && r == '\n') || (len(p.open) > 2*longPage && r == ' ') {
			p.turn()
		} else if p.open = append(p.open, string(r)...); len(p.open) > 3*longPage {
			p.turn()
		}
	}
	p.full = p.full || p.written > maxWritten
}

// separate ends what has been written with a mark, in place of any white space that it ends with.
func (p *pager) separate(mark string) {
	p.open = bytes.TrimRight(p.open, " \t\n")
	p.write(mark)
}

// turn ends the page, unless it is empty.
func (p *pager) turn() {
	whole := tidy(string(p.open))
	text, count := Shorten(whole, MaxCharacters-p.characters)
	if p.full = p.full || text != whole || len(p.pages) >= MaxPages; text != "" && len(p.pages) < MaxPages {
		p.pages, p.characters = append(p.pages, Page{Text: strings.TrimSpace(text)}), p.characters+count
	}
	p.open = p.open[:0]
}

func (p *pager) contents() Contents {
	if p.turn(); len(p.pages) == 0 {
		p.pages = []Page{{}}
	}
	return Contents{Pages: p.pages, Truncated: p.full}
}

// readPlain reads text in any encoding.
func readPlain(file io.ReaderAt, size int64) (Contents, error) {
	const enough = utf8.UTFMax*MaxCharacters + 4096
	head, err := format.ReadDocument(file, min(size, enough))
	if err != nil {
		return Contents{}, err
	}
	// Half a character at the end would make UTF-8 look like something else.
	for cut := 1; size > enough && cut < utf8.UTFMax && cut < len(head); cut++ {
		if utf8.Valid(head[:len(head)-cut]) {
			head = head[:len(head)-cut]
			break
		}
	}
	text, controls := strings.TrimRight(charset.Decode(head), "\x00\x1a"), 0
	for _, r := range text {
		if r < ' ' && !unicode.IsSpace(r) {
			controls++
		}
	}
	if controls > 2+len(text)/50 {
		return Contents{}, format.ErrUnknownFormat
	}
	var p pager
	p.write(text)
	p.full = p.full || size > enough
	return p.contents(), nil
}
