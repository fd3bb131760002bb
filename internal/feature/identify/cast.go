package identify

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/feature/identify/manifest"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
)

const (
	hops = 2
	// entitiesPerHop bounds a story with a cast of thousands.
	entitiesPerHop = 100
	// episodesTried is how many of the works that a character is in are looked at for their first episode.
	episodesTried = 5
)

// castMember is an entity with its part in the title.
type castMember struct {
	entity     story.Entity
	appearance story.Appearance
	item       wikidata.Entity
}

// mention is an item that something in the story points to.
type mention struct {
	qid string
	// likely is the Kind that the pointing suggests. A character is taken on the title's word; the rest must be fictional.
	likely    story.Kind
	character bool
}

// gather returns who and what is in the title, and those two relationships away.
func (c *connection) gather(ctx context.Context) (cast []castMember, err error) {
	var mentions []mention
	for _, qid := range c.item.Values(pCharacters) {
		mentions = append(mentions, mention{qid, story.Character, true})
	}
	for _, part := range slices.Concat(c.item.Statements[pCast], c.item.Statements[pVoice]) {
		for _, qid := range part.Qualifiers[pCharacterRole] {
			mentions = append(mentions, mention{qid: qid, likely: story.Character})
		}
	}
	for _, qid := range c.item.Values(pSetIn) {
		mentions = append(mentions, mention{qid: qid, likely: story.Location})
	}
	present, err := c.wikidata.Having(ctx, entitiesPerHop, pPresentIn+"="+c.item.ID)
	if err != nil {
		return nil, err
	}
	for _, qid := range present {
		mentions = append(mentions, mention{qid: qid})
	}
	seen := map[string]bool{c.item.ID: true}
	for hop := 0; hop <= hops && len(mentions) > 0; hop++ {
		var met []castMember
		if met, mentions, err = c.meet(ctx, mentions, seen, hop > 0); err != nil {
			return nil, err
		}
		cast = append(cast, met...)
	}
	return cast, cmp.Or(c.addPerformers(ctx, cast), c.addFirstEpisodes(ctx, cast))
}

// meet fetches those mentioned, and returns the ones of the story with all that they mention in turn.
func (c *connection) meet(ctx context.Context, mentions []mention, seen map[string]bool, supplemental bool) (met []castMember, next []mention, err error) {
	var qids []string
	mentions = slices.DeleteFunc(mentions, func(m mention) bool {
		if seen[m.qid] || len(qids) == entitiesPerHop {
			return true
		}
		seen[m.qid], qids = true, append(qids, m.qid)
		return false
	})
	items, err := c.wikidata.Entities(ctx, qids...)
	for _, m := range mentions {
		item := items[m.qid]
		kind, fictional := kindOf(item, m.likely)
		if item.Label == "" || (!fictional && !m.character) || item.Is(qUniverse, qFranchise, qList) {
			continue
		}
		member := castMember{item: item, appearance: story.Appearance{Entity: m.qid, Story: c.item.ID, Supplemental: supplemental}}
		member.entity = story.Entity{QID: m.qid, Kind: kind, Label: item.Label, Description: item.Description, Aliases: item.Aliases, Revision: item.Revision}
		if kind == story.Event {
			member.entity.Time, member.entity.TimeIndex = timeOf(item)
		}
		for _, s := range c.item.Statements[pCharacters] {
			if s.Value == m.qid {
				member.appearance.SpoilerFor = s.Qualifier(pSpoilerFor)
			}
		}
		for _, r := range relations() {
			for _, s := range item.Statements[r.property] {
				next = append(next, mention{qid: s.Value, likely: cmp.Or(r.leadsTo, kind)})
				member.entity.Relations = append(member.entity.Relations, story.Relation{
					Type: r.name, Object: s.Value, Context: s.Qualifier("P10663"), SpoilerFor: s.Qualifier(pSpoilerFor),
					Start: s.Qualifier(pStart), End: s.Qualifier(pEnd), Time: cmp.Or(s.Qualifier(pFictionalTime), s.Qualifier(pMoment)),
				})
			}
		}
		met = append(met, member)
	}
	return met, next, err
}

// kindOf goes by an item's class, then by what is said of it, and only then by how it was reached.
func kindOf(item wikidata.Entity, likely story.Kind) (_ story.Kind, fictional bool) {
	kinds := []story.Kind{story.Character, story.Event, story.Organization, story.Location, story.Object}
	for _, kind := range kinds {
		if classes, _ := marksOf(kind); item.Is(classes...) {
			return kind, true
		}
	}
	fictional = !item.Is(qHuman) && len(valuesOf(item, []string{pFromUniverse, pPresentIn, pFirstAppearance})) > 0
	for _, kind := range kinds {
		if _, properties := marksOf(kind); len(valuesOf(item, properties)) > 0 {
			return kind, fictional
		}
	}
	return cmp.Or(likely, story.Object), fictional
}

// timeOf returns when an event happens, and its year or index if that orders it.
func timeOf(item wikidata.Entity) (string, *float64) {
	when := cmp.Or(item.First(pFictionalTime), item.First(pMoment), item.First(pStart))
	digits, before := strings.CutPrefix(when, "-")
	digits, _, _ = strings.Cut(digits, "-")
	year, err := strconv.Atoi(digits)
	switch {
	case err != nil:
		return when, nil
	case before:
		return when, new(-float64(year))
	}
	return when, new(float64(year))
}

func (c *connection) addPerformers(ctx context.Context, cast []castMember) error {
	parts := slices.Concat(c.item.Statements[pCast], c.item.Statements[pVoice])
	parts = slices.DeleteFunc(parts, func(s wikidata.Statement) bool { return s.Qualifier(pCharacterRole) == "" })
	qids := make([]string, len(parts))
	for n, part := range parts {
		qids[n] = part.Value
	}
	names, err := c.wikidata.Labels(ctx, qids...)
	for _, part := range parts {
		var era string
		if start, end := part.Qualifier(pStart), part.Qualifier(pEnd); start+end != "" {
			era = start[:min(len(start), 4)] + "–" + end[:min(len(end), 4)]
		}
		for n := range cast {
			if a := &cast[n].appearance; names[part.Value] != "" && slices.Contains(part.Qualifiers[pCharacterRole], a.Entity) {
				a.Performers = append(a.Performers, story.Performer{Name: names[part.Value], QID: part.Value, Era: era})
			}
		}
	}
	return err
}

// addFirstEpisodes finds where in a show each is first seen: their stated first appearance,
// else the earliest episode that they are said to be in. Never by a name.
func (c *connection) addFirstEpisodes(ctx context.Context, cast []castMember) error {
	if c.work.Type != catalog.Show {
		return nil
	}
	sightings := func(m castMember) []string {
		if first := m.item.Values(pFirstAppearance); len(first) > 0 {
			return first
		}
		present := m.item.Values(pPresentIn)
		return present[:min(len(present), episodesTried)]
	}
	var qids []string
	for _, member := range cast {
		if !member.appearance.Supplemental {
			qids = append(qids, sightings(member)...)
		}
	}
	episodes, err := c.wikidata.Entities(ctx, qids...)
	if err != nil {
		return err
	}
	qids = nil
	for _, episode := range episodes {
		qids = append(qids, episode.First(pSeason))
	}
	seasons, err := c.wikidata.Entities(ctx, qids...)
	for n, member := range cast {
		a := &cast[n].appearance
		for _, qid := range sightings(member) {
			in := episodes[qid].First(pSeason)
			season, episode := placeIn(seasons[in], pSeries, c.item.ID), placeIn(episodes[qid], pSeason, in)
			if season != nil && episode != nil && (a.Season == nil || cmp.Or(cmp.Compare(*season, *a.Season), cmp.Compare(*episode, *a.Episode)) < 0) {
				a.Season, a.Episode = season, episode
			}
		}
	}
	return err
}

// placeIn returns an item's number in one container, or nil.
func placeIn(item wikidata.Entity, property, container string) *int {
	for _, s := range item.Statements[property] {
		if ordinal := manifest.ParseOrdinal(s.Qualifier(pOrdinal)); s.Value == container && ordinal != nil {
			return new(int(*ordinal))
		}
	}
	return nil
}
