package convert

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/subtitle"
	"github.com/alcove-library/alcove/internal/format/video"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Subtitles and previews are taken from the part of a file that is being watched,
// so that neither waits for the whole of it to be read.
const (
	subtitleWindowSeconds = 30
	previewStepSeconds    = 10
	previewWidth          = 320
)

// Moment names a second of a file.
type Moment struct {
	ID db.ID   `path:"id"`
	At float64 `query:"at" minimum:"0" maximum:"10000000" doc:"A second of the file."`
}

func (c *Converter) subtitles(ctx context.Context, call *access.Call, in *struct {
	Moment
	Stream int `path:"stream" doc:"Its index. The reply has the lines that start in the same half minute as the given second."`
}) error {
	s, err := open(ctx, call, in.ID)
	if err != nil {
		return err
	}
	defer s.Close()
	stream, err := s.stream(format.SubtitleStream, in.Stream)
	if err != nil {
		return err
	}
	if isPictureSubtitle(stream) {
		return problem.Invalid("These subtitles are pictures, which can only be burned in.")
	}
	from := math.Floor(in.At/subtitleWindowSeconds) * subtitleWindowSeconds
	track, err := c.linesOf(ctx, s, stream.Index, from, from+subtitleWindowSeconds)
	if err != nil {
		return explain(err)
	}
	describe(call, "text/vtt; charset=utf-8")
	_, _ = call.Response.Write(track.WebVTT()) // fails only if the caller has gone
	return nil
}

func (c *Converter) linesOf(ctx context.Context, s *source, stream int, from, to float64) (track subtitle.Track, err error) {
	if err := c.copying.Acquire(ctx, 1); err != nil {
		return track, err
	}
	defer c.copying.Release(1)
	var document []byte
	if s.isMatroska() {
		// ffmpeg would read on, through every frame, until it met a later line.
		document, err = video.MatroskaSubtitles(s, s.size, stream, from, to)
	} else {
		var out bytes.Buffer
		err = ffmpeg.Convert(ctx, s.File, &out, []string{"-copyts", "-ss", decimal(max(from-1, 0))},
			[]string{"-map", fmt.Sprint("0:", stream), "-to", decimal(to), "-fs", strconv.Itoa(format.MaxDocumentBytes), "-f", "srt"})
		document = out.Bytes()
	}
	if err != nil || len(document) == 0 {
		return track, err
	}
	track, err = subtitle.Read(document)
	track.Cues = slices.DeleteFunc(track.Cues, func(cue subtitle.Cue) bool { return cue.Start.Seconds() < from || cue.Start.Seconds() >= to })
	return track, err
}

func (c *Converter) preview(ctx context.Context, call *access.Call, in *struct{ Moment }) error {
	s, err := open(ctx, call, in.ID)
	if err != nil {
		return err
	}
	defer s.Close()
	if _, err := s.picture(); err != nil {
		return err
	}
	second := math.Floor(min(in.At, s.seconds)/previewStepSeconds) * previewStepSeconds
	file, err := c.cache.get(ctx, fmt.Sprint(s.version, "preview", second), c.copying, func(out io.Writer) error {
		picture, err := mediafile.Frame(ctx, s.File, s.streams, second, previewWidth)
		if err == nil {
			_, err = out.Write(picture)
		}
		return err
	})
	if err != nil {
		return explain(err)
	}
	defer file.Close()
	describe(call, "image/jpeg")
	call.LetKeep("private, max-age=600")
	http.ServeContent(call.Response, call.Request, "", time.Time{}, file)
	return nil
}
