package safefile

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// WriteOwn stores a file of Alcove's own, such as a thumbnail, whole or not at all. It needs no Permit, and may replace one.
func WriteOwn(path string, contents []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.Create(path + "." + rand.Text())
	if err != nil {
		return err
	}
	_, err = draft.Write(contents)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first failure is the one to tell
	}
	return err
}
