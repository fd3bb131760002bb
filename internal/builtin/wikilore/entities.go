package wikilore

import (
	"maps"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format/wikitext"
	"github.com/alcove-library/alcove/sdk"
)

// typeWords are what English wikis call their infoboxes and, in the plural, their categories.
func typeWords() map[string]string {
	types := map[string]string{}
	for name, words := range map[string]string{
		"character": "character individual",
		"place":     "location place city town settlement planet country region building",
		"group":     "organization organisation group faction family",
		"event":     "event battle war conflict",
		"object":    "object item artifact artefact weapon ship vehicle",
	} {
		for word := range strings.FieldsSeq(words) {
			types[word] = name
		}
	}
	return types
}

// typeOf says what an article is about, by its infobox or else by its categories, and returns that infobox.
func typeOf(p *page, lead wikitext.Lead, types map[string]string) (string, wikitext.Template) {
	var infobox wikitext.Template
	for _, t := range lead.Templates {
		name := strings.Trim(strings.ReplaceAll(t.Name, "infobox", ""), " /:")
		if found := types[name]; found != "" {
			return found, t
		}
		if name != t.Name && infobox.Name == "" {
			infobox = t
		}
	}
	for _, category := range p.Categories {
		_, name, _ := strings.Cut(strings.ToLower(category.Title), ":")
		if strings.HasPrefix(name, "list") || strings.HasPrefix(name, "real") {
			return "", infobox
		}
	}
	for _, category := range p.Categories {
		_, name, _ := strings.Cut(strings.ToLower(category.Title), ":")
		// In "Characters in the Tide Wars", what comes before the preposition says what they are.
		words := strings.Fields(name)
		if at := slices.IndexFunc(words, func(word string) bool { return slices.Contains([]string{"in", "of", "from", "by"}, word) }); at >= 0 {
			words = words[:at]
		}
		if len(words) > 0 && types[singular(words[len(words)-1])] != "" {
			return types[singular(words[len(words)-1])], infobox
		}
	}
	return "", infobox
}

// singular is empty for a word that is no plural.
func singular(word string) string {
	if stem, is := strings.CutSuffix(word, "ies"); is {
		return stem + "y"
	}
	if stem, is := strings.CutSuffix(word, "s"); is {
		return stem
	}
	return ""
}

// relationOf returns the relation that a parameter of an infobox states, if any.
func relationOf(parameter string) string {
	return map[string]string{
		"father": "father", "mother": "mother", "spouse": "spouse", "husband": "spouse", "wife": "spouse", "partner": "partner",
		"child": "child", "children": "child", "sibling": "sibling", "brother": "sibling", "sister": "sibling", "enemy": "enemy", "enemie": "enemy",
		"master": "student_of", "mentor": "student_of", "affiliation": "affiliation", "allegiance": "allegiance", "loyalty": "allegiance",
		"home": "residence", "residence": "residence", "leader": "head", "participant": "participant",
	}[strings.TrimSuffix(strings.TrimSuffix(parameter, "(s)"), "s")]
}

// entitiesIn returns the linked articles that are about someone or something in a story. Several links may lead to one.
func entitiesIn(linked []string, pages map[string]*page, appearances map[string][]sdk.LoreAppearance) (entities []sdk.LoreEntity) {
	types, at := typeWords(), map[string]int{}
	for _, link := range linked {
		p := pages[link]
		if p == nil {
			continue
		}
		if i, met := at[p.Title]; met {
			entities[i].Appearances = distinct(append(entities[i].Appearances, appearances[link]...))
			continue
		}
		lead := wikitext.ReadLead(p.source())
		kind, infobox := typeOf(p, lead, types)
		if kind == "" {
			continue
		}
		name, _, _ := strings.Cut(p.Title, " (")
		e := sdk.LoreEntity{Key: p.Title, Type: kind, Name: name, Description: lead.Paragraph, URL: p.FullURL, Appearances: appearances[link]}
		for _, parameter := range slices.Sorted(maps.Keys(infobox.Links)) {
			for _, to := range infobox.Links[parameter] {
				if target := pages[to]; target != nil {
					to = target.Title
				}
				if relation := relationOf(parameter); relation != "" {
					e.Relations = append(e.Relations, sdk.LoreRelation{Type: relation, To: to})
				}
			}
		}
		at[p.Title], entities = len(entities), append(entities, e)
	}
	return entities
}
