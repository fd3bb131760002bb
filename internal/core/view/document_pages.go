package view

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"os"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/document"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/photo/render"
	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// maxBoxedRuns bounds the matches that are placed on one page.
const maxBoxedRuns = 300

// DocumentPage is one page's text, and where a search matches it.
type DocumentPage struct {
	Number int    `json:"number"`
	Spans  []Span `json:"spans" doc:"All of its text."`
	Boxes  []Box  `json:"boxes" doc:"Where the matches lie on its picture. An office or text file has none."`
}

// Box is a part of a page's picture, in fractions of its width and height, from its top left corner.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Page returns one, counted from 1, of a document that viewer sees. One that has not been read has no text.
func (t *Texts) Page(ctx context.Context, viewer *access.Viewer, id db.ID, number int, q Query) (DocumentPage, error) {
	var kind document.Kind
	var own, recognised string
	var packed []byte
	var rotation int
	err := viewer.Read(ctx).Query(`
		SELECT t.file_kind, p.own_text, p.recognised_text, p.words, p.rotation
		FROM local_item_texts t LEFT JOIN main.local_item_pages p ON p.item_id = t.item_id AND p.page = ?2
		WHERE t.item_id = ?1 AND ?2 BETWEEN 1 AND max(t.page_count, 1)`, id, number).Scan(&kind, &own, &recognised, &packed, &rotation)
	page := DocumentPage{Number: number, Spans: q.Mark(document.JoinText(own, recognised)), Boxes: []Box{}}
	if err != nil {
		return page, err
	}
	find := func(text string) [][2]int {
		runs := runsOf(q.hitsIn(text))
		return runs[:min(len(runs), maxBoxedRuns)]
	}
	var boxes []image.Rectangle
	if kind == document.PDF && len(find(own)) > 0 {
		// The text is worth having without its boxes, as when its drive is away.
		if file, err := openPrimary(ctx, viewer, id); err == nil {
			defer file.Close()
			boxes, _ = t.reader.Locate(ctx, file, number, find)
		}
		for i := range boxes {
			for range rotation / 90 {
				boxes[i] = image.Rect(document.BoxScale-boxes[i].Max.Y, boxes[i].Min.X, document.BoxScale-boxes[i].Min.Y, boxes[i].Max.X)
			}
		}
	}
	words := unpackWords(packed)
	for _, run := range find(recognised) {
		for _, word := range words {
			if word.Start < run[1] && word.End > run[0] {
				boxes = append(boxes, word.Box)
			}
		}
	}
	for _, b := range boxes {
		const whole = document.BoxScale
		page.Boxes = append(page.Boxes, Box{float64(b.Min.X) / whole, float64(b.Min.Y) / whole, float64(b.Dx()) / whole, float64(b.Dy()) / whole})
	}
	return page, nil
}

func openPrimary(ctx context.Context, viewer *access.Viewer, id db.ID) (document.File, error) {
	handle, err := viewer.ItemFile(ctx, id, "primary")
	if err != nil {
		return document.File{}, err
	}
	file, info, err := handle.Open()
	if err != nil {
		return document.File{}, err
	}
	return document.File{File: file, Size: info.Size()}, nil
}

// rotationOf is how far recognition found that a page must be turned.
func rotationOf(read db.Reader, id db.ID, page int) (degrees int, err error) {
	_, err = read.Query(`SELECT rotation FROM local_item_pages WHERE item_id = ? AND page = ?`, id, page).Find(&degrees)
	return degrees, err
}

// draw is a photo, a frame of a video, or a document's first page.
func (p *Pictures) draw(ctx context.Context, viewer *access.Viewer, item ViewItem, file document.File, longEdge int) (render.Picture, error) {
	if item.Kind != library.Documents {
		return p.thumbnails.Run(ctx, longEdge, offload.Job{Inputs: []offload.Input{{File: file.File}}})
	}
	degrees, err := rotationOf(viewer.Read(ctx), item.ID, 1)
	if err != nil {
		return render.Picture{}, err
	}
	return p.drawPage(ctx, file, 1, degrees, longEdge)
}

func (p *Pictures) drawPage(ctx context.Context, file document.File, page, degrees, longEdge int) (render.Picture, error) {
	pixels, err := p.Documents.Draw(ctx, file, page, longEdge)
	if err != nil {
		return render.Picture{}, err
	}
	return render.Encode(raster.Upright.Turned(degrees / 90).Apply(pixels))
}

// SendPage answers with an upright picture of a page, counted from 1, of a document that viewer sees.
// A browser may keep it without asking again if version is the item's, and recognition can no longer turn it.
func (p *Pictures) SendPage(ctx context.Context, call *access.Call, viewer *access.Viewer, id db.ID, page int, size Size, version string) error {
	read := viewer.Read(ctx)
	item, err := Get(read, id)
	if err != nil {
		return err
	}
	var degrees int
	var settled bool
	err = read.Query(`
		SELECT p.rotation, NOT p.is_waiting FROM local_item_texts t LEFT JOIN main.local_item_pages p ON p.item_id = t.item_id AND p.page = ?2
		WHERE t.item_id = ?1 AND ?2 BETWEEN 1 AND max(t.page_count, 1)`, id, page).Scan(&degrees, &settled)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%d-%d-%s", page, degrees, size)
	kept := p.path(item, Large) + "-" + name + ".jpg" // named so, it is forgotten and pruned with the large ones
	picture, err := os.ReadFile(kept)
	if err != nil {
		if picture, err = p.makePage(ctx, viewer, id, page, degrees, size); err != nil {
			return err
		} else if size != Full {
			p.keep(kept, picture)
		}
	}
	caching := iif(version == item.Version && item.State != Hidden && settled, "private, max-age=604800, immutable", revalidate)
	send(call, "image/jpeg", item.Version+"-"+name, caching, bytes.NewReader(picture))
	return nil
}

func (p *Pictures) makePage(ctx context.Context, viewer *access.Viewer, id db.ID, page, degrees int, size Size) ([]byte, error) {
	if err := p.making.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer p.making.Release(1)
	file, err := openPrimary(ctx, viewer, id)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	drawn, err := p.drawPage(ctx, file, page, degrees, size.longEdge())
	switch {
	case errors.Is(err, document.ErrNoSuchPage):
		return nil, problem.ErrNotFound
	case mediafile.FileAtFault(err), errors.Is(err, tools.ErrMissing):
		return nil, problem.Invalid("It cannot be shown: %v.", err)
	case err != nil:
		return nil, problem.Cause(err) // without its path
	}
	return drawn.JPEG, nil
}
