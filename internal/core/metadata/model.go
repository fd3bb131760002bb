package metadata

import (
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// barredFromModels is the provider whose terms forbid giving its text to a language model.
const barredFromModels Source = "tmdb"

// FitForModel returns what a Work would be had TMDB never spoken. Nothing else of a title may be given to a model.
func FitForModel(read db.Reader, work catalog.Entry) (Values, error) {
	claims, err := Claims(read, work.ID)
	return Resolve(withoutBarred(claims), work.Type, DefaultPriorities(), time.Now()), err
}

// withoutBarred also drops the text where it has come by another way: a person has locked it, or
// another program has written it to a sidecar or to tags, which then bear TMDB's id.
func withoutBarred(claims []Claim) []Claim {
	var barred, copiers []Claim
	for _, claim := range claims {
		if claim.Source == barredFromModels {
			barred = append(barred, claim)
		} else if claim.Field == Field(format.TMDBID) && (claim.Source == Sidecar || claim.Source == Tags) {
			copiers = append(copiers, claim)
		}
	}
	return slices.DeleteFunc(claims, func(c Claim) bool {
		prose := c.Field == Description || c.Field == Tagline
		repeats := func(theirs Claim) bool {
			if theirs.Field != c.Field || c.Value == "" {
				return false
			}
			ours, text := fold.Text(c.Value), fold.Text(theirs.Value)
			if prose {
				return strings.Contains(ours, text) || strings.Contains(text, ours)
			}
			return c.Source == Person && ours == text
		}
		return c.Source == barredFromModels || slices.ContainsFunc(barred, repeats) ||
			(prose && slices.ContainsFunc(copiers, func(copier Claim) bool { return copier.Source == c.Source }))
	})
}

// Unguessed is Stored had Local AI never spoken. It is for naming and tagging files, where a guess would harden into a fact.
func Unguessed(read db.Reader, work db.ID) (Values, error) {
	values, err := Stored(read, work)
	if err != nil || !slices.ContainsFunc(values, func(v Value) bool { return v.Source == LocalAI }) {
		return values, err
	}
	// It wins only over a file's name.
	named, err := Own(read, work, false)
	for i, value := range values {
		if value.Source == LocalAI {
			values[i] = named.Of(value.Field)
		}
	}
	return slices.DeleteFunc(values, func(v Value) bool { return v.Field == "" }), err
}
