package align

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/format/language"
	"github.com/alcove-library/alcove/internal/format/narration"
	"github.com/alcove-library/alcove/internal/format/overlay"
	"github.com/alcove-library/alcove/internal/format/prose"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/offload"
)

// Method is how a map was made.
type Method string

// The methods.
const (
	BySpeech  Method = "speech"
	ByOverlay Method = "overlay"
	Roughly   Method = "rough"
)

// otherLanguage is narration.Different where the two titles' own tags say why.
const otherLanguage narration.Mismatch = "language"

type outcome struct {
	narration.Result
	sentences   []prose.Sentence
	method      Method
	hasOverlays bool
}

// part is a file of an audiobook.
type part struct {
	narration.Part
	id        db.ID
	size      uint64
	container string
	codec     string
}

func openFile(ctx context.Context, viewer *access.Viewer, id db.ID) (*os.File, int64, error) {
	handle, err := viewer.File(ctx, id)
	if err != nil {
		return nil, 0, err
	}
	file, info, err := handle.Open()
	if err != nil {
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// partsOf returns an edition's files in playing order, once it has seen that each can be opened.
func partsOf(ctx context.Context, viewer *access.Viewer, edition db.ID) (parts []part, err error) {
	type row struct {
		part
		size int64
	}
	rows, err := db.Collect(viewer.Read(ctx).Query(`
		SELECT a.id, a.file_size_bytes, a.container, a.streams ->> '$[0].codec', a.duration_sec,
			(SELECT json_group_array(start_ms / 1000.0 ORDER BY start_ms) FROM media_asset_chapters WHERE asset_id = a.id)
		FROM media_assets a WHERE a.edition_id = ? AND +a.missing_since IS NULL ORDER BY a.part_order, a.id`, edition),
		func(r *row) []any {
			return []any{&r.id, &r.size, &r.container, &r.codec, &r.Seconds, db.JSON(&r.Chapters)}
		})
	for _, r := range rows {
		r.part.size, r.Open = uint64(r.size), func() (*os.File, error) {
			file, _, err := openFile(ctx, viewer, r.id)
			return file, err
		}
		file, err := r.Open()
		if err != nil {
			return nil, err
		}
		file.Close()
		parts = append(parts, r.part)
	}
	return parts, err
}

// makeMap takes the best way that the book and the installed programs allow.
func makeMap(ctx context.Context, viewer *access.Viewer, workers *offload.Pool, p pair, task narration.Task) (made outcome, err error) {
	// A pair that stopped the server would be the first to be taken up at each start.
	defer func() {
		if cause := recover(); cause != nil {
			made, err = outcome{}, fmt.Errorf("a fault in Alcove: %v", cause)
		}
	}()
	file, size, err := openFile(ctx, viewer, p.file)
	if err != nil {
		return made, err
	}
	defer file.Close()
	book, err := ebook.ReadContents(file, size)
	if err != nil {
		return made, err
	}
	parts, err := partsOf(ctx, viewer, p.edition)
	if err != nil {
		return made, err
	}
	for _, part := range parts {
		if task.Parts = append(task.Parts, part.Part); part.Seconds == 0 {
			return made, errors.New("the length of a file of the audiobook is not known")
		}
	}
	// Overlays that cannot be read are as good as none.
	if clips, sounds, err := overlay.Read(book); err == nil && areTheParts(sounds, parts) {
		return fromOverlays(clips, parts), nil
	}
	if task.Sentences, err = prose.Read(book); err != nil {
		return made, err
	} else if len(task.Sentences) == 0 {
		return made, errors.New("the book has no text, only pictures")
	}
	var spoken string
	if _, err := viewer.Read(ctx).Query(`
		SELECT v.value FROM editions e JOIN canonical_value_arrays v ON v.entity_id = e.work_id AND v.key = 'language'
		WHERE e.id = ? ORDER BY v.ordinal LIMIT 1`,
		p.edition).Find(&spoken); err != nil {
		return made, err
	}
	spoken = language.Primary(spoken)
	task.Language = cmp.Or(book.Language, spoken, "en")
	differ := spoken != "" && spoken != task.Language
	// No pair is in the Vault, but one may have been moved there since it was listed.
	if workers != nil && (!viewer.FileMayLeave(ctx, p.file) || slices.ContainsFunc(parts, func(p part) bool { return !viewer.FileMayLeave(ctx, p.id) })) {
		workers = nil
	}
	timed, err := match(ctx, workers, task)
	made = outcome{timed.Result, task.Sentences, timed.Method, overlay.Has(book)}
	// Tags are often wrong, so they explain a mismatch but do not make one, unless there is nothing else to go by.
	if differ && (made.Mismatch == narration.Different || made.method == Roughly) {
		made.Mismatch = otherLanguage
	}
	return made, err
}

// areTheParts reports whether the sound that overlays are timed against is this very recording.
func areTheParts(sounds []*archive.Entry, parts []part) bool {
	return len(sounds) > 0 && slices.EqualFunc(sounds, parts, func(sound *archive.Entry, p part) bool { return sound.Size == p.size })
}

func fromOverlays(clips []overlay.Clip, parts []part) outcome {
	made, starts := outcome{method: ByOverlay, hasOverlays: true}, startsOf(parts)
	for i, clip := range clips {
		start := starts[clip.Sound]
		timing := narration.Timing{StartMS: int(1000 * (start + clip.Begin)), EndMS: int(1000 * (start + cmp.Or(clip.End, parts[clip.Sound].Seconds))), Confidence: 1}
		if i > 0 && clips[i-1].CFI == clip.CFI { // it runs on in the next file
			made.Timings[len(made.Timings)-1].EndMS = timing.EndMS
		} else {
			made.sentences, made.Timings = append(made.sentences, clip.Sentence), append(made.Timings, timing)
		}
	}
	return made
}

// startsOf returns the second at which each part starts, and then the end.
func startsOf(parts []part) []float64 {
	starts := []float64{0}
	for i, part := range parts {
		starts = append(starts, starts[i]+part.Seconds)
	}
	return starts
}
