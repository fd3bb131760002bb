// Package tools finds the optional programs that Alcove can use. It looks each
// time it is asked, so one installed while the server runs is picked up.
package tools

import (
	"errors"
	"fmt"
	"os/exec"
)

// ErrMissing means that a needed program is not installed.
var ErrMissing = errors.New("is not installed")

// Tool is an optional program.
type Tool struct {
	Name    string
	Purpose string
}

// The programs that Alcove uses when they are there.
var (
	FFmpeg    = Tool{"ffmpeg", "Converts what a browser cannot play, joins an album’s songs without a gap, takes pictures from videos, and shows HEIC and AVIF photos."}
	FFprobe   = Tool{"ffprobe", "Reads the length and tracks of rarer audio and video formats. It comes with ffmpeg."}
	Vips      = Tool{"vips", "Shows rarer kinds of photo, and very large ones. Debian’s package is libvips-tools."}
	Tesseract = Tool{"tesseract", "Reads the words in scanned documents, so that they can be found. Debian’s package is tesseract-ocr."}
	Espeak    = Tool{"espeak-ng", "Keeps a book and its audiobook in step to the sentence. Without it they are matched roughly, by chapters and pauses."}
)

// All lists every optional program.
func All() []Tool { return []Tool{FFmpeg, FFprobe, Vips, Tesseract, Espeak} }

// Path returns where the program is, or an ErrMissing that names it.
func (t Tool) Path() (string, error) {
	path, err := exec.LookPath(t.Name)
	if err != nil {
		return "", fmt.Errorf("%s %w", t.Name, ErrMissing)
	}
	return path, nil
}

// Installed reports whether the program can be found.
func (t Tool) Installed() bool {
	_, err := t.Path()
	return err == nil
}
