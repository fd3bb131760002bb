package video

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"fmt"
	"io"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

const (
	idBlockDuration       = 0x9b
	idContentCompression  = 0x5034
	idContentCompAlgo     = 0x4254
	idContentCompSettings = 0x4255

	maxLineBytes = 64 << 10
	// untimedLineSeconds is how long a line shows that does not say.
	untimedLineSeconds = 3
	// interleaveSeconds is how far from its place among the frames a line may be stored.
	interleaveSeconds = 2
)

// script gathers the lines of one subtitle track as the file that they came from.
type script struct {
	*matroska
	track       uint64
	compression av.Span
	compressed  bool
	isASS       bool
	from, to    float64
	lines       bytes.Buffer
}

func (m *matroska) subtitles(stream int, from, to float64) []byte {
	if stream < 0 || stream >= len(m.entries) {
		return nil
	}
	entry := m.entries[stream]
	s := script{matroska: m, track: m.number(m.child(entry, idTrackNumber)), from: from, to: to}
	s.isASS = matroskaCodec(m.name(m.child(entry, idCodecID))) == "ass"
	s.compression = m.child(m.child(m.child(entry, idContentEncodings), idContentEncoding), idContentCompression)
	s.compressed = s.compression.End > 0 // an empty element means zlib
	for id, cluster := range m.children(m.clustersFrom(from - interleaveSeconds)) {
		if id == idCluster && !s.readCluster(cluster) {
			break
		}
	}
	if !s.isASS || s.lines.Len() == 0 {
		return s.lines.Bytes()
	}
	const columns = "\n[Events]\nFormat: Start, End, ReadOrder, Layer, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
	styles := av.BeforeNUL(m.All(m.child(entry, idCodecPrivate)))
	return slices.Concat([]byte("[Script Info]\n"), bytes.ToValidUTF8(styles, nil), []byte(columns), s.lines.Bytes())
}

// readCluster reports whether later clusters may still hold wanted lines.
func (s *script) readCluster(cluster av.Span) bool {
	// A block's time is within this many ticks of its cluster's.
	const reach = math.MaxInt16
	ticks := float64(s.number(s.child(cluster, idTimestamp)))
	if ticks*s.tickSeconds > s.to+interleaveSeconds {
		return false
	}
	if (ticks+reach)*s.tickSeconds < s.from {
		return true
	}
	for id, body := range s.children(cluster) {
		switch id {
		case idSimpleBlock:
			s.readBlock(body, av.Span{}, ticks)
		case idBlockGroup:
			s.readBlock(s.child(body, idBlock), body, ticks)
		}
	}
	return true
}

func (s *script) readBlock(block, group av.Span, clusterTicks float64) {
	header := s.Head(block, 11)
	if len(header) < 4 || header[0] == 0 {
		return
	}
	width := bits.LeadingZeros8(header[0]) + 1
	track := header.BE(width) & (1<<(7*width) - 1)
	start := (clusterTicks + float64(int16(header.BE(2)))) * s.tickSeconds
	if track != s.track || start < s.from || start >= s.to {
		return
	}
	end := start + cmp.Or(float64(s.number(s.child(group, idBlockDuration)))*s.tickSeconds, untimedLineSeconds)
	text := strings.FieldsFunc(s.unpack(block.From(int64(width)+3)), func(r rune) bool { return r == '\n' || r == '\r' })
	before := s.lines.Len()
	if s.isASS {
		fmt.Fprintf(&s.lines, "Dialogue: %s,%s,%s\n", clock(start), clock(end), strings.Join(text, `\N`))
	} else {
		fmt.Fprintf(&s.lines, "1\n%s --> %s\n%s\n\n", clock(start), clock(end), strings.Join(text, "\n"))
	}
	if s.Admit(int64(s.lines.Len() - before)); s.lines.Len() > format.MaxDocumentBytes {
		s.Fail(format.OverLimit("its subtitles hold more than %d MB of text", format.MaxDocumentBytes>>20))
	}
}

func (s *script) unpack(payload av.Span) string {
	const strippedHeader = 3
	text := slices.Clone(s.Head(payload, maxLineBytes))
	switch {
	case !s.compressed:
	case s.number(s.child(s.compression, idContentCompAlgo)) == strippedHeader:
		text = slices.Concat(s.Head(s.child(s.compression, idContentCompSettings), 256), text)
	default:
		inflater, err := zlib.NewReader(bytes.NewReader(text))
		if err != nil {
			return ""
		}
		text, _ = io.ReadAll(io.LimitReader(inflater, maxLineBytes)) // a damaged line keeps what came before the damage
	}
	return strings.ToValidUTF8(string(av.BeforeNUL(text)), "\uFFFD")
}

func clock(second float64) string {
	ms := int64(math.Round(second * 1000))
	return fmt.Sprintf("%02d:%02d:%02d.%03d", ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000)
}
