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
	return Resolve(withoutBarred(claims, work.Type), work.Type, DefaultPriorities(), time.Now()), err
}

// withoutBarred also drops what may have come from TMDB at second hand. Its prose cannot be known by its words, since a
// copy may be reworded, and outlasts the original through a refresh, a new match or a restore.
func withoutBarred(claims []Claim, t catalog.Type) []Claim {
	theirs, scraped := map[string]bool{}, map[Source]bool{}
	for _, c := range claims {
		if c.Source == barredFromModels {
			theirs[fold.Text(c.Value)] = true
		} else if c.Field == Field(format.TMDBID) && (c.Source == Sidecar || c.Source == Tags) {
			scraped[c.Source] = true
		}
	}
	describedThere := t == catalog.Movie || t == catalog.Show || t == catalog.Season || t == catalog.Episode
	return slices.DeleteFunc(claims, func(c Claim) bool {
		switch {
		case c.Source == barredFromModels:
			return true
		case c.Value == "" || !c.Source.mayCopy() || c.Field.wordless():
			return false
		}
		prose := c.Field == Description || c.Field == Tagline || c.Field == Summary
		// A file's own title was what found the match, so it is no copy for agreeing with it.
		repeats := theirs[fold.Text(c.Value)] && (c.Field != Title || !c.Source.fromFile())
		return scraped[c.Source] || (prose && describedThere) || repeats
	})
}

// mayCopy reports whether a source may be passing on a provider's words. Write-back puts them in sidecars and tags too.
func (s Source) mayCopy() bool {
	return s == Person || s == Sidecar || s == Tags || strings.HasPrefix(string(s), pluginPrefix)
}

// wordless reports whether the field holds a number or an identifier.
func (f Field) wordless() bool {
	return f.Bridge() || slices.Contains([]Field{Year, SeriesYear, SeriesPosition, Volume, SeasonNumber, EpisodeNumber, TrackNumber, DiscNumber}, f)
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
