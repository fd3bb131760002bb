package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// CopyLimits bounds the offline copies of the whole server.
type CopyLimits struct {
	Bytes int64
	Keep  time.Duration
}

// DefaultCopyLimits is 500 GB, for 30 days.
func DefaultCopyLimits() CopyLimits { return CopyLimits{Bytes: 500e9, Keep: 30 * 24 * time.Hour} }

// Copies prepares whole files for people to take with them. No copy is shared,
// so nobody can tell what another has asked for.
type Copies struct {
	// Workers may be nil.
	Workers *offload.Pool

	store  *db.Store
	queue  *jobs.Queue
	dir    string
	limits CopyLimits
	log    *slog.Logger
}

// NewCopies returns Copies that are kept in dir, and made while queue runs.
func NewCopies(store *db.Store, queue *jobs.Queue, dir string, limits CopyLimits, log *slog.Logger) *Copies {
	c := &Copies{store: store, queue: queue, dir: dir, limits: limits, log: log}
	jobs.Handle(queue, c.prepare)
	return c
}

// AddRoutes adds the routes for offline copies.
func (c *Copies) AddRoutes(r *access.Router) {
	op := access.SignedIn.Operation
	access.Route(r, op("POST /api/v1/works/{id}/copies", "request-copies", "Have offline copies of a title's files prepared").Creating(), c.request)
	access.Route(r, op("GET /api/v1/copies", "list-copies", "List your offline copies, the newest first"), listCopies)
	access.Route(r, op("GET /api/v1/copies/{id}", "get-copy", "See how one stands"), getCopy)
	access.Action(r, op("DELETE /api/v1/copies/{id}", "delete-copy", "Delete one, or stop its being made"), c.remove)
	access.Stream(r, op("GET /stream/copies/{id}", "stream-copy", "Get one, or a range of it"), "application/octet-stream", c.send)
}

// Copy is one file, prepared for use offline.
type Copy struct {
	ID        db.ID      `json:"id"`
	Work      shelf.Work `json:"work"`
	FileID    db.ID      `json:"file_id"`
	Name      string     `json:"name" doc:"What to save it as."`
	Quality   Quality    `json:"quality" enum:"1080,720,480,audio,original"`
	Original  bool       `json:"original" doc:"The file itself serves, so nothing is converted."`
	State     string     `json:"state" enum:"waiting,preparing,ready,failed,outdated" doc:"Outdated means that its source has changed."`
	Percent   int        `json:"percent"`
	Failure   string     `json:"failure,omitempty"`
	SizeBytes *int64     `json:"size_bytes" doc:"Known once it is ready."`
	ExpiresAt *time.Time `json:"expires_at"`

	container string
	source    stamp
}

// stamp tells one state of a file from another, as a scan does.
type stamp struct{ size, modified int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// sourceChanged is of a copy, v, and its file, a.
const sourceChanged = `(v.source_size_bytes <> a.file_size_bytes OR v.source_modified_ns <> a.modified_ns)`

var errOutdated = problem.New(http.StatusGone, "The file has changed since this copy was asked for. Ask for a new one once it has been scanned.")

// copiesWhere ends its query with rest, which starts with a condition.
func copiesWhere(read db.Reader, rest string, args ...any) ([]Copy, error) {
	all, err := db.Collect(read.Query(`
		SELECT v.id, e.work_id, a.id, a.file_name, a.container, v.quality, v.is_original, iif(`+sourceChanged+`, 'outdated', v.status),
			v.percent, v.failure, iif(v.status = 'ready', v.size_bytes, NULL), v.expires_at, v.source_size_bytes, v.source_modified_ns
		FROM offline_variants v CROSS JOIN media_assets a ON a.id = v.asset_id CROSS JOIN editions e ON e.id = a.edition_id
		WHERE (v.expires_at IS NULL OR v.expires_at > ?) AND `+rest, append([]any{time.Now()}, args...)...),
		func(c *Copy) []any {
			return []any{
				&c.ID, &c.Work.ID, &c.FileID, &c.Name, &c.container, &c.Quality, &c.Original, &c.State,
				&c.Percent, &c.Failure, &c.SizeBytes, &c.ExpiresAt, &c.source.size, &c.source.modified,
			}
		})
	for i := range all {
		all[i].name()
	}
	return all, cmp.Or(err, shelf.Fill(read, all, func(c *Copy) *shelf.Work { return &c.Work }))
}

// name turns its source's name and container into its own.
func (c *Copy) name() {
	c.Name = httpx.FileName(c.Name)
	switch stem := strings.TrimSuffix(c.Name, path.Ext(c.Name)); {
	case c.Original:
	case c.Quality == soundOnly:
		c.Name, c.container = stem+".m4a", "m4a"
	default:
		c.Name, c.container = fmt.Sprintf("%s - %sp.mp4", stem, c.Quality), "mp4"
	}
}

func copyByID(read db.Reader, id db.ID) (Copy, error) {
	found, err := copiesWhere(read, `v.id = ?`, id)
	if len(found) == 0 {
		return Copy{}, cmp.Or(err, db.ErrNoRows)
	}
	return found[0], err
}

func listCopies(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[Copy], error) {
	var before db.ID
	if _, err := in.After(&before); err != nil {
		return httpx.Page[Copy]{}, err
	}
	found, err := copiesWhere(call.WithUnmatched().Read(ctx), `(?2 IS NULL OR v.id < ?2) ORDER BY v.id DESC LIMIT ?3`, before, in.Limit+1)
	return httpx.NewPage(in.Paging, found, func(c Copy) any { return c.ID }), err
}

func getCopy(ctx context.Context, call *access.Call, in *access.ByID) (Copy, error) {
	return copyByID(call.WithUnmatched().Read(ctx), in.ID)
}

func (c *Copies) remove(ctx context.Context, call *access.Call, in *access.ByID) error {
	err := access.DeleteFrom("offline_variants")(ctx, call, in)
	if err == nil {
		_ = os.Remove(c.pathOf(in.ID)) // it may have none yet, and the sweep takes what is left
	}
	return err
}

func (c *Copies) pathOf(id db.ID) string { return filepath.Join(c.dir, id.String()) }

func (c *Copies) send(ctx context.Context, call *access.Call, in *access.ByID) error {
	viewer := call.WithUnmatched()
	wanted, err := copyByID(viewer.Read(ctx), in.ID)
	switch {
	case err != nil:
		return err
	case wanted.State == "outdated":
		return errOutdated
	case wanted.State != "ready":
		return problem.Conflict("This copy is not ready. %s", cmp.Or(wanted.Failure, "It is still being prepared."))
	}
	file, err := c.open(ctx, viewer, wanted)
	if err != nil {
		return err
	}
	defer file.Close()
	httpx.Attachment(call.Response.Header(), wanted.Name, mediafile.MIMEType(wanted.container))
	call.Response.Header().Set("ETag", `"`+wanted.ID.String()+`"`) // a copy that is made again has a new id
	http.ServeContent(call.Response, call.Request, "", time.Time{}, file)
	return nil
}

// open looks at the source too, which may have changed since the last scan. A converted copy outlasts its drive's being away.
func (c *Copies) open(ctx context.Context, viewer *access.Viewer, wanted Copy) (*os.File, error) {
	handle, err := viewer.File(ctx, wanted.FileID)
	if err != nil {
		return nil, err
	}
	source, info, err := handle.Open()
	if err == nil && stampOf(info) != wanted.source {
		source.Close()
		return nil, errOutdated
	}
	if wanted.Original {
		return source, err
	}
	if err == nil {
		source.Close()
	}
	file, err := os.Open(c.pathOf(wanted.ID))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.New(http.StatusGone, "This copy is no longer in the server's data folder. Ask for it again.")
	}
	return file, err
}
