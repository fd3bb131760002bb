package ai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/chat"
)

// caller is who asks.
type caller struct {
	id   string
	rank rank
	// feature must be on. Only the Test button has none.
	feature feature
	// library is that of the title asked about, if any.
	library db.ID
}

func (f feature) caller(library db.ID) caller { return caller{f.key, f.rank, f, library} }

var errTimedOut = errors.New("the model took too long")

// reading decodes an answer for use, which may still find fault with it.
func reading[Answer any](use func(Answer) error) func(json.RawMessage) error {
	return func(text json.RawMessage) error {
		var answer Answer
		if json.Unmarshal(text, &answer) != nil {
			return chat.Dropped("it had a number that is not written as a whole one")
		}
		return use(answer)
	}
}

// ask waits for a turn, puts a question to the model, and hands accept an answer that fits its schema.
// Whatever comes of it is recorded, but for Alcove's own work that never got its turn.
func (a *AI) ask(ctx context.Context, c caller, q chat.Question, accept func(json.RawMessage) error) (err error) {
	r := record{started: time.Now(), kind: c.rank, caller: c.id, ability: "extract_structured", engine: "none", library: c.library}
	if c.feature.classifies {
		r.ability = "classify"
	}
	leave := func() {}
	// The record is written within the turn, so that the next in line finds it counted against its allowance.
	defer func() {
		if r.engine != "none" || c.rank == person || c.rank == fromPlugin {
			r.outcome, r.message = judge(err)
			a.keep(ctx, r)
		}
		leave()
	}()
	if _, err := a.admit(ctx, c); err != nil {
		return err
	}
	turn, done, err := a.turns.take(ctx, c.rank)
	if r.waited = time.Since(r.started); err != nil {
		return err
	}
	leave = done
	// An administrator may have changed anything during the wait.
	s, err := a.admit(ctx, c)
	if err != nil {
		return err
	}
	turn, cancel := context.WithTimeoutCause(turn, s.timeout, errTimedOut)
	defer cancel()
	answer, err := a.Client.Ask(turn, a.open(s), q)
	if r.engine, r.took = "text_model", time.Since(r.started)-r.waited; err != nil {
		return err
	}
	return accept(answer)
}

// admit returns the server to ask, if the caller may ask it now.
func (a *AI) admit(ctx context.Context, c caller) (s server, err error) {
	err = a.Store.ReadTogether(ctx, "", func(read db.Reader) (err error) {
		if s, err = loadServer(read); s.model == "" {
			return cmp.Or(err, errOff)
		}
		if c.feature.key != "" {
			err = c.feature.mustBeOn(read)
		}
		if err == nil && c.rank == fromPlugin {
			err = withinAllowance(read, c.id, time.Now())
		}
		return err
	})
	return s, err
}

// judge says how a request ended, in words that hold nothing of its question or its answer.
func judge(err error) (_ Outcome, sentence string) {
	switch failure, is := errors.AsType[*chat.Failure](err); {
	case err == nil:
		return succeeded, ""
	case is && failure.Unavailable:
		return unavailable, failure.Sentence
	case is:
		return failed, failure.Sentence
	case errors.Is(err, errOff):
		return unavailable, "Local AI was switched off for this."
	case errors.Is(err, errNoTurn):
		return unavailable, "The model was busy with other work."
	case errors.Is(err, errOverAllowance):
		return overAllowance, "The plugin had used its allowance for the hour."
	case errors.Is(err, errTimedOut):
		return timedOut, "The model did not answer in time."
	case errors.Is(err, errGaveWay):
		return cancelled, "It gave way to a person."
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return cancelled, "Nobody was waiting for the answer any more."
	}
	return failed, "Something went wrong in Alcove."
}
