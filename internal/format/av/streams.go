package av

import (
	"strings"

	"github.com/alcove-library/alcove/internal/format"
)

// UnknownCodec is the Codec of a stream that the readers have no name for.
const UnknownCodec = "unknown"

// DolbyVision is the HDR of a stream that has a Dolby Vision profile.
const DolbyVision = "dolby_vision"

// HDROfTransfer names the kind of HDR that a transfer function of ITU-T H.273 implies.
func HDROfTransfer(transfer uint64) string {
	switch transfer {
	case 16:
		return "hdr10"
	case 18:
		return "hlg"
	}
	return ""
}

// ReadDolbyVision applies a Dolby Vision configuration record to stream.
func ReadDolbyVision(stream *format.Stream, record Fields) {
	if len(record) >= 4 {
		stream.HDR, stream.DolbyVisionProfile = DolbyVision, int(record[2]>>1)
	}
}

// namesCommentary finds the commentaries that carry no flag, which are most.
func namesCommentary(title string) bool {
	title = strings.ToLower(title)
	for _, word := range [...]string{"commentary", "commentaire", "kommentar", "comentario", "commento", "комментари"} {
		if strings.Contains(title, word) {
			return true
		}
	}
	return false
}
