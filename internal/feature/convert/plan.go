package convert

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// PlaybackPlan is how a browser should play a video.
type PlaybackPlan struct {
	Method string `json:"method" enum:"direct,remux,transcode" doc:"Direct is the file itself. The others are HLS: remux keeps the picture as it is."`
	URL    string `json:"url" doc:"From the server's root, without the first slash."`
	Audio  *int   `json:"audio" doc:"The index of the sound track that will be heard."`
}

type planRequest struct {
	ID       db.ID    `path:"id"`
	Supports []string `query:"supports" doc:"What the player can decode, with commas: containers such as mp4 and mkv, codecs by ffmpeg's names, h264_10 and hevc_10 for ten bits, and dolby_vision."`
	Quality  int      `query:"quality" enum:"1080,720,480" doc:"The most lines to send. The original, when absent."`
	Audio    int      `query:"audio" default:"-1" doc:"The index of a sound track. The main one, when absent."`
	Burn     int      `query:"burn" default:"-1" doc:"The index of picture subtitles to burn in."`
}

func (c *Converter) plan(ctx context.Context, call *access.Call, in *planRequest) (plan PlaybackPlan, err error) {
	s, err := open(ctx, call, in.ID)
	if err != nil {
		return plan, err
	}
	defer s.Close()
	r := recipe{audio: in.Audio, burn: in.Burn}
	if r.audio == noStream {
		r.audio = s.mainSound()
	}
	var sound format.Stream
	if r.audio != noStream {
		if sound, err = s.stream(format.AudioStream, r.audio); err != nil {
			return plan, err
		}
		plan.Audio = &r.audio
	}
	picture, _ := s.picture()
	keepsPicture := in.decodes(picture) && in.fits(s) && r.burn == noStream
	if keepsPicture && in.has(s.container) && (r.audio == noStream || in.has(sound.Codec) && s.playsByItself(sound)) {
		plan.Method, plan.URL = "direct", "stream/files/"+s.id.String()
		return plan, nil
	}

	cuts := c.cuts.of(s)
	r.copyAudio = cuts.indexed && in.has(sound.Codec) && slices.Contains([]string{"aac", "ac3", "eac3"}, sound.Codec)
	plan.Method = "remux"
	if !keepsPicture || !cuts.copyable() || !slices.Contains([]string{"h264", "hevc", "vp9", "av1"}, picture.Codec) {
		plan.Method, r.height = "transcode", cmp.Or(in.Quality, 1080)
	}
	if err := r.check(s); err != nil {
		return plan, err
	}
	if !tools.FFmpeg.Installed() {
		return plan, errNoFFmpeg
	}
	plan.URL = fmt.Sprintf("stream/files/%s/hls/%s/index.m3u8", s.id, r)
	return plan, nil
}

func (in *planRequest) has(name string) bool { return slices.Contains(in.Supports, name) }

func (in *planRequest) decodes(picture format.Stream) bool {
	name := picture.Codec
	if picture.BitDepth > 8 && (name == "h264" || name == "hevc") {
		name += "_10"
	}
	// A file that waits for ffprobe lists no streams, and is worth trying as it is.
	return name == "" || in.has(name) && (!picture.DolbyVisionOnly() || in.has("dolby_vision"))
}

// fits reports whether the file is within the chosen quality as it is.
func (in *planRequest) fits(s *source) bool {
	return in.Quality == 0 || s.height <= in.Quality && s.width <= widthFor(in.Quality) &&
		float64(s.size)*8 <= s.seconds*float64(maxBitsPerSecond(in.Quality))
}

func widthFor(height int) int { return (height*16/9 + 1) / 2 * 2 }

// playsByItself reports whether browsers, some of which take the first track and
// some the one marked as the default, all come to this one.
func (s *source) playsByItself(sound format.Stream) bool {
	first, _ := format.FirstStream(s.streams, format.AudioStream)
	return first.Index == sound.Index && (sound.Default ||
		!slices.ContainsFunc(s.streams, func(other format.Stream) bool { return other.Kind == format.AudioStream && other.Default }))
}
