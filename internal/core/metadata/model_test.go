package metadata

import (
	"slices"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
)

func TestAGuessOutranksOnlyTheNameThatItWasMadeFrom(t *testing.T) {
	now := time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)
	guess := Claim{Field: Title, Value: "Guessed", Source: LocalAI, Confidence: 0.7, CreatedAt: now.AddDate(0, 0, -1)}
	for name, c := range map[string]struct {
		rival Claim
		want  Source
	}{
		"that name":               {Claim{Source: FileName, Confidence: 0.5, CreatedAt: now.AddDate(0, 0, -2)}, LocalAI},
		"a later name":            {Claim{Source: FileName, Confidence: 0.5, CreatedAt: now}, FileName},
		"a provider's faded word": {Claim{Source: "open_library", Confidence: 0.7, CreatedAt: now.AddDate(-1, 0, 0)}, "open_library"},
	} {
		c.rival.Field, c.rival.Value = Title, "Other"
		if got := Resolve([]Claim{guess, c.rival}, catalog.Book, DefaultPriorities(), now).Of(Title).Source; got != c.want {
			t.Errorf("against %s, %s won", name, got)
		}
	}
}

func TestWhatMayBeTMDBsAtSecondHandIsNotFitForAModel(t *testing.T) {
	said := func(source Source, field Field, value string) Claim {
		return Claim{Source: source, Field: field, Value: value}
	}
	overview, id := said("tmdb", Description, "A keeper tends the light."), said(Sidecar, "tmdb_id", "77")
	for name, c := range map[string]struct {
		of     catalog.Type
		claim  Claim
		beside Claim
		fit    bool
	}{
		"its own words":                       {catalog.Movie, overview, id, false},
		"an edit of them":                     {catalog.Movie, said(Person, Description, "A keeper minds the light."), overview, false},
		"a lock that has outlasted them":      {catalog.Show, said(Person, Description, overview.Value), Claim{}, false},
		"a plugin's translation":              {catalog.Movie, said(OfPlugin("org.example"), Description, "Un gardien veille."), overview, false},
		"an episode's sidecar with no id":     {catalog.Episode, said(Sidecar, Description, overview.Value), Claim{}, false},
		"a film's tags with no id":            {catalog.Movie, said(Tags, Tagline, "Keep it burning."), Claim{}, false},
		"a title in a sidecar with its id":    {catalog.Movie, said(Sidecar, Title, "The Light"), id, false},
		"another video's sidecar with its id": {catalog.Video, said(Sidecar, Description, overview.Value), id, false},
		"a genre written back to tags":        {catalog.Episode, said(Tags, Genre, "Sea Story"), said("tmdb", Genre, "Sea Story"), false},
		"its original title, locked as title": {catalog.Movie, said(Person, Title, "Le Phare"), said("tmdb", OriginalTitle, "Le Phare"), false},

		"another provider's words":          {catalog.Movie, said("wikipedia", Description, "A film of 1962."), overview, true},
		"a file's own title, which agrees":  {catalog.Movie, said(Tags, Title, "The Light"), said("tmdb", Title, "The Light"), true},
		"a person's own title":              {catalog.Movie, said(Person, Title, "Our Light"), said("tmdb", Title, "The Light"), true},
		"a lock that keeps a field blank":   {catalog.Movie, said(Person, Description, ""), overview, true},
		"a number in a sidecar with its id": {catalog.Episode, said(Sidecar, EpisodeNumber, "3"), id, true},
		"a book's own description":          {catalog.Book, said(Tags, Description, overview.Value), Claim{}, true},
	} {
		if fit := slices.Contains(withoutBarred([]Claim{c.claim, c.beside}, c.of), c.claim); fit != c.fit {
			t.Errorf("%s: fit for a model is %v", name, fit)
		}
	}
}
