//go:build !linux

package safefile

import "os"

func hasWriter(*os.File) bool { return false }
