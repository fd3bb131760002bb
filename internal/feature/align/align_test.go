package align_test

import (
	"archive/zip"
	"bytes"
	"crypto/md5"
	"encoding/hex"
	"fmt"
	"io/fs"
	"math"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/feature/align"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/koreader"
	"github.com/alcove-library/alcove/internal/format/mfcc"
	"github.com/alcove-library/alcove/internal/format/narration/narrationtest"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/espeak"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

const (
	bookPath, audioPath = "Books/Tale.epub", "Audiobooks/Ada Marsh/Tale/Tale.m4b"
	// The narrator skips the second of three chapters, each a heading and this many sentences.
	each = 5
)

type body = apptest.Body

var (
	chapters = narrationtest.Chapters(1, 3, each)
	tags     = format.Facts{Title: "Tale", Album: "Tale", Language: "en", Credits: apptest.By(format.Author, "Ada Marsh")}

	recorded  sync.Once
	audiobook []byte
	// starts has the true times of the first chapter's sentences, and of the last's.
	starts [2][]float64
)

type shelf struct {
	*apptest.Alcove
	t               *testing.T
	book, audiobook db.ID
}

func newShelf(t *testing.T, text []synth.Chapter) shelf {
	testenv.Tool(t, "ffmpeg")
	testenv.Tool(t, "espeak-ng")
	recorded.Do(func() {
		sound, facts := synth.PCM{SampleRate: espeak.Rate / 2}, tags
		narrator := narrationtest.Narrator{Record: func(more []int16) error {
			sound.Samples = append(sound.Samples, mfcc.Halve(more)...)
			return nil
		}}
		for i := range starts {
			var err error
			starts[i], err = narrator.Read(t.Context(), narrationtest.Sentences(chapters[2*i]))
			apptest.Must(t, err)
			facts.Chapters = append(facts.Chapters, format.Chapter{Title: chapters[2*i].Title, StartSeconds: starts[i][0]})
		}
		audiobook = synth.MP4(facts, nil, synth.Movie{Sound: sound})
	})
	a := apptest.New(t)
	a.Write(bookPath, synth.EPUB(tags, nil, text))
	a.Write(audioPath, audiobook)
	a.Scan()
	return shelf{a, t, a.Find("book", "Tale").ID, a.Find("audiobook", "Tale").ID}
}

func (s shelf) alignment() align.Alignment {
	s.t.Helper()
	all := apptest.Items[align.Alignment](s.Client, fmt.Sprintf("works/%s/alignments", s.book))
	if len(all) != 1 {
		s.t.Fatalf("the book has these alignments: %+v", all)
	}
	return all[0]
}

func (s shelf) standing() string {
	a := s.alignment()
	return strings.Join(strings.Fields(fmt.Sprintln(a.Status, a.Method, a.Mismatch, a.Error)), " ")
}

func (s shelf) work(want string) {
	s.t.Helper()
	apptest.Must(s.t, s.Aligner.Work(s.t.Context()))
	apptest.Equal(s.t, "the alignment", s.standing(), want)
}

func (s shelf) place(work db.ID) progress.Progress {
	return apptest.Get[progress.Progress](s.Client, fmt.Sprintf("works/%s/progress", work))
}

func (s shelf) save(work db.ID, report body) {
	apptest.Later()
	s.Report(work, report)
}

func (s shelf) expectListeningAt(second float64) {
	s.t.Helper()
	if at := s.place(s.audiobook).PositionSeconds; at == nil || math.Abs(*at-second) > 0.5 {
		s.t.Errorf("the audiobook's place is %+v, want second %.1f", s.place(s.audiobook), second)
	}
}

// inSentence returns the CFI of a place a few letters into a sentence. Both are counted from 1.
func inSentence(chapter, sentence int) string {
	return fmt.Sprintf("epubcfi(/6/%d!/4/%d/1:3)", 2*chapter, 2*sentence+2)
}

func TestAPlaceIsCarriedAcross(t *testing.T) {
	s := newShelf(t, chapters)
	apptest.Equal(t, "after the scan", s.standing(), "pending")
	s.save(s.book, body{"cfi": inSentence(1, 2), "percent": 10})
	s.work("completed speech")
	handover := fmt.Sprintf("alignments/%s/handover", s.alignment().ID)
	inStep := func() bool {
		return apptest.Ask[align.Handover](s.Client, http.StatusOK, http.MethodPost, handover, nil).InStep
	}

	apptest.Equal(t, "a place from before the map is in step", inStep(), true)
	s.expectListeningAt(starts[0][2])
	s.save(s.book, body{"cfi": inSentence(3, 4), "percent": 80})
	s.expectListeningAt(starts[1][4])

	s.save(s.book, body{"cfi": inSentence(2, 2), "percent": 45})
	apptest.Equal(t, "the skipped chapter is in step", inStep(), false)
	s.expectListeningAt(starts[1][4])

	s.save(s.audiobook, body{"position_seconds": starts[1][2] + 0.5})
	heard := s.place(s.book)
	apptest.Equal(t, "the book's place", strings.Split(*heard.CFI, ":")[0], "epubcfi(/6/6!/4/6,/1")
	apptest.Equal(t, "it is in step", inStep(), true)
	s.expectListeningAt(starts[1][2] + 0.5)
	earlier := apptest.Items[progress.Progress](s.Client, fmt.Sprintf("works/%s/progress/history", s.book))
	apptest.Equal(t, "the place that was left", *earlier[0].CFI, inSentence(2, 2))

	s.save(s.audiobook, body{"position_seconds": 2, "age_seconds": 3600})
	apptest.Equal(t, "the book's place after a stale report", s.place(s.book).CFI, heard.CFI)

	t.Run("from KOReader and back", func(t *testing.T) {
		apptest.Must(t, s.Documents.Digest(t.Context()))
		document, err := koreader.ContentDigest(bytes.NewReader(synth.EPUB(tags, nil, chapters)))
		apptest.Must(t, err)
		signIn, ereader := s.ConnectApp(s.Profile), s.Stranger()
		key := md5.Sum([]byte(signIn.Password))
		ereader.Header.Set("X-Auth-User", signIn.User)
		ereader.Header.Set("X-Auth-Key", hex.EncodeToString(key[:]))
		apptest.Later()
		ereader.Expect(http.StatusOK, http.MethodPut, "/kosync/syncs/progress", body{
			"document": document, "progress": "/body/DocFragment[1]/body/p[3]/text().0", "percentage": 0.2, "device": "Kobo", "device_id": "1",
		})
		s.expectListeningAt(starts[0][3])
		s.save(s.audiobook, body{"position_seconds": starts[1][1] + 0.5})
		if pulled := ereader.Expect(http.StatusOK, http.MethodGet, "/kosync/syncs/progress/"+document, nil); !strings.Contains(pulled, "DocFragment[3]/body/p[1]/") {
			t.Errorf("KOReader is told %s", pulled)
		}
	})

	s.save(s.audiobook, body{"finished": true})
	apptest.Equal(t, "the book is finished", s.place(s.book).Finished, true)
	s.save(s.book, body{"finished": false})
	apptest.Equal(t, "the audiobook's place", s.place(s.audiobook), progress.Progress{})

	t.Run("only for who sees both", func(t *testing.T) {
		kit := s.Member("Kit")
		s.Exec(`INSERT INTO profile_library_hidden SELECT ?, library_id, ready_at FROM works WHERE id = ?`, kit.Profile, s.audiobook)
		kit.Report(s.book, body{"cfi": inSentence(1, 2), "percent": 10})
		apptest.Equal(t, "their places", len(s.Strings(`SELECT hex(work_id) FROM user_states WHERE profile_id = ?`, kit.Profile)), 1)
		apptest.Equal(t, "what they see", len(apptest.Items[align.Alignment](kit, fmt.Sprintf("works/%s/alignments", s.book))), 0)
		kit.Expect(http.StatusNotFound, http.MethodPost, "/api/v1/"+handover, nil)
		kit.Expect(http.StatusNotFound, http.MethodGet, fmt.Sprintf("/api/v1/alignments/%s/sentences", s.alignment().ID), nil)
		kit.Expect(http.StatusNotFound, http.MethodGet, fmt.Sprintf("/stream/alignments/%s/download", s.alignment().ID), nil)
	})

	t.Run("the sentences are listed from a time or a place", func(t *testing.T) {
		list := func(query string) []align.TimedSentence {
			return apptest.Items[align.TimedSentence](s.Client, fmt.Sprintf("alignments/%s/sentences?%s", s.alignment().ID, query))
		}
		all := list("")
		unread := slices.DeleteFunc(slices.Clone(all), func(s align.TimedSentence) bool { return s.StartSeconds != nil })
		apptest.Equal(t, "those not read", unread, all[each+1:2*each+2])
		apptest.Equal(t, "from a time", list(fmt.Sprint("at=", starts[0][2]+0.5)), all[2:])
		apptest.Equal(t, "from a place", list("cfi="+url.QueryEscape(inSentence(1, 2))), all[2:])
		apptest.Equal(t, "from past the end", len(list("at=9999")), 0)
	})

	t.Run("the export, with its own sound as the audiobook, needs no aligning", func(t *testing.T) {
		epub := []byte(s.Expect(http.StatusOK, http.MethodGet, fmt.Sprintf("/stream/alignments/%s/download", s.alignment().ID), nil))
		files, err := zip.NewReader(bytes.NewReader(epub), int64(len(epub)))
		apptest.Must(t, err)
		mp3, err := fs.ReadFile(files, "EPUB/narration/part001.mp3")
		apptest.Must(t, err)
		s.Write(bookPath, epub)
		s.Delete(audioPath)
		s.Write(strings.TrimSuffix(audioPath, "m4b")+"mp3", mp3)
		s.Scan()
		s.audiobook = s.Find("audiobook", "Tale").ID
		t.Setenv("PATH", "")
		s.work("completed overlay")
		s.save(s.book, body{"cfi": inSentence(3, 4), "percent": 80})
		s.expectListeningAt(starts[1][4])
	})
}

func TestAMapFollowsItsFilesToolsAndLink(t *testing.T) {
	s := newShelf(t, []synth.Chapter{chapters[0], chapters[2]})
	path, onlyFFmpeg := os.Getenv("PATH"), t.TempDir()
	apptest.Must(t, os.Symlink(testenv.Tool(t, "ffmpeg"), filepath.Join(onlyFFmpeg, "ffmpeg")))

	apptest.Must(t, os.Rename(s.Path(audioPath), s.Path("away")))
	s.work("waiting")
	apptest.Must(t, os.Rename(s.Path("away"), s.Path(audioPath)))

	for _, programs := range []string{"", onlyFFmpeg} {
		t.Setenv("PATH", programs)
		s.work("completed rough")
		apptest.Equal(t, "it lacks tools", s.alignment().LacksTools, true)
	}
	s.save(s.book, body{"cfi": inSentence(2, 0), "percent": 50})
	s.expectListeningAt(starts[1][0])
	s.Expect(http.StatusConflict, http.MethodGet, fmt.Sprintf("/stream/alignments/%s/download", s.alignment().ID), nil)
	t.Setenv("PATH", path)
	s.work("completed speech")

	s.Expect(http.StatusNoContent, http.MethodPost, fmt.Sprintf("/api/v1/alignments/%s/restart", s.alignment().ID), nil)
	apptest.Equal(t, "while it is redone", s.standing(), "pending speech")

	another := tags
	s.Write(bookPath, synth.EPUB(another, nil, narrationtest.Chapters(2, 2, each)))
	s.Scan()
	apptest.Equal(t, "once the book has changed", s.standing(), "pending")
	s.work("refused different")
	s.save(s.book, body{"cfi": inSentence(1, 1), "percent": 100})
	s.expectListeningAt(starts[1][0])
	apptest.Equal(t, "the audiobook is finished", s.place(s.audiobook).Finished, false)

	another.Language = "de"
	s.Expect(http.StatusOK, http.MethodPatch, fmt.Sprintf("/api/v1/works/%s/fields", s.audiobook), body{"set": body{"language": []string{"en"}}})
	s.Write(bookPath, synth.EPUB(another, nil, narrationtest.Chapters(3, 2, each)))
	s.Scan()
	s.work("refused language")

	s.Expect(http.StatusNoContent, http.MethodPost, fmt.Sprintf("/api/v1/works/%s/links", s.book), body{"work_id": s.audiobook, "type": "none"})
	apptest.Equal(t, "once they are unlinked", len(s.Strings(`SELECT status FROM alignment_jobs`)), 0)
}

func TestAMapOutlivesNewTags(t *testing.T) {
	t.Parallel()
	s := newShelf(t, chapters)
	apptest.Must(t, s.Aligner.Work(t.Context()))
	const made = `SELECT concat_ws(' ', hex(id), status, revision, sources) FROM alignment_jobs WHERE status = 'completed'`
	before := s.Strings(made)
	for _, folder := range s.Strings(`SELECT path FROM library_folders`) {
		s.Manage(folder)
	}
	s.SwitchOnWriteBack()
	for _, year := range []string{"1999", "2001"} {
		s.Edit(s.book, "year", year)
		s.Edit(s.audiobook, "year", year)
		s.WriteNow()
	}
	s.Scan()
	apptest.Must(t, s.Aligner.Work(t.Context()))
	apptest.Equal(t, "retagged files and maps", []int{len(s.Strings(`SELECT fingerprint FROM retagged_files`)), len(before)}, []int{2, 1})
	apptest.Equal(t, "the map", s.Strings(made), before)
}
