// Package problem marks the errors whose text is written for a person. Any
// other error goes to the log, and the person hears only that something failed.
package problem

import (
	"errors"
	"fmt"
	"net/http"
)

// Problem is a refusal that is safe to show, with the HTTP status that fits it.
type Problem struct {
	Status   int
	Sentence string
	// Step names what the caller can do to be let through, for a program to act on.
	Step string
	// Shown is what the caller must be shown to take that step.
	Shown any
}

func (p *Problem) Error() string { return p.Sentence }

// ErrNotFound is the one answer for what is absent and for what is hidden.
var ErrNotFound = New(http.StatusNotFound, "There is nothing here.")

// New returns a Problem with the given status.
func New(status int, sentence string, args ...any) error {
	return &Problem{Status: status, Sentence: fmt.Sprintf(sentence, args...)}
}

// Invalid refuses input that cannot be used.
func Invalid(sentence string, args ...any) error {
	return New(http.StatusUnprocessableEntity, sentence, args...)
}

// Conflict refuses a request that the present state rules out.
func Conflict(sentence string, args ...any) error {
	return New(http.StatusConflict, sentence, args...)
}

// Forbidden refuses a caller who lacks the right.
func Forbidden(sentence string, args ...any) error {
	return New(http.StatusForbidden, sentence, args...)
}

// Needs refuses a caller until they have taken a step.
func Needs(step, sentence string) error {
	return &Problem{Status: http.StatusForbidden, Sentence: sentence, Step: step}
}

// TooMany refuses a caller who must wait.
func TooMany(sentence string, args ...any) error {
	return New(http.StatusTooManyRequests, sentence, args...)
}

// Cause returns the innermost error, which for a file or network operation is
// the system's reason without the operation and path that Go puts before it.
func Cause(err error) error {
	for {
		inner := errors.Unwrap(err)
		if inner == nil {
			return err
		}
		err = inner
	}
}
