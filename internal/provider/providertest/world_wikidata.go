package providertest

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

type object = map[string]any

// item is an entity as wbgetentities gives it, with what a search needs of it.
type item struct {
	entity     object
	names      []string
	statements []string
	revision   int
}

// Invent gives Wikidata an item, or a new revision of one. Each fact is "P31=Q5",
// with any qualifiers after semicolons, or "alias=…" or "article=…". A date is written "@1999-03-31".
func (w *World) Invent(id, label string, facts ...string) {
	text := func(value string) object { return object{"language": "en", "value": value} }
	claims, aliases, sitelinks := map[string][]object{}, []object{}, object{}
	for _, fact := range facts {
		parts := strings.Split(fact, ";")
		switch property, value, _ := strings.Cut(parts[0], "="); property {
		case "alias":
			aliases = append(aliases, text(value))
		case "article":
			sitelinks["enwiki"] = object{"title": value}
		default:
			qualifiers := map[string][]object{}
			for _, qualifier := range parts[1:] {
				name, given, _ := strings.Cut(qualifier, "=")
				qualifiers[name] = append(qualifiers[name], snak(given))
			}
			claims[property] = append(claims[property], object{"rank": "normal", "mainsnak": snak(value), "qualifiers": qualifiers})
		}
	}
	encoded, err := json.Marshal(object{
		"id": id, "labels": object{"en": text(label)}, "descriptions": object{"en": text("invented: " + label)},
		"aliases": object{"en": aliases}, "sitelinks": sitelinks, "claims": claims,
	})
	testenv.Must(w.t, err)
	w.add(id, encoded)
}

var qidForm = regexp.MustCompile(`^Q\d+$`)

func snak(value string) object {
	typed := object{"type": "string", "value": value}
	if date, is := strings.CutPrefix(value, "@"); is {
		typed = object{"type": "time", "value": object{"time": "+" + date + "-00-00"[:10-len(date)] + "T00:00:00Z", "precision": 9 + (len(date)-4)/3}}
	} else if qidForm.MatchString(value) {
		typed = object{"type": "wikibase-entityid", "value": object{"entity-type": "item", "id": value}}
	}
	return object{"snaktype": "value", "datavalue": typed}
}

// Replay gives Wikidata a recorded item. One in the REST API's shape keeps its
// English label and its items, strings and dates, since the client asks for the other.
func (w *World) Replay(recording, id string) {
	type value struct{ Content any }
	var file struct {
		Entities   map[string]json.RawMessage
		Labels     map[string]any
		Statements map[string][]struct {
			Value      value
			Qualifiers []struct {
				Property struct{ ID string }
				Value    value
			}
		}
	}
	testenv.Must(w.t, json.Unmarshal([]byte(Recording(w.t, recording)), &file))
	if file.Statements == nil {
		w.add(id, file.Entities[id])
		return
	}
	fact := func(property string, v value) string {
		if date, is := v.Content.(object); is && date["time"] != nil {
			return property + "=@" + strings.ReplaceAll(date["time"].(string)[1:11], "-00", "")
		}
		text, _ := v.Content.(string)
		return property + "=" + strings.ReplaceAll(text, ";", ",")
	}
	var facts []string
	for property, statements := range file.Statements {
		for _, s := range statements {
			stated := fact(property, s.Value)
			for _, q := range s.Qualifiers {
				stated += ";" + fact(q.Property.ID, q.Value)
			}
			facts = append(facts, stated)
		}
	}
	w.Invent(id, file.Labels["en"].(string), facts...)
}

func (w *World) add(id string, encoded []byte) {
	var indexed struct {
		Labels  map[string]struct{ Value string }
		Aliases map[string][]struct{ Value string }
		Claims  map[string][]struct {
			Mainsnak struct{ Datavalue struct{ Value any } }
		}
	}
	added := &item{revision: 1}
	testenv.Must(w.t, cmp.Or(json.Unmarshal(encoded, &added.entity), json.Unmarshal(encoded, &indexed)))
	added.names = []string{fold.Text(cmp.Or(indexed.Labels["en"].Value, indexed.Labels["mul"].Value))}
	for _, alias := range indexed.Aliases["en"] {
		added.names = append(added.names, fold.Text(alias.Value))
	}
	for property, claims := range indexed.Claims {
		for _, claim := range claims {
			value := claim.Mainsnak.Datavalue.Value
			if entity, is := value.(object); is {
				value = entity["id"]
			}
			if text, is := value.(string); is {
				added.statements = append(added.statements, property+"="+text)
			}
		}
	}
	w.locked(func() {
		if before := w.items[id]; before != nil {
			added.revision = before.revision + 1
		}
		added.entity["lastrevid"], w.items[id] = added.revision, added
	})
}

func (w *World) wikidata(query url.Values) Answer {
	var reply object
	switch found := (object{}); {
	case query.Get("action") == "wbgetentities":
		for id := range strings.SplitSeq(query.Get("ids"), "|") {
			if found[id] = (object{"id": id, "missing": ""}); w.items[id] != nil {
				found[id] = w.items[id].entity
			}
		}
		reply = object{"entities": found}
	case query.Get("action") == "wbsearchentities":
		reply = object{"search": w.search(query.Get("search"), "")}
	case query.Get("prop") == "revisions":
		for id := range strings.SplitSeq(query.Get("titles"), "|") {
			if found[id] = (object{"title": id, "missing": ""}); w.items[id] != nil {
				found[id] = object{"title": id, "revisions": []object{{"revid": w.items[id].revision}}}
			}
		}
		reply = object{"query": object{"pages": found}}
	default:
		text, statements, _ := strings.Cut(query.Get("srsearch"), "haswbstatement:")
		reply = object{"query": object{"search": w.search(text, statements)}}
	}
	encoded, _ := json.Marshal(reply) // plain maps
	return Answer{Body: string(encoded)}
}

// search finds the items with a name that begins with text, and any of the statements.
func (w *World) search(text, statements string) []object {
	hits := []object{}
	for _, id := range slices.Sorted(maps.Keys(w.items)) {
		named := slices.ContainsFunc(w.items[id].names, func(name string) bool { return strings.HasPrefix(name, fold.Text(text)) })
		stated := statements == "" || slices.ContainsFunc(strings.Split(statements, "|"), func(s string) bool { return slices.Contains(w.items[id].statements, s) })
		if named && stated {
			hits = append(hits, object{"id": id, "title": id})
		}
	}
	return hits
}
