package artwork

import (
	"context"
	"errors"
	"image"
	"io"
	"os"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork/cover"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
)

const (
	// frameAt is far enough into a video to be past its titles, and early enough to spoil nothing.
	frameAt    = 0.18
	frameWidth = 1920
	// showFrameSecond serves for a show, which has no length of its own.
	showFrameSecond = 240
	// pixelsAtOnce bounds the pictures that are held decoded together. A larger one is held alone.
	pixelsAtOnce = 50_000_000
	// hopelessFor ends, since a busy machine or a failing drive can look like a bad file.
	hopelessFor = 24 * time.Hour
)

// errHopeless means that a picture has been found before to be unusable.
var errHopeless = errors.New("it could not be used before")

func (c *Copies) draw(ctx context.Context, viewer *access.Viewer, p *picture, longEdge int) (image.Image, error) {
	if p.source == Generated {
		return cover.Draw(p.design, longEdge), nil
	}
	// A changed file gives a new id, so a fault in the bytes need not be found each time.
	hopeless := c.path(p, "hopeless")
	if found, err := os.Stat(hopeless); err == nil && time.Since(found.ModTime()) < hopelessFor {
		return nil, errHopeless
	}
	drawn, err := c.drawOriginal(ctx, viewer, p, longEdge)
	if ctx.Err() == nil && (errors.Is(err, format.ErrDamaged) || errors.Is(err, format.ErrOverLimit) || errors.Is(err, ffmpeg.ErrRefused)) {
		c.log.Warn("a picture cannot be used, so a generated cover takes its place", "picture", p.id, "source", p.source, "cause", p.loggable(err))
		c.keep(hopeless, nil)
	}
	return drawn, err
}

func (c *Copies) drawOriginal(ctx context.Context, viewer *access.Viewer, p *picture, longEdge int) (image.Image, error) {
	encoded, err := c.original(ctx, viewer, p)
	if err != nil {
		return nil, err
	}
	var drawn image.Image
	err = c.withDecoded(ctx, encoded, func(original image.Image) {
		if design := p.design; p.typeset() {
			design.Backdrop = original
			drawn = cover.Draw(design, longEdge)
		} else {
			drawn = raster.Shrink(original, longEdge)
		}
	})
	return drawn, err
}

// withDecoded waits until there is memory for a picture, and holds it while use runs.
func (c *Copies) withDecoded(ctx context.Context, encoded []byte, use func(image.Image)) error {
	pixels, err := raster.CountPixels(encoded)
	if err != nil {
		return err
	}
	if err := c.decoded.Acquire(ctx, min(pixels, pixelsAtOnce)); err != nil {
		return err
	}
	defer c.decoded.Release(min(pixels, pixelsAtOnce))
	original, err := raster.Decode(encoded)
	if err == nil {
		use(original)
	}
	return err
}

// original returns the bytes of a picture as its source has it.
func (c *Copies) original(ctx context.Context, viewer *access.Viewer, p *picture) ([]byte, error) {
	if p.source == vaulted {
		var image []byte
		err := viewer.Read(ctx).Query(`SELECT image FROM vault_artwork WHERE id = ?`, p.id).Scan(&image)
		return image, err
	}
	if p.source.kept() {
		return os.ReadFile(c.originalPath(p.path))
	}
	// A frame is kept, so that ffmpeg runs once for all four sizes.
	if p.source == Frame {
		if kept, err := os.ReadFile(c.path(p, "frame")); err == nil {
			return kept, nil
		}
	}
	handle, err := viewer.PictureSource(ctx, p.id)
	if err != nil {
		return nil, err
	}
	file, info, err := handle.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch p.source {
	case Embedded:
		return c.reader.Cover(ctx, file, info.Size())
	case Folder:
		return io.ReadAll(io.LimitReader(file, format.MaxDocumentBytes))
	default:
		second := p.seconds * frameAt
		if p.seconds == 0 {
			second = showFrameSecond
		}
		facts, _ := c.reader.Read(ctx, file, info.Size()) // what we cannot read, ffmpeg still may
		frame, err := mediafile.Frame(ctx, file, facts.Streams, second, frameWidth)
		if errors.Is(err, ffmpeg.ErrRefused) {
			frame, err = mediafile.Frame(ctx, file, facts.Streams, 0, frameWidth)
		}
		if err == nil {
			c.keep(c.path(p, "frame"), frame)
		}
		return frame, err
	}
}
