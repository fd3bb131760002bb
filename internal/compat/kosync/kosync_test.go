package kosync_test

import (
	"bytes"
	"crypto/md5"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/koreader"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type body = apptest.Body

type place struct {
	Progress, Device string
	DeviceID         string `json:"device_id"`
	Percentage       float64
	Timestamp        int64
}

// ereader makes the requests that KOReader does.
type ereader struct {
	*apptest.Client
	t    *testing.T
	name string
}

func md5Of(text string) string {
	sum := md5.Sum([]byte(text))
	return hex.EncodeToString(sum[:])
}

func connect(t *testing.T, a *apptest.Alcove, profile db.ID, name string) ereader {
	signIn, c := a.ConnectApp(profile), a.Stranger()
	c.Header.Set("Accept", "application/vnd.koreader.v1+json")
	c.Header.Set("X-Auth-User", signIn.User)
	c.Header.Set("X-Auth-Key", md5Of(signIn.Password))
	return ereader{c, t, name}
}

func (e ereader) push(document, position string, share float64) {
	e.t.Helper()
	apptest.Later()
	e.Expect(http.StatusOK, http.MethodPut, "/kosync/syncs/progress",
		body{"document": document, "progress": position, "percentage": share, "device": e.name, "device_id": e.name + "-id"})
}

func (e ereader) pull(document string) (p place) {
	e.t.Helper()
	apptest.Must(e.t, json.Unmarshal([]byte(e.Expect(http.StatusOK, http.MethodGet, "/kosync/syncs/progress/"+document, nil)), &p))
	return p
}

// book returns an EPUB of two chapters of ten paragraphs, and its digest. Each printing has other bytes.
func book(t *testing.T, title, printing string) (file []byte, digest string) {
	paragraphs := make([]string, 10)
	for i := range paragraphs {
		paragraphs[i] = fmt.Sprintf("Lamp %d of %s, printing %s.", i, title, printing)
	}
	file = synth.EPUB(format.Facts{Title: title, Credits: apptest.By(format.Author, "Ada Marsh")}, nil,
		[]synth.Chapter{{Title: "One", Paragraphs: paragraphs}, {Title: "Two", Paragraphs: paragraphs}})
	return file, digestOf(t, file)
}

func digestOf(t *testing.T, file []byte) string {
	digest, err := koreader.ContentDigest(bytes.NewReader(file))
	apptest.Must(t, err)
	return digest
}

// shelve writes a book, and returns its digest.
func shelve(t *testing.T, a *apptest.Alcove, path, title, printing string) string {
	file, digest := book(t, title, printing)
	a.Write(path, file)
	return digest
}

func scan(t *testing.T, a *apptest.Alcove) {
	a.Scan()
	apptest.Must(t, a.Documents.Digest(t.Context()))
}

func placeIn(c *apptest.Client, work db.ID) progress.Progress {
	return apptest.Get[progress.Progress](c, "works/"+work.String()+"/progress")
}

// paragraph names one of the second chapter, from 1, in both ways.
func paragraph(n int) (xpointer, cfi string) {
	return fmt.Sprintf("/body/DocFragment[2]/body/p[%d]/text().0", n), fmt.Sprintf("epubcfi(/6/4!/4/%d/1:0)", 2*n+2)
}

func TestSigningInAndErrors(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kobo, stranger := connect(t, a, a.Profile, "Kobo"), a.Stranger()
	user, key := kobo.Header.Get("X-Auth-User"), kobo.Header.Get("X-Auth-Key")
	wrong := a.Stranger()
	wrong.Header = http.Header{"X-Auth-User": {user}, "X-Auth-Key": {md5Of("guess")}}
	report := func(field string, value any) body {
		b := body{"document": "d", "progress": "1", "percentage": 0.5, "device": "Kobo"}
		b[field] = value
		return b
	}
	for _, c := range []struct {
		client *apptest.Client
		route  string
		body   any
		status int
		words  string
	}{
		{stranger, "GET healthcheck", nil, 200, `{"state":"OK"}`},
		{kobo.Client, "GET users/auth", nil, 200, `{"authorized":"OK"}`},
		{wrong, "GET users/auth", nil, 401, `"code":2001,"message":"That user name or app password is wrong`},
		{stranger, "GET syncs/progress/d", nil, 401, `"code":2001`},
		{a.Client, "PUT syncs/progress", report("device", "an API key"), 401, `"code":2001`},
		{stranger, "POST users/create", body{"username": user, "password": key}, 201, `{"username":"` + user + `"}`},
		{stranger, "POST users/create", body{"username": "new", "password": md5Of("mine")}, 402, `"code":2005,"message":"There is no need to register`},
		{stranger, "POST users/create", body{"username": "new"}, 403, `"code":2003`},
		{kobo.Client, "GET syncs/progress/d", nil, 200, `{}`},
		{kobo.Client, "PUT syncs/progress", report("document", nil), 403, `"code":2004`},
		{kobo.Client, "PUT syncs/progress", report("percentage", nil), 403, `"code":2003,"message":"Give a percentage`},
		{kobo.Client, "PUT syncs/progress", report("percentage", 50), 403, `from 0 to 1`},
		{kobo.Client, "PUT syncs/progress", report("progress", nil), 403, `XPointer or a page`},
		{kobo.Client, "PUT syncs/progress", report("device", 7), 403, `wrong type`},
		{kobo.Client, "PUT syncs/progress", report("document", strings.Repeat("d", 300)), 403, `200 bytes`},
		{kobo.Client, "PUT syncs/progress", []byte("{"), 403, `JSON object`},
		{kobo.Client, "PUT syncs/progress", report("progress", 12), 200, `{"document":"d","timestamp":`},
		{kobo.Client, "PUT syncs/progress", report("metadata", body{"title": "Road"}), 200, `"timestamp":`},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		if reply := c.client.Expect(c.status, method, "/kosync/"+path, c.body); !strings.Contains(reply, c.words) {
			t.Errorf("%s with %v answers %s, without %s", c.route, c.body, reply, c.words)
		}
	}
}

func TestAnEReaderAndTheBrowserShareOnePlace(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	digest := shelve(t, a, "Books/Road.epub", "Road", "1")
	a.Scan()
	a.Run(apptest.Brisk())
	apptest.Eventually(t, "the job digests the book", func() bool { return len(a.Strings(`SELECT document FROM ereader_documents`)) == 2 })
	road, kobo, phone := a.Find("book", "Road").ID, connect(t, a, a.Profile, "Kobo"), connect(t, a, a.Profile, "Phone")

	// This spelling is not the one that Alcove would write.
	const sent = "/body[1]/DocFragment[2]/body[1]/p[3]/text()[1].0"
	third, thirdCFI := paragraph(3)
	kobo.push(digest, sent, 0.6123)
	saved := placeIn(a.Client, road)
	apptest.Equal(t, "in the browser", fmt.Sprintf("%s %.2f", *saved.CFI, saved.Percent), thirdCFI+" 61.23")
	got := kobo.pull(digest)
	apptest.Equal(t, "its own place", got, place{sent, "Kobo", "Kobo-id", 0.6123, got.Timestamp})
	apptest.Equal(t, "an e-reader that goes by name", phone.pull(md5Of("Road.epub")).Progress, third)

	eighth, _ := paragraph(8)
	a.Report(road, body{"cfi": "epubcfi(/6/4!/4,/18/1:0,/22/1:9)", "percent": 90})
	fromBrowser := place{eighth, "Alcove", "alcove", 0.9, placeIn(a.Client, road).UpdatedAt.Unix()}
	apptest.Equal(t, "the browser's place", kobo.pull(digest), fromBrowser)
	kobo.push(digest, sent, 0.6123)
	apptest.Equal(t, "after the e-reader has repeated its old one", kobo.pull(digest), fromBrowser)

	kobo.push(digest, "/body/DocFragment[40]/body/p.0", 0.3)
	saved = placeIn(a.Client, road)
	apptest.Equal(t, "a place that this copy lacks", []any{saved.CFI == nil, saved.Percent}, []any{true, 30.0})
	apptest.Equal(t, "and on to another", strings.HasPrefix(phone.pull(md5Of("Road.epub")).Progress, "/body/DocFragment[1]/body/p["), true)
	apptest.Equal(t, "someone else", connect(t, a, a.Member("Kit").Profile, "Kindle").pull(digest), place{})

	kobo.push(digest, "30", 0.25)
	a.Report(road, body{"percent": 50})
	apptest.Equal(t, "an e-reader that opens it as 120 pages", kobo.pull(digest).Progress, "60")
}

func TestSyncingThroughAProxy(t *testing.T) {
	t.Parallel()
	a := apptest.New(t, apptest.BehindProxy)
	const root = apptest.PublicURL + "/kosync/"
	kobo, stranger := a.ByProxy(connect(t, a, a.Profile, "Kobo").Client), a.ByProxy(a.Stranger())
	stranger.Expect(http.StatusUnauthorized, http.MethodGet, root+"users/auth", nil)
	kobo.Expect(http.StatusOK, http.MethodGet, root+"users/auth", nil)
	kobo.Expect(http.StatusOK, http.MethodPut, root+"syncs/progress", body{"document": "d", "progress": "12", "percentage": 0.5, "device": "Kobo"})
	apptest.Equal(t, "the place comes back", strings.Contains(kobo.Expect(http.StatusOK, http.MethodGet, root+"syncs/progress/d", nil), `"progress":"12"`), true)
}

func TestComicsGoByPageAndFB2ByShare(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	comic := apptest.Comic(format.Facts{Title: "Panels"})
	fb2 := []byte(`<FictionBook><description><title-info><book-title>Salt</book-title></title-info></description>
		<body><section><p>ab</p><p>cd</p><p>ef</p><p>gh</p></section></body></FictionBook>`)
	a.Write("Comics/Panels.cbz", comic)
	a.Write("Books/Salt.fb2", fb2)
	scan(t, a)
	kobo, panels, salt := connect(t, a, a.Profile, "Kobo"), a.Works("type=comic")[0].ID, a.Find("book", "Salt").ID
	kobo.push(digestOf(t, comic), "2", 0.5)
	apptest.Equal(t, "the page", *placeIn(a.Client, panels).Page, 2)
	a.Report(panels, body{"page": 3})
	apptest.Equal(t, "and back", kobo.pull(digestOf(t, comic)).Progress, "3")
	kobo.push(md5Of("Panels.cbz"), "25", 0.25)
	apptest.Equal(t, "from a copy with more pages", *placeIn(a.Client, panels).Page, 1)

	kobo.push(digestOf(t, fb2), "/FictionBook/body/section/p[2]/text().0", 0.25)
	apptest.Equal(t, "the share", placeIn(a.Client, salt).Percent, 25.0)
	a.Report(salt, body{"cfi": "epubcfi(/6/2!/4/2/6/1:0)", "percent": 60})
	apptest.Equal(t, "and back", kobo.pull(digestOf(t, fb2)).Progress, "/FictionBook/body/section/p[3].0")
}

func TestEveryDigestEverSeenOrServedIsRemembered(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kobo, turns := connect(t, a, a.Profile, "Kobo"), 0
	reaches := func(when, title string, documents ...string) {
		t.Helper()
		work := a.Find("book", title).ID
		for i, document := range documents {
			turns++
			xpointer, want := paragraph(turns%10 + 1)
			kobo.name = fmt.Sprint("Kobo ", turns) // so that no place is a repeat
			kobo.push(document, xpointer, 0.7)
			if got := placeIn(a.Client, work).CFI; got == nil || *got != want {
				t.Errorf("%s, document %d does not reach %s", when, i, title)
			}
		}
	}
	known := []string{shelve(t, a, "Books/Road.epub", "Road", "1"), md5Of("Road.epub")}
	weir := shelve(t, a, "Books/Weir.epub", "Weir", "1")
	scan(t, a)
	road := a.Find("book", "Road")

	known = append(known, shelve(t, a, "Books/Road.epub", "Road", "2"))
	a.Expect(http.StatusOK, http.MethodGet, "/stream/files/"+road.Files[0].ID.String()+"?download=true", nil)
	known = append(known, shelve(t, a, "Books/Road.epub", "Road", "3"))
	a.Expect(http.StatusOK, http.MethodGet, "/stream/works/"+road.ID.String()+"/download", nil)
	known = append(known, shelve(t, a, "Books/Road.epub", "Road", "3a"))
	fetch := func() {
		a.ConnectApp(a.Profile).Expect(http.StatusOK, http.MethodGet, "/opds/files/"+road.Files[0].ID.String()+"/Road.epub", nil)
	}
	fetch()
	before, err := os.Stat(a.Path("Books/Road.epub"))
	apptest.Must(t, err)
	known = append(known, shelve(t, a, "Books/Road.epub", "Road", "3b"))
	apptest.Must(t, os.Chtimes(a.Path("Books/Road.epub"), time.Time{}, before.ModTime()))
	fetch()
	known = append(known, shelve(t, a, "Books/Road.epub", "Road", "4"))
	scan(t, a)
	reaches("after edits that no scan saw, one of which kept the date", "Road", known...)

	a.Move("Books/Road.epub", "Books/Marsh/Caf\u00e9?.epub")
	scan(t, a)
	known = append(known, md5Of("Caf\u00e9?.epub"), md5Of("Cafe\u0301_.epub"))
	reaches("after a move", "Road", known...)

	a.Delete("Books/Marsh")
	better := shelve(t, a, "Books/Better/Road.epub", "Road", "5")
	a.Scan()
	reaches("after a replacement", "Road", known...)
	apptest.Must(t, a.Scanner.ForgetMissing(t.Context(), time.Now().AddDate(1, 0, 0)))
	reaches("once the old file is forgotten", "Road", known...)

	scan(t, a)
	a.Delete("Books/Better")
	known = append(known, better, shelve(t, a, "Books/Best/Road.epub", "Road", "6"))
	scan(t, a)

	into := a.Find("book", "Weir")
	a.Act(http.MethodPost, "works/"+into.ID.String()+"/merge", body{"work_ids": []db.ID{road.ID}})
	reaches("after a merge", "Weir", append(known, weir)...)
	a.Expect(http.StatusCreated, http.MethodPost, "/api/v1/works/"+into.ID.String()+"/split", body{"edition_id": a.Detail(into.ID).Editions[1].ID})
	reaches("after a split", "Road", known...)
	reaches("after a split", "Weir", weir)
}

func TestAHiddenBookIsAnUnknownDocument(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	digest := shelve(t, a, "Books/Road.epub", "Road", "1")
	scan(t, a)
	road, kit := a.Find("book", "Road").ID, a.Member("Kit")
	kit.Report(road, body{"percent": 40})
	kobo, phone := connect(t, a, kit.Profile, "Kobo"), connect(t, a, kit.Profile, "Phone")
	apptest.Equal(t, "while it shows", kobo.pull(digest).Percentage, 0.4)

	a.Limit(kit, 7, false)
	xpointer, _ := paragraph(2)
	for _, document := range []string{digest, md5Of("Road.epub"), md5Of("never seen")} {
		apptest.Equal(t, "at first", kobo.Expect(http.StatusOK, http.MethodGet, "/kosync/syncs/progress/"+document, nil), "{}")
		kobo.push(document, xpointer, 0.6)
		phone.push(document, "further", 0.8)
		kobo.push(document, xpointer, 0.6)
		got := kobo.pull(document)
		apptest.Equal(t, "between two e-readers", got, place{"further", "Phone", "Phone-id", 0.8, got.Timestamp})
		apptest.Equal(t, "for someone else", connect(t, a, a.Profile, "Kindle").pull(document), place{})
	}
	apptest.Equal(t, "the place in the hidden book", a.Strings(`SELECT format('%d', percent) FROM user_states`), []string{"40"})
}

func TestNothingOfTheVaultIsMatched(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	folder, keyholder := apptest.RealTempDir(t), a.Keyholder()
	digest := shelve(t, a, folder+"/Secret.epub", "Secret", "1")
	keyholder.AddToVault(folder, "books")
	scan(t, a)
	var file db.ID
	apptest.Must(t, a.Store.Read(t.Context()).Query(`SELECT id FROM media_assets`).Scan(&file))
	keyholder.Expect(http.StatusOK, http.MethodGet, "/stream/files/"+file.String(), nil)
	connect(t, a, a.Profile, "Kobo").push(digest, "/body/DocFragment[2].0", 0.5)
	apptest.Equal(t, "digests and places", a.Strings(`SELECT document FROM ereader_documents UNION ALL SELECT hex(work_id) FROM user_states`), []string{})
}

func TestAProfileKeepsItsLatestPlaces(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kit := a.Member("Kit").Profile
	a.Exec(`
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
		INSERT INTO ereader_places SELECT ?, i, 'id', 'Kobo', '1', 0, '', strftime('%Y-%m-%dT%H:%M:%fZ', i, 'unixepoch') FROM n`, kit)
	connect(t, a, a.Profile, "Kindle").push("another's", "1", 0)
	kobo := connect(t, a, kit, "Kobo")
	apptest.Equal(t, "the oldest", kobo.pull("1").Device, "Kobo")
	kobo.push("one more", "1", 0)
	apptest.Equal(t, "the two oldest", []string{kobo.pull("1").Device, kobo.pull("2").Device}, []string{"", "Kobo"})
}

func TestADocumentThatJoinsTheLibraryBringsItsPlace(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	kobo, digest := connect(t, a, a.Profile, "Kobo"), shelve(t, a, "Books/Road.epub", "Road", "1")
	xpointer, want := paragraph(4)
	kobo.push(digest, xpointer, 0.7)
	scan(t, a)
	apptest.Equal(t, "on the e-reader", kobo.pull(digest).Progress, xpointer)
	kobo.push(digest, xpointer, 0.7)
	apptest.Equal(t, "in the browser", *placeIn(a.Client, a.Find("book", "Road").ID).CFI, want)
}

func TestASharedNameMatchesOnlyCopiesOfOneBook(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	here, elsewhere := apptest.RealTempDir(t), apptest.RealTempDir(t)
	a.AddLibrary(here, "books", "Here")
	second := a.AddLibrary(elsewhere, "books", "Elsewhere")
	shelve(t, a, here+"/book.epub", "Road", "1")
	shelve(t, a, elsewhere+"/book.epub", "Weir", "1")
	shelve(t, a, here+"/Salt.epub", "Salt", "1")
	shelve(t, a, elsewhere+"/Salt.epub", "Salt", "1")
	scan(t, a)
	kit := a.Member("Kit")
	kobo := connect(t, a, kit.Profile, "Kobo")
	started := func() []string {
		return a.Strings(`SELECT title FROM user_states s JOIN works w ON w.id = s.work_id ORDER BY 1`)
	}
	kobo.push(md5Of("book.epub"), "/body/DocFragment[1].0", 0.1)
	kobo.push(md5Of("Salt.epub"), "/body/DocFragment[1].0", 0.1)
	kobo.push(md5Of("Salt.epub"), "/body/DocFragment[2].0", 0.5)
	apptest.Equal(t, "started", started(), []string{"Salt"})

	a.Exec(`INSERT INTO profile_library_hidden SELECT ?, id, created_at FROM libraries WHERE id = ?`, kit.Profile, second)
	kobo.push(md5Of("book.epub"), "/body/DocFragment[2].0", 0.5)
	apptest.Equal(t, "a hidden namesake does not count", started(), []string{"Road", "Salt"})
}
