//go:build !linux && !darwin

package safefile

import (
	"io/fs"
	"os"
)

// HasOtherNames reports whether a file is known to be hard-linked, which here none is.
func HasOtherNames(fs.FileInfo) bool { return false }

// On Windows a new file takes its access list from its folder.
func copyOwner(*os.File, fs.FileInfo, fs.FileInfo) error { return nil }

func copyAttributes(_, _ *os.File) error { return nil }
