package video

import (
	"iter"
	"math"
	"math/bits"

	"github.com/alcove-library/alcove/internal/format/av"
)

const ebmlMagic = "\x1a\x45\xdf\xa3"

// ebml reads the nested elements of which a Matroska file is made.
type ebml struct{ source *av.Source }

// element reads the header at the start of span. An element that claims more
// than span has left, or whose length is unknown, takes the rest of it.
func (e ebml) element(span av.Span) (id uint64, body av.Span, ok bool) {
	header := e.source.Head(span, 12)
	if len(header) < 2 {
		return 0, body, false
	}
	idBytes := bits.LeadingZeros8(header[0]) + 1
	if id = header.BE(idBytes); idBytes > 4 || len(header) == 0 {
		return 0, body, false
	}
	lengthBytes := bits.LeadingZeros8(header[0]) + 1
	if lengthBytes > 8 || lengthBytes > len(header) {
		return 0, body, false
	}
	body = span.From(int64(idBytes + lengthBytes))
	unknown := uint64(1)<<(7*lengthBytes) - 1
	if length := header.BE(lengthBytes) & unknown; length != unknown && length < uint64(body.Len()) {
		body.End = body.Start + int64(length)
	}
	return id, body, true
}

func (e ebml) children(span av.Span) iter.Seq2[uint64, av.Span] {
	return func(yield func(uint64, av.Span) bool) {
		for rest := span; ; {
			id, body, ok := e.element(rest)
			if !ok || !yield(id, body) {
				return
			}
			rest.Start = body.End
		}
	}
}

// child returns the first element of span with the wanted id, or an empty span.
func (e ebml) child(span av.Span, wanted uint64) av.Span {
	for id, body := range e.children(span) {
		if id == wanted {
			return body
		}
	}
	return av.Span{}
}

func (e ebml) number(body av.Span) uint64 {
	fields := e.source.Head(body, 8)
	return fields.BE(len(fields))
}

func (e ebml) flag(body av.Span) bool { return e.number(body) != 0 }

func (e ebml) float(body av.Span) float64 {
	if body.Len() == 4 {
		return float64(math.Float32frombits(uint32(e.number(body))))
	}
	return math.Float64frombits(e.number(body))
}

// name reads a short string, which zeros may pad.
func (e ebml) name(body av.Span) string { return av.Text(e.source.Head(body, 1024)) }
