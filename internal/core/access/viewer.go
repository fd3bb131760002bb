// Package access decides who sees what. Every credential becomes a Viewer, every
// route declares a policy, and route code can reach the store only through the
// Viewer that it is handed.
package access

import (
	"context"
	"fmt"
	"slices"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Role is what a Viewer may do with what it sees.
type Role string

// The roles, weakest first. Each may do all that those before it may.
const (
	Consumer      Role = "consumer"
	Curator       Role = "curator"
	Administrator Role = "administrator"
)

func (r Role) atLeast(needed Role) bool {
	order := []Role{Consumer, Curator, Administrator}
	return slices.Index(order, r) >= slices.Index(order, needed)
}

// Viewer is one caller's view of the store. Its zero value sees nothing.
type Viewer struct {
	// Profile is zero when nobody is signed in, and while a Session is held at the door.
	Profile     household.Profile
	Rights      household.Rights
	Role        Role
	Session     Session
	App         App
	AppPassword AppPassword

	store *db.Store
	sight sight
	scope db.Scope
	// monitors meets the policy Monitors without being an administrator.
	monitors bool
	// again resolves the same credential afresh.
	again func(context.Context) (*Viewer, error)
}

// SignedIn reports whether the caller gave a good credential.
func (v *Viewer) SignedIn() bool { return !v.Profile.ID.IsZero() }

// Administers reports whether the Viewer may look after the server now.
func (v *Viewer) Administers() bool { return v.sight.administers }

// Read returns a Reader for which hidden rows do not exist: see sight.scope.
func (v *Viewer) Read(ctx context.Context) db.Reader {
	if v.store == nil {
		return nothing{}
	}
	return v.store.ReadScoped(ctx, v.scope)
}

// ReadTogether is Read for several queries that touch the same rows: see db.Store.ReadTogether.
func (v *Viewer) ReadTogether(ctx context.Context, queries func(db.Reader) error) error {
	if v.store == nil {
		return queries(nothing{})
	}
	return v.store.ReadTogether(ctx, v.scope, queries)
}

// Write makes a person's change, in a transaction that reads as Read does. An
// UPDATE or DELETE names the real table, so find the row first.
func (v *Viewer) Write(ctx context.Context, change func(*db.Tx) error) error {
	if v.store == nil {
		return problem.ErrNotFound
	}
	return v.store.Write(ctx, v.scope, change)
}

// WriteFleeting is Write for what is not worth a wait for the disk.
func (v *Viewer) WriteFleeting(ctx context.Context, change func(*db.Tx) error) error {
	if v.store == nil {
		return problem.ErrNotFound
	}
	return v.store.WriteFleeting(ctx, v.scope, change)
}

// Curates reports whether the Viewer may change what everyone sees of a title.
func (v *Viewer) Curates() bool { return v.Role.atLeast(Curator) && v.Permits(Curate) }

// Curate makes a change that reaches beyond what the Viewer sees, as a new title
// does when it joins a Series. All of works must be visible, and outside the Vault, or nothing happens.
// The transaction then sees every row, so nothing read in it may be replied with.
func (v *Viewer) Curate(ctx context.Context, works []db.ID, change func(*db.Tx) error) error {
	return v.ListingUnmatched().Write(ctx, func(tx *db.Tx) error {
		for _, id := range works {
			if err := tx.Query(`SELECT id FROM works WHERE id = ?`, id).Scan(&id); err != nil {
				return err
			}
		}
		return tx.WithoutScope(func() error { return change(tx) })
	})
}

// Monitoring sees what an administrator would, if the Viewer is a key that may monitor. It is for counts alone.
func (v *Viewer) Monitoring() *Viewer {
	return v.seeing(func(s *sight) { s.administers = s.administers || v.monitors })
}

// WithUnmatched also sees the files that are on no shelf because nothing says
// what they are, and the Vault's titles while it is open. It is for the routes that
// open one title, never for lists.
func (v *Viewer) WithUnmatched() *Viewer {
	return v.seeing(func(s *sight) { s.unmatched, s.libraries, s.vault = true, slices.Concat(s.libraries, s.vault), nil })
}

// ListingUnmatched is WithUnmatched for a list, which never holds a title of the Vault.
func (v *Viewer) ListingUnmatched() *Viewer { return v.seeing(func(s *sight) { s.unmatched = true }) }

func (v *Viewer) seeing(change func(*sight)) *Viewer {
	other := *v
	change(&other.sight)
	other.scope = other.sight.scope()
	return &other
}

// Refreshed returns what the same credential sees now, for replies that last.
func (v *Viewer) Refreshed(ctx context.Context) (*Viewer, error) {
	if v.again == nil {
		return &Viewer{}, nil
	}
	return v.again(ctx)
}

// Standing differs between two Viewers if they may see or do different things.
func (v *Viewer) Standing() string {
	return fmt.Sprint(v.scope, v.Role, v.Rights.Areas, v.Rights.Kids, v.Rights.HouseholdAdmin, v.Session.AdminLocked, v.Session.HasVaultMode, v.Session.VaultOpen)
}

// LibraryIDs lists the libraries that the Viewer may look into.
func (v *Viewer) LibraryIDs() []db.ID { return slices.Clone(v.sight.libraries) }

// RatingAges lists the values of works.rating_age that the Viewer may see, or
// returns all as true if it has no limit.
func (v *Viewer) RatingAges() (ages []int, all bool) { return v.sight.ages(), v.sight.ageLimit == nil }

// Everything returns the Viewer of jobs and commands, which nothing is hidden from.
func Everything(store *db.Store) *Viewer { return &Viewer{store: store} }

type nothing struct{}

func (nothing) Query(string, ...any) db.Rows {
	return func(func(db.Row) error) error { return nil }
}
