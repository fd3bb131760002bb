//go:build unix && !linux

package ffmpeg

import "syscall"

// endWithThread can do nothing here: a run that outlives the server finishes, and its file is unused.
func endWithThread(*syscall.SysProcAttr) {}
