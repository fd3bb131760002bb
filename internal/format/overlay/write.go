package overlay

import (
	"archive/zip"
	"cmp"
	"fmt"
	"hash/crc32"
	"html"
	"io"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/ebook"
)

const (
	activeClass = "-epub-media-overlay-active"
	// folder, beside the package document, holds what is added.
	folder = "narration"
)

// Sound is a file of the recording, as MP3 or as AAC in MP4.
type Sound struct {
	IsMP3   bool
	WriteTo func(io.Writer) error
}

// Edition is a book with overlays, all but its sound made and held in memory.
type Edition struct {
	files    *ebook.Files
	sounds   []Sound
	modified time.Time
	// first is the first section.
	first *archive.Entry
	// written replaces or adds entries, by name.
	written map[string][]byte
	// overlays has the id of the overlay of each section that has one, by its link.
	overlays map[string]string
	// properties has what the manifest must declare of each section, by its link.
	properties         map[string][]string
	manifest, metadata strings.Builder
	seconds            float64
}

// Add prepares an EPUB 3 of an EPUB that has no overlays. Clips are in reading order, and need only their sentence's Section, From and To.
// A sentence that is read across two files has a clip in each.
func Add(book ebook.Contents, clips []Clip, sounds []Sound, modified time.Time) (*Edition, error) {
	if book.Files == nil || Has(book) {
		return nil, format.ErrUnknownFormat
	}
	e := &Edition{
		files: book.Files, sounds: sounds, modified: modified,
		written: map[string][]byte{}, overlays: map[string]string{}, properties: map[string][]string{},
	}
	for index, section := range book.Sections {
		own := 0
		for own < len(clips) && clips[own].Section == index {
			own++
		}
		if err := e.addSection(index, section, clips[:own]); err != nil {
			return nil, err
		}
		clips = clips[own:]
	}
	if e.seconds == 0 {
		return nil, format.Damaged("none of the book's text is read")
	}
	for i, sound := range sounds {
		mediaType := "audio/mp4"
		if sound.IsMP3 {
			mediaType = "audio/mpeg"
		}
		e.list(fmt.Sprint("alcove-sound-", i), e.soundName(i), mediaType, "")
	}
	return e, e.rewritePackage()
}

func (e *Edition) soundName(i int) string {
	if e.sounds[i].IsMP3 {
		return fmt.Sprintf("part%03d.mp3", i+1)
	}
	return fmt.Sprintf("part%03d.m4a", i+1)
}

func (e *Edition) entryName(added string) string {
	return path.Join(path.Dir(e.files.Package.Name), folder, added)
}

// linkTo returns the link from an added file to one of the book's, escaped for XML.
func (e *Edition) linkTo(entry *archive.Entry) string {
	relative, _ := filepath.Rel("/"+e.entryName(""), "/"+entry.Name) // cannot fail of two paths from one root
	return html.EscapeString((&url.URL{Path: filepath.ToSlash(relative)}).String())
}

func (e *Edition) list(id, added, mediaType, attributes string) {
	fmt.Fprintf(&e.manifest, `<item id="%s" href="%s/%s" media-type="%s"%s/>`+"\n", id, folder, added, mediaType, attributes)
}

func (e *Edition) addSection(index int, section ebook.Section, clips []Clip) error {
	entry := e.files.Follow(e.files.Package, section.Link)
	if entry == nil || !strings.Contains(section.MediaType, "html") || e.written[entry.Name] != nil {
		return nil
	}
	e.first = cmp.Or(e.first, entry)
	text, err := section.Text()
	if err != nil {
		return err
	}
	page, err := parsePage(text)
	if err != nil && len(clips) == 0 {
		return nil // it is copied as it is
	} else if err != nil {
		return err
	}
	e.properties[section.Link] = page.properties
	var runs, own []run
	var pars strings.Builder
	link, total := e.linkTo(entry), 0.0
	for i, clip := range clips {
		if i == 0 || clip.From != clips[i-1].From {
			own = page.runs(clip.From, clip.To)
			runs = append(runs, own...)
		}
		at := clip.Begin
		for n, r := range own {
			end := at + (clip.End-clip.Begin)*float64(r.marks)/float64(clip.To-clip.From)
			fmt.Fprintf(&pars, `<par><text src="%s#%s"/><audio src="%s" clipBegin="%.3fs" clipEnd="%.3fs"/></par>`+"\n",
				link, spanID(len(runs)-len(own)+n), e.soundName(clip.Sound), at, end)
			total, at = total+end-at, end
		}
	}
	if e.written[entry.Name] = page.withSpans(runs); len(runs) == 0 {
		return nil
	}
	id, name := fmt.Sprint("alcove-overlay-", index), fmt.Sprintf("section%03d.smil", index+1)
	e.written[e.entryName(name)] = []byte(xmlHeader + `<smil xmlns="http://www.w3.org/ns/SMIL" xmlns:epub="http://www.idpf.org/2007/ops" version="3.0">` +
		"\n" + `<body epub:textref="` + link + `">` + "\n" + pars.String() + "</body>\n</smil>\n")
	e.list(id, name, "application/smil+xml", "")
	e.overlays[section.Link], e.seconds = id, e.seconds+total
	fmt.Fprintf(&e.metadata, `<meta property="media:duration" refines="#%s">%.3fs</meta>`+"\n", id, total)
	return nil
}

// Write writes the EPUB. The book's own file must still be open.
func (e *Edition) Write(out io.Writer) error {
	const mimetype = "application/epub+zip"
	packed := zip.NewWriter(out)
	add := func(name string, method uint16, write func(io.Writer) error) error {
		w, err := packed.CreateHeader(&zip.FileHeader{Name: name, Method: method, Modified: e.modified})
		if err != nil {
			return err
		}
		return write(w)
	}
	// Readers know an EPUB by these bytes at a fixed place, so the entry has no extra field and no descriptor.
	w, err := packed.CreateRaw(&zip.FileHeader{
		Name: "mimetype", ReaderVersion: 10, CRC32: crc32.ChecksumIEEE([]byte(mimetype)),
		CompressedSize64: uint64(len(mimetype)), UncompressedSize64: uint64(len(mimetype)),
	})
	if err == nil {
		_, err = io.WriteString(w, mimetype)
	}
	for _, entry := range e.files.Entries {
		if err == nil && entry.Name != "mimetype" && e.written[entry.Name] == nil && !entry.IsLitter() {
			err = add(entry.Name, zip.Deflate, func(w io.Writer) error { return copyEntry(w, entry) })
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.written)) {
		if err == nil {
			err = add(name, zip.Deflate, func(w io.Writer) error {
				_, err := w.Write(e.written[name])
				return err
			})
		}
	}
	for i, sound := range e.sounds {
		if err == nil {
			err = add(e.entryName(e.soundName(i)), zip.Store, sound.WriteTo)
		}
	}
	if err != nil {
		return err
	}
	return packed.Close()
}

func copyEntry(w io.Writer, entry *archive.Entry) error {
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(w, content)
	return err
}
