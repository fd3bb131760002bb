package importfolder

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/resumable"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

const (
	uploadsPath = "/api/v1/import-folder/uploads"
	// workingFolder is hidden from the survey, and on the same drive as the files' places.
	workingFolder = ".data/uploads"
	// uploadQuiet allows for the gap between two files of one folder. An upload is known to be whole.
	uploadQuiet = 3 * time.Second
	// finishedUploadsKeptFor lets a sender whose last reply was lost learn that all has arrived.
	finishedUploadsKeptFor = 7 * 24 * time.Hour
)

// upload is a file that is being sent to the Import folder.
type upload struct {
	id, library db.ID
	// wanted is where it is to go, and final the free name that was found for it once it was whole.
	wanted, final    string
	size, modifiedNS int64
	open             bool
	lastPiece        time.Time
}

func uploads(read db.Reader, condition string, args ...any) ([]upload, error) {
	return db.Collect(read.Query(`
		SELECT id, library_id, file_name, final_path, total_bytes, modified_ns, state = 'open', last_piece_at FROM import_uploads WHERE `+condition, args...),
		func(u *upload) []any {
			return []any{&u.id, &u.library, &u.wanted, &u.final, &u.size, &u.modifiedNS, &u.open, &u.lastPiece}
		})
}

func (u *upload) working() string { return path.Join(workingFolder, u.id.String()) }

// transfer is one request's dealings with one upload, or the sweep's.
type transfer struct {
	*Importer
	upload
	viewer *access.Viewer
	folder string
	permit safefile.Permit
}

func (im *Importer) addUploads(r *access.Router) {
	for _, pattern := range resumable.Patterns(uploadsPath) {
		r.Handle(pattern, access.Administrators, access.HandlerOf(func(ctx context.Context, call *access.Call) {
			folder, permit, err := im.reach(ctx)
			if err == nil {
				err = im.holds.Serve(ctx, call.Response, call.Request, uploadsPath, &transfer{Importer: im, viewer: call.Viewer, folder: folder, permit: permit})
			}
			if err != nil {
				r.Refuse(call.Response, call.Request, err)
			}
		}))
	}
}

func (t *transfer) Find(ctx context.Context, id db.ID) error {
	found, err := uploads(t.viewer.Read(ctx), `id = ?`, id)
	if len(found) == 0 {
		return cmp.Or(err, problem.ErrNotFound)
	}
	t.upload = found[0]
	return nil
}

func (t *transfer) Begin(ctx context.Context, file resumable.Announcement) (err error) {
	if file.Size > resumable.MaxFileBytes {
		return resumable.ErrTooLarge
	}
	if disk.Lacks(t.folder, file.Size) {
		return resumable.ErrDiskFull
	}
	t.upload = upload{id: db.NewID(), size: file.Size, open: true}
	if file.Modified.Unix() > 0 && file.Modified.Before(time.Now()) {
		t.modifiedNS = file.Modified.UnixNano()
	}
	if t.wanted, err = placeFor(file.Path); err != nil {
		return err
	}
	if named := file.Metadata["libraryId"]; named != "" && t.library.UnmarshalText([]byte(named)) != nil {
		return errNoSuchLibrary
	}
	return resumable.OrDiskFull(t.viewer.Write(ctx, func(tx *db.Tx) error {
		if !t.library.IsZero() {
			chosen, err := chosenLibrary(tx, t.library)
			if err != nil {
				return err
			}
			if top, _, _ := subFolderOf(t.wanted); top == "." {
				t.wanted = path.Join(subFolders[chosen.Kind], t.wanted)
			}
		}
		if _, err := t.permit.Stat(t.wanted); (err != nil && !errors.Is(err, fs.ErrNotExist)) || t.permit.Allows(path.Join(t.wanted, "..", "_")) != nil {
			return problem.Conflict("Nothing can be put in %s, in the Import folder. Give that folder another name.", path.Dir(t.wanted))
		}
		tx.Exec(`
			INSERT INTO main.import_uploads (id, created_by, library_id, file_name, total_bytes, modified_ns, state, created_at, last_piece_at)
			VALUES (?1, ?2, ?3, ?4, ?5, ?6, 'open', ?7, ?7)`, t.id, t.viewer.Profile.ID, t.library, t.wanted, t.size, t.modifiedNS, tx.Now)
		return nil
	}))
}

// placeFor gives each part of a path as it was sent a name that any disk takes.
func placeFor(sent string) (string, error) {
	folder, name, err := resumable.Split(sent)
	if err != nil {
		return "", err
	}
	if library.IsLitter(name) || isClutter(name) {
		return "", problem.Invalid("%s is a hidden or system file, which the Import folder would never look at.", name)
	}
	if filing.IsReserved(name) {
		name = "_" + name
	}
	if folder == "/" {
		return name, nil
	}
	folder, err = placeFor(folder)
	return path.Join(folder, name), err
}

// Progress goes by the file itself, which no stop can leave out of step.
func (t *transfer) Progress() resumable.Progress {
	p := resumable.Progress{ID: t.id, Size: t.size, Received: t.size, Open: t.open}
	if t.open && t.final == "" {
		s, _ := stampIn(t.permit, t.working()) // none has arrived
		p.Received = s.size
	}
	return p
}

func stampIn(permit safefile.Permit, name string) (stamp, error) {
	info, err := permit.Stat(name)
	if err != nil {
		return stamp{}, err
	}
	return stampOf(info), nil
}

// Receive gives up a file that the disk has failed, since what it holds is in doubt.
func (t *transfer) Receive(ctx context.Context, piece io.Reader) (int64, error) {
	written, err := t.permit.Append(t.working(), piece)
	if err != nil {
		// A sender that is answered in mid-piece sees only a broken connection, and would try for ever.
		_, _ = io.Copy(io.Discard, piece)
		t.note(ctx, t.Discard(ctx))
		return written, refusal(err)
	}
	return written, resumable.OrDiskFull(t.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`UPDATE import_uploads SET last_piece_at = ? WHERE id = ?`, tx.Now, t.id)
		return nil
	}))
}

func refusal(err error) error {
	if resumable.IsDiskFull(err) {
		return resumable.ErrDiskFull
	}
	return problem.New(http.StatusInsufficientStorage, "The Import folder cannot be written to. %s", filing.Reason(err))
}

// Finish names the file. The name is recorded first, so that a stop in between is finished by the next request or sweep.
func (t *transfer) Finish(ctx context.Context) error {
	if t.final == "" {
		_, err := t.permit.Append(t.working(), strings.NewReader("")) // an empty file has had no piece
		if err != nil {
			return refusal(err)
		}
		if t.modifiedNS != 0 {
			_ = t.permit.Backdate(t.working(), time.Unix(0, t.modifiedNS)) // some shares refuse, and the file is as good without
		}
	}
	for number := 1; ; number++ {
		if t.final != "" {
			working, err := t.permit.Exists(t.working())
			if working {
				err = t.permit.Move(t.working(), t.final)
			}
			if err == nil {
				return t.close(ctx)
			} else if !errors.Is(err, fs.ErrExist) {
				return refusal(err)
			}
		}
		t.final = filing.Numbered(t.wanted, number)
		err := t.Store.Write(ctx, "", func(tx *db.Tx) error {
			tx.Exec(`UPDATE import_uploads SET final_path = ? WHERE id = ?`, t.final, t.id)
			return nil
		})
		if err != nil {
			return resumable.OrDiskFull(err)
		}
	}
}

func (t *transfer) close(ctx context.Context) error {
	defer t.nudge()
	s, gone := stampIn(t.permit, t.final) // after a stop, it may have been imported already
	err := t.Store.Write(ctx, "", func(tx *db.Tx) error {
		tx.Exec(`UPDATE import_uploads SET state = 'completed', closed_at = ? WHERE id = ?`, tx.Now, t.id)
		if gone == nil {
			arrive(tx, t.final, s, tx.Now)
			tx.Exec(`
				UPDATE import_files SET due_at = ?, chosen_library_id = (SELECT library_id FROM import_uploads WHERE id = ?)
				WHERE path = ? AND `+isPresent+` AND state = 'arriving'`, tx.Now.Add(uploadQuiet), t.id, t.final)
		}
		return nil
	})
	t.open = err != nil
	return resumable.OrDiskFull(err)
}

func (t *transfer) Discard(ctx context.Context) error {
	if err := t.permit.Remove(t.working()); err != nil {
		return err
	}
	return t.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM import_uploads WHERE id = ?`, t.id)
		return nil
	})
}

func (t *transfer) Describe(header http.Header) {
	if header.Set("Alcove-State", "receiving"); !t.open {
		header.Set("Alcove-State", "delivered")
	}
}

func (im *Importer) listUnfinished(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[resumable.UnfinishedUpload], error) {
	found, err := uploads(call.Read(ctx), `state = 'open' ORDER BY id`)
	if err != nil {
		return httpx.Page[resumable.UnfinishedUpload]{}, err
	}
	_, permit, _ := im.reach(ctx) // while the folder is away, none of their bytes is to be had
	all := make([]resumable.UnfinishedUpload, len(found))
	for i, u := range found {
		all[i] = resumable.UnfinishedUpload{
			ID: u.id, FileName: path.Base(u.wanted), SizeBytes: u.size, ExpiresAt: u.lastPiece.Add(resumable.AbandonAfter),
			ReceivedBytes: (&transfer{upload: u, permit: permit}).Progress().Received,
		}
		if u.modifiedNS != 0 {
			all[i].ModifiedAt = time.Unix(0, u.modifiedNS).UTC()
		}
	}
	return httpx.PageOf(in.Paging, all, func(u resumable.UnfinishedUpload) string { return u.ID.String() })
}

// SweepUploads finishes the uploads that a stop left whole, and removes those that are abandoned by now. It returns how many those were.
func (im *Importer) SweepUploads(ctx context.Context, now time.Time) (abandoned int, err error) {
	_, permit, err := im.reach(ctx)
	if err != nil {
		return 0, err
	}
	var working []fs.DirEntry
	_ = permit.Inspect(func(root fs.FS) (err error) { // there is no such folder before the first upload
		working, err = fs.ReadDir(root, workingFolder)
		return err
	})
	ids, failures := db.Column[db.ID](im.Store.Read(ctx).Query(`SELECT id FROM import_uploads WHERE state = 'open'`))
	for _, entry := range working {
		var id db.ID
		if id.UnmarshalText([]byte(entry.Name())) == nil {
			ids = append(ids, id)
		}
	}
	for _, id := range ids {
		err := im.holds.Alone(id, func() error {
			found, err := uploads(im.Store.Read(ctx), `id = ?`, id)
			if err != nil {
				return err
			}
			if len(found) == 0 { // its record went with its sender's profile, or in a restore
				return permit.Remove((&upload{id: id}).working())
			}
			t := &transfer{Importer: im, upload: found[0], permit: permit}
			switch p := t.Progress(); {
			case p.Open && p.Received == p.Size:
				return t.Finish(ctx)
			case p.Open && now.Sub(t.lastPiece) >= resumable.AbandonAfter:
				abandoned++
				return t.Discard(ctx)
			}
			return nil
		})
		if !errors.Is(err, resumable.ErrBusy) {
			failures = errors.Join(failures, err)
		}
	}
	return abandoned, errors.Join(failures, im.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM import_uploads WHERE state = 'completed' AND closed_at <= ?`, now.Add(-finishedUploadsKeptFor))
		return nil
	}))
}
