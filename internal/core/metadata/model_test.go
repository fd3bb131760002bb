package metadata

import (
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
