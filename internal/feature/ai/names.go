package ai

import (
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/provider/chat"
)

const (
	unknownToProviders = `EXISTS (SELECT 1 FROM identity_jobs WHERE work_id = w.id AND outcome = 'no_match')`
	// untidilyNamed spares the model the many names that need nothing.
	untidilyNamed = `EXISTS (SELECT 1 FROM canonical_values WHERE entity_id = w.id AND field_key = 'title' AND source_id = 'name')
		AND (w.title GLOB '*[][0-9_.(){}@+-]*' OR (w.title GLOB '*[A-Za-z]*' AND w.title IN (lower(w.title), upper(w.title))) OR ` + unknownToProviders + `)`
)

type cleanName struct {
	Title string
	Year  int
}

func nameQuestion(t catalog.Type, name string) chat.Question {
	return chat.Question{
		Instructions: "You are given the name of a file in a home library. Give the title of the work, with its proper spaces, capitals and punctuation. " +
			"Leave out makers, years, formats, quality, release groups and websites. Use only words that are in the name. " +
			"Give the year of release if the name has it, and otherwise 0.",
		Text: "Type: " + inWords(t) + "\nName: " + name, MaxTokens: 150,
		Schema: chat.Object(map[string]*chat.Schema{"title": chat.Text(120), "year": chat.Whole(2100)}),
	}
}

func askName(read db.Reader, t title) (*question, error) {
	// A title that a person has made bears the name that they typed, though that is held as a file's.
	if t.hasWord(metadata.Title, metadata.FileName) || t.MatchKey == catalog.PlacedKey(t.ID) {
		return nil, nil
	}
	named, err := metadata.Own(read, t.ID, false)
	if err != nil {
		return nil, err
	}
	// The files of a show or an album are named for its parts.
	name := cut(named.One(metadata.Title), 300)
	if !t.Type.Container() {
		files, err := filesOf(read, t.ID)
		if len(files) == 0 {
			return nil, err
		}
		name = files[0].name
	}
	return aboutOne(t, nameQuestion(t.Type, name), func(answer cleanName) (claims []metadata.Claim, err error) {
		words, letters := strings.Fields(fold.Text(answer.Title)), strings.ReplaceAll(fold.Text(strings.ReplaceAll(name, "&", " and ")), " ", "")
		if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(letters, word) }) {
			return nil, chat.Dropped("its title was not made of the words in the name")
		}
		if oneLine(answer.Title) != named.One(metadata.Title) {
			claims = claiming(metadata.Title, answer.Title)
		}
		if year := strconv.Itoa(answer.Year); answer.Year > 1400 && strings.Contains(name, year) && !t.hasWord(metadata.Year) {
			claims = append(claims, claiming(metadata.Year, year)...)
		}
		return claims, nil
	}), nil
}
