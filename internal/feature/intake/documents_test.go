package intake_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/intake"
	"github.com/alcove-library/alcove/internal/format/synth"
)

const documents = "kind=documents"

func TestAPictureIsADocumentWhenItIsSentToDocuments(t *testing.T) {
	t.Parallel()
	a, picture := apptest.New(t), still()
	states := []string{
		a.Upload("page.jpg", picture), a.Upload("Documents/page.jpg", picture), a.Upload("documents/again.jpg", picture),
		a.Upload("Documents/notes.txt", []byte("Notes")), a.Upload("letter.docx", synth.Letter("Dear Sam").DOCX()),
	}
	apptest.Equal(t, "what became of each", states, []string{"filed", "filed", "duplicate", "filed", "filed"})
	scanner := a.ConnectBackupApp(a.Profile)
	apptest.Equal(t, "a scanner's file", scanner.Raw(http.MethodPut, "/dav/Scanner/Documents/scan.jpg", still()).Code, http.StatusCreated)
	apptest.Equal(t, "the documents", slices.Sorted(slices.Values(a.PhotoNames(documents))), []string{"letter.docx", "notes.txt", "page.jpg", "scan.jpg"})
	apptest.Equal(t, "the photos", a.PhotoNames(""), []string{"page.jpg"})

	kid := a.SignIn(a.AddProfile("Pip", apptest.Body{"kids": true}))
	apptest.Equal(t, "a child's", []string{kid.Upload("Documents/page.jpg", picture), kid.Upload("page.jpg", picture)}, []string{"rejected", "filed"})
}

func TestTwoPeopleWhoUploadOnePDFEachHaveTheirOwn(t *testing.T) {
	t.Parallel()
	a, pdf := apptest.New(t), synth.Letter("A private matter").PDF()
	ada, ben := a.Member("Ada"), a.Member("Ben")
	seenBy := func(c *apptest.Client) (replies []string) {
		for _, path := range []string{"view/duplicates", "view/rejected", "view/uploads", "view/items?" + documents} {
			replies = append(replies, c.Expect(http.StatusOK, http.MethodGet, "/api/v1/"+path, nil))
		}
		return replies
	}
	apptest.Equal(t, "the first", ada.Upload("matter.pdf", pdf), "filed")
	before := append(seenBy(ada), seenBy(a.Client)...)
	apptest.Equal(t, "the second", ben.Upload("matter.pdf", pdf), "filed")
	apptest.Equal(t, "what Ada and the administrator see", append(seenBy(ada), seenBy(a.Client)...), before)
	apptest.Equal(t, "copies on disk", copiesOf(t, a, pdf), 2)
	ben.Expect(http.StatusNotFound, http.MethodGet, "/api/v1/view/items/"+ada.Photos(documents)[0].ID.String(), nil)
}

func TestAScanThatGrowsPageByPageIsTakenOnceWhole(t *testing.T) {
	t.Parallel()
	a, now := apptest.New(t), time.Now()
	folder := filepath.Join(apptest.Ask[intake.ImportArea](a.Client, http.StatusOK, http.MethodPost, "view/import-areas", apptest.Body{}).Path, "Documents")
	look := func(after time.Duration) {
		now = now.Add(after)
		apptest.Must(t, a.Intake.Import(t.Context(), now))
	}
	var pages []string
	for _, page := range []string{"One", "Two", "Three"} {
		pages = append(pages, page)
		a.Write(filepath.Join(folder, "scan.pdf"), synth.Letter(pages...).PDF())
		look(5 * time.Second)
		look(20 * time.Second)
	}
	apptest.Equal(t, "while it grows", a.PhotoNames(documents), []string{})
	look(15 * time.Second)
	apptest.Equal(t, "afterwards", []any{a.PhotoNames(documents), copiesOf(t, a, synth.Letter(pages...).PDF())}, []any{[]string{"scan.pdf"}, 1})
	_, err := os.Stat(folder)
	apptest.Must(t, err) // the scanner needs it for the next
}
