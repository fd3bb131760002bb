package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// Append adds to a file that is arriving in pieces, and makes it if need be. What it counts is on disk, even with an error.
func (p Permit) Append(name string, piece io.Reader) (written int64, err error) {
	err = p.within(func(root *os.Root) error {
		if err := p.allowed(root, name); err != nil {
			return err
		}
		if err := errors.Join(p.Step("append"), makeParents(root, name)); err != nil {
			return err
		}
		file, err := root.OpenFile(filepath.FromSlash(name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
		if err != nil {
			return err
		}
		written, err = io.Copy(file, piece)
		return errors.Join(err, file.Sync(), file.Close(), syncFolderOf(root, filepath.FromSlash(name)))
	})
	return written, err
}

// Backdate gives a file that has arrived the time that it had where it came from.
func (p Permit) Backdate(name string, modified time.Time) error {
	return p.within(func(root *os.Root) error {
		if err := p.allowed(root, name); err != nil {
			return err
		}
		return root.Chtimes(filepath.FromSlash(name), time.Time{}, modified)
	})
}

// Inspect reads the folder, out of which no name or link can lead.
func (p Permit) Inspect(look func(fs.FS) error) error {
	return p.within(func(root *os.Root) error { return look(root.FS()) })
}

// Read opens a file or a directory for reading. Unlike Inspect it takes names that are not UTF-8.
func (p Permit) Read(name string, read func(*os.File) error) error {
	return p.within(func(root *os.Root) error {
		opened, err := root.OpenFile(filepath.FromSlash(name), os.O_RDONLY|syscall.O_NONBLOCK, 0) // a named pipe would wait for ever
		if err != nil {
			return err
		}
		defer opened.Close()
		return read(opened)
	})
}
