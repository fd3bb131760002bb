package resumable

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strconv"
	"time"

	tusd "github.com/tus/tusd/v2/pkg/handler"
	"golang.org/x/exp/slog"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Announcement is what a sender says of a file before its first byte.
type Announcement struct {
	Path     string
	Size     int64
	Modified time.Time
	// Metadata is all that was said.
	Metadata map[string]string
}

// Progress is how far an upload has come.
type Progress struct {
	ID             db.ID
	Size, Received int64
	// Open is true until the file has been accepted.
	Open bool
}

// Upload is one request's dealings with one of its caller's own uploads, which Find or Begin names.
// No change heeds its context's end: what has arrived is kept, though its sender goes.
type Upload interface {
	Find(ctx context.Context, id db.ID) error
	Begin(ctx context.Context, file Announcement) error
	Progress() Progress
	// Receive, Finish and Discard are called only while it is open, and held.
	Receive(ctx context.Context, piece io.Reader) (int64, error)
	Finish(ctx context.Context) error
	Discard(ctx context.Context) error
	// Describe says, in a reply's headers, what has become of the file.
	Describe(http.Header)
}

// Patterns lists the routes of tus below base. tus.io describes them, so the OpenAPI document does not.
func Patterns(base string) []string {
	return []string{"OPTIONS " + base, "POST " + base, "HEAD " + base + "/{id}", "PATCH " + base + "/{id}", "DELETE " + base + "/{id}"}
}

// Serve answers a request to one of the Patterns. If it returns an error, it has not answered.
func (h *Holds) Serve(ctx context.Context, w http.ResponseWriter, r *http.Request, base string, upload Upload) error {
	s := &store{upload: upload, holds: h, response: w}
	r = r.Clone(ctx)
	if r.URL.Path = r.PathValue("id"); r.URL.Path != "" {
		// Looking before tusd locks it keeps anyone else from interrupting it, or learning that it is busy.
		if err := s.find(ctx, r.URL.Path); err != nil {
			return err
		}
	}
	parts := tusd.NewStoreComposer()
	parts.UseCore(s)
	parts.UseLocker(s)
	parts.UseTerminater(s)
	handler, err := tusd.NewUnroutedHandler(tusd.Config{
		StoreComposer: parts, NetworkTimeout: SilentFor, Cors: &tusd.CorsConfig{Disable: true},
		Logger: slog.New(slog.NewTextHandler(io.Discard, &slog.HandlerOptions{Level: slog.LevelError})), // the router logs what is the server's fault
	})
	if err != nil {
		return err
	}
	step := handler.PostFile // tusd answers OPTIONS before it gets there
	switch r.Method {
	case http.MethodHead:
		step = handler.HeadFile
	case http.MethodPatch:
		step = handler.PatchFile
	case http.MethodDelete:
		step = handler.DelFile
	}
	// The limit is kept by Begin, whose refusal names it.
	w.Header().Set("Tus-Max-Size", strconv.FormatInt(MaxFileBytes, 10))
	handler.Middleware(http.HandlerFunc(step)).ServeHTTP(reply{w, s, httpx.SiteOf(r).BasePath + base}, r)
	return s.failure
}

// store is an Upload as tusd wants a store, and a file in it.
type store struct {
	upload   Upload
	holds    *Holds
	response http.ResponseWriter
	named    bool
	failure  error
}

// fail keeps the first error for the router to tell.
func (s *store) fail(err error) error {
	s.failure = cmp.Or(s.failure, err)
	return err
}

func (s *store) find(ctx context.Context, given string) error {
	var id db.ID
	_ = id.UnmarshalText([]byte(given)) // the router has checked it
	err := s.upload.Find(ctx, id)
	s.named = err == nil
	return err
}

func (s *store) NewLock(string) (tusd.Lock, error) {
	return &hold{among: s.holds, id: s.upload.Progress().ID}, nil
}

func (s *store) NewUpload(ctx context.Context, info tusd.FileInfo) (tusd.Upload, error) {
	said := info.MetaData
	modified, _ := strconv.ParseInt(said["lastModified"], 10, 64) // it is optional
	err := s.upload.Begin(ctx, Announcement{cmp.Or(said["relativePath"], said["filename"]), info.Size, time.UnixMilli(modified), said})
	if s.named = err == nil; s.named && info.Size == 0 { // tusd would finish it without the lock
		err = s.holds.Alone(s.upload.Progress().ID, func() error { return s.FinishUpload(ctx) })
	}
	return s, s.fail(err)
}

// GetUpload finishes one that a stop left whole, so that none is said to be whole before it has been accepted.
func (s *store) GetUpload(ctx context.Context, id string) (tusd.Upload, error) {
	if err := s.find(ctx, id); err != nil {
		return s, s.fail(err)
	}
	if p := s.upload.Progress(); p.Received == p.Size {
		return s, s.FinishUpload(ctx)
	}
	return s, nil
}

func (s *store) GetInfo(context.Context) (tusd.FileInfo, error) {
	p := s.upload.Progress()
	return tusd.FileInfo{ID: p.ID.String(), Size: p.Size, Offset: p.Received}, nil
}

// WriteChunk keeps what came of a piece that was cut short, which tusd shows it as a short one.
func (s *store) WriteChunk(ctx context.Context, _ int64, piece io.Reader) (int64, error) {
	if !s.upload.Progress().Open {
		return 0, nil
	}
	written, err := s.upload.Receive(context.WithoutCancel(ctx), piece)
	return written, s.fail(err)
}

func (s *store) FinishUpload(ctx context.Context) error {
	if !s.upload.Progress().Open {
		return nil
	}
	NoDeadline(s.response)
	return s.fail(s.upload.Finish(context.WithoutCancel(ctx)))
}

func (s *store) GetReader(context.Context) (io.ReadCloser, error) {
	return nil, tusd.ErrNotImplemented
}

func (s *store) AsTerminatableUpload(tusd.Upload) tusd.TerminatableUpload { return s }

func (s *store) Terminate(ctx context.Context) error {
	if !s.upload.Progress().Open {
		return s.fail(problem.Conflict("All of it has arrived already."))
	}
	return s.fail(s.upload.Discard(context.WithoutCancel(ctx)))
}

// reply adds what became of the file to tusd's reply. It drops one about a failure of the store's, which would show the error's own text.
type reply struct {
	http.ResponseWriter
	store *store
	base  string
}

func (w reply) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w reply) WriteHeader(status int) {
	header := w.Header()
	if w.store.failure != nil {
		header.Del("Content-Length")
		return
	}
	if status == http.StatusCreated { // a path alone is right whatever a proxy has made of the host
		header.Set("Location", w.base+"/"+w.store.upload.Progress().ID.String())
	}
	if w.store.named && status < http.StatusBadRequest {
		w.store.upload.Describe(header)
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w reply) Write(body []byte) (int, error) {
	if w.store.failure != nil {
		return len(body), nil
	}
	return w.ResponseWriter.Write(body)
}
