package safefile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"
)

var (
	// ErrChanged means that the original was written to while it was being copied. It is as its writer left it.
	ErrChanged = errors.New("the file changed while it was being copied")
	// ErrDiffers means that a file is not the exact copy that it was taken for. Both are kept.
	ErrDiffers = errors.New("the two files differ")

	errOtherDrive = errors.New("the two names are on different file systems")
)

// Stamp is what a copy takes from its original besides the contents. Zero is the original's own.
type Stamp struct {
	ModifiedNS int64
	Mode       fs.FileMode
}

// StampOf returns a file's or a directory's Stamp.
func StampOf(info fs.FileInfo) Stamp { return Stamp{info.ModTime().UnixNano(), info.Mode().Perm()} }

// Stat describes what has that name, without following a link.
func (p Permit) Stat(name string) (info fs.FileInfo, err error) {
	err = p.within(func(root *os.Root) error {
		info, err = root.Lstat(filepath.FromSlash(name))
		return err
	})
	return info, err
}

// with opens both folders of a transfer.
func (p Permit) with(other Permit, change func(own, others *os.Root) error) error {
	return p.within(func(own *os.Root) error {
		return other.within(func(others *os.Root) error { return change(own, others) })
	})
}

// MoveTo moves a file to a new name in target, which may be this folder or one on any
// drive. Across drives the original goes only once its copy is on disk and has the same
// SHA-256. The error is fs.ErrExist if the name is taken. A stop may leave both
// names, and RemoveCopy then finishes the move.
func (p Permit) MoveTo(ctx context.Context, from string, target Permit, to string) error {
	return p.with(target, func(source, destination *os.Root) error {
		if err := errors.Join(p.allowed(source, from), target.allowed(destination, to)); err != nil {
			return err
		}
		before, err := source.Lstat(filepath.FromSlash(from))
		if err == nil {
			err = target.makeParents(destination, to)
		}
		if err == nil {
			err = p.Step("rename")
		}
		if err == nil {
			err = renameAtOnce(source, from, destination, to)
		}
		if errors.Is(err, errors.ErrUnsupported) {
			if p.folder == target.folder {
				return p.rename(source, filepath.FromSlash(from), filepath.FromSlash(to))
			}
			if os.Link(p.absolute(from), target.absolute(to)) == nil {
				return p.removeOriginal(from, before, target, to, syncUpTo(destination, to))
			}
			err = errOtherDrive
		}
		if errors.Is(err, errOtherDrive) {
			if err := p.CopyTo(ctx, from, target, to, Stamp{}); err != nil {
				return err
			}
			return p.removeOriginal(from, before, target, to, syncUpTo(destination, to))
		}
		if err != nil {
			return err
		}
		return errors.Join(target.syncSoon(destination, to), p.syncSoon(source, from))
	})
}

func (p Permit) absolute(name string) string {
	return filepath.Join(p.folder, filepath.FromSlash(name))
}

// removeOriginal ends a move that has left two names. If the old one has to stay, the new one goes.
func (p Permit) removeOriginal(from string, before fs.FileInfo, target Permit, to string, err error) error {
	if err == nil {
		err = p.unchanged(from, before)
	}
	if err == nil {
		err = p.Remove(from)
	}
	if err == nil {
		return nil
	}
	if _, absent := p.Stat(from); absent != nil {
		return err // the copy may be all that there is
	}
	return errors.Join(err, target.Remove(to))
}

// syncUpTo puts a name on disk with every folder above it, which a Batch may have just made.
func syncUpTo(root *os.Root, name string) (err error) {
	for ; name != "." && err == nil; name = path.Dir(name) {
		err = syncFolderOf(root, filepath.FromSlash(name))
	}
	return err
}

func (p Permit) unchanged(name string, before fs.FileInfo) error {
	now, err := p.Stat(name)
	if err == nil && (now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime())) {
		return ErrChanged
	}
	return err
}

// CopyTo copies a file to a new name in target, as Put writes one, with its time and
// permissions. It only reads this folder.
func (p Permit) CopyTo(ctx context.Context, from string, target Permit, to string, stamp Stamp) error {
	return p.within(func(source *os.Root) error {
		before, err := source.Lstat(filepath.FromSlash(from))
		if err != nil {
			return err
		}
		if !before.Mode().IsRegular() {
			return &fs.PathError{Op: "copy", Path: from, Err: ErrLink}
		}
		original, err := source.Open(filepath.FromSlash(from))
		if err != nil {
			return err
		}
		defer original.Close()
		if stamp == (Stamp{}) {
			stamp = StampOf(before)
		}
		read := newDigester()
		err = target.put(to, io.TeeReader(stoppable{ctx, original}, read), func(root *os.Root, draft string) (Digest, error) {
			_ = root.Chmod(draft, stamp.Mode) // not every file system has permissions, or lets times be set
			_ = root.Chtimes(draft, time.Time{}, time.Unix(0, stamp.ModifiedNS))
			return read.digest(), p.unchanged(from, before)
		})
		if err != nil {
			_ = target.RemoveDraft(to) // the first failure is the one to tell
		}
		return err
	})
}

// RemoveDraft removes what a stop left of a copy that was to have that name.
func (p Permit) RemoveDraft(name string) error {
	draft := filepath.ToSlash(draftOf(name))
	if exists, err := p.Exists(draft); !exists {
		return err
	}
	return p.Remove(draft)
}

// stoppable ends a long copy when its context does.
type stoppable struct {
	ctx context.Context //nolint:containedctx // it lasts for one copy
	io.Reader
}

func (s stoppable) Read(into []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.Reader.Read(into)
}

// RemoveCopy removes a file once it has read both it and kept, which is in other, and
// found the same SHA-256. The error is ErrDiffers if they are not two names with the same contents.
func (p Permit) RemoveCopy(name string, other Permit, kept string) error {
	before, err := p.Stat(name)
	if err != nil {
		return err
	}
	survivor, err := other.Stat(kept)
	if err != nil || !survivor.Mode().IsRegular() || survivor.Size() != before.Size() {
		return errors.Join(ErrDiffers, unlessGone(err))
	}
	here, errHere := os.Stat(p.absolute(path.Dir(name)))
	there, errThere := os.Stat(other.absolute(path.Dir(kept)))
	if err := errors.Join(errHere, errThere); err != nil {
		return err
	}
	// Where case does not count, or a drive is mounted twice, the two may be one name.
	if os.SameFile(here, there) && os.SameFile(before, survivor) && sameButForCase(path.Base(name), path.Base(kept)) {
		return ErrDiffers
	}
	own, errOwn := p.Digest(name)
	others, errOthers := other.Digest(kept)
	switch err := errors.Join(errOwn, errOthers, p.unchanged(name, before)); {
	case err != nil:
		return err
	case own != others:
		return ErrDiffers
	}
	if err := other.within(func(root *os.Root) error { return syncUpTo(root, kept) }); err != nil {
		return err
	}
	return p.Remove(name)
}

// IsEmptyFolder reports whether name is a directory with nothing at all in it.
func (p Permit) IsEmptyFolder(name string) (empty bool) {
	if info, err := p.Stat(name); err != nil || !info.IsDir() {
		return false
	}
	_ = p.within(func(root *os.Root) error { // what cannot be listed is not known to be empty
		dir, err := root.Open(filepath.FromSlash(name))
		if err != nil {
			return err
		}
		_, err = dir.Readdirnames(1)
		empty = errors.Is(err, io.EOF)
		return dir.Close()
	})
	return empty
}

// SetFolderMode gives a folder that has been made again the permissions that it had.
func (p Permit) SetFolderMode(name string, mode fs.FileMode) error {
	return p.within(func(root *os.Root) error {
		if err := p.allowed(root, name); err != nil {
			return err
		}
		info, err := root.Lstat(filepath.FromSlash(name))
		if err != nil || !info.IsDir() || info.Mode().Perm() == mode {
			return err
		}
		if err := p.Step("set mode"); err != nil {
			return err
		}
		return root.Chmod(filepath.FromSlash(name), mode|info.Mode()&(fs.ModeSetgid|fs.ModeSticky))
	})
}
