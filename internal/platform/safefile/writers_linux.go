package safefile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// hasWriter asks for a lease, which is refused while any program has the file open for writing.
func hasWriter(file *os.File) bool {
	var system unix.Statfs_t
	if unix.Fstatfs(int(file.Fd()), &system) != nil {
		return false
	}
	switch uint32(system.Type) { //nolint:gosec // the numbers have 32 bits
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC: // they refuse it in the same way for reasons of their own
		return false
	}
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK) // closing the file gives it up
	return errors.Is(err, unix.EAGAIN)
}
