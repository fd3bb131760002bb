package documents

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/figures"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// DocumentSuggestions is what a document's details seem to be, from its text and the same library's other documents. Nothing is set by asking.
type DocumentSuggestions struct {
	Date              string            `json:"document_date,omitempty"`
	DateFromFile      string            `json:"date_from_file,omitempty" doc:"Given when its text has none."`
	Correspondent     string            `json:"correspondent,omitempty"`
	Type              string            `json:"document_type,omitempty"`
	Tags              []string          `json:"tags"`
	Amount            *NewDocumentValue `json:"amount,omitempty" doc:"For the money or number field called Amount, if there is one."`
	NextArchiveNumber string            `json:"next_archive_number"`
}

func suggest(ctx context.Context, call *access.Call, in *access.ByID) (s DocumentSuggestions, err error) {
	read := call.Read(ctx)
	var space db.ID
	d, err := one(read, in.ID)
	if err = cmp.Or(err, read.Query(`SELECT space_id FROM doc_item_details WHERE item_id = ?`, in.ID).Scan(&space)); err != nil {
		return s, err
	}
	text, err := view.DocumentText(read, in.ID)
	_, locale, failure := localeOf(read, space)
	amounts, unread := fieldsWhere(read, "doc_field_definitions", `space_id = ? AND match_key = 'amount' AND kind IN ('money', 'number')`, space)
	if err = cmp.Or(err, failure, unread); err != nil {
		return s, err
	}
	if s.Date, _ = figures.Date(text, locale, time.Now()); s.Date == "" {
		s.DateFromFile = d.FileDate
	}
	if money, found := figures.Amount(text, locale); found && len(amounts) > 0 {
		s.Amount = &NewDocumentValue{amounts[0].ID, strconv.FormatFloat(money.Amount, 'f', 2, 64), ""}
		if amounts[0].Kind == moneyField {
			s.Amount.Currency = money.Currency
		}
	}
	var last int64
	_, err = read.Query(`
		SELECT CAST(archive_number AS INTEGER) FROM doc_item_details WHERE space_id = ? AND archive_number <> '' AND CAST(archive_number AS INTEGER) < 1e15
		ORDER BY CAST(archive_number AS INTEGER) DESC LIMIT 1`, space).Find(&last)
	s.NextArchiveNumber = strconv.FormatInt(max(last, 0)+1, 10)

	alike, failure := closest(read, space, in.ID, text)
	s.Correspondent = cmp.Or(sharedAmong(alike, func(d Document) []DocumentLabel { return []DocumentLabel{{Name: d.Correspondent}} })...)
	s.Type = cmp.Or(sharedAmong(alike, func(d Document) []DocumentLabel { return []DocumentLabel{{Name: d.Type}} })...)
	s.Tags = sharedAmong(alike, func(d Document) []DocumentLabel { return d.Tags })
	return s, cmp.Or(err, failure)
}

// sharedAmong returns the names that two or more documents have, the most common first, and then the closest document's.
func sharedAmong(alike []Document, labels func(Document) []DocumentLabel) []string {
	names, counts := []string{}, map[string]int{}
	for _, d := range alike {
		for _, l := range labels(d) {
			if counts[view.NameKey(l.Name)]++; counts[view.NameKey(l.Name)] == 1 && l.Name != "" {
				names = append(names, l.Name)
			}
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(counts[view.NameKey(b)], counts[view.NameKey(a)]) })
	return slices.DeleteFunc(names, func(name string) bool { return counts[view.NameKey(name)] < 2 })
}

const (
	// The first words hold the letterhead. Of the documents with each, only the latest are taken, so the cost has a bound.
	wordsCompared = 60
	takenPerWord  = 200
	closestTaken  = 5
	// leastShared keeps a small library from offering its few filed documents for everything.
	leastShared = 0.25
)

// closest returns the filed documents that share the most of a text's rare words.
func closest(read db.Reader, space, self db.ID, text string) ([]Document, error) {
	all, err := db.Column[bool](view.DocumentsIn(space).Query(read, `true`, `LIMIT 2000`))
	if err != nil {
		return nil, err
	}
	var total float64
	shared, seen := map[db.ID]float64{}, map[string]bool{}
	for _, word := range view.Words(text[:min(len(text), 8<<10)]) {
		if seen[word] || len(seen) == wordsCompared || (len(word) < 4 && word[0] < utf8.RuneSelf) {
			continue
		}
		seen[word] = true
		having, err := view.DocumentsWithWord(read, space, word, takenPerWord)
		if err != nil {
			return nil, err
		}
		// What nearly all have, such as the household's own address, weighs nearly nothing.
		rarity := math.Log(float64(len(all)+1) / float64(max(len(having), 1)))
		total += rarity
		for _, id := range having {
			shared[id] += rarity
		}
	}
	maps.DeleteFunc(shared, func(id db.ID, weight float64) bool { return id == self || weight < leastShared*total })
	ranked := slices.SortedFunc(maps.Keys(shared), func(a, b db.ID) int { return cmp.Or(cmp.Compare(shared[b], shared[a]), b.Compare(a)) })
	ids, err := db.Column[db.ID](read.Query(`
		SELECT i.id FROM json_each(?) wanted CROSS JOIN local_items i ON i.id = unhex(wanted.value) `+byItem+`
		WHERE +d.filing_state = 'filed' AND +i.state NOT IN ('hidden', 'trashed') ORDER BY wanted.rowid LIMIT CAST(? AS INTEGER)`, db.IDs(ranked), closestTaken))
	if err != nil {
		return nil, err
	}
	return load(read, ids)
}
