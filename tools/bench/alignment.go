//go:build unix

package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/narration/narrationtest"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/espeak"
)

const (
	longTitle, longAuthor = "An Invented Length", "Ada Marsh"
	// unread stands for the start of a sentence that is skipped.
	unread = -1
)

// longBook is an EPUB and one MP3 of it, kept between runs since making them takes longer than aligning them.
type longBook struct {
	dir      string
	chapters []synth.Chapter
}

func (b longBook) mp3() string {
	return filepath.Join(b.dir, "Audiobooks", longAuthor, longTitle, longTitle+".mp3")
}

func benchAlignment(alcove, scratch string, hours float64) error {
	const chaptersAnHour, sentencesEach = 3, 204
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	book := longBook{
		dir:      filepath.Join(cache, "alcove-bench", fmt.Sprintf("alignment-%gh", hours)),
		chapters: narrationtest.Chapters(1, max(int(hours*chaptersAnHour), 3)+1, sentencesEach),
	}
	starts, err := book.trueStarts()
	if err != nil {
		return err
	}

	log.Print("Running the two tools alone…")
	decoding, err := measure(exec.Command("ffmpeg", "-v", "error", "-nostdin", "-i", book.mp3(), "-f", "null", "-"))
	var speaking time.Duration
	for _, chapter := range book.chapters {
		command := exec.Command("espeak-ng", "-v", "en", "--stdin", "--stdout")
		command.Stdin = strings.NewReader(strings.Join(narrationtest.Sentences(chapter), "\n"))
		spoken, failure := measure(command)
		speaking, err = speaking+spoken.cpu, errors.Join(err, failure)
	}
	if err != nil {
		return err
	}

	log.Print("Aligning…")
	s, err := serve(alcove, filepath.Join(scratch, "aligning"), filepath.Join(book.dir, "Books"), filepath.Join(book.dir, "Audiobooks"))
	if err != nil {
		return err
	}
	seconds, found, err := alignedStarts(s)
	if s.stop(); err != nil {
		return err
	} else if len(found) != len(starts) {
		return fmt.Errorf("the map has %d sentences, and the book %d", len(found), len(starts))
	}
	var read, met, skipped, marked int
	for i, start := range starts {
		if start == unread {
			if skipped++; found[i].Start == nil {
				marked++
			}
		} else if read++; found[i].Sure && math.Abs(*found[i].Start-start) <= 1 {
			met++
		}
	}
	job := usageOf(s.process)
	fmt.Printf("%.1f hours of MP3, %d cores, %s/%s\n\n", seconds/3600, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	fmt.Printf("Within 1 s        %d of %d sentences, %.2f%%\n", met, read, 100*float64(met)/float64(read))
	fmt.Printf("Marked unread     %d of %d skipped\n", marked, skipped)
	fmt.Printf("Peak memory       %d MB in the largest process; ffmpeg alone takes %d MB\n", job.peakMB, decoding.peakMB)
	fmt.Printf("CPU               %.1f s   %.2f times ffmpeg and espeak-ng alone, at %.1f s and %.1f s\n\n",
		job.cpu.Seconds(), job.cpu.Seconds()/(decoding.cpu+speaking).Seconds(), decoding.cpu.Seconds(), speaking.Seconds())
	return nil
}

type alignedSentence struct {
	Start *float64 `json:"start_seconds"`
	Sure  bool
}

// alignedStarts waits for the server's one alignment, and returns the audiobook's length and the map.
func alignedStarts(s *server) (seconds float64, all []alignedSentence, err error) {
	var books, alignments struct {
		Items []struct {
			ID, Status, Method, Mismatch, Error string
			Audiobook                           struct {
				Seconds float64 `json:"duration_seconds"`
			}
		}
	}
	if err := s.getJSON("works?type=book", &books); err != nil || len(books.Items) != 1 {
		return 0, nil, errors.Join(errors.New("the book was not found"), err)
	}
	for {
		if err := s.getJSON("works/"+books.Items[0].ID+"/alignments", &alignments); err != nil || len(alignments.Items) != 1 {
			return 0, nil, errors.Join(errors.New("the book was not paired with its audiobook"), err)
		} else if status := alignments.Items[0].Status; status != "pending" && status != "running" {
			break
		}
		time.Sleep(time.Second)
	}
	done := alignments.Items[0]
	if done.Method != "speech" {
		return 0, nil, fmt.Errorf("the alignment ended as %+v", done)
	}
	for cursor := ""; ; {
		var page struct {
			Items []alignedSentence
			Next  string `json:"next_cursor"`
		}
		err := s.getJSON("alignments/"+done.ID+"/sentences?limit=500&cursor="+url.QueryEscape(cursor), &page)
		if all, cursor = append(all, page.Items...), page.Next; cursor == "" || err != nil {
			return done.Audiobook.Seconds, all, err
		}
	}
}

// trueStarts writes the book unless an earlier run has. They are saved last, so one that was cut short counts for nothing.
func (b longBook) trueStarts() (starts []float64, err error) {
	path := filepath.Join(b.dir, "starts.json")
	if saved, err := os.ReadFile(path); err == nil && json.Unmarshal(saved, &starts) == nil {
		return starts, nil
	}
	log.Printf("Recording an invented book in %s, which later runs will use again…", b.dir)
	facts := format.Facts{Title: longTitle, Language: "en", Credits: []format.Credit{{Role: format.Author, Name: longAuthor}}}
	err = errors.Join(os.MkdirAll(filepath.Dir(b.mp3()), 0o750), os.MkdirAll(filepath.Join(b.dir, "Books"), 0o750),
		os.WriteFile(filepath.Join(b.dir, "Books", longTitle+".epub"), synth.EPUB(facts, nil, b.chapters), 0o600))
	if err != nil {
		return nil, err
	}
	if starts, err = b.record(); err != nil {
		return nil, err
	}
	saved, err := json.Marshal(starts)
	return starts, errors.Join(err, os.WriteFile(path, saved, 0o600))
}

func (b longBook) record() (starts []float64, err error) {
	encoder := exec.Command("ffmpeg", "-v", "error", "-y", "-f", "s16le", "-ar", strconv.Itoa(espeak.Rate), "-i", "-",
		"-ar", "44100", "-b:a", "64k", "-compression_level", "9", "-metadata", "album="+longTitle, "-metadata", "artist="+longAuthor, b.mp3())
	encoder.Stderr = os.Stderr
	sound, err := encoder.StdinPipe()
	if err != nil {
		return nil, err
	} else if err := encoder.Start(); err != nil {
		return nil, err
	}
	narrator := narrationtest.Narrator{Record: func(samples []int16) error { return binary.Write(sound, binary.LittleEndian, samples) }}
	_, err = narrator.Read(context.Background(), narrationtest.Credits())
	for i, chapter := range b.chapters {
		sentences := narrationtest.Sentences(chapter)
		read := slices.Repeat([]float64{unread}, len(sentences))
		if i != len(b.chapters)/2 && err == nil {
			read, err = narrator.Read(context.Background(), sentences)
		}
		starts = append(starts, read...)
	}
	return starts, errors.Join(err, sound.Close(), encoder.Wait())
}
