package identify

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
)

const foundAtMost = 20

var errOff = problem.Conflict("Lookups are off. An administrator can switch them on in Settings.")

// explain words a provider's failure for whoever asked.
func explain(err error) error {
	if failure, outside := errors.AsType[*provider.Failure](err); outside {
		return problem.New(http.StatusBadGateway, "%v. Nothing has changed; try again later.", failure)
	}
	switch {
	case errors.Is(err, provider.ErrOff):
		return errOff
	case absent(err):
		return problem.Invalid("The provider has no such entry.")
	}
	return err
}

// open returns a title that the caller sees, and that may be looked up now.
func (i *Identifier) open(ctx context.Context, call *access.Call, id db.ID) (subject, provider.Lines, error) {
	read := call.ListingUnmatched().Read(ctx)
	s, err := loadSubject(read, id)
	if err == nil {
		err = mayBeLookedUp(read, s.work)
	}
	if err != nil {
		return s, nil, err
	}
	lines, err := i.exchange.Open(ctx)
	if len(lines) == 0 {
		return s, nil, cmp.Or(err, errOff)
	}
	if lines, _, err = linesFor(read, lines, s.work.LibraryID); len(lines) == 0 {
		return s, nil, cmp.Or(err, problem.Conflict("Every provider that is on is limited to other libraries. An administrator can change that in Settings."))
	}
	return s, lines, err
}

func curate(ctx context.Context, call *access.Call, id db.ID, change func(*db.Tx, *catalog.Entry) error) error {
	return call.Curate(ctx, []db.ID{id}, func(tx *db.Tx) error {
		work, _, err := catalog.Get(tx, id)
		if err != nil {
			return err
		}
		return change(tx, &work)
	})
}

// overtake follows a person's decision: it stops any lookup under way, closes the question, and starts again.
func (i *Identifier) overtake(ctx context.Context, tx *db.Tx, work db.ID) error {
	makeDue(tx, work, atOnce())
	tx.Exec(`UPDATE identity_jobs SET generation = generation + 1, last_error = NULL WHERE work_id = ?`, work)
	tx.Exec(`DELETE FROM review_queue WHERE entity_id = ?`, work)
	return i.Request(ctx, tx)
}

// startOver forgets a title's match, with all that came of it.
func (i *Identifier) startOver(ctx context.Context, tx *db.Tx, work *catalog.Entry) error {
	if !work.ParentID.IsZero() {
		return problem.Invalid("%s is matched with its album or show, not by itself.", work.Title)
	}
	err := i.overtake(ctx, tx, work.ID)
	tx.Exec(`
		UPDATE identity_jobs SET outcome = NULL, provider_id = NULL, provider_key = NULL, page_url = NULL,
			is_chosen = 0, chosen_qid = NULL, chosen_series = NULL WHERE work_id = ?`, work.ID)
	return cmp.Or(err, i.forget(tx, work), story.Arrange(tx, i.catalog))
}

// Match is where a title stands with the providers.
type Match struct {
	Available    bool       `json:"available" doc:"Lookups are on, and apply to this title."`
	Exempt       bool       `json:"exempt" doc:"Its library is of a kind that is never looked up."`
	Outcome      Outcome    `json:"outcome,omitempty" enum:"matched,needs_review,no_match,kept_as_is" doc:"Absent until a provider has answered."`
	Provider     string     `json:"provider,omitempty"`
	ProviderName string     `json:"provider_name,omitempty"`
	Key          string     `json:"key,omitempty"`
	PageURL      string     `json:"page_url,omitempty"`
	Chosen       bool       `json:"chosen" doc:"A person picked it."`
	Waiting      bool       `json:"waiting" doc:"A lookup is due or under way."`
	LastTriedAt  *time.Time `json:"last_tried_at"`
	NextRetryAt  *time.Time `json:"next_retry_at"`
	LastError    string     `json:"last_error,omitempty"`
}

func (i *Identifier) getMatch(ctx context.Context, call *access.Call, in *access.ByID) (m Match, err error) {
	_, _, err = i.open(ctx, call, in.ID)
	m.Available, m.Exempt = err == nil, errors.Is(err, errNotLookedUp)
	if err != nil && !m.Exempt && !errors.Is(err, errOff) {
		return m, err
	}
	_, err = call.ListingUnmatched().Read(ctx).Query(`
		SELECT outcome, provider_id, provider_key, page_url, is_chosen, last_tried_at, next_retry_at, last_error FROM identity_jobs WHERE work_id = ?`, in.ID).
		Find(&m.Outcome, &m.Provider, &m.Key, &m.PageURL, &m.Chosen, &m.LastTriedAt, &m.NextRetryAt, &m.LastError)
	if m.NextRetryAt != nil && m.NextRetryAt.Before(time.Now()) {
		m.Waiting, m.NextRetryAt = m.Available, nil
	}
	m.ProviderName = Names()[m.Provider]
	return m, err
}

// Names gives each provider's name by its id.
func Names() map[string]string {
	names := map[string]string{}
	for _, service := range Services() {
		names[service.ID] = service.Name
	}
	return names
}

// MatchSearch is what to look for. With no title, it is what the title says of itself.
type MatchSearch struct {
	Title   string `json:"title,omitempty" maxLength:"300" doc:"For a comic, its Series."`
	Creator string `json:"creator,omitempty" maxLength:"300"`
	Year    int    `json:"year,omitempty" minimum:"0" maximum:"9999"`
}

// Candidates is what the catalogues offer.
type Candidates struct {
	Items    []Candidate `json:"items" doc:"Likeliest first."`
	Failures []string    `json:"failures" doc:"A sentence for each provider that could not be asked."`
}

func (i *Identifier) searchMatches(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body MatchSearch
}) (found Candidates, err error) {
	s, lines, err := i.open(ctx, call, in.ID)
	if err != nil {
		return found, err
	}
	query := s.query
	if title := strings.TrimSpace(in.Body.Title); title != "" {
		query.Facts = format.Facts{Title: title, Year: in.Body.Year, Position: query.Position, DurationSeconds: query.DurationSeconds}
		if creator := strings.TrimSpace(in.Body.Creator); creator != "" {
			query.Credits = []format.Credit{{Role: leadRole(query.Kind), Name: creator}}
		}
		if query.Kind == provider.Comic {
			query.Series = title
		}
	}
	catalogues := cataloguesFor(lines, query.Kind)
	if len(catalogues) == 0 {
		return found, problem.Conflict("No provider that is on has titles of this sort. Some need a key, which goes in Settings.")
	}
	var finds []find
	found.Failures = []string{}
	for _, from := range catalogues {
		theirs, err := searchIn(ctx, from, &query)
		if failure, outside := errors.AsType[*provider.Failure](err); outside {
			found.Failures = append(found.Failures, failure.Error()+".")
		} else if err != nil {
			return found, explain(err)
		}
		finds = append(finds, theirs...)
	}
	slices.SortStableFunc(finds, likelier)
	found.Items = candidatesOf(finds[:min(len(finds), foundAtMost)])
	return found, nil
}

// MatchChoice names an entry of a catalogue.
type MatchChoice struct {
	Provider string `json:"provider" maxLength:"50"`
	Key      string `json:"key" minLength:"1" maxLength:"200"`
}

func (i *Identifier) setMatch(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body MatchChoice
}) error {
	return i.choose(ctx, call, in.ID, in.Body.Provider, in.Body.Key)
}

// choose shows what the entry says at once, and leaves its parts, pictures and connections to a lookup.
func (i *Identifier) choose(ctx context.Context, call *access.Call, id db.ID, source, key string) error {
	s, lines, err := i.open(ctx, call, id)
	if err != nil {
		return err
	}
	from, on := catalogueCalled(lines, s.query.Kind, source)
	if !on {
		return problem.Invalid("%q is not a provider that is on and has titles of this sort.", source)
	}
	record, err := from.Get(ctx, s.query.Kind, key)
	if err != nil {
		return explain(err)
	}
	return curate(ctx, call, id, func(tx *db.Tx, work *catalog.Entry) error {
		if err := i.startOver(ctx, tx, work); err != nil {
			return err
		}
		tx.Exec(`UPDATE identity_jobs SET is_chosen = 1 WHERE work_id = ?`, id)
		_, contradicted := s.typed(&record)
		err := i.resolver.Hear(tx, work, metadata.Statement{Claims: metadata.Unlock(contradicted...)})
		return cmp.Or(err, i.accept(tx, work, s, &find{Record: record, from: from}, true), i.keeper.Accept(tx, work))
	})
}

func (i *Identifier) keepAsIs(ctx context.Context, call *access.Call, in *access.ByID) error {
	return curate(ctx, call, in.ID, func(tx *db.Tx, work *catalog.Entry) error {
		if work.Type == catalog.Track && work.ParentID.IsZero() {
			return problem.Invalid("A song needs an album to be on the shelves. Move it into one instead.")
		}
		if err := cmp.Or(i.startOver(ctx, tx, work), i.keeper.Accept(tx, work)); err != nil {
			return err
		}
		tx.Exec(`UPDATE identity_jobs SET outcome = 'kept_as_is', next_retry_at = NULL WHERE work_id = ?`, work.ID)
		return nil
	})
}

// LookupRequest asks for a title to be looked up again.
type LookupRequest struct {
	Afresh bool `json:"afresh,omitempty" doc:"Search again, even if a person picked its match."`
}

func (i *Identifier) lookUpAgain(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body LookupRequest
}) error {
	s, _, err := i.open(ctx, call, in.ID)
	if err != nil {
		return err
	}
	if !s.work.Ready {
		return problem.Invalid("Nothing says what this file is, so there is nothing to look up. Give it a title, or search for its match.")
	}
	i.exchange.Wake()
	return curate(ctx, call, in.ID, func(tx *db.Tx, work *catalog.Entry) error {
		j, err := loadJob(tx, work.ID)
		if err != nil || j.outcome != Matched {
			return cmp.Or(err, i.startOver(ctx, tx, work))
		}
		if in.Body.Afresh { // what came of the match, its age rating above all, stays until there is an answer
			tx.Exec(`UPDATE identity_jobs SET evidence = NULL, is_chosen = 0, chosen_qid = NULL, chosen_series = NULL WHERE work_id = ?`, work.ID)
		}
		return i.overtake(ctx, tx, work.ID)
	})
}
