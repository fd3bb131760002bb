package apptest

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// UseImportFolder makes a folder the Import folder.
func (a *Alcove) UseImportFolder(path string) {
	a.t.Helper()
	a.Expect(http.StatusNoContent, http.MethodPut, "/api/v1/import-folder", Body{"path": path})
}

// LetImportsSettle looks at the Import folder now, and as if it had then been quiet for a minute. That queues the job.
func (a *Alcove) LetImportsSettle() {
	a.t.Helper()
	Must(a.t, a.Importer.Look(a.t.Context(), time.Now()))
	Must(a.t, a.Importer.Look(a.t.Context(), time.Now().Add(time.Minute)))
}

// SecondDrive makes a folder on another file system than the test's own. It skips the test if there is none.
func SecondDrive(t *testing.T) string {
	t.Helper()
	path, err := os.MkdirTemp("/dev/shm", "alcove-test-")
	if err != nil {
		t.Skip("there is no second file system:", err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(path) })
	probe := filepath.Join(t.TempDir(), "probe")
	Must(t, os.WriteFile(probe, nil, 0o600))
	if os.Link(probe, filepath.Join(path, "probe")) == nil {
		t.Skip("/dev/shm is the file system that the test is on")
	}
	return path
}

// PathsBelow lists the files in a folder, by their paths within it.
func PathsBelow(t *testing.T, folder string) []string {
	t.Helper()
	return slices.Sorted(maps.Keys(FilesBelow(t, folder)))
}

// Imprint describes every name, time and byte in a folder, so that any change shows.
func Imprint(t *testing.T, folder string) (lines []string) {
	t.Helper()
	Must(t, filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		var contents []byte
		if err == nil && info.Mode().IsRegular() {
			contents, err = os.ReadFile(path)
		}
		if err == nil {
			lines = append(lines, fmt.Sprintf("%s %v %v %x", path, info.Mode(), info.ModTime(), sha256.Sum256(contents)))
		}
		return err
	}))
	return lines
}
