//go:build unix

package main

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format/synth"
)

// benchDocuments times search at two sizes of library, and recognition beside bare Tesseract.
func benchDocuments(alcove, scratch string, count int) error {
	if err := benchRecognition(alcove, scratch); err != nil {
		return err
	}
	var servers [2]*server
	for _, size := range []int{count, count / 10} {
		log.Printf("Writing and reading %d invented documents…", size)
		folder, data := filepath.Join(scratch, fmt.Sprint("documents-", size)), filepath.Join(scratch, fmt.Sprint("document-data-", size))
		if err := writeDocumentLibrary(folder, size); err != nil {
			return err
		}
		took, err := scan(alcove, data, folder, "documents")
		if err != nil {
			return err
		}
		fmt.Printf("%d documents read and indexed in %.1f s, %d MB at most\n", size, took.wall.Seconds(), took.peakMB)
	}
	for i, size := range []int{count, count / 10} {
		s, err := serve(alcove, filepath.Join(scratch, fmt.Sprint("document-data-", size)))
		if err != nil {
			return err
		}
		defer s.stop()
		servers[i] = s
	}
	for _, search := range []struct{ what, text, sort string }{
		{"a word in 20", "zeppelin", "added"}, {"a word in 1%", "boathouse", "added"}, {"the same, by date", "boathouse", "document_date"},
		{"a word in all", "invoice", "added"}, {"its start", "inv", "added"},
		{"a phrase in all", `"amount due"`, "added"}, {"common and rare", "invoice zeppelin", "added"},
	} {
		if err := compareSearches(servers, search.what, search.text, search.sort); err != nil {
			return err
		}
	}
	return nil
}

// compareSearches asks each server in turn for what the screen asks: a page with its snippets, and the facets. Both are making thumbnails meanwhile.
func compareSearches(servers [2]*server, what, text, sort string) error {
	const tries = 15
	least := [2]time.Duration{time.Hour, time.Hour}
	for range tries {
		for i, s := range servers {
			var page, facets struct{ Items []struct{} }
			began := time.Now()
			query := "q=" + url.QueryEscape(text)
			if err := errors.Join(s.getJSON("view/documents?limit=50&sort="+sort+"&"+query, &page), s.getJSON("view/document-facets?"+query, &facets)); err != nil {
				return err
			} else if len(page.Items) == 0 {
				return fmt.Errorf("a search for %s found nothing", text)
			}
			least[i] = min(least[i], time.Since(began))
		}
	}
	fmt.Printf("%-17s %7.2f ms  %5.2f times that of a tenth as many\n", what, 1000*least[0].Seconds(), float64(least[0])/float64(least[1]))
	return nil
}

// writeDocumentLibrary writes letters of 120 made-up words, some as common as "the" and most rare.
func writeDocumentLibrary(dir string, count int) error {
	random := rand.New(rand.NewPCG(3, 3))
	frequency := rand.NewZipf(random, 1.1, 2, 200_000)
	syllables := strings.Fields("ba ce di fo gu ha ki lo mu na pe ri so tu va we xi yo zu an")
	for i := range count {
		var text strings.Builder
		fmt.Fprintf(&text, "Invoice %d\n", 100_000+i)
		for n := range 120 {
			for word := frequency.Uint64() + 1; word > 0; word /= uint64(len(syllables)) {
				text.WriteString(syllables[word%uint64(len(syllables))])
			}
			text.WriteString([]string{" ", " ", " ", " ", " ", " ", " ", ".\n"}[n%8])
		}
		if i%100 == 0 { // the worst case: the larger library just reaches the bound on matches
			text.WriteString("boathouse ")
		}
		if i%max(count/20, 1) == 0 {
			text.WriteString("zeppelin ")
		}
		fmt.Fprintf(&text, "Amount due: %d.00\n", random.IntN(900))
		folder := filepath.Join(dir, fmt.Sprint(i/500))
		if err := errors.Join(os.MkdirAll(folder, 0o755), os.WriteFile(filepath.Join(folder, fmt.Sprintf("Letter %06d.txt", i)), []byte(text.String()), 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// benchRecognition gives a server a scanned PDF, and Tesseract the same pixels as one TIFF, which spares it drawing the pages and starting for each.
func benchRecognition(alcove, scratch string) error {
	const pages = 12
	random := rand.New(rand.NewPCG(4, 4))
	words := strings.Fields(`the tenant shall keep every window and chimney of this cottage in good repair throughout winter, and will pay
		water rates on 14 March without further notice. Insurance covers storm damage to any boat, garden wall or roof`)
	var scanned synth.Document
	for range pages {
		text := make([]string, 400)
		for i := range text {
			text[i] = words[random.IntN(len(words))]
		}
		scanned.Pages = append(scanned.Pages, synth.Page{Text: strings.Join(text, " "), Scanned: true, DPI: 300})
	}
	folder, data, picture := filepath.Join(scratch, "scans"), filepath.Join(scratch, "scan-data"), filepath.Join(scratch, "scan.tiff")
	if err := errors.Join(os.Mkdir(folder, 0o755), os.WriteFile(filepath.Join(folder, "scan.pdf"), scanned.PDF(), 0o644), os.WriteFile(picture, scanned.TIFF(), 0o644)); err != nil {
		return err
	}
	log.Printf("Recognising %d invented pages…", pages)
	bare := exec.Command("tesseract", picture, "stdout", "--dpi", "300", "-l", "eng")
	bare.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1") // its threads slow it on few cores
	peer, err := measure(bare)
	if err != nil {
		return err
	}
	if _, err := scan(alcove, data, folder, "documents"); err != nil {
		return err
	}
	s, err := serve(alcove, data)
	if err != nil {
		return err
	}
	began := time.Now()
	err = awaitRecognition(s, pages)
	ours := timing{wall: time.Since(began)}
	if s.stop(); err != nil {
		return err
	}
	fmt.Printf("%d pages at 300 dpi, %d cores\n", pages, runtime.NumCPU())
	compare("recognition", timings{ours}, "bare Tesseract", timings{peer})
	spent := func(c *exec.Cmd) timings {
		return timings{{wall: c.ProcessState.UserTime() + c.ProcessState.SystemTime()}}
	}
	compare("its CPU time", spent(s.process), "bare Tesseract", spent(bare))
	return nil
}

func awaitRecognition(s *server, pages int) error {
	for began := time.Now(); time.Since(began) < 10*time.Minute; time.Sleep(250 * time.Millisecond) {
		var page struct {
			Items []struct {
				OCRPages int `json:"ocr_pages"`
			}
		}
		if err := s.getJSON("view/documents", &page); err != nil || (len(page.Items) == 1 && page.Items[0].OCRPages == pages) {
			return err
		}
	}
	return errors.New("the pages were not recognised within ten minutes")
}
