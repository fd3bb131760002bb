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
	profile   db.ID
	session   db.ID
	role      Role
	vaultOpen bool
}

// resolve turns a request's credential into a Viewer. Nothing is cached, so a
// change of rights takes effect on the next request.
func resolve(ctx context.Context, store *db.Store, r *http.Request) (*Viewer, error) {
	var granted grant
	var err error
	if scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		granted, err = grantOfKey(ctx, store, strings.TrimSpace(key))
	} else if cookie, noCookie := r.Cookie(sessionCookie); noCookie == nil {
		granted, err = grantOfSession(ctx, store, cookie.Value, httpx.IngressOf(r))
	}
	if err != nil {
		return nil, err
	}
	viewer, err := viewerFor(ctx, store, granted)
	if err != nil {
		return nil, err
	}
	viewer.again = func(ctx context.Context) (*Viewer, error) { return resolve(ctx, store, r) }
	return viewer, nil
}

func grantOfKey(ctx context.Context, store *db.Store, key string) (granted grant, err error) {
	var id db.ID
	var lastUsed time.Time
	found, err := store.Read(ctx).Query(`
		SELECT id, profile_id, role, last_used_at FROM api_keys k
		WHERE key_hash = ? AND revoked_at IS NULL
			AND NOT EXISTS (SELECT 1 FROM accounts a WHERE a.profile_id = k.profile_id AND NOT a.is_enabled)`,
		secrets.Digest(key)).Find(&id, &granted.profile, &granted.role, &lastUsed)
	if found {
		noteUse(ctx, store, lastUsed, `UPDATE api_keys SET last_used_at = ? WHERE id = ?`, id)
	}
	return granted, err
}

func grantOfSession(ctx context.Context, store *db.Store, token string, from httpx.Ingress) (grant, error) {
	granted := grant{role: Administrator}
	var issued httpx.Ingress
	var thisComputerOnly bool
	var lastSeen time.Time
	found, err := store.Read(ctx).Query(`
		SELECT s.id, s.active_profile_id, s.issued_ingress, s.last_seen_at, a.this_computer_only,
			EXISTS (SELECT 1 FROM nsfw_session_unlocks u
				WHERE u.session_id = s.id AND u.profile_id = s.active_profile_id
					AND (u.expires_at IS NULL OR u.expires_at > ?2))
		FROM auth_sessions s JOIN accounts a ON a.id = s.account_id
		WHERE s.token_hash = ?1 AND s.revoked_at IS NULL AND s.expires_at > ?2 AND a.is_enabled`,
		secrets.Digest(token), time.Now()).
		Find(&granted.session, &granted.profile, &issued, &lastSeen, &thisComputerOnly, &granted.vaultOpen)
	madeAtHomeUsedOutside := issued != httpx.Remote && from == httpx.Remote
	if !found || madeAtHomeUsedOutside || (thisComputerOnly && from != httpx.ThisComputer) {
		return grant{}, err
	}
	noteUse(ctx, store, lastSeen, `UPDATE auth_sessions SET last_seen_at = ? WHERE id = ?`, granted.session)
	return granted, nil
}

func noteUse(ctx context.Context, store *db.Store, last time.Time, update string, id db.ID) {
	if time.Since(last) < noteUseEvery {
		return
	}
	// A failure is dropped: a full disk must not lock everyone out over a timestamp.
	_ = store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(update, tx.Now, id)
		return nil
	})
}

func viewerFor(ctx context.Context, store *db.Store, granted grant) (*Viewer, error) {
	v := &Viewer{store: store}
	if !granted.profile.IsZero() {
		if err := v.load(store.Read(ctx), granted); err != nil {
			return nil, err
		}
	}
	v.scope = v.sight.scope()
	return v, nil
}

func (v *Viewer) load(read db.Reader, granted grant) error {
	var serverAdmin, kids bool
	var areas []household.Area
	err := read.Query(`
		SELECT p.id, p.display_name, p.avatar_color, a.email, p.is_server_admin, p.role = 'RestrictedProfile',
			p.content_limit, p.content_limit_allow_unrated,
			(SELECT json_group_array(feature_id) FROM profile_feature_grants WHERE profile_id = p.id)
		FROM profiles p LEFT JOIN accounts a ON a.profile_id = p.id WHERE p.id = ?`, granted.profile).
		Scan(&v.Profile.ID, &v.Profile.Name, &v.Profile.AvatarColor, &v.Email, &serverAdmin, &kids,
			&v.sight.ageLimit, &v.sight.allowUnrated, db.JSON(&areas))
	if err != nil {
		return err
	}
	v.SessionID, v.Role = granted.session, Consumer
	if serverAdmin {
		v.Role = granted.role
	}
	v.Areas = slices.DeleteFunc(household.AllAreas(), func(area household.Area) bool {
		return !serverAdmin && !slices.Contains(areas, area)
	})
	v.sight.profile, v.sight.administers, v.sight.curates = v.Profile.ID, v.Role == Administrator, v.Curates()

	// The Vault is shut even to an administrator, and never opens for a child.
	vaultOpen := granted.vaultOpen && !kids && v.sight.ageLimit == nil
	v.sight.libraries, err = db.Column[db.ID](read.Query(`
		SELECT l.id FROM libraries l
		WHERE l.area IN (SELECT value FROM json_each(?2)) AND CASE
			WHEN l.id IN (SELECT library_id FROM vault_libraries) THEN ?3
			WHEN ?4 THEN true
			WHEN l.id IN (SELECT library_id FROM profile_library_hidden WHERE profile_id = ?1) THEN false
			WHEN l.access_mode = 'standard' THEN true
			ELSE EXISTS (SELECT 1 FROM library_profile_grants WHERE library_id = l.id AND profile_id = ?1)
		END
		ORDER BY l.id`, v.Profile.ID, db.JSON(v.Areas), vaultOpen, serverAdmin))
	return err
}
