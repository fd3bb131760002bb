package align

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/format/narration"
	"github.com/alcove-library/alcove/internal/format/overlay"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

const epubType = "application/epub+zip"

// export makes the EPUB as it sends it, so nothing is kept on disk.
func export(ctx context.Context, call *access.Call, in *access.ByID) error {
	read := call.Read(ctx)
	m, err := mapWithID(read, in.ID)
	if err != nil {
		return err
	}
	var exportable bool
	var made time.Time
	if err := read.Query(`SELECT `+isExportable+`, requested_at FROM alignment_jobs WHERE id = ?`, m.id).Scan(&exportable, &made); err != nil {
		return err
	} else if !exportable {
		return problem.Conflict("Only a book that is in step to the sentence, and has no narration of its own, can be exported.")
	}
	work, err := shelf.Get(read, m.book)
	if err != nil {
		return err
	}
	parts, err := partsOf(ctx, call.Viewer, m.edition)
	if err != nil {
		return err
	}
	file, size, err := openFile(ctx, call.Viewer, m.file)
	if err != nil {
		return err
	}
	defer file.Close()
	clips, err := clipsOf(read, m.id, startsOf(parts))
	if err != nil {
		return err
	}
	sounds, err := soundsOf(ctx, parts)
	if err != nil {
		return err
	}
	var edition *overlay.Edition
	book, err := ebook.ReadContents(file, size)
	if err == nil {
		edition, err = overlay.Add(book, clips, sounds, made)
	}
	if errors.Is(err, format.ErrDamaged) || errors.Is(err, format.ErrUnknownFormat) {
		return problem.Conflict("The book cannot be exported: %v.", err)
	} else if err != nil {
		return err
	}
	httpx.Attachment(call.Response.Header(), work.Title+" (read along).epub", epubType)
	if edition.Write(call.Response) != nil {
		panic(http.ErrAbortHandler) // part of a book must not pass for the whole
	}
	return nil
}

// clipsOf has each clip run on to the next, or a player would cut the pauses out.
func clipsOf(read db.Reader, alignment db.ID, starts []float64) (clips []overlay.Clip, err error) {
	const shortest = 0.05
	whole, err := db.Collect(read.Query(`
		SELECT section, from_mark, to_mark, start_ms / 1000.0, end_ms / 1000.0 FROM alignment_sentences
		WHERE job_id = ? AND confidence >= ? ORDER BY end_key`, alignment, narration.Sure),
		func(c *overlay.Clip) []any { return []any{&c.Section, &c.From, &c.To, &c.Begin, &c.End} })
	for i, clip := range whole {
		if i+1 < len(whole) && whole[i+1].Begin < clip.End+longestPause {
			clip.End = whole[i+1].Begin
		}
		for sound, start := range starts[:len(starts)-1] {
			if begin, end := max(clip.Begin, start), min(clip.End, starts[sound+1]); end-begin >= shortest {
				clips = append(clips, overlay.Clip{Sentence: clip.Sentence, Sound: sound, Begin: begin - start, End: end - start})
			}
		}
	}
	return clips, err
}

// soundsOf converts what is neither MP3 nor AAC, which are all that every reader of EPUB 3 plays.
func soundsOf(ctx context.Context, parts []part) (sounds []overlay.Sound, err error) {
	for _, p := range parts {
		isAAC := p.codec == "aac" && (p.container == "m4b" || p.container == "m4a" || p.container == "mp4")
		asItIs := isAAC || p.container == "mp3"
		if !asItIs && !tools.FFmpeg.Installed() {
			return nil, problem.Conflict("This audiobook must be converted to MP3 for an EPUB, and the server has no ffmpeg.")
		}
		sounds = append(sounds, overlay.Sound{IsMP3: !isAAC, WriteTo: func(out io.Writer) error {
			file, err := p.Open()
			if err != nil {
				return err
			}
			defer file.Close()
			if !asItIs {
				return ffmpeg.Convert(ctx, file, out, nil, []string{"-map", "0:a:0", "-ac", "1", "-b:a", "64k", "-f", "mp3"})
			}
			_, err = io.Copy(out, file)
			return err
		}})
	}
	return sounds, nil
}
