package safefile

import "os"

// IsBeingWritten reports whether a program is known to have a file open for writing.
// Only Linux tells, and only of a file on a local drive that belongs to the server's own user.
func (p Permit) IsBeingWritten(name string) (is bool) {
	_ = p.Read(name, func(opened *os.File) error { // nothing is known of one that cannot be opened
		is = hasWriter(opened)
		return nil
	})
	return is
}
