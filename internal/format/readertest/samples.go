package readertest

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// Sample returns a third-party test file, or skips the test where they are absent.
func Sample(t testing.TB, name string) []byte {
	t.Helper()
	b, err := os.ReadFile(testenv.Shared(t, "samples", name))
	Must(t, err)
	return b
}

// CheckSamples compares what read finds in each third-party file of the given
// extensions with the answers published beside them, then calls more.
func CheckSamples(t *testing.T, read Read, more func(*testing.T, []byte, format.Facts), extensions ...string) {
	checked := map[string]int{}
	for _, extension := range extensions {
		checked[extension] = 0
	}
	for line := range bytes.Lines(Sample(t, "expected.jsonl")) {
		var sample struct {
			Path   string
			Expect map[string]any
		}
		Must(t, json.Unmarshal(line, &sample))
		extension := path.Ext(sample.Path)
		if _, wanted := checked[extension]; !wanted {
			continue
		}
		checked[extension]++
		t.Run(sample.Path, func(t *testing.T) {
			file := Sample(t, sample.Path)
			facts, err := From(read, file)
			Equal(t, "container", "."+facts.Container, extension)
			if sample.Expect["encrypted"] == true {
				Is(t, "reading", err, format.ErrProtected)
				return
			}
			Must(t, err)
			for key, got := range answers(t, facts) {
				if want, given := sample.Expect[key]; given {
					Equal(t, key, got, want)
				}
			}
			more(t, file, facts)
		})
	}
	for extension, count := range checked {
		if count == 0 {
			t.Errorf("no sample ends in %s", extension)
		}
	}
}

// answers passes through JSON so that its values have the types of those expected.
func answers(t *testing.T, facts format.Facts) (answers map[string]any) {
	b, err := json.Marshal(map[string]any{
		"title": facts.Title, "creators": facts.Names(format.Author), "series": facts.Series, "position": facts.Position,
		"year": facts.Year, "language": facts.Language, "pages": facts.Pages, "has_cover": facts.HasCover,
	})
	Must(t, err)
	Must(t, json.Unmarshal(b, &answers))
	return answers
}
