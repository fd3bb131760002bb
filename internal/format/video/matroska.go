package video

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

// Element ids, named as in RFC 9559.
const (
	idDocType        = 0x4282
	idSegment        = 0x18538067
	idSeekHead       = 0x114d9b74
	idSeekID         = 0x53ab
	idSeekPosition   = 0x53ac
	idInfo           = 0x1549a966
	idTimestampScale = 0x2ad7b1
	idDuration       = 0x4489
	idDateUTC        = 0x4461
	idTitle          = 0x7ba9
	idTracks         = 0x1654ae6b
	idCluster        = 0x1f43b675
	idTimestamp      = 0xe7
	idSimpleBlock    = 0xa3
	idBlockGroup     = 0xa0
	idBlock          = 0xa1
	idChapters       = 0x1043a770
	idTags           = 0x1254c367
	idAttachments    = 0x1941a469
	idFileName       = 0x466e
	idFileMediaType  = 0x4660
	idFileData       = 0x465c
)

const nanosecondsPerSecond = 1_000_000_000

type matroska struct {
	*av.File
	ebml
	segment av.Span
	// visited holds the starts of the sections read, as seek heads may name one twice, or each other.
	visited     []int64
	tickSeconds float64
	title       string
	// entries holds each track's description, by the index of its stream.
	entries []av.Span
	// cues is the index if it comes before the clusters, and cuesFrom is where a seek head puts it.
	cues, cuesFrom av.Span
}

func newMatroska(f *av.File) *matroska {
	return &matroska{File: f, ebml: ebml{&f.Source}, tickSeconds: 0.001}
}

func (m *matroska) parse() error {
	if err := m.readSections(); err != nil {
		return err
	}
	m.Tags.NextBlock()
	m.Tags.Overrule()
	m.Tags.Add(av.Title, m.title)
	if m.Facts.DurationSeconds == 0 {
		m.Facts.DurationSeconds = m.lastBlockSeconds()
	}
	return nil
}

// readSections reads all that describes the file, and none of its clusters.
func (m *matroska) readSections() error {
	f := m.File
	whole := av.Span{End: f.Size}
	_, header, _ := m.element(whole)
	switch docType := m.name(m.child(header, idDocType)); {
	case docType == "webm":
		f.Facts.Container = "webm"
	case docType == "matroska" || docType == "" || header.End == f.Size:
		f.Facts.Container = "mkv"
	default:
		return format.ErrUnknownFormat
	}
	m.segment = m.child(whole, idSegment)
	// Sections before the first cluster are read as they come; those after it are found by seeking.
	var seekHeads []av.Span
	for id, body := range m.children(m.segment) {
		if id == idCluster {
			break
		}
		if id == idCues {
			m.cues = body
		}
		if id == idSeekHead && len(seekHeads) < maxSections {
			seekHeads = append(seekHeads, body)
		} else {
			m.readSection(id, body)
		}
	}
	for _, body := range seekHeads {
		m.readSection(idSeekHead, body)
	}
	if len(f.Facts.Streams) == 0 {
		return format.Damaged("its Matroska header is cut short or lists no audio or video")
	}
	return nil
}

const maxSections = 64

func (m *matroska) readSection(id uint64, body av.Span) {
	if !isSection(id) || len(m.visited) >= maxSections || slices.Contains(m.visited, body.Start) {
		return
	}
	m.visited = append(m.visited, body.Start)
	switch id {
	case idSeekHead:
		m.followSeeks(body)
	case idInfo:
		m.readInfo(body)
	case idTracks:
		m.readTracks(body)
	case idChapters:
		m.readChapters(body)
	case idTags:
		m.readTags(body)
	case idAttachments:
		m.readAttachments(body)
	}
}

func isSection(id uint64) bool {
	return id == idSeekHead || id == idInfo || id == idTracks || id == idChapters || id == idTags || id == idAttachments
}

func (m *matroska) followSeeks(seekHead av.Span) {
	for _, seek := range m.children(seekHead) {
		wanted, position := m.number(m.child(seek, idSeekID)), m.number(m.child(seek, idSeekPosition))
		if wanted == idCues && position < uint64(m.segment.Len()) {
			m.cuesFrom = m.segment.From(int64(position))
		}
		if !isSection(wanted) || position >= uint64(m.segment.Len()) {
			continue
		}
		if id, body, ok := m.element(m.segment.From(int64(position))); ok && id == wanted {
			m.readSection(id, body)
		}
	}
}

func (m *matroska) readInfo(info av.Span) {
	var ticks float64
	for id, body := range m.children(info) {
		switch id {
		case idTimestampScale:
			m.tickSeconds = av.Seconds(m.number(body), nanosecondsPerSecond)
		case idDuration:
			ticks = m.float(body)
		case idTitle:
			m.title = m.name(body)
		case idDateUTC:
			if since := time.Duration(m.number(body)); since != 0 {
				m.Recording.Created = time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC).Add(since)
			}
		}
	}
	m.Facts.DurationSeconds = ticks * m.tickSeconds
}

// readAttachments ranks pictures by Matroska's names: cover, then cover_land and small_cover.
func (m *matroska) readAttachments(attachments av.Span) {
	for _, attached := range m.children(attachments) {
		var name, mediaType string
		var data av.Span
		for id, body := range m.children(attached) {
			switch id {
			case idFileName:
				name = strings.ToLower(m.name(body))
			case idFileMediaType:
				mediaType = m.name(body)
			case idFileData:
				data = body
			}
		}
		rank := av.OtherPicture
		if strings.HasPrefix(name, "cover.") || strings.HasPrefix(name, "poster.") {
			rank = av.FrontCover
		} else if strings.Contains(name, "cover") {
			rank = av.UnlabelledPicture
		}
		if strings.HasPrefix(mediaType, "image/") {
			m.OfferPictureAt(rank, &m.Source, data)
		}
	}
}

// lastBlockSeconds measures a recording that was never finished, and so states no length.
func (m *matroska) lastBlockSeconds() float64 {
	for _, reach := range [...]int64{64 << 10, 1 << 20, 8 << 20} {
		start := max(m.Size-reach, 0)
		tail := m.ViewOf(m.Bytes(start, reach))
		for b := tail.Bytes(0, reach); ; {
			at := bytes.LastIndex(b, []byte("\x1f\x43\xb6\x75"))
			if at < 0 {
				break
			}
			if ticks, ok := (ebml{tail}).lastBlockTicks(av.Span{Start: int64(at), End: tail.Size}); ok {
				return float64(ticks) * m.tickSeconds
			}
			b = b[:at]
		}
		if start == 0 {
			break
		}
	}
	return 0
}

func (e ebml) lastBlockTicks(span av.Span) (ticks int64, ok bool) {
	const checksum = 0xbf
	_, cluster, _ := e.element(span)
	var latest int64
	for id, body := range e.children(cluster) {
		switch {
		case id == idTimestamp:
			ticks, ok = int64(e.number(body)), true
		case !ok && id != checksum:
			return 0, false
		case id == idSimpleBlock || id == idBlockGroup:
			if id == idBlockGroup {
				body = e.child(body, idBlock)
			}
			header := e.source.Head(body, 3)
			latest = max(latest, int64(int16(header.Skip(1).BE(2))))
		}
	}
	return ticks + latest, ok
}
