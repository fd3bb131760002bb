package openlibrary

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/provider"
)

const searchFields = "key,title,author_name,first_publish_year,cover_i,series_name,series_position,number_of_pages_median," +
	"editions,editions.key,editions.title,editions.publisher,editions.language,editions.cover_i"

// Search goes by work id, then ISBN, then title and author.
func (c Client) Search(ctx context.Context, query provider.Query) ([]provider.Record, error) {
	if found, err := provider.Found(c.Get(ctx, query.Kind, query.IDs[format.OpenLibraryID])); err != nil || found != nil {
		return found, err
	}
	if isbn := provider.CleanID(format.ISBN, query.IDs[format.ISBN]); isbn != "" {
		docs, err := c.find(ctx, url.Values{"q": {"isbn:" + isbn}})
		if err != nil {
			return nil, err
		}
		if len(docs) > 0 {
			return []provider.Record{docs[0].withISBN(query.Kind, isbn)}, nil
		}
	}
	// A work is often listed without the subtitle that a file has.
	short, _, _ := strings.Cut(query.Title, ":")
	for _, title := range slices.Compact([]string{provider.Words(query.Title), provider.Words(short)}) {
		if title == "" {
			continue
		}
		terms := url.Values{"title": {title}}
		if author := provider.Words(query.Lead(format.Author)); author != "" {
			terms.Set("author", author)
		}
		docs, err := c.find(ctx, terms)
		var records []provider.Record
		for _, d := range docs {
			records = append(records, d.record(query.Kind))
		}
		if err != nil || records != nil {
			return records, err
		}
	}
	return nil, nil
}

func (c Client) find(ctx context.Context, terms url.Values) ([]doc, error) {
	terms.Set("fields", searchFields)
	terms.Set("limit", "10")
	terms.Set("lang", c.Line.Language)
	var reply searchReply
	if err := c.Line.Ask(ctx, provider.Request{Path: "/search.json", Query: terms}, &reply); err != nil {
		return nil, err
	}
	// The index also holds editions that belong to no work.
	return slices.DeleteFunc(reply.Docs, func(d doc) bool { return workID(d.Key) == "" }), nil
}

type searchReply struct{ Docs []doc }

func (r *searchReply) Check() error {
	return provider.Expect(r.Docs != nil && !slices.ContainsFunc(r.Docs, func(d doc) bool { return d.Key == "" }), "list of books")
}

type doc struct {
	Key, Title string
	Authors    []string `json:"author_name"`
	Year       int      `json:"first_publish_year"`
	Cover      int64    `json:"cover_i"`
	Pages      int      `json:"number_of_pages_median"`
	Series     []string `json:"series_name"`
	Positions  []string `json:"series_position"`
	// Editions has the one that best fits the search.
	Editions struct{ Docs []edition }
}

type edition struct {
	Title               string
	Publisher, Language []string
	Cover               int64 `json:"cover_i"`
}

func (d doc) record(kind provider.Kind) provider.Record {
	record := newRecord(kind, workID(d.Key), d.Title)
	record.Year = provider.Year(strconv.Itoa(d.Year))
	if kind == provider.Book {
		record.Pages = max(d.Pages, 0)
	}
	record.AddCredits(format.Author, d.Authors...)
	record.AddAlternateTitle(first(d.Editions.Docs).Title)
	record.PlaceInSeries(first(d.Series), first(d.Positions))
	setCover(&record, d.Cover)
	return record
}

// withISBN adds what is true only of the edition, which an ISBN pins down.
func (d doc) withISBN(kind provider.Kind, isbn string) provider.Record {
	record, printed := d.record(kind), first(d.Editions.Docs)
	field.SetID(&record.Facts, format.ISBN, isbn)
	record.Publisher, record.Language = provider.Text(first(printed.Publisher)), provider.Subtag(first(printed.Language))
	setCover(&record, printed.Cover)
	return record
}

func first[T any](values []T) (value T) {
	if len(values) > 0 {
		value = values[0]
	}
	return value
}
