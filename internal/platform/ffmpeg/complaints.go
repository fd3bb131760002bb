package ffmpeg

import (
	"regexp"
	"slices"
	"strings"
)

// complaints keeps the end of what a program said, as a damaged file draws a line for every frame.
type complaints struct{ tail []byte }

func (c *complaints) Write(p []byte) (int, error) {
	const kept = 4096
	c.tail = append(c.tail, p...)
	c.tail = c.tail[max(len(c.tail)-kept, 0):]
	return len(p), nil
}

// aftermath matches the lines that follow a failure and say nothing of its cause.
var aftermath = regexp.MustCompile(
	`^(Conversion failed|Error (re)?initializing (filters|output stream|complex)|Failed to inject frame|Error while (processing the decoded|filtering)|` +
		`Error opening output|Task finished|Terminating thread|Nothing was written|Last message repeated)`)

var speaker = regexp.MustCompile(`^(\[[^]]* @ [^]]*\] )+`)

// summary returns the last line that gives a cause, without the input's path.
func (c *complaints) summary(input string) (line string) {
	for _, said := range slices.Backward(strings.Split(strings.TrimSpace(string(c.tail)), "\n")) {
		if line = speaker.ReplaceAllString(strings.TrimSpace(said), ""); !aftermath.MatchString(line) {
			break
		}
	}
	if input == "" {
		return line
	}
	return strings.ReplaceAll(strings.TrimPrefix(line, input+": "), input, "the file")
}
