//go:build unix

package ffmpeg

import (
	"os/exec"
	"syscall"
)

const nicest = 19

// startIdle starts a program at the lowest priority. On Linux that belongs to each
// thread, and only a process group names them all.
func startIdle(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	endWithThread(command.SysProcAttr)
	if err := command.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, command.Process.Pid, nicest) // fails if it has ended already
	return nil
}
