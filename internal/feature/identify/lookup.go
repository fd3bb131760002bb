package identify

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
)

const (
	firstRetry, longestRetry = 10 * time.Second, 5 * time.Minute
	// After quickTries failures in a row, a title waits slowRetry between tries.
	quickTries = 5
	slowRetry  = 6 * time.Hour

	unmatchedRetry = 7 * day
	// A match is confirmed before its claims fade, and well within what any provider lets us keep.
	matchRefresh    = 75 * day
	manifestRefresh = 30 * day
)

// Outcome is where a title stands with the providers. It is empty until one has answered.
type Outcome string

// The outcomes.
const (
	Matched     Outcome = "matched"
	NeedsReview Outcome = "needs_review"
	NoMatch     Outcome = "no_match"
	KeptAsIs    Outcome = "kept_as_is"
)

// job is a row of identity_jobs.
type job struct {
	folder                  db.ID
	outcome                 Outcome
	provider, key           string
	chosen                  bool
	chosenQID, chosenSeries *string
	evidence                int64
	generation, attempts    int
	// askedFor means that a person has asked for this lookup.
	askedFor bool
}

func loadJob(read db.Reader, work db.ID) (j job, err error) {
	_, err = read.Query(`
		SELECT folder_id, outcome, provider_id, provider_key, is_chosen, chosen_qid, chosen_series, evidence, generation, attempts, next_retry_at IS ?
		FROM identity_jobs WHERE work_id = ?`, atOnce(), work).
		Find(&j.folder, &j.outcome, &j.provider, &j.key, &j.chosen, &j.chosenQID, &j.chosenSeries, &j.evidence, &j.generation, &j.attempts, &j.askedFor)
	return j, err
}

// lookup is one attempt at one title. Each step stores what it found by itself, and can be done again.
type lookup struct {
	*Identifier
	subject
	job
	// lines may be asked about this title, and limited may not.
	lines, limited provider.Lines
	began          time.Time
	// matchBefore is the provider and the key that it was matched to, if any.
	matchBefore string
	// question is what to ask a person, if anything.
	question *question
	// inSeries is set once the title is known to have a manifest.
	inSeries bool
}

// errOvertaken means that a person has decided something since the lookup began, or the title has gone.
var errOvertaken = errors.New("the lookup has been overtaken")

func (i *Identifier) lookUp(ctx context.Context, lines provider.Lines, work db.ID) (err error) {
	l := &lookup{Identifier: i, began: time.Now()}
	read := i.store.Read(ctx)
	if l.job, err = loadJob(read, work); err != nil {
		return err
	}
	if l.subject, err = loadSubject(read, work); err == nil {
		err = mayBeLookedUp(read, l.work)
	}
	switch {
	case errors.Is(err, errNotLookedUp), errors.Is(err, problem.ErrNotFound), err == nil && !l.work.ParentID.IsZero():
		return i.store.WriteBehind(ctx, func(tx *db.Tx) error {
			tx.Exec(`DELETE FROM identity_jobs WHERE work_id = ?`, work)
			tx.Exec(`DELETE FROM review_queue WHERE entity_id = ?`, work)
			return nil
		})
	case err != nil:
		return err
	}
	if l.lines, l.limited, err = linesFor(read, lines, l.work.LibraryID); err != nil {
		return err
	}
	l.matchBefore = l.provider + " " + l.key
	err = l.run(ctx)
	if ctx.Err() != nil || errors.Is(err, provider.ErrOff) {
		return ctx.Err()
	}
	if err = l.finish(ctx, err); errors.Is(err, errOvertaken) {
		return nil
	}
	return err
}

func (l *lookup) run(ctx context.Context) error {
	if !l.work.Ready || l.outcome == KeptAsIs {
		return nil
	}
	match, err := l.match(ctx)
	if err != nil || l.outcome != Matched {
		return err
	}
	// One service being down does not keep the others' answers waiting.
	if match != nil {
		err = cmp.Or(l.describeParts(ctx, match), l.fetchPictures(ctx, match), l.listSeries(ctx, match))
	}
	return cmp.Or(err, l.connect(ctx))
}

// write stores a step's findings about the Work as it now is.
func (l *lookup) write(ctx context.Context, change func(*db.Tx, *catalog.Entry) error) error {
	return l.store.WriteBehind(ctx, func(tx *db.Tx) error {
		current, err := tx.Query(`SELECT 1 FROM identity_jobs WHERE work_id = ? AND generation = ?`, l.work.ID, l.generation).Exists()
		if !current {
			return cmp.Or(err, errOvertaken)
		}
		work, _, err := catalog.Get(tx, l.work.ID)
		if err != nil {
			return err
		}
		return change(tx, &work)
	})
}

// finish says when the title is next due. A failure leaves its outcome, and any question, as they were.
func (l *lookup) finish(ctx context.Context, failed error) error {
	return l.write(ctx, func(tx *db.Tx, work *catalog.Entry) error {
		if err := l.report(tx, failed); err != nil {
			return err
		}
		if failed != nil {
			l.postpone(tx, failed)
			return nil
		}
		var next time.Time
		switch {
		case l.outcome == KeptAsIs:
		case l.outcome == Matched && l.inSeries:
			next = tx.Now.Add(manifestRefresh)
		case l.outcome == Matched:
			next = tx.Now.Add(matchRefresh)
		case l.outcome != "" || !work.Ready:
			next = tx.Now.Add(unmatchedRetry)
		}
		// A part that arrived meanwhile has not been seen.
		tx.Exec(`
			UPDATE identity_jobs SET attempts = 0, last_error = NULL, last_tried_at = ?2,
				next_retry_at = iif(outcome = 'matched' AND (SELECT `+partsSince("created_at", "?4")+` FROM works w WHERE id = ?1), ?2, ?3)
			WHERE work_id = ?1`, work.ID, tx.Now, next, l.began)
		judgeFolder(tx, l.folder, firstCheckTitles)
		// With no catalogue to ask, the question stands.
		if work.Ready && (l.question != nil || l.outcome != NeedsReview) {
			return ask(tx, work, l.question)
		}
		return nil
	})
}

func (l *lookup) postpone(tx *db.Tx, failed error) {
	attempts, sentence, notBefore := l.attempts+1, "Something went wrong on the server. Its log has the cause.", tx.Now
	if failure, outside := errors.AsType[*provider.Failure](failed); outside {
		if sentence, notBefore = failure.Error()+".", failure.RetryAt; failure.Resting && failure.Throttled() {
			attempts = l.attempts // it is only waiting its turn
		}
	} else {
		l.log.Error("a lookup failed", "work", l.work.ID, "error", failed)
	}
	wait := slowRetry
	if attempts < quickTries {
		wait = min(firstRetry<<(2*max(attempts-1, 0)), longestRetry)
	}
	tx.Exec(`UPDATE identity_jobs SET attempts = ?, last_error = ?, last_tried_at = ?, next_retry_at = max(?, coalesce(?, '')) WHERE work_id = ?`,
		attempts, sentence, tx.Now, tx.Now.Add(wait), notBefore, l.work.ID)
}

// forget withdraws all that providers have said of a Work and of its parts.
func (i *Identifier) forget(tx *db.Tx, work *catalog.Entry) error {
	story.Untell(tx, story.Wikidata, work.ID)
	err := cmp.Or(i.resolver.Hear(tx, work, metadata.Statement{Replacing: []metadata.Source{metadata.AnyProvider}}), artwork.DropProviders(tx, work))
	children, failure := catalog.Children(tx, work.ID)
	for _, child := range children {
		err = cmp.Or(err, i.forget(tx, &child))
	}
	return cmp.Or(err, failure)
}
