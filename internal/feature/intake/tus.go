package intake

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const tusVersion = "1.0.0"

// addUploads serves tus, with its creation, termination and expiration extensions. tus.io describes it, so the OpenAPI document does not.
func (in *Intake) addUploads(r *access.Router, base string, policy access.Policy, from origin) {
	route := func(pattern string, handle func(context.Context, *access.Call, *access.Viewer) error) {
		r.Handle(pattern, policy, access.HandlerOf(func(ctx context.Context, call *access.Call) {
			header, viewer := call.Response.Header(), call.Viewer
			header.Set("Tus-Resumable", tusVersion)
			header.Set("Tus-Version", tusVersion)
			var err error
			if call.Request.Method != http.MethodOptions && call.Request.Header.Get("Tus-Resumable") != tusVersion {
				err = problem.New(http.StatusPreconditionFailed, "Uploads go by version %s of the tus protocol.", tusVersion)
			} else if from == fromDevice {
				viewer, err = call.ForBackup(ctx)
			}
			if err == nil {
				err = handle(context.WithoutCancel(ctx), call, viewer) // what has arrived is kept, though its sender goes
			}
			if err != nil {
				r.Refuse(call.Response, call.Request, err)
			}
		}))
	}
	onUpload := func(method string, handle func(context.Context, *access.Call, *entry) error) {
		route(method+" "+base+"/{id}", func(ctx context.Context, call *access.Call, viewer *access.Viewer) error {
			var id db.ID
			_ = id.UnmarshalText([]byte(call.Request.PathValue("id"))) // the router has checked it
			find := func() (*entry, error) {
				return oneEntry(viewer.Read(ctx), `id = ? AND origin = ? AND sender_id IS ?`, id, from, senderOf(viewer))
			}
			// Looking first keeps anyone else from learning that it is busy.
			if _, err := find(); err != nil {
				return err
			}
			return in.alone(id, func() error {
				e, err := find()
				if err != nil {
					return err
				}
				return handle(ctx, call, e)
			})
		})
	}
	route("OPTIONS "+base, func(_ context.Context, call *access.Call, _ *access.Viewer) error {
		call.Response.Header().Set("Tus-Extension", "creation,termination,expiration")
		call.Response.Header().Set("Tus-Max-Size", strconv.FormatInt(MaxFileBytes, 10))
		call.Response.WriteHeader(http.StatusNoContent)
		return nil
	})
	route("POST "+base, func(ctx context.Context, call *access.Call, viewer *access.Viewer) error {
		size, err := strconv.ParseInt(call.Request.Header.Get("Upload-Length"), 10, 64)
		if err != nil || size < 0 {
			return problem.New(http.StatusBadRequest, "Upload-Length must give the file's size in bytes.")
		}
		said := metadataOf(call.Request.Header.Get("Upload-Metadata"))
		modified, _ := strconv.ParseInt(said["lastModified"], 10, 64) // it is optional
		e, err := in.begin(ctx, viewer, from, cmp.Or(said["relativePath"], said["filename"]), size, time.UnixMilli(modified))
		if err != nil {
			return err
		}
		call.Response.Header().Set("Location", httpx.SiteOf(call.Request).BasePath+base+"/"+e.id.String())
		return in.alone(e.id, func() error { return in.report(ctx, call, e, http.StatusCreated) })
	})
	onUpload(http.MethodHead, func(ctx context.Context, call *access.Call, e *entry) error {
		return in.report(ctx, call, e, http.StatusOK)
	})
	onUpload(http.MethodPatch, in.addPiece)
	onUpload(http.MethodDelete, func(ctx context.Context, call *access.Call, e *entry) error {
		if e.state != receiving {
			return problem.Conflict("All of it has arrived already.")
		}
		err := in.discard(ctx, e)
		if err == nil {
			call.Response.WriteHeader(http.StatusNoContent)
		}
		return err
	})
}

func metadataOf(header string) map[string]string {
	said := map[string]string{}
	for pair := range strings.SplitSeq(header, ",") {
		key, encoded, _ := strings.Cut(strings.TrimSpace(pair), " ")
		if value, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			said[key] = string(value)
		}
	}
	return said
}

// offsetOf goes by the file itself, which no stop can leave out of step.
func (in *Intake) offsetOf(e *entry) int64 {
	if e.state != receiving {
		return e.size
	}
	return in.stampOf(e.path).size
}

func (in *Intake) addPiece(ctx context.Context, call *access.Call, e *entry) error {
	offset := in.offsetOf(e)
	switch {
	case call.Request.Header.Get("Content-Type") != "application/offset+octet-stream":
		return problem.New(http.StatusUnsupportedMediaType, "A piece must be sent as application/offset+octet-stream.")
	case call.Request.Header.Get("Upload-Offset") != strconv.FormatInt(offset, 10):
		return problem.Conflict("The next piece starts at byte %d.", offset)
	case e.state == receiving:
		if _, err := in.receive(ctx, call, e, e.size-offset); err != nil {
			return err
		}
		e.expires = time.Now().Add(abandonAfter)
		if err := in.save(ctx, e); err != nil {
			return err
		}
	}
	return in.report(ctx, call, e, http.StatusNoContent)
}

// report says how far an upload has come, and never that it is whole before it has been accepted.
func (in *Intake) report(ctx context.Context, call *access.Call, e *entry, status int) error {
	offset, header := in.offsetOf(e), call.Response.Header()
	if e.state == receiving && offset == e.size {
		if err := in.complete(ctx, e); err != nil {
			return err
		}
	}
	header.Set("Upload-Offset", strconv.FormatInt(offset, 10))
	header.Set("Upload-Length", strconv.FormatInt(e.size, 10))
	header.Set("Alcove-State", string(e.state))
	switch e.state {
	case receiving:
		header.Set("Upload-Expires", e.expires.UTC().Format(http.TimeFormat))
	case rejected:
		header.Set("Alcove-Reason", e.reason.sentence())
	default:
	}
	call.Response.WriteHeader(status)
	return nil
}
