package metadata

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// seriesKeys returns the claims that give a Series' key, Wikidata's first.
func seriesKeys(claims []Claim) (keys []Claim) {
	for i := range claims {
		if claims[i].Field == SeriesKey {
			keys = append(keys, claims[i])
		}
	}
	slices.SortFunc(keys, func(a, b Claim) int {
		return cmp.Or(wikidataFirst(a.Source, b.Source), cmp.Compare(a.Value, b.Value))
	})
	return keys
}

func wikidataFirst(a, b Source) int {
	switch {
	case a == b:
		return 0
	case a == Wikidata:
		return -1
	case b == Wikidata:
		return 1
	}
	return cmp.Compare(a, b)
}

// ofOneSeries lets the source with the strongest key name the Series and number
// the title alone, since one source's number means nothing in another's Series.
func ofOneSeries(claims []Claim) []Claim {
	keys := seriesKeys(claims)
	if len(keys) == 0 {
		return claims
	}
	return slices.DeleteFunc(claims, func(c Claim) bool {
		return (c.Field == Series || c.Field == SeriesKey || c.Field == SeriesPosition) && c.Source != keys[0].Source && !c.Locked
	})
}

// seriesNames lists all that a Work's Series goes by, strongest first. A source
// that has the title in another Series, such as a publisher's list, gives no name for this one.
func seriesNames(claims []Claim, values Values) (names []catalog.SeriesName) {
	title, year := values.One(Series), values.Whole(SeriesYear)
	if title == "" {
		return nil
	}
	keys := seriesKeys(claims)
	if len(keys) == 0 {
		return []catalog.SeriesName{catalog.SeriesCalled(title, year)}
	}
	var weaker []catalog.SeriesName
	agreed := map[Source]bool{}
	for _, claim := range claims {
		if claim.Field != Series || !catalog.SameSeries(claim.Value, title) {
			continue
		}
		agreed[claim.Source] = true
		ownYear := 0
		if i := slices.IndexFunc(claims, func(c Claim) bool { return c.Field == SeriesYear && c.Source.Provider() == claim.Source.Provider() }); i >= 0 {
			ownYear = Values{{Field: SeriesYear, Values: []string{claims[i].Value}}}.Whole(SeriesYear)
		}
		weaker = append(weaker, catalog.SeriesCalled(claim.Value, ownYear))
	}
	names = append(names, catalog.SeriesName{Key: keys[0].Value, Title: title, Outside: true})
	for _, key := range keys[1:] {
		if keys[0].Source == Wikidata && key.Source != Wikidata && agreed[key.Source] {
			names = append(names, catalog.SeriesName{Key: key.Value, Title: title, Outside: true})
		}
	}
	slices.SortFunc(weaker, func(a, b catalog.SeriesName) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Title, b.Title))
	})
	return append(names, slices.CompactFunc(weaker, func(a, b catalog.SeriesName) bool { return a.Key == b.Key })...)
}

// withEveryTitle makes the alternate titles those of all providers together, with
// any title that lost to a provider's, so that a title is still found by the name on its file.
func withEveryTitle(values Values, claims []Claim) Values {
	winner := values.Of(Title)
	var others []Claim
	for _, claim := range claims {
		switch {
		case claim.Field == AlternateTitle && claim.Locked:
			return values
		case claim.Field == AlternateTitle, claim.Field == Title && (winner.Source.Provider() || claim.Source.Provider()):
			others = append(others, claim)
		}
	}
	if len(others) == 0 {
		return values
	}
	slices.SortFunc(others, func(a, b Claim) int { return cmp.Or(wikidataFirst(a.Source, b.Source), asStated(&a, &b)) })
	alternates := Value{Field: AlternateTitle}
	seen := map[string]bool{fold.Key(values.One(Title)): true, fold.Key(values.One(OriginalTitle)): true}
	for _, claim := range others {
		if key := fold.Key(claim.Value); !seen[key] {
			seen[key], alternates.Source, alternates.Values = true, cmp.Or(alternates.Source, claim.Source), append(alternates.Values, claim.Value)
		}
	}
	if values = slices.DeleteFunc(values, func(v Value) bool { return v.Field == AlternateTitle }); len(alternates.Values) > 0 {
		values = append(values, alternates)
	}
	slices.SortFunc(values, func(a, b Value) int { return strings.Compare(string(a.Field), string(b.Field)) })
	return values
}
