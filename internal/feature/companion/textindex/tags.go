package textindex

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/alcove-library/alcove/internal/feature/companion/names"
	"github.com/alcove-library/alcove/internal/format/subtitle"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// windowGap is the longest silence about someone that leaves their window open.
const windowGap = 30 * time.Second

func digest(contents []byte) string { return strconv.FormatUint(xxh3.Hash(contents), 36) }

// filesOfTitle is a table of the files, a, of the top-level Work ?1 and of its episodes.
const filesOfTitle = `(
	SELECT ?1 AS id UNION ALL SELECT id FROM works WHERE parent_id = ?1
	UNION ALL SELECT e.id FROM works s CROSS JOIN works e ON e.parent_id = s.id WHERE s.parent_id = ?1) part
	CROSS JOIN editions e ON e.work_id = part.id CROSS JOIN media_assets a ON a.edition_id = e.id`

// tagTitle makes again the tags of a top-level Work that were matched against other names than its cast has now.
func (ix *Indexer) tagTitle(ctx context.Context, work db.ID, rest func()) error {
	read := ix.store.Read(ctx)
	hasText, err := read.Query(`SELECT 1 FROM `+filesOfTitle+`
		WHERE a.container = 'epub' OR EXISTS (SELECT 1 FROM subtitle_index_tracks WHERE asset_id = a.id)`, work).Exists()
	if !hasText {
		return err
	}
	cast, err := CastOf(read, work)
	if err != nil {
		return err
	}
	defer rest()
	return errors.Join(ix.tagTracks(ctx, cast, work, nil, rest), ix.tagBooks(ctx, cast, work))
}

func (ix *Indexer) tagFile(ctx context.Context, work, file db.ID) error {
	cast, err := CastOf(ix.store.Read(ctx), work)
	if err != nil {
		return err
	}
	return ix.tagTracks(ctx, cast, work, &file, func() {})
}

func cuesOf(read db.Reader, track int64) (cues []subtitle.Cue, err error) {
	err = read.Query(`SELECT start_ms, text FROM subtitle_lines WHERE track_id = ? ORDER BY line_index`, track).Each(func(row db.Row) error {
		var start int64
		var text string
		err := row.Scan(&start, &text)
		cues = append(cues, subtitle.Cue{Start: time.Duration(start) * time.Millisecond, Text: text})
		return err
	})
	return cues, err
}

func (ix *Indexer) tagTracks(ctx context.Context, cast Cast, work db.ID, onlyFile *db.ID, rest func()) error {
	read, signature := ix.store.Read(ctx), cast.signature()
	stale, err := db.Column[int64](read.Query(`
		SELECT t.id FROM `+filesOfTitle+` CROSS JOIN subtitle_index_tracks t ON t.asset_id = a.id
		WHERE t.entity_signature <> ?2 AND t.source_stamp <> '' AND a.id = coalesce(?3, a.id)`, work, signature, onlyFile))
	for _, track := range stale {
		cues, err := cuesOf(read, track)
		if err != nil {
			return err
		}
		windows := windowsOf(cast, cues)
		err = ix.store.WriteBehind(ctx, func(tx *db.Tx) error {
			if tx.Exec(`UPDATE subtitle_index_tracks SET entity_signature = ? WHERE id = ?`, signature, track) == 0 {
				return nil
			}
			tx.Exec(`DELETE FROM subtitle_name_tags WHERE track_id = ?`, track)
			for _, w := range windows {
				tx.Exec(`INSERT INTO subtitle_name_tags SELECT ?, ?, id, ?, ?, ? FROM fictional_entities WHERE id = ?`,
					track, cues[w.first].Start.Milliseconds(), w.written, w.first, w.last, w.entity)
			}
			return nil
		})
		if err != nil {
			return err
		}
		rest()
	}
	return err
}

// naming is one way in which a text writes someone's name.
type naming struct {
	entity  db.ID
	written string
}

// window is a run of lines in which a name keeps coming.
type window struct {
	naming
	first, last int
}

func windowsOf(cast Cast, cues []subtitle.Cue) (windows []window) {
	lines := make([]string, len(cues))
	for i, cue := range cues {
		lines[i] = names.Spoken(cue.Text)
	}
	finder, open := names.NewFinder(cast.Bearers(), lines), map[naming]int{}
	for i, line := range lines {
		for _, m := range finder.Find(line) {
			n := naming{cast[m.Bearer].ID, cues[i].Text[m.Start:m.End]}
			if at, known := open[n]; known && cues[i].Start-cues[windows[at].last].Start <= windowGap {
				windows[at].last = i
			} else {
				open[n], windows = len(windows), append(windows, window{n, i, i})
			}
		}
	}
	return windows
}
