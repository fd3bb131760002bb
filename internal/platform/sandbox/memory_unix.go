//go:build unix

package sandbox

import "golang.org/x/sys/unix"

// reserve takes addresses outside Go's heap, so that only the pages a module touches are resident, and only until release.
func reserve(size uint64) (space []byte, release func(), err error) {
	space, err = unix.Mmap(-1, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return space, func() { _ = unix.Munmap(space) }, err
}
