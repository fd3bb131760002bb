package access

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// noteUseEvery spaces out the writes that record when a credential was last used.
const noteUseEvery = 5 * time.Minute

// grant is what a good credential allows, before the profile's own rights narrow it.
type grant struct {
	profile     db.ID
	role        Role
	session     Session
	app         App
	appPassword AppPassword
	// visiting means that a housemate has come into the profile with no PIN, or with one that its owner did not set.
	visiting bool
	// monitors is for an administrator's key whose application has Monitor, whatever that leaves of its role.
	monitors bool
	// noteUse is the statement that records a use at ?1 of the row, ?2. It is empty if there is no need.
	noteUse string
	row     db.ID
}

// resolve turns a request's credential into a Viewer. Nothing is cached, so a
// change of rights takes effect on the next request.
func resolve(ctx context.Context, store *db.Store, r *http.Request, countsAsUse bool) (*Viewer, error) {
	var granted grant
	var err error
	if scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		if key = strings.TrimSpace(key); strings.HasPrefix(key, accessTokenPrefix) {
			granted, err = grantOfDevice(store.Read(ctx), key, httpx.IngressOf(r), !countsAsUse)
		} else {
			granted, err = grantOfKey(store.Read(ctx), key)
		}
	} else if cookie, noCookie := r.Cookie(sessionCookie); noCookie == nil {
		granted, err = grantOfSession(store.Read(ctx), cookie.Value, httpx.IngressOf(r))
	}
	if err != nil {
		return nil, err
	}
	viewer, err := admit(ctx, store, granted, countsAsUse)
	if err != nil {
		return nil, err
	}
	viewer.again = func(ctx context.Context) (*Viewer, error) { return resolve(ctx, store, r, false) }
	return viewer, nil
}

func admit(ctx context.Context, store *db.Store, granted grant, countsAsUse bool) (*Viewer, error) {
	if countsAsUse && granted.noteUse != "" {
		// A failure is dropped: a full disk must not lock everyone out over a timestamp.
		_ = store.WriteBehind(ctx, func(tx *db.Tx) error {
			tx.Exec(granted.noteUse, tx.Now, granted.row)
			return nil
		})
	}
	return viewerFor(ctx, store, granted)
}

func grantOfKey(read db.Reader, key string) (g grant, err error) {
	var lastUsed time.Time
	found, err := read.Query(`
		SELECT k.id, k.profile_id, k.role, k.last_used_at, app.id, app.permissions
		FROM api_keys k LEFT JOIN applications app ON app.id = k.application_id
		WHERE k.key_hash = ? AND k.revoked_at IS NULL AND app.is_enabled IS NOT false
			AND NOT EXISTS (SELECT 1 FROM accounts a WHERE a.profile_id = k.profile_id AND NOT a.is_enabled)`,
		secrets.Digest(key)).Find(&g.row, &g.profile, &g.role, &lastUsed, &g.app.ID, db.JSON(&g.app.Permissions))
	if !g.app.ID.IsZero() {
		g.monitors = g.role == Administrator && slices.Contains(g.app.Permissions, Monitor)
		g.role = g.role.within(g.app.Permissions)
	}
	if found && time.Since(lastUsed) >= noteUseEvery {
		g.noteUse = `UPDATE api_keys SET last_used_at = ?1 WHERE id = ?2`
	}
	return g, err
}

func grantOfSession(read db.Reader, token string, from httpx.Ingress) (grant, error) {
	g := grant{role: Administrator}
	s := &g.session
	var issued httpx.Ingress
	var thisComputerOnly bool
	var lastUsed, proved time.Time
	var visitor db.ID
	found, err := read.Query(`
		SELECT s.id, a.id, a.profile_id, a.email, s.active_profile_id, s.issued_ingress, a.this_computer_only,
			iif(s.first_used_at IS NULL, NULL, s.last_seen_at), s.authenticated_at, a.temporary_password_expires_at IS NOT NULL, s.profile_pending,
			iif(s.entered_by_pin, NULL, nullif(a.profile_id, s.active_profile_id)), `+byGivenPIN("s", "a", "s.active_profile_id")+`,
			EXISTS (SELECT 1 FROM profile_admin_protections WHERE profile_id = s.active_profile_id)
				AND NOT EXISTS (SELECT 1 FROM profile_admin_unlocks u WHERE u.session_id = s.id AND (u.expires_at IS NULL OR u.expires_at > ?2)),
			EXISTS (SELECT 1 FROM nsfw_session_unlocks u
				WHERE u.session_id = s.id AND u.profile_id = s.active_profile_id AND (u.expires_at IS NULL OR u.expires_at > ?2)),
			EXISTS (SELECT 1 FROM profile_nsfw_settings WHERE profile_id = s.active_profile_id)
		FROM auth_sessions s JOIN accounts a ON a.id = s.account_id
		WHERE s.token_hash = ?1 AND s.revoked_at IS NULL AND s.expires_at > ?2 AND a.is_enabled
			AND (a.temporary_password_expires_at IS NULL OR a.temporary_password_expires_at > ?2)`,
		secrets.Digest(token), time.Now()).
		Find(&s.ID, &s.AccountID, &s.OwnProfile, &s.Email, &g.profile, &issued, &thisComputerOnly,
			&lastUsed, &proved, &s.MustChangePassword, &s.ProfilePending, &visitor, &g.visiting, &s.AdminLocked, &s.VaultOpen, &s.HasVaultMode)
	if !found || !reaches(issued, thisComputerOnly, from) {
		return grant{}, err
	}
	if stays, err := mayStay(read, visitor, g.profile); !stays {
		return grant{}, err
	}
	g.visiting = g.visiting || !visitor.IsZero()
	// An account with no password has nothing to show but that it is in its own profile.
	s.Proven = time.Since(proved) < proofLasts || (thisComputerOnly && g.profile == s.OwnProfile)
	if g.row = s.ID; time.Since(lastUsed) >= noteUseEvery {
		g.noteUse = `UPDATE auth_sessions SET last_seen_at = ?1, first_used_at = coalesce(first_used_at, ?1) WHERE id = ?2`
	}
	return g, nil
}

// reaches reports whether a credential works from where it is used: one made at home does not from outside.
func reaches(issued httpx.Ingress, thisComputerOnly bool, from httpx.Ingress) bool {
	return (issued == httpx.Remote || from != httpx.Remote) && (!thisComputerOnly || from == httpx.ThisComputer)
}

func viewerFor(ctx context.Context, store *db.Store, granted grant) (*Viewer, error) {
	v := &Viewer{store: store, Session: granted.session, App: granted.app, AppPassword: granted.appPassword}
	if !granted.profile.IsZero() {
		if err := v.load(store.Read(ctx), granted); err != nil {
			return nil, err
		}
	}
	v.scope = v.sight.scope()
	return v, nil
}

func (v *Viewer) load(read db.Reader, granted grant) error {
	members, err := household.Members(read, "profiles", `p.id = ?`, granted.profile)
	if len(members) == 0 { // it has gone since the credential was read
		v.Session = Session{}
		return err
	}
	member := members[0]
	v.sight.household = member.HouseholdID
	if v.Session.MustChangePassword || v.Session.ProfilePending {
		v.Session.VaultOpen, v.Session.HasVaultMode = false, false
		return nil
	}
	v.Profile, v.Rights, v.Role = member.Profile, member.Rights, Consumer
	if member.Rights.ServerAdmin {
		v.Role, v.monitors = granted.role, granted.monitors
	}
	if granted.role != Administrator {
		v.Rights.ServerAdmin, v.Rights.HouseholdAdmin = false, false
	}
	v.Session.AdminLocked = v.Session.AdminLocked && v.Rights.Administers()
	// The Vault is shut even to an administrator, and never opens for a child.
	v.Session.VaultOpen = v.Session.VaultOpen && !v.Rights.Kids && v.Rights.ContentLimit == nil

	s := &v.sight
	s.profile, s.ageLimit, s.allowUnrated = member.ID, v.Rights.ContentLimit, v.Rights.AllowUnrated
	s.audiences = audiencesOf(member.Rights)
	s.administers, s.curates = v.Role == Administrator && !v.Session.AdminLocked, v.Curates()
	if s.keeper = member.ID; !v.Permits(Personal) {
		s.profile = db.ID{} // so that no list or page shows their places and marks
	}
	if slices.Contains(member.Rights.Areas, household.View) && v.Permits(View) && (v.AppPassword.ID.IsZero() || v.AppPassword.PhotoBackup) {
		s.sharedSpace, s.keepsShared = member.HouseholdID, HouseholdAdministrators.refusal(v) == nil
		shut := granted.visiting
		if shut {
			if shut, err = shutToVisitors(read, member); err != nil {
				return err
			}
		}
		if !shut {
			s.ownSpace = member.ID
		}
	}
	if s.libraries, err = librariesOf(read, member); err == nil && v.Session.VaultOpen {
		s.vault, err = vaultLibrariesOf(read, member)
	}
	return err
}

func librariesOf(read db.Reader, m household.Member) ([]db.ID, error) {
	return db.Column[db.ID](read.Query(`
		SELECT l.id FROM main.libraries l
		WHERE l.area IN (SELECT value FROM json_each(?2)) AND CASE
			WHEN l.id IN (SELECT library_id FROM main.vault_libraries) THEN false
			WHEN ?3 THEN true
			WHEN l.id IN (SELECT library_id FROM profile_library_hidden WHERE profile_id = ?1) THEN false
			WHEN l.access_mode = 'standard' THEN true
			ELSE EXISTS (SELECT 1 FROM library_profile_grants WHERE library_id = l.id AND profile_id = ?1)
		END
		ORDER BY l.id`, m.ID, db.JSON(m.Rights.Areas), m.Rights.ServerAdmin))
}
