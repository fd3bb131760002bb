package wikidata

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/provider"
)

const (
	// maxQuery is the most characters that the search engine takes.
	maxQuery = 299
	// maxNameBytes is what the search by name takes, with room to spare.
	maxNameBytes         = 240
	maxHits, maxNameHits = 500, 50
	keyword              = "haswbstatement:"
)

// statementPattern admits nothing that the search engine would take for syntax.
var statementPattern = regexp.MustCompile(`^P[1-9][0-9]{0,8}=[\pL\pN_.:/-]{1,200}$`)

// Having returns at most limit items that have any of statements, such as
// "P648=OL27482W", in the order of CompareQIDs. A malformed statement finds nothing.
func (c Client) Having(ctx context.Context, limit int, statements ...string) ([]string, error) {
	var queries, found []string
	for _, statement := range distinct(slices.Clone(statements)) {
		switch last := len(queries) - 1; {
		case !statementPattern.MatchString(statement):
		case last >= 0 && len(queries[last])+len("|")+len(statement) <= maxQuery:
			queries[last] += "|" + statement
		default:
			queries = append(queries, keyword+statement)
		}
	}
	for _, query := range queries {
		ids, err := c.hits(ctx, query, limit)
		if err != nil {
			return nil, err
		}
		found = append(found, ids...)
	}
	slices.SortFunc(found, CompareQIDs)
	return atMost(limit, slices.Compact(found)), nil
}

// SearchAmong returns the instances of any of classes that mention the words of text, best first.
func (c Client) SearchAmong(ctx context.Context, text string, limit int, classes ...string) ([]string, error) {
	filter := ""
	if len(classes) > 0 {
		if classes = wellFormed(classes); len(classes) == 0 {
			return nil, nil
		}
		filter = " " + keyword + "P31=" + strings.Join(classes, "|P31=")
	}
	const leastRoom = 60
	words := cutWords(provider.Words(text), max(maxQuery-len(filter), leastRoom))
	if words == "" {
		return nil, nil
	}
	return c.hits(ctx, words+filter, limit)
}

// Search returns the items with a label or alias that begins with name, best first.
func (c Client) Search(ctx context.Context, name string, limit int) ([]string, error) {
	if name = cutWords(provider.Text(name), maxNameBytes); name == "" || limit < 1 {
		return nil, nil
	}
	var reply namesReply
	err := c.Line.Ask(ctx, request(url.Values{
		"action": {"wbsearchentities"}, "type": {"item"}, "search": {name},
		"language": {c.Line.Language}, "limit": {strconv.Itoa(min(limit, maxNameHits))},
	}), &reply)
	if err != nil {
		return nil, err
	}
	return atMost(limit, reply.Search.ids()), nil
}

func (c Client) hits(ctx context.Context, query string, limit int) ([]string, error) {
	if limit < 1 {
		return nil, nil
	}
	var reply hitsReply
	err := c.Line.Ask(ctx, request(url.Values{
		"action": {"query"}, "list": {"search"}, "srsearch": {query},
		"srnamespace": {"0"}, "srprop": {""}, "srlimit": {strconv.Itoa(min(limit, maxHits))},
	}), &reply)
	if err != nil {
		return nil, err
	}
	return atMost(limit, reply.Query.Search.ids()), nil
}

func atMost(limit int, ids []string) []string { return ids[:max(min(limit, len(ids)), 0)] }

// cutWords shortens text to a number of bytes, at a space if it has one.
func cutWords(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if end := strings.LastIndexByte(text[:limit+1], ' '); end > 0 {
		return text[:end]
	}
	return strings.ToValidUTF8(text[:limit], "")
}

// hitList is of either search: one gives an id, and the other a page's title.
type hitList []struct{ ID, Title string }

func (l hitList) ids() []string {
	var ids []string
	for _, hit := range l {
		ids = append(ids, cmp.Or(hit.ID, hit.Title))
	}
	return wellFormed(ids)
}

func (l hitList) check() error {
	return provider.Expect(l != nil && (len(l) == 0 || len(l.ids()) > 0), "list of items")
}

type namesReply struct {
	Error  *provider.WikiFault
	Search hitList
}

func (r *namesReply) Check() error { return cmp.Or(r.Error.Err(), r.Search.check()) }

type hitsReply struct {
	Error *provider.WikiFault
	Query struct{ Search hitList }
}

func (r *hitsReply) Check() error { return cmp.Or(r.Error.Err(), r.Query.Search.check()) }
