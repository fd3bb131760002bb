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
	"slices"
	"strconv"
	"time"

	"github.com/alcove-library/alcove/internal/platform/tools"
)

const (
	timeout      = time.Minute
	trialTimeout = 10 * time.Second
)

// selfContained lists the demuxers that read only the file they are given. A
// playlist posing as a film could otherwise make ffmpeg open any path or URL.
const selfContained = "aac,ac3,aiff,amr,ape,asf,avi,caf,dsf,dts,dv,eac3,flac,flv,iff,matroska,mov,mp3,mpc,mpc8," +
	"mpeg,mpegts,mpegvideo,mxf,ogg,rm,tak,tta,w64,wav,wtv,wv"

// ErrRefused means that the program ran and could not use the file.
var ErrRefused = errors.New("could not read it")

// Input is what a program reads: an open file, or on a worker a loopback URL that serves one.
type Input struct {
	File *os.File
	URL  string
}

// Probe returns ffprobe's JSON description of file.
func Probe(ctx context.Context, file *os.File) ([]byte, error) {
	return run(ctx, tools.FFprobe, file, nil, []string{"-show_format", "-show_streams", "-show_chapters", "-of", "json"})
}

// Frame returns a JPEG of a key frame near the given second. Any filters, which
// end in a comma, are applied once it has been scaled.
func Frame(ctx context.Context, file *os.File, second float64, maxWidth int, filters string) ([]byte, error) {
	picture, err := run(ctx, tools.FFmpeg, file,
		[]string{"-nostdin", "-threads", "1", "-noaccurate_seek", "-ss", strconv.FormatFloat(second, 'f', 3, 64)},
		[]string{
			// A key frame from before the time asked for would be dropped. The option
			// that keeps it has no name that every ffmpeg knows, so it is given the time zero.
			"-map", "0:V:0", "-frames:v", "1",
			"-vf", fmt.Sprintf("setpts=0,scale='2*ceil(min(%d,iw*sar)/2)':'2*ceil(ow/dar/2)',%sformat=yuvj420p", maxWidth, filters),
			"-q:v", "3", "-f", "mjpeg", "pipe:1",
		})
	if err == nil && len(picture) == 0 {
		return nil, fmt.Errorf("ffmpeg %w: there is no picture at that time", ErrRefused)
	}
	return picture, err
}

// Convert writes what ffmpeg makes of file to out, until it is done or ctx ends.
// While out does not accept more, ffmpeg waits.
func Convert(ctx context.Context, file *os.File, out io.Writer, beforeInput, afterInput []string) error {
	return Input{File: file}.Convert(ctx, out, beforeInput, afterInput)
}

// Convert is that for any Input.
func (in Input) Convert(ctx context.Context, out io.Writer, beforeInput, afterInput []string) error {
	return pipe(ctx, tools.FFmpeg, in, out, append([]string{"-nostdin"}, beforeInput...), append(afterInput, "pipe:1"))
}

// DecodeStream returns what ffmpeg makes of a bare stream of coded pictures, which demuxer ("hevc", "obu") names.
func DecodeStream(ctx context.Context, demuxer string, stream []byte, afterInput []string) ([]byte, error) {
	program, err := tools.FFmpeg.Path()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var output bytes.Buffer
	command := exec.CommandContext(ctx, program, slices.Concat(
		[]string{"-v", "error", "-protocol_whitelist", "pipe", "-threads", "1", "-probesize", "32", "-f", demuxer, "-i", "pipe:0"},
		afterInput, []string{"pipe:1"})...)
	command.Stdin, command.Stdout = bytes.NewReader(stream), &output
	err = finish(ctx, tools.FFmpeg, command, "pipe:0")
	return output.Bytes(), err
}

// TryEncoder encodes a moment of blank video with these options, and returns why that failed.
func TryEncoder(ctx context.Context, beforeInput, afterInput []string) error {
	program, err := tools.FFmpeg.Path()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	return finish(ctx, tools.FFmpeg, exec.CommandContext(ctx, program, slices.Concat(
		[]string{"-v", "error", "-nostdin"}, beforeInput, []string{"-f", "lavfi", "-i", "color=size=640x360:duration=0.4"},
		afterInput, []string{"-f", "null", "-"})...), "")
}

func run(ctx context.Context, tool tools.Tool, file *os.File, beforeInput, afterInput []string) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var output bytes.Buffer
	if err := pipe(limited, tool, Input{File: file}, &output, beforeInput, afterInput); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return output.Bytes(), nil
}

func pipe(ctx context.Context, tool tools.Tool, in Input, out io.Writer, beforeInput, afterInput []string) error {
	command, input, err := commandOn(ctx, tool, in, beforeInput, afterInput)
	if err != nil {
		return err
	}
	command.Stdout = out
	return finish(ctx, tool, command, input)
}

// commandOn also returns the name by which the program knows the file.
func commandOn(ctx context.Context, tool tools.Tool, in Input, beforeInput, afterInput []string) (*exec.Cmd, string, error) {
	program, err := tool.Path()
	if err != nil {
		return nil, "", err
	}
	command, protocols, input := exec.CommandContext(ctx, program), "file", ""
	switch {
	case in.File == nil:
		command.Env, protocols, input = append(os.Environ(), "no_proxy=*"), "http,tcp", in.URL
	case runtime.GOOS == "windows":
		input = "file:" + in.File.Name()
	default:
		// Handing over the descriptor means that the program reads the very file that was checked.
		// Outside Linux it shares our place in the file, too.
		if _, err := in.File.Seek(0, io.SeekStart); err != nil {
			return nil, "", err
		}
		command.ExtraFiles, input = []*os.File{in.File}, "file:/dev/fd/3"
	}
	command.Args = slices.Concat(command.Args, []string{"-v", "error", "-protocol_whitelist", protocols, "-format_whitelist", selfContained},
		beforeInput, []string{"-i", input}, afterInput)
	return command, input, nil
}

func finish(ctx context.Context, tool tools.Tool, command *exec.Cmd, input string) error {
	var said complaints
	command.Stderr = &said
	return verdict(ctx, tool, command.Run(), &said, input)
}

func verdict(ctx context.Context, tool tools.Tool, err error, said *complaints, input string) error {
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	// A slow drive or a shortage of memory says nothing about the file.
	case err != nil && ctx.Err() != nil, ran && !exit.Exited():
		return fmt.Errorf("%s was stopped before it finished: %w", tool.Name, cmp.Or(ctx.Err(), err))
	case ran:
		return fmt.Errorf("%s %w: %s", tool.Name, ErrRefused, said.summary(input))
	}
	return err
}
