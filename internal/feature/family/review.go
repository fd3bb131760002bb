package family

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const pending = "pending"

// Contribution is some items that someone has offered to the Shared Library.
type Contribution struct {
	ID           db.ID               `json:"id"`
	Contributor  string              `json:"contributor" doc:"Their name."`
	Mine         bool                `json:"mine"`
	Reviewable   bool                `json:"reviewable" doc:"It waits, and you may decide."`
	State        string              `json:"state" enum:"pending,accepted,declined,cancelled"`
	Folder       string              `json:"folder,omitempty" doc:"Where it is to go, if not under each item's day."`
	Note         string              `json:"note"`
	Revision     int                 `json:"revision"`
	CreatedAt    time.Time           `json:"created_at"`
	ItemCount    int                 `json:"item_count"`
	ArrivedCount int                 `json:"arrived_count" doc:"How many are in the Shared Library now."`
	Failures     []ItemLeftOut       `json:"failures"`
	Events       []ContributionEvent `json:"events"`
}

// ContributionEvent is one thing that has happened to a contribution.
type ContributionEvent struct {
	Type string    `json:"type" enum:"submitted,cancelled,accepted,declined,finished"`
	By   string    `json:"by,omitempty" doc:"A name."`
	Note string    `json:"note,omitempty"`
	At   time.Time `json:"at"`
}

const (
	itemsOfC     = ` FROM main.view_shared_contribution_items s LEFT JOIN main.view_shared_transfers t ON t.id = s.id WHERE s.contribution_id = c.id`
	waitsForYouC = `(c.state = 'pending' AND c.household_id IN (SELECT id FROM reviewed_spaces))`
)

func contributions(read db.Reader, viewer *access.Viewer, rest string, args ...any) ([]Contribution, error) {
	return db.Collect(read.Query(`
		SELECT c.id, p.display_name, p.id = ?1, `+waitsForYouC+`, c.state, c.destination_folder, c.note, c.revision, c.created_at,
			(SELECT count(*)`+itemsOfC+`), (SELECT count(*)`+itemsOfC+` AND t.state IN ('cleanup_pending', 'completed')),
			(SELECT json_group_array(json_object('file_name', iif(p.id = ?1, s.file_name, ''), 'reason', t.error) ORDER BY s.id)`+itemsOfC+` AND t.state = 'failed'),
			(SELECT json_group_array(json_object('type', e.event_type, 'note', e.note, 'at', e.created_at,
					'by', (SELECT display_name FROM main.profiles WHERE id = e.actor_profile_id)) ORDER BY e.id)
				FROM main.view_shared_contribution_events e WHERE e.contribution_id = c.id)
		FROM view_shared_contributions c CROSS JOIN main.profiles p ON p.id = c.contributor_profile_id WHERE `+rest, append([]any{viewer.Profile.ID}, args...)...),
		func(c *Contribution) []any {
			return []any{
				&c.ID, &c.Contributor, &c.Mine, &c.Reviewable, &c.State, &c.Folder, &c.Note, &c.Revision, &c.CreatedAt,
				&c.ItemCount, &c.ArrivedCount, db.JSON(&c.Failures), db.JSON(&c.Events),
			}
		})
}

func find(read db.Reader, viewer *access.Viewer, id db.ID) (Contribution, error) {
	found, err := contributions(read, viewer, `c.id = ?2`, id)
	if len(found) == 0 {
		return Contribution{}, cmp.Or(err, problem.ErrNotFound)
	}
	return found[0], err
}

func getContribution(ctx context.Context, call *access.Call, in *access.ByID) (Contribution, error) {
	return find(call.Read(ctx), call.Viewer, in.ID)
}

func listContributions(ctx context.Context, call *access.Call, in *struct {
	Waiting bool `query:"waiting" doc:"Only those that wait for your review."`
	httpx.Paging
}) (page httpx.Page[Contribution], err error) {
	var after db.ID
	if _, err := in.After(&after); err != nil {
		return page, err
	}
	found, err := contributions(call.Read(ctx), call.Viewer, `(?2 IS NULL OR c.id < ?2) AND (NOT ?3 OR `+waitsForYouC+`) ORDER BY c.id DESC LIMIT CAST(?4 AS INTEGER)`,
		after, in.Waiting, in.Limit+1)
	return httpx.NewPage(in.Paging, found, func(c Contribution) any { return c.ID }), err
}

// WaitingContributions counts what waits for the caller's review.
type WaitingContributions struct {
	Count int `json:"count"`
}

func countWaiting(ctx context.Context, call *access.Call, _ *struct{}) (w WaitingContributions, err error) {
	err = call.Read(ctx).Query(`SELECT count(*) FROM view_shared_contributions c WHERE ` + waitsForYouC).Scan(&w.Count)
	return w, err
}

// ReviewsWaiting tells an administrator of them.
func ReviewsWaiting(ctx context.Context, call *access.Call) (n access.Notice, err error) {
	n.Key = "contributions-waiting"
	n.About, err = db.Column[string](call.Read(ctx).Query(`SELECT hex(c.id) FROM view_shared_contributions c WHERE ` + waitsForYouC))
	if n.Text = fmt.Sprintf("%d contributions to the Shared Library are waiting.", len(n.About)); len(n.About) == 1 {
		n.Text = "A contribution to the Shared Library is waiting."
	}
	return n, err
}

// submitted selects a contribution's items, and returns the Reader through which the caller sees them.
func submitted(ctx context.Context, call *access.Call, id db.ID) (db.Reader, view.Selection, error) {
	c, err := find(call.Read(ctx), call.Viewer, id)
	viewer := call.Viewer
	if !c.Mine {
		viewer = call.Reviewing()
	}
	return viewer.Read(ctx), view.Selection{}.Where(`? AND +i.state NOT IN ('hidden', 'trashed')
		AND i.id IN (SELECT item_id FROM main.view_shared_contribution_items WHERE contribution_id = ?)`, c.State == pending, id), err
}

func listItems(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Month string `query:"month" pattern:"^\\d{4}-\\d\\d$"`
	httpx.Paging
}) (page httpx.Page[view.ViewItem], err error) {
	read, selection, err := submitted(ctx, call, in.ID)
	if err != nil {
		return page, err
	}
	return view.List(read, view.Narrowing{Month: in.Month}.Narrow(selection), in.Paging)
}

func listMonths(ctx context.Context, call *access.Call, in *access.ByID) (page httpx.Page[view.Month], err error) {
	read, selection, err := submitted(ctx, call, in.ID)
	if err == nil {
		page.Items, err = view.Months(read, selection)
	}
	return page, err
}

// picture is never kept by a browser without asking, since the review ends.
func (f *Family) picture(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Size view.Size `query:"size" enum:"small,large,full" default:"small"`
}) error {
	return f.Pictures.Send(ctx, call, call.Reviewing(), in.ID, in.Size, "")
}

func original(ctx context.Context, call *access.Call, in *access.ByID) error {
	return view.SendOriginal(ctx, call, call.Reviewing(), in.ID, photo.Primary, false)
}

// ContributionDecision accepts or declines all of a contribution.
type ContributionDecision struct {
	Accept   bool   `json:"accept"`
	Revision int    `json:"revision" doc:"The one that you looked at."`
	Note     string `json:"note,omitempty" maxLength:"1000"`
}

func (f *Family) decide(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body ContributionDecision
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		switch c, err := find(tx, call.Viewer, in.ID); {
		case err != nil:
			return err
		case c.State != pending:
			return problem.Conflict("It has been %s already.", c.State)
		case !c.Reviewable:
			return problem.Forbidden("The Shared Library is not open to this profile.")
		case c.Revision != in.Body.Revision:
			return problem.Conflict("It has changed since you opened it. Look at it again.")
		case !in.Body.Accept:
			return record(tx, in.ID, "declined", call.Profile.ID, in.Body.Note)
		}
		// What was withdrawn from the reviewer's sight has not been reviewed, even if it is brought back at once.
		tx.Exec(`
			INSERT INTO view_shared_transfers (id, state, error) SELECT id, iif(seen, 'planned', 'failed'), iif(seen, NULL, ?2) FROM (
				SELECT s.id, EXISTS (SELECT 1 FROM main.local_items WHERE id = s.item_id AND state NOT IN ('hidden', 'trashed', 'missing')) AS seen
				FROM main.view_shared_contribution_items s WHERE s.contribution_id = ?1)`, in.ID, string(errWithdrawn))
		return cmp.Or(record(tx, in.ID, "accepted", call.Profile.ID, in.Body.Note), finishIfDone(tx, in.ID), f.Queue.Enqueue(ctx, tx, TransferJob{}))
	})
}

func finishIfDone(tx *db.Tx, contribution db.ID) error {
	unfinished, err := tx.Query(`
		SELECT 1 FROM main.view_shared_contribution_items s CROSS JOIN main.view_shared_transfers t ON t.id = s.id
		WHERE s.contribution_id = ? AND +t.state NOT IN ('completed', 'failed')`, contribution).Exists()
	if unfinished || err != nil {
		return err
	}
	return record(tx, contribution, "finished", db.ID{}, "")
}
