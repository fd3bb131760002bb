package render

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/format/raster/smalljpeg"
)

// What is decoded within this process is held whole. vips, which streams, takes anything larger.
const (
	maxHeldBytes  = 256 << 20
	maxHeldPixels = 64_000_000
)

func (j *job) isJPEG() bool { return j.facts.Container == "jpg" || j.facts.Preview.Length > 0 }

func (j *job) profile() []byte { return photo.ColourProfile(j.stored.In(j.file), j.stored.Length) }

// inPrintersInks reports a CMYK profile, without which Go's decoder gives garish colours.
func (j *job) inPrintersInks() bool {
	const spaceAt = 16
	profile := j.profile()
	return len(profile) > spaceAt && bytes.HasPrefix(profile[spaceAt:], []byte("CMYK"))
}

func (j *job) scaledJPEG(context.Context) (decoded, error) {
	if !j.isJPEG() || j.stored.Length > maxHeldBytes {
		return decoded{}, errUnsuited
	}
	pixels, err := smalljpeg.Decode(j.stored.In(j.file), j.stored.Length, j.longEdge)
	if errors.Is(err, smalljpeg.ErrUnsuited) {
		return decoded{}, errUnsuited
	}
	return decoded{pixels, j.facts.Orientation, j.profile()}, err
}

// whole decodes every pixel, with Go's own decoders.
func (j *job) whole(context.Context) (decoded, error) {
	if j.stored.Length > maxHeldBytes {
		return decoded{}, errUnsuited
	}
	encoded := make([]byte, j.stored.Length, j.stored.Length+2)
	if _, err := io.ReadFull(j.stored.In(j.file), encoded); err != nil {
		return decoded{}, err
	}
	if j.isJPEG() {
		encoded = append(encoded, "\xff\xd9"...) // some cameras leave out the last marker
	}
	const flagsAt, animated = 20, 2
	if j.facts.Container == "webp" && string(encoded[12:16]) == "VP8X" && encoded[flagsAt]&animated != 0 {
		return decoded{}, errUnsuited
	}
	found := decoded{orientation: j.facts.Orientation, profile: j.profile()}
	count, err := raster.CountPixels(encoded)
	if err == nil && count > maxHeldPixels {
		return decoded{}, errUnsuited
	}
	if err == nil {
		found.pixels, err = raster.Decode(encoded)
	}
	if errors.Is(err, format.ErrDamaged) && strings.Contains(err.Error(), "unsupported") {
		return decoded{}, errUnsuited
	}
	return found, err
}
