package ai

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/chat"
)

const (
	described = `EXISTS (SELECT 1 FROM canonical_values WHERE entity_id = w.id AND field_key = 'description')`
	hasGenre  = `EXISTS (SELECT 1 FROM canonical_value_arrays WHERE entity_id = w.id AND +key = 'genre')`

	// longestDescription leaves room in the 2,048 tokens of the smallest context that a server starts with.
	longestDescription = 1500
	// shortestDescription is the least that is worth summing up.
	shortestDescription = 120
	longestSummary      = 200
)

// vibes is the whole vocabulary. Words may be added; one that is taken away stays on its titles.
func vibes() []string {
	return []string{
		"adventurous", "atmospheric", "bittersweet", "bleak", "calm", "cerebral", "cosy", "dark", "dreamy", "eerie",
		"energetic", "epic", "fast-paced", "frightening", "funny", "gentle", "gritty", "heartwarming", "hopeful", "informative",
		"intimate", "melancholy", "mysterious", "nostalgic", "playful", "quirky", "reflective", "romantic", "satirical", "slow-burning",
		"surreal", "tense", "tragic", "uplifting", "whimsical", "witty",
	}
}

func askVibes(_ db.Reader, t title) (*question, error) {
	genres, description := t.sendable.All(metadata.Genre), cut(t.sendable.One(metadata.Description), longestDescription)
	if len(genres) == 0 && description == "" {
		return nil, nil
	}
	return aboutOne(t, chat.Question{
		Instructions: "You are given a work from a home library. Choose three to five different words for how it feels, the most fitting first.",
		Text:         "Type: " + inWords(t.Type) + "\nTitle: " + t.heading() + "\nGenres: " + cut(strings.Join(genres, ", "), 200) + "\nDescription: " + description,
		MaxTokens:    100, Schema: chat.Object(map[string]*chat.Schema{"vibes": chat.List(chat.OneOf(vibes()...), 3, 5)}),
	}, func(answer struct{ Vibes []string }) ([]metadata.Claim, error) {
		return claiming(metadata.Vibe, answer.Vibes...), nil
	}), nil
}

func askInsights(_ db.Reader, t title) (*question, error) {
	description := cut(t.sendable.One(metadata.Description), longestDescription)
	if utf8.RuneCountInString(description) < shortestDescription {
		return nil, nil
	}
	warnings := chat.OneOf("abuse", "addiction", "animal harm", "death", "discrimination", "self-harm", "sexual content", "suicide", "violence", "war")
	return aboutOne(t, chat.Question{
		Instructions: "You are given the description of a work from a home library. Going by the description alone, and in its language, " +
			"sum the work up in one sentence of at most 25 words that spoils nothing, and name up to four themes of a word or two each. " +
			"List under warnings only what the description plainly shows to be in the work, which is often nothing.",
		Text: "Type: " + inWords(t.Type) + "\nTitle: " + cut(t.sendable.One(metadata.Title), 200) + "\nDescription: " + description, MaxTokens: 400,
		Schema: chat.Object(map[string]*chat.Schema{
			"summary": chat.Text(longestSummary), "themes": chat.List(chat.Text(30), 0, 4), "warnings": chat.List(warnings, 0, 4),
		}),
	}, func(answer struct {
		Summary          string
		Themes, Warnings []string
	}) ([]metadata.Claim, error) {
		// The server holds a model to the length by cutting it off.
		if utf8.RuneCountInString(answer.Summary) == longestSummary {
			answer.Summary += "…"
		}
		for i, theme := range answer.Themes {
			answer.Themes[i] = strings.ToLower(theme)
		}
		return slices.Concat(
			claiming(metadata.Summary, answer.Summary), claiming(metadata.Themes, answer.Themes...), claiming(metadata.ContentWarnings, answer.Warnings...),
		), nil
	}), nil
}
