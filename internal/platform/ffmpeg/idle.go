package ffmpeg

import (
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"

	"github.com/alcove-library/alcove/internal/platform/tools"
)

// ConvertIdly is Convert for what nobody is waiting for. It uses only the processor time that nothing else wants.
func ConvertIdly(ctx context.Context, file *os.File, out io.Writer, beforeInput, afterInput []string) error {
	command, input, err := commandOn(ctx, tools.FFmpeg, Input{File: file}, slices.Concat([]string{"-nostdin"}, beforeInput), slices.Concat(afterInput, []string{"pipe:1"}))
	if err != nil {
		return err
	}
	var said complaints
	command.Stdout, command.Stderr = out, &said
	return verdict(ctx, tools.FFmpeg, runIdle(command), &said, input)
}

func runIdle(command *exec.Cmd) error {
	runtime.LockOSThread() // the program may end with the thread that started it
	defer runtime.UnlockOSThread()
	if err := startIdle(command); err != nil {
		return err
	}
	return command.Wait()
}
