package identify

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
)

const candidatesAtMost = 15

// bridged returns the items that have the first of a title's identifiers that any has.
func bridged(ctx context.Context, client wikidata.Client, kind provider.Kind, ids map[format.IDType]string) ([]wikidata.Entity, error) {
	if qid := ids[format.WikidataID]; qid != "" {
		if items, err := titlesAmong(ctx, client, kind, qid); len(items) > 0 || err != nil {
			return items, err
		}
	}
	for _, b := range bridgesOf(kind) {
		statements := []string{b.property + "=" + ids[b.id]}
		switch {
		case ids[b.id] == "":
			continue
		case b.id == format.ISBN:
			statements = isbnStatements(ids[b.id])
		case b.id == format.ComicVineID:
			statements[0] = b.property + "=4000-" + ids[b.id]
		}
		if items, err := having(ctx, client, kind, statements...); len(items) > 0 || err != nil {
			return items, err
		}
	}
	return nil, nil
}

func having(ctx context.Context, client wikidata.Client, kind provider.Kind, statements ...string) ([]wikidata.Entity, error) {
	qids, err := client.Having(ctx, candidatesAtMost, statements...)
	if err != nil {
		return nil, err
	}
	return titlesAmong(ctx, client, kind, qids...)
}

// titlesAmong returns the items that are titles of that kind, in order. An edition stands for its work.
func titlesAmong(ctx context.Context, client wikidata.Client, kind provider.Kind, qids ...string) (titles []wikidata.Entity, err error) {
	items, err := client.Entities(ctx, qids...)
	for _, qid := range qids {
		item := items[qid]
		if work := item.First(pEditionOf); work != "" {
			works, err := client.Entities(ctx, work)
			if err != nil {
				return nil, err
			}
			item = works[work]
		}
		if isTitleOf(kind, item) && !slices.ContainsFunc(titles, func(other wikidata.Entity) bool { return other.ID == item.ID }) {
			titles = append(titles, item)
		}
	}
	return titles, err
}

// isTitleOf goes by an item's class or, since films alone have hundreds of those, by an identifier that only that kind has.
func isTitleOf(kind provider.Kind, item wikidata.Entity) bool {
	return item.Is(classesOf(kind)...) || slices.ContainsFunc(bridgesOf(kind), func(b bridge) bool {
		return b.id == format.TMDBID && item.First(b.property) != ""
	})
}

// isbnStatements lists the ways in which Wikidata may have an ISBN: in both lengths,
// and hyphenated. Where the publisher's part ends cannot be told from the digits, so each place is tried.
func isbnStatements(isbn string) (statements []string) {
	var prefix, body string
	switch len(isbn) {
	case 10:
		prefix, body = "978", isbn[:9]
	case 13:
		prefix, body = isbn[:3], isbn[3:12]
	}
	if body == "" || strings.Trim(prefix+body, "0123456789") != "" {
		return nil
	}
	sum13, sum10 := 0, 0
	for n, digit := range prefix + body {
		sum13 += int(digit-'0') * (1 + n%2*2)
	}
	for n, digit := range body {
		sum10 += int(digit-'0') * (n + 1)
	}
	group := groupLength(prefix, body)
	for end := group + 1; end < len(body); end++ {
		hyphenated := body[:group] + "-" + body[group:end] + "-" + body[end:] + "-"
		statements = append(statements, "P212="+prefix+"-"+hyphenated+strconv.Itoa((10-sum13%10)%10))
		if prefix == "978" {
			statements = append(statements, "P957="+hyphenated+string("0123456789X"[sum10%11]))
		}
	}
	return statements
}

// groupLength is how many digits name the country or language.
func groupLength(prefix, body string) int {
	switch {
	case prefix == "979" && body[0] == '8', prefix == "978" && (body < "6" || body[0] == '7'):
		return 1
	case prefix == "979", body[:2] == "65", body >= "8" && body < "95":
		return 2
	case body < "99":
		return 3
	case body < "999":
		return 4
	default:
		return 5
	}
}
