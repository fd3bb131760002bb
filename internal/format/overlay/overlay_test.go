package overlay

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/format/prose"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func contentsOf(t *testing.T, epub []byte) ebook.Contents {
	t.Helper()
	book, err := ebook.ReadContents(bytes.NewReader(epub), int64(len(epub)))
	testenv.Must(t, err)
	return book
}

func TestTheW3CsOverlayIsRead(t *testing.T) {
	epub, err := os.ReadFile(testenv.Shared(t, "samples", "alignment", "epub-tests", "mol-timing-synchronization_multiple_audio.epub"))
	testenv.Must(t, err)
	clips, sounds, err := Read(contentsOf(t, epub))
	testenv.Must(t, err)
	testenv.Equal(t, "clips and sounds", []int{len(clips), len(sounds)}, []int{4, 2})
	testenv.Equal(t, "the second", []any{clips[1].CFI, clips[1].Begin, clips[1].End}, []any{"epubcfi(/6/4!/4/2/2/4,/1:0,/1:76)", 44.783, 50.45})
	testenv.Equal(t, "the last one's sound", clips[3].Sound, 1)
}

func TestClockValues(t *testing.T) {
	for clock, want := range map[string]float64{
		"1:02:03.5": 3723.5, "02:03": 123, "90": 90, "1.5h": 5400, "3min": 180, "90s": 90, "250ms": 0.25, "npt=4s": 4, "": 0, "-1s": 0, "NaN": 0, "1e99": 0,
	} {
		testenv.Equal(t, clock, seconds(clock), want)
	}
}

// olderBook returns an EPUB 2 of one page.
func olderBook(t *testing.T, body string) []byte {
	var out bytes.Buffer
	packed := zip.NewWriter(&out)
	for name, content := range map[string]string{
		"mimetype":               "application/epub+zip",
		"META-INF/container.xml": `<container><rootfiles><rootfile full-path="OPS/content.opf"/></rootfiles></container>`,
		"OPS/content.opf": `<?xml version="1.0"?><package xmlns="http://www.idpf.org/2007/opf" xmlns:opf="http://www.idpf.org/2007/opf" version="2.0">
			<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Old</dc:title><dc:creator opf:role="aut">Ada</dc:creator></metadata>
			<manifest><item id="a" href="text/one%20two.html" media-type="application/xhtml+xml"/>
			<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest><spine toc="ncx"><itemref idref="a"/></spine></package>`,
		"OPS/toc.ncx": `<ncx><navMap><navPoint><navLabel><text>Tom &amp; Ada</text></navLabel><content src="text/one%20two.html#top"/></navPoint></navMap></ncx>`,
		"OPS/text/one two.html": `<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "xhtml11.dtd">` +
			`<html xmlns="http://www.w3.org/1999/xhtml"><head><title>Old</title></head><body>` + body + `</body></html>`,
	} {
		w, err := packed.Create(name)
		testenv.Must(t, err)
		_, err = io.WriteString(w, content)
		testenv.Must(t, err)
	}
	testenv.Must(t, packed.Close())
	return out.Bytes()
}

// exported gives each sentence a second.
func exported(t *testing.T, epub []byte) ([]byte, []prose.Sentence, error) {
	book := contentsOf(t, epub)
	sentences, err := prose.Read(book)
	if err != nil {
		return nil, nil, err
	}
	var clips []Clip
	for i, sentence := range sentences {
		clips = append(clips, Clip{Sentence: sentence, Begin: float64(i), End: float64(i + 1)})
	}
	edition, err := Add(book, clips, []Sound{{IsMP3: true, WriteTo: func(w io.Writer) error {
		_, err := io.WriteString(w, "sound")
		return err
	}}}, time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC))
	if err != nil {
		return nil, nil, err
	}
	var out bytes.Buffer
	testenv.Must(t, edition.Write(&out))
	return out.Bytes(), sentences, nil
}

// wellFormed returns an EPUB's documents by name, and fails if one is not XML.
func wellFormed(t *testing.T, epub []byte) map[string]string {
	files, err := zip.NewReader(bytes.NewReader(epub), int64(len(epub)))
	testenv.Must(t, err)
	all := map[string]string{}
	for _, file := range files.File {
		content, err := fs.ReadFile(files, file.Name)
		testenv.Must(t, err)
		all[path.Base(file.Name)] = string(content)
		for decoder := xml.NewDecoder(bytes.NewReader(content)); err == nil; {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) {
			t.Fatalf("%s: %v\n%s", file.Name, err, content)
		}
	}
	return all
}

func TestAnOlderBookBecomesEPUB3WithOverlays(t *testing.T) {
	for name, body := range map[string]string{
		"XHTML":    `<p><i>Tom</i> &amp;&nbsp;Ada <b>ran</b>. <em>Far. Very</em> far.<br/></p>`,
		"tag soup": `<p><i>Tom</i> &&nbsp;Ada <b>ran</b>. <em>Far. Very</em> far.<br>`,
	} {
		t.Run(name, func(t *testing.T) {
			epub, sentences, err := exported(t, olderBook(t, body))
			testenv.Must(t, err)
			testenv.Equal(t, "the first bytes", string(epub[30:58]), "mimetypeapplication/epub+zip")
			files := wellFormed(t, epub)
			for file, wanted := range map[string][]string{
				"content.opf": {
					`version="3.0"`, `<dc:creator>Ada`, `media-overlay="alcove-overlay-0"`, `properties="nav"`,
					`"media:duration">3.000s`, `"dcterms:modified">2020-01-02T03:04:05Z`,
				},
				"one two.html": {"<span id=\"alcove-0\"><i>Tom</i> &amp;\u00a0Ada <b>ran</b>.</span>"},
				"nav.xhtml":    {`<a href="../text/one%20two.html#top">Tom &amp; Ada</a>`},
				"part001.mp3":  {"sound"},
			} {
				for _, text := range wanted {
					if !strings.Contains(files[file], text) {
						t.Errorf("%s lacks %s:\n%s", file, text, files[file])
					}
				}
			}
			clips, _, err := Read(contentsOf(t, epub))
			testenv.Must(t, err)
			var got [][4]float64
			for _, clip := range clips {
				got = append(got, [4]float64{float64(clip.From), float64(clip.To), clip.Begin, clip.End})
			}
			// The last sentence begins inside an element, and so is in two pieces.
			testenv.Equal(t, "sentences", len(sentences), 3)
			testenv.Equal(t, "clips", got, [][4]float64{{0, 11, 0, 1}, {11, 15, 1, 2}, {15, 19, 2, 2.5}, {19, 23, 2.5, 3}})
		})
	}
}

func FuzzExport(f *testing.F) {
	f.Add(`<p><i>One. <b>Two</b></i> three<img src="a"/>. <![CDATA[Four <5]]></p><svg><text>No</text></svg>`)
	f.Fuzz(func(t *testing.T, body string) {
		if epub, _, err := exported(t, olderBook(t, "<p>First.</p>"+body)); err == nil {
			wellFormed(t, epub)
		}
	})
}
