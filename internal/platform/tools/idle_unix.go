//go:build unix

package tools

import (
	"os/exec"
	"syscall"
)

const nicest = 19

// StartIdle starts a program at the lowest priority. On Linux that belongs to each
// thread, and only a process group names them all.
// The caller stays on its thread until the program has ended, since the program may end with that thread.
func StartIdle(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	endWithThread(command.SysProcAttr)
	if err := command.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, command.Process.Pid, nicest) // fails if it has ended already
	return nil
}
