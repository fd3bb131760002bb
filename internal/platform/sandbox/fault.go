package sandbox

import (
	"fmt"
	"strings"
)

// A Breach is a way in which a module can be to blame.
type Breach string

// The breaches. All but the first two are of one of the Limits.
const (
	Unusable        Breach = "unusable"
	Crashed         Breach = "crashed"
	TooMuchMemory   Breach = "memory"
	TooManyCalls    Breach = "calls"
	RequestTooLarge Breach = "request"
	ReplyTooLarge   Breach = "reply"
	TooMuchLog      Breach = "log"
)

// A Fault is why a module was stopped.
type Fault struct {
	Breach Breach
	// Sentence is for a person, and holds nothing that the module was given or wrote while it ran.
	Sentence string
	// Detail is a line about a crash, which the module may have worded.
	Detail string
}

func (f *Fault) Error() string { return f.Sentence }

func fault(breach Breach, sentence string, args ...any) error {
	return &Fault{Breach: breach, Sentence: fmt.Sprintf(sentence, args...)}
}

func inUnits(bytes int) string {
	if bytes >= 1<<20 {
		return fmt.Sprint(bytes>>20, " MB")
	}
	return fmt.Sprint(bytes>>10, " KB")
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return fmt.Sprintf("%.200s", line)
}
