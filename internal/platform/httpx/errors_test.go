package httpx

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func explained(ctx context.Context, err error) (reply, logged string) {
	var log strings.Builder
	recorder := httptest.NewRecorder()
	WriteProblem(recorder, Explain(slog.New(slog.NewTextHandler(&log, nil)), httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil), err))
	return fmt.Sprint(recorder.Code, " ", strings.TrimSpace(recorder.Body.String())), log.String()
}

func TestOnlySentencesForPeopleReachTheCaller(t *testing.T) {
	const notFound = `404 {"title":"Not Found","status":404,"detail":"There is nothing here."}`
	cause := errors.New("open /private/diary: denied")
	for _, c := range []struct {
		err    error
		reply  string
		logged bool
	}{
		{problem.ErrNotFound, notFound, false},
		{fmt.Errorf("find it: %w", db.ErrNoRows), notFound, false},
		{errors.Join(problem.Conflict("It is taken."), cause), `409 {"title":"Conflict","status":409,"detail":"It is taken."}`, false},
		{cause, `500 {"title":"Internal Server Error","status":500,"detail":"Something went wrong on the server. Its log has the cause."}`, true},
	} {
		reply, logged := explained(t.Context(), c.err)
		testenv.Equal(t, "reply", reply, c.reply)
		testenv.Equal(t, "logged", strings.Contains(logged, cause.Error()), c.logged)
	}

	gone, cancel := context.WithCancel(t.Context())
	cancel()
	_, logged := explained(gone, gone.Err())
	testenv.Equal(t, "logged for a caller who left", logged, "")
}

func TestInvalidInputIsNamedButNotRepeated(t *testing.T) {
	for location, want := range map[string]string{
		"body.password": "The request was refused: body.password: too long.",
		"":              "The request was refused: too long.",
	} {
		model := &huma.ErrorModel{Errors: []*huma.ErrorDetail{{Location: location, Message: "too long", Value: "hunter2"}, {Value: "hunter2"}}}
		reply, err := NameInvalidInput(nil, "422", model)
		testenv.Must(t, err)
		encoded, err := json.Marshal(reply)
		testenv.Must(t, err)
		testenv.Equal(t, "detail", model.Detail, want)
		testenv.Equal(t, "the input is repeated", strings.Contains(string(encoded), "hunter2"), false)
	}
}
