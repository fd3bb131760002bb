package safefile

import (
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"syscall"
)

// Reason puts in a sentence, which names no path, why the disk refused a change.
// It is empty for an error that is not the disk's.
func Reason(err error) string {
	is := func(onWindows []syscall.Errno, anywhere ...error) bool {
		errno, _ := errors.AsType[syscall.Errno](err)
		return (runtime.GOOS == "windows" && slices.Contains(onWindows, errno)) ||
			slices.ContainsFunc(anywhere, func(known error) bool { return errors.Is(err, known) })
	}
	const (
		writeProtected, notReady, sharingViolation, lockViolation, handleDiskFull = 19, 21, 32, 33, 39
		badNetworkPath, networkNameDeleted, diskFull, nameTooLong, notConnected   = 53, 64, 112, 206, 1167
	)
	switch {
	case is([]syscall.Errno{handleDiskFull, diskFull}, syscall.ENOSPC, syscall.EDQUOT):
		return "The disk is full."
	case is([]syscall.Errno{sharingViolation, lockViolation}, syscall.EBUSY, syscall.ETXTBSY):
		return "The file is in use by another program."
	case is([]syscall.Errno{writeProtected}, syscall.EROFS):
		return "The drive is read-only."
	case is(nil, ErrOwner):
		return "It belongs to another user, and Alcove could not give a new copy the same owner."
	case is(nil, fs.ErrPermission):
		return "Alcove does not have permission to change it."
	case is([]syscall.Errno{notReady, badNetworkPath, networkNameDeleted, notConnected},
		ErrAway, syscall.EIO, syscall.ENODEV, syscall.ENXIO, syscall.ESTALE, syscall.ENOTCONN, syscall.EHOSTDOWN):
		return "The drive is not there, or does not answer."
	case is([]syscall.Errno{nameTooLong}, syscall.ENAMETOOLONG):
		return "The name is too long for that drive."
	case is(nil, ErrMismatch):
		return "The copy did not read back as it was written, so the original was kept."
	case is(nil, ErrChanged):
		return "Another program was changing the file."
	case is(nil, ErrDiffers):
		return "It is not an exact copy after all, so it was kept."
	case is(nil, ErrLink):
		return "It is a link, or lies behind one, and links are left alone."
	case is(nil, fs.ErrExist, syscall.ENOTDIR):
		return "Something else already has that name."
	case is(nil, fs.ErrNotExist):
		return "The file is no longer there."
	default:
		return ""
	}
}
