package demo

import (
	"bytes"
	"context"
	"errors"
	"image/jpeg"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/feature/demo/catalogue"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/audio"
	"github.com/alcove-library/alcove/internal/format/comic"
	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/format/lore"
	"github.com/alcove-library/alcove/internal/format/sidecar"
	"github.com/alcove-library/alcove/internal/format/subtitle"
	"github.com/alcove-library/alcove/internal/format/video"
)

func TestEveryFileOfTheLibraryCanBeRead(t *testing.T) {
	dir := t.TempDir()
	const mine = "Not the demo's to replace."
	if err := os.WriteFile(filepath.Join(dir, "README.txt"), []byte(mine), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Write(t.Context(), dir); err != nil {
		t.Fatal(err)
	}

	readers := map[string]func(io.ReaderAt, int64) (format.Facts, error){
		".mp4": video.Read, ".flac": audio.Read, ".m4b": audio.Read, ".epub": ebook.Read, ".cbz": comic.Read,
	}
	counts, storyFolders, size := map[string]int{}, map[string]bool{}, 0
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		extension := path.Ext(name)
		counts[extension]++
		size += len(data)
		var facts format.Facts
		switch extension {
		case ".txt":
			if string(data) != mine {
				t.Errorf("%s was replaced", name)
			}
		case ".jpg":
			_, err = jpeg.DecodeConfig(bytes.NewReader(data))
		case ".pdf", ".docx", ".xlsx":
			if !strings.HasPrefix(name, "Documents/") || !bytes.HasPrefix(data, []byte("%PDF-")) && !bytes.HasPrefix(data, []byte("PK")) {
				t.Errorf("%s is not a document", name)
			}
		case ".json":
			_, err = lore.Read(data)
		case ".nfo":
			_, err = sidecar.NFO(data)
		case ".srt", ".lrc":
			var track subtitle.Track
			if track, err = subtitle.Read(data); len(track.Cues) < 2 {
				t.Errorf("%s has %d timed lines", name, len(track.Cues))
			}
		default:
			facts, err = readers[extension](bytes.NewReader(data), int64(len(data)))
			if facts.Title == "" || facts.Year == 0 || len(facts.Credits) == 0 || len(facts.Genres) == 0 || facts.Description == "" {
				t.Errorf("%s lacks tags: %+v", name, facts)
			}
			if facts.HasVideo() && (facts.DurationSeconds < 20 || facts.DurationSeconds > 60) {
				t.Errorf("%s lasts %v s", name, facts.DurationSeconds)
			}
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if facts.Title == catalogue.Story || facts.Album == catalogue.Story || facts.Series == catalogue.Story {
			folder, _, _ := strings.Cut(name, "/")
			storyFolders[folder] = true
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]int{".mp4": 32, ".flac": 54, ".m4b": 16, ".epub": 16, ".cbz": 12, ".jpg": 74, ".json": 1, ".nfo": 16, ".srt": 12, ".lrc": 12, ".txt": 1, ".pdf": 4, ".docx": 1, ".xlsx": 1}
	if !maps.Equal(counts, want) {
		t.Errorf("wrote %v, want %v", counts, want)
	}
	if len(storyFolders) != 4 {
		t.Errorf("the story is in %v, want four forms", storyFolders)
	}
	if size > 135e6 {
		t.Errorf("the library takes %d bytes, more than 135 MB", size)
	}
}

func TestFilesComeOutTheSameEachTime(t *testing.T) {
	t.Setenv("PATH", "") // some releases of espeak-ng never say a thing the same way twice
	seen := map[string]bool{}
	for _, f := range library(t.Context()) {
		if extension := path.Ext(f.path); !seen[extension] {
			seen[extension] = true
			first, firstErr := f.content()
			second, secondErr := f.content()
			if err := errors.Join(firstErr, secondErr); err != nil || !bytes.Equal(first, second) {
				t.Errorf("%s differs between runs (error: %v)", f.path, err)
			}
		}
	}
}

func TestWriteStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := t.TempDir()
	err := Write(ctx, dir)
	if entries, _ := os.ReadDir(dir); !errors.Is(err, context.Canceled) || len(entries) > 0 {
		t.Errorf("got %v, and %d entries", err, len(entries))
	}
}

func TestWriteNamesAFolderItCannotMake(t *testing.T) {
	blocked := filepath.Join(t.TempDir(), "a file")
	if err := os.WriteFile(blocked, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Write(t.Context(), blocked); err == nil || !strings.Contains(err.Error(), blocked) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkWrite(b *testing.B) {
	for b.Loop() {
		if err := Write(b.Context(), b.TempDir()); err != nil {
			b.Fatal(err)
		}
	}
}
