package textindex

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/language"
	"github.com/alcove-library/alcove/internal/format/subtitle"
	"github.com/alcove-library/alcove/internal/format/video"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
)

const (
	// mostStreams bounds the tracks that are read from inside one file, which may have dozens.
	mostStreams = 4
	// stretchSeconds is how much of a Matroska file is read between rests.
	stretchSeconds = 30
	// fallbackLanguage is the one that most labels are in.
	fallbackLanguage = "en"
)

// notRejected is true of a row of text_tracks, t, that nobody has marked as wrong.
const notRejected = `NOT EXISTS (
	SELECT 1 FROM main.text_track_rejections r WHERE (r.asset_id, r.kind, r.provider, r.source_id) = (t.asset_id, t.kind, t.provider, t.source_id))`

const (
	videoFiles = ` FROM media_assets a CROSS JOIN editions e ON e.id = a.edition_id CROSS JOIN works w ON w.id = e.work_id
		CROSS JOIN library_directories d ON d.id = a.directory_id CROSS JOIN library_folders f ON f.id = d.folder_id
		LEFT JOIN subtitle_index_assets x ON x.asset_id = a.id
		WHERE +w.work_type IN ('movie', 'episode', 'video') AND NOT e.is_extra AND +a.missing_since IS NULL
			AND f.offline_since IS NULL AND w.library_id NOT IN (SELECT library_id FROM vault_libraries)`
	fileStamp = `concat_ws(' ', a.file_size_bytes, a.modified_ns, d.sidecars, hex(w.library_id), w.rating_age, (
		SELECT group_concat(hex(t.id), '') FROM text_tracks t WHERE t.asset_id = a.id AND ` + notRejected + `))`
	// dueFiles selects those that are due at the time ?1.
	dueFiles = `SELECT a.id` + videoFiles + ` AND (x.source_stamp IS NOT ` + fileStamp + ` OR x.next_retry_at <= ?1)`
)

// videoFile is one whose subtitles are being read.
type videoFile struct {
	id, top, library       db.ID
	rating, tries          int
	size, modified         int64
	seconds                float64
	container, stamp       string
	streams                []format.Stream
	tracks, alreadyIndexed []*track
}

// track is a row of subtitle_index_tracks, or what is to become one.
type track struct {
	id                        int64
	stored                    *db.ID
	stream                    *int
	language, stamp, audience string
	forced                    bool
	cues                      []subtitle.Cue
	failure                   error
}

func (t *track) sameSource(other *track) bool {
	return (t.stored != nil && other.stored != nil && *t.stored == *other.stored) || (t.stream != nil && other.stream != nil && *t.stream == *other.stream)
}

// indexFile returns an error only for a fault of the store's. One of the file's is kept with its track.
func (ix *Indexer) indexFile(ctx context.Context, id db.ID, rest func()) error {
	v, found, err := ix.loadFile(ctx, id)
	if !found || err != nil {
		return err
	}
	var inside, changed []*track
	audience := audienceOf(v.library, v.rating)
	for _, t := range v.tracks {
		if t.audience = audience; t.stored != nil {
			ix.readStored(ctx, t)
		}
		i := slices.IndexFunc(v.alreadyIndexed, func(old *track) bool { return old.sameSource(t) && old.stamp == t.stamp })
		switch {
		case i >= 0 && v.alreadyIndexed[i].audience == audience:
			t.id = v.alreadyIndexed[i].id
			continue
		case i >= 0: // only who may see it has changed
			if t.cues, err = cuesOf(ix.store.Read(ctx), v.alreadyIndexed[i].id); err != nil {
				return err
			}
		case t.stream != nil:
			inside = append(inside, t)
		}
		changed = append(changed, t)
	}
	ix.readInside(ctx, v, inside, rest)
	err = cmp.Or(ctx.Err(), ix.writeEach(ctx, len(v.alreadyIndexed), func(tx *db.Tx, i int) {
		if len(changed) > 0 { // meanwhile it is waiting, rather than a film with no subtitles
			tx.Exec(`DELETE FROM subtitle_index_assets WHERE asset_id = ?`, id)
		}
		if old := v.alreadyIndexed[i].id; !slices.ContainsFunc(v.tracks, func(t *track) bool { return t.id == old }) {
			tx.Exec(`DELETE FROM subtitle_index_tracks WHERE id = ?`, old)
		}
	}))
	var failure error
	for _, t := range changed {
		if failure = cmp.Or(failure, t.failure); err == nil {
			err = ix.storeTrack(ctx, v, t)
			rest()
		}
	}
	if len(changed) > 0 && err == nil {
		err = ix.tagFile(ctx, v.top, v.id)
	}
	if err != nil {
		return err
	}
	if failure != nil {
		ix.log.Warn("subtitles could not be indexed", "file", id, "cause", failure)
	}
	o := outcomeOf(failure, v.tries)
	return ix.store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`INSERT OR REPLACE INTO subtitle_index_assets SELECT id, ?, ?, ?, ? FROM media_assets WHERE id = ?`, o.state, v.stamp, o.tries, o.retryAt, id)
		return nil
	})
}

func (ix *Indexer) loadFile(ctx context.Context, id db.ID) (v videoFile, found bool, err error) {
	read := ix.store.Read(ctx)
	var before string
	found, err = read.Query(`
		SELECT a.id, `+topOfWork+`, w.library_id, w.rating_age, a.file_size_bytes, a.modified_ns, a.duration_sec, a.container, a.streams,
			x.attempt_count, x.source_stamp, `+fileStamp+videoFiles+` AND a.id = ?`, id).
		Find(&v.id, &v.top, &v.library, &v.rating, &v.size, &v.modified, &v.seconds, &v.container, db.JSON(&v.streams), &v.tries, &before, &v.stamp)
	if !found || err != nil {
		return v, false, err
	}
	if before != v.stamp {
		v.tries = 0
	}
	collect := func(into *[]*track, query string) error {
		return read.Query(query, id).Each(func(row db.Row) error {
			t := &track{}
			*into = append(*into, t)
			return row.Scan(&t.id, &t.stored, &t.stream, &t.language, &t.forced, &t.stamp, &t.audience)
		})
	}
	chosen, err := db.Column[string](read.Query(`SELECT subtitles FROM profile_languages UNION SELECT audio FROM profile_languages`))
	err = errors.Join(err,
		collect(&v.alreadyIndexed, `
			SELECT id, text_track_id, stream_index, language, forced, source_stamp, audience FROM subtitle_index_tracks WHERE asset_id = ?`),
		collect(&v.tracks, `
			SELECT 0, id, NULL, language, forced, '', '' FROM text_tracks t WHERE asset_id = ? AND kind = 'subtitles' AND `+notRejected+` ORDER BY id`))
	for _, s := range chooseStreams(v.streams, chosen) {
		v.tracks = append(v.tracks, &track{stream: &s.Index, language: s.Language, forced: s.Forced, stamp: fmt.Sprint(v.size, v.modified)})
	}
	return v, true, err
}

// chooseStreams takes the fullest text track of each language: first those that the household has chosen, and those that are spoken.
func chooseStreams(streams []format.Stream, chosen []string) (picked []format.Stream) {
	wanted := []string{fallbackLanguage}
	for _, tag := range chosen {
		wanted = append(wanted, language.Primary(tag))
	}
	for _, s := range streams {
		if s.Kind == format.AudioStream {
			wanted = append(wanted, language.Primary(s.Language))
		}
	}
	rank := func(s format.Stream) (rank int) {
		if s.Forced {
			rank += 2
		}
		if !slices.Contains(wanted, language.Primary(s.Language)) {
			rank++
		}
		return rank
	}
	for _, s := range slices.SortedStableFunc(slices.Values(streams), func(a, b format.Stream) int { return rank(a) - rank(b) }) {
		isText := s.Kind == format.SubtitleStream && slices.Contains([]string{"subrip", "ass", "ssa", "webvtt", "mov_text", "text"}, s.Codec)
		repeats := slices.ContainsFunc(picked, func(other format.Stream) bool {
			return language.Primary(s.Language) != "" && language.Primary(other.Language) == language.Primary(s.Language)
		})
		if isText && !s.Commentary && !repeats && len(picked) < mostStreams {
			picked = append(picked, s)
		}
	}
	return picked
}

// readStored stamps a sidecar or a provider's track by its contents, which are small.
func (ix *Indexer) readStored(ctx context.Context, t *track) {
	contents, err := ix.contentsOf(ctx, *t.stored)
	var parsed subtitle.Track
	if err == nil {
		parsed, err = subtitle.Read(contents)
	}
	t.cues, t.failure, t.stamp = parsed.Cues, err, digest(contents)
}

func (ix *Indexer) contentsOf(ctx context.Context, id db.ID) (contents []byte, err error) {
	if found, err := ix.store.Read(ctx).Query(`SELECT contents FROM text_track_contents WHERE text_track_id = ?`, id).Find(&contents); found || err != nil {
		return contents, err
	}
	handle, _, err := access.Everything(ix.store).TextTrack(ctx, id)
	if err != nil {
		return nil, err
	}
	file, info, err := handle.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return format.ReadDocument(file, info.Size())
}

func (ix *Indexer) open(ctx context.Context, id db.ID) (*os.File, int64, error) {
	handle, err := access.Everything(ix.store).File(ctx, id)
	if err != nil {
		return nil, 0, err
	}
	file, info, err := handle.Open()
	if err != nil {
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// readInside goes through a Matroska file once for all its tracks, so that the disk does too.
func (ix *Indexer) readInside(ctx context.Context, v videoFile, tracks []*track, rest func()) {
	if len(tracks) == 0 {
		return
	}
	file, size, err := ix.open(ctx, v.id)
	if err != nil {
		for _, t := range tracks {
			t.failure = err
		}
		return
	}
	defer file.Close()
	isMatroska := v.container == "mkv" || v.container == "webm"
	for from, to := 0.0, 0.0; to < math.MaxInt32 && ctx.Err() == nil; from = to {
		if to = from + stretchSeconds; !isMatroska || to >= v.seconds {
			to = math.MaxInt32
		}
		for _, t := range tracks {
			var document []byte
			switch {
			case t.failure != nil:
			case isMatroska:
				document, t.failure = video.MatroskaSubtitles(file, size, *t.stream, from, to)
			default:
				var out bytes.Buffer
				t.failure = ffmpeg.Convert(ctx, file, &out, []string{"-copyts"},
					[]string{"-map", fmt.Sprint("0:", *t.stream), "-fs", strconv.Itoa(format.MaxDocumentBytes), "-f", "srt"})
				document = out.Bytes()
			}
			if t.failure == nil && len(document) > 0 {
				var parsed subtitle.Track
				parsed, t.failure = subtitle.Read(document)
				t.cues = append(t.cues, parsed.Cues...)
			}
		}
		rest()
	}
}

// storeTrack stamps the track last, so one that a kill has cut short is neither trusted nor kept.
func (ix *Indexer) storeTrack(ctx context.Context, v videoFile, t *track) error {
	state, cause := "Indexed", ""
	if t.failure != nil {
		state, cause, t.cues = "Failed", t.failure.Error(), nil
	}
	t.cues = t.cues[:min(len(t.cues), passageLines*passagesOfTrack)]
	passages := (len(t.cues) + passageLines - 1) / passageLines
	tokens := make([]string, passages)
	for i := range tokens {
		tokens[i] = t.audience + tokensOf(t.cues[i*passageLines:min((i+1)*passageLines+1, len(t.cues))])
	}
	// The file or the track may go at any step, and takes the row with it.
	return ix.writeEach(ctx, passages+2, func(tx *db.Tx, step int) {
		switch passage := step - 1; {
		case step == 0:
			if tx.Exec(`
				INSERT INTO subtitle_index_tracks SELECT NULL, id, ?2, ?3, ?4, ?5, ?6, ?7, '', ?8, '' FROM media_assets
				WHERE id = ?1 AND (?2 IS NULL OR EXISTS (SELECT 1 FROM text_tracks WHERE id = ?2))`,
				v.id, t.stored, t.stream, language.Primary(t.language), t.forced, state, db.OrNull(cause), t.audience) > 0 {
				t.id = tx.LastRowID()
			}
		case passage < passages:
			if found, _ := tx.Query(`SELECT 1 FROM subtitle_index_tracks WHERE id = ? AND asset_id = ?`, t.id, v.id).Exists(); !found { // a failure sticks to the transaction
				return
			}
			for i := passage * passageLines; i < min((passage+1)*passageLines, len(t.cues)); i++ {
				tx.Exec(`INSERT INTO subtitle_lines VALUES (?, ?, ?, ?)`, t.id, i, t.cues[i].Start.Milliseconds(), t.cues[i].Text)
			}
			tx.Exec(`INSERT INTO subtitle_search_index (rowid, tokens) VALUES (?, ?)`, t.id*passagesOfTrack+int64(passage), tokens[passage])
		case t.failure == nil:
			tx.Exec(`UPDATE subtitle_index_tracks SET source_stamp = ?3 WHERE id = ?1 AND asset_id = ?2`, t.id, v.id, t.stamp)
		}
	})
}
