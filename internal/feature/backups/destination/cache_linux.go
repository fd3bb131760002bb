package destination

import (
	"os"

	"golang.org/x/sys/unix"
)

// forgetCached makes the next read come from the drive or the share, and not from this machine's memory of what it wrote.
func forgetCached(file *os.File) {
	_ = unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED) // only advice
}
