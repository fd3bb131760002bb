package intake

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Sent is what backup apps have sent to one space, as the tree of names that they gave it. Changing it never touches a filed photo.
// Its paths begin with a slash.
type Sent struct {
	intake *Intake
	call   *access.Call
}

// SentName is a file or a folder in it.
type SentName struct {
	Name     string
	Size     int64
	Modified time.Time
	// Version is zero for a folder.
	Version db.ID
}

// SentBy returns the tree of a caller who has an app password.
func (in *Intake) SentBy(call *access.Call) (Sent, error) {
	switch {
	case !call.AppPassword.PhotoBackup:
		return Sent{}, problem.Forbidden("This app password was not made for backing up photos. Make one that is, under Connect an app.")
	case call.OwnSpace().IsZero():
		return Sent{}, problem.Forbidden("View is not open to this profile.")
	}
	return Sent{in, call}, nil
}

func sentNames(read db.Reader, condition string, args ...any) ([]SentName, error) {
	return db.Collect(read.Query(`SELECT name, size_bytes, modified_at, intake_id FROM view_sent_names WHERE `+condition+` ORDER BY name`, args...),
		func(n *SentName) []any { return []any{&n.Name, &n.Size, &n.Modified, &n.Version} })
}

func find(read db.Reader, at string) (SentName, error) {
	folder, name := path.Split(path.Clean(at))
	if name == "" {
		return SentName{Modified: time.Unix(0, 0)}, nil
	}
	found, err := sentNames(read, `folder = ? AND name = ?`, folder, name)
	if len(found) == 0 {
		return SentName{}, cmp.Or(err, fs.ErrNotExist)
	}
	return found[0], err
}

func asFolder(at string) string { return strings.TrimSuffix(path.Clean(at), "/") + "/" }

// Find looks one name up.
func (s Sent) Find(ctx context.Context, at string) (SentName, error) {
	return find(s.call.Read(ctx), at)
}

// List returns what a folder holds.
func (s Sent) List(ctx context.Context, at string) ([]SentName, error) {
	return sentNames(s.call.Read(ctx), `folder = ?`, asFolder(at))
}

// vacant refuses a name that is taken, or whose folder is not there.
func vacant(read db.Reader, at string) error {
	if _, err := find(read, at); !errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(err, fs.ErrExist)
	}
	above, err := find(read, path.Dir(path.Clean(at)))
	if err == nil && (!above.Version.IsZero() || len(at) > maxPathBytes) {
		return fs.ErrNotExist
	}
	return err
}

// note records a name, and the folders above it, which not every app makes first.
func (s Sent) note(tx *db.Tx, at string, n SentName) {
	folder, name := path.Split(path.Clean(at))
	tx.Exec(`INSERT OR REPLACE INTO main.view_sent_names VALUES (?, ?, ?, ?, ?, ?)`, s.call.OwnSpace(), folder, name, n.Size, n.Modified, n.Version)
	for folder != "/" {
		folder, name = path.Split(path.Clean(folder))
		tx.Exec(`INSERT OR IGNORE INTO main.view_sent_names VALUES (?, ?, ?, 0, ?, NULL)`, s.call.OwnSpace(), folder, name, tx.Now)
	}
}

// MakeFolder adds one.
func (s Sent) MakeFolder(ctx context.Context, at string) error {
	return s.call.Write(ctx, func(tx *db.Tx) error {
		err := vacant(tx, at)
		if err == nil {
			s.note(tx, at, SentName{Modified: tx.Now})
		}
		return err
	})
}

// below matches the folders that begin with ?2, which ends in a slash. The byte after a slash is a zero.
const below = `folder >= ?2 AND folder < substr(?2, 1, length(?2) - 1) || '0'`

// Forget takes a name out of the tree, with all below it.
func (s Sent) Forget(ctx context.Context, at string) error {
	folder, name := path.Split(path.Clean(at))
	if name == "" {
		return fs.ErrPermission
	}
	return s.call.Write(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM view_sent_names WHERE owner_profile_id = ? AND folder = ? AND name = ?`, s.call.OwnSpace(), folder, name)
		tx.Exec(`DELETE FROM view_sent_names WHERE owner_profile_id = ?1 AND `+below, s.call.OwnSpace(), asFolder(at))
		return nil
	})
}

// Rename moves a name, with all below it. Some apps send a photo under a passing name, so a rejected file is judged again by its new one.
func (s Sent) Rename(ctx context.Context, from, to string) error {
	var moved SentName
	err := s.call.Write(ctx, func(tx *db.Tx) (err error) {
		if moved, err = find(tx, from); err != nil || strings.HasPrefix(asFolder(to), asFolder(from)) {
			return cmp.Or(err, fs.ErrInvalid)
		}
		if err := vacant(tx, to); err != nil {
			return err
		}
		folder, name := path.Split(path.Clean(from))
		tx.Exec(`DELETE FROM view_sent_names WHERE owner_profile_id = ? AND folder = ? AND name = ?`, s.call.OwnSpace(), folder, name)
		tx.Exec(`UPDATE view_sent_names SET folder = ?3 || substr(folder, length(?2) + 1) WHERE owner_profile_id = ?1 AND `+below, s.call.OwnSpace(), asFolder(from), asFolder(to))
		s.note(tx, to, moved)
		return nil
	})
	folder, name, _ := split(to) // a bad name is empty, which is no photo's
	if err != nil || photo.SortByName(name) == photo.NotAPhoto {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	return s.intake.ifStill(ctx, moved.Version, []state{rejected}, func(e *entry) error {
		e.folder, e.name, e.state = folder, name, waiting
		err := s.intake.save(ctx, e)
		if err == nil {
			s.intake.note(ctx, s.intake.file(ctx, e))
		}
		return err
	})
}

// Receive takes the request's body in as a file, and lists it only once all of it is safe. modified may be zero.
func (s Sent) Receive(ctx context.Context, at string, modified time.Time) (replaced bool, err error) {
	before, err := s.Find(ctx, at)
	if replaced = err == nil; replaced && before.Version.IsZero() {
		return false, problem.New(http.StatusMethodNotAllowed, "A folder has that name.")
	}
	ctx, in := context.WithoutCancel(ctx), s.intake
	e, err := in.begin(ctx, s.call.Viewer, fromWebDAV, at, max(s.call.Request.ContentLength, 0), modified)
	if err != nil {
		return false, err
	}
	return replaced, in.alone(e.id, func() (err error) {
		if e.size, err = in.receive(ctx, s.call, e, MaxFileBytes); err != nil {
			in.note(ctx, in.discard(ctx, e))
			return err
		}
		return in.complete(ctx, e, func(tx *db.Tx) {
			if e.modifiedNS == 0 {
				modified = tx.Now
			}
			s.note(tx, at, SentName{Size: e.size, Modified: modified, Version: e.id})
		})
	})
}
