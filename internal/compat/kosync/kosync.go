// Package kosync speaks the protocol of KOReader's progress sync, at /kosync.
package kosync

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/feature/ereader"
	"github.com/alcove-library/alcove/internal/feature/personal"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	maxBodyBytes     = 64 << 10
	maxNameBytes     = 200
	maxPositionBytes = 4096
)

// AddRoutes adds the protocol's routes.
func AddRoutes(r *access.Router, keeper *personal.Keeper) {
	signedIn := access.Protocol{Proof: proofInHeaders, Refuse: refuse}
	r.HandleProtocol("POST /kosync/users/create", access.Protocol{Proof: proofInBody, Refuse: refuseToRegister}, register)
	r.HandleProtocol("GET /kosync/users/auth", signedIn, func(_ context.Context, call *access.Call) error {
		return reply(call.Response, http.StatusOK, map[string]string{"authorized": "OK"})
	})
	r.HandleProtocol("GET /kosync/syncs/progress/{document}", signedIn, getProgress)
	r.HandleProtocol("PUT /kosync/syncs/progress", signedIn, func(ctx context.Context, call *access.Call) error {
		return putProgress(ctx, call, keeper)
	})
	r.Handle("GET /kosync/healthcheck", access.Anyone, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = reply(w, http.StatusOK, map[string]string{"state": "OK"}) // a map of strings is always written
	}))
}

func proofInHeaders(r *http.Request) (access.AppProof, error) {
	return access.AppProof{User: r.Header.Get("X-Auth-User"), Token: r.Header.Get("X-Auth-Key")}, nil
}

func proofInBody(r *http.Request) (access.AppProof, error) {
	var body struct{ Username, Password string }
	if err := readBody(r, &body); err != nil {
		return access.AppProof{}, err
	} else if body.Username == "" || body.Password == "" {
		return access.AppProof{}, invalid("Give a username and a password.")
	}
	return access.AppProof{User: body.Username, Token: body.Password}, nil
}

// register makes no account. With an app password, it signs KOReader in just as Login does.
func register(_ context.Context, call *access.Call) error {
	return reply(call.Response, http.StatusCreated, map[string]string{"username": call.AppPassword.User})
}

type place struct {
	Document   string  `json:"document"`
	Progress   string  `json:"progress"`
	Percentage float64 `json:"percentage"`
	Device     string  `json:"device"`
	DeviceID   string  `json:"device_id,omitempty"`
	// Timestamp is in seconds. KOReader offers a place that is later than its own last turn of a page.
	Timestamp int64 `json:"timestamp"`
}

func getProgress(ctx context.Context, call *access.Call) error {
	document := call.Request.PathValue("document")
	p, err := ereader.Pull(ctx, call.Viewer, document)
	switch {
	case err != nil:
		return err
	case p == nil:
		return reply(call.Response, http.StatusOK, struct{}{})
	}
	return reply(call.Response, http.StatusOK, place{document, p.Position, p.Share, p.Device, p.DeviceID, p.At.Unix()})
}

// position is a text, or a page that some apps send as a number.
type position string

func (p *position) UnmarshalJSON(written []byte) error {
	if json.Unmarshal(written, (*string)(p)) == nil {
		return nil
	}
	return json.Unmarshal(written, (*json.Number)(p))
}

func putProgress(ctx context.Context, call *access.Call, keeper *personal.Keeper) error {
	var in struct {
		Document, Device string
		DeviceID         string `json:"device_id"`
		Progress         position
		Percentage       json.Number
	}
	if err := readBody(call.Request, &in); err != nil {
		return err
	}
	share, err := in.Percentage.Float64()
	switch {
	case in.Document == "":
		return errNoDocument
	case err != nil || share < 0 || share > 1:
		return invalid("Give a percentage from 0 to 1.")
	case in.Progress == "" || len(in.Progress) > maxPositionBytes:
		return invalid("Give the progress as an XPointer or a page, of at most %d bytes.", maxPositionBytes)
	case in.Device == "":
		return invalid("Give the name of the device.")
	case max(len(in.Document), len(in.Device), len(in.DeviceID)) > maxNameBytes:
		return invalid("The document, device and device_id may each have %d bytes.", maxNameBytes)
	}
	sent := ereader.Place{Position: string(in.Progress), Share: share, Device: in.Device, DeviceID: cmp.Or(in.DeviceID, in.Device)}
	at, err := ereader.Push(ctx, call.Viewer, in.Document, sent, func(work db.ID, report progress.Report) (progress.Progress, error) {
		return keeper.SavePlace(ctx, call, work, personal.PlaceReport{Report: report})
	})
	if err != nil {
		return err
	}
	return reply(call.Response, http.StatusOK, map[string]any{"document": in.Document, "timestamp": at.Unix()})
}

func readBody(r *http.Request, into any) error {
	if err := json.NewDecoder(io.LimitReader(r.Body, maxBodyBytes)).Decode(into); err != nil {
		if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is && wrong.Field != "" {
			return invalid("The field %s is of the wrong type.", wrong.Field)
		}
		return invalid("The body must be a JSON object of at most %d KB.", maxBodyBytes>>10)
	}
	return nil
}

func reply(w http.ResponseWriter, status int, body any) error {
	written, err := json.Marshal(body)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(written) // fails only if the caller has gone
	return nil
}

// The protocol's error codes.
const (
	codeInternal       = 2000
	codeUnauthorized   = 2001
	codeInvalid        = 2003
	codeNoDocument     = 2004
	codeNoRegistration = 2005
)

var errNoDocument = invalid("Say which document it is.")

// invalid has the status that the protocol gives to a bad request.
func invalid(sentence string, args ...any) error { return problem.Forbidden(sentence, args...) }

// KOReader shows a message only with the status that it expects of the call: 402 to Register, and 401 to the others.
func refuse(w http.ResponseWriter, _ *http.Request, cause error, told problem.Problem) {
	switch {
	case told.Status == http.StatusUnauthorized || errors.Is(cause, access.ErrAppIsAway):
		fail(w, http.StatusUnauthorized, codeUnauthorized, told.Sentence)
	case errors.Is(cause, errNoDocument):
		fail(w, http.StatusForbidden, codeNoDocument, told.Sentence)
	case told.Status < http.StatusInternalServerError:
		fail(w, http.StatusForbidden, codeInvalid, told.Sentence)
	default:
		fail(w, http.StatusBadGateway, codeInternal, told.Sentence)
	}
}

func refuseToRegister(w http.ResponseWriter, r *http.Request, cause error, told problem.Problem) {
	switch {
	case errors.Is(cause, access.ErrAppIsAway):
		fail(w, http.StatusPaymentRequired, codeNoRegistration, told.Sentence)
	case told.Status == http.StatusUnauthorized:
		fail(w, http.StatusPaymentRequired, codeNoRegistration,
			"There is no need to register. In Alcove, open Connect an app and make an app password. Then enter its user name and password here, and choose Login.")
	default:
		refuse(w, r, cause, told)
	}
}

func fail(w http.ResponseWriter, status, code int, message string) {
	_ = reply(w, status, map[string]any{"code": code, "message": message}) // a number and a text are always written
}
