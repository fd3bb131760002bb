package disk

import "golang.org/x/sys/unix"

// blockSize is not Bsize, which a folder shared into a virtual machine may give as many times more.
func blockSize(system *unix.Statfs_t) int64 { return int64(system.Frsize) } //nolint:unconvert // it is narrower on 32-bit systems
