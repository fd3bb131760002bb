package ffmpeg

import (
	"os/exec"
	"syscall"
)

const idlePriorityClass = 0x40

// startIdle starts a program at the lowest priority.
func startIdle(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: idlePriorityClass}
	return command.Start()
}
