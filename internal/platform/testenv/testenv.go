// Package testenv holds what tests at every layer share: a few assertions, and
// the finding of what some need from outside the repository. Where that is
// absent they skip, saying why.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Shared returns a path inside the folder of third-party test files, which sits
// beside the checkout because its contents may not be redistributed.
func Shared(t testing.TB, elements ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{Checkout(t), "..", "shared"}, elements...)...)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("skipped: the third-party test files are not at %s", path)
	}
	return path
}

// Checkout is the folder of go.mod, at or above the one in which a package's tests run.
func Checkout(t testing.TB) string {
	dir, err := os.Getwd()
	Must(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// Tool returns the path of an installed program.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("skipped: %s is not installed", name)
	}
	return path
}

// PDFCache returns a folder for PDFium's machine code that tests and runs share.
func PDFCache(t testing.TB) string {
	cache, err := os.UserCacheDir()
	if cache = filepath.Join(cache, "alcove-tests", "pdf"); err != nil || os.MkdirAll(cache, 0o700) != nil {
		return t.TempDir()
	}
	return cache
}

// Sweep marks a test that repeats a costly check over many inputs. `make test` skips it, and `make test-all` runs it.
func Sweep(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("a sweep, for make test-all")
	}
}
