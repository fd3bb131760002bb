package convert

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format/av/mp4"
	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// mostSegmentBytes is over three times what the longest segment takes at the highest rate.
const mostSegmentBytes = 48 << 20

// SegmentOrder describes a piece, rather than giving ffmpeg's arguments, so that no server can have a worker run what it likes.
type SegmentOrder struct {
	Source     description
	Recipe     string
	Start, End float64
	Indexed    bool
	Last       bool
}

// SegmentWork encodes one segment of HLS, in software.
func SegmentWork() offload.Kind[SegmentOrder, struct{}] {
	return offload.Kind[SegmentOrder, struct{}]{
		Terms: offload.Terms{Name: "segments", Programs: []tools.Tool{tools.FFmpeg}, Awaited: true, Seeks: true},
		Run: func(ctx context.Context, r SegmentOrder, job offload.Job) (none struct{}, err error) {
			p := piece{source: r.Source.of(job.Inputs[0]), indexed: r.Indexed, start: r.Start, end: r.End, last: r.Last}
			if p.recipe, err = parseRecipe(r.Recipe, p.source); err != nil {
				return none, err
			}
			return none, p.write(ctx, software(), job.Out)
		},
	}
}

// write has ffmpeg make the piece, and cuts it to the packet.
func (p piece) write(ctx context.Context, with encoder, out io.Writer) error {
	beforeInput, afterInput, err := p.arguments(with)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, segmentTimeout)
	defer cancel()
	made, making := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- p.source.input().Convert(ctx, making, beforeInput, afterInput)
		making.Close()
	}()
	picture, sound := p.stretches()
	shown, err := mp4.CutFragments(out, made, picture, sound)
	made.Close()
	// When ffmpeg fails first, its output merely stops, and its own words say more.
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || err == nil {
		return cmp.Or(<-ended, err, p.judge(shown))
	}
	<-ended
	return err
}

// offer has a worker make a segment that is not kept, if one is free and it is worth its while.
//
// A player decodes every segment by the one header, which the server makes. So
// workers are of no use where that comes from a hardware encoder.
func (c *Converter) offer(ctx context.Context, viewer *access.Viewer, p, header piece) (_ opened, done bool) {
	work := SegmentWork()
	if p.copiesPicture() || !c.Workers.HasRoom(work.Terms) || !viewer.FileMayLeave(ctx, p.source.id) {
		return nil, false
	}
	key, err := p.key(software())
	if best, failure := c.encoders.best(ctx); err != nil || failure != nil || best.name != software().name || c.cache.has(key) {
		return nil, false
	}
	own, err := c.makeWhole(ctx, header)
	if err != nil {
		return nil, false
	}
	defer own.Close()
	var made bytes.Buffer
	_, done = work.Offer(ctx, c.Workers, offload.Order[SegmentOrder, struct{}]{
		Request:   SegmentOrder{p.source.description(), p.String(), p.start, p.end, p.indexed, p.last},
		Inputs:    []offload.Input{{File: p.source.File}},
		Output:    func() (io.Writer, error) { made.Reset(); return &made, nil },
		MostBytes: mostSegmentBytes,
		Check:     func(struct{}) error { return p.checkMade(made.Bytes(), own) },
	})
	if !done {
		return nil, false
	}
	file, err := c.cache.get(ctx, key, c.copying, func(out io.Writer) error {
		_, err := out.Write(made.Bytes())
		return err
	})
	return file, err == nil
}

// checkMade holds a worker's segment to the times that were asked for, and to the server's header.
func (p piece) checkMade(made []byte, header opened) error {
	picture, sound := p.stretches()
	shown, err := mp4.CutFragments(io.Discard, bytes.NewReader(made), picture, sound)
	if err = cmp.Or(err, p.judge(shown)); err != nil {
		return err
	}
	if shown.From-leadSeconds < p.start-holeSeconds || (!p.last && shown.To-leadSeconds > p.end+holeSeconds) {
		return errors.New("it is another part of the video")
	}
	if !bytes.Equal(setUpOf(inMemory{bytes.NewReader(made)}), setUpOf(header)) {
		return errors.New("its ffmpeg sets the encoder up otherwise than the server's does, so no player could join the two")
	}
	return nil
}

// setUpOf returns what a decoder is told by a piece's header: H.264's parameter sets, and how many tracks there are.
func setUpOf(file opened) []byte {
	size, _ := firstFragment(file)
	header := make([]byte, min(size, 1<<20))
	_, _ = file.ReadAt(header, 0) // what is not read matches nothing
	at := bytes.Index(header, []byte("avcC"))
	if at < 4 {
		return nil
	}
	box := header[at-4:]
	return append(bytes.Clone(box[:min(int64(binary.BigEndian.Uint32(box)), int64(len(box)))]), byte(bytes.Count(header, []byte("tkhd"))))
}
