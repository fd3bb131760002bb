package collections

import (
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/rules"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// fieldsFor lists what a rule can test of a Work, w. Those about progress and marks are each viewer's own.
func fieldsFor(libraries []library.Info) []rules.RuleField {
	var named []rules.RuleChoice
	for _, l := range libraries {
		named = append(named, rules.RuleChoice{Value: l.ID.String(), Label: l.Name})
	}
	choices := func(pairs ...string) (all []rules.RuleChoice) {
		for i := 0; i < len(pairs); i += 2 {
			all = append(all, rules.RuleChoice{Value: pairs[i], Label: pairs[i+1]})
		}
		return all
	}
	own := func(expression string) string { return `SELECT ` + expression + ` AS value` }
	listed := func(key string) string {
		return `SELECT value FROM main.canonical_value_arrays WHERE entity_id = w.id AND key = '` + key + `'`
	}
	shelves := func(collectionType string) string {
		return `SELECT c.title AS value FROM main.collection_items i CROSS JOIN main.collections c ON c.id = i.collection_id
			WHERE i.work_id = w.id AND +c.collection_type = '` + collectionType + `'`
	}
	mark := func(column string) string { return `(SELECT ` + column + ` FROM user_marks WHERE work_id = w.id)` }
	return []rules.RuleField{
		rules.NewField("media_type", "Type", rules.Choice, own("w.work_type"),
			choices("movie", "Film", "show", "Show", "video", "Video", "album", "Album", "audiobook", "Audiobook", "book", "Book", "comic", "Comic")...),
		rules.NewField("title", "Title", rules.Text, own("w.title")),
		rules.NewField("people", "People", rules.Text,
			`SELECT p.name AS value FROM main.person_roles r CROSS JOIN main.persons p ON p.id = r.person_id WHERE r.work_id = w.id`),
		rules.NewField("genre", "Genre", rules.Text, listed("genre")),
		rules.NewField("year", "Year", rules.Number, own("nullif(w.year, 0)")),
		rules.NewField("series", "Series", rules.Text, shelves("Series")),
		rules.NewField("universe", "Universe", rules.Text, shelves("Universe")),
		rules.NewField("publisher", "Publisher", rules.Text, listed("publisher")),
		rules.NewField("language", "Language code", rules.Text, listed("language")),
		rules.NewField("minutes", "Length in minutes", rules.Number, own("round(w.duration_sec / 60)")),
		rules.NewField("age", "Suitable from age", rules.Number, own("nullif(w.rating_age, -1)")),
		rules.NewField("audience_score", "Audience score", rules.Number,
			`SELECT CAST(value AS REAL) AS value FROM main.canonical_values WHERE entity_id = w.id AND field_key = 'rating'`),
		rules.NewField("added_date", "Date added", rules.Date, own("date(w.created_at)")),
		rules.NewField("library", "Library", rules.Choice, own(uuidOf("w.library_id")), named...),
		rules.NewField("state", "Progress", rules.Choice,
			own(`coalesce((SELECT iif(finished, 'finished', 'in_progress') FROM user_states WHERE work_id = w.id), 'unstarted')`),
			choices("unstarted", "Not started", "in_progress", "In progress", "finished", "Finished")...),
		rules.NewField("favorite", "Liked", rules.Flag, own(mark("liked_at")+" IS NOT NULL")),
		rules.NewField("stars", "Stars", rules.Number, own(mark("rating"))),
	}
}

// uuidOf writes an id as the API does.
func uuidOf(column string) string {
	part := func(from, length string) string { return "hex(substr(" + column + ", " + from + ", " + length + "))" }
	return "lower(concat_ws('-', " + strings.Join([]string{part("1", "4"), part("5", "2"), part("7", "2"), part("9", "2"), part("11", "6")}, ", ") + "))"
}

// compile checks a rule against the libraries that read sees.
func compile(read db.Reader, rule rules.Rule) (rules.Condition, error) {
	libraries, err := library.All(read)
	if err != nil {
		return rules.Condition{}, err
	}
	return rule.Compile(fieldsFor(libraries), time.Now().UTC())
}

// compileStored is compile for a rule that was good when it was saved. A library that
// it names may since have gone, or be hidden from this viewer, and then simply holds nothing.
func compileStored(rule rules.Rule) (rules.Condition, error) {
	var named []library.Info
	for _, group := range rule.Groups {
		for _, c := range group.Conditions {
			for _, value := range append([]string{c.Value}, c.Values...) {
				if l := (library.Info{}); c.Field == "library" && l.ID.UnmarshalText([]byte(strings.TrimSpace(value))) == nil {
					named = append(named, l)
				}
			}
		}
	}
	return rule.Compile(fieldsFor(named), time.Now().UTC())
}
