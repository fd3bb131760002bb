package filename_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// loosely spells a value for comparison: strings by their letters and digits alone.
func loosely(value any) string {
	encoded, _ := json.Marshal(value)
	var decoded any
	_ = json.Unmarshal(encoded, &decoded)
	switch decoded := decoded.(type) {
	case string:
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsNumber(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, decoded)
	case []any:
		var items []string
		for _, item := range decoded {
			items = append(items, loosely(item))
		}
		return strings.Join(items, ",")
	case nil:
		return ""
	}
	return fmt.Sprint(decoded)
}

func TestThirdPartyCases(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "names", "cases.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	right, total := 0, 0
	for line := range bytes.Lines(data) {
		var c struct {
			Kind, Path string
			Expect     map[string]any
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		n := parse(c.Kind, c.Path)
		got := map[string]any{
			"title": n.Title, "series": n.Series, "year": n.Year, "season": n.Season, "episodes": n.Episodes,
			"air_date": n.AirDate, "position": n.Position, "volume": n.Volume, "part": n.Part, "edition": n.Edition,
			"extra": n.Extra, "creators": n.Creators,
			"imdb_id": n.IDs[format.IMDbID], "tmdb_id": n.IDs[format.TMDBID], "tvdb_id": n.IDs[format.TVDBID],
		}
		total++
		right++
		for field, want := range c.Expect {
			if loosely(want) != loosely(got[field]) {
				t.Logf("%s: %s is %q, want %v", c.Path, field, loosely(got[field]), want)
				right--
				break
			}
		}
	}
	t.Logf("%d of %d right", right, total)
	if total == 0 || right*100 < total*95 {
		t.Errorf("%d of %d right, want at least 95%%", right, total)
	}
}
