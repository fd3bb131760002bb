package safefile_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/safefile"
)

var errStopped = errors.New("stopped")

func folderWith(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, contents := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func filesIn(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		contents, err := fs.ReadFile(os.DirFS(folder), name)
		files[name] = string(contents)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func put(p safefile.Permit, name, contents, promised string) error {
	digest, err := safefile.DigestOf(strings.NewReader(promised))
	return errors.Join(err, p.Put(name, strings.NewReader(contents), digest))
}

func stoppingAt(folder, step string) safefile.Permit {
	return safefile.Grant(folder, func(name string) error {
		if name == step {
			return errStopped
		}
		return nil
	})
}

func TestPutShowsAWholeFileOrNoneAndCanBeRepeated(t *testing.T) {
	for _, step := range []string{"write", "verify", "link", "unlink"} {
		folder := t.TempDir()
		if err := put(stoppingAt(folder, step), "a/b", "whole", "whole"); !errors.Is(err, errStopped) {
			t.Fatalf("at %s: %v", step, err)
		}
		contents, named := filesIn(t, folder)["a/b"]
		if named != (step == "unlink") || (named && contents != "whole") {
			t.Errorf("a stop at %s left %q", step, filesIn(t, folder))
		}
		err := put(safefile.Grant(folder, nil), "a/b", "whole", "whole")
		if got := filesIn(t, folder); !maps.Equal(got, map[string]string{"a/b": "whole"}) || (named && !errors.Is(err, fs.ErrExist)) || (!named && err != nil) {
			t.Errorf("a repeat after %s gave %v, and left %q", step, err, got)
		}
	}
}

func TestMoveNeverLosesAFileAndCanBeRepeated(t *testing.T) {
	for _, step := range []string{"link", "unlink"} {
		folder := folderWith(t, map[string]string{"from": "whole"})
		if err := stoppingAt(folder, step).Move("from", "a/to"); !errors.Is(err, errStopped) || filesIn(t, folder)["from"] != "whole" {
			t.Fatalf("a stop at %s gave %v, and left %q", step, err, filesIn(t, folder))
		}
		err := safefile.Grant(folder, nil).Move("from", "a/to")
		if got := filesIn(t, folder); err != nil || !maps.Equal(got, map[string]string{"a/to": "whole"}) {
			t.Errorf("a repeat after %s gave %v, and left %q", step, err, got)
		}
	}
}

func TestWhatIsRefusedChangesNothing(t *testing.T) {
	before := map[string]string{"one": "1", "two": "2"}
	folder := folderWith(t, before)
	p := safefile.Grant(folder, nil)
	for what, c := range map[string]struct{ got, want error }{
		"a Put over a file":       {put(p, "one", "new", "new"), fs.ErrExist},
		"a short copy":            {put(p, "three", "ne", "new"), safefile.ErrMismatch},
		"a damaged copy":          {put(p, "three", "now", "new"), safefile.ErrMismatch},
		"a Move over a file":      {p.Move("one", "two"), fs.ErrExist},
		"a Move onto itself":      {p.Move("one", "one"), fs.ErrExist},
		"a Move of nothing":       {p.Move("none", "three"), fs.ErrNotExist},
		"a Remove of nothing":     {p.Remove("none"), nil},
		"a Remove that stops":     {stoppingAt(folder, "remove").Remove("one"), errStopped},
		"a Remove with no Permit": {safefile.Permit{}.Remove("one"), fs.ErrPermission},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("%s gave %v, want %v", what, c.got, c.want)
		}
	}
	if inner := filepath.Join(folder, "inner"); p.MakeFolder("inner") != nil || safefile.Grant(inner, nil).Remove("../one") == nil {
		t.Error("a name led out of the folder")
	}
	if got := filesIn(t, folder); !maps.Equal(got, before) {
		t.Errorf("the folder holds %q", got)
	}
}
