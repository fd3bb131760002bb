package ai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider/chat"
)

const (
	// lookedOverAtOnce keeps each read short, however few titles are due.
	lookedOverAtOnce = 2000
	// retryAfter is long, since the same question mostly gets the same answer.
	retryAfter = 7 * 24 * time.Hour
	// givenUpAfter so many failures in a row, the fault is the model's and not the titles'.
	givenUpAfter = 5
)

// question is what to ask about a title, and what to make of the answer.
type question struct {
	chat.Question
	// about has the title, and any other that the same answer settles.
	about []db.ID
	// claims needs to give only each one's Field and Value.
	claims func(json.RawMessage) (map[db.ID][]metadata.Claim, error)
}

// digest is 0 for no question.
func (q *question) digest() int64 {
	if q == nil {
		return 0
	}
	return int64(xxh3.HashString(q.Text)) | 1
}

func (a *AI) task(f feature) tasks.Task {
	lane := jobs.AIBackground
	if f.rank == ingestion {
		lane = jobs.AIArrivals
	}
	return tasks.Task{
		Key: f.key, Name: Name + ": " + f.name, Does: f.does, Lane: lane, Schedule: f.schedule,
		While: func(read db.Reader) (bool, error) {
			state, err := f.state(read)
			return state == on, err
		},
		// The Result counts nothing, since an administrator with a limit reads it too. The usage records have the counts.
		Run: func(ctx context.Context) (tasks.Result, error) {
			err := (&sweep{AI: a, feature: f}).run(ctx)
			if errors.Is(err, errOff) {
				return tasks.Skip("It was switched off under Local AI."), nil
			}
			return tasks.Result{Message: "It has been through the library."}, err
		},
	}
}

// sweep is one run of a feature's task. Each answer is stored as it comes, so a stop loses only the one in hand.
type sweep struct {
	*AI
	feature
	droppedInARow int
}

func (s *sweep) run(ctx context.Context) error {
	if err := s.mustBeOn(s.Store.Read(ctx)); err != nil {
		return err
	}
	if s.key == typeGuessing {
		if err := s.guessImports(ctx); err != nil {
			return err
		}
	}
	for from, more := 0, true; more; from += lookedOverAtOnce {
		due, err := db.Column[db.ID](s.Store.Read(ctx).Query(`
			SELECT w.id FROM works w LEFT JOIN ai_asked_titles asked ON asked.work_id = w.id AND asked.feature_key = ?
			WHERE w.search_key > ?2 AND w.search_key <= ?2 + ?3 AND +w.parent_id IS NULL AND +w.ready_at IS NOT NULL
				AND +w.library_id NOT IN (SELECT library_id FROM vault_libraries)
				AND iif(asked.work_id IS NULL, `+s.worthAsking+`, w.updated_at > asked.asked_at OR (asked.failed AND asked.asked_at < ?4))
			ORDER BY w.search_key`, s.key, from, lookedOverAtOnce, time.Now().Add(-retryAfter)))
		for _, work := range due {
			if err := s.consider(ctx, work); err != nil {
				return err
			}
		}
		if err == nil {
			more, err = s.Store.Read(ctx).Query(`SELECT 1 FROM works WHERE search_key > ?`, from+lookedOverAtOnce).Exists()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// consider asks about a title, unless that would be the question that it was asked before.
func (s *sweep) consider(ctx context.Context, work db.ID) error {
	read := s.Store.Read(ctx)
	t, q, err := s.questionAbout(read, work)
	var repeated bool
	if err == nil {
		repeated, err = read.Query(`
			SELECT 1 FROM ai_asked_titles WHERE work_id = ? AND feature_key = ? AND evidence = ? AND NOT (failed AND asked_at < ?)`,
			work, s.key, q.digest(), time.Now().Add(-retryAfter)).Exists()
	}
	if err != nil {
		return err
	}
	var claims map[db.ID][]metadata.Claim
	answered := true
	if q != nil && !repeated {
		answered, err = s.put(ctx, t.LibraryID, q.Question, func(answer json.RawMessage) (err error) {
			claims, err = q.claims(answer)
			return err
		})
	}
	if err != nil {
		return err
	}
	return s.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		// If the title has changed meanwhile, the answer is to another question, and it stays due.
		_, now, err := s.questionAbout(tx, work)
		if err = cmp.Or(err, s.mustBeOn(tx)); err != nil || now.digest() != q.digest() {
			return err
		}
		if repeated {
			tx.Exec(`UPDATE ai_asked_titles SET asked_at = ? WHERE work_id = ? AND feature_key = ?`, tx.Now, work, s.key)
			return nil
		}
		for _, id := range cmp.Or(now, &question{about: []db.ID{work}}).about {
			if err := s.say(ctx, tx, s.feature, id, claims[id]); err != nil {
				return err
			}
			tx.Exec(`INSERT OR REPLACE INTO ai_asked_titles SELECT id, ?, ?, ?, ? FROM works WHERE id = ?`, s.key, q.digest(), !answered, tx.Now, id)
		}
		return nil
	})
}

func (f feature) questionAbout(read db.Reader, work db.ID) (t title, q *question, err error) {
	if t, err = loadTitle(read, work); err != nil || !t.isNamed() || !t.ParentID.IsZero() || t.locks(f.fields) {
		return t, nil, err
	}
	q, err = f.pose(read, t)
	return t, q, err
}

// put asks until it has had its turn, and reports whether the answer could be used. An error ends the run.
func (s *sweep) put(ctx context.Context, library db.ID, q chat.Question, accept func(json.RawMessage) error) (answered bool, err error) {
	for err = errGaveWay; errors.Is(err, errGaveWay); {
		if err = s.awaitLull(ctx); err == nil {
			err = s.ask(ctx, s.caller(library), q, accept)
		}
	}
	switch failure, is := errors.AsType[*chat.Failure](err); {
	case err == nil:
		s.droppedInARow = 0
		return true, nil
	case is && failure.Unavailable:
		return false, problem.Conflict("%s", failure.Sentence)
	case !is && !errors.Is(err, errTimedOut):
		return false, err
	}
	if s.droppedInARow++; s.droppedInARow >= givenUpAfter {
		_, last := judge(err)
		return false, problem.Conflict("One question after another came to nothing, so it stopped. %s", last)
	}
	return false, nil
}

// awaitLull holds background work back while the machine is busy, since the model may share it.
func (s *sweep) awaitLull(ctx context.Context) error {
	for s.rank == background {
		if busy, err := s.Busy(ctx); !busy {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(s.turns.quiet):
		}
	}
	return nil
}
