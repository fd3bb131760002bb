// Package ffmpeg runs ffmpeg and ffprobe on a file that is already open.
package ffmpeg

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/platform/tools"
)

const timeout = time.Minute

// selfContained lists the demuxers that read only the file they are given. A
// playlist posing as a film could otherwise make ffmpeg open any path or URL.
const selfContained = "aac,ac3,aiff,amr,ape,asf,avi,caf,dsf,dts,dv,eac3,flac,flv,iff,matroska,mov,mp3,mpc,mpc8," +
	"mpeg,mpegts,mpegvideo,mxf,ogg,rm,tak,tta,w64,wav,wtv,wv"

// ErrRefused means that the program ran and could not use the file.
var ErrRefused = errors.New("could not read it")

// Probe returns ffprobe's JSON description of file.
func Probe(ctx context.Context, file *os.File) ([]byte, error) {
	return run(ctx, tools.FFprobe, file, nil, []string{"-show_format", "-show_streams", "-show_chapters", "-of", "json"})
}

// Frame returns a JPEG of a key frame near the given second, at most 1920 pixels wide.
func Frame(ctx context.Context, file *os.File, second float64) ([]byte, error) {
	picture, err := run(ctx, tools.FFmpeg, file,
		[]string{"-nostdin", "-threads", "1", "-noaccurate_seek", "-ss", strconv.FormatFloat(second, 'f', 3, 64)},
		[]string{
			// A key frame from before the time asked for would be dropped. The option
			// that keeps it has no name that every ffmpeg knows, so it is given the time zero.
			"-map", "0:V:0", "-frames:v", "1",
			"-vf", "setpts=0,scale='min(1920,iw*sar)':'ow/dar',format=yuvj420p", "-q:v", "3", "-f", "mjpeg", "pipe:1",
		})
	if err == nil && len(picture) == 0 {
		return nil, fmt.Errorf("ffmpeg %w: there is no picture at that time", ErrRefused)
	}
	return picture, err
}

func run(ctx context.Context, tool tools.Tool, file *os.File, beforeInput, afterInput []string) ([]byte, error) {
	program, err := tool.Path()
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	command := exec.CommandContext(limited, program, "-v", "error", "-protocol_whitelist", "file", "-format_whitelist", selfContained)

	// Handing over the descriptor means that the program reads the very file that was checked.
	input := "file:" + file.Name()
	if runtime.GOOS != "windows" {
		// Outside Linux it shares our place in the file, too.
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return nil, err
		}
		command.ExtraFiles, input = []*os.File{file}, "file:/dev/fd/3"
	}
	command.Args = append(append(append(command.Args, beforeInput...), "-i", input), afterInput...)

	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		// A slow drive or a shortage of memory says nothing about the file.
		if limited.Err() != nil || !exit.Exited() {
			return nil, fmt.Errorf("%s was stopped before it finished: %w", tool.Name, cmp.Or(limited.Err(), err))
		}
		lines := strings.Split(strings.TrimSpace(complaints.String()), "\n")
		return nil, fmt.Errorf("%s %w: %s", tool.Name, ErrRefused, strings.TrimPrefix(lines[len(lines)-1], input+": "))
	}
	return output, err
}
