package view

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"sync/atomic"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

const (
	mostConversions = 6
	convertedEdge   = 1280
)

// Converter sends the videos that a browser cannot play as they are. Its zero value is ready.
type Converter struct{ running atomic.Int32 }

// Conversion is the input of a route that converts.
type Conversion struct {
	From float64 `query:"from" minimum:"0" maximum:"1000000" doc:"The second to start at. The reply counts its own time from zero."`
}

// Send answers with a home video, or with the video of a Live or motion photo, as fragmented MP4 with no metadata.
// Nothing is kept: ffmpeg runs only as far ahead as the caller reads, and ends when the caller goes.
func (c *Converter) Send(ctx context.Context, call *access.Call, viewer *access.Viewer, item ViewItem, in Conversion) error {
	var within photo.Section
	var streams []format.Stream
	err := viewer.Read(ctx).Query(`SELECT motion_offset, motion_length, coalesce(streams, '[]') FROM local_item_metadata WHERE item_id = ?`, item.ID).
		Scan(&within.Offset, &within.Length, db.JSON(&streams))
	role := iif(item.Kind == library.Photos && within.Length == 0, photo.LiveVideo, photo.Primary)
	handle, failure := viewer.ItemFile(ctx, item.ID, string(role))
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	defer c.running.Add(-1)
	if c.running.Add(1) > mostConversions {
		return problem.TooMany("The server is converting %d videos already. Try again in a moment.", mostConversions)
	}
	file, _, err := handle.Open()
	if err != nil {
		return err
	}
	defer file.Close()

	reply := &convertedReply{to: call.Response}
	err = convert(ctx, file, within, streams, in.From, reply)
	switch {
	case err != nil && reply.begun:
		panic(http.ErrAbortHandler) // part of a video must not pass for the whole
	case errors.Is(err, tools.ErrMissing):
		return problem.Conflict("This browser cannot play this video as it is, and ffmpeg, which would convert it, is not installed on the server.")
	case errors.Is(err, mediafile.ErrDolbyVisionOnly):
		return problem.Invalid("This video cannot be converted: %v.", err)
	case errors.Is(err, ffmpeg.ErrRefused): // its own words may quote the file
		return problem.Invalid("This video cannot be converted. Its file may be damaged.")
	}
	return problem.Cause(err)
}

func convert(ctx context.Context, file *os.File, within photo.Section, streams []format.Stream, from float64, out io.Writer) error {
	var colours string
	for _, stream := range streams {
		filters, err := mediafile.ToStandardRange(stream)
		if err != nil {
			return err
		}
		colours = cmp.Or(colours, filters)
	}
	if within.Length > 0 { // an MP4's offsets count from its own start
		carried, err := os.CreateTemp("", "alcove-motion-")
		if err != nil {
			return err
		}
		defer os.Remove(carried.Name())
		defer carried.Close()
		if _, err := io.Copy(carried, within.In(file)); err != nil {
			return err
		}
		file = carried
	}
	fitted := fmt.Sprintf("scale='2*ceil(min(iw*sar,min(%[1]d,%[1]d*dar))/2)':'2*ceil(ow/dar/2)',", convertedEdge)
	return ffmpeg.Convert(ctx, file, out, []string{"-ss", strconv.FormatFloat(from, 'f', 3, 64)}, []string{
		"-map", "0:V:0", "-map", "0:a:0?", "-map_metadata", "-1", "-map_chapters", "-1",
		"-vf", "yadif=deint=interlaced," + fitted + colours + "setsar=1,format=yuv420p", "-fpsmax", "60",
		"-c:v", "libx264", "-preset", "veryfast", "-crf", "22", "-bf", "0", "-force_key_frames", "expr:gte(t,n_forced)",
		"-c:a", "aac", "-ac", "2", "-ar", "48000",
		"-movflags", "frag_keyframe+empty_moov+default_base_moof", "-f", "mp4",
	})
}

// convertedReply begins with its first bytes, so that a failure before them can still be explained.
type convertedReply struct {
	to    http.ResponseWriter
	begun bool
}

func (r *convertedReply) Write(bytes []byte) (int, error) {
	if !r.begun {
		r.begun = true
		httpx.Inert(r.to.Header())
		r.to.Header().Set("Content-Type", "video/mp4")
	}
	n, err := r.to.Write(bytes)
	_ = http.NewResponseController(r.to).Flush() // the next write reports a caller who has gone
	return n, err
}
