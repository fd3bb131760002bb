package video

import (
	"cmp"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/codec"
	"github.com/alcove-library/alcove/internal/format/av/riff"
)

type avi struct {
	*av.File
	nextIndex int
	// picture is the first video stream's, as far as the header describes it.
	picture    codec.Picture
	videoCodec string
}

func parseAVI(f *av.File) error {
	f.Facts.Container = "avi"
	a := avi{File: f}
	for chunk := range riff.Chunks(f, av.Span{Start: 12, End: f.Size}, false) {
		switch chunk.ID {
		case "hdrl":
			for inner := range riff.Chunks(f, chunk.Span, false) {
				switch inner.ID {
				case "strl":
					a.readStream(inner.Span)
				case "IDIT":
					f.Recording.Date = av.Text(f.Head(inner.Span, 64))
				}
			}
		case "INFO":
			riff.ReadInfo(f, chunk.Span)
		case "movi":
			// AVI had no place for a pixel's shape at first, so encoders state it in the first frame.
			if a.picture.PixelAspect == 0 && (a.videoCodec == "mpeg4" || a.videoCodec == "h264") {
				_, inFrame := codec.FindPicture(a.videoCodec, f.Head(chunk.Span, 64<<10))
				a.picture.PixelAspect = inFrame.PixelAspect
			}
		}
		// Files over a gigabyte go on in further parts, which hold only media.
		if chunk.ID == "RIFF" {
			break
		}
	}
	if len(f.Facts.Streams) == 0 {
		return format.Damaged("its AVI header is cut short or lists no audio or video")
	}
	f.SetDisplaySize(a.picture.Width, a.picture.Height, a.picture.PixelAspect, false)
	return nil
}

func (a *avi) readStream(list av.Span) {
	var stream format.Stream
	var kind, title string
	var seconds, frameAspect float64
	var width, height int
	for chunk := range riff.Chunks(a.File, list, false) {
		switch fields := a.Head(chunk.Span, 256); chunk.ID {
		case "strh":
			kind = string(fields.Take(4))
			scale, rate := fields.Skip(16).LE(4), fields.LE(4)
			seconds = av.Seconds(fields.Skip(4).LE(4)*scale, rate)
		case "strf":
			switch kind {
			case "vids":
				stream.Kind = format.VideoStream
				stream.Codec, width, height = riff.VideoFormat(fields)
			case "auds":
				stream, _ = riff.AudioFormat(fields)
			}
		case "strn":
			title = av.Text(fields)
		case "vprp":
			down, across := fields.Skip(20).LE(2), fields.LE(2)
			frameAspect = float64(across) / float64(max(down, 1))
		}
	}
	stream.Index, stream.Title = a.nextIndex, title
	if a.nextIndex++; stream.Kind == "" {
		return
	}
	a.AddStream(stream)
	if stream.Kind == format.VideoStream && a.videoCodec == "" {
		a.videoCodec = stream.Codec
		a.picture = codec.Picture{Width: width, Height: height, PixelAspect: frameAspect * float64(height) / float64(max(width, 1))}
		a.Facts.DurationSeconds = cmp.Or(seconds, a.Facts.DurationSeconds)
	}
	a.Facts.DurationSeconds = cmp.Or(a.Facts.DurationSeconds, seconds)
}
