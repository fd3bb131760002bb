package stashbox

import (
	"bytes"
	"context"
	"crypto/md5" //nolint:gosec // it is how the servers know a file
	"encoding/hex"
	"fmt"
	"image"
	"image/draw"
	"io"
	"math/bits"
	"os"
	"strconv"
	"time"

	"github.com/corona10/goimagehash"
	"golang.org/x/image/bmp"

	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/provider/opensubtitles"
)

// Algorithm is a kind of fingerprint.
type Algorithm string

// The algorithms, cheapest first.
const (
	OSHash Algorithm = "OSHASH"
	MD5    Algorithm = "MD5"
	PHash  Algorithm = "PHASH"
)

const (
	spriteSide  = 5
	frameWidth  = 160
	frameWithin = time.Minute
	// alikeWithin is how many bits of a PHASH may differ between two encodings of one video.
	alikeWithin = 4
)

// Fingerprint is how a server knows a file.
type Fingerprint struct {
	Algorithm Algorithm `json:"algorithm"`
	Hash      string    `json:"hash"`
}

// Matches reports whether two fingerprints are of the same file or, for a PHASH, of the same pictures.
func (f Fingerprint) Matches(other Fingerprint) bool {
	if f.Algorithm != PHash || other.Algorithm != PHash {
		return f == other
	}
	ours, err := strconv.ParseUint(f.Hash, 16, 64)
	theirs, failure := strconv.ParseUint(other.Hash, 16, 64)
	return err == nil && failure == nil && bits.OnesCount64(ours^theirs) <= alikeWithin
}

// Compute returns a video's hash, or nothing if it is too short to have one of that kind.
func Compute(ctx context.Context, algorithm Algorithm, file *os.File, size int64, seconds float64) (string, error) {
	switch {
	case algorithm == OSHash:
		return opensubtitles.Hash(file, size)
	case algorithm == MD5:
		defer context.AfterFunc(ctx, func() { file.Close() })()
		sum := md5.New() //nolint:gosec // as above
		if _, err := io.Copy(sum, io.NewSectionReader(file, 0, size)); err != nil {
			return "", err
		}
		return hex.EncodeToString(sum.Sum(nil)), nil
	case seconds <= 0:
		return "", nil
	}
	sheet, err := sprite(ctx, file, seconds)
	if err != nil {
		return "", err
	}
	hash, err := goimagehash.PerceptionHash(sheet)
	if err != nil {
		return "", err
	}
	return strconv.FormatUint(hash.GetHash(), 16), nil
}

// sprite lays 25 frames out in rows. They are the starts of 25 equal parts of the video between 5% and 95%.
func sprite(ctx context.Context, file *os.File, seconds float64) (sheet *image.NRGBA, err error) {
	const frames = spriteSide * spriteSide
	var cell image.Point
	for i := range frames {
		frame, err := frameAt(ctx, file, 0.05*seconds+float64(i)*(0.9*seconds/frames))
		if err != nil {
			return nil, err
		}
		if i == 0 {
			cell = frame.Bounds().Size()
			sheet = image.NewNRGBA(image.Rectangle{Max: cell.Mul(spriteSide)})
		}
		corner := image.Pt(i%spriteSide*cell.X, i/spriteSide*cell.Y)
		draw.Draw(sheet, frame.Bounds().Add(corner), frame, image.Point{}, draw.Src)
	}
	return sheet, nil
}

// frameAt is the very frame, not the nearest key frame, and loses nothing to compression: either would change the hash.
func frameAt(ctx context.Context, file *os.File, second float64) (image.Image, error) {
	ctx, cancel := context.WithTimeout(ctx, frameWithin)
	defer cancel()
	var encoded bytes.Buffer
	err := ffmpeg.Convert(ctx, file, &encoded, []string{"-ss", strconv.FormatFloat(second, 'f', -1, 64)},
		[]string{"-frames:v", "1", "-vf", fmt.Sprintf("scale=%d:-2", frameWidth), "-c:v", "bmp", "-f", "rawvideo"})
	if err != nil {
		return nil, err
	}
	return bmp.Decode(&encoded)
}
