package browse_test

import (
	"fmt"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

func TestAChapterIsRenamedForEveryoneAndItsFileIsLeftAlone(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	marked := apptest.Song("Ada Marsh", "Weir", 1, "First")
	marked.Chapters = []format.Chapter{{Title: "Dawn"}, {Title: "Noon", StartSeconds: 5}}
	a.Write("Audiobooks/Weir/1.mp3", apptest.MP3(marked))
	a.Write("Audiobooks/Weir/2.mp3", apptest.MP3(apptest.Song("Ada Marsh", "Weir", 2, "Dusk")))
	a.Scan()
	kit, chapters := a.Member("Kit"), a.Find("audiobook", "Weir").Chapters
	route := func(i int) string {
		return fmt.Sprintf("/api/v1/files/%s/chapters/%d", chapters[i].FileID, chapters[i].Index)
	}
	titles := func() (all []string) {
		for _, chapter := range kit.Find("audiobook", "Weir").Chapters {
			all = append(all, chapter.Title)
		}
		return all
	}
	a.Expect(204, "PUT", route(1), map[string]any{"title": " High  noon "})
	a.WithKey(a.Client, access.Curator).Expect(204, "PUT", route(2), map[string]any{"title": "Night"})
	kit.Expect(403, "PUT", route(0), map[string]any{"title": "Mine"})
	a.Expect(404, "PUT", route(2)+"7", map[string]any{"title": "Absent"})
	apptest.Equal(t, "files changed", a.Scan().Changed, 0)
	a.Move("Audiobooks/Weir", "Audiobooks/Ada Marsh/Weir")
	a.Scan()
	apptest.Equal(t, "renamed, and then moved", titles(), []string{"Dawn", "High noon", "Night"})
	a.Expect(204, "PUT", route(1), map[string]any{"title": ""})
	apptest.Equal(t, "put back", titles(), []string{"Dawn", "Noon", "Night"})
}

func TestSubtitlesStayMarkedWrongUntilTheMarkIsLifted(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Write("Movies/Weir (2001).en.srt", []byte("1\n00:00:01,000 --> 00:00:02,000\nWords\n"))
	a.Scan()
	track := func() catalog.TextTrack { return a.Find("movie", "Weir").Files[0].TextTracks[0] }
	for _, rejected := range []bool{true, false} {
		a.Expect(204, "PATCH", "/api/v1/text-tracks/"+track().ID.String(), map[string]any{"rejected": rejected})
		a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
		a.Scan()
		apptest.Equal(t, "rejected", track().Rejected, rejected)
	}
}

func TestArtistsAndGenresAreThoseOfTheShelf(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for i, artist := range []string{"Terns", "The Herons", "Auks", "Auks"} {
		song := apptest.Song(artist, fmt.Sprint("Album ", i), 1, "Song")
		song.Genres = []string{[]string{"Folk", "Jazz"}[i/3]}
		a.Write(fmt.Sprintf("Music/%d/1.mp3", i), apptest.MP3(song))
	}
	a.Write("Books/Road.epub", apptest.Book(format.Facts{Title: "Road", Genres: []string{"Saga"}, Credits: apptest.By(format.Author, "Ada Marsh")}, nil))
	a.Scan()
	first := apptest.Get[httpx.Page[shelf.Person]](a.Client, "people?type=album&limit=2")
	var names []string
	for _, person := range append(first.Items, apptest.Items[shelf.Person](a.Client, "people?type=album&cursor="+*first.NextCursor)...) {
		names = append(names, person.Name)
	}
	for _, genre := range apptest.Items[browse.Genre](a.Client, "genres?type=album") {
		names = append(names, fmt.Sprint(genre.Name, len(genre.ArtworkIDs)))
	}
	apptest.Equal(t, "artists, and genres with their covers", names, []string{"Auks", "The Herons", "Terns", "Folk3", "Jazz1"})
}
