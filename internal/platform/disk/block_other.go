//go:build unix && !linux

package disk

import "golang.org/x/sys/unix"

func blockSize(system *unix.Statfs_t) int64 { return int64(system.Bsize) }
