package library

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

var errNotRegular = errors.New("not an ordinary file")

// OpenIn opens a file for reading, by a slash-separated path that cannot lead out
// of root, whatever links lie on the way.
func OpenIn(root *os.Root, path string) (*os.File, fs.FileInfo, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for ever.
	file, err := root.OpenFile(filepath.FromSlash(path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "open", Path: path, Err: errNotRegular}
	}
	if err != nil {
		_ = file.Close() // nothing was read; a joined error would hide the cause from problem.Cause
		return nil, nil, err
	}
	return file, info, nil
}
