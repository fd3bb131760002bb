package faults_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// world is all that one scenario has on disk: a data folder, and the folders of a person's files.
type world struct {
	t *testing.T
	// roots begins with the one that holds the data folder.
	roots []string
}

func newWorld(t *testing.T) *world { return &world{t, []string{apptest.RealTempDir(t)}} }

func (w *world) data() string { return filepath.Join(w.roots[0], "data") }

// Folder makes a folder outside Media, on the same file system.
func (w *world) Folder(name string) string {
	path := filepath.Join(w.roots[0], name)
	apptest.Must(w.t, os.MkdirAll(path, 0o755))
	return path
}

// OtherDrive makes a folder on a second file system, or on the same one if there is no other.
func (w *world) OtherDrive() string {
	path, err := os.MkdirTemp("/dev/shm", "alcove-test-")
	if err != nil {
		w.t.Log("there is no second file system, so moves across drives are renames")
		return w.Folder("other-drive")
	}
	w.t.Cleanup(func() { _ = os.RemoveAll(path) })
	w.roots = append(w.roots, path)
	return path
}

// open opens a data folder with no routes. step is asked before each change of a file and each commit.
func open(t *testing.T, data string, step func(name string) error) *app.App {
	t.Helper()
	a, err := app.Open(t.Context(), app.Config{
		DataDir: data, Exclusive: true, Version: "test", Log: slog.New(slog.DiscardHandler), Transport: providertest.Transport(t),
		OnFileStep: step, OnCommit: func() error { return step("commit") },
	})
	apptest.Must(t, err)
	return a
}

// image is a world as it is on disk at one moment, which is all that a kill leaves.
type image map[string]entry

type entry struct {
	info     fs.FileInfo
	contents []byte
}

func (e entry) digest() string { return fmt.Sprintf("%x", sha256.Sum256(e.contents))[:16] }

// capture takes the image of everything, or of the person's files alone.
func (w *world) capture(withData bool) image {
	all := image{}
	for _, root := range w.roots {
		apptest.Must(w.t, filepath.WalkDir(root, func(path string, found fs.DirEntry, err error) error {
			switch {
			case err != nil, strings.HasSuffix(path, ".db-shm"): // SQLite makes it again from the log
				return err
			case path == w.data() && !withData, path == filepath.Join(w.data(), "cache") && found.IsDir():
				return fs.SkipDir
			}
			var e entry
			if e.info, err = found.Info(); err == nil && e.info.Mode().IsRegular() {
				e.contents, err = os.ReadFile(path)
			}
			if found.Type()&fs.ModeSymlink == 0 {
				all[path] = e
			}
			return err
		}))
	}
	return all
}

// restore puts the world back as an image has it, with its times and its hard links.
func (w *world) restore(from image) {
	for _, root := range w.roots {
		apptest.Must(w.t, os.RemoveAll(root))
	}
	paths := slices.Sorted(maps.Keys(from))
	for i, path := range paths {
		e := from[path]
		twin := slices.IndexFunc(paths[:i], func(other string) bool { return os.SameFile(from[other].info, e.info) })
		switch {
		case e.info.IsDir():
			apptest.Must(w.t, os.Mkdir(path, e.info.Mode().Perm()))
		case twin >= 0:
			apptest.Must(w.t, os.Link(paths[twin], path))
		default:
			apptest.Must(w.t, os.WriteFile(path, e.contents, e.info.Mode().Perm()))
			apptest.Must(w.t, os.Chtimes(path, time.Time{}, e.info.ModTime()))
		}
	}
}

func (i image) same(other image) bool {
	return maps.EqualFunc(i, other, func(a, b entry) bool { return slices.Equal(a.contents, b.contents) })
}

// onlyIn lists the person's files and directories that one image has and another has not.
func (w *world) onlyIn(one, other image) (paths []string) {
	for path := range one {
		if _, both := other[path]; !both && !strings.HasPrefix(path, w.data()) {
			paths = append(paths, path)
		}
	}
	return paths
}

// files gives the digest of each of the person's files.
func (w *world) files(of image) map[string]string {
	digests := map[string]string{}
	for path, e := range of {
		if !e.info.IsDir() && !strings.HasPrefix(path, w.data()+string(filepath.Separator)) {
			digests[path] = e.digest()
		}
	}
	return digests
}
