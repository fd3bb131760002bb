//go:build !linux

package safefile

import (
	"errors"
	"os"
)

func renameAtOnce(*os.Root, string, *os.Root, string) error { return errors.ErrUnsupported }
