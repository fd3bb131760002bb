package artwork

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"image"
	"math/bits"
	"path/filepath"

	"golang.org/x/image/draw"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// Keep stores the original of an uploaded or fetched picture, and returns its name
// for Offer.Path. Bytes that are no picture are refused with a format error.
func (c *Copies) Keep(ctx context.Context, encoded []byte) (name string, err error) {
	if err := c.withDecoded(ctx, encoded, func(image.Image) {}); err != nil {
		return "", err
	}
	sum := sha256.Sum256(encoded)
	name = hex.EncodeToString(sum[:])
	return name, safefile.WriteOwn(c.originalPath(name), encoded)
}

// ExplainUpload words the refusal of a picture for whoever sent it.
func ExplainUpload(err error) error {
	switch {
	case errors.Is(err, format.ErrDamaged):
		return problem.Invalid("That cannot be read as a JPEG, PNG, WebP, GIF or BMP picture.")
	case errors.Is(err, format.ErrOverLimit):
		return problem.Invalid("That picture cannot be used: %v.", err)
	}
	return err
}

func (c *Copies) originalPath(name string) string { return OriginalPath(c.originals, name) }

// OriginalPath is where, in the folder of originals, the picture that Keep named is.
func OriginalPath(originals, name string) string { return filepath.Join(originals, name[:2], name) }

// Thumbnail returns a small JPEG of a picture that is not kept. Nothing of the original's bytes passes through.
func (c *Copies) Thumbnail(ctx context.Context, encoded []byte) ([]byte, error) {
	return c.Resized(ctx, encoded, Small)
}

// Resized is Thumbnail at any size.
func (c *Copies) Resized(ctx context.Context, encoded []byte, size Size) ([]byte, error) {
	var small image.Image
	if err := c.withDecoded(ctx, encoded, func(original image.Image) { small = raster.Shrink(original, size.longEdge()) }); err != nil {
		return nil, err
	}
	return encode(small)
}

// alikeWithin is how many of a likeness's 64 bits may differ between two scans of one cover.
const alikeWithin = 10

// Alike reports whether two pictures look like the same one, at any size. What cannot be decoded is like nothing.
func (c *Copies) Alike(ctx context.Context, a, b []byte) bool {
	var likenesses [2]uint64
	for i, encoded := range [][]byte{a, b} {
		if c.withDecoded(ctx, encoded, func(picture image.Image) { likenesses[i] = likeness(picture) }) != nil {
			return false
		}
	}
	// A plain picture has no features to agree on.
	return bits.OnesCount64(likenesses[0]) > alikeWithin && bits.OnesCount64(likenesses[0]^likenesses[1]) <= alikeWithin
}

// likeness has a bit for each cell of a coarse grid that is darker than the one to its right.
func likeness(picture image.Image) (hash uint64) {
	small, grid := raster.Shrink(picture, Tiny.longEdge()), image.NewGray(image.Rect(0, 0, 9, 8))
	draw.BiLinear.Scale(grid, grid.Rect, small, small.Rect, draw.Src, nil)
	for y := range 8 {
		for x := range 8 {
			if hash <<= 1; grid.GrayAt(x, y).Y < grid.GrayAt(x+1, y).Y {
				hash |= 1
			}
		}
	}
	return hash
}
