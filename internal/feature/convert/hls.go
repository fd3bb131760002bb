package convert

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	playlistType = "application/vnd.apple.mpegurl"
	// headerSeconds is enough of a video for ffmpeg to describe all of it.
	headerSeconds = 0.25
	// segmentTimeout ends a run that is stuck, as on a share that has gone.
	segmentTimeout = 5 * time.Minute
)

// RecipeRequest names one way of converting one file.
type RecipeRequest struct {
	ID     db.ID  `path:"id"`
	Recipe string `path:"recipe" doc:"As in the url that the file's playback route gives."`
}

// withRecipe calls serve with the file open, and a piece that lacks only its times.
func (c *Converter) withRecipe(ctx context.Context, call *access.Call, in RecipeRequest, serve func(piece, cuts) error) error {
	s, err := open(ctx, call, in.ID)
	if err != nil {
		return err
	}
	defer s.Close()
	r, err := parseRecipe(in.Recipe, s)
	if err != nil {
		return err
	}
	cuts := c.cuts.of(s)
	if !r.copiesPicture() {
		cuts = cuts.forEncoding()
	} else if !cuts.copyable() {
		return problem.Invalid("This file's picture cannot be copied, as it has no index of its key frames, or too few of them.")
	}
	return explain(serve(piece{source: s, recipe: r, indexed: cuts.indexed}, cuts))
}

func (c *Converter) playlist(ctx context.Context, call *access.Call, in *struct{ RecipeRequest }) error {
	return c.withRecipe(ctx, call, in.RecipeRequest, func(_ piece, cuts cuts) error {
		list := fmt.Appendf(nil, "#EXTM3U\n#EXT-X-VERSION:7\n#EXT-X-PLAYLIST-TYPE:VOD\n#EXT-X-TARGETDURATION:%.0f\n#EXT-X-MAP:URI=\"init.mp4\"\n",
			math.Ceil(cuts.longest()))
		for i := range cuts.count() {
			list = fmt.Appendf(list, "#EXTINF:%s,\n%d\n", decimal(cuts.times[i+1]-cuts.times[i]), i)
		}
		describe(call, playlistType)
		_, _ = call.Response.Write(append(list, "#EXT-X-ENDLIST\n"...)) // fails only if the caller has gone
		return nil
	})
}

func (c *Converter) header(ctx context.Context, call *access.Call, in *struct{ RecipeRequest }) error {
	return c.withRecipe(ctx, call, in.RecipeRequest, func(p piece, cuts cuts) error {
		file, err := c.makeWhole(ctx, p.header(cuts))
		if err == nil {
			send(call, file, true)
		}
		return err
	})
}

// header returns the piece whose header all the segments share.
func (p piece) header(cuts cuts) piece {
	p.start, p.end, p.last = 0, cuts.firstFrame+headerSeconds, false
	return p
}

func (c *Converter) segment(ctx context.Context, call *access.Call, in *struct {
	RecipeRequest
	Number int `path:"segment" doc:"Counted from 0."`
}) error {
	return c.withRecipe(ctx, call, in.RecipeRequest, func(p piece, cuts cuts) error {
		if in.Number < 0 || in.Number >= cuts.count() {
			return problem.ErrNotFound
		}
		p.start, p.end, p.last = cuts.times[in.Number], cuts.times[in.Number+1], in.Number == cuts.count()-1
		file, done := c.offer(ctx, call.Viewer, p, p.header(cuts))
		if !done {
			var err error
			if file, err = c.makeWhole(ctx, p); err != nil {
				return err
			}
		}
		send(call, file, false)
		return nil
	})
}

// makeWhole bridges a hole in the picture, if there is one.
func (c *Converter) makeWhole(ctx context.Context, p piece) (opened, error) {
	file, err := c.make(ctx, p)
	if errors.Is(err, errHole) {
		p.bridged = true
		return c.make(ctx, p)
	}
	return file, err
}

// send answers with a piece's header, or with all that follows it, and closes it.
func send(call *access.Call, file opened, header bool) {
	defer file.Close()
	start, end := firstFragment(file)
	if header {
		start, end = 0, start
	}
	describe(call, "video/mp4")
	http.ServeContent(call.Response, call.Request, "", time.Time{}, io.NewSectionReader(file, start, end-start))
}

func (c *Converter) make(ctx context.Context, p piece) (opened, error) {
	if p.copiesPicture() {
		return c.makeWith(ctx, p, encoder{}, c.copying)
	}
	best, err := c.encoders.best(ctx)
	if err != nil {
		return nil, err
	}
	file, err := c.makeWith(ctx, p, best, c.encoding)
	if !errors.Is(err, ffmpeg.ErrRefused) || best.name == software().name {
		return file, err
	}
	file, softwareErr := c.makeWith(ctx, p, software(), c.encoding)
	if softwareErr == nil {
		c.encoders.giveUp(best, err)
	}
	return file, softwareErr
}

func (c *Converter) makeWith(ctx context.Context, p piece, with encoder, turns *semaphore.Weighted) (opened, error) {
	key, err := p.key(with)
	if err != nil {
		return nil, err
	}
	return c.cache.get(ctx, key, turns, func(out io.Writer) error { return p.write(ctx, with, out) })
}

// key is made of the arguments, so a release that changes them never serves an older piece.
func (p piece) key(with encoder) (string, error) {
	beforeInput, afterInput, err := p.arguments(with)
	picture, sound := p.stretches()
	return fmt.Sprint(p.source.version, picture, sound, beforeInput, afterInput), err
}

// firstFragment returns where the media begins in an MP4 that ffmpeg wrote, and where the file ends.
func firstFragment(file opened) (start, end int64) {
	end, _ = file.Seek(0, io.SeekEnd) // a failure reads as an empty piece
	var box [8]byte
	for start < end {
		if _, err := file.ReadAt(box[:], start); err != nil || string(box[4:]) == "moof" {
			break
		}
		start += max(int64(binary.BigEndian.Uint32(box[:])), int64(len(box)))
	}
	return min(start, end), end
}
