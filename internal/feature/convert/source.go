package convert

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// source is an open media file that the caller may see, with what the scan found in it.
type source struct {
	*os.File
	id            db.ID
	size          int64
	container     string
	seconds       float64
	width, height int
	streams       []format.Stream
	// version changes with the file's contents.
	version string
	// url stands for the file on a worker.
	url string
}

// description is as much of a source as converting it needs.
type description struct {
	Seconds float64
	Streams []format.Stream
}

func (s *source) description() description { return description{s.seconds, s.streams} }

func (d description) of(input offload.Input) *source {
	return &source{File: input.File, url: input.URL, seconds: d.Seconds, streams: d.Streams}
}

func (s *source) input() ffmpeg.Input { return ffmpeg.Input{File: s.File, URL: s.url} }

func open(ctx context.Context, call *access.Call, id db.ID) (*source, error) {
	return openAs(ctx, call.WithUnmatched(), id)
}

func openAs(ctx context.Context, viewer *access.Viewer, id db.ID) (*source, error) {
	s := &source{id: id}
	err := viewer.Read(ctx).Query(`SELECT container, duration_sec, width_px, height_px, streams FROM media_assets WHERE id = ?`, id).
		Scan(&s.container, &s.seconds, &s.width, &s.height, db.JSON(&s.streams))
	if err != nil {
		return nil, err
	}
	handle, err := viewer.File(ctx, id)
	if err != nil {
		return nil, err
	}
	file, info, err := handle.Open()
	if err != nil {
		return nil, err
	}
	s.File, s.size, s.version = file, info.Size(), fmt.Sprint(id, info.Size(), info.ModTime().UnixNano())
	return s, nil
}

func (s *source) stream(kind format.StreamKind, index int) (format.Stream, error) {
	for _, stream := range s.streams {
		if stream.Kind == kind && stream.Index == index {
			return stream, nil
		}
	}
	return format.Stream{}, problem.Invalid("This file has no %s stream numbered %d.", kind, index)
}

func (s *source) picture() (format.Stream, error) {
	picture, found := format.FirstStream(s.streams, format.VideoStream)
	if !found {
		return picture, problem.Invalid("Alcove has found no video in this file.")
	}
	return picture, nil
}

// mainSound returns the track that plays unless another is chosen, or noStream.
func (s *source) mainSound() int {
	if sound, found := format.MainSound(s.streams); found {
		return sound.Index
	}
	return noStream
}

func (s *source) isMatroska() bool { return s.container == "mkv" || s.container == "webm" }

func isPictureSubtitle(stream format.Stream) bool {
	return slices.Contains([]string{"hdmv_pgs_subtitle", "dvd_subtitle", "dvb_subtitle", "xsub"}, stream.Codec)
}
