package problem

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestProblemSurvivesWrapping(t *testing.T) {
	for status, err := range map[int]error{
		422: Invalid("%s is odd.", "100%d"), 409: Conflict("%s is odd.", "100%d"), 403: Forbidden("%s is odd.", "100%d"),
	} {
		found, _ := errors.AsType[*Problem](fmt.Errorf("add a folder: %w", err))
		testenv.Equal(t, "problem", found, &Problem{Status: status, Sentence: "100%d is odd."})
		testenv.Equal(t, "text", err.Error(), "100%d is odd.")
	}
}

func TestCauseDropsTheOperationAndPath(t *testing.T) {
	err := fmt.Errorf("scan: %w", &fs.PathError{Op: "open", Path: "/private", Err: syscall.EACCES})
	testenv.Equal[error](t, "cause", Cause(err), syscall.EACCES)
	testenv.Equal(t, "cause of nothing", Cause(nil), nil)
}
