package universe_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/universe"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type body = apptest.Body

// invented is a family of five generations, a stranger, and a traitor whom only the sequel unmasks.
const invented = `{"version": 1, "universe": {"id": "tides", "name": "The Tidelands"},
"titles": [
 {"id": "ebb", "title": "Ebb", "creator": "Ada Marsh", "types": ["book", "audiobook"]}, {"id": "flow", "series": "Tides", "number": 2},
 {"id": "film", "title": "Ebb", "types": ["movie"], "adapts": "ebb"}],
"entities": [
 {"id": "wren", "type": "character", "name": "Wren", "description": "A ferrier.",
  "appears": [{"in": "ebb", "percent": 0}, {"in": "film", "played_by": [{"name": "Eve Reed", "era": "young"}]}],
  "relations": [{"type": "father", "to": "p1"}, {"type": "spouse", "to": "finch"}, {"type": "enemy", "to": "finch", "spoiler_for": "flow"}]},
 {"id": "finch", "type": "character", "name": "Finch", "description": "A pilot.", "appears": [{"in": "ebb", "percent": 40}], "relations": [{"type": "child", "to": "kid"}]},
 {"id": "kid", "type": "character", "name": "Kid", "appears": [{"in": "flow"}], "relations": [{"type": "mother", "to": "wren"}]},
 {"id": "p1", "type": "character", "name": "P1", "appears": [{"in": "flow", "percent": 1}], "relations": [{"type": "father", "to": "p2"}]},
 {"id": "p2", "type": "character", "name": "P2", "appears": [{"in": "flow", "percent": 1}], "relations": [{"type": "father", "to": "p3"}]},
 {"id": "p3", "type": "character", "name": "P3", "appears": [{"in": "flow", "percent": 1}], "relations": [{"type": "father", "to": "p4"}]},
 {"id": "p4", "type": "character", "name": "P4", "appears": [{"in": "flow", "percent": 1}], "relations": [{"type": "father", "to": "wren", "in": "film"}]},
 {"id": "mole", "type": "character", "name": "Mole", "appears": [{"in": "ebb", "spoiler_for": "flow"}]},
 {"id": "flood", "type": "event", "name": "The Flood", "when": "Spring", "order": 1, "appears": [{"in": "ebb"}]}]}`

type world struct {
	*apptest.Alcove
	at                      string
	book, heard, film, flow db.ID
}

func newWorld(t *testing.T, adjustments ...func(*app.Config)) world {
	a := apptest.New(t, adjustments...)
	for n, title := range []string{"Ebb", "Flow", "Neap"} {
		a.Write("Books/"+title+".epub", apptest.Book(format.Facts{Title: title, Series: "Tides", Position: new(float64(n + 1)), Credits: apptest.By(format.Author, "Ada Marsh")}, nil))
	}
	a.Write("Books/Other/Ebb.epub", apptest.Novel("Tom Hale", "The Ebb"))
	a.Write("Audiobooks/Ebb/1.mp3", apptest.MP3(apptest.Song("Ada Marsh", "Ebb", 1, "One")))
	a.Write("Movies/Ebb (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Ebb (2001).nfo", []byte(`<movie><mpaa>PG</mpaa><actor><name>Eve Reed</name></actor></movie>`))
	a.Write("Books/Tides.lore.json", []byte(invented))
	a.Scan()
	book := a.Find("book", "Ebb")
	return world{a, "universes/" + book.Universe.ID.String(), book.ID, a.Find("audiobook", "Ebb").ID, a.Find("movie", "Ebb").ID, a.Find("book", "Flow").ID}
}

func (w world) met(c *apptest.Client) string {
	g := apptest.Get[universe.Graph](c, w.at+"/graph")
	var names []string
	for _, e := range g.Entities {
		if e.NameOnly {
			e.Name += "?" + e.Description
		}
		names = append(names, e.Name)
	}
	return fmt.Sprintf("%s; %d related, %d hidden", strings.Join(names, ", "), len(g.Relationships), g.HiddenCount)
}

func (w world) id(name string) string {
	return w.Strings(`SELECT lower(hex(id)) FROM fictional_entities WHERE label = ?`, name)[0]
}

func TestALoreFileMakesAUniverseWithoutANetwork(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	d := apptest.Get[universe.UniverseDetail](w.Client, w.at)
	apptest.Equal(t, "the Universe", []any{d.Title, d.Source, d.WorkCount, len(d.Types), len(d.Adaptations), len(d.Adaptations[0].Originals), d.Adaptations[0].Adapted[0].ID},
		[]any{"The Tidelands", "lore", 4, 3, 1, 2, w.film})
	apptest.Equal(t, "in search", apptest.Get[struct{ Universes []shelf.Universe }](w.Client, "search?q=tidel").Universes[0].ID, d.ID)
	w.Report(w.heard, body{"percent": 1})
	played := apptest.Get[universe.Characters](w.Client, "people/"+w.Detail(w.film).Credits[0].PersonID.String()+"/characters").Items
	apptest.Equal(t, "who played whom", []any{played[0].Name, played[0].Appearances[0].Performers[0].Era, played[0].NameOnly, *played[0].Appearances[0].UniverseID},
		[]any{"Wren", "young", false, d.ID})
	w.Report(w.heard, body{"finished": false})
	apptest.Equal(t, "past the boundary, when asked", len(apptest.Get[universe.Graph](w.Client, w.at+"/graph?spoilers=true").Entities), 9)

	wren := w.id("Wren")
	w.Write("Books/Tides.lore.json", []byte(invented[:200]))
	w.Scan()
	apptest.Equal(t, "a slip is a problem, and loses nothing", []any{len(apptest.Items[any](w.Client, "scan/problems")), w.met(w.Client)}, []any{1, "Kid?, Wren?; 0 related, 7 hidden"})
	w.Write("Books/Tides.lore.json", []byte(strings.Replace(invented, `"Wren"`, `"Jenny Wren"`, 1)))
	w.Edit(w.book, "title", "My favourite")
	w.Scan()
	apptest.Equal(t, "after edits to both", []any{w.id("Jenny Wren"), w.Detail(w.book).Links[0].Work.ID}, []any{wren, w.heard})
	w.Delete("Books/Tides.lore.json")
	w.Scan()
	apptest.Equal(t, "once the file has gone", w.Strings(`SELECT (SELECT count(*) FROM narrative_roots) + (SELECT count(*) FROM fictional_entities) + (SELECT count(*) FROM work_stories)`), []string{"0"})
}

func TestEachProfileMeetsCharactersAsItReachesThem(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	kit := w.Member("Kit")
	const untouched = "Kid?, Wren?; 0 related, 7 hidden"
	for _, step := range []struct {
		work   db.ID
		report body
		want   string
	}{
		{w.book, body{"percent": 39}, "Kid?, Wren; 0 related, 7 hidden"},
		{w.heard, body{"percent": 41}, "Finch, Kid?, Wren; 1 related, 6 hidden"},
		{w.book, body{"percent": 99.6}, "Finch, The Flood, Kid?, Wren; 1 related, 5 hidden"},
		{w.flow, body{"finished": true}, "Finch, The Flood, Kid, Mole, P1, P2, P3, P4, Wren; 9 related, 0 hidden"},
	} {
		if step.work == w.heard {
			kit.Refused(404, "", "GET", w.at+"/family?entity="+w.id("Finch"), nil)
			kit.Refused(404, "", "GET", w.at+"/path?entity="+w.id("Wren")+"&other="+w.id("Finch"), nil)
		}
		kit.Report(step.work, step.report)
		apptest.Equal(t, fmt.Sprint(step.report), w.met(kit), step.want)
	}
	apptest.Equal(t, "another profile", w.met(w.Client), untouched)
	w.Act("PUT", "spoiler-boundary", body{"boundary": "everything"})
	apptest.Equal(t, "showing everything", []string{w.met(w.Client), w.met(w.Member("Tam"))}, []string{w.met(kit), untouched})

	child := w.Member("Pip")
	w.Limit(child, 10, false)
	child.Act("PUT", "spoiler-boundary", body{"boundary": "everything"})
	apptest.Equal(t, "one who may see only the film", []any{w.met(child), len(child.Detail(w.film).Links)}, []any{"Wren; 0 related, 0 hidden", 0})
}

func TestFamilyTreesAndPaths(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Act("PUT", "spoiler-boundary", body{"boundary": "everything"})
	names := map[db.ID]string{}
	for _, e := range apptest.Get[universe.Graph](w.Client, w.at+"/graph").Entities {
		names[e.ID] = e.Name
	}
	var tree []string
	for _, r := range apptest.Get[universe.Family](w.Client, w.at+"/family?entity="+w.id("Finch")).Items {
		tree = append(tree, fmt.Sprint(r.Generation, names[r.EntityID], len(r.ParentIDs), "/", len(r.PartnerIDs)))
	}
	apptest.Equal(t, "Finch's family", tree, []string{"0Finch0/1", "0Wren0/1", "1Kid2/0"})
	apptest.Equal(t, "one in which someone is their own forebear", len(apptest.Get[universe.Family](w.Client, w.at+"/family?entity="+w.id("Wren")).Items), 7)
	path := func(from, to string) (steps []string) {
		for _, r := range apptest.Get[universe.Path](w.Client, w.at+"/path?entity="+w.id(from)+"&other="+w.id(to)).Items {
			steps = append(steps, names[r.SubjectID]+" "+r.Type+" "+names[r.ObjectID])
		}
		return steps
	}
	apptest.Equal(t, "paths", [][]string{path("P2", "Kid"), path("Mole", "Wren")}, [][]string{{"P1 father P2", "Wren father P1", "Kid mother Wren"}, nil})
}

func TestEbooksAndAudiobooksAreLinkedByTheirTagsUnlessAPersonSaysNot(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for n, pair := range [][4]string{
		{"Ebb", "Ada Marsh", "Ebb (Unabridged)", "Marsh, Ada"}, {"Flow: A Life", "Ada Marsh", "Flow", "Ada Marsh"},
		{"Tides: Neap", "Ada Marsh", "Tides: Spring", "Ada Marsh"}, {"Weir", "Ada Marsh", "Weir", "Tom Hale"},
	} {
		a.Write(fmt.Sprintf("Books/%d.epub", n), apptest.Novel(pair[1], pair[0]))
		a.Write(fmt.Sprintf("Audiobooks/x%d/1.mp3", n), apptest.MP3(apptest.Song(pair[3], pair[2], 1, "One")))
	}
	a.Scan()
	links := func() (lines []string) {
		a.Connect()
		for _, book := range a.Works("type=book") {
			for _, link := range a.Detail(book.ID).Links {
				lines = append(lines, fmt.Sprint(book.Title, " ", link.Type, " ", link.Source))
			}
		}
		return lines
	}
	byTags := []string{"Ebb same_story tags", "Flow: A Life same_story tags"}
	apptest.Equal(t, "links", links(), byTags)
	apptest.Equal(t, "a shared title and author make no Universe", len(apptest.Items[any](a.Client, "universes")), 0)
	ebb, weir := a.Find("book", "Ebb"), a.Find("book", "Weir").ID
	say := func(this, other db.ID, how string) {
		a.Act("POST", "works/"+this.String()+"/links", body{"work_id": other, "type": how})
	}
	say(ebb.Links[0].Work.ID, ebb.ID, "none")
	say(weir, a.Find("audiobook", "Weir").ID, "adaptation")
	apptest.Equal(t, "marked as unrelated", []int{len(a.Detail(ebb.ID).Unrelated), len(a.Member("Kit").Detail(ebb.ID).Unrelated)}, []int{1, 0})
	apptest.Equal(t, "corrected", links(), []string{byTags[1], "Weir adaptation person"})
	apptest.Equal(t, "from the other side", a.Find("audiobook", "Weir").Links[0].Type, "original")
	say(ebb.ID, ebb.Links[0].Work.ID, "automatic")
	apptest.Equal(t, "handed back", links()[:2], byTags)
}

func TestAUniverseIsMadeAndEditedByHand(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	lore, other := w.at, w.Find("book", "The Ebb").ID
	made := apptest.Ask[universe.UniverseDetail](w.Client, 201, "POST", "universes", body{"title": "Elsewhere", "work_ids": []db.ID{other, w.film}})
	w.at = "universes/" + made.ID.String()
	create := func(name string, percent int, relations ...body) universe.EntityRecord {
		return apptest.Ask[universe.EntityRecord](w.Client, 201, "POST", "entities", body{
			"type": "character", "name": name, "relations": append([]body{}, relations...), "appearances": []body{{"work_id": other, "percent": percent}},
		})
	}
	tern := create("Tern", 0)
	skua := create("Skua", 50, body{"type": "enemy", "entity_id": tern.ID})
	w.Refused(422, "not a type of relationship", "PUT", "entities/"+skua.ID.String(), body{"type": "place", "name": "S", "appearances": skua.Appearances, "relations": []body{{"type": "uncle", "entity_id": tern.ID}}})
	w.Report(other, body{"percent": 60})
	apptest.Equal(t, "who is in it", w.met(w.Client), "Skua, Tern, Wren?; 1 related, 0 hidden")
	skua.Name = "Great Skua"
	w.Expect(200, "PUT", "/api/v1/entities/"+skua.ID.String(), skua.EntityWords)
	w.Act("PUT", w.at, body{"title": "Far Away"})
	w.Act("PUT", lore, body{"title": "Our Tidelands"})
	renamed := apptest.Get[universe.UniverseDetail](w.Client, lore)
	apptest.Equal(t, "the edit, and the source's name", []any{renamed.Words, renamed.SourceWords.Title}, []any{universe.UniverseWords{Title: "Our Tidelands"}, "The Tidelands"})
	w.Act("POST", lore+"/works", body{"remove": []db.ID{w.flow}})
	w.Exec(`UPDATE library_directories SET signature = 0`)
	w.Scan()
	listed := func() (lines []string) {
		for _, u := range apptest.Items[shelf.Universe](w.Client, "universes") {
			lines = append(lines, fmt.Sprint(u.Title, u.WorkCount))
		}
		return lines
	}
	apptest.Equal(t, "after a scan", append(listed(), w.met(w.Client)), []string{"Far Away2", "Our Tidelands2", "Great Skua, Tern, Wren?; 1 related, 0 hidden"})

	w.Refused(http.StatusConflict, "would come back", "DELETE", lore, nil)
	w.Refused(http.StatusConflict, "would come back", "DELETE", "entities/"+w.id("Wren"), nil)
	w.Refused(http.StatusConflict, "needs a title", "POST", w.at+"/works", body{"remove": []db.ID{other, w.film}})
	w.Act("DELETE", "entities/"+tern.ID.String(), nil)
	w.Act("DELETE", w.at, nil)
	w.Act("DELETE", "works/"+w.flow.String()+"/universe", nil)
	apptest.Equal(t, "undone", []any{listed(), slices.Contains(w.Strings(`SELECT label FROM fictional_entities`), "Great Skua")}, []any{[]string{"Our Tidelands4"}, false})
}

func TestLoreNeverCrossesTheVaultsWall(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	before := w.Expect(200, "GET", "/api/v1/"+w.at, nil) + w.met(w.Client)
	vault := apptest.RealTempDir(t)
	w.Write(vault+"/Ebb.epub", apptest.Book(format.Facts{Title: "Ebb", Series: "Tides", Credits: apptest.By(format.Author, "Ada Marsh")}, nil))
	w.Write(vault+"/Tides.lore.json", []byte(strings.NewReplacer("The Tidelands", "Secret", `"Wren"`, `"Secret"`).Replace(invented)))
	w.Keyholder().AddToVault(vault, library.Books)
	w.Scan()
	apptest.Equal(t, "from outside", w.Expect(200, "GET", "/api/v1/"+w.at, nil)+w.met(w.Client), before)
	apptest.Equal(t, "Universes, and those seen", []int{len(w.Strings(`SELECT 1 FROM narrative_roots`)), len(apptest.Items[any](w.Client, "universes"))}, []int{1, 1})
}
