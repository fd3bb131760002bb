// Package espeak has espeak-ng speak text, and tells where each sentence begins.
package espeak

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"html"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/alcove-library/alcove/internal/platform/tools"
)

// Rate is the number of samples in a second of speech.
const Rate = 22050

const (
	wavHeaderBytes = 44
	// Sentences are parted by a break, which is the only run of zeros as long as shortestBreak.
	breakTag      = `<break time="1300ms"/>`
	shortestBreak = Rate
)

// ErrNoVoice means that espeak-ng does not speak a language.
var ErrNoVoice = errors.New("espeak-ng has no voice for that language")

// Voice is a way of speaking.
type Voice struct {
	// Name is a language, with or without a variant: "de", "en-us+f3".
	Name string
	// WordsPerMinute is espeak-ng's own, when zero.
	WordsPerMinute int
}

// voiceName keeps a book's language from being taken for an option or a path.
var voiceName = regexp.MustCompile(`^[a-z]{2,3}(-[a-z0-9]+)*(\+[a-z0-9]+)?$`)

// Speak returns the sound of each sentence, without silence at either end. One that cannot be said has none.
// All of it is held in memory, so a caller gives a few minutes' worth at a time.
func (v Voice) Speak(ctx context.Context, sentences []string) ([][]int16, error) {
	if len(sentences) == 0 {
		return nil, nil
	}
	samples, err := v.run(ctx, sentences)
	if err != nil {
		return nil, err
	}
	sounds := atBreaks(samples)
	if len(sounds) == len(sentences) {
		return sounds, nil
	} else if len(sentences) == 1 {
		return [][]int16{slices.Concat(sounds...)}, nil
	}
	// One of them was silent, or has a long pause of its own.
	first, err := v.Speak(ctx, sentences[:len(sentences)/2])
	if err != nil {
		return nil, err
	}
	second, err := v.Speak(ctx, sentences[len(sentences)/2:])
	return append(first, second...), err
}

func (v Voice) run(ctx context.Context, sentences []string) ([]int16, error) {
	program, err := tools.Espeak.Path()
	if err != nil {
		return nil, err
	} else if !voiceName.MatchString(v.Name) {
		return nil, ErrNoVoice
	}
	var script, complaints bytes.Buffer
	for _, sentence := range sentences {
		script.WriteString(html.EscapeString(strings.Map(plain, sentence)) + " " + breakTag + " ")
	}
	command := exec.CommandContext(ctx, program, "-m", "-b", "1", "-v", v.Name, "--stdin", "--stdout")
	if v.WordsPerMinute > 0 {
		command.Args = append(command.Args, "-s", strconv.Itoa(v.WordsPerMinute))
	}
	const samplesPerByte = Rate / 12
	samples := make([]int16, 0, script.Len()*samplesPerByte)
	command.Stdin, command.Stderr = &script, &complaints
	speech, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, err
	}
	samples, err = appendWave(samples, speech)
	speech.Close() // or it could wait for ever to write the rest
	switch err := errors.Join(err, command.Wait()); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && strings.Contains(complaints.String(), "voice"):
		return nil, ErrNoVoice
	case err != nil:
		return nil, fmt.Errorf("espeak-ng failed: %w: %.200s", err, complaints.String())
	}
	return samples, nil
}

// plain blanks what espeak-ng would take for a command or for phonemes, or would spell out.
func plain(r rune) rune {
	switch {
	case r == '\'' || r == '‘':
		return '’'
	case unicode.IsControl(r) || strings.ContainsRune(`[]*_"<>`, r):
		return ' '
	}
	return r
}

func appendWave(samples []int16, r io.Reader) ([]int16, error) {
	buffer := make([]byte, 64<<10)
	n, err := io.ReadFull(r, buffer[:wavHeaderBytes])
	if n == wavHeaderBytes && binary.LittleEndian.Uint32(buffer[24:]) != Rate {
		return nil, fmt.Errorf("its sound does not have %d samples a second", Rate)
	}
	for err == nil {
		n, err = io.ReadFull(r, buffer)
		have := len(samples)
		samples = slices.Grow(samples, n/2)[:have+n/2]
		for i := range samples[have:] {
			samples[have+i] = int16(binary.LittleEndian.Uint16(buffer[2*i:]))
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return samples, err
}

func atBreaks(samples []int16) (sounds [][]int16) {
	for {
		start := slices.IndexFunc(samples, func(sample int16) bool { return sample != 0 })
		if start < 0 {
			return sounds
		}
		// Each look is for the furthest sound within a break's length, which is as a rule the first sample tried.
		last := start
		for from := -1; last > from; {
			for from, last = last, min(last+shortestBreak, len(samples)-1); samples[last] == 0; {
				last--
			}
		}
		sounds, samples = append(sounds, samples[start:last+1]), samples[last+1:]
	}
}
