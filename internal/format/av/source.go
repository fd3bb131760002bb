package av

import (
	"bytes"
	"io"

	"github.com/alcove-library/alcove/internal/format"
)

const (
	// windowBytes is the least that one read fetches: a page, which holds most tags whole.
	windowBytes = 4096
	// maxSteps and maxFetchedBytes end the reading of a file whose parts are
	// countless, or point at each other.
	maxSteps        = 2_000_000
	maxFetchedBytes = 4 * format.MaxDocumentBytes
)

// Span is a range of offsets, End excluded.
type Span struct{ Start, End int64 }

// Len is never negative.
func (s Span) Len() int64 { return max(s.End-s.Start, 0) }

// From drops the first n bytes.
func (s Span) From(n int64) Span { return Span{s.Start + n, s.End} }

// Source serves small pieces of a file from a window, so that neighbouring
// pieces cost one read. After a failure it serves nothing, which parsers take
// for the end of the file; the failure is reported when the parser returns.
type Source struct {
	Size int64

	r           io.ReaderAt
	buffer      []byte
	window      []byte
	windowStart int64
	budget      *budget
}

// budget is shared by a Source and its views.
type budget struct {
	steps   int
	fetched int64
	err     error
}

// Bytes returns n bytes at offset, or fewer at the end of the file. They are
// valid until the next call on s.
func (s *Source) Bytes(offset, n int64) []byte {
	if s.budget.steps++; s.budget.steps > maxSteps {
		s.Fail(format.OverLimit("its headers have more than %d parts", maxSteps))
	}
	if s.budget.err != nil || offset < 0 || offset >= s.Size || n <= 0 {
		return nil
	}
	n = min(n, s.Size-offset)
	if at := offset - s.windowStart; at < 0 || at+n > int64(len(s.window)) {
		s.fetch(offset, n)
	}
	rest := s.window[offset-s.windowStart:]
	n = min(n, int64(len(rest)))
	return rest[:n:n]
}

func (s *Source) fetch(offset, n int64) {
	s.window, s.windowStart = nil, offset
	n = min(max(n, windowBytes), s.Size-offset)
	if !s.Admit(n) {
		return
	}
	if n > int64(len(s.buffer)) {
		s.buffer = make([]byte, n)
	}
	s.window = s.buffer[:s.ReadInto(s.buffer[:n], offset)]
}

// ReadInto fills p from offset, reading nothing more, and returns how much it got.
func (s *Source) ReadInto(p []byte, offset int64) int {
	if s.budget.err != nil || offset < 0 || offset >= s.Size {
		return 0
	}
	if at := offset - s.windowStart; at >= 0 && at+int64(len(p)) <= int64(len(s.window)) {
		return copy(p, s.window[at:])
	}
	n, err := s.r.ReadAt(p[:min(int64(len(p)), s.Size-offset)], offset)
	if err != nil && err != io.EOF {
		s.Fail(err)
	}
	return n
}

// Admit charges n bytes that are about to be held in memory, and fails the
// reading if they are over a limit.
func (s *Source) Admit(n int64) bool {
	if s.budget.fetched += n; n > format.MaxDocumentBytes || s.budget.fetched > maxFetchedBytes {
		s.Fail(ErrTagTooLarge())
	}
	return s.budget.err == nil
}

// ErrTagTooLarge names the limit on a tag block.
func ErrTagTooLarge() error {
	return format.OverLimit("a tag block is larger than %d MB", format.MaxDocumentBytes>>20)
}

// Fail ends the reading with err, unless it has failed already.
func (s *Source) Fail(err error) {
	if s.budget.err == nil {
		s.budget.err = err
	}
}

// All returns the bytes of span, as Bytes does.
func (s *Source) All(span Span) []byte { return s.Bytes(span.Start, span.Len()) }

// Head returns at most the first n bytes of span, as Bytes does.
func (s *Source) Head(span Span, n int64) Fields { return s.Bytes(span.Start, min(n, span.Len())) }

// Has reports whether the bytes at offset are mark.
func (s *Source) Has(offset int64, mark string) bool {
	return string(s.Bytes(offset, int64(len(mark)))) == mark
}

// View returns a Source for bytes derived from s, under the same limits.
func (s *Source) View(r io.ReaderAt, size int64) *Source {
	return &Source{Size: size, r: r, budget: s.budget}
}

// ViewOf is View for bytes in memory.
func (s *Source) ViewOf(b []byte) *Source {
	return &Source{Size: int64(len(b)), window: b, budget: s.budget}
}

// BeforeNUL returns b up to its first zero byte.
func BeforeNUL(b []byte) []byte {
	before, _, _ := bytes.Cut(b, []byte{0})
	return before
}
