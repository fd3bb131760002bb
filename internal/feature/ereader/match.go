package ereader

import (
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// match is the title that an e-reader's document is a copy of.
type match struct {
	work db.ID
	// file is the one that was copied or, if that is gone, another of its format. It is nil if the title has none.
	file      *db.ID
	container string
	pages     int
	// sameCopy is true if the e-reader is known to hold the file as it now is.
	sameCopy bool
	byName   bool
	sample   int64
}

// findMatch returns nil for a document that is no title's that read sees. Among copies of one book, it takes the one read last.
// A name that different books have had matches none: a guess would move someone's place in the wrong one.
func findMatch(read db.Reader, document string) (*match, error) {
	matches, err := db.Collect(read.Query(`
		WITH titles AS MATERIALIZED (
			SELECT d.*, coalesce(d.work_id, (
				SELECT e.work_id FROM main.media_assets a JOIN main.editions e ON e.id = a.edition_id WHERE a.id = d.asset_id)) AS title
			FROM ereader_documents d WHERE d.document = ?),
		files AS MATERIALIZED (
			SELECT t.*, coalesce((SELECT id FROM media_assets WHERE id = t.asset_id AND container = t.container), (
				SELECT a.id FROM editions e CROSS JOIN media_assets a ON a.edition_id = e.id
				WHERE e.work_id = t.title AND a.container = t.container ORDER BY e.is_extra, e.sort_order, a.id LIMIT 1)) AS file
			FROM titles t)
		SELECT f.title, a.id, f.container, coalesce(a.page_count, 0), coalesce(a.id = f.asset_id AND a.modified_ns = f.modified_ns, false) AS same,
			f.file_name IS NOT NULL, coalesce(a.sample_hash, 0)
		FROM files f LEFT JOIN main.media_assets a ON a.id = f.file
		ORDER BY same DESC, (SELECT updated_at FROM user_states WHERE work_id = f.title) DESC,
			a.id IS (SELECT asset_id FROM user_states WHERE work_id = f.title) DESC, f.title, a.id`, strings.ToLower(document)),
		func(m *match) []any {
			return []any{&m.work, &m.file, &m.container, &m.pages, &m.sameCopy, &m.byName, &m.sample}
		})
	if err != nil || len(matches) == 0 {
		return nil, err
	}
	first := &matches[0]
	isOtherBook := func(m match) bool { return m.work != first.work && (m.file == nil || m.sample != first.sample) }
	if first.byName && slices.ContainsFunc(matches, isOtherBook) {
		return nil, nil
	}
	return first, nil
}
