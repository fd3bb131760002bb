package view

import (
	"bytes"
	"context"
	"errors"
	"image/jpeg"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/photo/render"
	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// mostOfferedBytes keeps on the server a file that would take longer to send than to draw, as most videos would.
const mostOfferedBytes = 64 << 20

// ThumbnailWork draws a photo, or a frame of a home video. Its request is the pixels along the longer side.
func ThumbnailWork(renderer *render.Renderer) offload.Kind[int, render.Picture] {
	return offload.Kind[int, render.Picture]{
		Terms: offload.Terms{Name: "thumbnails", Programs: []tools.Tool{tools.FFmpeg}, Awaited: true},
		Run: func(ctx context.Context, longEdge int, job offload.Job) (render.Picture, error) {
			info, err := job.Inputs[0].File.Stat()
			if err != nil {
				return render.Picture{}, err
			}
			return renderer.Render(ctx, job.Inputs[0].File, info.Size(), longEdge)
		},
	}
}

// offer has a worker draw a picture, if one is free.
func (p *Pictures) offer(ctx context.Context, viewer *access.Viewer, item ViewItem, size Size) (_ render.Picture, done bool) {
	if item.Kind == library.Documents || size == Full || item.Problem != "" || !p.Workers.HasRoom(p.thumbnails.Terms) {
		return render.Picture{}, false
	}
	file, err := openPrimary(ctx, viewer, item.ID)
	if err != nil {
		return render.Picture{}, false
	}
	defer file.Close()
	if file.Size > mostOfferedBytes {
		return render.Picture{}, false
	}
	return p.thumbnails.Offer(ctx, p.Workers, offload.Order[int, render.Picture]{
		Request: size.longEdge(), Inputs: []offload.Input{{File: file.File}},
		Check: func(drawn render.Picture) error { return checkDrawn(drawn, size.longEdge()) },
	})
}

// checkDrawn accepts a whole JPEG of the size asked for. Ours begin with their tables, where any metadata would be.
func checkDrawn(drawn render.Picture, longEdge int) error {
	const mostPlaceholderBytes = 25
	header, err := jpeg.DecodeConfig(bytes.NewReader(drawn.JPEG))
	switch {
	case err != nil:
		return err
	case header.Width != drawn.Width || header.Height != drawn.Height || max(header.Width, header.Height) > longEdge:
		return errors.New("it is not of the size asked for")
	case !bytes.HasPrefix(drawn.JPEG, []byte{0xff, 0xd8, 0xff, 0xdb}), len(drawn.Placeholder) == 0, len(drawn.Placeholder) > mostPlaceholderBytes:
		return errors.New("it is not as Alcove draws them")
	}
	_, err = jpeg.Decode(bytes.NewReader(drawn.JPEG))
	return err
}
