package opds_test

import (
	"maps"
	"mime"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func savedAs(t *testing.T, header http.Header) string {
	_, parameters, err := mime.ParseMediaType(header.Get("Content-Disposition"))
	apptest.Must(t, err)
	return parameters["filename"]
}

func TestARestrictedProfileCannotTellThatAnythingIsHidden(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	write := func(folder, rating, series string, position float64, title, author string) {
		tags := inSeries(series, position, title, author)
		tags.ContentRating = rating
		a.Write(folder+"/"+title+".cbz", comic(tags, 2))
	}
	write("Comics", "Everyone", "Tern Patrol", 2, "Ebb", "Bo Finch")
	write("Comics", "Everyone", "Tern Patrol", 3, "Flood", "Bo Finch")
	write("Comics", "Everyone", "Lone Gull", 1, "Gull", "Bo Finch")
	a.Scan()
	child := a.Member("Kit")
	start := slices.Concat(roots, []string{"/opds/search?query=secret", "/opds/v2/search?query=tern", "/opds/search?query=lone"})
	a.Limit(child, 10, false)
	kit := connect(t, a, child)
	before := kit.crawl(start...)
	apptest.Equal(t, "what the child sees", kit.titles("/opds/titles"), []string{"Ebb", "Flood", "Gull"})

	apptest.Later()
	study, vault := apptest.RealTempDir(t), apptest.RealTempDir(t)
	a.Act(http.MethodPut, "libraries/"+a.AddLibrary(study, library.Comics, "Secret Study").String()+"/audience",
		apptest.Body{"selected": true, "profile_ids": []db.ID{a.Profile}})
	a.Keyholder().AddToVault(vault, library.Comics)
	write("Comics", "Adults Only 18+", "Tern Patrol", 1, "Secret Tide", "Bo Finch")
	write("Comics", "", "Lone Gull", 2, "Secret Gull", "Secret Writer")
	write(study, "Everyone", "Secret Run", 1, "Secret One", "Secret Writer")
	write(study, "Everyone", "Secret Run", 2, "Secret Two", "Bo Finch")
	write(vault, "Everyone", "Tern Patrol", 4, "Vaulted", "Bo Finch")
	a.Scan()
	a.Report(a.Find("comic", "Ebb").ID, apptest.Body{"page": 1})
	apptest.Equal(t, "every byte of every feed", kit.crawl(start...), before)

	owner := connect(t, a, a.Client)
	apptest.Equal(t, "what the Owner sees", owner.titles("/opds/titles"),
		[]string{"Ebb", "Flood", "Gull", "Secret Gull", "Secret One", "Secret Tide", "Secret Two"})
	refused := map[string]int{}
	for address := range owner.crawl(start...) {
		_, known := before[address]
		reply := kit.Do(http.MethodGet, address, nil)
		switch kind, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(address, "http://example.com/opds/"), "v2/"), "/"); {
		case known:
			apptest.Equal(t, address, reply.Code, http.StatusOK)
		case reply.Code == http.StatusNotFound:
			refused[kind]++
		default: // a Series of which the child sees one title is not listed, but is there
			apptest.Equal(t, address, kit.titles(address), []string{"Gull"})
		}
	}
	apptest.Equal(t, "refused", []int{refused["files"], refused["artwork"], refused["series"], refused["people"], refused["libraries"]}, []int{8, 8, 2, 2, 2})
}

func TestLinksCarryTheAddressThatTheAppUsed(t *testing.T) {
	t.Parallel()
	const public = apptest.PublicURL
	name := strings.Repeat("潮", 83) + ".cbz" // as long as a file system allows
	for route, c := range map[string]struct {
		publicURL, want string
		told            http.Header
	}{
		"a proxy that says what it was asked for": {"", public, http.Header{
			"X-Forwarded-For": {"203.0.113.9"}, "X-Forwarded-Proto": {"https"}, "X-Forwarded-Host": {"books.example.org:8443"},
		}},
		"a proxy that says nothing": {public, public, http.Header{}},
		"straight to the server":    {public, "http://example.com/shelf", nil},
	} {
		a := apptest.New(t, apptest.BehindProxy, func(config *app.Config) { config.Reach.PublicURL = c.publicURL })
		a.Write("Comics/"+name, comic(inSeries("Tern Patrol", 1, "Ebb", "Bo Finch"), 2))
		a.Scan()
		r, stranger := connect(t, a, a.Client), a.Stranger()
		if c.told != nil {
			maps.Copy(r.Header, c.told)
			maps.Copy(stranger.Header, c.told)
			r.Client, stranger = a.ByProxy(r.Client), a.ByProxy(stranger)
		}
		for address, text := range r.crawl(c.want+"/opds", c.want+"/opds/v2") {
			if !strings.HasPrefix(address, c.want+"/opds") || strings.Contains(text, "127.0.0.1") {
				t.Errorf("%s: %s, or a link in it, is not under %s", route, address, c.want)
			}
			for status, caller := range map[int]*apptest.Client{http.StatusOK: r.Client, http.StatusUnauthorized: stranger} {
				apptest.Equal(t, route+": "+address, caller.Do(http.MethodGet, address, nil).Code, status)
			}
		}
		download := r.open(c.want+"/opds/titles", "Ebb").Links.of(acquisition)[0].Href
		apptest.Equal(t, "the name", savedAs(t, r.Do(http.MethodGet, download, nil).Header()), name)
		for _, path := range []string{"/opds", "/opds/opensearch.xml"} {
			apptest.Equal(t, route+": "+path, strings.Contains(stranger.Do(http.MethodGet, c.want+path, nil).Body.String(), `"`+c.want+"/opds/"), true)
		}
	}
}
