package ai

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider/chat"
)

const (
	keySealedAs           = "ai_server.sealed_key"
	defaultTimeoutSeconds = 60
	listWithin            = 15 * time.Second
)

// server is the row of ai_server, or zero.
type server struct {
	url, sealedKey, model string
	timeout               time.Duration
}

func loadServer(read db.Reader) (s server, err error) {
	_, err = read.Query(`SELECT url, sealed_key, model, timeout_ms * 1000000 FROM ai_server`).Find(&s.url, &s.sealedKey, &s.model, &s.timeout)
	return s, err
}

func (s server) mustHaveModel() error {
	if s.model == "" {
		return problem.Conflict("Choose a server and a model first.")
	}
	return nil
}

// open unseals the key. One that did not come to this machine with its backup is as good as none.
func (a *AI) open(s server) chat.Server {
	key, _ := a.Key.Open(keySealedAs, s.sealedKey)
	return chat.Server{URL: s.url, Key: string(key), Model: s.model}
}

// LocalAI is how it is set up.
type LocalAI struct {
	Server   *LocalAIServer   `json:"server,omitempty"`
	Features []LocalAIFeature `json:"features"`
}

// LocalAIServer is the model's server, without its key.
type LocalAIServer struct {
	URL            string `json:"url"`
	HasKey         bool   `json:"has_key"`
	Model          string `json:"model" doc:"Empty until one is chosen."`
	TimeoutSeconds int    `json:"timeout_seconds"`
}

func (a *AI) get(ctx context.Context, call *access.Call, _ *struct{}) (shown LocalAI, err error) {
	s, err := loadServer(call.Read(ctx))
	if s.url != "" {
		shown.Server = &LocalAIServer{s.url, a.open(s).Key != "", s.model, int(s.timeout.Seconds())}
	}
	for _, f := range features() {
		state, failure := f.state(call.Read(ctx))
		asked, fault := call.Read(ctx).Query(`SELECT 1 FROM ai_asked_titles WHERE feature_key = ?`, f.key).Exists()
		shown.Features, err = append(shown.Features, LocalAIFeature{f.key, f.name, f.does, state, asked}), cmp.Or(err, failure, fault)
	}
	return shown, err
}

// LocalAIServerChange names the server. What is absent stays as it is, but a key never follows to another address.
type LocalAIServerChange struct {
	URL            string  `json:"url" maxLength:"500" doc:"Such as http://localhost:11434. One with no path is given /v1. After a change, each feature needs approval again."`
	Key            *string `json:"key,omitempty" maxLength:"1000" doc:"Empty removes it."`
	Model          string  `json:"model,omitempty" maxLength:"500"`
	TimeoutSeconds int     `json:"timeout_seconds,omitempty" minimum:"5" maximum:"600" doc:"For one answer. 60 at first."`
}

func (a *AI) setServer(ctx context.Context, call *access.Call, in *struct{ Body LocalAIServerChange }) error {
	change := in.Body
	address, err := a.Client.Locate(change.URL)
	if err != nil {
		return err
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		s, err := loadServer(tx)
		if address != s.url || change.Key != nil {
			s.sealedKey, err = "", cmp.Or(err, call.RequireProof())
		}
		if key := strings.TrimSpace(*cmp.Or(change.Key, new(""))); strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }) {
			return problem.Invalid("A key has only plain letters, digits and punctuation.")
		} else if key != "" {
			s.sealedKey = a.Key.Seal(keySealedAs, []byte(key))
		}
		tx.Exec(`INSERT OR REPLACE INTO ai_server VALUES (1, ?, ?, ?, ?)`, address, db.OrNull(s.sealedKey),
			cmp.Or(strings.TrimSpace(change.Model), s.model), 1000*cmp.Or(change.TimeoutSeconds, int(s.timeout.Seconds()), defaultTimeoutSeconds))
		// Another model, or more time, may do better.
		tx.Exec(`DELETE FROM ai_asked_titles WHERE failed`)
		tx.Exec(`DELETE FROM ai_import_guesses WHERE kind_key = ''`)
		return err
	})
}

func forgetServer(ctx context.Context, call *access.Call, _ *struct{}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM ai_server`)
		tx.Exec(`DELETE FROM ai_features`)
		return nil
	})
}

func (a *AI) listModels(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[string], err error) {
	s, err := loadServer(call.Read(ctx))
	if s.url == "" {
		return page, cmp.Or(err, problem.Conflict("Name a server first."))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, listWithin, errTimedOut)
	defer cancel()
	if page.Items, err = a.Client.Models(ctx, a.open(s)); err != nil {
		return page, problem.New(http.StatusBadGateway, "%s", explain(err))
	}
	return page, nil
}

// explain is for the administrator who is setting the server up, and is never stored.
func explain(err error) string {
	_, sentence := judge(err)
	if failure, is := errors.AsType[*chat.Failure](err); is && failure.Said != "" {
		return sentence + " It said: " + failure.Said
	}
	return sentence
}

// LocalAITest is how a fixed question went.
type LocalAITest struct {
	Passed  bool    `json:"passed"`
	Result  string  `json:"result" doc:"In a sentence or two."`
	Seconds float64 `json:"seconds"`
}

func (a *AI) test(ctx context.Context, call *access.Call, _ *struct{}) (LocalAITest, error) {
	s, err := loadServer(call.Read(ctx))
	if err = cmp.Or(err, s.mustHaveModel()); err != nil {
		return LocalAITest{}, err
	}
	began, result := time.Now(), "The model answered, and kept to the form that it was given."
	q := nameQuestion(catalog.Movie, "The.Lighthouse.Keeper.1962.1080p.BluRay.x264")
	err = a.ask(ctx, caller{id: testCaller, rank: person}, q, reading(func(answer cleanName) error {
		if answer != (cleanName{"The Lighthouse Keeper", 1962}) {
			result = "The model kept to the form, but misread an easy file name. A larger one may do better."
		}
		return nil
	}))
	if err != nil {
		result = explain(err)
	}
	return LocalAITest{err == nil, result, time.Since(began).Seconds()}, nil
}
