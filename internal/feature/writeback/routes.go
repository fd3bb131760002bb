package writeback

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

var errSwitchedOff = problem.Conflict("Write-back is switched off. Switch it on for a library first.")

// AddRoutes adds the routes.
func (w *Writer) AddRoutes(r *access.Router) {
	op := access.Administrators.Operation
	access.Route(r, op("GET /api/v1/write-back", "get-write-back", "Get write-back's settings and how its list stands"), getWriteBack)
	access.Action(r, op("PUT /api/v1/write-back/schedule", "schedule-write-back", "Set how often corrections are written"), setSchedule)
	access.Action(r, op("PUT /api/v1/libraries/{id}/write-back", "switch-write-back", "Switch write-back on or off for a library"), w.switchLibrary)
	access.Route(r, op("GET /api/v1/write-back/files", "list-write-back-files", "List the files on write-back's list"), listFiles)
	access.Route(r, op("POST /api/v1/write-back/runs", "write-now", "Write every waiting correction now"), w.writeAll)
	access.Route(r, op("POST /api/v1/works/{id}/write-back", "write-title-now", "Write one title's corrections now"), w.writeTitle)
	access.Route(r, access.Curators.Operation("GET /api/v1/works/{id}/write-back", "get-title-write-back", "Tell whether a title's corrections are in its files"), getTitle)
}

// WriteBack is the settings, and how the list stands.
type WriteBack struct {
	Libraries       []WriteBackLibrary `json:"libraries"`
	IntervalMinutes int                `json:"interval_minutes" doc:"0 is only when asked."`
	Counts          WriteCounts        `json:"counts"`
	LastRun         *LastWrite         `json:"last_run,omitempty"`
	OperationID     db.ID              `json:"operation_id,omitzero" doc:"The run that is under way or paused."`
}

// WriteBackLibrary is one library's switch.
type WriteBackLibrary struct { //nolint:revive // the name is the API's
	ID         db.ID  `json:"id"`
	Name       string `json:"name"`
	Enabled    bool   `json:"enabled"`
	HasManaged bool   `json:"has_managed_folder" doc:"Without one, nothing is written."`
}

// WriteCounts counts files by their status.
type WriteCounts struct {
	Pending     int `json:"pending" doc:"With the one that is being written."`
	Verified    int `json:"verified"`
	Blocked     int `json:"blocked"`
	Unsupported int `json:"unsupported"`
	Failed      int `json:"failed"`
}

// LastWrite is the last run that was asked for or did something.
type LastWrite struct {
	StartedAt  time.Time `json:"started_at"`
	FinishedAt time.Time `json:"finished_at"`
	Written    int       `json:"written"`
	Failed     int       `json:"failed"`
	Kept       int       `json:"kept" doc:"Files whose corrections stay in Alcove only."`
}

// shown selects from the rows i that the caller sees, but for those that turned out to have no correction.
const shown = ` FROM media_file_write_intents i ` + ofIntent + `
	WHERE +w.library_id IN (SELECT library_id FROM write_back_libraries) AND (+i.status <> 'verified' OR i.written_to IS NOT NULL)`

func count(read db.Reader, condition string, args ...any) (c WriteCounts, err error) {
	err = read.Query(`
		SELECT count(*) FILTER (WHERE i.status IN ('pending', 'writing')), count(*) FILTER (WHERE i.status = 'verified'),
			count(*) FILTER (WHERE i.status = 'blocked'), count(*) FILTER (WHERE i.status = 'unsupported'),
			count(*) FILTER (WHERE i.status = 'failed')`+shown+condition, args...).Scan(&c.Pending, &c.Verified, &c.Blocked, &c.Unsupported, &c.Failed)
	return c, err
}

func getWriteBack(ctx context.Context, call *access.Call, _ *struct{}) (state WriteBack, err error) {
	read := call.ListingUnmatched().Read(ctx)
	state.Libraries, err = db.Collect(read.Query(`
		SELECT id, name, id IN (SELECT library_id FROM write_back_libraries),
			EXISTS (SELECT 1 FROM library_folders f WHERE coalesce(f.library_id, l.id) = l.id AND f.managed_since IS NOT NULL AND f.removed_at IS NULL)
		FROM libraries l ORDER BY name, id`), func(l *WriteBackLibrary) []any { return []any{&l.ID, &l.Name, &l.Enabled, &l.HasManaged} })
	if err != nil {
		return state, err
	}
	var last LastWrite
	err = read.Query(`
		SELECT run_interval_minutes, last_run_started_at, last_run_finished_at, last_run_written, last_run_failed, last_run_kept FROM file_write_runs`).
		Scan(&state.IntervalMinutes, &last.StartedAt, &last.FinishedAt, &last.Written, &last.Failed, &last.Kept)
	if !last.FinishedAt.IsZero() {
		state.LastRun = &last
	}
	open, failure := operations.Open(read, writeTags)
	if len(open) > 0 {
		state.OperationID = open[0].ID
	}
	if err = cmp.Or(err, failure); err == nil {
		state.Counts, err = count(read, "")
	}
	state.Libraries = append([]WriteBackLibrary{}, state.Libraries...)
	return state, err
}

func setSchedule(ctx context.Context, call *access.Call, in *struct {
	Body struct {
		IntervalMinutes int `json:"interval_minutes" minimum:"0" maximum:"10080" doc:"0 is only when asked."`
	}
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		tx.Exec(`UPDATE file_write_runs SET run_interval_minutes = ?`, in.Body.IntervalMinutes)
		return nil
	})
}

func (w *Writer) switchLibrary(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body struct {
		Enabled bool `json:"enabled"`
	}
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if visible, err := tx.Query(`SELECT 1 FROM libraries WHERE id = ?`, in.ID).Exists(); !visible {
			return cmp.Or(err, problem.ErrNotFound)
		}
		return tx.WithoutScope(func() error {
			if !in.Body.Enabled {
				tx.Exec(`DELETE FROM write_back_libraries WHERE library_id = ?`, in.ID)
				return nil
			}
			if tx.Exec(`INSERT OR IGNORE INTO write_back_libraries VALUES (?, ?)`, in.ID, tx.Now) == 0 {
				return nil
			}
			// No change was noted while it was off.
			tx.Exec(`
				UPDATE media_file_write_intents SET generation = generation + 1, status = iif(status = 'writing', status, 'pending'), last_error = NULL
				WHERE asset_id IN (SELECT i.asset_id FROM media_file_write_intents i `+ofIntent+` WHERE w.library_id = ?)`, in.ID)
			return w.Queue.Enqueue(ctx, tx, listJob{})
		})
	})
}

// FileToWrite is one file on the list.
type FileToWrite struct {
	FileID    db.ID       `json:"file_id"`
	WorkID    db.ID       `json:"work_id"`
	Title     string      `json:"title"`
	Name      string      `json:"name"`
	Status    Status      `json:"status" enum:"pending,writing,verified,blocked,unsupported,failed"`
	Reason    string      `json:"reason,omitempty" doc:"Why it was not written, or not wholly, or why a sidecar was."`
	WrittenTo Destination `json:"written_to,omitempty" enum:"file,sidecar"`
	WrittenAt time.Time   `json:"written_at,omitzero"`
}

func files(read db.Reader, rest string, args ...any) ([]FileToWrite, error) {
	found, err := db.Collect(read.Query(`SELECT a.id, w.id, w.title, a.file_name, i.status, i.last_error, i.written_to, i.completed_at`+shown+rest, args...),
		func(f *FileToWrite) []any {
			return []any{&f.FileID, &f.WorkID, &f.Title, &f.Name, &f.Status, &f.Reason, &f.WrittenTo, &f.WrittenAt}
		})
	for i := range found {
		found[i].Name = strings.ToValidUTF8(found[i].Name, "\uFFFD")
	}
	return append([]FileToWrite{}, found...), err
}

func listFiles(ctx context.Context, call *access.Call, in *struct {
	httpx.Paging
	Statuses []Status `query:"status" enum:"pending,writing,verified,blocked,unsupported,failed" doc:"Any, when absent."`
}) (page httpx.Page[FileToWrite], err error) {
	var after db.ID
	if _, err := in.After(&after); err != nil {
		return page, err
	}
	if len(in.Statuses) == 0 {
		in.Statuses = []Status{Pending, Writing, Verified, Blocked, Unsupported, Failed}
	}
	found, err := files(call.ListingUnmatched().Read(ctx), `
		AND i.status IN (SELECT value FROM json_each(?)) AND i.asset_id > coalesce(?, x'') ORDER BY i.asset_id LIMIT ?`,
		db.JSON(in.Statuses), after, in.Limit+1)
	return httpx.NewPage(in.Paging, found, func(f FileToWrite) any { return f.FileID }), err
}

// TitleWriteBack tells whether one title's corrections are in its files.
type TitleWriteBack struct {
	Enabled       bool          `json:"enabled" doc:"For its library."`
	ReadOnlyFiles int           `json:"read_only_files" doc:"How many of its files lie in folders that Alcove never changes."`
	Counts        WriteCounts   `json:"counts"`
	Files         []FileToWrite `json:"files" doc:"At most 100, those in trouble first."`
}

func titleOf(read db.Reader, id db.ID) (work catalog.Entry, enabled bool, err error) {
	work, found, err := catalog.Get(read, id)
	if !found {
		return work, false, cmp.Or(err, problem.ErrNotFound)
	}
	enabled, err = read.Query(`SELECT 1 FROM write_back_libraries WHERE library_id = ?`, work.LibraryID).Exists()
	return work, enabled, err
}

func getTitle(ctx context.Context, call *access.Call, in *access.ByID) (title TitleWriteBack, err error) {
	read := call.ListingUnmatched().Read(ctx)
	if _, title.Enabled, err = titleOf(read, in.ID); err != nil {
		return title, err
	}
	err = read.Query(`SELECT count(*) FROM `+filesOfWorks+` WHERE `+isUnder+` AND EXISTS (SELECT 1 FROM media_assets WHERE id = a.id) AND NOT `+isManaged,
		in.ID).Scan(&title.ReadOnlyFiles)
	const ofTitle = ` AND i.asset_id IN (SELECT a.id FROM ` + filesOfWorks + ` WHERE ` + isUnder + `)`
	if err == nil {
		title.Counts, err = count(read, ofTitle, in.ID)
	}
	if err == nil {
		title.Files, err = files(read, ofTitle+` ORDER BY i.status = 'verified', i.last_error IS NULL, a.file_name, a.id LIMIT 100`, in.ID)
	}
	return title, err
}

// WriteRun names the operation of a run.
type WriteRun struct {
	OperationID db.ID `json:"operation_id"`
}

func (w *Writer) writeAll(ctx context.Context, call *access.Call, _ *struct{}) (run WriteRun, err error) {
	err = call.Write(ctx, func(tx *db.Tx) error {
		if on, err := tx.Query(`SELECT 1 FROM write_back_libraries`).Exists(); !on {
			return cmp.Or(err, errSwitchedOff)
		}
		run.OperationID, err = w.ask(ctx, tx, operations.Operation{})
		return err
	})
	return run, err
}

func (w *Writer) writeTitle(ctx context.Context, call *access.Call, in *access.ByID) (run WriteRun, err error) {
	err = call.ListingUnmatched().Write(ctx, func(tx *db.Tx) error {
		work, enabled, err := titleOf(tx, in.ID)
		if !enabled {
			return cmp.Or(err, errSwitchedOff)
		}
		run.OperationID, err = w.ask(ctx, tx, operations.Operation{Title: "Write the corrections of " + work.Title, EntityID: work.ID, LibraryID: work.LibraryID})
		return err
	})
	return run, err
}

// ask starts a run, unless the same one is already waiting to.
func (w *Writer) ask(ctx context.Context, tx *db.Tx, op operations.Operation) (id db.ID, err error) {
	err = tx.WithoutScope(func() error {
		if !op.EntityID.IsZero() {
			listUnder(tx, op.EntityID)
		}
		open, err := operations.Open(tx, writeTags)
		if err != nil {
			return err
		}
		for _, other := range open {
			if other.State == operations.Waiting && other.EntityID == op.EntityID {
				id = other.ID
				return nil
			}
		}
		id = db.NewID()
		return w.start(ctx, tx, runJob{Operation: id, Asked: true}, op)
	})
	return id, err
}
