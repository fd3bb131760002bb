// Package manifest lists all that a Series holds, in order, from what Wikidata says of it and of its members.
package manifest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/alcove-library/alcove/internal/provider/wikidata"
)

const maxItems = 500

// Scope is how an item belongs to a Series.
type Scope string

// The scopes.
const (
	MainSequence     Scope = "MainSequence"
	Supplementary    Scope = "Supplementary"
	CollectedContent Scope = "CollectedContent"
	BroaderContext   Scope = "BroaderContext"
	Unpositioned     Scope = "Unpositioned"
)

// Compare puts the scope with the stronger hold on a title first.
func (s Scope) Compare(other Scope) int {
	order := []Scope{MainSequence, Supplementary, CollectedContent, BroaderContext, Unpositioned}
	return cmp.Compare(slices.Index(order, s), slices.Index(order, other))
}

// Item is one entry, owned or not.
type Item struct {
	ID, Label, Date string
	// Ordinal is its number in this Series, which only the main sequence has.
	Ordinal *float64
	Scope   Scope
	// Within is the label of the anthology that holds it.
	Within string

	previous, next string
}

// Manifest is a Series' entries in the order in which they are shown.
type Manifest struct {
	Items    []Item
	Warnings []string
}

// Find returns the item with that id, or nil.
func (m Manifest) Find(id string) *Item {
	if i := slices.IndexFunc(m.Items, func(item Item) bool { return item.ID == id }); i >= 0 {
		return &m.Items[i]
	}
	return nil
}

// Fetch asks Wikidata for the members of a Series that are of those classes.
// known is one of them, which its search may not have caught up with.
func Fetch(ctx context.Context, client wikidata.Client, series wikidata.Entity, classes []string, known string) (Manifest, error) {
	ids, cut := append(series.Values("P527"), known), false
	for _, property := range []string{"P179", "P361", "P8345"} {
		found, err := client.Having(ctx, maxItems, property+"="+series.ID)
		if err != nil {
			return Manifest{}, err
		}
		ids, cut = append(ids, found...), cut || len(found) >= maxItems
	}
	members, err := client.Entities(ctx, ids...)
	if err != nil {
		return Manifest{}, err
	}
	var inside []string
	for _, id := range slices.SortedFunc(maps.Keys(members), wikidata.CompareQIDs) {
		inside = append(inside, members[id].Values("P527")...)
	}
	cut = cut || len(inside) > maxItems
	collected, err := client.Entities(ctx, inside[:min(len(inside), maxItems)]...)
	if err != nil {
		return Manifest{}, err
	}
	maps.Copy(members, collected)
	m := Build(series, members, classes)
	if cut || len(m.Items) > maxItems {
		m.Items = m.Items[:min(len(m.Items), maxItems)]
		m.Warnings = append(m.Warnings, fmt.Sprintf("It has more than %d entries, and the rest are left out.", maxItems))
	}
	return m, nil
}

// Build works out a manifest from a Series and the entities around it.
func Build(series wikidata.Entity, around map[string]wikidata.Entity, classes []string) Manifest {
	items := map[string]*Item{}
	ids := slices.SortedFunc(maps.Keys(around), wikidata.CompareQIDs)
	for _, id := range ids {
		if item := membership(series, id, around[id]); item != nil {
			items[id] = item
		}
	}
	direct := maps.Clone(items)
	for _, id := range ids {
		if holder := direct[id]; holder == nil || holder.Scope == BroaderContext {
			continue
		}
		for _, part := range around[id].Values("P527") {
			// Its place in the anthology is no place in the Series.
			if entity, known := around[part]; known && (items[part] == nil || (items[part].Ordinal == nil && items[part].Scope != Supplementary)) {
				items[part] = &Item{ID: entity.ID, Label: entity.Label, Date: firstDate(entity), Scope: CollectedContent, Within: around[id].Label}
			}
		}
	}
	var m Manifest
	for _, id := range ids {
		if item := items[id]; item != nil && item.Label != "" && around[id].Is(classes...) && m.Find(item.ID) == nil {
			m.Items = append(m.Items, *item)
		}
	}
	m.order()
	return m
}

func membership(series wikidata.Entity, id string, e wikidata.Entity) *Item {
	item := &Item{ID: e.ID, Label: e.Label, Date: firstDate(e), previous: e.First("P155"), next: e.First("P156")}
	placing := slices.Concat(about(e.Statements["P179"], series.ID), about(series.Statements["P527"], id))
	for _, s := range placing {
		item.Scope, item.Ordinal = MainSequence, cmp.Or(item.Ordinal, ParseOrdinal(s.Qualifier("P1545")))
		item.previous, item.next = cmp.Or(s.Qualifier("P155"), item.previous), cmp.Or(s.Qualifier("P156"), item.next)
	}
	switch {
	case e.ID == series.ID:
		return nil
	case item.Scope != "":
	case slices.Contains(e.Values("P361"), series.ID):
		item.Scope = Supplementary
	case slices.Contains(e.Values("P8345"), series.ID):
		item.Scope = BroaderContext
	default:
		return nil
	}
	return item
}

func about(statements []wikidata.Statement, value string) []wikidata.Statement {
	return slices.DeleteFunc(slices.Clone(statements), func(s wikidata.Statement) bool { return s.Value != value })
}

func firstDate(e wikidata.Entity) string {
	if dates := e.Values("P577"); len(dates) > 0 {
		return slices.Min(dates)
	}
	return ""
}
