package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestSizesAreGivenToThreeFigures(t *testing.T) {
	for bytes, words := range map[int64]string{0: "0 bytes", 999: "999 bytes", 1000: "1 kB", 999_600: "1 MB", 4_214_000_000: "4.21 GB", 2e15: "2000 TB"} {
		testenv.Equal(t, "in words", InWords(bytes), words)
	}
}

func TestASweepFollowsItsFolderButNoLinkInIt(t *testing.T) {
	drive, outside, link := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "cache")
	for _, path := range []string{filepath.Join(drive, "stale"), filepath.Join(drive, "fresh"), filepath.Join(outside, "stale")} {
		testenv.Must(t, os.WriteFile(path, []byte("12345"), 0o600))
	}
	sweep := func() int64 {
		freed, err := Sweep(t.Context(), link, func(_ string, file fs.FileInfo) (bool, error) { return file.Name() != "fresh", nil })
		testenv.Must(t, err)
		return freed
	}
	testenv.Equal(t, "freed with no folder", sweep(), 0)
	if os.Symlink(drive, link) != nil {
		t.Skip("links cannot be made here")
	}
	testenv.Must(t, os.Symlink(outside, filepath.Join(drive, "way out")))
	testenv.Equal(t, "freed", sweep(), 5)
	for _, path := range []string{filepath.Join(drive, "fresh"), filepath.Join(drive, "way out", "stale")} {
		_, err := os.Stat(path)
		testenv.Must(t, err)
	}
}
