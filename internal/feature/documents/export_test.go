package documents_test

import (
	"archive/zip"
	"encoding/csv"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
)

// unpack returns a zip's originals by name, and the rows of its list.
func unpack(t *testing.T, packed string) (files map[string]string, rows [][]string) {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	apptest.Must(t, err)
	files = map[string]string{}
	for _, file := range archive.File {
		contents, err := fs.ReadFile(archive, file.Name)
		apptest.Must(t, err)
		files[file.Name] = string(contents)
	}
	rows, err = csv.NewReader(strings.NewReader(strings.TrimPrefix(files["documents.csv"], "\uFEFF"))).ReadAll()
	apptest.Must(t, err)
	delete(files, "documents.csv")
	return files, rows
}

func TestAnExportHasTheOriginalsAndNoFormula(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	first, second, gone := d.add("A/=bill", "first bytes"), d.add("B/=BILL", "second bytes"), d.add("gone", "third bytes")
	d.add("left out", "other")
	d.ChangeDocuments(body{
		"correspondent": "+1+1", "add_tags": []string{"@tag", "Two"}, "notes": "-2+3,\n\"quoted\"", "archive_number": "＝1",
		"fields": []body{
			{"field_id": d.make("document-fields", body{"name": "=Owed", "kind": "money"}), "value": "-5.10"},
			{"field_id": d.make("document-fields", body{"name": "Word", "kind": "text"}), "value": "=A1"},
		},
	}, first)
	d.a.Delete(filepath.Join(d.folder, "gone.txt"))

	chosen := d.Expect(http.StatusOK, http.MethodPost, "/stream/view/document-export", apptest.ForDocuments(nil, first, second, gone))
	files, rows := unpack(t, chosen)
	apptest.Equal(t, "the originals", files, map[string]string{"=bill.txt": "first bytes", "=BILL (2).txt": "second bytes"})
	apptest.Equal(t, "the custom columns", rows[0][12:], []string{"'=Owed", "'=Owed currency", "Word"})
	apptest.Equal(t, "a row", rows[1], []string{
		"'=bill.txt", "'=bill", "", "'+1+1", "", "'@tag, Two", "'＝1", "'-2+3,\n\"quoted\"", "inbox", "1", first.AddedAt.Format(time.RFC3339), "", "-5.10", "USD", "'=A1",
	})
	apptest.Equal(t, "what could not be reached", rows[3][11], "gone.txt could not be reached, and is not in this zip.")
	apptest.Equal(t, "a search's export is the same", d.Expect(http.StatusOK, http.MethodGet, "/stream/view/document-export?q=bytes", nil) == chosen, true)
	d.a.Member("Kit").Refused(http.StatusNotFound, "", http.MethodPost, "/stream/view/document-export", apptest.ForDocuments(nil, first))
}

// The zone is the whole process's, so this test runs again in one of its own.
func TestADocumentsDayStaysWhenTheServersZoneChanges(t *testing.T) {
	const alone = "ALCOVE_TEST_ALONE"
	if os.Getenv(alone) == "" {
		t.Parallel()
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
		again.Env = append(os.Environ(), alone+"=1")
		if output, err := again.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS") {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	time.Local = time.FixedZone("east", 14*3600)
	d := ownDesk(t)
	letter := d.add("letter", "Dated 4 April 2024")
	d.ChangeDocuments(body{"document_date": d.suggestions(letter).Date}, letter)

	time.Local = time.FixedZone("west", -11*3600)
	d.a.Restart()
	d.Client = d.a.Client
	d.add("letter", "Dated 4 April 2024, and edited")
	files, rows := unpack(t, d.Expect(http.StatusOK, http.MethodGet, "/stream/view/document-export", nil))
	apptest.Equal(t, "its day in a list, a suggestion and an export", []string{d.FindDocuments("year=2024")[0].Date, d.suggestions(letter).Date, rows[1][2]}, []string{"2024-04-04", "2024-04-04", "2024-04-04"})
	apptest.Equal(t, "its name there", files, map[string]string{"2024-04-04 letter.txt": "Dated 4 April 2024, and edited"})
}

func TestATextOriginalIsShownInItsEncodingAndRunsNothing(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	for name, c := range map[string][2]string{
		"new":  {"<html><script>1</script>Grüße", "text/plain; charset=utf-8"},
		"long": {strings.Repeat("請", 30_000), "text/plain; charset=utf-8"},
		"old":  {"Gr\xfc\xdfe", "text/plain"},
	} {
		header := d.Do(http.MethodGet, "/stream/view/items/"+d.add(name, c[0]).ID.String()+"/original", nil).Header()
		apptest.Equal(t, name, []any{header.Get("Content-Type"), strings.Contains(header.Get("Content-Security-Policy"), "sandbox")}, []any{c[1], true})
	}
}
