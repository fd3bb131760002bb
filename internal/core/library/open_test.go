//go:build unix

package library

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestReadsStayInsideTheirFolder(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	testenv.Must(t, os.MkdirAll("media/album", 0o755))
	testenv.Must(t, os.WriteFile("media/album/song", []byte("song"), 0o644))
	testenv.Must(t, os.WriteFile("diary", []byte("private"), 0o644))
	testenv.Must(t, syscall.Mkfifo("media/pipe", 0o644))
	diary := filepath.Join(dir, "diary")
	for name, target := range map[string]string{"near": "album/song", "up": "../diary", "absolute": diary, "parent": "..", "hop": "up"} {
		symlink(t, target, filepath.Join("media", name))
	}
	root, err := os.OpenRoot("media")
	testenv.Must(t, err)
	defer root.Close()

	const escapes, notAFile = "path escapes from parent", "not an ordinary file"
	for path, want := range map[string]string{
		"album/song": "song", "near": "song", "album/../near": "song",
		"../diary": escapes, diary: escapes, "up": escapes, "absolute": escapes, "parent/diary": escapes, "hop": escapes,
		"album": notAFile, "pipe": notAFile,
	} {
		file, _, err := OpenIn(root, path)
		if err != nil {
			testenv.Equal(t, path, problem.Cause(err).Error(), want)
			continue
		}
		contents, err := io.ReadAll(file)
		testenv.Must(t, err)
		testenv.Must(t, file.Close())
		testenv.Equal(t, path, string(contents), want)
	}
}
