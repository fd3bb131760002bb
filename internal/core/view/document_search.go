package view

import (
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	// MaxMatches is how many matches are counted or sorted, the latest added first. It is why a common word costs no more in a large library.
	MaxMatches = 500
	// maxEndings is how many words may start with a typed one for the index to be read only as far as the search needs.
	maxEndings = 64
	// apart is a token that no text folds to. It keeps a phrase from running from one page or detail into the next.
	apart = " § "
)

// spaceToken is in the index for each of a space's documents, so that a search skips those of others.
func spaceToken(space db.ID) string { return "§" + hex.EncodeToString(space[:]) }

// SetDetailWords makes a document findable by what it has been filed under, in place of what was set before.
func SetDetailWords(tx *db.Tx, item db.ID, words ...string) error {
	tx.Exec(`UPDATE local_item_texts SET detail_words = ? WHERE item_id = ?`, strings.Join(words, "\n"), item)
	return Reindex(tx, item)
}

// reindexDocument reports whether the item is one.
func reindexDocument(tx *db.Tx, item db.ID) (found bool, err error) {
	var key int64
	var space db.ID
	var details string
	found, err = tx.Query(`
		SELECT i.search_key, i.space_id, concat_ws(char(10), i.primary_file_name, i.title, i.description, t.embedded_title, t.detail_words,
			(SELECT group_concat(name, char(10)) FROM main.local_item_tag_links WHERE item_id = i.id AND source <> 'removed'))
		FROM main.local_item_texts t CROSS JOIN main.local_items i ON i.id = t.item_id WHERE t.item_id = ?`, item).Find(&key, &space, &details)
	if !found {
		return false, err
	}
	pages, err := db.Column[string](tx.Query(`SELECT `+pageText+` FROM main.local_item_pages WHERE item_id = ? ORDER BY page`, item))
	var words strings.Builder
	words.WriteString(spaceToken(space))
	for _, part := range append(strings.Split(details, "\n"), pages...) {
		words.WriteString(apart)
		for t := range tokensOf(part) {
			words.WriteString(t.word)
			words.WriteByte(' ')
		}
	}
	tx.BeforeCommit(func() {
		tx.Exec(`INSERT OR REPLACE INTO document_search (rowid, words) SELECT search_key, ? FROM main.local_items WHERE search_key = ?`, words.String(), key)
	})
	return true, err
}

// phrase is the term for the index, whose tokens hold nothing that could close the quotes.
func (t term) phrase() string { return `"` + strings.Join(t.words, " ") + iif(t.open, `"*`, `"`) }

// spelledOut is phrase with each word that the last could be. It finds the same, but the index would gather every match of a
// start before it gave the first. Words of hidden documents are among them, and can change only the time that it takes.
func (t term) spelledOut(read db.Reader) (string, error) {
	if !t.open {
		return t.phrase(), nil
	}
	last := len(t.words) - 1
	endings, err := db.Column[string](read.Query(`
		SELECT word FROM (WITH RECURSIVE following(word) AS (
			SELECT (SELECT term FROM document_search_words WHERE term >= ?1 AND term <= ?2 LIMIT 1)
			UNION ALL SELECT (SELECT term FROM document_search_words WHERE term >= word || ' ' AND term <= ?2 LIMIT 1) FROM following WHERE word IS NOT NULL
			LIMIT ?3) SELECT word FROM following) WHERE word IS NOT NULL`, t.words[last], t.words[last]+"\U0010FFFF", maxEndings+1))
	if err != nil || len(endings) == 0 || len(endings) > maxEndings {
		return t.phrase(), err
	}
	for i, word := range endings {
		endings[i] = term{words: append(slices.Clone(t.words[:last]), word)}.phrase()
	}
	return "(" + strings.Join(endings, " OR ") + ")", nil
}

// Containing narrows a Selection to every document that matches. Its cost grows with their number: lists use Search.
func (s Selection) Containing(q Query) Selection {
	if len(q.terms) == 0 {
		return s.Where(`?`, q.IsEmpty())
	}
	phrases := make([]string, len(q.terms))
	for i, t := range q.terms {
		phrases[i] = t.phrase()
	}
	return s.Where(`+i.search_key IN (SELECT rowid FROM document_search WHERE document_search MATCH ?)`, strings.Join(phrases, " AND "))
}

// Search returns the MaxMatches latest documents of a Selection in one space that match, and whether there are more.
// Nothing is ranked, so what read cannot see has no part in the answer. An empty Query leaves the Selection whole.
func (s Selection) Search(read db.Reader, space db.ID, q Query) (found Selection, more bool, err error) {
	if len(q.terms) == 0 {
		return s.Containing(q), false, nil
	}
	match, err := q.matchIn(read, space)
	if err != nil {
		return found, false, err
	}
	keys, err := db.Column[int64](s.latestMatching(read, `i.search_key`, match, MaxMatches+1))
	chosen := append([]int64{}, keys[:min(len(keys), MaxMatches)]...)
	return Selection{}.Where(`i.search_key IN (SELECT value FROM json_each(?))`, db.JSON(chosen)), len(keys) > MaxMatches, err
}

// Latest lists the matches of Search in the order that the index has them, the latest added first, so it needs no bound
// but limit. It goes on from the document after, unless that is zero.
func (s Selection) Latest(read db.Reader, space db.ID, q Query, after db.ID, limit int) ([]db.ID, error) {
	match, err := q.matchIn(read, space)
	if err != nil || len(q.terms) == 0 {
		return nil, err
	}
	if !after.IsZero() { // should it have been deleted, the item before it in time marks the place
		s = s.Where(`document_search.rowid <= (SELECT search_key - (id = ?) FROM main.local_items WHERE id <= ? ORDER BY id DESC LIMIT 1)`, after, after)
	}
	return db.Column[db.ID](s.latestMatching(read, `i.id`, match, limit))
}

func (q Query) matchIn(read db.Reader, space db.ID) (string, error) {
	phrases := []string{`"` + spaceToken(space) + `"`}
	for _, t := range q.terms {
		phrase, err := t.spelledOut(read)
		if err != nil {
			return "", err
		}
		phrases = append(phrases, phrase)
	}
	return strings.Join(phrases, " AND "), nil
}

func (s Selection) latestMatching(read db.Reader, column, match string, limit int) db.Rows {
	s = s.Where(`document_search MATCH ?`, match)
	return read.Query(`
		SELECT `+column+` FROM document_search CROSS JOIN local_items i ON i.search_key = document_search.rowid
		WHERE `+strings.Join(s.conditions, " AND ")+` ORDER BY document_search.rowid DESC LIMIT CAST(? AS INTEGER)`, append(slices.Clip(s.args), limit)...)
}

// DocumentsWithWord returns the latest of DocumentsIn a space that hold a whole word.
func DocumentsWithWord(read db.Reader, space db.ID, word string, limit int) ([]db.ID, error) {
	words := Words(word)
	if len(words) == 0 {
		return nil, nil
	}
	return db.Column[db.ID](DocumentsIn(space).latestMatching(read, `i.id`, `"`+spaceToken(space)+`" AND `+term{words: words}.phrase(), limit))
}

// Snippet is a line of a document's text around what was looked for.
type Snippet struct {
	Page  int    `json:"page" doc:"Counted from 1."`
	Spans []Span `json:"spans"`
}

// Snippets has one for each of these documents that read sees, and whose text holds any of the Query.
func Snippets(read db.Reader, ids []db.ID, q Query) (map[db.ID]Snippet, error) {
	// pagesAhead is how far past a page with some of the terms one with more is looked for.
	const pagesAhead = 20
	snippets := map[db.ID]Snippet{}
	if len(q.terms) == 0 {
		return snippets, nil
	}
	for _, id := range ids { // apart, so that each ends at its hit and leaves the rest of a long document unread
		most := 0
		err := eachPage(read, id, func(page int, text string) (more bool) {
			hits := q.hitsIn(text)
			if at, terms := q.densest(hits); terms > most {
				snippets[id], most = Snippet{page, excerpt(text, hits, at)}, terms
			}
			return most == 0 || (most < len(q.terms) && page < snippets[id].Page+pagesAhead)
		})
		if err != nil {
			return nil, err
		}
	}
	return snippets, nil
}

// MatchingPages lists those of a document that hold any of the Query.
func MatchingPages(read db.Reader, id db.ID, q Query) ([]int, error) {
	pages := []int{}
	err := eachPage(read, id, func(page int, text string) bool {
		if len(q.hitsIn(text)) > 0 {
			pages = append(pages, page)
		}
		return len(q.terms) > 0
	})
	return pages, err
}

var errEnough = errors.New("no more pages are wanted")

func eachPage(read db.Reader, id db.ID, visit func(page int, text string) (more bool)) error {
	err := read.Query(`SELECT page, `+pageText+` FROM local_item_pages WHERE item_id = ? ORDER BY page`, id).Each(func(row db.Row) error {
		var page int
		var text string
		if err := row.Scan(&page, &text); err != nil || visit(page, text) {
			return err
		}
		return errEnough
	})
	return iif(errors.Is(err, errEnough), nil, err)
}
