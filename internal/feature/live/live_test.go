package live_test

import (
	"bufio"
	"net/http"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/platform/events"
)

func told(happened []events.Event) (lines []string) {
	for _, event := range happened {
		lines = append(lines, event.Type+" "+event.Subject.Type)
	}
	return lines
}

func addBook(a *apptest.Alcove, title string) {
	a.Write("Books/"+title+".epub", apptest.Novel("Ada Marsh", title))
	a.Scan()
}

func TestEachPersonHearsWhatIsTheirsInOrder(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	addBook(a, "Before")
	member := a.Member("Kit")
	owners, members := a.Follow(""), member.Follow("")
	addBook(a, "Ash")
	book := a.Find("book", "Ash")
	member.Report(book.ID, map[string]any{"percent": 100})
	member.Report(book.ID, map[string]any{"percent": 100})
	heard := members.Until("playback.completed")
	apptest.Equal(t, "the member", told(heard), []string{"library.item_added work"})
	apptest.Equal(t, "the Owner", told(owners.Until("ingestion.completed")), []string{"ingestion.started folder", "library.item_added work"})

	addBook(a, "Bay")
	apptest.Equal(t, "the member, who finished it only once", told(members.Until("library.item_added")), nil)
	apptest.Equal(t, "the Owner, who did not finish it", told(owners.Until("library.item_added")), []string{"ingestion.started folder"})
	a.Delete("Books/Ash.epub")
	a.Scan()
	removed, _ := members.Next()
	apptest.Equal(t, "when it has gone", []any{removed.Type, removed.Subject.ID}, []any{"library.item_removed", book.ID})

	added := heard[0]
	apptest.Equal(t, "the envelope", []any{added.Subject.ID, string(added.Payload), added.Version, added.ServerID != "", added.OccurredAt},
		[]any{book.ID, `{"title":"Ash","type":"book"}`, 1, true, book.AddedAt})
}

func TestAStreamCarriesOnAfterTheLastEventThatItHad(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	member := a.Member("Kit")
	first := member.Follow("")
	addBook(a, "Ash")
	addBook(a, "Bay")
	had, _ := first.Next()
	missed, _ := member.Follow(had.ID.String()).Next()
	apptest.Equal(t, "what was missed", missed.Subject.ID, a.Find("book", "Bay").ID)

	fromForgotten := member.Follow("01890000-0000-7000-8000-000000000001")
	addBook(a, "Cove")
	next, _ := fromForgotten.Next()
	apptest.Equal(t, "after an event that is forgotten", next.Subject.ID, a.Find("book", "Cove").ID)
}

func TestAnOpenStreamLosesWhatItsOwnerLoses(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	member := a.Member("Kit")
	stream := member.Follow("")
	a.Exec(`DELETE FROM profile_feature_grants WHERE profile_id = ? AND feature_id = 'read'`, member.Profile)
	addBook(a, "Ash")
	a.Write("Music/a/1.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Scan()
	next, _ := stream.Next()
	apptest.Equal(t, "the next event", next.Subject.ID, a.Find("album", "Tides").ID)

	member.Expect(http.StatusNoContent, "DELETE", "/api/v1/session", nil)
	addBook(a, "Bay")
	if event, open := stream.Next(); open {
		t.Errorf("after signing out, the stream told of %s", event.Type)
	}
}

func TestARealConnectionIsNeitherBufferedNorCompressed(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, a.Run(apptest.Brisk())+"/api/v1/events", nil)
	apptest.Must(t, err)
	request.Header.Set("Authorization", "Bearer "+a.Key)
	reply, err := http.DefaultClient.Do(request)
	apptest.Must(t, err)
	defer reply.Body.Close()
	line, err := bufio.NewReader(reply.Body).ReadString('\n')
	apptest.Equal(t, "the opening", []any{line, err, reply.Header.Get("Content-Type"), reply.Uncompressed}, []any{": connected\n", nil, "text/event-stream", false})
}
