package segments

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/analysis"
	"github.com/alcove-library/alcove/internal/format/soundprint"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/tools"
	"github.com/alcove-library/alcove/sdk"
)

const (
	longestPrint  = 1800
	mostStretches = 10_000
	decodesPerRun = 500
	// printsKept is enough for both ends of an episode and of its neighbours.
	printsKept = 2 * (mostNeighbours + 2)
)

// analyser answers the calls about what is in a file. It runs one ffmpeg at a time, for all plugins together.
type analyser struct{ turn *semaphore.Weighted }

func answerAnalysis(plugins *plugin.Host) {
	a := analyser{semaphore.NewWeighted(1)}
	plugin.Handle(plugins, "media.chapters", sdk.MediaAnalyse, chapters)
	plugin.Handle(plugins, "media.fingerprint", sdk.MediaAnalyse, a.fingerprint)
	plugin.Handle(plugins, "media.silences", sdk.MediaAnalyse, a.silences)
	plugin.Handle(plugins, "media.black_frames", sdk.MediaAnalyse, a.blackFrames)
}

// asking is what the calls of one run of the hook share with the search.
type asking struct {
	prints       *recentPrints
	lackedFFmpeg atomic.Bool
}

// askingOf gives a call in any other hook one that nobody reads.
func askingOf(c *plugin.Call) *asking {
	if during, is := c.Run.With.(*asking); is {
		return during
	}
	return &asking{prints: &recentPrints{}}
}

// recentPrints spares decoding an episode again for each of its neighbours. It lasts for one search.
type recentPrints struct {
	mutex  sync.Mutex
	prints []keptPrint
}

type printKey struct {
	file     db.ID
	contents int64
	within   analysis.Stretch
}

type keptPrint struct {
	key   printKey
	words []uint32
}

func (r *recentPrints) find(key printKey) ([]uint32, bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if at := slices.IndexFunc(r.prints, func(p keptPrint) bool { return p.key == key }); at >= 0 {
		return r.prints[at].words, true
	}
	return nil, false
}

func (r *recentPrints) add(key printKey, words []uint32) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.prints = append(slices.Delete(r.prints, 0, max(len(r.prints)+1-printsKept, 0)), keptPrint{key, words})
}

// excerpt is a stretch of a file that the plugin may see.
type excerpt struct {
	printKey
	viewer  *access.Viewer
	seconds float64
	streams []format.Stream
}

func excerptOf(ctx context.Context, c *plugin.Call, asked sdk.Excerpt) (e excerpt, err error) {
	if e.viewer, err = c.Viewer(ctx); err != nil {
		return e, err
	}
	_ = e.file.UnmarshalText([]byte(asked.FileID)) // what is no id is not found
	found, err := e.viewer.Read(ctx).Query(`SELECT sample_hash, duration_sec, streams FROM media_assets WHERE id = ?`, e.file).
		Find(&e.contents, &e.seconds, db.JSON(&e.streams))
	e.within = analysis.Stretch{Start: asked.Start, End: min(cmp.Or(asked.End, e.seconds), e.seconds)}
	switch {
	case err != nil:
	case !found:
		err = sdk.Fail(sdk.ItemUnreadable, "There is no such file.")
	case e.seconds == 0:
		err = sdk.Fail(sdk.ItemUnsupported, "The file has no known length.")
	case e.within.Start < 0 || e.within.End-e.within.Start < 0.01:
		err = problem.Invalid("A stretch has to start within its file, and end after that.")
	}
	return e, err
}

func open(ctx context.Context, viewer *access.Viewer, id db.ID) (*os.File, error) {
	handle, err := viewer.File(ctx, id)
	if err != nil {
		return nil, err
	}
	file, _, err := handle.Open()
	return file, err
}

func chapters(ctx context.Context, c *plugin.Call, asked sdk.Excerpt) ([]sdk.Chapter, error) {
	e, err := excerptOf(ctx, c, sdk.Excerpt{FileID: asked.FileID})
	if err != nil {
		return nil, err
	}
	all, err := db.Collect(e.viewer.Read(ctx).Query(`
		SELECT title, start_ms / 1000.0, coalesce(lead(start_ms) OVER (ORDER BY start_ms, chapter_index) / 1000.0, ?1)
		FROM media_asset_chapters WHERE asset_id = ?2 AND start_ms / 1000.0 < ?1 ORDER BY start_ms, chapter_index`, e.seconds, e.file),
		func(c *sdk.Chapter) []any { return []any{&c.Title, &c.Start, &c.End} })
	return append([]sdk.Chapter{}, all...), err
}

var errNoSound = sdk.Fail(sdk.ItemUnsupported, "The file has no sound.")

func (a analyser) fingerprint(ctx context.Context, c *plugin.Call, asked sdk.Excerpt) (heard sdk.Fingerprint, err error) {
	e, err := excerptOf(ctx, c, asked)
	sound, hasSound := format.MainSound(e.streams)
	switch {
	case err != nil:
		return heard, err
	case !hasSound:
		return heard, errNoSound
	case e.within.End-e.within.Start > longestPrint:
		return heard, problem.Invalid("A fingerprint may be of %d seconds at most.", longestPrint)
	}
	recent := askingOf(c).prints
	words, known := recent.find(e.printKey)
	if !known {
		err = a.decode(ctx, c, e, func(file *os.File) (err error) {
			if words, err = analysis.Fingerprint(ctx, file, sound.Index, e.within); err == nil {
				recent.add(e.printKey, words)
			}
			return err
		})
	}
	return sdk.Fingerprint{StepSeconds: soundprint.Step, Words: words}, err
}

func (a analyser) silences(ctx context.Context, c *plugin.Call, asked sdk.SilenceQuery) ([]sdk.Stretch, error) {
	e, err := excerptOf(ctx, c, asked.Excerpt)
	sound, hasSound := format.MainSound(e.streams)
	level := cmp.Or(asked.UnderDB, -50)
	switch {
	case err != nil:
		return nil, err
	case !hasSound:
		return nil, errNoSound
	case level < -90 || level > -10:
		return nil, problem.Invalid("The level of a silence is from -90 to -10 decibels.")
	}
	return a.stretches(ctx, c, e, func(file *os.File) ([]analysis.Stretch, error) {
		return analysis.Silences(ctx, file, sound.Index, e.within, level, asked.ShortestSeconds)
	})
}

func (a analyser) blackFrames(ctx context.Context, c *plugin.Call, asked sdk.BlackFrameQuery) ([]sdk.Stretch, error) {
	e, err := excerptOf(ctx, c, asked.Excerpt)
	if err != nil {
		return nil, err
	}
	if _, has := format.FirstStream(e.streams, format.VideoStream); !has {
		return nil, sdk.Fail(sdk.ItemUnsupported, "The file has no picture.")
	}
	return a.stretches(ctx, c, e, func(file *os.File) ([]analysis.Stretch, error) {
		return analysis.BlackFrames(ctx, file, e.within, asked.ShortestSeconds)
	})
}

func (a analyser) stretches(ctx context.Context, c *plugin.Call, e excerpt, find func(*os.File) ([]analysis.Stretch, error)) ([]sdk.Stretch, error) {
	all := []sdk.Stretch{}
	err := a.decode(ctx, c, e, func(file *os.File) error {
		found, err := find(file)
		for _, one := range found[:min(len(found), mostStretches)] {
			all = append(all, sdk.Stretch(one))
		}
		return err
	})
	return all, err
}

// decode runs something that uses ffmpeg, and gives its failure a cause.
func (a analyser) decode(ctx context.Context, c *plugin.Call, e excerpt, use func(*os.File) error) error {
	if c.Count("decodes") > decodesPerRun {
		return sdk.Fail(sdk.LimitRequests, "A run may have %d stretches analysed.", decodesPerRun)
	}
	if err := a.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer a.turn.Release(1)
	file, err := open(ctx, e.viewer, e.file)
	if err == nil {
		defer file.Close()
		err = use(file)
	}
	switch {
	case errors.Is(err, tools.ErrMissing):
		askingOf(c).lackedFFmpeg.Store(true)
		return sdk.Fail(sdk.ToolMissing, "ffmpeg is not installed.")
	case errors.Is(err, access.ErrUnreachable), errors.Is(err, problem.ErrNotFound):
		return sdk.Fail(sdk.LibraryDisk, "The file cannot be reached. Its drive may be offline.")
	case errors.Is(err, ffmpeg.ErrRefused):
		return sdk.Fail(sdk.ItemUnreadable, "%v", err)
	}
	return err
}
