package wikidata

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/provider"
)

// Revisions returns what Entity.Revision would now be for each id that exists. It always asks.
func (c Client) Revisions(ctx context.Context, ids ...string) (map[string]int64, error) {
	revisions := map[string]int64{}
	for batch := range slices.Chunk(wellFormed(ids), batchSize) {
		call := request(url.Values{"action": {"query"}, "prop": {"revisions"}, "rvprop": {"ids"}, "redirects": {"1"}, "titles": {strings.Join(batch, "|")}})
		call.Unkept = true
		var reply revisionsReply
		if err := c.Line.Ask(ctx, call, &reply); err != nil {
			return nil, err
		}
		latest := reply.latest()
		for _, id := range batch {
			if latest[id] > 0 {
				revisions[id] = latest[id]
			}
		}
	}
	return revisions, nil
}

type revisionsReply struct {
	Error *provider.WikiFault
	Query struct {
		Redirects []struct{ From, To string }
		Pages     map[string]struct {
			Title     string
			Missing   *string
			Revisions []struct{ RevID int64 }
		}
	}
}

func (r *revisionsReply) Check() error {
	sound := len(r.Query.Pages) > 0
	for _, page := range r.Query.Pages {
		sound = sound && (page.Missing != nil || len(page.Revisions) > 0)
	}
	return cmp.Or(r.Error.Err(), provider.Expect(sound, "revisions"))
}

func (r *revisionsReply) latest() map[string]int64 {
	latest := map[string]int64{}
	for _, page := range r.Query.Pages {
		if len(page.Revisions) > 0 {
			latest[page.Title] = page.Revisions[0].RevID
		}
	}
	for _, redirect := range r.Query.Redirects {
		latest[redirect.From] = latest[redirect.To]
	}
	return latest
}
