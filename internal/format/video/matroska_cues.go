package video

import (
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

const (
	idCues               = 0x1c53bb6b
	idCuePoint           = 0xbb
	idCueTime            = 0xb3
	idCueTrackPositions  = 0xb7
	idCueTrack           = 0xf7
	idCueClusterPosition = 0xf1
	idTrackNumber        = 0xd7
)

// cue is a key frame of the video, and where in the segment its cluster lies.
type cue struct {
	second  float64
	cluster uint64
}

func (m *matroska) videoCues() (cues []cue) {
	first := slices.IndexFunc(m.Facts.Streams, func(s format.Stream) bool { return s.Kind == format.VideoStream })
	if first < 0 {
		return nil
	}
	track := m.number(m.child(m.entries[m.Facts.Streams[first].Index], idTrackNumber))
	index := m.cues
	if id, body, ok := m.element(m.cuesFrom); ok && id == idCues {
		index = body
	}
	for id, point := range m.children(index) {
		if id != idCuePoint {
			continue
		}
		second := float64(m.number(m.child(point, idCueTime))) * m.tickSeconds
		for id, position := range m.children(point) {
			if id == idCueTrackPositions && m.number(m.child(position, idCueTrack)) == track {
				cues = append(cues, cue{second, m.number(m.child(position, idCueClusterPosition))})
			}
		}
	}
	return cues
}

// clustersFrom returns the rest of the segment from a cluster that begins no later than second.
func (m *matroska) clustersFrom(second float64) av.Span {
	rest := m.segment
	for _, cue := range m.videoCues() {
		if cue.second < second && cue.cluster < uint64(m.segment.Len()) {
			rest = m.segment.From(int64(cue.cluster))
		}
	}
	return rest
}
