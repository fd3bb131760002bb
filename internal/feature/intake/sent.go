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
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/resumable"
)

// Sent is what one backup app has sent, as the tree of names that it gave it. Changing it never touches a filed photo.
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

func (s Sent) app() db.ID { return s.call.AppPassword.ID }

func (s Sent) names(read db.Reader, condition string, args ...any) ([]SentName, error) {
	return db.Collect(read.Query(`SELECT name, size_bytes, modified_at, intake_id FROM view_sent_names WHERE `+condition+` AND app_password_id = ? ORDER BY name`, append(args, s.app())...),
		func(n *SentName) []any { return []any{&n.Name, &n.Size, &n.Modified, &n.Version} })
}

func (s Sent) find(read db.Reader, at string) (SentName, error) {
	folder, name := path.Split(path.Clean(at))
	if name == "" {
		return SentName{Modified: time.Unix(0, 0)}, nil
	}
	found, err := s.names(read, `folder = ? AND name = ?`, folder, name)
	if len(found) == 0 {
		return SentName{}, cmp.Or(err, fs.ErrNotExist)
	}
	return found[0], err
}

func asFolder(at string) string { return strings.TrimSuffix(path.Clean(at), "/") + "/" }

// Find looks one name up.
func (s Sent) Find(ctx context.Context, at string) (SentName, error) {
	return s.find(s.call.Read(ctx), at)
}

// List returns what a folder holds.
func (s Sent) List(ctx context.Context, at string) ([]SentName, error) {
	return s.names(s.call.Read(ctx), `folder = ?`, asFolder(at))
}

// vacant refuses a name that is taken, or whose folder is not there.
func (s Sent) vacant(read db.Reader, at string) error {
	if _, err := s.find(read, at); !errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(err, fs.ErrExist)
	}
	above, err := s.find(read, path.Dir(path.Clean(at)))
	if err == nil && (!above.Version.IsZero() || len(at) > resumable.MaxPathBytes) {
		return fs.ErrNotExist
	}
	return err
}

// note records a name, and the folders above it, which not every app makes first.
func (s Sent) note(tx *db.Tx, at string, n SentName) {
	folder, name := path.Split(path.Clean(at))
	tx.Exec(`INSERT OR REPLACE INTO main.view_sent_names VALUES (?, ?, ?, ?, ?, ?)`, s.app(), folder, name, n.Size, n.Modified, n.Version)
	for folder != "/" {
		folder, name = path.Split(path.Clean(folder))
		tx.Exec(`INSERT OR IGNORE INTO main.view_sent_names VALUES (?, ?, ?, 0, ?, NULL)`, s.app(), folder, name, tx.Now)
	}
}

// MakeFolder adds one.
func (s Sent) MakeFolder(ctx context.Context, at string) error {
	return s.call.Write(ctx, func(tx *db.Tx) error {
		err := s.vacant(tx, at)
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
	if path.Clean(at) == "/" {
		return fs.ErrPermission
	}
	var gone SentName
	err := s.call.Write(ctx, func(tx *db.Tx) error {
		gone, _ = s.find(tx, at) // one that is not there has no version
		s.drop(tx, at)
		tx.Exec(`DELETE FROM view_sent_names WHERE app_password_id = ?1 AND `+below, s.app(), asFolder(at))
		return nil
	})
	if err == nil {
		s.withdraw(ctx, gone)
	}
	return err
}

func (s Sent) drop(tx *db.Tx, at string) {
	folder, name := path.Split(path.Clean(at))
	tx.Exec(`DELETE FROM view_sent_names WHERE app_password_id = ? AND folder = ? AND name = ?`, s.app(), folder, name)
}

// withdraw deletes a file that is no photo, once its app has deleted or replaced it. Apps try a server out with such files.
func (s Sent) withdraw(ctx context.Context, n SentName) {
	s.intake.note(ctx, s.intake.ifStill(ctx, n.Version, []state{rejected}, func(e *entry) error {
		if unfit(e) == "" {
			return nil
		}
		return s.intake.discard(ctx, e)
	}))
}

// Rename moves a name, with all below it. Some apps send a photo under a passing name, so a rejected file is judged again by its new one.
func (s Sent) Rename(ctx context.Context, from, to string) error {
	ctx, in := context.WithoutCancel(ctx), s.intake
	moved, err := s.Find(ctx, from)
	if err != nil {
		return err
	} else if moved.Version.IsZero() {
		return s.call.Write(ctx, func(tx *db.Tx) error { return s.move(tx, from, to) })
	}
	folder, name, err := resumable.Split(to)
	if err != nil {
		return err
	}
	return in.holds.Alone(moved.Version, func() error {
		found, err := entries(s.call.Read(ctx), `id = ? AND +state NOT IN ('filed', 'duplicate')`, moved.Version)
		var e *entry
		if len(found) > 0 {
			if e = &found[0]; e.state == filing {
				err = in.file(ctx, e)
			}
		}
		if err != nil {
			return err
		}
		again := e != nil && e.state != filed && e.state != duplicate
		// In one change, so that no stop leaves a photo rejected while its app believes it safe.
		err = s.call.Write(ctx, func(tx *db.Tx) error {
			if again {
				e.folder, e.name, e.state = folder, name, waiting
				e.store(tx)
			}
			return s.move(tx, from, to)
		})
		if err != nil || !again {
			return err
		}
		in.note(ctx, in.file(ctx, e))
		return s.confirm(ctx, e, to)
	})
}

func (s Sent) move(tx *db.Tx, from, to string) error {
	moved, err := s.find(tx, from)
	if err != nil || strings.HasPrefix(asFolder(to), asFolder(from)) {
		return cmp.Or(err, fs.ErrInvalid)
	}
	if err := s.vacant(tx, to); err != nil {
		return err
	}
	s.drop(tx, from)
	tx.Exec(`UPDATE view_sent_names SET folder = ?3 || substr(folder, length(?2) + 1) WHERE app_password_id = ?1 AND `+below, s.app(), asFolder(from), asFolder(to))
	s.note(tx, to, moved)
	return nil
}

// confirm refuses a photo that its owner may not have, lest the app take it for backed up and free its room on the phone.
func (s Sent) confirm(ctx context.Context, e *entry, at string) error {
	if e.state != rejected || e.reason != kindIsOff {
		return nil
	}
	err := s.call.Write(ctx, func(tx *db.Tx) error {
		s.drop(tx, at)
		return nil
	})
	return s.intake.giveUp(ctx, e, cmp.Or[error](err, problem.Forbidden("%s", e.reason.sentence())))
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
	return replaced, in.holds.Alone(e.id, func() (err error) {
		if e.size, err = in.receive(ctx, e, resumable.Body(s.call.Response, s.call.Request, resumable.MaxFileBytes, resumable.ErrTooLarge)); err != nil {
			return err
		}
		resumable.NoDeadline(s.call.Response)
		err = in.complete(ctx, e, func(tx *db.Tx) {
			if e.modifiedNS == 0 {
				modified = tx.Now
			}
			s.note(tx, at, SentName{Size: e.size, Modified: modified, Version: e.id})
		})
		if err != nil {
			return err
		}
		s.withdraw(ctx, before)
		return s.confirm(ctx, e, at)
	})
}
