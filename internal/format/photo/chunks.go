package photo

import (
	"bytes"
	"compress/zlib"
	"encoding/hex"
	"io"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

const pngMagic = "\x89PNG\r\n\x1a\n"

func (r *reader) readPNG() {
	// Metadata may follow the pixels, which come in thousands of chunks. It is looked for from the end instead.
	const tailBytes = 64 << 10
	r.facts.Container = "png"
	pixels := r.readPNGChunks(int64(len(pngMagic)))
	if pixels == 0 || !r.exif.original.IsZero() {
		return
	}
	tail := av.Span{Start: max(pixels, r.Size-tailBytes), End: r.Size}
	bytesOfTail, first := r.All(tail), -1
	for _, name := range []string{"eXIf", "iTXtXML:", "zTXtRaw ", "tEXtRaw ", "tEXtCreation "} {
		if at := bytes.Index(bytesOfTail, []byte(name)); at >= 4 && (first < 0 || at < first) {
			first = at
		}
	}
	if first >= 0 {
		r.readPNGChunks(tail.Start + int64(first) - 4)
	}
}

// readPNGChunks reads as far as the pixels, and returns their offset; zero if it meets none.
func (r *reader) readPNGChunks(offset int64) int64 {
	for {
		header := av.Fields(r.Bytes(offset, 8))
		body := av.Span{Start: offset + 8, End: offset + 8 + int64(header.BE(4))}
		name := string(header)
		switch {
		case name == "IDAT":
			return offset
		case len(name) < 4 || body.End > r.Size:
			return 0
		case name == "IHDR":
			fields := r.Head(body, 8)
			r.facts.Width, r.facts.Height = int(fields.BE(4)), int(fields.BE(4))
		case name == "eXIf":
			r.readEXIF(body)
		case name == "iCCP": // laid out as packed text is
			r.addToProfile(func() []byte { return r.pngText("zTXt", body.From(int64(len(av.BeforeNUL(r.Head(body, 80))))+1)) })
		case name == "tEXt" || name == "zTXt" || name == "iTXt":
			r.readPNGText(name, body)
		}
		offset = body.End + 4
	}
}

func (r *reader) readPNGText(chunk string, body av.Span) {
	keyword := string(av.BeforeNUL(r.Head(body, 80)))
	text := func() []byte { return r.pngText(chunk, body.From(int64(len(keyword))+1)) }
	switch keyword {
	case "XML:com.adobe.xmp":
		r.xmp.read(text())
	case "Creation Time":
		written := string(text())
		if t, err := time.Parse(time.RFC1123Z, written); err == nil {
			written = t.Format(time.RFC3339)
		}
		r.xmp.created = r.xmp.created.or(parseMoment(written, FromCamera))
	case "Raw profile type exif", "Raw profile type APP1":
		// ImageMagick's form: a name, a length, and lines of hexadecimal.
		if _, rest, found := strings.Cut(strings.TrimSpace(string(text())), "\n"); found {
			_, lines, _ := strings.Cut(rest, "\n")
			block, _ := hex.DecodeString(strings.ReplaceAll(lines, "\n", "")) // what precedes a fault is still of use
			r.exif.read(r.ViewOf(block), av.Span{End: int64(len(block))})
		}
	}
}

func (r *reader) pngText(chunk string, span av.Span) []byte {
	fields := av.Fields(r.All(span))
	packed := chunk == "zTXt"
	switch chunk {
	case "zTXt":
		fields.Skip(1)
	case "iTXt":
		packed = fields.BE(2)>>8 != 0
		for range 2 { // a language, and the keyword in it
			fields.Skip(len(av.BeforeNUL(fields)) + 1)
		}
	}
	if !packed {
		return fields
	}
	unpacker, err := zlib.NewReader(bytes.NewReader(fields))
	if err != nil {
		return nil
	}
	text, _ := io.ReadAll(io.LimitReader(unpacker, format.MaxDocumentBytes+1)) // what precedes a fault is still of use
	if !r.Admit(int64(len(text))) {
		return nil
	}
	return text
}

func (r *reader) readWebP() {
	const hasMetadata = 0b101100
	f := &r.facts
	f.Container = "webp"
	for offset := int64(12); offset+8 <= r.Size; {
		fields := av.Fields(r.Bytes(offset, 18))
		name, length := string(fields.Take(4)), int64(fields.LE(4))
		body := av.Span{Start: offset + 8, End: min(offset+8+length, r.Size)}
		switch {
		case name == "VP8X":
			flags := fields.LE(4)
			if f.Width, f.Height = int(fields.LE(3))+1, int(fields.LE(3))+1; flags&hasMetadata == 0 {
				return
			}
		case name == "VP8 " && f.Width == 0:
			f.Width, f.Height = int(fields.Skip(6).LE(2)&0x3fff), int(fields.LE(2)&0x3fff)
		case name == "VP8L" && f.Width == 0:
			size := fields.Skip(1).LE(4)
			f.Width, f.Height = int(size&0x3fff)+1, int(size>>14&0x3fff)+1
		case name == "ICCP":
			r.addToProfile(func() []byte { return r.All(body) })
		case name == "EXIF":
			r.readEXIF(body)
		case name == "XMP ":
			r.xmp.read(r.All(body))
		}
		offset = body.End + length%2
	}
}

func (r *reader) readGIF() {
	fields := av.Fields(r.Bytes(6, 4))
	r.facts.Container, r.facts.Width, r.facts.Height = "gif", int(fields.LE(2)), int(fields.LE(2))
}
