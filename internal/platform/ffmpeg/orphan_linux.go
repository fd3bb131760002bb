package ffmpeg

import "syscall"

// endWithThread keeps a long run from going on for hours after the server has been killed.
func endWithThread(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
