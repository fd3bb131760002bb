package inapp_test

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

const documents = "kind=documents"

func documentNamed(t *testing.T, c *apptest.Client, name string) view.ViewItem {
	t.Helper()
	for _, item := range c.Photos(documents) {
		if item.FileName == name {
			return item
		}
	}
	t.Fatalf("no document is called %s", name)
	return view.ViewItem{}
}

func readingOf(t *testing.T, a *apptest.Alcove, name string) view.Reading {
	t.Helper()
	id := documentNamed(t, a.Client, name).ID
	readings, err := view.Readings(a.Store.Read(t.Context()), []db.ID{id})
	apptest.Must(t, err)
	return readings[id]
}

func bracketed(spans []view.Span) (text string) {
	for _, span := range spans {
		if span.Match {
			span.Text = "[" + span.Text + "]"
		}
		text += span.Text
	}
	return text
}

// search gives each match as its name, then the page and text of its snippet. Both ways of searching must agree.
func search(t *testing.T, a *apptest.Alcove, typed string) []string {
	t.Helper()
	read, q := a.Store.Read(t.Context()), view.ParseQuery(typed)
	list := func(s view.Selection) []db.ID {
		ids, err := db.Column[db.ID](s.Query(read, `i.id`, `ORDER BY i.primary_file_name`))
		apptest.Must(t, err)
		return ids
	}
	found, _, err := view.DocumentsIn(a.Profile).Search(read, a.Profile, q)
	apptest.Must(t, err)
	ids, lines := list(found), []string{}
	apptest.Equal(t, "all that contain "+typed, list(view.DocumentsIn(a.Profile).Containing(q)), ids)
	snippets, err := view.Snippets(read, ids, q)
	apptest.Must(t, err)
	items, err := view.Items(read, ids)
	apptest.Must(t, err)
	for _, item := range items {
		if snippet, has := snippets[item.ID]; has {
			item.FileName += fmt.Sprintf(" %d: %s", snippet.Page, bracketed(snippet.Spans))
		}
		lines = append(lines, item.FileName)
	}
	return lines
}

func TestADocumentIsFoundByAnyWord(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Documents/lease.docx", synth.Letter("The rent is paid", "Water: invoice INV-2024-17.\nRent due").DOCX())
	a.Write("Documents/brief.odt", synth.Letter("Grüße aus der Hauptstraße, l’assurance").ODT())
	a.Write("Documents/tokyo.txt", []byte("東京都の請求書です"))
	a.Write("Documents/long.txt", []byte(strings.Repeat("before ", 40)+"needle <b>"+strings.Repeat(" after", 60)))
	var endings []string
	for i := range 100 {
		endings = append(endings, fmt.Sprint("part", i))
	}
	a.Write("Documents/parts.csv", []byte(strings.Join(endings, "\n")))
	a.Write("Documents/film.mp4", []byte("not paperwork"))
	apptest.Equal(t, "the scan", a.Scan(), scan.Counts{Added: 5})
	change(a.Client, documentNamed(t, a.Client, "tokyo.txt"), body{"add_tags": []string{"Ärzte"}})
	for typed, want := range map[string][]string{
		"invo":                 {"lease.docx 2: Water: [invoice] INV-2024-17. Rent due"},
		"rent due":             {"lease.docx 2: Water: invoice INV-2024-17. [Rent] [due]"},
		`“rent is”`:            {"lease.docx 1: The [rent is] paid"},
		"inv-2024":             {"lease.docx 2: Water: invoice [INV-2024]-17. Rent due"},
		"GRUSSE assurance":     {"brief.odt 1: [Grüße] aus der Hauptstraße, l’[assurance]"},
		"京都":                   {"tokyo.txt 1: 東[京都]の請求書です"},
		"arzte":                {"tokyo.txt"},
		"lease":                {"lease.docx"},
		"needle":               {"long.txt 1: … " + strings.Repeat("before ", 7) + "[needle] <b>" + strings.Repeat(" after", 26) + " …"},
		`"is rent"`:            {},
		`"paid water"`:         {},
		`"invo"`:               {},
		"re":                   {},
		"都京":                   {},
		"rent assurance":       {},
		`* " OR NEAR( words:§`: {},
		"?":                    {},
	} {
		apptest.Equal(t, typed, search(t, a, typed), want)
	}
	apptest.Equal(t, "documents with a start that has many endings", len(search(t, a, "part")), 1)

	for _, query := range []string{"", "q=lease", "tag=Ärzte", "state=folders"} {
		apptest.Equal(t, "photos for "+query, a.PhotoNames(query), []string{})
	}
	apptest.Equal(t, "the search of everything", len(apptest.Items[any](a.Client, "search?q=lease")), 0)
	thumbnail := a.Do(http.MethodGet, "/stream/view/items/"+documentNamed(t, a.Client, "lease.docx").ID.String()+"/picture", nil)
	drawn, err := jpeg.DecodeConfig(thumbnail.Body)
	apptest.Equal(t, "a thumbnail", []any{drawn.Width, drawn.Height, err}, []any{339, 480, nil})
}

func TestASearchTakesTheLatestThatMayBeSeen(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write("Documents/first.txt", []byte("invoice"))
	a.Scan()
	a.Exec(`
		WITH RECURSIVE n(k) AS (SELECT 2 UNION ALL SELECT k + 1 FROM n WHERE k <= ?)
		INSERT INTO local_items (search_key, id, space_id, media_kind, content_kind, primary_file_name, primary_mime_type, version, captured_at, captured_offset,
			captured_day, captured_source, offset_assumed, width_px, height_px, has_motion, has_raw, created_at, updated_at)
		SELECT k, randomblob(16), space_id, media_kind, content_kind, 'later', '', 0, '', 0, '', '', 0, 0, 0, 0, 0, '', '' FROM n, local_items`, view.MaxMatches)
	a.Exec(`INSERT INTO document_search (rowid, words) SELECT search_key, '§' || hex(space_id) || ' invoice' FROM local_items WHERE search_key > 1`)
	oldest := func() []any {
		read := a.Store.Read(t.Context())
		found, more, err := view.DocumentsIn(a.Profile).Search(read, a.Profile, view.ParseQuery("invoice"))
		apptest.Must(t, err)
		var count, key int
		apptest.Must(t, found.Query(read, `count(*), min(i.search_key)`, ``).Scan(&count, &key))
		return []any{count, key, more}
	}
	apptest.Equal(t, "one too many", oldest(), []any{view.MaxMatches, 2, true})
	a.Exec(`UPDATE local_items SET hidden = true WHERE search_key = 500`)
	apptest.Equal(t, "with one hidden", oldest(), []any{view.MaxMatches, 1, false})
}

func TestAnEditInPlaceUpdatesTheDocument(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	var arrivals, readings int
	hooks := a.Texts.Hooks
	count := func(n *int, hook func(*db.Tx, db.ID) error) func(*db.Tx, db.ID) error {
		return func(tx *db.Tx, item db.ID) error {
			if *n++; hook == nil {
				return nil
			}
			return hook(tx, item)
		}
	}
	a.Texts.Hooks = view.DocumentHooks{Arrived: count(&arrivals, hooks.Arrived), Read: count(&readings, hooks.Read)}
	// The word lies outside the blocks that a scan samples.
	with := func(word string) []byte {
		return []byte(strings.Repeat(".", 5000) + word + strings.Repeat(".\n", 10_000))
	}
	a.Write("Documents/notes.txt", []byte("apples"))
	a.Scan()
	first := documentNamed(t, a.Client, "notes.txt")
	change(a.Client, first, body{"title": "Shopping", "add_tags": []string{"Kitchen"}})
	versions := map[string]bool{first.Version: true}
	for _, word := range []string{"quince", "damson"} {
		a.Write("Documents/notes.txt", with(word))
		apptest.Equal(t, "the scan", a.Scan(), scan.Counts{Changed: 1})
		apptest.Equal(t, "found by "+word, len(search(t, a, word+" shopping kitchen")), 1)
		versions[documentNamed(t, a.Client, "notes.txt").Version] = true
	}
	a.Move("Documents/notes.txt", "Documents/Old/list.txt")
	a.Scan()
	apptest.Equal(t, "found by what it was, and is", []int{len(search(t, a, "apples")), len(search(t, a, "quince")), len(search(t, a, "list damson"))}, []int{0, 0, 1})
	apptest.Equal(t, "the item", documentNamed(t, a.Client, "list.txt").ID, first.ID)
	apptest.Equal(t, "arrivals, readings and versions", []int{arrivals, readings, len(versions)}, []int{1, 3, 3})
}

func TestADocumentWithNoTextIsKeptAndSaysWhy(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for name, contents := range map[string][]byte{
		"empty.pdf": nil, "blank.docx": synth.Letter("").DOCX(), "cut.docx": synth.Letter("Words").DOCX()[:200], "old.rtf": []byte(`{\rtf1 Words}`),
	} {
		a.Write("Documents/"+name, contents)
	}
	a.Scan()
	for name, want := range map[string]string{
		"empty.pdf": "empty: The file is empty.", "blank.docx": "empty: No words were found", "cut.docx": "damaged: The file is damaged", "old.rtf": "unsupported: Alcove does not read",
	} {
		if r := readingOf(t, a, name); r.TextState != view.TextRead || r.TextSource != "none" || !strings.HasPrefix(r.NoText+": "+r.TextProblem, want) {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestASignedPDFIsSearchableAndKeptByteForByte(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.SharePDFEngine()
	for _, name := range []string{"signed.pdf", "password-is-test.pdf"} { // the first is encrypted with an empty password
		contents, err := os.ReadFile(testenv.Shared(t, "samples", "documents", "paperless-ngx", name))
		apptest.Must(t, err)
		a.Upload(name, contents)
		apptest.Must(t, a.Texts.Extract(t.Context()))
		original := a.Do(http.MethodGet, "/stream/view/items/"+documentNamed(t, a.Client, name).ID.String()+"/original", nil)
		apptest.Equal(t, name+" is as it was sent", bytes.Equal(original.Body.Bytes(), contents), true)
	}
	apptest.Equal(t, "found", len(search(t, a, `"digitally signed"`)), 1)
	locked := readingOf(t, a, "password-is-test.pdf")
	apptest.Equal(t, "the one that needs a password", []any{locked.NoText, locked.Encrypted}, []any{"protected", true})
}

// It cannot run beside others, as it hides Tesseract from the whole process.
func TestScannedPagesWaitForTesseractAndAreThenFound(t *testing.T) {
	testenv.Tool(t, "tesseract")
	a, path := apptest.New(t), os.Getenv("PATH")
	a.SharePDFEngine()
	t.Setenv("PATH", t.TempDir())
	a.Write("Documents/mixed.pdf", synth.Document{Pages: []synth.Page{
		{Text: "A covering letter, typed on a computer."},
		{Text: "Your brass lantern is guaranteed", Scanned: true, Stamp: "Copied at the harbour office on Monday"},
	}}.PDF())
	a.Scan()
	apptest.Must(t, a.Texts.Recognise(t.Context()))
	apptest.Equal(t, "while it waits", readingOf(t, a, "mixed.pdf"), view.Reading{
		FileKind: "pdf", Pages: 2, TextState: view.NeedsTesseract, TextSource: "embedded", PagesWaiting: 1,
		TextProblem: "Its scanned pages wait to be read: tesseract is not installed on the server.",
	})
	apptest.Equal(t, "found meanwhile", []int{len(search(t, a, "covering")), len(search(t, a, "lantern"))}, []int{1, 0})

	t.Setenv("PATH", path)
	apptest.Must(t, a.Texts.Recognise(t.Context()))
	r := readingOf(t, a, "mixed.pdf")
	if r.TextState != view.TextRead || r.TextSource != "mixed" || r.OCRPages != 1 || *r.OCRConfidence < 80 || r.TextProblem != "" {
		t.Errorf("once it is there: %+v", r)
	}
	apptest.Equal(t, "the scanned page, with its stamp once", search(t, a, "lantern"),
		[]string{"mixed.pdf 2: Copied at the harbour office on Monday Your brass [lantern] is guaranteed"})
	page, err := a.Texts.Page(t.Context(), access.Everything(a.Store), documentNamed(t, a.Client, "mixed.pdf").ID, 2, view.ParseQuery("lantern harbour"))
	if err != nil || len(page.Boxes) != 2 || page.Boxes[0].Y < 0.9 || page.Boxes[1].Y > 0.1 {
		t.Errorf("a word of the stamp and one of the scan lie at %+v (%v)", page.Boxes, err)
	}
}

func TestAFileThatIsStillBeingWrittenIsReadWhenItIsWhole(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.SharePDFEngine()
	a.Write("Documents/scan.pdf", synth.Letter("Page one").PDF())
	a.Scan()
	a.Write("Documents/scan.pdf", synth.Letter("Page one", "Page two").PDF()[:300])
	_, err := a.View.Indexer.Index(t.Context(), db.ID{})
	apptest.Must(t, err)
	a.Write("Documents/scan.pdf", synth.Letter("Page one", "Page two", "Page three").PDF())
	apptest.Must(t, a.Texts.Extract(t.Context()))
	apptest.Equal(t, "while it changes", readingOf(t, a, "scan.pdf").TextState, view.TextUnread)
	a.Scan()
	text, err := view.DocumentText(a.Store.Read(t.Context()), documentNamed(t, a.Client, "scan.pdf").ID)
	apptest.Equal(t, "in the end", []any{a.PhotoNames(documents), text, err}, []any{[]string{"scan.pdf"}, "Page one\n\fPage two\n\fPage three", nil})
}

func TestAPictureOfPaperStaysADocumentInTheSharedLibrary(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	picture := apptest.Photo(synth.Photo{})
	a.Write("Documents/receipt.jpg", picture)
	a.Write("Photos/receipt.jpg", picture)
	a.Scan()
	a.Exec(`UPDATE local_item_pages SET is_waiting = false, recognised_text = 'lantern', confidence = 90`)
	a.Exec(`UPDATE local_item_texts SET pages_waiting = 0, ocr_pages = 1`)
	a.Accept(a.Contribute(append(a.Photos(""), a.Photos(documents)...)...))
	apptest.Must(t, a.Family.Transfer(t.Context()))
	apptest.Must(t, a.Texts.Extract(t.Context()))
	apptest.Equal(t, "photos, and documents with the words that were recognised before",
		[]int{len(a.Photos("space=shared")), len(a.Photos("space=shared&q=lantern&" + documents))}, []int{1, 1})

	kid := a.SignIn(a.AddProfile("Pip", body{"kids": true}))
	apptest.Equal(t, "what a child sees", []int{len(kid.Photos("space=shared")), len(kid.Photos("space=shared&" + documents))}, []int{1, 0})
	kid.Expect(http.StatusNotFound, http.MethodGet, "/stream/view/items/"+a.Photos("space=shared&" + documents)[0].ID.String()+"/original", nil)
}
