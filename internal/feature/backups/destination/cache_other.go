//go:build !linux

package destination

import "os"

func forgetCached(*os.File) {}
