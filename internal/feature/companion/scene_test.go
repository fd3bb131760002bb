package companion_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/companion"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestNoReplyNamesAnyoneBeforeTheSubtitlesDo(t *testing.T) {
	t.Parallel()
	a := stocked(t)
	a.Scan()
	film, sequel := a.Find("movie", "Ebb").ID, a.Find("movie", "Flood").ID
	at := func(second float64) (companion.Scene, string) {
		return sceneAt(a.Client, film, "position_seconds", second)
	}
	s, _ := at(9)
	apptest.Equal(t, "before the index has it", s.Basis+castOf(s), "indexing")
	a.Exec(`UPDATE library_folders SET offline_since = '2000'`)
	s, _ = at(9)
	apptest.Equal(t, "while its drive is away", s.Basis, "unreadable")
	index(t, a)

	saidAt := map[string]float64{"Wren": 2, "Eve Reed": 2, "Greycloak": 3, "Alder": 4, "Ysolde": 5, "Osric": 6, "smuggler": 6, "Hal Moor": 6, "father": 6, "Yarrow": 7, "judge": 9}
	for second := 0.0; second <= 9; second++ {
		for _, now := range []float64{second, second + 0.9} {
			_, reply := at(now)
			for word, said := range saidAt {
				apptest.Equal(t, fmt.Sprint(word, " is told at ", now), strings.Contains(reply, word), now >= said)
			}
			apptest.Equal(t, fmt.Sprint("a marked spoiler is told at ", now), strings.Contains(reply, "enemy") || strings.Contains(reply, `"name":"Merrin"`), false)
		}
	}
	s, _ = at(3)
	wren := s.Cast[1]
	apptest.Equal(t, "under a guise, and a given name", castOf(s), "Greycloak?, Wren")
	apptest.Equal(t, "who she is so far", []any{wren.Description, wren.Line, wren.JustNamed, wren.AlsoIn[0].Title, wren.Performers[0].AlsoIn[0].Title},
		[]any{"A ferrier.", "Only Wren.", true, "Flood", "Flood"})
	apptest.Equal(t, "a guise has its bearer's id", a.Strings(`SELECT label FROM fictional_entities WHERE id = ?`, s.Cast[0].ID), []string{})
	s, _ = at(8)
	apptest.Equal(t, "later", castOf(s), "Tam Yarrow?, Osric Thane, Ysolde?, Wren Alder, Greycloak?")
	apptest.Equal(t, "of one from the sequel, and of one with a guise", []string{s.Cast[0].Description, s.Cast[1].Description}, []string{"", "A smuggler."})
	apptest.Equal(t, "the titles that would give him away", len(s.Cast[1].AlsoIn), 0)

	a.Exec(`UPDATE entity_relationships SET source_provider = 'wikidata'`)
	s, _ = at(8)
	apptest.Equal(t, "relationships that do not say when they are revealed", len(s.Ties), 0)

	s, _ = sceneAt(a.Client, sequel, "percent", 10)
	apptest.Equal(t, "with no subtitles", s.Basis+": "+castOf(s), "universe: Tam Yarrow?, Wren Alder?")
	a.Report(sequel, apptest.Body{"finished": true})
	s, _ = at(2)
	apptest.Equal(t, "one who is known from a finished title", castOf(s), "Wren Alder")
	a.Act(http.MethodPut, "spoiler-boundary", apptest.Body{"boundary": "everything"})
	s, _ = at(3)
	apptest.Equal(t, "with spoilers", castOf(s), "Osric Thane, Wren Alder, Merrin, Ysolde")
}

func TestTagsFollowTheUniverseAndTheTrack(t *testing.T) {
	t.Parallel()
	a := stocked(t)
	a.Run(apptest.Brisk())
	apptest.Eventually(t, "the server indexes the film by itself", func() bool { return search(a.Client, "only wren") != "" })
	film := a.Find("movie", "Ebb").ID
	becomes := func(want string) {
		apptest.Eventually(t, "the cast is "+want, func() bool {
			s, _ := sceneAt(a.Client, film, "position_seconds", 2)
			return castOf(s) == want
		})
	}
	becomes("Wren")
	a.Write(ebb+".en.srt", srt("Wren, this is Jory."))
	apptest.Eventually(t, "the new line is found", func() bool { return search(a.Client, "this is jory") != "" })
	apptest.Equal(t, "the old line", search(a.Client, "only wren"), "")
	a.Expect(http.StatusCreated, http.MethodPost, "/api/v1/entities",
		apptest.Body{"type": "character", "name": "Jory Fen", "appearances": []any{apptest.Body{"work_id": film}}, "relations": []any{}})
	apptest.Eventually(t, "the new character is tagged", func() bool {
		return len(a.Strings(`SELECT 1 FROM subtitle_name_tags WHERE matched_text = 'Jory'`)) == 1
	})
	becomes("Jory, Wren")
}

func TestAShowGoesByItsEarlierEpisodes(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Tidelands.lore.json", []byte(tidelands))
	for i, line := range []string{"Hello, Wren.", "Ysolde is here.", "I am Osric Thane."} {
		path := fmt.Sprintf("TV/Neap/Season 01/Neap - S01E0%d - Part %[1]d", i+1)
		a.Write(path+".mp4", apptest.Film(format.Facts{Description: fmt.Sprint("What happens in ", i+1)}))
		a.Write(path+".en.srt", srt(line))
	}
	index(t, a)
	first, _ := sceneAt(a.Client, a.Find("episode", "Part 1").ID, "position_seconds", 0)
	apptest.Equal(t, "at the very start", []any{castOf(first), first.Previous == nil}, []any{"", true})
	s, _ := sceneAt(a.Client, a.Find("episode", "Part 2").ID, "position_seconds", 0)
	apptest.Equal(t, "as the second starts", []any{castOf(s), s.Cast[0].JustNamed, s.Previous.Work.Title, s.Previous.Description, s.Universe.Title},
		[]any{"Wren", false, "Part 1", "What happens in 1", "Tidelands"})
	s, _ = sceneAt(a.Client, s.Work.ID, "position_seconds", 5000)
	apptest.Equal(t, "at its end", castOf(s), "Ysolde, Wren")

	// The Universe has her come in with the second episode.
	third := func() string {
		index(t, a)
		s, _ := sceneAt(a.Client, a.Find("episode", "Part 3").ID, "position_seconds", 0)
		return castOf(s)
	}
	const second = "TV/Neap/Season 01/Neap - S01E02 - Part 2.en.srt"
	a.Write(second, srt("Who is that, Wren?"))
	apptest.Equal(t, "after an episode that does not name her", third(), "Wren")
	a.Delete(second)
	apptest.Equal(t, "after one with no subtitles", third(), "Wren, Ysolde")
}

func TestABookGoesByTheFirstMentionInItsText(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Tidelands.lore.json", []byte(tidelands))
	filler, tags := strings.Repeat("The tide went out. ", 20), format.Facts{Title: "Ebb", Credits: apptest.By(format.Author, "Ada Marsh")}
	a.Write("Books/Ebb.epub", synth.EPUB(tags, nil, []synth.Chapter{
		{Title: "Slack", Paragraphs: []string{filler, "Then Wren rowed."}},
		{Title: "Turn", Paragraphs: []string{filler, "It was Osric Thane."}},
		{Title: "Osric Rows", Paragraphs: []string{filler}},
	}))
	tags.Chapters = []format.Chapter{{Title: "Slack"}, {Title: "Turn", StartSeconds: 3}, {Title: "Osric Rows", StartSeconds: 6}}
	a.Write("Audiobooks/Ada Marsh/Ebb/Ebb.mp3", apptest.MP3(tags))
	index(t, a)
	book := a.Find("book", "Ebb").ID
	s, reply := sceneAt(a.Client, book, "chapter_index", 0)
	apptest.Equal(t, "after one chapter", []any{s.Basis, s.Chapters, castOf(s), strings.Contains(reply, "Osric")}, []any{"text", []string{"Slack", "Turn", "… Rows"}, "Wren", false})
	s, _ = sceneAt(a.Client, book, "chapter_index", 1)
	apptest.Equal(t, "after two", []any{castOf(s), s.Cast[0].JustNamed, s.Cast[1].JustNamed}, []any{"Osric Thane, Wren", true, false})
	s, _ = sceneAt(a.Client, book, "percent", 60)
	apptest.Equal(t, "somewhere in the second", castOf(s), "Wren")
	for second, want := range map[float64]string{2: "", 5: "Wren", 7: "Osric Thane, Wren"} {
		s, _ = sceneAt(a.Client, a.Find("audiobook", "Ebb").ID, "position_seconds", second)
		apptest.Equal(t, fmt.Sprint("heard to ", second), castOf(s), want)
	}

	// A page ends just before his name, or just after.
	var spine, body, paragraph int
	_, err := fmt.Sscanf(a.Strings(`SELECT place FROM book_name_tags WHERE matched_text = 'Osric Thane'`)[0][6:], "%06x%06x%06x", &spine, &body, &paragraph)
	apptest.Must(t, err)
	tablet, phone := db.NewID().String(), "companions/"+db.NewID().String()
	for end, want := range map[int]string{len("It was "): "Wren", len("It was Osric"): "Osric Thane, Wren"} {
		page := fmt.Sprintf("epubcfi(/6/%d[a^,b]!/%d,/2,/%d/1:%d)", spine, body, paragraph, end)
		a.Expect(http.StatusOK, http.MethodPut, "/api/v1/players/"+tablet, apptest.Body{"state": "reading", "work_id": book, "cfi": page, "percent": 66})
		a.Act(http.MethodPut, phone, apptest.Body{"player_id": tablet})
		s = *apptest.Get[companion.Companion](a.Client, phone).Scene
		apptest.Equal(t, page, []any{castOf(s), *s.ChapterIndex}, []any{want, 1})
	}
}
