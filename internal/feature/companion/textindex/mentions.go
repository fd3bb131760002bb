package textindex

import (
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/companion/names"
	"github.com/alcove-library/alcove/internal/format/language"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Lately is for how many seconds someone has just been named.
const Lately = 45

// Mention is the last time, up to some point, that a text wrote someone's name in one way.
type Mention struct {
	Entity  db.ID
	Written string
	// Recency orders them, the latest being greatest. It is 0 for an earlier episode.
	Recency float64
	Just    bool
	// Line and Seconds are given for one that has just been spoken.
	Line    string
	Seconds float64
}

// Status is how far the index has got with a title's text.
type Status int

// The statuses.
const (
	NoText Status = iota
	Waiting
	Unreadable
	Ready
)

// Spoken returns who has been named in the files of one edition, up to a second that is counted across them.
func Spoken(read db.Reader, files []shelf.File, seconds float64) (mentions []Mention, status Status, err error) {
	var preferred string
	if _, err := read.Query(`SELECT subtitles FROM profile_languages`).Find(&preferred); err != nil {
		return nil, NoText, err
	}
	for i, file := range files {
		if i > 0 && file.StartSeconds > seconds {
			break
		}
		var track *int64
		var state string
		// A file on a drive that is away is not waited for.
		// Subtitles in another script than the labels name nobody, so having tags counts for more than the language.
		err := read.Query(`
			SELECT coalesce((SELECT state FROM subtitle_index_assets WHERE asset_id = ?1), (
				SELECT 'Failed' FROM media_assets a CROSS JOIN main.library_directories d ON d.id = a.directory_id
				CROSS JOIN main.library_folders f ON f.id = d.folder_id WHERE a.id = ?1 AND f.offline_since IS NOT NULL)), (
				SELECT id FROM subtitle_index_tracks t WHERE asset_id = ?1 AND NOT forced AND `+isCurrent+`
				ORDER BY EXISTS (SELECT 1 FROM main.subtitle_name_tags WHERE track_id = t.id) DESC, language = ?2 DESC, language = ?3 DESC, id)`,
			file.ID, language.Primary(preferred), fallbackLanguage).Scan(&state, &track)
		if err != nil {
			return nil, NoText, err
		}
		if track != nil {
			status = Ready
			if mentions, err = appendSpoken(mentions, read, *track, file.StartSeconds, seconds); err != nil {
				return nil, NoText, err
			}
		} else {
			status = max(status, map[string]Status{"": Waiting, "Failed": Unreadable}[state])
		}
	}
	return mentions, status, nil
}

func appendSpoken(mentions []Mention, read db.Reader, track int64, offset, seconds float64) ([]Mention, error) {
	until := int64((seconds - offset) * 1000)
	first := len(mentions)
	// Each row is a line of the last window of one name that has come by now.
	err := read.Query(`
		SELECT w.entity_id, w.matched_text, l.start_ms / 1000.0, l.text FROM (
			SELECT entity_id, matched_text, max(window_start_ms), first_line_index, last_line_index FROM main.subtitle_name_tags
			WHERE track_id = ?1 AND window_start_ms <= ?2 GROUP BY entity_id, matched_text) w
		CROSS JOIN main.subtitle_lines l ON l.track_id = ?1 AND l.line_index BETWEEN w.first_line_index AND w.last_line_index
		WHERE l.start_ms <= ?2 AND instr(l.text, w.matched_text) ORDER BY w.entity_id, w.matched_text, l.line_index DESC`, track, until).Each(func(row db.Row) error {
		var m Mention
		err := row.Scan(&m.Entity, &m.Written, &m.Seconds, &m.Line)
		m.Line = strings.Join(strings.Fields(names.Said(m.Line)), " ")
		later := slices.ContainsFunc(mentions[max(first, len(mentions)-1):], func(o Mention) bool { return o.Entity == m.Entity && o.Written == m.Written })
		if !later && strings.Contains(m.Line, strings.Join(strings.Fields(m.Written), " ")) {
			m.Seconds += offset
			m.Recency, m.Just = 1+m.Seconds, seconds-m.Seconds <= Lately
			mentions = append(mentions, m)
		}
		return err
	})
	return mentions, err
}

// SpokenBefore returns who is named in the episodes of a show that come before one. Specials stand outside the order.
// A file that holds that episode or a later one too is left to Spoken.
func SpokenBefore(read db.Reader, show db.ID, season, episode float64) ([]Mention, error) {
	return db.Collect(read.Query(`
		SELECT DISTINCT n.entity_id, n.matched_text
		FROM works s CROSS JOIN works w ON w.parent_id = s.id CROSS JOIN main.editions e ON e.work_id = w.id
		CROSS JOIN main.media_assets a ON a.edition_id = e.id CROSS JOIN main.subtitle_index_tracks t ON t.asset_id = a.id
		CROSS JOIN main.subtitle_name_tags n ON n.track_id = t.id
		WHERE s.parent_id = ?1 AND s.position > 0 AND (s.position, w.position) < (?2, ?3) AND `+isCurrent+` AND NOT EXISTS (
			SELECT 1 FROM main.media_asset_coverage c CROSS JOIN main.works other ON other.id = c.work_id
			WHERE c.asset_id = a.id AND (s.position, other.position) >= (?2, ?3))
		ORDER BY 1, 2`, show, season, episode),
		func(m *Mention) []any { return []any{&m.Entity, &m.Written} })
}

// Episode is a place in a show.
type Episode struct{ Season, Number float64 }

// Subtitled returns the episodes of a show whose subtitles name anyone.
func Subtitled(read db.Reader, show db.ID) ([]Episode, error) {
	return db.Collect(read.Query(`
		SELECT s.position, w.position FROM works s CROSS JOIN works w ON w.parent_id = s.id
		WHERE s.parent_id = ? AND EXISTS (
			SELECT 1 FROM main.work_owned_assets o CROSS JOIN main.subtitle_index_tracks t ON t.asset_id = o.asset_id
			CROSS JOIN main.subtitle_name_tags n ON n.track_id = t.id WHERE o.work_id = w.id AND NOT t.forced AND `+isCurrent+`)`, show),
		func(e *Episode) []any { return []any{&e.Season, &e.Number} })
}

// ChaptersOf returns the chapters of an EPUB, once it has been searched for names.
func ChaptersOf(read db.Reader, file db.ID) (chapters []Chapter, status Status, err error) {
	var state string
	_, err = read.Query(`SELECT state, chapters FROM book_index_assets WHERE asset_id = ? AND source_stamp <> ''`, file).Find(&state, db.JSON(&chapters))
	return chapters, map[string]Status{"": Waiting, "Failed": Unreadable, "Done": Ready}[state], err
}

// Written returns who has been named in an EPUB before one place. Those since another have just been.
func Written(read db.Reader, file db.ID, since, before Place) ([]Mention, error) {
	return db.Collect(read.Query(`
		SELECT entity_id, matched_text, rank() OVER (ORDER BY max(place)), max(place) >= ?2
		FROM book_name_tags WHERE asset_id = ?1 AND place < ?3 GROUP BY entity_id, matched_text ORDER BY 3`, file, string(since), string(before)),
		func(m *Mention) []any { return []any{&m.Entity, &m.Written, &m.Recency, &m.Just} })
}
