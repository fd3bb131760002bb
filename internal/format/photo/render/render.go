// Package render draws a photo, or a frame of a home video, as an upright sRGB
// JPEG with no metadata.
//
// Every decoder hands over its pixels as they are stored, or says that it has
// turned them. They are turned here and nowhere else, so it happens once.
package render

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"os"

	"golang.org/x/sync/semaphore"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/platform/tools"
	"github.com/alcove-library/alcove/internal/platform/vips"
)

const (
	quality = 82
	// MaxLongEdge is the largest size that can be asked for.
	MaxLongEdge = 8192
	// pixelsAtOnce bounds the pictures that are worked on together. A larger one is worked on alone.
	pixelsAtOnce = 100_000_000
)

// Picture is a rendering.
type Picture struct {
	JPEG          []byte
	Width, Height int
	// Placeholder is a ThumbHash of at most 24 bytes.
	Placeholder []byte
}

// Renderer draws pictures within one bound on memory. It is safe for concurrent use.
type Renderer struct{ pixels *semaphore.Weighted }

// New returns a Renderer.
func New() *Renderer { return &Renderer{semaphore.NewWeighted(pixelsAtOnce)} }

// Render draws file with a longer side of longEdge pixels, or fewer if it has no
// more. It may move the file's position, so nobody else may read by that meanwhile.
//
// An error for which mediafile.FileAtFault holds will recur until the file changes.
// One that wraps tools.ErrMissing names the program that would help. Both are in
// words fit to show. Any other is the disk's or the machine's, and worth another try.
func (r *Renderer) Render(ctx context.Context, file *os.File, size int64, longEdge int) (Picture, error) {
	pixels, err := r.Pixels(ctx, file, size, longEdge)
	if err != nil {
		return Picture{}, err
	}
	return Encode(pixels)
}

// Encode makes a Picture of upright pixels.
func Encode(pixels *image.RGBA) (Picture, error) {
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, pixels, &jpeg.Options{Quality: quality}); err != nil {
		return Picture{}, err
	}
	return Picture{encoded.Bytes(), pixels.Rect.Dx(), pixels.Rect.Dy(), raster.Placeholder(pixels)}, nil
}

// Pixels is Render without the encoding.
func (r *Renderer) Pixels(ctx context.Context, file *os.File, size int64, longEdge int) (pixels *image.RGBA, err error) {
	if longEdge < 1 || longEdge > MaxLongEdge {
		return nil, fmt.Errorf("a picture is drawn with 1 to %d pixels along its longer side, not %d", MaxLongEdge, longEdge)
	}
	facts, err := photo.Read(file, size)
	if err != nil {
		return nil, err
	}
	weight := min(max(int64(facts.Width)*int64(facts.Height), size/2), pixelsAtOnce)
	if err := r.pixels.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	defer r.pixels.Release(weight)
	defer func() {
		if cause := recover(); cause != nil {
			pixels, err = nil, format.Damaged("its picture could not be decoded (%v)", cause)
		}
	}()

	j := &job{file: file, size: size, facts: facts, longEdge: longEdge, stored: photo.Section{Length: size}}
	if facts.Preview.Length > 0 {
		j.stored = facts.Preview
	}
	found, err := j.decode(ctx)
	if err != nil {
		return nil, err
	}
	pixels = raster.Shrink(found.pixels, longEdge)
	raster.ToSRGB(pixels, found.profile)
	return found.orientation.Apply(pixels), nil
}

type job struct {
	file     *os.File
	size     int64
	facts    photo.Facts
	longEdge int
	// stored is the whole file, or a RAW file's preview.
	stored photo.Section
}

// decoded is pixels, and what remains to be done to them.
type decoded struct {
	pixels      image.Image
	orientation raster.Orientation
	profile     []byte
}

type decoder func(context.Context) (decoded, error)

// errUnsuited is a decoder's way to pass, which says nothing of the file.
var errUnsuited = errors.New("the picture is not for this decoder")

// decoders lists the ways to the pixels, the cheapest first, and says what needs the tools among them.
func (j *job) decoders() (ways []decoder, need string) {
	// Up to these sizes, decoding every pixel here costs less than handing the picture to vips.
	const smallPixels, smallJPEGPixels = 2_000_000, 25_000_000
	switch container, pixels := j.facts.Container, j.facts.Width*j.facts.Height; {
	case j.facts.IsVideo():
		return []decoder{j.frame}, "a picture from a video needs ffmpeg"
	case container == "heic" || container == "avif":
		return []decoder{j.heifByFFmpeg, j.heifByVips}, "HEIC and AVIF photos need ffmpeg or vips"
	case j.inPrintersInks():
		ways = []decoder{j.byVips, j.whole}
	case pixels <= smallPixels, pixels <= smallJPEGPixels && j.isJPEG():
		ways = []decoder{j.scaledJPEG, j.whole, j.byVips}
	default:
		ways = []decoder{j.scaledJPEG, j.byVips, j.whole}
	}
	return ways, "a picture of this kind or size needs vips"
}

func (j *job) decode(ctx context.Context) (decoded, error) {
	if j.facts.Raw && j.facts.Preview.Length == 0 {
		// Some of the oldest hold a small plain TIFF instead.
		found, err := j.whole(ctx)
		if errors.Is(err, errUnsuited) || errors.Is(err, format.ErrDamaged) {
			err = format.Damaged("it has no whole preview picture, which is what Alcove shows of a RAW file")
		}
		return found, err
	}
	ways, need := j.decoders()
	// Our own verdict is the plainest. Another program's may mean only that it was built without the format.
	var verdict, missing, refusal error
	for _, way := range ways {
		found, err := way(ctx)
		switch {
		case err == nil:
			return found, nil
		case errors.Is(err, errUnsuited):
		case errors.Is(err, tools.ErrMissing):
			missing = cmp.Or(missing, fmt.Errorf("%s, and %w", need, err))
		case errors.Is(err, vips.ErrRefused):
			refusal = format.Damaged("%v", err)
		case errors.Is(err, ffmpeg.ErrRefused):
			verdict = cmp.Or(verdict, format.Damaged("%v", err))
		case mediafile.FileAtFault(err):
			verdict = cmp.Or(verdict, err)
		default:
			return decoded{}, err
		}
	}
	return decoded{}, cmp.Or(verdict, missing, refusal, format.ErrUnknownFormat)
}

func (j *job) byVips(ctx context.Context) (decoded, error) {
	var source io.Reader = j.stored.In(j.file)
	if j.stored.Offset == 0 {
		if _, err := j.file.Seek(0, io.SeekStart); err != nil {
			return decoded{}, err
		}
		source = j.file
	}
	shrunk, err := vips.Shrink(ctx, source, j.longEdge)
	if err != nil {
		return decoded{}, err
	}
	pixels, err := raster.Decode(shrunk)
	return decoded{pixels, j.facts.Orientation, j.profile()}, err
}

func (j *job) frame(ctx context.Context) (decoded, error) {
	// A moment in, the camera has been raised and has found its focus.
	second := min(1, j.facts.DurationSeconds/2)
	width := j.longEdge
	if j.facts.Width > 0 {
		width, _ = raster.Fit(j.facts.Width, j.facts.Height, j.longEdge)
	}
	frame, err := mediafile.Frame(ctx, j.file, j.facts.Streams, second, width)
	if errors.Is(err, ffmpeg.ErrRefused) {
		frame, err = mediafile.Frame(ctx, j.file, j.facts.Streams, 0, width)
	}
	if errors.Is(err, mediafile.ErrDolbyVisionOnly) {
		err = fmt.Errorf("%w: %w", format.ErrUnknownFormat, err)
	}
	if err != nil {
		return decoded{}, err
	}
	pixels, err := raster.Decode(frame)
	return decoded{pixels: pixels, orientation: raster.Upright}, err
}
