package render

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"regexp"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/photo/heif"
	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
)

var noDecoder = regexp.MustCompile(`(?i)decoder .*not found|no decoder found`)

func (j *job) withContents(use func(*heif.File) error) error {
	return av.Parse(j.file, j.size, func(file *av.File) error {
		contents, err := heif.Parse(file)
		if err != nil {
			return err
		}
		return use(contents)
	})
}

func (j *job) heifByVips(ctx context.Context) (decoded, error) {
	found, err := j.byVips(ctx)
	if err != nil {
		return found, err
	}
	err = j.withContents(func(contents *heif.File) error {
		if _, turnedByVips := contents.Orientation(contents.Primary); turnedByVips {
			found.orientation = raster.Upright
		}
		return nil
	})
	return found, err
}

// heifByFFmpeg hands a picture's tiles to ffmpeg as the frames of a bare video.
// Every ffmpeg decodes that, while only the newest can open the file itself.
func (j *job) heifByFFmpeg(ctx context.Context) (decoded, error) {
	var m mosaic
	err := j.withContents(func(contents *heif.File) error { return m.gather(contents, j.smallestSufficient(contents)) })
	if err != nil {
		return decoded{}, err
	}
	width, height := raster.Fit(m.crop.Dx(), m.crop.Dy(), j.longEdge)
	pixels, err := ffmpeg.DecodeStream(ctx, m.demuxer, m.stream, []string{
		"-vf", fmt.Sprintf("tile=%dx%d,crop=%d:%d:%d:%d,scale=%d:%d:flags=bicubic+accurate_rnd+full_chroma_int%s",
			m.columns, m.rows, m.crop.Dx(), m.crop.Dy(), m.crop.Min.X, m.crop.Min.Y, width, height, m.colours),
		"-frames:v", "1", "-pix_fmt", "rgb0", "-f", "rawvideo",
	})
	// Some systems' ffmpeg is built without HEVC, which is no fault of the file.
	if errors.Is(err, ffmpeg.ErrRefused) && noDecoder.MatchString(err.Error()) {
		return decoded{}, errUnsuited
	}
	if err != nil {
		return decoded{}, err
	}
	if len(pixels) != 4*width*height {
		return decoded{}, format.Damaged("its picture could not be decoded")
	}
	for i := 3; i < len(pixels); i += 4 {
		pixels[i] = 255
	}
	return decoded{&image.RGBA{Pix: pixels, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}, j.facts.Orientation, j.profile()}, nil
}

// smallestSufficient returns the file's own thumbnail, if that is large enough and stored as the picture is.
func (j *job) smallestSufficient(contents *heif.File) *heif.Item {
	thumbnail := contents.Thumbnail()
	if thumbnail == nil {
		return contents.Primary
	}
	_, _, width, height := contents.Crop(thumbnail)
	_, _, fullWidth, fullHeight := contents.Crop(contents.Primary)
	turned, _ := contents.Orientation(thumbnail)
	fullTurned, _ := contents.Orientation(contents.Primary)
	skew := float64(width) * float64(fullHeight) / (float64(height) * float64(fullWidth))
	if max(width, height) >= j.longEdge && turned == fullTurned && math.Abs(skew-1) < 0.005 {
		return thumbnail
	}
	return contents.Primary
}

// mosaic is a picture as a stream of coded tiles.
type mosaic struct {
	demuxer       string
	stream        []byte
	columns, rows int
	crop          image.Rectangle
	// colours is options for ffmpeg's scaler.
	colours string
}

func (m *mosaic) gather(contents *heif.File, picture *heif.Item) error {
	left, top, width, height := contents.Crop(picture)
	m.crop, m.columns, m.rows = image.Rect(left, top, left+width, top+height), 1, 1
	tiles := []*heif.Item{picture}
	if picture.Type == "grid" {
		layout, err := contents.Data(picture)
		if err != nil {
			return err
		}
		fields := av.Fields(layout)
		m.rows, m.columns = int(fields.Skip(2).Byte())+1, int(fields.Byte())+1
		if tiles = contents.Tiles(picture); len(tiles) != m.rows*m.columns {
			return format.Damaged("some of its tiles are missing")
		}
	}
	tileWidth, tileHeight := contents.StoredSize(tiles[0])
	if err := raster.CheckSize(tileWidth*m.columns, tileHeight*m.rows); err != nil {
		return err
	}
	m.colours = colourOptions(contents.Property(picture, "colr", "nclx"))
	if m.colours == "" {
		m.colours = colourOptions(contents.Property(tiles[0], "colr", "nclx"))
	}
	for _, tile := range tiles {
		data, err := contents.Data(tile)
		switch {
		case err != nil:
			return err
		case tile.Type == "hvc1":
			m.addHEVC(contents.Property(tile, "hvcC", ""), data)
		case tile.Type == "av01":
			m.addAV1(contents.Property(tile, "av1C", ""), data)
		default:
			return errUnsuited
		}
		if len(m.stream) > maxHeldBytes {
			return errUnsuited
		}
	}
	return nil
}

// addHEVC gives each unit a start code in place of its length, the decoder's settings first.
func (m *mosaic) addHEVC(settings, data av.Fields) {
	m.demuxer = "hevc"
	add := func(from *av.Fields, lengthBytes int) {
		length := int(from.BE(lengthBytes))
		m.stream = append(append(m.stream, 0, 0, 0, 1), from.Take(length)...)
	}
	lengthBytes := int(settings.Skip(21).Byte()&3) + 1
	for range settings.Byte() {
		for count := settings.Skip(1).BE(2); count > 0 && len(settings) > 0; count-- {
			add(&settings, 2)
		}
	}
	for len(data) > 0 {
		add(&data, lengthBytes)
	}
}

func (m *mosaic) addAV1(settings, data av.Fields) {
	const temporalDelimiter = "\x12\x00"
	m.demuxer = "obu"
	m.stream = append(append(append(m.stream, temporalDelimiter...), *settings.Skip(4)...), data...)
}

// colourOptions passes on how the file says its colours are coded, which overrules the stream.
func colourOptions(description av.Fields) string {
	matrix, known := map[uint64]string{1: "bt709", 5: "bt601", 6: "bt601", 9: "bt2020"}[description.Skip(4).BE(2)]
	if !known {
		return ""
	}
	levels := "tv"
	if description.Byte()&0x80 != 0 {
		levels = "pc"
	}
	return ":in_color_matrix=" + matrix + ":in_range=" + levels
}
