package document

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"

	"golang.org/x/image/tiff"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/format/source"
	"github.com/alcove-library/alcove/internal/platform/tools"
	"github.com/alcove-library/alcove/internal/platform/vips"
)

func isTIFF(head []byte) bool {
	return bytes.HasPrefix(head, []byte("II*\x00")) || bytes.HasPrefix(head, []byte("MM\x00*"))
}

// tiffPage reads as a TIFF whose first page is one of another's, since decoders see only the first.
type tiffPage struct {
	file        *source.File
	header      [8]byte
	orientation raster.Orientation
}

// tiffPages lists a TIFF's pages, without its thumbnails. Any other file has none.
func tiffPages(r io.ReaderAt, size int64) (pages []tiffPage) {
	const entryBytes, subfileTag, orientationTag, reduced = 12, 254, 274, 1
	file := source.New(r, size)
	header := file.Bytes(0, 8)
	if len(header) < 8 || !isTIFF(header) {
		return nil
	}
	var order binary.ByteOrder = binary.LittleEndian
	if header[0] == 'M' {
		order = binary.BigEndian
	}
	seen := map[uint32]bool{0: true}
	for at := order.Uint32(header[4:]); !seen[at] && len(seen) <= MaxPages; {
		seen[at] = true
		count := file.Bytes(int64(at), 2)
		if len(count) < 2 {
			break
		}
		const mostEntries = 1024
		length := int64(order.Uint16(count)) * entryBytes
		table := file.Bytes(int64(at)+2, min(length, mostEntries*entryBytes)+4)
		if int64(len(table)) < length+4 {
			break
		}
		page, isThumbnail := tiffPage{file: file, header: [8]byte(header)}, false
		order.PutUint32(page.header[4:], at)
		for ; len(table) > 4; table = table[entryBytes:] {
			switch order.Uint16(table) {
			case subfileTag:
				isThumbnail = order.Uint32(table[8:])&reduced != 0
			case orientationTag:
				page.orientation = raster.Orientation(order.Uint16(table[8:]))
			}
		}
		if at = order.Uint32(table); !isThumbnail {
			pages = append(pages, page)
		}
	}
	return pages
}

// ReadAt implements io.ReaderAt.
func (p tiffPage) ReadAt(into []byte, offset int64) (int, error) {
	n, err := p.file.ReadAt(into, offset)
	if offset >= 0 && offset < int64(len(p.header)) {
		copy(into[:n], p.header[offset:])
	}
	return n, err
}

func (p tiffPage) draw(ctx context.Context, longEdge int) (*image.RGBA, error) {
	const maxHeldPixels = 64_000_000
	stream := func() io.Reader { return io.NewSectionReader(p, 0, p.file.Size()) }
	header, err := tiff.DecodeConfig(stream())
	if err == nil {
		err = raster.CheckSize(header.Width, header.Height)
	}
	var pixels image.Image
	if err == nil && header.Width*header.Height <= maxHeldPixels {
		pixels, err = tiff.Decode(stream())
	}
	// Scanners often compress colour pages as JPEG, which Go's decoder does not read within a TIFF.
	if _, unsupported := errors.AsType[tiff.UnsupportedError](err); unsupported || (err == nil && pixels == nil) {
		shrunk, failure := vips.Shrink(ctx, stream(), longEdge)
		if errors.Is(failure, tools.ErrMissing) {
			return nil, fmt.Errorf("a picture of this kind or size needs vips, and %w", failure)
		} else if err = failure; err == nil {
			pixels, err = raster.Decode(shrunk)
		} else if !errors.Is(err, vips.ErrRefused) {
			return nil, err
		}
	}
	if err == nil && pixels.Bounds().Empty() {
		err = format.Damaged("the page is empty")
	}
	if err != nil {
		return nil, p.file.Blame(err)
	}
	return p.orientation.Apply(raster.Shrink(pixels, longEdge)), nil
}
