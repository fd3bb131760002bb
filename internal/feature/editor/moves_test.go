package editor_test

import (
	"fmt"
	"image/color"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// outline writes each title with its number, its Series, its parts and, after a slash, how many files it has.
func outline(c *apptest.Client, query string) string {
	var lines []string
	for _, work := range c.Works(query) {
		line := work.Title
		if work.Position != nil {
			line += fmt.Sprint("#", *work.Position)
		}
		if work.Series != nil {
			line += "@" + work.Series.Title
		}
		if files := len(c.Detail(work.ID).Files); work.Type.Container() {
			line += "(" + outline(c, "parent="+work.ID.String()) + ")"
		} else if files != 1 {
			line += fmt.Sprint("/", files)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}

// holds checks the shelves now, and again after every file has been read afresh.
func holds(t *testing.T, a *apptest.Alcove, what, want string) {
	t.Helper()
	apptest.Equal(t, what, outline(a.Client, ""), want)
	a.Exec(`UPDATE library_directories SET signature = 0, sidecars = 0`)
	a.Scan()
	apptest.Equal(t, what+", after a scan", outline(a.Client, ""), want)
}

func handBack(a *apptest.Alcove, works ...db.ID) {
	for _, work := range works {
		a.Act("DELETE", route(work, "placement"), nil)
	}
	a.Scan()
}

func TestMovingBetweenSeries(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for n, title := range []string{"Ebb", "Flow", "Neap"} {
		a.Write("Books/"+title+".epub", apptest.Book(format.Facts{Title: title, Series: "Tides", Position: new(float64(n + 1))}, nil))
	}
	a.Scan()
	ebb, flow, neap := a.Find("book", "Ebb"), a.Find("book", "Flow").ID, a.Find("book", "Neap").ID
	a.Act("PUT", route(ebb.ID, "placement"), body{"series": "the  tides"})
	a.Act("PUT", route(flow, "placement"), body{"series": "Waves", "position": 2.5})
	a.Act("PUT", route(neap, "placement"), body{"series": ""})
	holds(t, a, "moved", "Ebb@Tides, Flow#2.5@Waves, Neap")
	a.Refused(422, "Say where", "PUT", route(neap, "placement"), body{})
	a.Refused(422, "no such Series", "PUT", route(neap, "placement"), body{"series_id": neap})
	handBack(a, ebb.ID, flow, neap)
	holds(t, a, "handed back", "Ebb#1@Tides, Flow#2@Tides, Neap#3@Tides")
	apptest.Equal(t, "Series left", a.Strings(`SELECT title FROM collections`), []string{"Tides"})
}

func TestMovingSongsBetweenAlbums(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Music/Tides/1.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Write("Music/Tides/2.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 2, "Flow")))
	a.Write("Music/Single/1.mp3", apptest.MP3(apptest.Song("Herons", "Single", 1, "Neap")))
	a.Scan()
	const scanned = "Single(Neap#1), Tides(Ebb#1, Flow#2)"
	tides, ebb, neap := a.Find("album", "Tides").ID, a.Find("track", "Ebb").ID, a.Find("track", "Neap")
	a.Expect(200, "PATCH", "/api/v1/"+route(neap.ID, "marks"), body{"liked": true})
	a.Refused(http.StatusConflict, "has a number 2 already", "PUT", route(neap.ID, "placement"), body{"parent_id": tides, "position": 2})
	a.Refused(422, "Only a song", "PUT", route(tides, "placement"), body{"new_album": "No"})
	holds(t, a, "after refusals", scanned)
	a.Act("PUT", route(neap.ID, "placement"), body{"parent_id": tides})
	a.Act("PUT", route(ebb, "placement"), body{"new_album": "B-sides", "position": 7})
	holds(t, a, "moved", "B-sides(Ebb#7), Tides(Flow#2, Neap)")

	a.Write("Music/Single/1.mp3", apptest.MP3(apptest.Song("Herons", "Single", 4, "Neap Tide")))
	a.Move("Music/Tides", "Music/Herons/Tides")
	a.Scan()
	holds(t, a, "retagged and moved on disk", "B-sides(Ebb#7), Tides(Flow#2, Neap Tide)")
	a.Move("Music/Single", "Music/.away")
	a.Scan()
	holds(t, a, "lost", "B-sides(Ebb#7), Tides(Flow#2)")
	a.Move("Music/.away", "Music/Single")
	a.Scan()
	handBack(a, ebb, neap.ID)
	holds(t, a, "handed back", "Single(Neap Tide#4), Tides(Ebb#1, Flow#2)")
	apptest.Equal(t, "still liked", a.Titles("marked=liked"), []string{"Neap Tide"})
}

func TestAFileThatSaysNothingIsNamedOrPutInASeason(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("TV/Coast/S01E01.mp4", apptest.Film(format.Facts{}))
	a.Write("TV/title_t00.mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/title_t01.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	show, unmatched := a.Find("show", "Coast").ID, a.Works("unmatched=true")
	a.Refused(422, "different libraries", "PUT", route(unmatched[1].ID, "placement"), body{"parent_id": show, "season": 1})
	a.Refused(422, "which season", "PUT", route(unmatched[0].ID, "placement"), body{"parent_id": show})
	a.Act("PUT", route(unmatched[0].ID, "placement"), body{"parent_id": show, "season": 0})
	a.Edit(unmatched[1].ID, "title", "Weir")
	holds(t, a, "placed", "Coast(Season 1#1(Episode 1#1), Specials#0(title_t00)), Weir")
	apptest.Equal(t, "unmatched", a.Titles("unmatched=true"), []string{})
	handBack(a, unmatched[0].ID)
	holds(t, a, "handed back", "Coast(Season 1#1(Episode 1#1)), Weir")
}

func TestMergingAndSplittingFilms(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Das Wehr (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Das Wehr (2001).nfo", []byte(`<movie><title>Das Wehr</title><mpaa>R</mpaa></movie>`))
	a.Write("Books/a.epub", apptest.Novel("Ada Marsh", "Zed"))
	a.Scan()
	weir, wehr := a.Find("movie", "Weir").ID, a.Find("movie", "Das Wehr").ID
	a.Report(wehr, body{"percent": 40})
	a.Edit(wehr, "tagline", "Kept.")
	a.Refused(422, "with itself", "POST", route(weir, "merge"), body{"work_ids": []db.ID{weir}})
	a.Refused(422, "different libraries", "POST", route(weir, "merge"), body{"work_ids": []db.ID{a.Find("book", "Zed").ID}})
	a.Refused(422, "only version", "POST", route(weir, "split"), body{"edition_id": a.Detail(weir).Editions[0].ID})
	a.Act("POST", route(weir, "merge"), body{"work_ids": []db.ID{wehr}})
	holds(t, a, "merged", "Weir/2, Zed")
	merged := a.Detail(weir)
	apptest.Equal(t, "what it gained", []any{merged.Progress.Percent, *merged.ContentRating, *merged.Tagline, merged.Files[0].Name}, []any{40.0, "R", "Kept.", "Weir (2001).mp4"})

	apart := apptest.Ask[shelf.Work](a.Client, 201, "POST", route(weir, "split"), body{"edition_id": merged.Editions[1].ID})
	apptest.Equal(t, "its rating until it is read again", *a.Detail(apart.ID).ContentRating, "R")
	a.Scan()
	holds(t, a, "split", "Das Wehr, Weir, Zed")

	a.Act("POST", route(weir, "merge"), body{"work_ids": []db.ID{apart.ID}})
	a.Delete("Movies/Weir (2001).mp4")
	a.Scan()
	holds(t, a, "with only the merged file left", "Weir, Zed")
}

func TestSplittingTwoFilmsOfOneName(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Movies/A/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/B/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	weir := a.Find("movie", "Weir")
	apart := apptest.Ask[shelf.Work](a.Client, 201, "POST", route(weir.ID, "split"), body{"edition_id": weir.Editions[1].ID})
	a.Edit(apart.ID, "title", "Weir Again")
	holds(t, a, "split", "Weir, Weir Again")
	handBack(a, apart.ID)
	holds(t, a, "handed back", "Weir/2")
}

func TestMergingShowsAlbumsAndAudiobooks(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for _, path := range []string{"Coast/S01E01", "Coast/S01E02", "The Shore/S01E02", "The Shore/S01E03", "The Shore/S02E01-E02"} {
		a.Write("TV/"+path+".mp4", apptest.Film(format.Facts{}))
	}
	for _, song := range [][2]string{{"Tides", "Ebb"}, {"Tides Again", "Flow"}} {
		a.Write("Music/"+song[0]+"/1.mp3", apptest.MP3(apptest.Song("Herons", song[0], 1, song[1])))
		for n := range 2 {
			a.Write(fmt.Sprintf("Audiobooks/%s/%d.mp3", song[1], n), apptest.MP3(apptest.Song("Ada Marsh", song[1], n+1, "Part")))
		}
	}
	a.Scan()
	scanned := outline(a.Client, "")
	var survivors []db.ID
	for _, names := range [][3]string{{"show", "Coast", "The Shore"}, {"album", "Tides", "Tides Again"}, {"audiobook", "Ebb", "Flow"}} {
		survivors = append(survivors, a.Find(names[0], names[1]).ID)
		a.Act("POST", route(survivors[len(survivors)-1], "merge"), body{"work_ids": []db.ID{a.Find(names[0], names[2]).ID}})
	}
	const merged = "Coast(Season 1#1(Episode 1#1, Episode 2#2/2, Episode 3#3), Season 2#2(Episode 1#1, Episode 2#2%s)), Ebb/4, Tides(Ebb#1, Flow#1)"
	holds(t, a, "merged", fmt.Sprintf(merged, ""))
	apptest.Equal(t, "each recording is a version", len(a.Detail(survivors[2]).Editions), 2)
	a.Write("TV/The Shore/S02E03.mp4", apptest.Film(format.Facts{}))
	a.Scan()
	holds(t, a, "with a later episode", fmt.Sprintf(merged, ", Episode 3#3"))
	a.Delete("TV/The Shore/S02E03.mp4")
	handBack(a, survivors...)
	holds(t, a, "handed back", scanned)
	apptest.Equal(t, "pinned files", slices.Compact(a.Strings(`SELECT placement_locked FROM media_assets`)), []string{"0"})
}

func TestEditsPassToTheCopyThatReplacesAnAlbum(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	song := apptest.Song("Herons", "Tides", 1, "Ebb")
	a.Write("Music/Tides/1.mp3", apptest.MP3(song))
	a.Scan()
	album, track := a.Find("album", "Tides").ID, a.Find("track", "Ebb").ID
	a.Edit(album, "title", "Our Tides")
	a.Edit(track, "title", "Low Water")
	a.Act("PUT", route(album, "placement"), body{"series": "Seas", "position": 2})
	a.Act("POST", route(album, "artwork"), apptest.Picture(color.Black))
	cover := a.Detail(album).ArtworkID
	a.Write("Music/Tides [FLAC]/1.flac", apptest.FLAC(song))
	a.Scan()
	a.Delete("Music/Tides")
	a.Scan()
	holds(t, a, "replaced", "Our Tides#2@Seas(Low Water#1)")
	apptest.Equal(t, "its cover", a.Find("album", "Our Tides").ArtworkID, cover)
}

func TestASplitKeepsALockedRating(t *testing.T) {
	a := apptest.New(t)
	a.Write("Movies/Weir (2001)/Weir (2001) - 1080p.mp4", apptest.Film(format.Facts{ContentRating: "G"}))
	a.Write("Movies/Weir (2001)/Weir (2001) - 720p.mp4", apptest.Film(format.Facts{ContentRating: "G", Description: "x"}))
	a.Scan()
	film := a.Find("movie", "Weir")
	a.Edit(film.ID, "content_rating", "R")
	kid := a.Member("Kid")
	a.Limit(kid, 8, false)
	a.Expect(201, "POST", "/api/v1/"+route(film.ID, "split"), body{"edition_id": a.Strings(`SELECT lower(hex(id)) FROM editions ORDER BY sort_order`)[0]})
	a.Scan()
	apptest.Equal(t, "the child sees", kid.Titles(""), []string{})
}

func TestAMergeHandedBackReturnsEachTitlesEdits(t *testing.T) {
	a := apptest.New(t)
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Gore (2002).mp4", apptest.Film(format.Facts{Description: "x"}))
	a.Scan()
	weir, gore := a.Find("movie", "Weir").ID, a.Find("movie", "Gore").ID
	a.Edit(gore, "content_rating", "R")
	a.Edit(gore, "description", "My own words")
	a.Edit(gore, "title", "Gore, my title")
	a.Act("POST", route(weir, "merge"), body{"work_ids": []any{gore}})
	handBack(a, weir)
	apptest.Equal(t, "titles", a.Strings(`
		SELECT title || '|' || rating_age || '|' || coalesce((SELECT value FROM canonical_values WHERE entity_id = w.id AND field_key = 'description'), '')
		FROM works w ORDER BY 1`), []string{"Gore, my title|17|My own words", "Weir|17|"})
}

func TestASongHandedBackWithItsAlbumHasItsOwnNumberAgain(t *testing.T) {
	a := apptest.New(t)
	a.Write("Music/Tides/1.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Write("Music/Tides/2.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 2, "Flow")))
	a.Write("Music/Single/1.mp3", apptest.MP3(apptest.Song("Herons", "Single", 1, "Neap")))
	a.Write("Music/Single/2.mp3", apptest.MP3(apptest.Song("Herons", "Single", 2, "Slack")))
	a.Scan()
	tides, neap := a.Find("album", "Tides").ID, a.Find("track", "Neap").ID
	a.Edit(neap, "title", "My Neap")
	a.Act("PUT", route(neap, "placement"), body{"parent_id": tides, "position": 9})
	handBack(a, tides)
	apptest.Equal(t, "album handed back", outline(a.Client, ""), "Single(My Neap#1, Slack#2), Tides(Ebb#1, Flow#2)")
}
