package ffmpeg

import (
	"context"
	"io"
	"os"
	"slices"

	"github.com/alcove-library/alcove/internal/platform/tools"
)

// Remux is Save for a quick copy that someone is waiting for, so it does not give way to other work.
func Remux(ctx context.Context, file *os.File, path string, options []string) error {
	return pipe(ctx, tools.FFmpeg, Input{File: file}, io.Discard, []string{"-nostdin"}, slices.Concat(options, []string{"-y", "file:" + path}))
}
