package companion_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/companion"
	"github.com/alcove-library/alcove/internal/feature/companion/textindex"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// tidelands is an invented Universe.
const tidelands = `{"version": 1, "universe": {"id": "tidelands", "name": "Tidelands"},
	"titles": [
		{"id": "film", "title": "Ebb", "types": ["movie"]}, {"id": "novel", "title": "Ebb", "types": ["book", "audiobook"]},
		{"id": "show", "title": "Neap", "types": ["show"]}, {"id": "sequel", "title": "Flood"}],
	"entities": [
		{"id": "wren", "type": "character", "name": "Wren Alder", "description": "A ferrier. She is the child of Osric.",
		 "appears": [{"in": "film", "played_by": [{"name": "Eve Reed"}]}, {"in": "novel"}, {"in": "show"}, {"in": "sequel"}],
		 "relations": [{"type": "father", "to": "osric"}, {"type": "enemy", "to": "osric", "spoiler_for": "film"}]},
		{"id": "osric", "type": "character", "name": "Osric Thane", "aliases": ["Greycloak"], "description": "A smuggler. He goes by Greycloak.",
		 "appears": [{"in": "film", "played_by": [{"name": "Hal Moor"}]}, {"in": "novel"}, {"in": "show"}, {"in": "sequel", "spoiler_for": "film"}]},
		{"id": "ysolde", "type": "character", "name": "Ysolde", "description": "A judge.",
		 "appears": [{"in": "film", "percent": 90}, {"in": "show", "season": 1, "episode": 2}, {"in": "sequel", "percent": 50}]},
		{"id": "ghost", "type": "character", "name": "Merrin", "appears": [{"in": "film", "spoiler_for": "sequel"}]},
		{"id": "tam", "type": "character", "name": "Tam Yarrow", "description": "A pilot.", "appears": [{"in": "sequel"}]}]}`

// srt starts each line a second after the last, from the first second on.
func srt(lines ...string) []byte {
	var document strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&document, "%d\n00:%02d:%02d,000 --> 00:%02[2]d:%02[3]d,900\n%s\n\n", i+1, (i+1)/60, (i+1)%60, line)
	}
	return []byte(document.String())
}

func addFilm(a *apptest.Alcove, path string, lines ...string) {
	a.Write(path+".mp4", apptest.Film(format.Facts{Credits: apptest.By(format.CastMember, "Eve Reed")}))
	if len(lines) > 0 {
		a.Write(path+".en.srt", srt(lines...))
	}
}

func index(t *testing.T, a *apptest.Alcove) {
	t.Helper()
	a.Scan()
	apptest.Must(t, a.StoryIndex.IndexAll(t.Context()))
}

const ebb = "Movies/Ebb (2001)/Ebb (2001)"

func stocked(t *testing.T) *apptest.Alcove {
	t.Helper()
	a := apptest.New(t)
	a.Write("Tidelands.lore.json", []byte(tidelands))
	addFilm(a, ebb, "OSRIC: Who goes there?", "Only Wren.", "They call me Greycloak.", "Wren Alder, you are late.",
		"Merrin told Ysolde.", "I am Osric Thane.", "Tam Yarrow will hear of it.")
	addFilm(a, "Movies/Flood (2003)/Flood (2003)")
	return a
}

// sceneAt sets a place by hand, and returns the scene with the reply that it came in.
func sceneAt(c *apptest.Client, work db.ID, place string, value any) (companion.Scene, string) {
	path := "companions/" + db.NewID().String()
	c.Act(http.MethodPut, path, apptest.Body{"work_id": work, place: value})
	return *apptest.Get[companion.Companion](c, path).Scene, c.Expect(http.StatusOK, http.MethodGet, "/api/v1/"+path, nil)
}

// castOf marks with a question mark those who are only named.
func castOf(s companion.Scene) string {
	var all []string
	for _, met := range s.Cast {
		all = append(all, met.Name+map[bool]string{true: "?"}[met.NameOnly])
	}
	return strings.Join(all, ", ")
}

func search(c *apptest.Client, text string) string {
	var found []string
	for _, line := range apptest.Items[textindex.SpokenLine](c, "search/lines?q="+url.QueryEscape(text)) {
		found = append(found, fmt.Sprint(line.Work.Title, " ", line.StartSeconds, " ", line.Text))
	}
	return strings.Join(found, " | ")
}
