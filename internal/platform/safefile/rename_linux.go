package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"golang.org/x/sys/unix"
)

// renameAtOnce renames in one step that replaces nothing, where the file system can.
func renameAtOnce(source *os.Root, from string, target *os.Root, to string) error {
	fromDir, err := source.Open(path.Dir(from))
	if err != nil {
		return err
	}
	defer fromDir.Close()
	toDir, err := target.Open(path.Dir(to))
	if err != nil {
		return err
	}
	defer toDir.Close()
	switch err := unix.Renameat2(int(fromDir.Fd()), path.Base(from), int(toDir.Fd()), path.Base(to), unix.RENAME_NOREPLACE); {
	case err == nil:
		return nil
	case errors.Is(err, unix.EXDEV):
		return errOtherDrive
	case errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported):
		return errors.ErrUnsupported
	default:
		return &fs.PathError{Op: "move", Path: to, Err: err}
	}
}
