package writeback

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/tagwrite"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// playingFor is how long after someone's last word on their place a title counts as in use.
const playingFor = 15 * time.Minute

// holdUp is a reason to leave a file for a later run.
type holdUp string

func (h holdUp) Error() string { return string(h) }

const (
	errChanged holdUp = "It has changed since it was scanned, so it is read again first."
	errPlaying holdUp = "Someone is playing or reading it."
	errLinked  holdUp = "It is hard-linked to another copy, and new tags would part the two and double the space that they take."
)

// outcomeOf sorts an error of a write. What is left is the store's.
func outcomeOf(err error) (outcome, error) {
	if held, is := errors.AsType[holdUp](err); is {
		return outcome{status: Blocked, reason: string(held)}, nil
	} else if refusal, is := errors.AsType[tagwrite.Refusal](err); is {
		return outcome{status: Unsupported, reason: string(refusal)}, nil
	}
	switch {
	case errors.As(err, new(storeFailure)):
		return outcome{}, err
	case errors.Is(err, safefile.ErrChanged), errors.Is(err, fs.ErrNotExist):
		return outcomeOf(errChanged)
	case errors.Is(err, safefile.ErrLink):
		return outcome{status: Unsupported, reason: filing.Reason(err)}, nil
	case errors.As(err, new(*problem.Problem)):
		return outcome{status: Blocked, reason: filing.Reason(err)}, nil
	}
	return outcome{status: Failed, reason: filing.Reason(err)}, nil
}

// storeFailure is no fault of the file's, and ends the job.
type storeFailure struct{ error }

func (f storeFailure) Unwrap() error { return f.error }

func ofStore(err error) error {
	if err == nil {
		return nil
	}
	return storeFailure{err}
}

// writing is the write of one file.
type writing struct {
	*Writer
	*claim
	asked bool

	permit  safefile.Permit
	root    *os.Root
	subject subject
}

func pathOf(file catalog.KnownFile) string { return path.Join(file.Directory, file.Name) }

// write settles the claim, unless it returns an error.
func (w *writing) write(ctx context.Context) (err error) {
	read := w.Store.Read(ctx)
	if w.subject, err = subjectOf(read, w.KnownFile); err != nil {
		return ofStore(err)
	}
	remembered, err := recall(read, w.ID)
	if err != nil {
		return ofStore(err)
	}
	if !w.subject.corrected() && len(remembered.values) == 0 && !remembered.hasSidecar {
		return w.conclude(ctx, outcome{status: Verified}, nil)
	}
	if err := w.permit.Allows(w.path); err != nil {
		return err
	}
	if w.root, err = os.OpenRoot(w.Folder); err != nil {
		return err
	}
	defer w.root.Close()

	// A sidecar from a time when the file could not be written must not go on saying what is no longer so.
	if remembered.hasSidecar {
		if _, err := w.writeSidecar(ctx); err != nil && !errors.As(err, new(tagwrite.Refusal)) {
			return err
		}
	}
	refused := w.retag(ctx, remembered)
	// Players read a song's tags and no sidecar, so one that is only hard-linked waits until it is not.
	if !errors.As(refused, new(tagwrite.Refusal)) && (!errors.Is(refused, errLinked) || w.subject.work.Type == catalog.Track) {
		return refused
	}
	changed, err := w.writeSidecar(ctx)
	switch {
	case errors.Is(err, errNoSidecar):
		return refused
	case errors.Is(err, errTheirSidecar) && errors.Is(refused, errLinked):
		return errLinked + " " + holdUp(errTheirSidecar)
	case errors.Is(err, errTheirSidecar):
		return tagwrite.Refusal(refused.Error()) + " " + errTheirSidecar
	case err != nil:
		return err
	}
	return w.conclude(ctx, outcome{Verified, refused.Error(), InSidecar, changed}, nil)
}

func (w *writing) conclude(ctx context.Context, result outcome, with func(*db.Tx) error) error {
	return ofStore(w.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		w.settle(tx, result)
		if forgetPlace(tx, w.ID); with == nil {
			return nil
		}
		return with(tx)
	}))
}

func (w *writing) retag(ctx context.Context, remembered memory) (err error) {
	defer func() { // a file that breaks a writer costs that file alone
		if cause := recover(); cause != nil {
			err = tagwrite.Refusal(fmt.Sprintf("Alcove could not make sense of it (%v).", cause))
		}
	}()
	if !tagwrite.Writes(w.container) {
		return tagwrite.ErrOtherFormat
	}
	file, info, err := library.OpenIn(w.root, w.path)
	if err != nil {
		return err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	if info.Size() != w.Size || info.ModTime().UnixNano() != w.ModifiedNS {
		return errChanged
	}
	opened, err := tagwrite.Open(file, info.Size())
	if err != nil {
		return err
	}
	// What is no longer a correction goes back to what the file said itself.
	original := opened.Facts
	edit := remembered.undo(&original)
	for field, values := range w.subject.corrections(&original) {
		edit[field] = values
	}
	planned, err := opened.Retag(edit)
	if err != nil {
		return err
	}
	result := outcome{Verified, leftOut(planned.LeftOut), InFile, len(planned.Changed) > 0}
	if !result.changed {
		return w.conclude(ctx, result, nil)
	}
	if err := w.mayReplace(ctx, info); err != nil {
		return err
	}
	w.Replacing(ctx, w.ID, file, info)

	var sampleHash int64
	draft, err := w.permit.Redraft(w.path, info,
		func(to io.Writer) error { _, err := planned.WriteTo(to); return err },
		func(written io.ReaderAt, size int64) (err error) {
			if sampleHash, err = library.SampleHash(written, size); err != nil {
				return err
			}
			return planned.Verify(written, size)
		})
	if err != nil {
		return err
	}
	_ = file.Close() // Windows replaces no open file
	return w.Filer.Holding(ctx, func(ctx context.Context) error {
		// On disk before the swap is, so that no scan ever reads the copy without it.
		err := w.Store.Write(ctx, "", func(tx *db.Tx) error {
			remember(tx, w.KnownFile, &original, planned, draft, sampleHash)
			return w.stillWanted(tx)
		})
		if errors.As(err, new(holdUp)) {
			return err
		} else if err != nil {
			return ofStore(err)
		}
		if err := draft.Swap(); err != nil {
			return err
		}
		return w.conclude(ctx, result, func(tx *db.Tx) error {
			return errors.Join(adopt(tx, w.ID, draft.Info), forgetOthers(tx, w.ID, &planned.Facts, draft.SHA256))
		})
	})
}

// mayReplace spares a player that is part-way through the file, under which its bytes would shift.
func (w *writing) mayReplace(ctx context.Context, info fs.FileInfo) error {
	if safefile.HasOtherNames(info) {
		return errLinked
	}
	playing, err := w.Store.Read(ctx).Query(`
		SELECT 1 FROM profiles p CROSS JOIN user_states s ON s.profile_id = p.id AND s.work_id = ? WHERE s.updated_at > ? AND NOT ?`,
		w.WorkID, time.Now().Add(-playingFor), w.asked).Exists()
	if playing {
		return errPlaying
	}
	return ofStore(err)
}

// stillWanted looks again at what a person may have changed while a long file was copied.
func (w *writing) stillWanted(tx *db.Tx) error {
	wanted, err := tx.Query(`SELECT 1 FROM `+filesOfWorks+` WHERE w.id = ? AND a.id = ? AND `+isSwitchedOn+` AND `+isManaged, w.WorkID, w.ID).Exists()
	if err == nil && !wanted {
		return holdUp("Its title, its folder or its library was changed while it was being written.")
	}
	return err
}

func leftOut(fields []tagwrite.Field) string {
	if len(fields) == 0 {
		return ""
	}
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = strings.ReplaceAll(string(field), "_", " ")
		if field == tagwrite.Position || field == tagwrite.SeriesPosition {
			names[i] = "number"
		}
	}
	return "Left out, since the file cannot hold it as given: " + strings.Join(names, ", ") + "."
}
