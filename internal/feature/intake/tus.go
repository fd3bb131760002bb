package intake

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"time"

	tusd "github.com/tus/tusd/v2/pkg/handler"
	"golang.org/x/exp/slog"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// addUploads serves tus. tus.io describes it, so the OpenAPI document does not.
func (in *Intake) addUploads(r *access.Router, base string, policy access.Policy, from origin) {
	for pattern, step := range map[string]tusStep{
		"OPTIONS " + base:          (*tusd.UnroutedHandler).PostFile, // tusd answers before it gets there
		"POST " + base:             (*tusd.UnroutedHandler).PostFile,
		"HEAD " + base + "/{id}":   (*tusd.UnroutedHandler).HeadFile,
		"PATCH " + base + "/{id}":  (*tusd.UnroutedHandler).PatchFile,
		"DELETE " + base + "/{id}": (*tusd.UnroutedHandler).DelFile,
	} {
		r.Handle(pattern, policy, access.HandlerOf(func(ctx context.Context, call *access.Call) {
			u := &upload{intake: in, call: call, viewer: call.Viewer, from: from}
			if err := u.serve(ctx, base, step); err != nil {
				r.Refuse(call.Response, call.Request, err)
			}
		}))
	}
}

type tusStep func(*tusd.UnroutedHandler, http.ResponseWriter, *http.Request)

// serve gives tusd a store that holds nothing but the caller's own upload.
func (u *upload) serve(ctx context.Context, base string, step tusStep) (err error) {
	if u.from == fromDevice {
		if u.viewer, err = u.call.ForBackup(ctx); err != nil {
			return err
		}
	}
	request := u.call.Request.Clone(ctx)
	if request.URL.Path = request.PathValue("id"); request.URL.Path != "" {
		// Looking before tusd locks it keeps anyone else from interrupting it, or learning that it is busy.
		if err := u.find(ctx, request.URL.Path); err != nil {
			return err
		}
	}
	store := tusd.NewStoreComposer()
	store.UseCore(u)
	store.UseLocker(u)
	store.UseTerminater(u)
	handler, err := tusd.NewUnroutedHandler(tusd.Config{
		StoreComposer: store, NetworkTimeout: silentFor, Cors: &tusd.CorsConfig{Disable: true},
		Logger: slog.New(slog.NewTextHandler(io.Discard, &slog.HandlerOptions{Level: slog.LevelError})), // the router logs what is the server's fault
	})
	if err != nil {
		return err
	}
	// The limit is kept by begin, whose refusal names it.
	u.call.Response.Header().Set("Tus-Max-Size", strconv.FormatInt(MaxFileBytes, 10))
	handler.Middleware(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { step(handler, w, r) })).
		ServeHTTP(tusReply{u.call.Response, u, httpx.SiteOf(request).BasePath + base}, request)
	return u.failure
}

// tusReply adds what became of the file to tusd's reply. It drops one about a failure of the store's, which would show the error's own text.
type tusReply struct {
	http.ResponseWriter
	upload *upload
	base   string
}

func (w tusReply) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w tusReply) WriteHeader(status int) {
	header, e := w.Header(), w.upload.entry
	if w.upload.failure != nil {
		header.Del("Content-Length")
		return
	}
	if status == http.StatusCreated { // a path alone is right whatever a proxy has made of the host
		header.Set("Location", w.base+"/"+e.id.String())
	}
	if e != nil && status < http.StatusBadRequest {
		if header.Set("Alcove-State", string(e.state)); e.state == rejected {
			header.Set("Alcove-Reason", e.reason.sentence())
		}
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w tusReply) Write(body []byte) (int, error) {
	if w.upload.failure != nil {
		return len(body), nil
	}
	return w.ResponseWriter.Write(body)
}

// UnfinishedUpload is one that tus can carry on with, at /api/v1/view/uploads/{id}.
type UnfinishedUpload struct {
	ID            db.ID     `json:"id"`
	FileName      string    `json:"file_name"`
	SizeBytes     int64     `json:"size_bytes"`
	ReceivedBytes int64     `json:"received_bytes"`
	ModifiedAt    time.Time `json:"modified_at,omitzero" required:"false" doc:"The file's own time, if that was sent."`
	ExpiresAt     time.Time `json:"expires_at" doc:"When it will be removed, if no more arrives."`
}

func (in *Intake) listUnfinished(ctx context.Context, call *access.Call, input *struct{ httpx.Paging }) (httpx.Page[UnfinishedUpload], error) {
	found, err := entries(call.Read(ctx), `state = 'receiving' AND origin = ? AND sender_id IS ?`, fromBrowser, senderOf(call.Viewer))
	if err != nil {
		return httpx.Page[UnfinishedUpload]{}, err
	}
	all := make([]UnfinishedUpload, len(found))
	for i, e := range found {
		all[i] = UnfinishedUpload{ID: e.id, FileName: e.name, SizeBytes: e.size, ReceivedBytes: in.offsetOf(&e), ExpiresAt: e.expires}
		if e.modifiedNS != 0 {
			all[i].ModifiedAt = time.Unix(0, e.modifiedNS).UTC()
		}
	}
	return httpx.PageOf(input.Paging, all, func(u UnfinishedUpload) string { return u.ID.String() })
}
