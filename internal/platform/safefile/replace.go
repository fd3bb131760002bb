package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrOwner means that a copy could not be given the owner of its original, which was therefore kept.
var ErrOwner = errors.New("the file's owner cannot be kept")

// Redraft is a verified new version of a file, on disk beside it and hidden from scans. A stop
// before Swap leaves the file as it was, and RemoveDraft then clears up.
type Redraft struct {
	Digest
	// Info holds for the file once it has been swapped in.
	Info fs.FileInfo

	permit Permit
	name   string
	was    fs.FileInfo
}

// Redraft has write make a new version of a file, gives it the file's owner, permissions and extended
// attributes, and has verify read it back from the disk. was describes the file as its caller read it.
func (p Permit) Redraft(name string, was fs.FileInfo, write func(io.Writer) error, verify func(r io.ReaderAt, size int64) error) (*Redraft, error) {
	p.batch = nil
	r := &Redraft{permit: p, name: name, was: was}
	err := p.within(func(root *os.Root) error {
		if err := r.stillReplaces(root); err != nil {
			return err
		}
		// The folder's permissions would allow it, but its owner has marked the file itself as not to be changed.
		if was.Mode().Perm()&0o222 == 0 {
			return fs.ErrPermission
		}
		if err := p.Step("write"); err != nil {
			return err
		}
		if err := unlessGone(root.Remove(draftOf(name))); err != nil {
			return err
		}
		draft, err := root.OpenFile(draftOf(name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		if err = errors.Join(r.fill(root, draft, write, verify), draft.Close()); err == nil {
			r.Info, err = root.Lstat(draftOf(name)) // a network share may set the time only now
		}
		if err != nil {
			_ = root.Remove(draftOf(name)) // the first failure is the one to tell
		}
		return err
	})
	return r, err
}

func (r *Redraft) fill(root *os.Root, draft *os.File, write func(io.Writer) error, verify func(io.ReaderAt, int64) error) error {
	original, err := root.Open(filepath.FromSlash(r.name))
	if err != nil {
		return err
	}
	if err := errors.Join(takeAfter(draft, original, r.was), original.Close()); err != nil {
		return err
	}
	written := newDigester()
	if err := write(io.MultiWriter(draft, written)); err != nil {
		return err
	}
	if err := errors.Join(draft.Sync(), r.permit.Step("verify")); err != nil {
		return err
	}
	if r.Digest, err = digestIn(root, draftOf(r.name)); err != nil {
		return err
	} else if r.Digest != written.digest() {
		return ErrMismatch
	}
	err = verify(draft, r.Size)
	// A change to the original explains a failed check better than the check does.
	if changed := r.stillReplaces(root); changed != nil {
		return changed
	}
	return err
}

func (r *Redraft) stillReplaces(root *os.Root) error {
	if err := r.permit.allowed(root, r.name); err != nil {
		return err
	}
	switch now, err := root.Lstat(filepath.FromSlash(r.name)); {
	case err != nil:
		return err
	case !now.Mode().IsRegular():
		return ErrLink
	case !os.SameFile(now, r.was) || now.Size() != r.was.Size() || !now.ModTime().Equal(r.was.ModTime()) || now.Mode() != r.was.Mode():
		return ErrChanged
	}
	return nil
}

// Swap gives the new version the file's name, at one stroke. The old bytes are never written
// to, so any other name that they have keeps them. The error is ErrChanged if the file has
// changed since it was read; after any error, RemoveDraft clears up.
func (r *Redraft) Swap() error {
	return r.permit.within(func(root *os.Root) error {
		if err := r.permit.Step("replace"); err != nil {
			return err
		}
		if err := r.stillReplaces(root); err != nil {
			return err
		}
		name := filepath.FromSlash(r.name)
		if err := root.Rename(draftOf(r.name), name); err != nil {
			return err
		}
		return syncFolderOf(root, name)
	})
}

// takeAfter sets the owner first, since that clears some permissions.
func takeAfter(draft, original *os.File, was fs.FileInfo) error {
	own, err := draft.Stat()
	if err != nil {
		return err
	}
	if err := copyOwner(draft, own, was); err != nil {
		return err
	}
	if err := copyAttributes(draft, original); err != nil || own.Mode() == was.Mode() {
		return err
	}
	return draft.Chmod(was.Mode())
}
