package destination

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// marker tells the folder from the empty mount point that is left when its drive is away.
const marker = ".alcove-backups"

type folder struct {
	path   string
	marked bool
}

func (f folder) prepare(context.Context) error {
	if info, err := os.Stat(f.path); err != nil || !info.IsDir() {
		return failed("There is no folder at %s.", f.path)
	}
	note := "Alcove sends backups to this folder only while this file is in it.\n"
	return f.explain("written", os.WriteFile(filepath.Join(f.path, marker), []byte(note), 0o600))
}

func (f folder) present() error {
	if _, err := os.Stat(filepath.Join(f.path, marker)); f.marked && err != nil {
		return failed("The drive of %s seems to be away. If it is there, test the destination to use it again.", f.path)
	}
	return nil
}

func (f folder) put(_ context.Context, name string, content *io.SectionReader) error {
	if err := f.present(); err != nil {
		return err
	}
	return f.explain("written", WriteFile(filepath.Join(f.path, name), func(to io.Writer) error {
		_, err := io.Copy(to, content)
		return err
	}))
}

// WriteFile makes a file appear at path whole and on disk, or not at all.
func WriteFile(path string, write func(io.Writer) error) error {
	draft, err := os.OpenFile(path+Partial, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err = write(draft); err == nil {
		err = draft.Sync()
	}
	if closing := draft.Close(); err == nil {
		err = closing
	}
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if dir, failure := os.Open(filepath.Dir(path)); failure == nil {
		_ = dir.Sync() // not every system can
		_ = dir.Close()
	}
	return err
}

func (f folder) open(_ context.Context, name string) (io.ReadCloser, error) {
	if err := f.present(); err != nil {
		return nil, err
	}
	file, err := os.Open(filepath.Join(f.path, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrGone
	} else if err != nil {
		return nil, f.explain("read", err)
	}
	forgetCached(file)
	return file, nil
}

func (f folder) remove(_ context.Context, name string) error {
	if err := f.present(); err != nil {
		return err
	}
	for _, name := range []string{name + Partial, name} {
		if err := os.Remove(filepath.Join(f.path, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return f.explain("changed", err)
		}
	}
	return nil
}

func (f folder) explain(done string, err error) error {
	if err != nil {
		return failed("The folder %s cannot be %s: %s.", f.path, done, reason(err))
	}
	return nil
}
