package mediafile

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Reason words an error as a sentence for the file's owner.
func Reason(err error) string {
	if !FileAtFault(err) {
		return fmt.Sprintf("The file cannot be read: %v.", problem.Cause(err))
	}
	reason := strings.ToValidUTF8(strings.ReplaceAll(err.Error(), "\n", "; "), "\uFFFD")
	initial, size := utf8.DecodeRuneInString(reason)
	return string(unicode.ToUpper(initial)) + strings.TrimSuffix(reason[size:], ".") + "."
}
