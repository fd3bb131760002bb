package app_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
)

// eachImport visits the imports among the packages of one layer, tests left out.
// A package's sub-packages count as itself.
func eachImport(t *testing.T, layer string, visit func(file, from, to string)) {
	t.Helper()
	root, files := filepath.Join("..", layer), 0
	apptest.Must(t, filepath.WalkDir(root, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		from := strings.Split(filepath.ToSlash(file), "/")[2]
		for _, spec := range parsed.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			if rest, inLayer := strings.CutPrefix(path, "github.com/alcove-library/alcove/internal/"+layer+"/"); inLayer {
				if to, _, _ := strings.Cut(rest, "/"); to != from {
					visit(file, from, to)
				}
			}
		}
		return nil
	}))
	if files == 0 {
		t.Fatalf("there is no source in %s", root)
	}
}

func TestFeaturesDoNotImportEachOther(t *testing.T) {
	eachImport(t, "feature", func(file, _, to string) {
		t.Errorf("%s imports the feature %s: move what they share down to core, or have app supply it", file, to)
	})
}

func TestCorePackagesImportOnlyThoseBeforeThem(t *testing.T) {
	order := []string{"activity", "household", "mail", "notify", "tasks", "library", "operations", "access", "approval", "plugin", "rules", "preferences", "catalog", "metadata", "artwork", "titles", "placement", "filing", "story", "progress", "shelf", "pluginworks", "view", "backup"}
	eachImport(t, "core", func(file, from, to string) {
		switch {
		case !slices.Contains(order, from) || !slices.Contains(order, to):
			t.Errorf("%s imports %s: give both a place in the order %v", file, to, order)
		case slices.Index(order, to) > slices.Index(order, from):
			t.Errorf("%s imports %s, which comes after %s", file, to, from)
		}
	})
}

func TestOnlyTheLibraryGrantsLeaveToChangeFiles(t *testing.T) {
	var granting []string
	for _, root := range []string{"..", "../../cmd", "../../tools"} {
		apptest.Must(t, filepath.WalkDir(root, func(file string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
				return err
			}
			source, err := os.ReadFile(file)
			if grantsLeave.Match(source) {
				granting = append(granting, filepath.ToSlash(filepath.Dir(file)))
			}
			return err
		}))
	}
	apptest.Equal(t, "the packages that call safefile.Grant", slices.Compact(granting), []string{"../core/library"})
}

// grantsLeave finds a use outside a comment, or an import under another name, which would hide one.
var grantsLeave = regexp.MustCompile(`(?m)^[^/\n]*safefile\.Grant\b|^(import)?\s+[\w.]+ "[^"]*/safefile"`)
