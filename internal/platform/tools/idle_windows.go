package tools

import (
	"os/exec"
	"syscall"
)

const idlePriorityClass = 0x40

// StartIdle starts a program at the lowest priority.
// The caller stays on its thread until the program has ended, since the program may end with that thread.
func StartIdle(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: idlePriorityClass}
	return command.Start()
}
