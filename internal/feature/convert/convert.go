// Package convert gives a browser what it cannot play as it is: video as HLS,
// sound as FLAC, and the subtitles and preview pictures inside a file.
//
// Each piece is made by one run of ffmpeg for the request that wants it. So work
// is never further ahead than the player asks, and ends when its request does.
// Offline copies alone are whole files, made by a job.
package convert

import (
	"errors"
	"log/slog"
	"net/http"
	"runtime"
	"strconv"

	"golang.org/x/sync/semaphore"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// Limits bounds what converting may use.
type Limits struct {
	// Jobs is how many pieces of video are encoded at once.
	Jobs       int
	CacheBytes int64
}

// DefaultLimits suits a small server.
func DefaultLimits() Limits { return Limits{Jobs: 1, CacheBytes: 10_000_000_000} }

// maxSoundStreams is generous, as each mostly waits for its listener.
const maxSoundStreams = 32

// Converter makes and keeps converted pieces.
type Converter struct {
	// Workers may be nil.
	Workers *offload.Pool

	cache    *cache
	encoders *encoders
	cuts     cutsOfFiles
	// copying is for light work, which must not queue behind an encode.
	encoding, copying, sounding *semaphore.Weighted
}

// New returns a Converter that keeps its pieces in dir, which may be emptied at any time.
func New(dir string, limits Limits, log *slog.Logger) *Converter {
	return &Converter{
		cache:    &cache{dir: dir, limit: limits.CacheBytes},
		encoders: &encoders{candidates: hardwareEncoders(), log: log},
		encoding: semaphore.NewWeighted(int64(limits.Jobs)),
		copying:  semaphore.NewWeighted(int64(max(runtime.NumCPU(), 2))),
		sounding: semaphore.NewWeighted(maxSoundStreams),
	}
}

// Prune deletes the pieces that nobody has played for a month, and returns the bytes that it freed.
func (c *Converter) Prune() int64 { return c.cache.prune() }

// Busy reports whether it is encoding as much video as it may.
func (c *Converter) Busy() bool {
	free := c.encoding.TryAcquire(1)
	if free {
		c.encoding.Release(1)
	}
	return !free
}

// AddRoutes adds the routes for converted media.
func (c *Converter) AddRoutes(r *access.Router) {
	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/files/{id}/playback", "plan-playback", "Find the best way to play a video"), c.plan)
	access.Stream(r, op("GET /stream/files/{id}/hls/{recipe}/index.m3u8", "stream-hls-playlist", "Get a video's HLS playlist"), playlistType, c.playlist)
	access.Stream(r, op("GET /stream/files/{id}/hls/{recipe}/init.mp4", "stream-hls-header", "Get the header of its segments"), "video/mp4", c.header)
	access.Stream(r, op("GET /stream/files/{id}/hls/{recipe}/{segment}", "stream-hls-segment", "Get a segment"), "video/mp4", c.segment)
	access.Stream(r, op("GET /stream/files/{id}/sound", "stream-sound", "Get a file's sound as FLAC in fragmented MP4"), "audio/mp4", c.sound)
	access.Stream(r, op("GET /stream/files/{id}/subtitles/{stream}", "stream-subtitles", "Get half a minute of a video's own subtitles as WebVTT"), "text/vtt", c.subtitles)
	access.Stream(r, op("GET /stream/files/{id}/preview", "stream-preview", "Get a small picture from a video"), "image/jpeg", c.preview)
}

var (
	errNoFFmpeg = problem.New(http.StatusNotImplemented,
		"This file has to be converted for this player, and the server has no ffmpeg. "+
			"An administrator can install it: Settings, under Tools, shows how.")
	errDolbyVision = problem.Invalid("This video is in Dolby Vision profile 5, which only a Dolby Vision screen can show. " +
		"Converted, it would be green and purple. Play it on such a screen, with no change of quality.")
)

// explain words a failure to convert for the person who is waiting.
func explain(err error) error {
	switch {
	case errors.Is(err, tools.ErrMissing):
		return errNoFFmpeg
	case errors.Is(err, mediafile.ErrDolbyVisionOnly):
		return errDolbyVision
	case errors.Is(err, ffmpeg.ErrRefused), mediafile.FileAtFault(err):
		return problem.Invalid("This file could not be converted (%v). It may be damaged here, or the server may need ffmpeg 5.1 or later.", err)
	}
	return err
}

func describe(call *access.Call, mimeType string) {
	httpx.Inert(call.Response.Header())
	call.Response.Header().Set("Content-Type", mimeType)
}

func decimal(seconds float64) string { return strconv.FormatFloat(seconds, 'f', 6, 64) }
