// Package webdav lets backup apps send photos to /dav. They see the names that they have sent, and can read or harm no photo.
package webdav

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"time"

	dav "golang.org/x/net/webdav"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/intake"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	prefix       = "/dav"
	maxBodyBytes = 1 << 20
)

var errSignIn = problem.New(http.StatusUnauthorized, "Sign in with an app password. Make one in Alcove, under Connect an app.")

// AddRoutes adds the protocol's routes.
func AddRoutes(r *access.Router, in *intake.Intake) {
	protocol := access.Protocol{
		Proof: func(r *http.Request) (access.AppProof, error) {
			user, password, given := r.BasicAuth()
			if !given {
				return access.AppProof{}, errSignIn
			}
			return access.AppProof{User: user, Password: password}, nil
		},
		Refuse: func(w http.ResponseWriter, _ *http.Request, _ error, told problem.Problem) {
			if told.Status == http.StatusUnauthorized {
				w.Header().Set("WWW-Authenticate", `Basic realm="Alcove", charset="UTF-8"`)
			}
			http.Error(w, told.Sentence, told.Status)
		},
	}
	for pattern, answer := range map[string]func(context.Context, *access.Call, intake.Sent) error{
		"OPTIONS /dav": options, "OPTIONS /dav/{path...}": options,
		"PROPFIND /dav": findProperties, "PROPFIND /dav/{path...}": findProperties, "PROPPATCH /dav/{path...}": byLibrary,
		"MKCOL /dav/{path...}": byLibrary, "MOVE /dav/{path...}": byLibrary, "DELETE /dav/{path...}": byLibrary,
		"LOCK /dav/{path...}": byLibrary, "UNLOCK /dav/{path...}": byLibrary,
		"GET /dav/{path...}": get, "PUT /dav/{path...}": put,
	} {
		r.HandleProtocol(pattern, protocol, func(ctx context.Context, call *access.Call) error {
			sent, err := in.SentBy(call)
			if err != nil {
				return err
			}
			return answer(ctx, call, sent)
		})
	}
}

func pathOf(call *access.Call) string { return path.Clean("/" + call.Request.PathValue("path")) }

func options(_ context.Context, call *access.Call, _ intake.Sent) error { //nolint:unparam // it is a handler
	call.Response.Header().Set("DAV", "1, 2")
	call.Response.Header().Set("Allow", "OPTIONS, PROPFIND, PROPPATCH, HEAD, GET, PUT, MKCOL, MOVE, DELETE, LOCK, UNLOCK")
	return nil
}

func get(ctx context.Context, call *access.Call, sent intake.Sent) error {
	found, err := sent.Find(ctx, pathOf(call))
	header := call.Response.Header()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return problem.ErrNotFound
	case err != nil:
		return err
	case found.Version.IsZero():
		header.Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(call.Response, "Give this address to a backup app that speaks WebDAV.\n") // fails only if the caller has gone
	case call.Request.Method == http.MethodHead:
		header.Set("Content-Type", mediaType)
		header.Set("Content-Length", strconv.FormatInt(found.Size, 10))
		header.Set("Last-Modified", found.Modified.UTC().Format(http.TimeFormat))
		header.Set("ETag", etagOf(found))
	default:
		return problem.Forbidden("A backup app can add photos, but not read them. Download them in Alcove.")
	}
	return nil
}

// put is not left to the library, which would close a file that was cut short as if it were whole.
func put(ctx context.Context, call *access.Call, sent intake.Sent) error {
	if call.Request.Header.Get("Content-Range") != "" {
		return problem.New(http.StatusBadRequest, "A file must be sent whole.")
	}
	// ownCloud's header, which many apps send.
	seconds, err := strconv.ParseFloat(call.Request.Header.Get("X-OC-Mtime"), 64)
	if err == nil {
		call.Response.Header().Set("X-OC-Mtime", "accepted")
	}
	replaced, err := sent.Receive(ctx, pathOf(call), time.Unix(int64(seconds), 0))
	switch {
	case err != nil:
	case replaced:
		call.Response.WriteHeader(http.StatusNoContent)
	default:
		call.Response.WriteHeader(http.StatusCreated)
	}
	return err
}

// byLibrary gives the library the addresses as the app knows them, which a proxy may have changed.
func byLibrary(ctx context.Context, call *access.Call, sent intake.Sent) error {
	base, r := httpx.SiteOf(call.Request).BasePath+prefix, call.Request.Clone(ctx)
	r.URL.Path, r.Body = base+pathOf(call), http.MaxBytesReader(call.Response, r.Body, maxBodyBytes)
	if to, err := url.Parse(r.Header.Get("Destination")); err == nil {
		r.Header.Set("Destination", to.EscapedPath())
	}
	if r.Header.Get("Overwrite") == "" { // the standard's default, which is not the library's
		r.Header.Set("Overwrite", "T")
	}
	(&dav.Handler{Prefix: base, FileSystem: tree{sent, map[string]intake.SentName{}}, LockSystem: freeLocks{pathOf(call)}}).ServeHTTP(call.Response, r)
	return nil
}
