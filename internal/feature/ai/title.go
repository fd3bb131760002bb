package ai

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/chat"
)

// title is a Work that may be asked about. Its Entry's Title and its claims may be TMDB's: a question is made of sendable alone.
type title struct {
	catalog.Entry
	claims   []metadata.Claim
	sendable metadata.Values
}

// loadTitle returns one that is not Stored if the Work has gone.
func loadTitle(read db.Reader, work db.ID) (t title, err error) {
	var failures [3]error
	t.Entry, _, failures[0] = catalog.Get(read, work)
	t.claims, failures[1] = metadata.Claims(read, work)
	t.sendable, failures[2] = metadata.FitForModel(read, t.Entry)
	return t, errors.Join(failures[:]...)
}

// isNamed is false of one that has gone, or whose every name may be TMDB's.
func (t title) isNamed() bool { return t.Stored() && t.sendable.One(metadata.Title) != "" }

// locks reports whether a person has locked all of these fields.
func (t title) locks(fields []metadata.Field) bool {
	return !slices.ContainsFunc(fields, func(field metadata.Field) bool {
		return !slices.ContainsFunc(t.claims, func(c metadata.Claim) bool { return c.Field == field && c.Locked })
	})
}

// hasWord reports whether anyone has spoken of a field but the model and these others.
func (t title) hasWord(field metadata.Field, others ...metadata.Source) bool {
	return slices.ContainsFunc(t.claims, func(c metadata.Claim) bool {
		return c.Field == field && c.Source != metadata.LocalAI && !slices.Contains(others, c.Source)
	})
}

// heading is its name, with its year and its makers where they are known.
func (t title) heading() string {
	heading := t.sendable.One(metadata.Title)
	if year := t.sendable.One(metadata.Year); year != "" {
		heading += " (" + year + ")"
	}
	if makers := t.sendable.All(metadata.Field(metadata.CreatorRole(t.Type))); len(makers) > 0 {
		heading += ", by " + strings.Join(makers[:min(len(makers), 3)], ", ")
	}
	return cut(heading, 200)
}

// aboutOne is a question whose answer makes claims on that title alone.
func aboutOne[Answer any](t title, q chat.Question, claims func(Answer) ([]metadata.Claim, error)) *question {
	return &question{q, []db.ID{t.ID}, func(text json.RawMessage) (map[db.ID][]metadata.Claim, error) {
		made := map[db.ID][]metadata.Claim{}
		return made, reading(func(answer Answer) (err error) {
			made[t.ID], err = claims(answer)
			return err
		})(text)
	}}
}

// claiming makes a claim of each value, as one line of plain text.
func claiming(field metadata.Field, values ...string) (claims []metadata.Claim) {
	for _, value := range values {
		claims = append(claims, metadata.Claim{Field: field, Value: oneLine(value)})
	}
	return claims
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// cut returns text as one line of at most so many characters.
func cut(text string, most int) string { return fmt.Sprintf("%.*s", most, oneLine(text)) }

// inWords names a type for the model.
func inWords(t catalog.Type) string {
	return map[catalog.Type]string{
		catalog.Movie: "film", catalog.Show: "television show", catalog.Video: "other video",
		catalog.Album: "music album", catalog.Audiobook: "audiobook", catalog.Book: "book", catalog.Comic: "comic",
	}[t]
}
