package tools

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestToolInstalledWhileRunningIsFound(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for _, tool := range All() {
		if _, err := tool.Path(); !errors.Is(err, ErrMissing) || err.Error() != tool.Name+" is not installed" || tool.Installed() {
			t.Errorf("before: %v", err)
		}
		program := filepath.Join(dir, tool.Name)
		if runtime.GOOS == "windows" {
			program += ".exe"
		}
		testenv.Must(t, os.WriteFile(program, nil, 0o755))
		path, err := tool.Path()
		testenv.Must(t, err)
		testenv.Equal(t, "after", []any{path, tool.Installed()}, []any{program, true})
	}
}
