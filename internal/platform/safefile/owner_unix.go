//go:build linux || darwin

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// HasOtherNames reports whether a file is hard-linked, as to a copy that is being seeded.
func HasOtherNames(info fs.FileInfo) bool {
	stat, known := info.Sys().(*syscall.Stat_t)
	return known && stat.Nlink > 1
}

func copyOwner(draft *os.File, own, was fs.FileInfo) error {
	have, _ := own.Sys().(*syscall.Stat_t)
	want, _ := was.Sys().(*syscall.Stat_t)
	if have == nil || want == nil || have.Uid == want.Uid && have.Gid == want.Gid {
		return nil
	}
	if err := draft.Chown(int(want.Uid), int(want.Gid)); err != nil {
		return errors.Join(ErrOwner, err)
	}
	return nil
}

// copyAttributes copies the extended ones, which hold a desktop's labels and, on Linux, the access list.
func copyAttributes(draft, original *os.File) error {
	const maxBytes = 64 << 10
	names, value := make([]byte, maxBytes), make([]byte, maxBytes)
	length, err := unix.Flistxattr(int(original.Fd()), names)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	} else if err != nil {
		return err
	}
	for name := range strings.FieldsFuncSeq(string(names[:length]), func(r rune) bool { return r == 0 }) {
		if strings.HasPrefix(name, "security.") { // the system gives a new file its own
			continue
		}
		if length, err = unix.Fgetxattr(int(original.Fd()), name, value); err == nil {
			err = unix.Fsetxattr(int(draft.Fd()), name, value[:length], 0)
		}
		if err != nil {
			return &fs.PathError{Op: "copy the attribute " + name, Path: original.Name(), Err: err}
		}
	}
	return nil
}
