// Package demo writes an invented library of ordinary media files, so that
// Alcove can be tried without a collection of one's own.
//
// The titles are listed in catalogue; scene and jacket draw their artwork, and
// tune plays their music. This package turns them into tagged files.
package demo

import (
	"bytes"
	"context"
	"fmt"
	"hash/fnv"
	"image"
	"image/jpeg"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/alcove-library/alcove/internal/feature/demo/catalogue"
	"github.com/alcove-library/alcove/internal/feature/demo/jacket"
	"github.com/alcove-library/alcove/internal/format"
)

const readme = `This is Alcove's demo library, and all of it is invented: the titles, the
people, the publishers, the words, the pictures and the music. Any likeness to
a real work or person is chance.

The files are ordinary ones, and Alcove scans them as it would yours. They are
short. Films and episodes are moving illustrations. "` + catalogue.Story + `" is
here as a book, an audiobook, a comic and a film, which a lore file in Books
makes a Universe. Its audiobook is read by espeak-ng, or hummed where that is
not installed; the others hold music in place of a voice. The other books share
the chapters of one tale. The photos are drawings, tagged with real places.
The documents are from firms that do not exist.

You may delete this folder at any time.
`

// file is one file of the library. Its content is made only if it is needed.
type file struct {
	// path is relative to the library, with forward slashes.
	path    string
	content func() ([]byte, error)
}

// Write fills dir, creating it if need be, with folders named Movies, TV, Music,
// Audiobooks, Books, Comics, Photos and Documents. Each file appears whole or not at all, and one
// that is already there is left alone, so a second call only finishes the first.
func Write(ctx context.Context, dir string) error {
	group, groupContext := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, f := range library(groupContext) {
		group.Go(func() error {
			if err := groupContext.Err(); err != nil {
				return err
			}
			return f.write(dir)
		})
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("write the demo library: %w", err)
	}
	return nil
}

func library(ctx context.Context) []file {
	files := []file{textFile("README.txt", readme), textFile("Books/Sorrel Point.lore.json", catalogue.Lore)}
	for _, comic := range catalogue.Comics() {
		files = append(files, comicFiles(comic)...)
	}
	for _, film := range catalogue.Films() {
		files = append(files, filmFiles(film)...)
	}
	for _, show := range catalogue.Shows() {
		files = append(files, showFiles(show)...)
	}
	for _, book := range catalogue.Books() {
		files = append(files, bookFile(book))
	}
	for _, audiobook := range catalogue.Audiobooks() {
		files = append(files, audiobookFiles(ctx, audiobook)...)
	}
	for _, album := range catalogue.Albums() {
		files = append(files, albumFiles(album)...)
	}
	for _, outing := range outings() {
		files = append(files, outing.files()...)
	}
	return append(files, paperwork()...)
}

func (f file) write(dir string) error {
	path := filepath.Join(dir, filepath.FromSlash(f.path))
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	content, err := f.content()
	if err != nil {
		return err
	}
	partial := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".part")
	if err := os.WriteFile(partial, content, 0o644); err != nil {
		os.Remove(partial)
		return err
	}
	return os.Rename(partial, path)
}

func textFile(path, text string) file {
	return file{path, func() ([]byte, error) { return []byte(text), nil }}
}

func pictureFile(path string, draw func() image.Image) file {
	return file{path, func() ([]byte, error) { return encodeJPEG(draw()) }}
}

func encodeJPEG(picture image.Image) ([]byte, error) {
	var encoded bytes.Buffer
	err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 92})
	return encoded.Bytes(), err
}

// fileName drops the characters that some file system forbids.
func fileName(title string) string {
	return strings.Map(func(char rune) rune {
		if strings.ContainsRune(`<>:"/\|?*`, char) {
			return -1
		}
		return char
	}, title)
}

func nameAndYear(work catalogue.Work) string {
	return fmt.Sprintf("%s (%d)", fileName(work.Title), work.Year)
}

// seedOf gives each title its own landscape and tune, whatever else is in the catalogue.
func seedOf(title string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(title))
	return hash.Sum64()
}

func jacketOf(work catalogue.Work, note string) jacket.Jacket {
	return jacket.Jacket{Art: work.Art, Seed: seedOf(work.Title), Title: work.Title, Creator: work.Creator, Note: note}
}

func hasArt(work catalogue.Work) bool { return work.Art.Setting != nil }

func factsOf(work catalogue.Work) format.Facts {
	return format.Facts{Title: work.Title, Year: work.Year, Genres: work.Genres, Description: work.Description, ContentRating: work.Rating}
}

func credits(role format.Role, names ...string) []format.Credit {
	var list []format.Credit
	for _, name := range names {
		list = append(list, format.Credit{Role: role, Name: name})
	}
	return list
}

// evenChapters spaces titles evenly through a recording.
func evenChapters(titles []string, seconds float64) []format.Chapter {
	chapters := make([]format.Chapter, len(titles))
	for i, title := range titles {
		chapters[i] = format.Chapter{Title: title, StartSeconds: seconds * float64(i) / float64(len(titles))}
	}
	return chapters
}
