package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"
)

// ErrLink refuses a name that is a link, or is reached through one.
var ErrLink = errors.New("a link is not followed")

// Guarded returns a Permit that asks guard about each name before it changes it. It
// follows no link either, since one could lead round the guard.
func (p Permit) Guarded(guard func(name string) error) Permit {
	p.guard = guard
	return p
}

// Allows says why a name may not be changed, or nil if it may.
func (p Permit) Allows(name string) error {
	return p.within(func(root *os.Root) error { return p.allowed(root, name) })
}

func (p Permit) allowed(root *os.Root, name string) error {
	if p.guard == nil {
		return nil
	}
	if name == "." || name != path.Clean(name) || !filepath.IsLocal(filepath.FromSlash(name)) {
		return &fs.PathError{Op: "change", Path: name, Err: fs.ErrInvalid}
	}
	if err := p.guard(name); err != nil {
		return err
	}
	for at := name; at != "."; at = path.Dir(at) {
		switch info, err := root.Lstat(filepath.FromSlash(at)); {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		case err != nil:
			return err
		case info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 && (at != name || info.Mode()&fs.ModeSymlink != 0):
			return &fs.PathError{Op: "change", Path: at, Err: ErrLink} // a junction on Windows is irregular
		}
	}
	return nil
}
