// Package httpx holds the HTTP conventions that every route shares: problems,
// pages, where a request came from, and the headers that protect a browser.
package httpx

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/disk"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// needsStep starts the type of a problem that the caller can do something about.
const needsStep = "urn:alcove:needs:"

var errDiskFull = problem.New(http.StatusInsufficientStorage,
	"The server's disk is full, so that could not be saved. An administrator has to make room on it.")

// Explain turns a handler's error into an RFC 9457 problem. An error that was
// not written for a person is logged, and its text is kept from the caller.
func Explain(log *slog.Logger, r *http.Request, err error) *huma.ErrorModel {
	if errors.Is(err, db.ErrNoRows) {
		err = problem.ErrNotFound
	}
	if _, explained := errors.AsType[*problem.Problem](err); !explained && (db.IsFull(err) || disk.IsFull(err)) {
		err = errDiskFull
	}
	if refusal, ok := errors.AsType[*problem.Problem](err); ok {
		model := newProblem(refusal.Status, refusal.Sentence)
		if refusal.Step != "" {
			model.Type = needsStep + refusal.Step
		}
		if refusal.Shown != nil {
			model.Errors = []*huma.ErrorDetail{{Location: "body." + refusal.Step, Value: refusal.Shown}}
		}
		return model
	}
	if r.Context().Err() == nil {
		log.Error("request failed", "route", r.Pattern, "error", err)
	}
	return newProblem(http.StatusInternalServerError, "Something went wrong on the server. Its log has the cause.")
}

func newProblem(status int, sentence string) *huma.ErrorModel {
	return &huma.ErrorModel{Status: status, Title: http.StatusText(status), Detail: sentence}
}

// WriteProblem sends a problem from a handler that writes its own reply.
func WriteProblem(w http.ResponseWriter, model *huma.ErrorModel) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(model.Status)
	_ = json.NewEncoder(w).Encode(model) // fails only if the caller has gone
}

// NameInvalidInput puts the first fault into the detail of a validation
// problem, and keeps the caller's input, which may be a password, out of it.
func NameInvalidInput(_ huma.Context, _ string, reply any) (any, error) {
	if model, ok := reply.(*huma.ErrorModel); ok && len(model.Errors) > 0 && !strings.HasPrefix(model.Type, needsStep) {
		first := model.Errors[0]
		model.Detail = "The request was refused: " + strings.TrimPrefix(first.Location+": "+first.Message, ": ") + "."
		for _, fault := range model.Errors {
			fault.Value = nil
		}
	}
	return reply, nil
}
