package opds_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
)

func TestEachFeedHoldsWhatItsNameSays(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/Weir.epub", apptest.Book(format.Facts{
		Title: "Weir", Description: "Of eels.", Language: "en", Publisher: "Saltings", Year: 1999, Genres: []string{"Saga", "Sea"},
		IDs:     map[format.IDType]string{format.ISBN: "9780000000002"},
		Credits: slices.Concat(apptest.By(format.Author, "Ada Marsh"), apptest.By(format.Translator, "Tom Reed")),
	}, nil))
	for i, title := range []string{"Flood", "Ebb"} {
		issue := inSeries("Tern Patrol", float64(i+1), title, "Bo Finch")
		issue.RightToLeft = true
		a.Write("Comics/"+title+".cbz", comic(issue, 4))
	}
	a.Write("Music/Weir Songs/1.mp3", apptest.MP3(apptest.Song("Cy Wren", "Weir Songs", 1, "Weir")))
	a.Scan()
	apptest.Later()
	a.Write("Books/Reeds.epub", apptest.Novel("Ada Marsh", "Reeds"))
	a.Scan()
	a.Report(a.Find("book", "Weir").ID, apptest.Body{"percent": 40})
	apptest.Later()
	a.Report(a.Find("comic", "Ebb").ID, apptest.Body{"page": 2})
	a.Report(a.Find("comic", "Flood").ID, apptest.Body{"finished": true})
	a.Expect(http.StatusOK, http.MethodPatch, "/api/v1/works/"+a.Find("book", "Reeds").ID.String()+"/marks", apptest.Body{"listed": true})

	r := connect(t, a, a.Client)
	for _, root := range roots {
		for way, want := range map[string]string{
			"Continue reading": "Ebb, Weir", "My list": "Reeds", "All titles": "Ebb, Flood, Reeds, Weir",
			"Series": "Tern Patrol", "Series/Tern Patrol": "Flood, Ebb", "Authors": "Ada Marsh, Bo Finch", "Authors/Ada Marsh": "Reeds, Weir",
			"Books/All titles": "Reeds, Weir", "Books/Recently added": "Reeds, Weir", "Books/Series": "",
			"Comics/Authors": "Bo Finch", "Comics/Series": "Tern Patrol",
		} {
			apptest.Equal(t, root+" "+way, strings.Join(r.titles(root, strings.Split(way, "/")...), ", "), want)
		}
		apptest.Equal(t, "the start", r.titles(root+"/"),
			[]string{"Continue reading", "My list", "Recently added", "All titles", "Series", "Authors", "Books", "Comics"})
		apptest.Equal(t, "the newest", r.titles(root, "Recently added")[0], "Reeds")
		for query, want := range map[string]string{"weir": "Weir", "marsh": "Weir, Reeds", "tern patrol": "Flood, Ebb", "": "", `"&<`: ""} {
			apptest.Equal(t, "a search for "+query, strings.Join(r.titles(root+"/search?query="+url.QueryEscape(query)), ", "), want)
		}
		r.Refused(http.StatusUnprocessableEntity, "cursor", http.MethodGet, root+"/titles?cursor=nonsense", nil)
		for _, absent := range []string{"/nonsense", "/series/7", "/titles?library=7", "/libraries/" + a.Find("album", "Weir Songs").LibraryID.String()} {
			r.Expect(http.StatusNotFound, http.MethodGet, root+absent, nil)
		}
	}
	for address, facts := range map[string][]string{
		"/opds/titles": {
			"<dcterms:identifier>urn:isbn:9780000000002<", "<dcterms:language>en<", "<dcterms:publisher>Saltings<", "<dcterms:issued>1999<",
			`term="Sea"`, ">Of eels.<", ">Tern Patrol #2<",
		},
		"/opds/v2/titles": {
			`"altIdentifier":["urn:isbn:9780000000002"]`, `"language":["en"]`, `"publisher":[{"name":"Saltings"}]`, `"published":"1999-`,
			`"subject":[{"name":"Saga"},{"name":"Sea"}]`, `"numberOfPages":4`, `"readingProgression":"rtl"`,
		},
	} {
		for _, fact := range facts {
			apptest.Equal(t, address+" says "+fact, strings.Contains(r.feed(address).text, fact), true)
		}
	}
}

func TestLongFeedsComeInPagesThatCostNoMoreQueries(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	shelf := apptest.RealTempDir(t)
	a.AddLibrary(shelf, library.Books, "Study")
	a.Write("Comics/Zoo.cbz", comic(format.Facts{Title: "Zoo", Credits: apptest.By(format.Author, "Zed")}, 1))
	var titles, series, authors []string
	for i := range 104 {
		titles = append(titles, fmt.Sprintf("Tide %03d", i))
		if i%2 == 0 {
			series, authors = append(series, fmt.Sprintf("Run %03d", i)), append(authors, fmt.Sprintf("Writer %03d", i))
		}
		a.Write(path.Join(shelf, titles[i]+".epub"), apptest.Book(inSeries(series[i/2], float64(i%2+1), titles[i], authors[i/2]), nil))
	}
	a.Scan()
	r := connect(t, a, a.Client)
	for _, root := range roots {
		apptest.Equal(t, "titles", r.titles(root, "Study", "All titles"), titles)
		apptest.Equal(t, "Series", r.titles(root, "Study", "Series"), series)
		apptest.Equal(t, "authors", r.titles(root, "Study", "Authors"), authors)
		apptest.Equal(t, "found", r.titles(root+"/search?query=tide"), titles)
	}
	cost := func(address string) (entries, queries int) {
		a.OnQuery(func(string, []any) { queries++ })
		defer a.OnQuery(nil)
		entries = len(r.feed(address).Entries)
		return entries, queries
	}
	many, queriesForMany := cost("/opds/titles")
	one, queriesForOne := cost(r.open("/opds", "Authors", "Zed").Links[0].Href)
	apptest.Equal(t, "entries", []int{many, one}, []int{50, 1})
	apptest.Equal(t, "a full page takes no more queries", queriesForMany <= queriesForOne, true)
}

func TestTitlesStayText(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Books/a.epub", apptest.Novel("Ada Marsh", "Weir"))
	a.Scan()
	const markup = `</title><b a="1">&amp; ]]> 'Eel' &#xA;`
	a.Exec(`UPDATE works SET title = ?`, markup+"\x01\x1b\uffff\xff\t\r\nEnd")
	r := connect(t, a, a.Client)
	apptest.Equal(t, "in XML", r.titles("/opds/titles"), []string{markup + "\ufffd\ufffd\ufffd\ufffd\t\r\nEnd"})
	apptest.Equal(t, "in JSON", r.titles("/opds/v2/titles"), []string{markup + "\x01\x1b\uffff\ufffd\t\r\nEnd"})
	apptest.Equal(t, "has references that KOReader cannot parse", strings.Contains(r.feed("/opds/titles").text, "&#x"), false)
	apptest.Equal(t, "a search for control characters", r.titles("/opds/search?query=%00%01%ff%3C"), []string{})
}

func TestEveryEditionDownloadsUnderItsOwnName(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	fb2 := `<FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0"><description><title-info>
		<author><first-name>Ada</first-name><last-name>Marsh</last-name></author><book-title>Weir</book-title></title-info></description>
		<body><section>` + strings.Repeat("<p>Invented words.</p>", 200) + `</section></body></FictionBook>`
	files := map[string][]byte{"Плотина, why?.epub": apptest.Novel("Ada Marsh", "Weir"), "Плотина, why?.fb2": []byte(fb2)}
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	apptest.Must(t, errors.Join(archive.AddFS(fstest.MapFS{"Weir.fb2": {Data: []byte(fb2)}}), archive.Close()))
	files["Weir.fb2.zip"] = zipped.Bytes()
	for name, contents := range files {
		a.Write("Books/Ada Marsh/Weir/"+name, contents)
	}
	a.Write("Music/Songs/1.mp3", synth.MP3(apptest.Song("Cy Wren", "Songs", 1, "Song"), nil, 1))
	a.Scan()
	r := connect(t, a, a.Client)
	r.Header.Set("Accept-Encoding", "gzip")
	for _, root := range roots {
		types := map[string]string{}
		for _, l := range connect(t, a, a.Client).open(root+"/titles", "Weir").Links.of(acquisition) {
			name, err := url.PathUnescape(path.Base(l.Href))
			apptest.Must(t, err)
			types[l.Title] = l.Type
			whole, head := r.Do(http.MethodGet, l.Href, nil), r.Do(http.MethodHead, l.Href, nil)
			apptest.Equal(t, "the bytes of "+name, whole.Body.Bytes(), files[name])
			apptest.Equal(t, "its headers", []string{head.Header().Get("Content-Type"), head.Header().Get("Content-Length"), savedAs(t, head.Header())},
				[]string{l.Type, fmt.Sprint(len(files[name])), name})
			ranged := r.Request(http.MethodGet, l.Href, nil)
			ranged.Header.Set("Range", "bytes=10-19")
			apptest.Equal(t, "a range", r.Send(ranged).Body.Bytes(), files[name][10:20])
		}
		apptest.Equal(t, "the formats", types, map[string]string{
			"EPUB": "application/epub+zip", "Плотина, why?.fb2": "application/x-fictionbook", "Weir.fb2.zip": "application/fb2+zip",
		})
	}
	r.Expect(http.StatusNotFound, http.MethodGet, "/opds/files/"+a.Find("track", "Song").Files[0].ID.String()+"/1.mp3", nil)
}

func TestOnlyAnAppPasswordSignsIn(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	wrong := a.ConnectApp(a.Profile).IssuedAppPassword
	wrong.Password = apptest.Password
	for who, c := range map[string]*apptest.Client{
		"a stranger": a.Stranger(), "a key": a.Client, "a browser": a.SignIn(a.Profile), "the account's password": a.AppWith(wrong).Client,
	} {
		for _, root := range roots {
			reply := c.Do(http.MethodGet, root, nil)
			var document struct {
				ID, Description string
				Authentication  []struct{ Type string }
			}
			apptest.Must(t, json.Unmarshal(reply.Body.Bytes(), &document))
			apptest.Equal(t, who, []any{reply.Code, reply.Header().Get("WWW-Authenticate"), reply.Header().Get("Content-Type"), document.Authentication[0].Type},
				[]any{401, `Basic realm="Alcove", charset="UTF-8"`, "application/opds-authentication+json", "http://opds-spec.org/auth/basic"})
			apptest.Equal(t, "it says what to do", strings.Contains(document.Description, "Connect an app"), true)
			c.Expect(http.StatusOK, http.MethodGet, document.ID, nil)
		}
	}
	description := connect(t, a, a.Client).feed("/opds").Links.of("search")[0].Href
	apptest.Equal(t, "the search template needs no sign-in",
		strings.Contains(a.Stranger().Expect(http.StatusOK, http.MethodGet, description, nil), `"http://example.com/opds/search?query={searchTerms}"`), true)
}
