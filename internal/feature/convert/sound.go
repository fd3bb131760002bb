package convert

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"slices"
	"strconv"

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
	describe(call, "audio/mp4")
	return c.encodeSound(ctx, call, call.Response, Passage{File: in.ID, From: in.From}, func(track format.Stream) (string, []string) {
		return losslessSamples(track) + ":sample_rates=22050|32000|44100|48000|88200|96000:channel_layouts=mono|stereo|5.1(side)", []string{
			"-c:a", "flac", "-compression_level", "2", "-strict", "experimental",
			"-f", "mp4", "-movflags", "empty_moov+default_base_moof+skip_trailer", "-frag_duration", "1000000",
		}
	})
}

func losslessSamples(track format.Stream) string {
	if track.BitDepth > 16 {
		return "sample_fmts=s32"
	}
	return "sample_fmts=s16"
}

// Passage is a stretch of a file's sound. A To of 0 is the end.
type Passage struct {
	File     db.ID
	From, To float64
}

// SoundFormat is one that music apps can be sent.
type SoundFormat struct {
	Name, MIMEType string
	// Kilobits is the rate a second, which is 0 for a lossless format.
	Kilobits int

	lowest, highest int
	options         []string
}

// SoundFormatCalled returns one at no more than limit, if that is not 0 and the format can go so low.
func SoundFormatCalled(name string, limit int) (SoundFormat, bool) {
	for _, f := range []SoundFormat{
		{"mp3", "audio/mpeg", 192, 32, 320, []string{"-c:a", "libmp3lame", "-f", "mp3"}},
		{"opus", "audio/ogg", 128, 16, 256, []string{"-c:a", "libopus", "-f", "opus"}},
		{"aac", "audio/aac", 192, 32, 320, []string{"-c:a", "aac", "-f", "adts"}},
		{"flac", "audio/flac", 0, 0, 0, []string{"-c:a", "flac", "-compression_level", "2", "-f", "flac"}},
	} {
		if f.Name != name {
			continue
		}
		f.Kilobits = min(max(cmp.Or(limit, f.Kilobits), f.lowest), f.highest)
		if name == "mp3" { // its encoder would take the nearest rate that the format has, even one above
			rates := []int{320, 256, 224, 192, 160, 128, 112, 96, 80, 64, 56, 48, 40, 32}
			f.Kilobits = rates[slices.IndexFunc(rates, func(rate int) bool { return rate <= f.Kilobits })]
		}
		return f, true
	}
	return SoundFormat{}, false
}

// Transcode writes a Passage to out in another format, as fast as out takes it. It returns an error only before it has written.
func (c *Converter) Transcode(ctx context.Context, call *access.Call, out io.Writer, p Passage, to SoundFormat) error {
	return c.encodeSound(ctx, call, out, p, func(track format.Stream) (string, []string) {
		if to.Kilobits == 0 {
			return losslessSamples(track), to.options
		}
		return "channel_layouts=mono|stereo:sample_rates=44100|48000", append([]string{"-b:a", strconv.Itoa(to.Kilobits) + "k"}, to.options...)
	})
}

// encodeSound asks encoding for the options of an aformat filter, and for those of the output.
func (c *Converter) encodeSound(ctx context.Context, call *access.Call, to io.Writer, p Passage, encoding func(format.Stream) (string, []string)) error {
	s, err := open(ctx, call, p.File)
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
	runUp := min(p.From, marginSeconds)
	if p.From > runUp {
		seek = []string{"-ss", decimal(p.From - runUp)}
	}
	if s.container == "m4a" && track.Codec == "aac" {
		// The encoder filled its last packet with silence, which only the header's length tells apart.
		p.To = cmp.Or(p.To, s.seconds)
	}
	trim := "atrim=start=" + decimal(runUp)
	if p.To > p.From {
		trim += ":end=" + decimal(p.To-p.From+runUp)
	}
	samples, options := encoding(track)
	out := &countingWriter{to: to}
	err = ffmpeg.Convert(ctx, s.File, out, seek, append([]string{
		"-map", "0:a:0", "-map_metadata", "-1", "-map_chapters", "-1", "-af", trim + ",aformat=" + samples + ",asetpts=N/SR/TB",
	}, options...))
	if err != nil && out.written > 0 {
		panic(http.ErrAbortHandler) // half a song must not pass for a whole one
	}
	return explain(err)
}
