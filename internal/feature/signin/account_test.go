package signin_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

type body = apptest.Body

const otherPassword = "lamp under the weir"

// owner returns an Alcove that has been set up, and a session of its Owner.
func owner(t *testing.T) (*apptest.Alcove, *apptest.Client) {
	a := setUp(t)
	return a, a.SignIn(a.Profile)
}

// try signs in from an address that has made no attempt yet.
func try(a *apptest.Alcove, email, password, code string) int {
	return a.Stranger().Elsewhere().Do("POST", "/api/v1/session", body{"email": email, "password": password, "code": code}).Code
}

func goStale(a *apptest.Alcove) {
	a.Exec(`UPDATE auth_sessions SET authenticated_at = ?`, time.Now().Add(-11*time.Minute))
}

func TestSensitiveChangesNeedRecentProof(t *testing.T) {
	t.Parallel()
	a, c := owner(t)
	kit := "profiles/" + a.Member("Kit").Profile.String()
	goStale(a)
	for route, sent := range map[string]any{
		"PUT account/password": body{"password": otherPassword}, "PUT account/email": body{"email": "new@example.com"},
		"POST account/two-step": nil, "DELETE account/two-step": nil, "POST account/recovery-codes": nil,
		"POST account/linked-sign-ins": body{"provider_id": db.NewID()}, "DELETE account/passkeys/" + db.NewID().String(): nil,
		"POST " + kit + "/temporary-password": body{}, "PATCH " + kit + "/account": body{"enabled": false}, "DELETE " + kit: nil,
		"PUT " + kit + "/pin": body{"pin": "2468"}, "DELETE mail": nil,
	} {
		method, path, _ := strings.Cut(route, " ")
		c.Refused(403, "urn:alcove:needs:confirmation", method, path, sent)
	}
	c.Refused(403, "not your password", "POST", "session/confirmation", body{"password": "wrong"})
	c.Refused(403, "needs:confirmation", "POST", "account/recovery-codes", nil)

	other := a.SignIn(a.Profile)
	c.Act("POST", "session/confirmation", body{"password": password})
	c.Refused(422, "too easy", "PUT", "account/password", body{"password": "password1234"})
	c.Act("PUT", "account/password", body{"password": otherPassword})
	apptest.Equal(t, "this session, another, the old password and the new",
		[]any{signedIn(c), signedIn(other), try(a, email, password, ""), try(a, email, otherPassword, "")}, []any{true, false, 401, 200})
}

func TestSessionsAreListedAndEnded(t *testing.T) {
	t.Parallel()
	a, c := owner(t)
	phone, kit := from(a, outside), a.Member("Kit")
	phone.Header.Set("User-Agent", "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Mobile/15E148 Safari/604.1")
	signIn(phone, email, password)
	listed := apptest.Items[signin.SignedInPlace](c, "account/sessions")
	apptest.Equal(t, "the list", []any{len(listed), listed[0].Current, listed[1].Device, string(listed[1].Ingress)}, []any{3, true, "Safari on iPhone", "remote"})
	kit.Expect(404, "DELETE", "/api/v1/account/sessions/"+listed[1].ID.String(), nil)
	c.Act("DELETE", "account/sessions/"+listed[1].ID.String(), nil)
	apptest.Equal(t, "the phone", signedIn(phone), false)
	c.Act("DELETE", "account/sessions", nil)
	apptest.Equal(t, "what is left, and someone else's", []any{len(apptest.Items[any](c, "account/sessions")), signedIn(kit)}, []any{1, true})
}

func TestAnAccountWithNoPasswordIsSecured(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	link, c := signin.LinkRequest{Token: issue(a, signin.NewOwnerLink)}, a.Stranger()
	c.Expect(200, "POST", "/api/v1/session/link", link)
	goStale(a)
	apptest.Equal(t, "the reminder", apptest.Items[access.Notice](c, "notices")[0].Key, "secure-account")
	c.Refused(409, "email and a password first", "POST", "account/two-step", nil)
	c.Refused(422, "12 to 128", "PUT", "account/email", body{"email": email})
	c.Act("PUT", "account/email", body{"email": email, "password": password})
	a.Stranger().Expect(401, "POST", "/api/v1/session/link", link)
	apptest.Equal(t, "this session, and a sign-in from outside", []any{signedIn(c), signIn(from(a, outside), email, password)}, []any{true, 200})
}

func TestAnInvitationWorksOnceAndForAWeek(t *testing.T) {
	t.Parallel()
	a, c := owner(t)
	path := "profiles/" + c.AddProfile("Kit", nil).String() + "/invitation"
	invite := func() signin.Invitation {
		return apptest.Ask[signin.Invitation](c, 200, "POST", path, body{"email": "kit@example.com"})
	}
	accept := func(guest *apptest.Client, i signin.Invitation, password string) int {
		return guest.Do("POST", "/api/v1/session/invitation", body{"code": strings.ToLower(i.Code), "password": password}).Code
	}
	c.Refused(409, "cannot be used", "POST", path, body{"email": "ADA@example.com"})
	replaced, expired, guest := invite(), invite(), from(a, outside)
	a.Exec(`UPDATE account_invitations SET expires_at = ?`, time.Now().Add(-time.Second))
	apptest.Equal(t, "old ones, and no password", []int{accept(guest, replaced, password), accept(guest, expired, password), try(a, "kit@example.com", "", "")}, []int{403, 403, 401})

	good := invite()
	apptest.Equal(t, "whom it is for", apptest.Ask[signin.Invitee](guest, 200, "POST", "invitation-checks", body{"code": good.Code}), signin.Invitee{Name: "Kit", Email: "kit@example.com"})
	apptest.Equal(t, "a poor password, a good one, and again",
		[]int{accept(guest, good, "short"), accept(guest, good, password), accept(a.Stranger(), good, otherPassword)}, []int{422, 200, 403})
	apptest.Equal(t, "the next step", apptest.Get[signin.Session](guest, "session").Needs, "profile")
	c.Refused(409, "can sign in already", "POST", path, body{"email": "kit@example.com"})
}

func TestATemporaryPasswordMustBeChangedFirst(t *testing.T) {
	t.Parallel()
	a, c := owner(t)
	before := a.SignIn(c.AddProfile("Kit", body{"new_household": "Next door"}))
	path := "profiles/" + before.Profile.String() + "/temporary-password"
	given, kit := apptest.Ask[signin.TemporaryPassword](c, 200, "POST", path, body{}), a.Stranger()
	apptest.Equal(t, "their session, old password and new", []any{signedIn(before), try(a, given.Email, apptest.Password, ""), signIn(kit, given.Email, given.Password)}, []any{false, 401, 200})
	kit.Refused(403, "needs:password", "GET", "works", nil)
	kit.Refused(403, "needs:password", "PUT", "session/profile", body{"profile_id": before.Profile})
	kit.Expect(403, "POST", "/api/v1/account/pin-removal", body{"password": given.Password})
	kit.Refused(422, "temporary", "PUT", "account/password", body{"password": given.Password})
	kit.Act("PUT", "account/password", body{"password": otherPassword})
	kit.Expect(200, "GET", "/api/v1/works", nil)

	given = apptest.Ask[signin.TemporaryPassword](c, 200, "POST", path, body{})
	signIn(kit, given.Email, given.Password)
	a.Exec(`UPDATE accounts SET temporary_password_expires_at = ? WHERE profile_id = ?`, time.Now().Add(-time.Second), before.Profile)
	apptest.Equal(t, "its session, once it has run out", signedIn(kit), false)
	kit.Refused(401, "run out", "POST", "session", signin.Credentials{Email: given.Email, Password: given.Password})
}

func TestDisablingEndsSessionsForGood(t *testing.T) {
	t.Parallel()
	a, c := owner(t)
	kit := a.Member("Kit")
	path, address := "profiles/"+kit.Profile.String()+"/account", kit.Profile.String()+"@example.com"
	c.Act("PATCH", path, body{"enabled": false})
	apptest.Equal(t, "disabled", []any{signedIn(kit), try(a, address, apptest.Password, "")}, []any{false, 401})
	c.Act("PATCH", path, body{"enabled": true})
	apptest.Equal(t, "enabled again", []any{signedIn(kit), try(a, address, apptest.Password, "")}, []any{false, 200})
	c.Act("DELETE", path, nil)
	apptest.Equal(t, "removed", try(a, address, apptest.Password, ""), 401)
	c.Refused(409, "in use here", "PATCH", "profiles/"+a.Profile.String()+"/account", body{"enabled": false})
}

func TestTwoStepCodesWorkOnceAndLockAfterFive(t *testing.T) {
	t.Parallel()
	a, c := owner(t)
	key := apptest.Ask[signin.TwoStepKey](c, 200, "POST", "account/two-step", nil)
	began := time.Now()
	code := func(steps time.Duration) string {
		code, err := totp.GenerateCode(key.Secret, began.Add(steps*30*time.Second))
		apptest.Must(t, err)
		return code
	}
	c.Refused(422, "wrong", "PUT", "account/two-step", body{"code": code(5)})
	apptest.Equal(t, "before a first code", try(a, email, password, ""), 200)
	recovery := apptest.Ask[signin.RecoveryCodes](c, 200, "PUT", "account/two-step", body{"code": code(0)}).Codes
	c.Refused(409, "on already", "POST", "account/two-step", nil)

	a.Stranger().Refused(403, "needs:code", "POST", "session", signin.Credentials{Email: email, Password: password})
	apptest.Equal(t, "a wrong password, a used code, and one too far ahead",
		[]int{try(a, email, "wrong", code(1)), try(a, email, password, code(0)), try(a, email, password, code(9))}, []int{401, 403, 403})
	apptest.Equal(t, "the next code, three times at once", atOnce(3, func() int { return try(a, email, password, code(1)) }), []int{200, 403, 403})
	apptest.Equal(t, "guesses from many places", atOnce(5, func() int { return try(a, email, password, "guess") }), []int{403, 403, 403, 429, 429})
	apptest.Equal(t, "a recovery code, twice", []int{try(a, email, password, recovery[0]), try(a, email, password, recovery[0])}, []int{200, 403})

	stored := strings.Join(a.Strings(`SELECT secret_protected FROM account_two_step UNION ALL SELECT code_hash FROM password_recovery_codes`), " ")
	apptest.Equal(t, "secrets in the store", strings.Contains(stored, key.Secret) || strings.Contains(stored, secrets.TidyCode(recovery[1])), false)

	reset := body{"email": email, "recovery_code": recovery[1], "password": otherPassword}
	a.Stranger().Act("POST", "password-resets", reset)
	a.Stranger().Refused(403, "do not match", "POST", "password-resets", reset)
	apptest.Equal(t, "after a reset", []any{signedIn(c), try(a, email, otherPassword, "")}, []any{false, 403})
	a.Change(func(tx *db.Tx) error {
		_, err := signin.ResetPassword(tx, "", password)
		return err
	})
	apptest.Equal(t, "after a reset at the console", try(a, email, password, ""), 200)
	a.Stranger().Refused(403, "do not match", "POST", "password-resets", body{"email": email, "recovery_code": recovery[2], "password": otherPassword})
}

func TestAnOwnerWhoseSignInIsGoneGetsNoPrintedLink(t *testing.T) {
	t.Parallel()
	a := setUp(t)
	kit := a.Member("Kit")
	a.Exec(`UPDATE profiles SET is_server_admin = 1`)
	for _, method := range []string{"PATCH", "DELETE"} {
		kit.Act(method, "profiles/"+a.Profile.String()+"/account", body{"enabled": false})
		a.Change(func(tx *db.Tx) error {
			_, err := signin.NewOwnerLink(tx)
			apptest.Equal(t, "after "+method, err, signin.ErrSetUp)
			return nil
		})
		apptest.Equal(t, "the Owner's key", signedIn(a.Client), false)
	}
}
