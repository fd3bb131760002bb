package align_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/align"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
)

func TestAPlaceStaysInTheRecordingThatIsInUse(t *testing.T) {
	s := newShelf(t, chapters)
	s.Write("Audiobooks/Ada Marsh/Tale (2)/Tale.m4b", append(bytes.Clone(audiobook), "\x00\x00\x00\x08free"...))
	s.Scan()
	list := func() []align.Alignment {
		return apptest.Items[align.Alignment](s.Client, fmt.Sprintf("works/%s/alignments", s.book))
	}
	for _, pair := range list() {
		if pair.Audiobook.ID != s.audiobook {
			s.Expect(http.StatusNoContent, http.MethodPost, fmt.Sprintf("/api/v1/works/%s/merge", s.audiobook), body{"work_ids": []db.ID{pair.Audiobook.ID}})
		}
	}
	apptest.Must(t, s.Aligner.Work(t.Context()))
	pairs := list()
	if len(pairs) != 2 || pairs[0].Audiobook.ID != pairs[1].Audiobook.ID || pairs[0].Method == "" || pairs[1].Method == "" {
		t.Fatalf("want two mapped recordings of one audiobook, have %+v", pairs)
	}
	second := pairs[1]
	var file db.ID
	apptest.Must(t, s.Store.Read(t.Context()).Query(`SELECT id FROM media_assets WHERE edition_id = ?`, second.EditionID).Scan(&file))
	expectInSecondAt := func(at float64) {
		t.Helper()
		s.expectListeningAt(at)
		apptest.Equal(t, "the recording", *s.place(s.audiobook).FileID, file)
	}

	s.save(s.audiobook, body{"position_seconds": starts[0][1], "file_id": file})
	apptest.Equal(t, "the pair that is listed first", list()[0].ID, second.ID)
	s.save(s.book, body{"cfi": inSentence(1, 3), "percent": 20})
	expectInSecondAt(starts[0][3])

	s.Exec(`UPDATE alignment_sentences SET confidence = 0.1 WHERE job_id = ?`, second.ID)
	s.save(s.book, body{"cfi": inSentence(3, 2), "percent": 70})
	expectInSecondAt(starts[0][3])

	s.Exec(`UPDATE alignment_jobs SET status = 'refused', method = NULL, mismatch = 'abridged' WHERE id = ?`, second.ID)
	s.save(s.book, body{"cfi": inSentence(3, 4), "percent": 80})
	expectInSecondAt(starts[0][3])

	s.Expect(http.StatusOK, http.MethodPost, fmt.Sprintf("/api/v1/alignments/%s/handover", pairs[0].ID), nil)
	s.expectListeningAt(starts[1][4])
}

func TestALateReportLeavesALaterPlaceInTheOther(t *testing.T) {
	s := newShelf(t, chapters)
	s.work("completed speech")
	s.save(s.book, body{"cfi": inSentence(2, 2), "percent": 45})
	s.save(s.audiobook, body{"position_seconds": starts[0][2] + 0.5, "age_seconds": 600})
	s.expectListeningAt(starts[0][2] + 0.5)
	apptest.Equal(t, "the book's place", *s.place(s.book).CFI, inSentence(2, 2))
}

func TestTheExportDropsWhatOnlyEPUB2Allows(t *testing.T) {
	s := newShelf(t, chapters)
	older := strings.NewReplacer(
		"</metadata>", "<dc:date>1901</dc:date><dc:date>2002</dc:date></metadata>",
		"</head>", `<meta http-equiv="Content-Type" content="application/xhtml+xml; charset=utf-8"/></head>`,
		"</body>", `<svg xmlns="http://www.w3.org/2000/svg"/></body>`)
	open := func(epub []byte) *zip.Reader {
		files, err := zip.NewReader(bytes.NewReader(epub), int64(len(epub)))
		apptest.Must(t, err)
		return files
	}
	text := func(files fs.FS, name string) string {
		content, err := fs.ReadFile(files, name)
		apptest.Must(t, err)
		return string(content)
	}
	var book bytes.Buffer
	packed, plain := zip.NewWriter(&book), open(synth.EPUB(tags, nil, chapters))
	for _, file := range plain.File {
		w, err := packed.Create(file.Name)
		apptest.Must(t, err)
		_, err = io.WriteString(w, older.Replace(text(plain, file.Name)))
		apptest.Must(t, err)
	}
	apptest.Must(t, packed.Close())
	s.Write(bookPath, book.Bytes())
	s.Scan()
	s.work("completed speech")

	files := open([]byte(s.Expect(http.StatusOK, http.MethodGet, fmt.Sprintf("/stream/alignments/%s/download", s.alignment().ID), nil)))
	manifest := text(files, "EPUB/package.opf")
	apptest.Equal(t, "dates", strings.Count(manifest, "<dc:date>"), 1)
	apptest.Equal(t, "pages declared to hold SVG", strings.Count(manifest, `properties="svg"`), len(chapters))
	apptest.Equal(t, "a page names its encoding twice", strings.Contains(text(files, "EPUB/chapter1.xhtml"), "charset"), false)
}
