package listen_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/listen"
)

func TestTheQueueIsOnePersonsAndClosesUpOverWhatHasGone(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for i, title := range []string{"Ash", "Birch", "Cedar"} {
		a.Write("Music/"+title+".mp3", apptest.MP3(apptest.Song("Herons", "Trees", i+1, title)))
	}
	a.Scan()
	songs := a.Works("type=track")
	entry := func(place, song int) listen.NewQueueEntry {
		return listen.NewQueueEntry{Place: place, WorkID: songs[song].ID}
	}
	queue := listen.NewQueue{
		Entries:   []listen.NewQueueEntry{entry(3, 0), {Place: 9, WorkID: *songs[0].ParentID}, entry(0, 1), entry(2, 2), entry(1, 0)},
		Transport: listen.Transport{Current: 2, Repeat: "all", Shuffled: true},
	}
	outline := func(c *apptest.Client) string {
		q := apptest.Get[listen.Queue](c, "queue")
		var entries []string
		for _, e := range q.Entries {
			entries = append(entries, fmt.Sprint(e.Work.Title, e.Place))
		}
		return fmt.Sprint(entries, q.Transport)
	}
	a.Expect(http.StatusNoContent, "PUT", "/api/v1/queue", queue)
	apptest.Equal(t, "on another device", outline(a.WithKey(a.Client, access.Consumer)), "[Ash3 Birch0 Cedar2 Ash1] {1 all true}")
	apptest.Equal(t, "for someone else", outline(a.Member("Kit")), "[] {0 off false}")

	a.Delete("Music/Birch.mp3")
	a.Scan()
	const without = "[Ash2 Cedar1 Ash0] {1 all true}"
	apptest.Equal(t, "without the current song", outline(a.Client), without)

	queue.Current = 5
	a.Refused(422, "no entry 5", "PUT", "queue", queue)
	queue.Entries[0].Place = 1
	a.Refused(422, "Two entries have the place 1", "PUT", "queue", queue)
	apptest.Equal(t, "after refusals", outline(a.Client), without)
}
