// Package family is the way into a household's Shared Library, what each member may do in View, and who could have seen their space.
package family

import (
	"cmp"
	"context"
	"sync"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Config is what Family works with.
type Config struct {
	Store    *db.Store
	Queue    *jobs.Queue
	Root     library.ViewRoot
	Indexer  *view.Indexer
	Pictures *view.Pictures
	// Published is told, in the same change, that the Shared Library has a new item.
	Published func(context.Context, *db.Tx) error
	// Carry gives the copy, in that change too, what other features keep of the original.
	Carry func(tx *db.Tx, from, to db.ID) error
}

// Family has the feature's routes and jobs.
type Family struct {
	Config
	transferring sync.Mutex
}

// New gives the queue its handlers.
func New(config Config) *Family {
	f := &Family{Config: config}
	jobs.Handle(f.Queue, func(ctx context.Context, _ TransferJob) error { return f.Transfer(ctx) })
	jobs.Handle(f.Queue, func(ctx context.Context, _ forgetPicturesJob) error {
		_, err := f.Pictures.Prune(ctx)
		return err
	})
	return f
}

// AddRoutes adds its routes.
func (f *Family) AddRoutes(r *access.Router) {
	op, admin := access.SignedIn.Operation, access.HouseholdAdministrators.Operation
	access.Route(r, op("POST /api/v1/view/contribution-previews", "preview-contribution", "See what sending some items to the Shared Library would do"), previewContribution)
	access.Route(r, op("POST /api/v1/view/contributions", "submit-contribution", "Offer some items to the Shared Library").Creating(), submit)
	access.Route(r, op("GET /api/v1/view/contributions", "list-contributions", "List yours and those that you review, the latest first"), listContributions)
	access.Route(r, op("GET /api/v1/view/contributions/{id}", "get-contribution", "Get one, with what has happened to it"), getContribution)
	access.Route(r, op("GET /api/v1/view/contributions/{id}/items", "list-contribution-items", "List the items of one that is waiting"), listItems)
	access.Route(r, op("GET /api/v1/view/contributions/{id}/months", "list-contribution-months", "Count them by month"), listMonths)
	access.Action(r, op("POST /api/v1/view/contributions/{id}/cancellation", "cancel-contribution", "Take yours back"), cancel)
	access.Action(r, admin("POST /api/v1/view/contributions/{id}/decision", "decide-contribution", "Accept or decline one"), f.decide)
	access.Route(r, op("GET /api/v1/view/reviews", "count-waiting-contributions", "Count those that wait for you"), countWaiting)
	access.Stream(r, op("GET /stream/view/submitted/{id}/picture", "stream-submitted-picture", "Get a JPEG of an item that waits for your review"), "image/jpeg", f.picture)
	access.Stream(r, op("GET /stream/view/submitted/{id}/original", "stream-submitted-original", "Get its file, or a range of it"), "application/octet-stream", original)

	access.Route(r, op("GET /api/v1/view/space-notices", "list-space-notices", "List what could have let someone else into your space in the last year"), listSpaceNotices)
	access.Route(r, admin("GET /api/v1/profiles/{id}/view-policy", "get-view-policy", "See what someone may do in View"), getPolicy)
	access.Action(r, admin("PUT /api/v1/profiles/{id}/view-policy", "set-view-policy", "Say what someone may do in View"), setPolicy)
}

// TransferJob carries on with every accepted item that has not arrived.
type TransferJob struct{}

// Kind names the job.
func (TransferJob) Kind() string { return "view_transfer" }

// Lane is that of View's other work on files.
func (TransferJob) Lane() jobs.Lane { return jobs.View }

type forgetPicturesJob struct{}

func (forgetPicturesJob) Kind() string    { return "view_forget_pictures" }
func (forgetPicturesJob) Lane() jobs.Lane { return jobs.Background }

func getPolicy(ctx context.Context, call *access.Call, in *access.ByID) (view.Policy, error) {
	return view.PolicyOf(call.Read(ctx), in.ID)
}

func setPolicy(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body view.Policy
}) error {
	return call.Manage(ctx, in.ID, func(tx *db.Tx, m household.Member) error {
		view.SetPolicy(tx, m.ID, in.Body)
		return nil
	})
}

// Leaving is for the change that deletes a profile, and comes before it. No file goes with a profile, but its thumbnails do.
func (f *Family) Leaving(ctx context.Context, tx *db.Tx, m household.Member) error {
	orphans, err := tx.Query(`
		SELECT 1 FROM main.local_items WHERE space_id = ?1 AND state <> 'missing'
			AND NOT EXISTS (SELECT 1 FROM main.profiles WHERE household_id = ?1 AND id <> ?2)`, m.HouseholdID, m.ID).Exists()
	if orphans {
		return problem.Conflict("%s is the last of their household, and its Shared Library still holds photos or videos. They must empty it first.", m.Name)
	}
	moving, failure := tx.Query(`
		SELECT 1 FROM main.view_shared_transfers t CROSS JOIN main.view_shared_contribution_items s ON s.id = t.id
		CROSS JOIN main.view_shared_contributions c ON c.id = s.contribution_id
		WHERE t.state IN ('planned', 'transferring') AND c.contributor_profile_id = ?`, m.ID).Exists()
	if moving {
		return problem.Conflict("Photos of %s are on their way into the Shared Library. Try again when they have arrived.", m.Name)
	}
	view.Announce(tx, m.HouseholdID)
	return cmp.Or(err, failure, f.Queue.Enqueue(ctx, tx, forgetPicturesJob{}))
}
