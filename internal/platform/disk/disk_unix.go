//go:build unix

package disk

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"
)

func noRoom() []error { return []error{unix.ENOSPC, unix.EDQUOT} }

func measure(path string) (Space, error) {
	var system unix.Statfs_t
	var file unix.Stat_t
	err := errors.Join(unix.Statfs(path, &system), unix.Stat(path, &file))
	block := blockSize(&system)
	return Space{Free: int64(system.Bavail) * block, Total: int64(system.Blocks) * block, Volume: fmt.Sprint(file.Dev)}, err
}
