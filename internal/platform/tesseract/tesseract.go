// Package tesseract runs the Tesseract program on a picture that is in memory.
package tesseract

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/platform/tools"
)

// TimeLimit bounds one run.
const TimeLimit = 300 * time.Second

// The ways in which a run fails, besides tools.ErrMissing.
var (
	ErrFailed  = errors.New("tesseract failed")
	ErrTooSlow = fmt.Errorf("recognising a page may take %.0f seconds", TimeLimit.Seconds())
)

var languageName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_/]*$`)

// Languages lists those whose data is installed, by Tesseract's names, such as eng and chi_sim. With none, it is as good as missing.
func Languages(ctx context.Context) ([]string, error) {
	said, err := run(ctx, nil, "--list-langs")
	var languages []string
	for line := range strings.Lines(said) {
		if name := strings.TrimSpace(line); languageName.MatchString(name) && name != "osd" && name != "equ" {
			languages = append(languages, name)
		}
	}
	if (err == nil || errors.Is(err, ErrFailed)) && len(languages) == 0 {
		return nil, errNoLanguage
	}
	slices.Sort(languages)
	return languages, err
}

var errNoLanguage = fmt.Errorf("a language for tesseract %w", tools.ErrMissing)

// Word is one that was recognised.
type Word struct {
	Text string
	Box  image.Rectangle
	// Confidence is from 0 to 100.
	Confidence float64
	// StartsLine is true of the first word of a line.
	StartsLine bool
}

// Recognise returns a picture's words in reading order. With a dpi of zero, Tesseract estimates it.
func Recognise(ctx context.Context, picture *image.Gray, dpi int, languages []string) ([]Word, error) {
	args := []string{"stdout", "-l", strings.Join(languages, "+"), "-c", "tessedit_create_tsv=1"}
	if dpi > 0 {
		args = append(args, "--dpi", strconv.Itoa(dpi))
	}
	table, err := run(ctx, picture, args...)
	return parseWords(table), err
}

// parseWords reads rows of level, page, block, paragraph, line, word, left, top, width, height, confidence and text.
func parseWords(table string) (words []Word) {
	var lastLine []string
	for row := range strings.Lines(table) {
		cells := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		if len(cells) != 12 || cells[0] != "5" || strings.TrimSpace(cells[11]) == "" {
			continue
		}
		var box [4]int
		for i := range box {
			box[i], _ = strconv.Atoi(cells[6+i]) // a word with no box is still a word
		}
		confidence, _ := strconv.ParseFloat(cells[10], 64)
		words = append(words, Word{
			Text: strings.ToValidUTF8(strings.TrimSpace(cells[11]), ""), Box: image.Rect(box[0], box[1], box[0]+box[2], box[1]+box[3]),
			Confidence: min(max(confidence, 0), 100), StartsLine: !slices.Equal(lastLine, cells[2:5]),
		})
		lastLine = cells[2:5]
	}
	return words
}

var orientation = regexp.MustCompile(`Rotate: (\d+)\s+Orientation confidence: ([\d.]+)`)

// Rotation returns how many degrees clockwise a picture must be turned to be read. It is not sure of a page with
// few words, nor of any where the osd data is not installed.
func Rotation(ctx context.Context, picture *image.Gray) (degrees int, sure bool, err error) {
	const enough = 2
	said, err := run(ctx, picture, "stdout", "--psm", "0", "--dpi", "300")
	found := orientation.FindStringSubmatch(said)
	if found == nil {
		return 0, false, ctx.Err()
	}
	degrees, _ = strconv.Atoi(found[1]) // the pattern allows only digits
	confidence, _ := strconv.ParseFloat(found[2], 64)
	return degrees, confidence >= enough, err
}

// portable writes a picture as a PGM. Tesseract is handed nothing but pixels: it would take some other bytes for a list of files to open.
func portable(picture *image.Gray) *bytes.Buffer {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	encoded := bytes.NewBuffer(make([]byte, 0, width*height+32))
	fmt.Fprintf(encoded, "P5\n%d %d\n255\n", width, height)
	for y := range height {
		encoded.Write(picture.Pix[y*picture.Stride:][:width])
	}
	return encoded
}

// nameless returns a file that nobody else can open and no kill can leave behind, or nil. Tesseract reads a pipe a byte at a time,
// which adds a tenth to a page. Only on Linux can it open such a file anew, as it does more than once.
func nameless(contents []byte) *os.File {
	if _, err := os.Stat("/proc/self/fd"); err != nil || runtime.GOOS != "linux" {
		return nil
	}
	file, err := os.CreateTemp("", "alcove-page-")
	if err != nil {
		return nil
	}
	if err = os.Remove(file.Name()); err == nil {
		_, err = file.WriteAt(contents, 0)
	}
	if err != nil {
		file.Close()
		return nil
	}
	return file
}

func run(ctx context.Context, picture *image.Gray, args ...string) (string, error) {
	program, err := tools.Tesseract.Path()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, TimeLimit, ErrTooSlow)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	// Its threads cost more than they save, and far more when pages are read side by side.
	command.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	var out, said bytes.Buffer
	command.Stdout, command.Stderr, command.WaitDelay = &out, &said, time.Second
	if picture != nil {
		pixels, name := portable(picture), "stdin"
		command.Stdin = pixels
		if file := nameless(pixels.Bytes()); file != nil {
			defer file.Close()
			command.Stdin, name = file, "/dev/stdin"
		}
		command.Args = slices.Insert(command.Args, 1, name)
	}
	err = command.Run()
	switch _, ran := errors.AsType[*exec.ExitError](err); {
	case err == nil:
		return out.String(), nil
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case strings.Contains(said.String(), "Failed loading language"):
		return "", errNoLanguage
	case ran:
		lines := strings.Split(strings.TrimSpace(said.String()), "\n")
		return "", fmt.Errorf("%w: %s", ErrFailed, strings.ToValidUTF8(cmp.Or(lines[len(lines)-1], err.Error()), "?"))
	}
	return "", fmt.Errorf("run tesseract: %w", err)
}
