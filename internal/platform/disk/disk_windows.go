package disk

import (
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

func noRoom() []error {
	return []error{windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED, syscall.ENOSPC}
}

func measure(path string) (Space, error) {
	var free, total uint64
	name, err := windows.UTF16PtrFromString(path + `\`) // a share's name must end so
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, &total, nil)
	}
	return Space{Free: int64(free), Total: int64(total), Volume: strings.ToLower(filepath.VolumeName(path))}, err
}
