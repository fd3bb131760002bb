package access_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/feature/browse"
	"github.com/alcove-library/alcove/internal/format"
)

func TestANameIsGoneWithTheLastTitleThatHasIt(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for n, title := range []string{"Ebb", "Flow"} {
		a.Write("Books/"+title+".epub", apptest.Book(format.Facts{
			Title: title, Credits: apptest.By(format.Author, "Grim Author"), Series: "Grim Series", Position: new(float64(n + 1)), Genres: []string{"Grim Genre"},
		}, nil))
	}
	a.Scan()
	child := a.Member("Kit")
	for _, hidden := range []bool{false, true} {
		if hidden {
			a.Limit(child, 10, false)
		}
		for _, path := range []string{"search?q=grim", "people", "series", "filters", "genres"} {
			apptest.Equal(t, path+" leaves the name out", !strings.Contains(child.Expect(200, "GET", "/api/v1/"+path, nil), "Grim"), hidden)
		}
	}
	apptest.Equal(t, "the count", apptest.Items[browse.Library](child, "libraries")[0].TitleCount, 0)
}

func TestNobodysHistoryReachesAnother(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	kit, owner := a.Member("Kit"), a.SignIn(a.Profile)
	pages := func(c *apptest.Client) (all string) {
		for _, path := range []string{"activity", "activity/summary", "home", "works", "works?sort=played", "households", "session/profiles"} {
			all += c.Do("GET", "/api/v1/"+path, nil).Body.String()
		}
		return all
	}
	before, kitsBefore, stream := pages(owner), pages(kit), owner.Follow("")
	kit.Furnish(kit.Playable())
	kit.Report(kit.Playable()[0].ID, apptest.Body{"finished": true})
	apptest.Equal(t, "what has changed for Kit, and for the administrator", []bool{pages(kit) != kitsBefore, pages(owner) != before}, []bool{true, false})
	a.Write("Books/Ebb.epub", apptest.Novel("Ada Marsh", "Ebb"))
	a.Scan()
	for _, event := range stream.Until("library.item_added") {
		if !strings.HasPrefix(event.Type, "ingestion.") {
			t.Errorf("the administrator heard of %s", event.Type)
		}
	}
}

func TestATitleIsAsStrictAsItsStrictestVersion(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	child := a.Member("Kit")
	a.Limit(child, 11, true)
	a.Write("Movies/Weir (2001)/Weir (2001) - 1080p.mp4", apptest.Film(format.Facts{ContentRating: "PG"}))
	a.Scan()
	apptest.Equal(t, "alone", child.Titles(""), []string{"Weir"})
	a.Write("Movies/Weir (2001)/Weir (2001) - Unrated.mp4", apptest.Film(format.Facts{ContentRating: "NC-17"}))
	a.Scan()
	apptest.Equal(t, "with a harder cut", child.Titles(""), []string{})
	a.Edit(a.Find("movie", "Weir").ID, "content_rating", "PG")
	apptest.Equal(t, "on a curator's word", child.Titles(""), []string{"Weir"})
}

func TestAFolderOfVideosIsMarkedForChildren(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	clips := apptest.RealTempDir(t)
	a.Write(clips+"/Kites.mp4", apptest.Film(format.Facts{}))
	a.Write(clips+"/Rude.mp4", apptest.Film(format.Facts{ContentRating: "Explicit"}))
	a.AddLibrary(clips, library.OtherVideos, "Clips")
	child := a.Member("Kit")
	a.Limit(child, 6, false)
	folder := func(path string) string {
		return "folders/" + a.Strings(`SELECT lower(hex(id)) FROM library_folders WHERE path = ?`, path)[0]
	}
	a.Refused(422, "plain or YouTube", "PATCH", folder(a.Media), apptest.Body{"suits_children": true})
	for _, suits := range []bool{false, true, false} {
		a.Act("PATCH", folder(clips), apptest.Body{"suits_children": suits})
		a.Scan()
		apptest.Equal(t, fmt.Sprint("marked ", suits), child.Titles(""), map[bool][]string{true: {"Kites"}, false: {}}[suits])
	}
}

func TestAFilmUnderWayIsCutOffWhenItIsHidden(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Movies/Weir (2001).mp4", apptest.Film(format.Facts{}))
	a.Scan()
	child := a.Member("Kit")
	path := "/stream/files/" + child.Find("movie", "Weir").Files[0].ID.String()
	// More than the slow reader below could take before it gives up.
	apptest.Must(t, os.Truncate(a.Path("Movies/Weir (2001).mp4"), 1<<32))
	handler, err := a.Handler(nil)
	apptest.Must(t, err)
	server := httptest.NewServer(handler)
	defer server.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+path, nil)
	apptest.Must(t, err)
	request.AddCookie(child.Cookie)
	reply, err := server.Client().Do(request)
	apptest.Must(t, err)
	defer reply.Body.Close()
	apptest.Equal(t, "the status", reply.StatusCode, 200)

	a.Limit(child, 6, false)
	apptest.Eventually(t, "the reply was cut short", func() bool {
		_, err := io.CopyN(io.Discard, reply.Body, 1<<20)
		return errors.Is(err, io.ErrUnexpectedEOF)
	})
}
