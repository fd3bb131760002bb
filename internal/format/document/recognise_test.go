package document

import (
	"bytes"
	"image"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format/raster"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/tesseract"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestEachPageOfAPDFIsJudgedByItself(t *testing.T) {
	t.Parallel()
	const stamp = "Scanned with the office copier, sheet three"
	reader := newReader(t)
	file := fileOf(t, "a.pdf", synth.Document{Title: "Lease", Pages: []synth.Page{
		{Text: "Dear tenant,\nyour rent is due on the first."},
		{Scanned: true, DPI: 5},
		{Scanned: true, DPI: 5, Stamp: stamp},
		{Scanned: true, DPI: 5, Stamp: strings.Repeat("A layer of text that a scanner has laid over its own picture of the page, word for word as it stands there.\n", 2) + "End"},
		{Text: "Page 5"},
		{},
	}}.PDF())
	c, err := reader.Read(t.Context(), file)
	rt.Must(t, err)
	var needs []bool
	for _, page := range c.Pages {
		needs = append(needs, page.NeedsRecognition)
	}
	rt.Equal(t, "which need recognition", needs, []bool{false, true, true, false, false, false})
	rt.Equal(t, "what it says", append(textsOf(c)[:3], c.Title), []string{"Dear tenant,\nyour rent is due on the first.", "", stamp, "Lease"})

	boxes, err := reader.Locate(t.Context(), file, 1, func(text string) [][2]int {
		at := strings.Index(text, "rent")
		return [][2]int{{at, at + len("rent")}}
	})
	// It starts 26 points into a line that is 60 from the left and 89 from the top.
	if want := image.Rect(1400, 930, 1850, 1080); err != nil || len(boxes) != 1 || !boxes[0].In(want) || boxes[0].Dx() < 300 {
		t.Errorf("a word lies at %v (%v), and not within %v", boxes, err, want)
	}
	_, err = reader.Draw(t.Context(), file, 7, 100)
	rt.Is(t, "a page past the end", err, ErrNoSuchPage)
}

func TestAPageIsReadWhicheverWayItLay(t *testing.T) {
	testenv.Tool(t, "tesseract")
	t.Parallel()
	const text = "Keep this guarantee somewhere safe"
	reader := newReader(t)
	file := fileOf(t, "a.tif", synth.Document{Pages: []synth.Page{{DPI: 10}, {Text: text, Turn: 90, DPI: 100}}}.TIFF())
	blank, err := reader.Recognise(t.Context(), file, 1, "", []string{"eng"})
	rt.Equal(t, "a blank page", []any{blank.Text, err}, []any{"", nil})
	found, err := reader.Recognise(t.Context(), file, 2, "", []string{"eng"})
	rt.Must(t, err)
	rt.Equal(t, "its text and its turn", []any{found.Text, found.Rotation}, []any{text, 270})
	if word := found.Words[2]; text[word.Start:word.End] != "guarantee" || !word.Box.In(image.Rect(1800, 700, 3400, 1100)) || found.Confidence < 80 {
		t.Errorf("its third word is %+v, and the confidence %v", word, found.Confidence)
	}
}

func TestAPlainScanIsTakenAsThePageShowsIt(t *testing.T) {
	t.Parallel()
	reader, page := newReader(t), synth.Page{Text: "Top left", Scanned: true, DPI: 200}
	upright := synth.Document{Pages: []synth.Page{page}}.PDF()
	for placing, turn := range map[string]int{"595 0 0 842 0 0 cm": 0, "-595 0 0 -842 595 842 cm": 180} {
		// PDFium finds a stream's end by itself, and rebuilds the table of objects.
		file := fileOf(t, "a.pdf", bytes.Replace(upright, []byte("595 0 0 842 0 0 cm"), []byte(placing), 1))
		picture, resolution, err := reader.unread(t.Context(), file, 1)
		rt.Must(t, err)
		rt.Equal(t, placing, []any{resolution, bytes.Equal(picture.Pix, raster.TurnGrey(page.Scan(), turn).Pix)}, []any{200, true})
	}
}

func TestRecognisedWordsAreJoinedAsTheyWereWritten(t *testing.T) {
	words := []tesseract.Word{{Text: "Home", StartsLine: true}, {Text: "insur-"}, {Text: "ance", StartsLine: true}, {Text: "A-"}, {Text: "Z", StartsLine: true}, {Text: "東"}, {Text: "京"}}
	found := attempt{words: words, size: image.Pt(1, 1)}.recognition()
	rt.Equal(t, "the text", found.Text, "Home insurance A-\nZ 東京")
	rt.Equal(t, "the halves", []string{found.Text[found.Words[1].Start:found.Words[1].End], found.Text[found.Words[2].Start:found.Words[2].End]}, []string{"insur", "ance"})
}

func TestLanguagesThatHaveGoneGiveWay(t *testing.T) {
	rt.Equal(t, "some are there", ChooseLanguages([]string{"fra", "nld", "deu"}, []string{"deu", "eng", "fra"}), []string{"fra", "deu"})
	rt.Equal(t, "none is", ChooseLanguages([]string{"nld"}, []string{"deu", "eng"}), []string{"eng"})
	rt.Equal(t, "nor English", ChooseLanguages(nil, []string{"deu", "fra"}), []string{"deu"})
}
