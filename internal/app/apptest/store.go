package apptest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/upgrades"
)

// emptyStore is the file that the upgrade steps make. Running them for each test would cost more than most tests do.
var emptyStore = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "alcove-empty-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := app.StorePath(dir)
	store, err := db.Open(context.Background(), db.Options{Path: path, Steps: upgrades.Steps, Exclusive: true, Version: "test"})
	if err != nil {
		return nil, err
	}
	if err := store.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})

// startWithEmptyStore leaves alone a data folder that has been used.
func startWithEmptyStore(t *testing.T, dataDir string) {
	path := app.StorePath(dataDir)
	if _, err := os.Stat(filepath.Dir(path)); err == nil {
		return
	}
	Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(t, os.WriteFile(path, EmptyStore(t), 0o600))
}

// EmptyStore returns the contents of a new store, which is made once.
func EmptyStore(t *testing.T) []byte {
	contents, err := emptyStore()
	Must(t, err)
	return contents
}
