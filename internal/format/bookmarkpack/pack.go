// Package bookmarkpack reads and writes bookmark packs, and fits one to another
// cut of its title. The format is described in docs/bookmarks.md.
package bookmarkpack

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/format/charset"
)

const (
	formatName    = "bookmark-pack"
	formatVersion = 1
	manifestName  = "manifest.json"
	contentsName  = "pack/bookmarks.json"

	maxEntryBytes = 16 << 20
	maxSeconds    = 10_000_000
)

// The limits on a pack, and on each of its bookmarks in characters.
const (
	MaxBookmarks   = 2000
	MaxNote        = 200
	MaxDescription = 4000
)

// Pack is bookmarks for one cut of one title.
type Pack struct {
	Name   string `json:"-"`
	Author string `json:"-"`
	Title  Title  `json:"title"`
	// RunningSeconds is zero if it is not known.
	RunningSeconds float64    `json:"running_time_seconds,omitempty"`
	Edition        string     `json:"edition,omitempty"`
	Bookmarks      []Bookmark `json:"bookmarks"`
}

// Title says what a pack is for.
type Title struct {
	Name string `json:"name"`
	Year int    `json:"year,omitempty"`
	// IDs goes by the catalogue's name, such as "imdb".
	IDs map[string]string `json:"ids,omitempty"`
}

// Bookmark is a moment or, with an End, a scene. Times count from the title's start.
type Bookmark struct {
	Seconds      float64  `json:"time_seconds"`
	End          *float64 `json:"end_seconds,omitempty"`
	Chapter      string   `json:"chapter_name,omitempty"`
	ChapterStart float64  `json:"chapter_start_seconds,omitempty"`
	Note         string   `json:"note,omitempty"`
	Description  string   `json:"description,omitempty"`
}

type manifest struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Name    string `json:"name"`
	Author  string `json:"author,omitempty"`
}

// Encode returns the pack as a file.
func (p Pack) Encode() ([]byte, error) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	add := func(name string, value any) error {
		entry, err := archive.Create(name)
		if err != nil {
			return err
		}
		encoder := json.NewEncoder(entry)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
	err := errors.Join(add(manifestName, manifest{formatName, formatVersion, p.Name, p.Author}), add(contentsName, p), archive.Close())
	return file.Bytes(), err
}

// Fingerprint is the same for packs of the same bookmarks, whatever they are called.
func (p Pack) Fingerprint() string {
	contents, _ := json.Marshal(p) // text and finite numbers
	return fmt.Sprintf("%x", sha256.Sum256(contents))
}

// Read returns a whole, valid pack, or an error that says what is wrong with it.
func Read(file []byte) (p Pack, err error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return Pack{}, errors.New("it is not a zip file, or has been cut short")
	}
	var m manifest
	switch err := readEntry(archive, manifestName, &m); {
	case err != nil:
		return Pack{}, err
	case m.Format != formatName || m.Version < 1:
		return Pack{}, errors.New("its manifest does not say that it is a bookmark pack")
	case m.Version > formatVersion:
		return Pack{}, fmt.Errorf("it is of version %d, which needs a newer Alcove", m.Version)
	}
	if err := readEntry(archive, contentsName, &p); err != nil {
		return Pack{}, err
	}
	p.Name, p.Author = strings.TrimSpace(m.Name), strings.TrimSpace(m.Author)
	if err := p.check(); err != nil {
		return Pack{}, err
	}
	return p, nil
}

func readEntry(archive *zip.Reader, name string, value any) error {
	entry, err := archive.Open(name)
	if err != nil {
		return fmt.Errorf("it has no readable %s", name)
	}
	defer entry.Close()
	text, err := io.ReadAll(io.LimitReader(entry, maxEntryBytes+1))
	if len(text) > maxEntryBytes {
		return fmt.Errorf("its %s is over the limit of %d MB", name, maxEntryBytes>>20)
	}
	// Counting braces first keeps a flood of empty objects from being built in memory.
	if bytes.Count(text, []byte("{")) > 50*MaxBookmarks {
		return errTooMany
	}
	if err == nil {
		err = json.Unmarshal([]byte(charset.Decode(text)), value)
	}
	if err != nil {
		return fmt.Errorf("its %s is damaged (%w)", name, err)
	}
	return nil
}

var errTooMany = fmt.Errorf("it has more than the limit of %d bookmarks", MaxBookmarks)

func (p Pack) check() error {
	longest := func(texts ...string) (characters int) {
		for _, text := range texts {
			characters = max(characters, utf8.RuneCountInString(text))
		}
		return characters
	}
	switch {
	case p.Name == "":
		return errors.New("it has no name")
	case longest(p.Name, p.Author, p.Edition) > MaxNote:
		return fmt.Errorf("its name, author or edition is longer than %d characters", MaxNote)
	case len(p.Bookmarks) == 0:
		return errors.New("it holds no bookmarks")
	case len(p.Bookmarks) > MaxBookmarks:
		return errTooMany
	case p.RunningSeconds < 0 || p.RunningSeconds > maxSeconds:
		return errors.New("its running time is impossible")
	}
	end := cmp.Or(p.RunningSeconds, maxSeconds) + sameCutSeconds
	for i, b := range p.Bookmarks {
		var fault string
		switch {
		case b.Seconds < 0 || b.Seconds > end || (b.End != nil && *b.End > end):
			fault = "lies outside the running time"
		case b.End != nil && *b.End <= b.Seconds:
			fault = "does not end after it starts"
		case b.ChapterStart < 0 || b.ChapterStart > b.Seconds:
			fault = "comes before its own chapter"
		case longest(b.Note) > MaxNote:
			fault = fmt.Sprintf("has a note of more than %d characters", MaxNote)
		case longest(b.Description, b.Chapter) > MaxDescription:
			fault = fmt.Sprintf("has a description or chapter name of more than %d characters", MaxDescription)
		default:
			continue
		}
		return fmt.Errorf("its bookmark %d %s", i+1, fault)
	}
	return nil
}
