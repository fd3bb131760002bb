package library

import (
	"os"

	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// ViewRoot is the folder that holds every managed source of View.
type ViewRoot struct {
	Path string
	// Step is for tests: see safefile.Grant.
	Step func(name string) error
}

// OpenViewRoot makes the folder if need be, for this user alone.
func OpenViewRoot(path string, step func(name string) error) (ViewRoot, error) {
	_ = os.MkdirAll(path, 0o700) // Resolve words what is wrong
	resolved, err := Resolve(path)
	return ViewRoot{resolved, step}, err
}

// Permit is leave to change what lies below the root.
func (r ViewRoot) Permit() safefile.Permit { return safefile.Grant(r.Path, r.Step) }
