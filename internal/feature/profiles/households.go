package profiles

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Household is people who live together, and can switch to each other's profiles.
type Household struct {
	ID      db.ID    `json:"id"`
	Name    string   `json:"name"`
	Own     bool     `json:"own"`
	Members []Member `json:"members"`
}

// Member is someone, as their administrator sees them.
type Member struct {
	household.Member
	HiddenLibraryIDs []db.ID       `json:"hidden_library_ids" doc:"Of those that the caller sees."`
	SignIn           *MemberSignIn `json:"account,omitempty" doc:"Absent for a profile that is only switched to."`
	Managed          bool          `json:"managed" doc:"The caller may change them."`
}

// MemberSignIn is the state of someone's account.
type MemberSignIn struct {
	Email     string     `json:"email,omitempty"`
	State     string     `json:"state" enum:"active,invited,temporary_password,this_computer_only,disabled"`
	ExpiresAt *time.Time `json:"expires_at,omitempty" doc:"Of the invitation or the temporary password. It may have passed."`
	TwoStep   bool       `json:"two_step"`
}

func describe(read db.Reader, call *access.Call, m household.Member) (Member, error) {
	described, s := Member{Member: m, Managed: call.Manages(m)}, MemberSignIn{}
	has, err := read.Query(`
		SELECT a.email, CASE
				WHEN NOT a.is_enabled THEN 'disabled' WHEN a.this_computer_only THEN 'this_computer_only'
				WHEN a.temporary_password_expires_at IS NOT NULL THEN 'temporary_password' WHEN i.account_id IS NOT NULL THEN 'invited' ELSE 'active' END,
			coalesce(a.temporary_password_expires_at, i.expires_at), EXISTS (SELECT 1 FROM account_two_step WHERE account_id = a.id AND enabled_at IS NOT NULL)
		FROM accounts a LEFT JOIN account_invitations i ON i.account_id = a.id WHERE a.profile_id = ?`, m.ID).Find(&s.Email, &s.State, &s.ExpiresAt, &s.TwoStep)
	if has {
		described.SignIn = &s
	}
	hidden, failure := db.Column[db.ID](read.Query(`
		SELECT l.id FROM profile_library_hidden h JOIN libraries l ON l.id = h.library_id WHERE h.profile_id = ? ORDER BY l.id`, m.ID))
	described.HiddenLibraryIDs = hidden
	return described, cmp.Or(err, failure)
}

func listHouseholds(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (page httpx.Page[Household], err error) {
	read := call.Read(ctx)
	members, err := access.KnownMembers(read)
	all, failure := db.Collect(read.Query(`
		SELECT id, name, id = (SELECT household_id FROM profiles WHERE id = ?) FROM households
		WHERE id IN (SELECT household_id FROM known_profiles) ORDER BY 3 DESC, id`, call.Profile.ID),
		func(h *Household) []any { return []any{&h.ID, &h.Name, &h.Own} })
	if err = cmp.Or(err, failure); err != nil {
		return page, err
	}
	page, err = httpx.PageOf(in.Paging, all, func(h Household) string { return h.ID.String() })
	for _, m := range members {
		if i := slices.IndexFunc(page.Items, func(h Household) bool { return h.ID == m.HouseholdID }); i >= 0 {
			described, failure := describe(read, call, m)
			page.Items[i].Members, err = append(page.Items[i].Members, described), cmp.Or(err, failure)
		}
	}
	return page, err
}

func checkKnown(read db.Reader, home db.ID) error {
	return read.Query(`SELECT household_id FROM known_profiles WHERE household_id = ?`, home).Scan(&home)
}

// HouseholdName is what a household is called.
type HouseholdName struct {
	Name string `json:"name" maxLength:"1024"`
}

func renameHousehold(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body HouseholdName
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		return cmp.Or(checkKnown(tx, in.ID), household.RenameHousehold(tx, in.ID, in.Body.Name))
	})
}

// NewProfile is someone to add. They have the caller's areas and limit, and no hidden library, unless access says otherwise.
type NewProfile struct {
	Look
	Kids         bool    `json:"kids,omitempty" doc:"Without access, makes a Kids profile, limited to PG."`
	Access       *Access `json:"access,omitempty"`
	HouseholdID  *db.ID  `json:"household_id,omitempty" doc:"The caller's, when absent."`
	NewHousehold string  `json:"new_household,omitempty" maxLength:"1024" doc:"The name of one to start. Without access, they are its administrator."`
}

// start returns what someone new is given.
func (n NewProfile) start(giver household.Rights) Access {
	if n.Access != nil {
		return *n.Access
	}
	r := household.Rights{Kids: n.Kids, HouseholdAdmin: n.NewHousehold != "" && !n.Kids, Areas: giver.Areas}
	if r.ContentLimit, r.AllowUnrated = giver.ContentLimit, giver.AllowUnrated; n.Kids {
		r.ContentLimit, r.AllowUnrated = new(min(*cmp.Or(giver.ContentLimit, new(household.KidsLimit)), household.KidsLimit)), false
	}
	return Access{Rights: r}
}

func addProfile(ctx context.Context, call *access.Call, in *struct{ Body NewProfile }) (added Member, err error) {
	err = call.Write(ctx, func(tx *db.Tx) error {
		home, err := homeFor(tx, call, in.Body)
		if err != nil {
			return err
		}
		id, err := household.Add(tx, home, in.Body.Name)
		if err != nil {
			return err
		}
		household.SetAvatar(tx, id, in.Body.AvatarColor, in.Body.AvatarIcon)
		m, err := access.KnownMember(tx, id)
		if err = cmp.Or(err, give(tx, call, m, in.Body.start(call.Rights), true)); err == nil {
			m, err = access.KnownMember(tx, id)
		}
		if err == nil {
			added, err = describe(tx, call, m)
		}
		return err
	})
	return added, err
}

func homeFor(tx *db.Tx, call *access.Call, n NewProfile) (db.ID, error) {
	switch {
	case n.NewHousehold != "" && !call.Administers():
		return db.ID{}, problem.Forbidden("Only a server administrator may start a household.")
	case n.NewHousehold != "":
		return household.Found(tx, n.NewHousehold)
	case n.HouseholdID != nil:
		return *n.HouseholdID, checkKnown(tx, *n.HouseholdID)
	}
	own, err := access.KnownMember(tx, call.Profile.ID)
	return own.HouseholdID, err
}

// Leaving is told of a profile that is about to be deleted, and may refuse.
type Leaving func(context.Context, *db.Tx, household.Member) error

func (leaving Leaving) deleteProfile(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Manage(ctx, in.ID, func(tx *db.Tx, m household.Member) error {
		if m.ID == call.Profile.ID || m.ID == call.Session.OwnProfile {
			return problem.Conflict("You cannot delete the profile that you are signed in with.")
		}
		return cmp.Or(call.RequireProof(), leaving(ctx, tx, m), household.Remove(tx, m))
	})
}
