package mediafile

import (
	"context"
	"errors"
	"os"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
)

// ErrDolbyVisionOnly is for profile 5, whose colours come out green and purple
// from anything but a Dolby Vision decoder.
var ErrDolbyVisionOnly = errors.New("its colours can be read only by a Dolby Vision screen")

// ToStandardRange returns the ffmpeg filters that turn a video stream's picture
// into an ordinary one, ending in a comma, or nothing if it is ordinary already.
func ToStandardRange(picture format.Stream) (filters string, err error) {
	// A container may state what the frames themselves do not.
	const tagged = "setparams=color_primaries=bt2020:colorspace=bt2020nc:color_trc="
	switch {
	case picture.DolbyVisionOnly():
		return "", ErrDolbyVisionOnly
	case picture.HDR == "":
		return "", nil
	case picture.HDR == "hdr10":
		filters = tagged + "smpte2084,"
	case picture.HDR == "hlg":
		filters = tagged + "arib-std-b67,"
	}
	return filters + "zscale=t=linear:npl=100,format=gbrpf32le,zscale=p=bt709,tonemap=hable:desat=0," +
		"zscale=t=bt709:m=bt709:r=tv,format=yuv420p,", nil
}

// Frame returns a JPEG of a key frame near the given second, in ordinary colours.
func Frame(ctx context.Context, file *os.File, streams []format.Stream, second float64, maxWidth int) ([]byte, error) {
	picture, _ := format.FirstStream(streams, format.VideoStream)
	filters, err := ToStandardRange(picture)
	if err != nil {
		return nil, err
	}
	return ffmpeg.Frame(ctx, file, second, maxWidth, filters)
}
