package align

import (
	"bytes"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format/cfi"
	"github.com/alcove-library/alcove/internal/format/narration"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// longestPause is how far before a sentence a listener may be, and still be taken to have reached it.
const longestPause = 10

// TimedSentence is a sentence of a book, and when it is read.
type TimedSentence struct {
	CFI          string   `json:"cfi" doc:"Its range."`
	Percent      float64  `json:"percent" doc:"How much of the book lies before it."`
	StartSeconds *float64 `json:"start_seconds" doc:"Across all the files of the edition. Null if the narrator does not read it."`
	EndSeconds   *float64 `json:"end_seconds"`
	Confidence   float64  `json:"confidence" doc:"0 to 1."`
	Sure         bool     `json:"sure" doc:"Whether a place may be moved on the strength of it."`
	endKey       []byte
}

// sentencesFrom returns those that end after a key, in reading order.
func sentencesFrom(read db.Reader, alignment db.ID, key []byte, limit int) ([]TimedSentence, error) {
	return db.Collect(read.Query(`
		SELECT cfi, percent, start_ms / 1000.0, end_ms / 1000.0, round(confidence, 2), confidence >= ?, end_key
		FROM alignment_sentences WHERE job_id = ? AND end_key > coalesce(?, x'') ORDER BY end_key LIMIT ?`, narration.Sure, alignment, key, limit),
		func(s *TimedSentence) []any {
			return []any{&s.CFI, &s.Percent, &s.StartSeconds, &s.EndSeconds, &s.Confidence, &s.Sure, &s.endKey}
		})
}

// keyAt returns a key from which the sentences start with the one being read at a second, or else the next.
func keyAt(read db.Reader, alignment db.ID, seconds float64) (key []byte, found bool, err error) {
	found, err = read.Query(`
		SELECT (SELECT end_key FROM alignment_sentences WHERE job_id = ?1 AND end_key < s.end_key ORDER BY end_key DESC LIMIT 1)
		FROM alignment_sentences s WHERE job_id = ?1 AND end_ms > ?2 ORDER BY end_ms LIMIT 1`, alignment, int64(seconds*1000+0.5)).Find(&key)
	return key, found, err
}

// heardAt returns the sentence that a listener has reached, or nil where that is in doubt.
func heardAt(read db.Reader, alignment db.ID, seconds float64) (*TimedSentence, error) {
	key, found, err := keyAt(read, alignment, seconds)
	if !found {
		return nil, err
	}
	next, err := sentencesFrom(read, alignment, key, 1)
	if len(next) == 0 || !next[0].Sure || *next[0].StartSeconds > seconds+longestPause {
		return nil, err
	}
	return &next[0], nil
}

// readAt returns the sentence that a reader has reached, or nil where the narrator does not surely read it.
// A heading or a line that is passed over is not in the way.
func readAt(read db.Reader, alignment db.ID, place string) (*TimedSentence, error) {
	const mayPassOver = 2
	point, malformed := cfi.Parse(place)
	if malformed != nil {
		return nil, nil
	}
	next, err := sentencesFrom(read, alignment, point.Key(), mayPassOver+1)
	at := slices.IndexFunc(next, func(s TimedSentence) bool { return s.StartSeconds != nil })
	if at < 0 || !next[at].Sure || !bytes.HasPrefix(next[at].endKey, cfi.Point{Section: point.Section}.Key()) {
		return nil, err
	}
	return &next[at], nil
}

// PlaceInText returns the EPUB, and the CFI there, that a second of an audiobook has surely reached.
func PlaceInText(read db.Reader, audiobook db.ID, seconds float64) (file db.ID, place string, found bool, err error) {
	maps, err := mapsOf(read, audiobook, nil)
	if len(maps) == 0 {
		return file, "", false, err
	}
	sentence, err := heardAt(read, maps[0].id, seconds)
	if sentence == nil {
		return file, "", false, err
	}
	return maps[0].file, sentence.CFI, true, nil
}

func listSentences(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	httpx.Paging
	At  float64 `query:"at" minimum:"0" maximum:"10000000" doc:"Start with the sentence that is being read at this second, or else the next."`
	CFI string  `query:"cfi" maxLength:"4096" doc:"Start with the sentence at this place, or else the next."`
}) (page httpx.Page[TimedSentence], err error) {
	read := call.Read(ctx)
	if _, err := mapWithID(read, in.ID); err != nil {
		return page, err
	}
	var key []byte
	resuming, err := in.After(&key)
	found := true
	switch {
	case resuming || err != nil:
	case in.CFI != "":
		point, malformed := cfi.Parse(in.CFI)
		if key = point.Key(); malformed != nil {
			err = problem.Invalid("cfi is not an EPUB CFI.")
		}
	case in.At > 0:
		key, found, err = keyAt(read, in.ID, in.At)
	}
	var rows []TimedSentence
	if found && err == nil {
		rows, err = sentencesFrom(read, in.ID, key, in.Limit+1)
	}
	return httpx.NewPage(in.Paging, rows, func(s TimedSentence) any { return s.endKey }), err
}
