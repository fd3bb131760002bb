package convert

import (
	"context"
	"net/http"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// sound decodes in one run from the given second to the end. FLAC adds no
// samples and loses none, so a player can join one track to the next exactly.
func (c *Converter) sound(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID   `path:"id"`
	From float64 `query:"from" minimum:"0" maximum:"10000000" doc:"The second to start at, which becomes the reply's second 0."`
}) error {
	s, err := open(ctx, call, in.ID)
	if err != nil {
		return err
	}
	defer s.Close()
	track, found := format.FirstStream(s.streams, format.AudioStream)
	if !found && tools.FFmpeg.Installed() {
		return problem.Invalid("Alcove has found no sound in this file.")
	}
	if !c.sounding.TryAcquire(1) {
		return problem.New(http.StatusTooManyRequests, "The server is already converting %d songs. Try again in a moment.", maxSoundStreams)
	}
	defer c.sounding.Release(1)

	var seek []string
	// Some decoders need a run-up, and give silence or noise until they have had it.
	runUp := min(in.From, marginSeconds)
	if in.From > runUp {
		seek = []string{"-ss", decimal(in.From - runUp)}
	}
	samples := "s16"
	if track.BitDepth > 16 {
		samples = "s32"
	}
	trim := "atrim=start=" + decimal(runUp)
	if s.container == "m4a" && track.Codec == "aac" && s.seconds > in.From {
		// The encoder filled its last packet with silence, which only the header's length tells apart.
		trim += ":end=" + decimal(s.seconds-in.From+runUp)
	}
	describe(call, "audio/mp4")
	out := &countingWriter{to: call.Response}
	err = ffmpeg.Convert(ctx, s.File, out, seek, []string{
		"-map", "0:a:0", "-map_metadata", "-1", "-map_chapters", "-1",
		"-af", trim + ",aformat=sample_fmts=" + samples + ":sample_rates=22050|32000|44100|48000|88200|96000:channel_layouts=mono|stereo|5.1(side),asetpts=N/SR/TB",
		"-c:a", "flac", "-compression_level", "2", "-strict", "experimental",
		"-f", "mp4", "-movflags", "empty_moov+default_base_moof+skip_trailer", "-frag_duration", "1000000",
	})
	if err != nil && out.written > 0 {
		panic(http.ErrAbortHandler) // half a song must not pass for a whole one
	}
	return explain(err)
}
