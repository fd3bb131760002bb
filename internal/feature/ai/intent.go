package ai

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider/chat"
)

// Intent is what the model made of someone's words. An empty part does not narrow the search.
type Intent struct {
	Types      []catalog.Type `json:"types"`
	Vibes      []string       `json:"vibes"`
	Genres     []string       `json:"genres"`
	Topics     []string       `json:"topics"`
	People     []string       `json:"people"`
	FromYear   int            `json:"from_year"`
	ToYear     int            `json:"to_year"`
	MaxMinutes int            `json:"max_minutes"`
	Unstarted  bool           `json:"unstarted"`
}

// IntentResults are the titles that fit a wish, best first.
type IntentResults struct {
	Available  bool         `json:"available" doc:"Whether an administrator has switched search by intent on."`
	Intent     *Intent      `json:"intent,omitempty" doc:"Absent unless the model was asked."`
	Items      []shelf.Work `json:"items"`
	NextCursor *string      `json:"next_cursor" doc:"Always null: a search has one page."`
}

// intentQuestion holds nothing of the library, so the answer can tell of no hidden title.
func intentQuestion(wish string, now time.Time) chat.Question {
	var types []string
	for _, t := range catalog.TopLevelTypes() {
		types = append(types, string(t))
	}
	return chat.Question{
		Instructions: fmt.Sprintf("It is %d. Someone says what they feel like watching, hearing or reading. Turn that into a search of their library. "+
			"Fill in only what they ask for, and leave the rest empty, 0 or false. Genres are such as comedy, science fiction or jazz. "+
			"Topics are single words that a description of such a work would have. People are makers or performers whom they name. "+
			"A decade runs from its first year to its last. Unstarted is true if they want something new to them.", now.Year()),
		Text: wish, MaxTokens: 300,
		Schema: chat.Object(map[string]*chat.Schema{
			"types": chat.List(chat.OneOf(types...), 0, 3), "vibes": chat.List(chat.OneOf(vibes()...), 0, 3),
			"genres": chat.List(chat.Text(30), 0, 3), "topics": chat.List(chat.Text(30), 0, 3), "people": chat.List(chat.Text(60), 0, 2),
			"from_year": chat.Whole(2100), "to_year": chat.Whole(2100), "max_minutes": chat.Whole(6000), "unstarted": chat.YesOrNo(),
		}),
	}
}

// tidy drops what is blank or repeated, and puts the years the right way round.
func (i *Intent) tidy() {
	for _, words := range []*[]string{&i.Vibes, &i.Genres, &i.Topics, &i.People} {
		kept := []string{}
		for _, word := range *words {
			if word = oneLine(word); word != "" && !containsFolded(kept, word) {
				kept = append(kept, word)
			}
		}
		*words = kept
	}
	i.Types = slices.DeleteFunc(catalog.TopLevelTypes(), func(t catalog.Type) bool { return !slices.Contains(i.Types, t) })
	if i.ToYear != 0 && i.FromYear > i.ToYear {
		i.FromYear, i.ToYear = i.ToYear, i.FromYear
	}
}

func containsFolded(words []string, word string) bool {
	return slices.ContainsFunc(words, func(other string) bool { return strings.EqualFold(other, word) })
}

func (a *AI) searchByIntent(ctx context.Context, call *access.Call, in *struct {
	Wish string `query:"q" maxLength:"300" doc:"Without it, the reply says only whether the search is available."`
}) (results IntentResults, err error) {
	f, wish := featureCalled(intentSearch), oneLine(in.Wish)
	state, err := f.state(call.Read(ctx))
	if results.Available, results.Items = state == on, []shelf.Work{}; !results.Available || wish == "" {
		return results, err
	}
	err = a.ask(ctx, f.caller(db.ID{}), intentQuestion(wish, time.Now()), reading(func(intent Intent) error {
		intent.tidy()
		results.Intent = &intent
		return nil
	}))
	switch outcome, _ := judge(err); {
	case err == nil:
		results.Items, err = a.find(ctx, call, *results.Intent)
	case outcome == unavailable, outcome == timedOut:
		err = problem.New(http.StatusServiceUnavailable, "Local AI is not answering just now.")
	case errors.As(err, new(*chat.Failure)):
		err = problem.New(http.StatusBadGateway, "Local AI could not make sense of that. Try other words.")
	}
	return results, err
}
