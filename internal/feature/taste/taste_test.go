package taste_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/taste"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type body = apptest.Body

// house is an Alcove with a few invented titles of each sort.
type house struct {
	*apptest.Alcove
	ids map[string]db.ID
}

func newHouse(t *testing.T) house {
	h := house{apptest.New(t), map[string]db.ID{}}
	film := func(title string, year int, more string) {
		path := fmt.Sprintf("Movies/%[1]s (%[2]d)/%[1]s (%[2]d)", title, year)
		h.Write(path+".mp4", apptest.Film(format.Facts{}))
		h.Write(path+".nfo", []byte("<movie><title>"+title+"</title>"+more+"</movie>"))
	}
	book := func(title, author, genre, series string, position float64) {
		facts := format.Facts{Title: title, Credits: apptest.By(format.Author, author), Genres: []string{genre}, Series: series}
		if series != "" {
			facts.Position = &position
		}
		h.Write("Books/"+title+".epub", apptest.Book(facts, nil))
	}
	book("Ebb", "Ada Marsh", "Sci-Fi", "Tides", 1)
	book("Flow", "Ada Marsh", "Sci-Fi", "Tides", 2)
	book("Slack", "Ada Marsh", "Sci-Fi", "Tides", 3)
	book("Weir", "Ada Marsh", "Essays", "", 0)
	book("Bread", "Ben Oakes", "Cookery", "", 0)
	book("Soup", "Cy Hale", "Cookery", "", 0)
	film("Ebb Tide", 2011, "")
	film("Far Shore", 2021, "")
	film("Orbit", 1984, "<genre>Science Fiction</genre><actor><name>Di Reed</name></actor>")
	film("Ballad", 1955, "<genre>Western</genre><actor><name>Di Reed</name></actor>")
	film("Arcade", 1987, "<genre>Comedy</genre>")
	film("Cellar", 1962, "<genre>Horror</genre><director>Eve Grim</director>")
	film("Attic", 1968, "<director>Eve Grim</director>")
	h.Write("TV/Coast/tvshow.nfo", []byte("<tvshow><title>Coast</title><genre>Western</genre></tvshow>"))
	h.Write("TV/Coast/Season 1/S01E01 - Pilot.mp4", apptest.Film(format.Facts{}))
	h.Write("TV/Coast/Season 1/S01E02 - Second.mp4", apptest.Film(format.Facts{}))
	h.Scan()
	for _, work := range h.Works("type=book,movie,show,episode") {
		h.ids[work.Title] = work.ID
	}
	h.Act(http.MethodPost, h.route("Ebb Tide", "links"), body{"work_id": h.ids["Ebb"], "type": "original"})
	h.Expect(http.StatusCreated, http.MethodPost, "/api/v1/universes", body{"title": "Shores", "work_ids": []db.ID{h.ids["Ebb"], h.ids["Far Shore"]}})
	h.Connect()
	return h
}

func (h house) route(title, rest string) string { return "works/" + h.ids[title].String() + "/" + rest }

func (h house) mark(c *apptest.Client, title string, marks body) shelf.Marks {
	return apptest.Ask[shelf.Marks](c, http.StatusOK, http.MethodPatch, h.route(title, "marks"), marks)
}

func row(c *apptest.Client, path string) []string {
	lines := []string{}
	for _, one := range apptest.Items[taste.Recommendation](c, path) {
		lines = append(lines, one.Work.Title+": "+one.Reason)
	}
	return lines
}

func forYou(c *apptest.Client) []string { return row(c, "recommendations") }

func names(likings []taste.Liking) []string {
	all := []string{}
	for _, liking := range likings {
		all = append(all, liking.Name)
	}
	return all
}

func tasteOf(c *apptest.Client) taste.Taste { return apptest.Get[taste.Taste](c, "taste") }

func override(c *apptest.Client, group, name, action string) {
	c.Act(http.MethodPatch, "taste", body{"group": group, "name": name, "action": action})
}

func TestTitlesAreOfferedAcrossTypesWithTheirReasons(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	apptest.Equal(t, "like the first book", row(h.Client, h.route("Ebb", "similar")), []string{
		"Flow: Next in Tides", "Ebb Tide: An adaptation", "Far Shore: In the same Universe", "Weir: Also by Ada Marsh", "Orbit: Also Science Fiction",
	})
	apptest.Equal(t, "like a film", row(h.Client, h.route("Orbit", "similar")), []string{
		"Ebb: Also Science Fiction", "Ballad: Also with Di Reed", "Arcade: Also from the 1980s",
	})
	apptest.Equal(t, "like an episode's show", row(h.Client, h.route("Pilot", "similar")), []string{"Ballad: Also Western"})

	kit := h.Member("Kit")
	apptest.Equal(t, "with no history", forYou(kit), []string{})
	kit.Report(h.ids["Ebb"], body{"finished": true})
	apptest.Equal(t, "after a book", forYou(kit), []string{
		"Ebb Tide: You finished the book", "Flow: More of Tides", "Far Shore: In the Universe of Ebb", "Weir: More by Ada Marsh", "Orbit: Science Fiction, like Ebb",
	})
	apptest.Equal(t, "someone else's", forYou(h.Client), []string{})

	h.mark(kit, "Ebb", body{"liked": true})
	apptest.Equal(t, "after a like", slices.Contains(forYou(kit), "Ebb Tide: You liked the book"), true)
	apptest.Equal(t, "a dislike takes the like away", h.mark(kit, "Ebb", body{"disliked": true}), shelf.Marks{Disliked: true})
	apptest.Equal(t, "after it", []any{forYou(kit), kit.Titles("marked=disliked")}, []any{[]string{}, []string{"Ebb"}})
	apptest.Equal(t, "its sequel does not take its place", row(kit, h.route("Orbit", "similar"))[0], "Ballad: Also with Di Reed")
	apptest.Equal(t, "except on its own page", row(kit, h.route("Ebb", "similar"))[0], "Flow: Next in Tides")
	apptest.Equal(t, "a like takes it away", h.mark(kit, "Ebb", body{"liked": true}), shelf.Marks{Liked: true})
	kit.Refused(http.StatusUnprocessableEntity, "either liked or not", http.MethodPatch, h.route("Ebb", "marks"), body{"liked": true, "disliked": true})

	wren := h.Member("Wren")
	wren.Act(http.MethodPatch, "people/"+h.Detail(h.ids["Bread"]).Credits[0].PersonID.String()+"/marks", body{"liked": true})
	apptest.Equal(t, "after liking an author", forYou(wren), []string{"Bread: You like Ben Oakes"})

	offersSequel := func() bool { return slices.Contains(forYou(wren), "Flow: More of Tides") }
	h.mark(wren, "Ebb", body{"listed": true})
	apptest.Equal(t, "a sequel to what is only on My list", offersSequel(), false)
	wren.Report(h.ids["Ebb"], body{"finished": true})
	apptest.Equal(t, "and once that is read", offersSequel(), true)

	// Moods arrive as claims. The edit has the cascade run.
	for title, field := range map[string]string{"Soup": "vibe", "Attic": "mood"} {
		h.Exec(`INSERT INTO metadata_claims (entity_id, field_key, source_id, origin_id, value, ordinal, confidence, is_user_lock, created_at)
			SELECT id, ?, 'invented', x'', 'cosy', 0, 0.5, false, created_at FROM works WHERE id = ?`, field, h.ids[title])
		h.Edit(h.ids[title], "description", "Warm.")
	}
	apptest.Equal(t, "by mood", row(h.Client, h.route("Soup", "similar")), []string{"Bread: Also Cookery", "Attic: Also cosy"})

	h.Move("Movies/Arcade (1987)/Arcade (1987).mp4", "TV/Coast/Season 1/S01E03 - Arcade.mp4")
	h.Scan()
	apptest.Equal(t, "a film that has become an episode", h.Detail(h.ids["Arcade"]).Type, catalog.Episode)
	apptest.Equal(t, "keeps no traits", len(h.Strings(`SELECT trait FROM work_traits WHERE work_id = ?`, h.ids["Arcade"])), 0)
}

func TestATasteFollowsItsHistory(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	genres := func() []string { return names(tasteOf(h.Client).Genres.Liked) }
	stored := func() []string { return h.Strings(`SELECT revision || computed_at FROM user_taste_profiles`) }
	h.Report(h.ids["Bread"], body{"percent": 31})
	apptest.Equal(t, "while reading", genres(), []string{"Cookery"})
	before := stored()
	apptest.Later()
	h.Report(h.ids["Bread"], body{"percent": 32})
	apptest.Equal(t, "a page later, nothing is learned again", []any{genres(), stored()}, []any{[]string{"Cookery"}, before})

	h.Exec(`UPDATE user_states SET updated_at = '2020-01-01T00:00:00.000Z'`)
	h.Report(h.ids["Pilot"], body{"finished": true})
	apptest.Equal(t, "having given up the book and begun a show", genres(), []string{"Western"})
	h.mark(h.Client, "Arcade", body{"rating": 5})
	apptest.Equal(t, "after five stars", []any{genres(), names(tasteOf(h.Client).Eras.Liked)}, []any{[]string{"Comedy", "Western"}, []string{"1980s"}})
	h.Edit(h.ids["Arcade"], "genre", "Farce")
	apptest.Equal(t, "after an edit of the title", genres(), []string{"Farce", "Western"})
	h.mark(h.Client, "Arcade", body{"rating": 2})
	apptest.Equal(t, "after two stars", genres(), []string{"Western"})
	h.Report(h.ids["Coast"], body{"finished": false})
	apptest.Equal(t, "with the show forgotten", genres(), []string{})

	h.Report(h.ids["Orbit"], body{"finished": true})
	learned := func() []string { return h.Strings(`SELECT genre_weights FROM user_taste_profiles`) }
	apptest.Equal(t, "before any override", forYou(h.Client), []string{"Ballad: More with Di Reed", "Ebb: Science Fiction, like Orbit"})
	before = learned()
	override(h.Client, "genre", " sci-fi ", "removed")
	override(h.Client, "genre", "horror", "added")
	override(h.Client, "era", "2024", "added")
	apptest.Equal(t, "after them", forYou(h.Client), []string{"Cellar: You asked for Horror", "Far Shore: You asked for the 2020s", "Ballad: More with Di Reed"})
	now := tasteOf(h.Client).Genres
	apptest.Equal(t, "the genres", []any{now.Liked, now.Removed, now.Offered, learned()}, []any{
		[]taste.Liking{{Name: "horror", Weight: 0.4, Added: true}}, []string{"Science Fiction"}, []string{"Cookery", "Essays", "Farce", "Western"}, before,
	})
	override(h.Client, "genre", "Science-Fiction", "none")
	override(h.Client, "genre", "HORROR", "none")
	apptest.Equal(t, "with both taken back", genres(), []string{"Science Fiction"})

	refused := func(words, group, name string) {
		h.Refused(http.StatusUnprocessableEntity, words, http.MethodPatch, "taste", body{"group": group, "name": name, "action": "added"})
	}
	refused("such as 1980s", "era", "long ago")
	refused("a name", "mood", " ")
	refused("says too little", "genre", "Other")
	refused("group", "creator", "Ada Marsh")
	h.Exec(`INSERT INTO profile_taste_overrides SELECT ?, 'mood', key, key, 'added', '' FROM json_each(?)`, h.Profile, db.JSON(make([]int, 199)))
	refused("200 things", "mood", "one more")
}

func TestWhatIsHiddenLeavesNoTraceInATaste(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	replies := func(c *apptest.Client) (all string) {
		for _, path := range []string{"taste", "recommendations", h.route("Attic", "similar")} {
			all += c.Expect(http.StatusOK, http.MethodGet, "/api/v1/"+path, nil)
		}
		return all
	}
	for _, way := range []struct {
		name string
		hide func(*apptest.Client)
	}{
		{"a new rating", func(*apptest.Client) { h.Edit(h.ids["Cellar"], "content_rating", "PG-13") }},
		{"a new limit", func(c *apptest.Client) { h.Limit(c, 12, true) }},
		{"the loss of its file", func(*apptest.Client) {
			h.Delete("Movies/Cellar (1962)")
			h.Scan()
		}},
	} {
		// One of the two has had the title, and is otherwise the same as the other.
		had, never := h.Member("Had "+way.name), h.Member("Never "+way.name)
		for _, c := range []*apptest.Client{had, never} {
			if c.Report(h.ids["Orbit"], body{"finished": true}); way.name == "a new rating" {
				h.Limit(c, 12, true)
			}
		}
		h.mark(had, "Cellar", body{"liked": true})
		apptest.Equal(t, "before "+way.name, forYou(had)[0], "Attic: More by Eve Grim")
		override(had, "genre", "Horror", "removed")
		way.hide(had)
		way.hide(never)
		apptest.Equal(t, "after "+way.name, replies(had), replies(never))
		apptest.Equal(t, "its genre is named", strings.Contains(replies(had), "Horror"), false)
		had.Expect(http.StatusNotFound, http.MethodGet, "/api/v1/"+h.route("Cellar", "similar"), nil)
	}

	inside, private := h.Keyholder(), apptest.RealTempDir(t)
	h.Write(private+"/Diary.epub", apptest.Book(format.Facts{Title: "Diary", Genres: []string{"Cookery"}, Credits: apptest.By(format.Author, "Ada Marsh")}, nil))
	inside.AddToVault(private, library.Books)
	h.Scan()
	before := replies(inside)
	h.ids["Diary"] = apptest.Items[shelf.Work](inside, "vault/titles")[0].ID
	inside.Report(h.ids["Diary"], body{"finished": true})
	h.mark(inside, "Diary", body{"liked": true})
	apptest.Equal(t, "with the Vault open, after enjoying a title in it", replies(inside), before)
	apptest.Equal(t, "like that title", row(inside, h.route("Diary", "similar")), []string{})
	apptest.Equal(t, "like one of its genre", row(inside, h.route("Bread", "similar")), []string{"Soup: Also Cookery"})
}
