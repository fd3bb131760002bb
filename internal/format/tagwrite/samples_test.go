package tagwrite_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/format/tagwrite"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func save(t *testing.T, folder, name string, contents []byte) string {
	testenv.Must(t, os.WriteFile(filepath.Join(folder, name), contents, 0o600))
	return filepath.Join(folder, name)
}

// streamHashes returns, for each file, the hashes of the packets of its streams, pictures
// included, and what ffmpeg says of it, as ffprobe would. One process reads them all.
func streamHashes(t *testing.T, files []string, inputOptions ...string) (hashes, reports []string) {
	arguments, folder := []string{"-hide_banner"}, t.TempDir()
	for _, file := range files {
		arguments = append(append(arguments, inputOptions...), "-i", file)
	}
	for i := range files {
		n := strconv.Itoa(i)
		arguments = append(arguments, "-map", n+":a?", "-map", n+":v?", "-c", "copy", "-f", "streamhash", filepath.Join(folder, n))
	}
	output, err := exec.CommandContext(t.Context(), testenv.Tool(t, "ffmpeg"), arguments...).CombinedOutput()
	if err != nil {
		t.Fatalf("ffmpeg: %v\n%s", err, output[max(len(output)-2000, 0):])
	}
	for i := range files {
		hash, err := os.ReadFile(filepath.Join(folder, strconv.Itoa(i)))
		if err != nil || !bytes.Contains(hash, []byte("SHA256=")) {
			t.Fatalf("no hash of %s: %v", files[i], err)
		}
		hashes = append(hashes, string(hash))
	}
	return hashes, regexp.MustCompile(`(?m)^(Input #\d+|Output #0|Stream mapping)`).Split(string(output), -1)[1 : len(files)+1]
}

// ffmpegLines keeps, of a report, the lines of tags and chapters that the edit is not about.
func ffmpegLines(report string) (lines []string) {
	edited := regexp.MustCompile(`(?i)^ {4,8}(title|artists?|genre|date|year|tyer|wikidata) *:|^\s*Metadata:|^ {2}Duration|^[^ ]|^ {20,}:`)
	for line := range strings.Lines(regexp.MustCompile(`#\d+:`).ReplaceAllString(report, "#")) {
		if !edited.MatchString(line) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
	}
	return lines
}

// TestSamples retags a copy of each whole audio file, EPUB and CBZ, and has other programs read it. Run it with -v for the counts.
func TestSamples(t *testing.T) {
	const title, person = "Marée haute 海", "Zoë Ash"
	folder, refused := t.TempDir(), map[string][]string{}
	var unwritten int
	var sound, books [2][]string
	for line := range bytes.Lines(readertest.Sample(t, "expected.jsonl")) {
		sample := struct {
			Path  string
			Whole bool
		}{Whole: true}
		testenv.Must(t, json.Unmarshal(line, &sample))
		edit, lists := tagwrite.Edit{tagwrite.Title: {title}, tagwrite.Year: {"1987"}, tagwrite.Genre: {"Shanty"}, wikidata: {"Q42"}}, &sound
		switch extension := mediafile.Extension(sample.Path); {
		case !sample.Whole:
			continue
		case extension == "epub" || extension == "cbz":
			edit[author], lists = []string{person}, &books
		case mediafile.FamilyByName(sample.Path) == mediafile.Audio:
			edit[artist] = []string{person}
		default:
			continue
		}
		written, planned, err := retag(readertest.Sample(t, sample.Path), edit)
		if errors.As(err, new(tagwrite.Refusal)) && !errors.Is(err, tagwrite.ErrUnfaithful) {
			if refused[err.Error()] = append(refused[err.Error()], path.Base(sample.Path)); !errors.Is(err, tagwrite.ErrOtherFormat) {
				unwritten++
			}
			continue
		} else if err != nil || len(planned.LeftOut) > 0 {
			t.Errorf("%s: %v, or a field was left out: %+v", sample.Path, err, planned)
			continue
		}
		lists[0] = append(lists[0], testenv.Shared(t, "samples", sample.Path))
		lists[1] = append(lists[1], save(t, folder, fmt.Sprint(len(lists[1]), path.Base(sample.Path)), written))
	}
	t.Logf("written: %d audio files and %d books and comics; refused: %q", len(sound[1]), len(books[1]), refused)
	if unwritten*20 > len(sound[1])+len(books[1]) {
		t.Errorf("%d files were refused though their formats are written", unwritten)
	}

	t.Run("ffmpeg", func(t *testing.T) {
		hashes, reports := streamHashes(t, slices.Concat(sound[0], sound[1]))
		for i, name := range sound[0] {
			after := i + len(sound[0])
			testenv.Equal(t, name, hashes[after], hashes[i])
			contains(t, reports[after], ": "+title+"\n", ": "+person+"\n", ": 1987", ": Shanty\n", ": Q42\n")
			kept := ffmpegLines(reports[after])
			for _, line := range ffmpegLines(reports[i]) {
				if !slices.Contains(kept, line) {
					t.Errorf("%s has lost %q", name, line)
				}
			}
		}
	})
	t.Run("archives", func(t *testing.T) {
		for i, name := range books[0] {
			before, after := unpacked(t, name), unpacked(t, books[1][i])
			var changed []string
			for entry, content := range after {
				if old, had := before[entry]; !had || old != content {
					changed = append(changed, entry)
				}
				delete(before, entry)
			}
			if len(before) > 0 || len(changed) != 1 || !strings.HasSuffix(changed[0], ".opf") && path.Base(changed[0]) != "ComicInfo.xml" {
				t.Fatalf("%s: %q changed, and %d entries are lost", name, changed, len(before))
			}
			// exiftool unpacks an archive only with an optional Perl module, and even then no ComicInfo.xml.
			text := strings.TrimLeft(after[changed[0]], "\ufeff \r\n")
			if !strings.HasPrefix(text, "<?xml") { // by which exiftool knows XML
				text = `<?xml version="1.0"?>` + text
			}
			books[1][i] = save(t, folder, fmt.Sprint(i, ".xml"), []byte(text))
		}
		output, err := exec.CommandContext(t.Context(), testenv.Tool(t, "exiftool"), append([]string{"-a", "-S"}, books[1]...)...).Output()
		testenv.Must(t, err)
		reports := strings.Split(string(output), "======== ")[1:]
		testenv.Equal(t, "reports", len(reports), len(books[1]))
		for _, report := range reports {
			contains(t, report, title, person, ": 1987\n", "Shanty", "Q42", "no Error")
		}
	})
}
