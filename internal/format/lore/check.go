package lore

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
)

// EntityTypes lists what an entity can be.
func EntityTypes() []string { return []string{"character", "place", "group", "event", "object"} }

// RelationTypes lists how one entity can stand to another.
func RelationTypes() []string {
	return []string{
		"father", "mother", "spouse", "child", "sibling", "partner", "enemy", "student_of", "significant_person",
		"member_of", "allegiance", "affiliation", "educated_at", "position", "residence", "creator", "located_in",
		"part_of", "has_part", "head", "parent_organisation", "conflict", "occurs_at", "participant", "caused_by", "causes",
	}
}

var (
	idForm  = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)
	qidForm = regexp.MustCompile(`^Q[1-9]\d{0,11}$`)
)

func (f *File) check() error {
	switch {
	case f.Version != 1:
		return format.Damaged(`its "version" must be 1`)
	case !idForm.MatchString(f.Universe.ID) || blank(f.Universe.Name):
		return format.Damaged(`its "universe" needs a "name", and an "id" of small letters, digits and hyphens`)
	case f.Universe.Wikidata != "" && !qidForm.MatchString(f.Universe.Wikidata):
		return format.Damaged("%q is not a Wikidata id such as Q42", f.Universe.Wikidata)
	case len(f.Titles) == 0:
		return format.Damaged(`it lists no "titles"`)
	}
	titles, entities := map[string]Title{}, map[string]bool{}
	for _, title := range f.Titles {
		if _, twice := titles[title.ID]; twice || !idForm.MatchString(title.ID) {
			return format.Damaged("the title id %q is used twice, or is not of small letters, digits and hyphens", title.ID)
		}
		titles[title.ID] = title
	}
	for _, entity := range f.Entities {
		if entities[entity.ID] || !idForm.MatchString(entity.ID) {
			return format.Damaged("the entity id %q is used twice, or is not of small letters, digits and hyphens", entity.ID)
		}
		entities[entity.ID] = true
	}
	for _, title := range f.Titles {
		if fault := title.fault(titles); fault != "" {
			return format.Damaged("the title %q %s", title.ID, fault)
		}
	}
	for _, entity := range f.Entities {
		if fault := entity.fault(titles, entities); fault != "" {
			return format.Damaged("the entity %q %s", entity.ID, fault)
		}
	}
	return nil
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func (t Title) fault(titles map[string]Title) string {
	if blank(t.Title) && blank(t.Series) {
		return `needs a "title" or a "series"`
	}
	for _, given := range t.Types {
		if fault := among(given, []string{"book", "audiobook", "comic", "movie", "show", "video", "album"}); fault != "" {
			return fault
		}
	}
	if t.Adapts == t.ID {
		return "cannot adapt itself"
	}
	return oneStory(t.Adapts, titles)
}

func (e Entity) fault(titles map[string]Title, entities map[string]bool) (fault string) {
	if blank(e.Name) || len(e.Appears) == 0 {
		return `needs a "name", and a title in which it "appears"`
	}
	fault = among(e.Type, EntityTypes())
	for _, a := range e.Appears {
		fault = cmp.Or(fault, a.fault(titles), oneStory(a.SpoilerFor, titles))
	}
	for _, r := range e.Relations {
		if !entities[r.To] || r.To == e.ID {
			fault = cmp.Or(fault, fmt.Sprintf("is related to %q, which is not another of the entities", r.To))
		}
		fault = cmp.Or(fault, among(r.Type, RelationTypes()), oneStory(r.In, titles), oneStory(r.SpoilerFor, titles))
	}
	return fault
}

func (a Appearance) fault(titles map[string]Title) string {
	title, listed := titles[a.In]
	switch {
	case !listed:
		return fmt.Sprintf("appears in %q, which is not one of the titles", a.In)
	case (a.Season == nil) != (a.Episode == nil) || (a.Season != nil && a.Percent != nil):
		return `must be met at a "percent", or at a "season" and an "episode"`
	case a.Percent != nil && (*a.Percent < 0 || *a.Percent > 100):
		return `has a "percent" that is not from 0 to 100`
	case slices.ContainsFunc(a.PlayedBy, func(p Player) bool { return blank(p.Name) }):
		return `is played by someone with no "name"`
	case title.WholeSeries() && a.Percent != nil:
		return oneStory(a.In, titles)
	}
	return ""
}

// oneStory checks a reference that may be left out.
func oneStory(id string, titles map[string]Title) string {
	switch title, listed := titles[id]; {
	case id == "":
	case !listed:
		return fmt.Sprintf("refers to %q, which is not one of the titles", id)
	case title.WholeSeries():
		return fmt.Sprintf(`needs %q to be one story, with a "title" or a "number", not a whole series`, id)
	}
	return ""
}

func among(given string, known []string) string {
	if slices.Contains(known, given) {
		return ""
	}
	return fmt.Sprintf("has the type %q, which is not one of %s", given, strings.Join(known, ", "))
}
