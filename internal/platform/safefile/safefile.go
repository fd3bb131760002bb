// Package safefile is the only code that changes a folder of a person's files. A file is
// replaced by nothing but its own Redraft, and a change that has returned is on disk.
//
// Its callers keep the journal: they record what they intend, call, and record the outcome.
// Each change can be repeated after a stop at any point.
package safefile

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"
)

// ErrMismatch means that a copy is not what it should be. It has been removed.
var ErrMismatch = errors.New("the copy differs from the original")

// ErrAway means that the folder itself is not there, as when its drive has been unplugged.
var ErrAway = errors.New("the folder is not there")

// Permit is leave to change one folder. Only core/library issues one.
type Permit struct {
	folder string
	// step is told before each step that touches the disk, and stops the change there with an error.
	step func(name string) error
	// guard and batch may be nil.
	guard func(name string) error
	batch *batch
}

// Grant is for core/library alone. step may be nil: tests use it to stop a change as a kill would, with nothing cleaned up.
func Grant(folder string, step func(name string) error) Permit {
	return Permit{folder: folder, step: step}
}

// Step marks a point in a caller's own sequence at which a test may stop it.
func (p Permit) Step(name string) error {
	if p.step == nil {
		return nil
	}
	return p.step(name)
}

// Digest is what a file holds.
type Digest struct {
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// DigestOf reads to the end.
func DigestOf(contents io.Reader) (Digest, error) {
	d := newDigester()
	_, err := io.Copy(d, contents)
	return d.digest(), err
}

// digester works out the Digest of what is written to it.
type digester struct {
	hash hash.Hash
	size int64
}

func newDigester() *digester { return &digester{hash: sha256.New()} }

func (d *digester) Write(piece []byte) (int, error) {
	d.size += int64(len(piece))
	return d.hash.Write(piece)
}

func (d *digester) digest() Digest { return Digest{d.size, hex.EncodeToString(d.hash.Sum(nil))} }

// within gives change the folder, out of which no name or link can lead.
func (p Permit) within(change func(*os.Root) error) error {
	if p.folder == "" {
		return fs.ErrPermission
	}
	if p.batch != nil && p.batch.root != nil {
		return change(p.batch.root)
	}
	root, err := os.OpenRoot(p.folder)
	if errors.Is(err, fs.ErrNotExist) {
		return &fs.PathError{Op: "open", Path: p.folder, Err: ErrAway}
	} else if err != nil {
		return err
	}
	if p.batch != nil {
		p.batch.root = root
	} else {
		defer root.Close()
	}
	return change(root)
}

// Digest reads a file, named by a slash-separated path as everywhere here.
func (p Permit) Digest(name string) (d Digest, err error) {
	err = p.within(func(root *os.Root) error {
		d, err = digestIn(root, name)
		return err
	})
	return d, err
}

func digestIn(root *os.Root, name string) (Digest, error) {
	file, err := root.Open(filepath.FromSlash(name))
	if err != nil {
		return Digest{}, err
	}
	defer file.Close()
	return DigestOf(file)
}

// Exists reports whether anything has that name.
func (p Permit) Exists(name string) (exists bool, err error) {
	err = p.within(func(root *os.Root) error {
		_, err := root.Lstat(filepath.FromSlash(name))
		if exists = err == nil; errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return exists, err
}

// draftOf is hidden from scans, and the same each time, so that a repeat takes the place of what a stop left.
func draftOf(name string) string {
	return filepath.FromSlash(path.Join(path.Dir(name), fmt.Sprintf(".alcove-draft-%016x", xxh3.HashString(name))))
}

// Put writes a new file beside its name, reads it back, and only then names it. The error is
// fs.ErrExist if the name is taken, and ErrMismatch if what was written is not want.
func (p Permit) Put(name string, contents io.Reader, want Digest) error {
	return p.put(name, contents, func(*os.Root, string) (Digest, error) { return want, nil })
}

// put asks what the draft should hold once it is written.
func (p Permit) put(name string, contents io.Reader, wanted func(root *os.Root, draft string) (Digest, error)) error {
	p.batch = nil // a new file is on disk, with the folders above it, before anything relies on it
	return p.within(func(root *os.Root) error {
		draft := draftOf(name)
		if err := p.allowed(root, name); err != nil {
			return err
		}
		if err := p.makeParents(root, name); err != nil {
			return err
		}
		if err := p.Step("write"); err != nil {
			return err
		}
		// A stop may have left the draft as a second name of the finished file, which must not be written through.
		if err := unlessGone(root.Remove(draft)); err != nil {
			return err
		}
		err := writeSynced(root, draft, contents)
		if stop := p.Step("verify"); stop != nil {
			return stop
		}
		var want Digest
		if err == nil {
			want, err = wanted(root, draft)
		}
		if err == nil {
			var written Digest
			if written, err = digestIn(root, draft); err == nil && written != want {
				err = ErrMismatch
			}
		}
		if err == nil {
			if err = p.rename(root, draft, filepath.FromSlash(name)); !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
		return errors.Join(err, unlessGone(root.Remove(draft)))
	})
}

func writeSynced(root *os.Root, name string, contents io.Reader) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, contents)
	return errors.Join(err, file.Sync(), file.Close())
}

// Move renames a file within the folder. The error is fs.ErrExist if another file has the name.
func (p Permit) Move(from, to string) error {
	return p.within(func(root *os.Root) error {
		if err := errors.Join(p.allowed(root, from), p.allowed(root, to)); err != nil {
			return err
		}
		if err := makeParents(root, to); err != nil {
			return err
		}
		return p.rename(root, filepath.FromSlash(from), filepath.FromSlash(to))
	})
}

// rename links first, since a link fails where a rename would replace. A stop leaves both names, and a repeat finishes.
func (p Permit) rename(root *os.Root, from, to string) error {
	if err := p.Step("link"); err != nil {
		return err
	}
	source, err := root.Lstat(from)
	if err != nil {
		return err
	}
	if linkErr := root.Link(from, to); linkErr != nil {
		switch target, err := root.Lstat(to); {
		case errors.Is(err, fs.ErrNotExist): // the file system has no links
			return errors.Join(root.Rename(from, to), syncFolderOf(root, to), syncFolderOf(root, from))
		case err != nil:
			return err
		// Where case does not count, the two may be one name, and removing it would lose the file.
		case !os.SameFile(source, target) || sameButForCase(from, to):
			return &fs.PathError{Op: "move", Path: to, Err: fs.ErrExist}
		}
	}
	if err = errors.Join(syncFolderOf(root, to), p.Step("unlink")); err == nil {
		err = root.Remove(from)
	}
	if err == nil {
		return syncFolderOf(root, from)
	}
	// In a library folder a file that is in use must not be left with two names, which a scan would take for two files.
	if _, absent := root.Lstat(from); absent == nil && p.guard != nil {
		err = errors.Join(err, p.Remove(filepath.ToSlash(to)))
	}
	return err
}

// Remove deletes a file, or a folder that is empty. One that has gone already is no error.
func (p Permit) Remove(name string) error {
	return p.within(func(root *os.Root) error {
		if err := p.allowed(root, name); err != nil {
			return err
		}
		if err := p.Step("remove"); err != nil {
			return err
		}
		if err := root.Remove(filepath.FromSlash(name)); err != nil {
			return unlessGone(err)
		}
		return p.syncSoon(root, name)
	})
}

// MakeFolder makes a folder, and those above it.
func (p Permit) MakeFolder(name string) error {
	return p.within(func(root *os.Root) error {
		if err := p.allowed(root, name); err != nil {
			return err
		}
		return p.makeParents(root, name+"/.keep")
	})
}

// RemoveEmptyFolders removes dir and those above it for as long as they are empty, and leaves top.
func (p Permit) RemoveEmptyFolders(dir, top string) {
	_ = p.within(func(root *os.Root) error { // an empty folder that stays does no harm
		for ; dir != top && dir != "."; dir = path.Dir(dir) {
			if info, err := root.Lstat(filepath.FromSlash(dir)); err != nil || !info.IsDir() ||
				p.allowed(root, dir) != nil || (p.guard != nil && p.Step("remove folder") != nil) || root.Remove(filepath.FromSlash(dir)) != nil {
				break
			}
		}
		return nil
	})
}

func makeParents(root *os.Root, name string) error { return Permit{}.makeParents(root, name) }

func (p Permit) makeParents(root *os.Root, name string) error {
	dir := path.Dir(name)
	if _, err := root.Stat(filepath.FromSlash(dir)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := p.makeParents(root, dir); err != nil {
		return err
	}
	if p.guard != nil {
		if err := p.Step("make folder"); err != nil {
			return err
		}
	}
	if err := root.Mkdir(filepath.FromSlash(dir), 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return p.syncSoon(root, dir)
}

func syncFolderOf(root *os.Root, name string) error { return syncFolder(root, filepath.Dir(name)) }

func syncFolder(root *os.Root, dir string) error {
	folder, err := root.Open(dir)
	if err != nil {
		return err
	}
	_ = folder.Sync() // not every system can
	return folder.Close()
}

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func sameButForCase(a, b string) bool {
	return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b))
}
