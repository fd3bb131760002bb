// Package vips runs libvips's command on a picture that is already open.
package vips

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/platform/tools"
)

const timeout = 2 * time.Minute

// ErrRefused means that the program ran and could not use the picture.
var ErrRefused = errors.New("could not read it")

// Shrink returns a picture as a PNG that fits longEdge. An *os.File is handed over
// itself, and must be at its start.
//
// The picture is not turned as its EXIF says, though the turns that a HEIF file lists
// are always made. CMYK becomes sRGB, but an RGB profile is left for the caller to
// apply: asked for sRGB, vips darkens the shadows of a picture that has none.
func Shrink(ctx context.Context, picture io.Reader, longEdge int) ([]byte, error) {
	program, err := tools.Vips.Path()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	command := exec.CommandContext(ctx, program, "thumbnail_source", "[descriptor=0]", ".png[strip,compression=0]", strconv.Itoa(longEdge),
		"--size=down", "--no-rotate", "--option-string=fail_on=truncated")
	// Of the dozens of formats that vips can load, only those that its makers fuzz are let in.
	command.Env = append(os.Environ(), "VIPS_BLOCK_UNTRUSTED=1", "VIPS_CONCURRENCY=1", "VIPS_WARNING=0")
	var shrunk, said bytes.Buffer
	command.Stdin, command.Stdout, command.Stderr = picture, &shrunk, &said
	err = command.Run()
	// A slow drive or a shortage of memory says nothing about the picture.
	if exit, ran := errors.AsType[*exec.ExitError](err); ran && exit.Exited() && ctx.Err() == nil {
		cause, _, _ := strings.Cut(strings.TrimSpace(said.String()), "\n")
		return nil, fmt.Errorf("vips %w: %s", ErrRefused, strings.ToValidUTF8(cause, "?"))
	}
	if err != nil {
		return nil, fmt.Errorf("vips was stopped before it finished: %w", cmp.Or(ctx.Err(), err))
	}
	return shrunk.Bytes(), nil
}
