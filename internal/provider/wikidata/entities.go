package wikidata

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/provider"
)

// Entities returns items by the id asked for, which for a redirect is not the
// Entity's own. Missing and malformed ids are left out.
func (c Client) Entities(ctx context.Context, ids ...string) (map[string]Entity, error) {
	return c.items(ctx, "info|labels|descriptions|aliases|claims|sitelinks", ids)
}

// Labels is Entities for names alone. An item with none is left out.
func (c Client) Labels(ctx context.Context, ids ...string) (map[string]string, error) {
	entities, err := c.items(ctx, "labels", ids)
	if err != nil {
		return nil, err
	}
	labels := map[string]string{}
	for id, entity := range entities {
		if entity.Label != "" {
			labels[id] = entity.Label
		}
	}
	return labels, nil
}

// items asks only for what it has not kept. That an item is missing is kept too, as a zero Entity.
func (c Client) items(ctx context.Context, props string, ids []string) (map[string]Entity, error) {
	found := map[string]Entity{}
	var unknown []string
	for _, id := range wellFormed(ids) {
		var entity Entity
		switch kept, err := c.Line.Recall(ctx, props+" "+id, &entity); {
		case err != nil:
			return nil, err
		case kept:
			found[id] = entity
		default:
			unknown = append(unknown, id)
		}
	}
	// A reply settles at least one id, but not all if it was cut short for size or refused one.
	for len(unknown) > 0 {
		settled, err := c.batch(ctx, props, unknown[:min(len(unknown), batchSize)])
		if err != nil {
			return nil, err
		}
		named := map[string]Entity{}
		for id, entity := range settled {
			found[id], named[props+" "+id] = entity, entity
		}
		if err := provider.Remember(ctx, c.Line, named); err != nil {
			return nil, err
		}
		unknown = slices.DeleteFunc(unknown, func(id string) bool { _, done := settled[id]; return done })
	}
	maps.DeleteFunc(found, func(_ string, e Entity) bool { return e.ID == "" })
	return found, nil
}

func (c Client) batch(ctx context.Context, props string, ids []string) (map[string]Entity, error) {
	call := request(url.Values{
		"action": {"wbgetentities"}, "ids": {strings.Join(ids, "|")}, "props": {props},
		"languages": {strings.Join(languages(c.Line.Language), "|")}, "sitefilter": {c.Line.Language + "wiki"},
	})
	call.Unkept = true
	reply := entitiesReply{asked: ids}
	if err := c.Line.Ask(ctx, call, &reply); err != nil {
		return nil, err
	}
	return reply.entities(c.Line.Language), nil
}

type entitiesReply struct {
	Error    *provider.WikiFault
	Entities map[string]item

	asked []string
}

func (r *entitiesReply) Check() error {
	if len(r.answers()) > 0 {
		return nil
	}
	return cmp.Or(r.Error.Err(), provider.Nonsense("it has none of the items asked for"))
}

// answers returns the items that the reply speaks of, by the id asked for. A missing one is zero.
func (r *entitiesReply) answers() map[string]item {
	answers := map[string]item{}
	if r.Error != nil && r.Error.Code == "no-such-entity" {
		answers[r.Error.ID] = item{}
	}
	for key, one := range r.Entities {
		switch {
		case one.Missing != nil:
			answers[key] = item{}
		case IsQID(one.ID):
			answers[key], answers[one.Redirects.From] = one, one
		}
	}
	maps.DeleteFunc(answers, func(id string, _ item) bool { return !slices.Contains(r.asked, id) })
	return answers
}

func (r *entitiesReply) entities(lookupLanguage string) map[string]Entity {
	entities := map[string]Entity{}
	for id, one := range r.answers() {
		entities[id] = one.entity(lookupLanguage)
	}
	return entities
}
