//go:build unix

package inapp_test

import (
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// faultyTesseract notes each page's height and languages, and fails on one that is 467 pixels high. The real one cannot be made to fail.
const faultyTesseract = `#!/bin/sh
[ "$1" = --list-langs ] && exec printf 'List of languages:\neng\ndeu\nosd\n'
read -r _; read -r _ height; cat >/dev/null
echo "$height $4" >>"$0.log"
[ "$height" = 467 ] && { echo Out of memory >&2; exit 1; }
printf '5\t1\t1\t1\t1\t1\t0\t0\t90\t9\t91\tword%s\n' "$height"
`

func TestRecognitionCarriesOnFromThePageWhereItStopped(t *testing.T) {
	program := filepath.Join(t.TempDir(), "tesseract")
	apptest.Must(t, os.WriteFile(program, []byte(faultyTesseract), 0o700))
	t.Setenv("PATH", filepath.Dir(program)+":"+os.Getenv("PATH"))
	a := apptest.New(t)
	a.Write("Documents/scan.tif", synth.Document{Pages: []synth.Page{{Text: "A", DPI: 30}, {Text: "B", DPI: 40}, {Text: "C", DPI: 50}}}.TIFF())
	a.Scan()
	choose := func(languages ...string) error {
		return a.Store.Write(t.Context(), "", func(tx *db.Tx) error { return a.Texts.SetLanguages(t.Context(), tx, languages) })
	}
	apptest.Equal(t, "a language that is not installed is refused", choose("eng", "osd") != nil, true)
	apptest.Must(t, choose("deu", "eng"))

	apptest.Must(t, a.Texts.Recognise(t.Context()))
	r := readingOf(t, a, "scan.tif")
	apptest.Equal(t, "after one failure", []any{r.TextState, r.PagesWaiting, len(search(t, a, "word350 word584"))}, []any{view.Recognising, 1, 1})
	for range 3 {
		apptest.Must(t, a.Texts.Recognise(t.Context()))
	}
	r = readingOf(t, a, "scan.tif")
	apptest.Equal(t, "what Local AI has on record", a.Strings(`
		SELECT concat_ws(' ', engine, outcome, count(*)) FROM ai_usage_records WHERE space_id = ? GROUP BY outcome`, a.Profile),
		[]string{"tesseract failed 3", "tesseract succeeded 2"})
	apptest.Equal(t, "in the end", []any{r.TextState, string(r.TextSource), r.OCRPages, r.NoText, r.TextProblem},
		[]any{view.TextRead, "ocr", 2, "", "Page 2 could not be read. Tesseract failed: Out of memory."})
	runs, err := os.ReadFile(program + ".log")
	apptest.Must(t, err)
	apptest.Equal(t, "the runs", slices.Sorted(strings.Lines(string(runs))), []string{"350 deu+eng\n", "467 deu+eng\n", "467 deu+eng\n", "467 deu+eng\n", "584 deu+eng\n"})
}

func TestALetterThatArrivesIsReadBetweenTheTwoEndsOfAScan(t *testing.T) {
	program := filepath.Join(t.TempDir(), "tesseract")
	apptest.Must(t, os.WriteFile(program, []byte(faultyTesseract), 0o700))
	t.Setenv("PATH", filepath.Dir(program)+":"+os.Getenv("PATH"))
	a := apptest.New(t)
	a.Write("Documents/scan.tif", synth.Document{Pages: slices.Repeat([]synth.Page{{Text: "A", DPI: 30}}, 8)}.TIFF())
	a.Write("Documents/letter.txt", []byte("Dear Ada"))
	a.Scan()
	a.Exec(`CREATE TRIGGER letter_arrives AFTER UPDATE OF ocr_pages ON local_item_texts WHEN new.ocr_pages = 1 BEGIN
		UPDATE local_item_texts SET is_unread = true WHERE file_kind = 'text'; END`)
	letter, order := documentNamed(t, a.Client, "letter.txt").ID, []string{}
	a.Texts.Hooks.Read = func(_ *db.Tx, item db.ID) error {
		order = append(order, map[bool]string{true: "letter", false: "scan"}[item == letter])
		return nil
	}
	apptest.Must(t, a.Texts.Recognise(t.Context()))
	apptest.Equal(t, "what was finished, in order", order, []string{"letter", "scan"})
}

func TestAThumbnailStandsUprightOnceItsPageHasBeenRead(t *testing.T) {
	testenv.Tool(t, "tesseract")
	t.Parallel()
	a := apptest.New(t)
	a.Write("Documents/scan.png", synth.Document{Pages: []synth.Page{{Text: "Keep this guarantee somewhere safe", Turn: 270, DPI: 100}}}.PNG())
	a.Scan()
	look := func() (version string, upright bool) {
		item := documentNamed(t, a.Client, "scan.png")
		drawn, err := jpeg.DecodeConfig(a.Do(http.MethodGet, "/stream/view/items/"+item.ID.String()+"/picture", nil).Body)
		apptest.Must(t, err)
		return item.Version, drawn.Height > drawn.Width
	}
	before, wasUpright := look()
	apptest.Must(t, a.Texts.Recognise(t.Context()))
	after, upright := look()
	apptest.Equal(t, "upright before and after, and under a new address", []bool{wasUpright, upright, before != after}, []bool{false, true, true})
}
