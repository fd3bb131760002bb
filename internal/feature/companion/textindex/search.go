package textindex

import (
	"context"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format/subtitle"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

const (
	// A passage is indexed with the line after it too, so that a phrase may run from any line into the next.
	passageLines = 16
	// passagesOfTrack is also in the trigger that empties the index.
	passagesOfTrack = 65536
	// passagesAtOnce bounds the cost of any search.
	passagesAtOnce = 120
	linesOfTitle   = 3
	mostQueryWords = 24
)

// wordsOf takes each character of a script that has no spaces for a word.
func wordsOf(text string) (words []string) {
	for word := range strings.FieldsSeq(fold.Text(text)) {
		for word != "" {
			end := strings.IndexFunc(word, fold.Unspaced)
			if end < 0 {
				end = len(word)
			} else if end == 0 {
				end = len(string([]rune(word[:min(len(word), 4)])[0]))
			}
			words, word = append(words, word[:end]), word[end:]
		}
	}
	return words
}

// A phrase is looked for by its pairs of words, whose lists stay short even where each word is in every film.
// Folded text has only letters, digits and marks, so a token can never close its quotes.
func pairsOf(words []string) (tokens []string) {
	for i := 1; i < len(words); i++ {
		tokens = append(tokens, "p"+words[i-1]+"0"+words[i])
	}
	return tokens
}

func tokensOf(cues []subtitle.Cue) string {
	var words []string
	for _, cue := range cues {
		words = append(words, wordsOf(cue.Text)...)
	}
	return "w" + strings.Join(words, " w") + " " + strings.Join(pairsOf(words), " ")
}

func libraryToken(id db.ID) string { return "l" + hex.EncodeToString(id[10:]) }

func ratingToken(age int) string { return "r" + strconv.Itoa(age+1) }

// audienceOf spares a profile that sees little from wading through what it cannot see. The scope is what hides it.
func audienceOf(library db.ID, age int) string {
	return libraryToken(library) + " " + ratingToken(age) + " "
}

// SpokenLine is a line of a title's subtitles.
type SpokenLine struct {
	Work         shelf.Work `json:"work"`
	EditionID    db.ID      `json:"edition_id"`
	Text         string     `json:"text" doc:"With the next line too, if the words run on into it."`
	StartSeconds float64    `json:"start_seconds" doc:"Counted as a title's progress is."`
}

// LineRequest is what to look for.
type LineRequest struct {
	Text  string `query:"q" maxLength:"2000" doc:"Words in a row. Case, accents and punctuation do not count, and the last of three or more may be unfinished."`
	Limit int    `query:"limit" minimum:"1" maximum:"100" default:"12"`
}

// Search finds the lines that the caller sees, a few from each title, those indexed last coming first. It has one page.
func Search(ctx context.Context, call *access.Call, in *LineRequest) (page httpx.Page[SpokenLine], err error) {
	page.Items = []SpokenLine{}
	words := wordsOf(in.Text)
	if words = words[:min(len(words), mostQueryWords)]; len(words) == 0 || len(call.LibraryIDs()) == 0 {
		return page, nil
	}
	read, phrase, tokens := call.Read(ctx), " "+strings.Join(words, " "), pairsOf(words)
	if len(tokens) == 0 {
		tokens = []string{"w" + words[0]}
	}
	found, err := findPhrase(read, matchFor(call.Viewer, tokens), phrase+" ")
	if len(found) == 0 && len(tokens) > 1 && err == nil {
		found, err = findPhrase(read, matchFor(call.Viewer, tokens[:len(tokens)-1]), phrase)
	}
	if err != nil {
		return page, err
	}
	page.Items, err = place(read, found, in.Limit)
	return page, err
}

func matchFor(viewer *access.Viewer, tokens []string) string {
	join := func(tokens []string, operator string) string {
		return `("` + strings.Join(tokens, `" `+operator+` "`) + `")`
	}
	var libraries, ratings []string
	for _, id := range viewer.LibraryIDs() {
		libraries = append(libraries, libraryToken(id))
	}
	match := join(tokens, "AND") + " AND " + join(libraries, "OR")
	if ages, unlimited := viewer.RatingAges(); !unlimited {
		for _, age := range ages {
			ratings = append(ratings, ratingToken(age))
		}
		match += " AND " + join(ratings, "OR")
	}
	return match
}

// hit is a line at a second of its file.
type hit struct {
	File    db.ID   `json:"file"`
	Seconds float64 `json:"seconds"`
	text    string
}

func findPhrase(read db.Reader, match, phrase string) (hits []hit, err error) {
	type line struct {
		hit
		passage int64
		folded  string
	}
	var last line
	err = read.Query(`
		SELECT found.passage, found.asset_id, l.start_ms / 1000.0, l.text FROM (
			SELECT s.rowid AS passage, t.id, t.asset_id, s.rowid % ?2 * ?3 AS first
			FROM subtitle_search_index s CROSS JOIN subtitle_index_tracks t ON t.id = s.rowid / ?2
			WHERE subtitle_search_index MATCH ?1 AND `+isCurrent+` ORDER BY s.rowid DESC LIMIT CAST(?4 AS INTEGER)) found
		CROSS JOIN main.subtitle_lines l ON l.track_id = found.id AND l.line_index BETWEEN found.first AND found.first + ?3
		ORDER BY found.id DESC, found.passage, l.line_index`, match, passagesOfTrack, passageLines, passagesAtOnce).Each(func(row db.Row) error {
		var l line
		err := row.Scan(&l.passage, &l.File, &l.Seconds, &l.text)
		l.text, l.folded = strings.Join(strings.Fields(l.text), " "), " "+strings.Join(wordsOf(l.text), " ")
		if strings.Contains(l.folded+" ", phrase) {
			hits = append(hits, l.hit)
		} else if l.passage == last.passage && !strings.Contains(last.folded+" ", phrase) && strings.Contains(last.folded+l.folded+" ", phrase) {
			last.text += " " + l.text
			hits = append(hits, last.hit)
		}
		last = l
		return err
	})
	return hits, err
}

// isCurrent is true of a row of subtitle_index_tracks, t, that is whole and has not been marked as wrong since.
const isCurrent = `t.source_stamp <> '' AND NOT EXISTS (
	SELECT 1 FROM main.text_tracks x CROSS JOIN main.text_track_rejections r
	ON (r.asset_id, r.kind, r.provider, r.source_id) = (x.asset_id, x.kind, x.provider, x.source_id) WHERE x.id = t.text_track_id)`

// place finds the title of each hit, which in a file of several episodes goes by its time.
func place(read db.Reader, hits []hit, limit int) ([]SpokenLine, error) {
	const sameMoment = 3 // seconds by which two tracks of a title may differ on one line
	lines := []SpokenLine{}
	err := read.Query(`
		SELECT h.key, w.id, a.edition_id, (h.value ->> 'seconds') + (
			SELECT total(duration_sec) FROM media_assets WHERE edition_id = a.edition_id AND (part_order, file_name) < (a.part_order, a.file_name))
		FROM json_each(?) h CROSS JOIN media_assets a ON a.id = unhex(h.value ->> 'file', '-') CROSS JOIN main.editions e ON e.id = a.edition_id
		CROSS JOIN works w ON w.id = coalesce((
			SELECT work_id FROM main.media_asset_coverage WHERE asset_id = a.id AND start_seconds <= h.value ->> 'seconds' ORDER BY start_seconds DESC), e.work_id)
		ORDER BY h.key`, db.JSON(append([]hit{}, hits...))).Each(func(row db.Row) error {
		var i int
		var l SpokenLine
		if err := row.Scan(&i, &l.Work.ID, &l.EditionID, &l.StartSeconds); err != nil {
			return err
		}
		others := slices.DeleteFunc(slices.Clone(lines), func(other SpokenLine) bool { return other.Work.ID != l.Work.ID })
		repeats := slices.ContainsFunc(others, func(other SpokenLine) bool {
			return max(other.StartSeconds-l.StartSeconds, l.StartSeconds-other.StartSeconds) < sameMoment
		})
		if l.Text = hits[i].text; !repeats && len(others) < linesOfTitle && len(lines) < limit {
			lines = append(lines, l)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return lines, shelf.Fill(read, lines, func(l *SpokenLine) *shelf.Work { return &l.Work })
}
