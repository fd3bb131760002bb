package openlibrary

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/provider"
)

const (
	maxMerges  = 5
	maxAuthors = 5
)

// Get returns a work, or the one into which it was merged.
func (c Client) Get(ctx context.Context, kind provider.Kind, key string) (provider.Record, error) {
	id := workID(strings.ToUpper(key))
	if id == "" {
		return provider.Record{}, provider.ErrAbsent
	}
	w, err := c.work(ctx, id)
	if err != nil {
		return provider.Record{}, err
	}
	// The index names the authors in one call, and takes the year from all the editions.
	id = workID(w.Key)
	docs, err := c.find(ctx, url.Values{"q": {"key:/works/" + id}})
	if err != nil {
		return provider.Record{}, err
	}
	record := newRecord(kind, id, w.Title)
	if i := slices.IndexFunc(docs, func(d doc) bool { return workID(d.Key) == id }); i >= 0 {
		docs[i].Title = w.Title
		record = docs[i].record(kind)
	}
	record.Year = cmp.Or(record.Year, provider.Year(w.FirstPublished))
	record.Description = provider.Prose(withoutNotes(string(w.Description)))
	setCover(&record, w.Covers...)
	if len(record.Credits) == 0 {
		if err := c.creditAuthors(ctx, &record, w); err != nil {
			return provider.Record{}, err
		}
	}
	return record, nil
}

func (c Client) work(ctx context.Context, id string) (work, error) {
	for merges := 0; ; merges++ {
		w := work{mayRedirect: merges < maxMerges}
		err := c.Line.Ask(ctx, provider.Request{Path: "/works/" + id + ".json", Absent: []int{http.StatusNotFound}}, &w)
		if err != nil || w.Type.Key != redirectType {
			return w, err
		}
		id = workID(w.Location)
	}
}

func (c Client) creditAuthors(ctx context.Context, record *provider.Record, w work) error {
	for _, role := range w.Authors[:min(len(w.Authors), maxAuthors)] {
		if !authorPattern.MatchString(role.Author.Key) {
			continue
		}
		var a author
		err := c.Line.Ask(ctx, provider.Request{Path: role.Author.Key + ".json", Absent: []int{http.StatusNotFound}}, &a)
		if provider.UnlessAbsent(err) != nil {
			return err
		}
		record.AddCredits(format.Author, a.Name)
	}
	return nil
}

const redirectType = "/type/redirect"

type work struct {
	Key, Title, Location, Error string
	Type                        struct{ Key string }
	Description                 text
	FirstPublished              string `json:"first_publish_date"`
	Covers                      []int64
	Authors                     []struct{ Author reference }

	mayRedirect bool
}

func (w *work) Check() error {
	switch {
	case w.Error == "notfound", w.Type.Key == "/type/delete":
		return provider.ErrAbsent
	case w.Type.Key == redirectType:
		return provider.Expect(w.mayRedirect && workID(w.Location) != "", "work at the end of its redirects")
	}
	return provider.Expect(workID(w.Key) != "" && w.Title != "", "work")
}

// author has no name if it was merged or deleted.
type author struct{ Key, Name string }

func (a *author) Check() error { return provider.Expect(a.Key != "", "author") }

// text is written either bare or as a typed value.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(t))
	}
	return json.Unmarshal(data, &struct{ Value *string }{(*string)(t)})
}

// reference is written either as a bare key or as an object with one.
type reference struct{ Key string }

func (r *reference) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, &r.Key)
	}
	return json.Unmarshal(data, (*struct{ Key string })(r))
}

var (
	// notesPattern finds where a description gives way to its source, a rule or a list of links, all in Markdown.
	notesPattern = regexp.MustCompile(`(?im)\(\[source\]|^\s*-{4,}|^\s*\[\d+\]: `)
	linkPattern  = regexp.MustCompile(`\[([^\]]+)\](?:\([^)]*\)|\[\d+\])`)
)

func withoutNotes(description string) string {
	return linkPattern.ReplaceAllString(notesPattern.Split(description, 2)[0], "$1")
}
