package signin_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// The addresses are only written on requests, which never leave the test.
const (
	thisComputer = "127.0.0.1:50000"
	atHome       = "192.168.1.20:50000"
	outside      = "203.0.113.7:50000"

	email    = "ada@example.com"
	password = "salt marsh heron"
)

func from(a *apptest.Alcove, address string) *apptest.Client {
	c := a.Stranger()
	c.From = address
	return c
}

func proxied(a *apptest.Alcove) *apptest.Client {
	c := a.Stranger()
	c.Header.Set("X-Forwarded-For", "127.0.0.1")
	return c
}

func issue(a *apptest.Alcove, newSecret func(*db.Tx) (string, error)) (secret string) {
	a.Change(func(tx *db.Tx) (err error) {
		secret, err = newSecret(tx)
		return err
	})
	return secret
}

func setupWith(code string) signin.SetupRequest {
	return signin.SetupRequest{Code: code, Name: "Ada", Credentials: signin.Credentials{Email: email, Password: password}}
}

func setUp(t *testing.T) *apptest.Alcove {
	a := apptest.New(t)
	a.Stranger().Expect(http.StatusOK, "POST", "/api/v1/setup", setupWith(issue(a, signin.NewSetupCode)))
	return a
}

func signIn(c *apptest.Client, email, password string) int {
	return c.Do("POST", "/api/v1/session", signin.Credentials{Email: email, Password: password}).Code
}

func signedIn(c *apptest.Client) bool {
	return c.Do("GET", "/api/v1/session", nil).Code == http.StatusOK
}

// atOnce returns the sorted statuses of some calls made in parallel.
func atOnce(count int, call func() int) []int {
	statuses := make([]int, count)
	var calls sync.WaitGroup
	for i := range statuses {
		calls.Go(func() { statuses[i] = call() })
	}
	calls.Wait()
	slices.Sort(statuses)
	return statuses
}

func TestSetupMakesTheOwnersAccountOnce(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	code, c := issue(a, signin.NewSetupCode), from(a, atHome)
	apptest.Equal(t, "needed, and signed in by loopback alone",
		[]bool{apptest.Get[signin.SetupState](c, "setup").Needed, signedIn(a.Stranger())}, []bool{true, false})
	from(a, outside).Expect(http.StatusForbidden, "POST", "/api/v1/setup", setupWith(code))
	proxied(a).Expect(http.StatusForbidden, "POST", "/api/v1/setup", setupWith(code))

	c.Expect(http.StatusOK, "POST", "/api/v1/setup", setupWith(strings.ToLower(code[:4]+"-"+code[4:])))
	session := apptest.Get[signin.Session](c, "session")
	apptest.Equal(t, "the session", []any{session.Profile.ID, session.Profile.Name, *session.Email, string(session.Role)},
		[]any{a.Profile, "Ada", email, "administrator"})
	apptest.Equal(t, "the cookie", []any{c.Cookie.HttpOnly, c.Cookie.SameSite, c.Cookie.MaxAge}, []any{true, http.SameSiteLaxMode, 14 * 24 * 3600})
	apptest.Equal(t, "needed, and signed in by loopback alone",
		[]bool{apptest.Get[signin.SetupState](c, "setup").Needed, signedIn(a.Stranger())}, []bool{false, false})
	a.Stranger().Expect(http.StatusConflict, "POST", "/api/v1/setup", setupWith(code))
}

func TestOfSeveralSetupsAtOnceOneSucceeds(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	code := issue(a, signin.NewSetupCode)
	statuses := atOnce(4, func() int { return a.Stranger().Do("POST", "/api/v1/setup", setupWith(code)).Code })
	if statuses[0] != http.StatusOK || statuses[1] < http.StatusForbidden || statuses[3] > http.StatusConflict {
		t.Errorf("statuses %v", statuses)
	}
}

func TestASetupCodeStopsWorking(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	try := func(code string) int { return a.Stranger().Do("POST", "/api/v1/setup", setupWith(code)).Code }
	guess := func(times int) {
		for range times {
			apptest.Equal(t, "a guess", try(""), http.StatusForbidden)
		}
	}
	for why, spoil := range map[string]func(){
		"replaced":   func() { issue(a, signin.NewSetupCode) },
		"too old":    func() { a.Exec(`UPDATE setup_codes SET expires_at = created_at`) },
		"guessed at": func() { guess(5) },
	} {
		code := issue(a, signin.NewSetupCode)
		spoil()
		apptest.Equal(t, why, try(code), http.StatusForbidden)
	}
	code := issue(a, signin.NewSetupCode)
	guess(4)
	apptest.Equal(t, "after four slips", try(code), http.StatusOK)
}

func TestAPoorAccountIsRefusedAndTheCodeKept(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	code := issue(a, signin.NewSetupCode)
	for _, c := range []struct{ name, email, password, reason string }{
		{"Ada", email, "eleven char", "12 to 128"},
		{"Ada", email, strings.Repeat("heron", 26), "12 to 128"},
		{"Ada", email, strings.Repeat("heron", 300), "password"},
		{"Ada", email, "ADA@example.com", "email"},
		{"Ada Heron Marsh", email, "ada heron marsh", "name"},
		{"Ada", email, "abababababab", "guess"},
		{"Ada", email, "password1234", "guess"},
		{"Ada", "ada", password, "not an email"},
		{" ", email, password, "A name needs"},
	} {
		refusal := a.Stranger().Expect(http.StatusUnprocessableEntity, "POST", "/api/v1/setup",
			signin.SetupRequest{Code: code, Name: c.name, Credentials: signin.Credentials{Email: c.email, Password: c.password}})
		if !strings.Contains(refusal, c.reason) || strings.Contains(refusal, c.password) {
			t.Errorf("%.60v was refused with %.300s", c, refusal)
		}
	}
	a.Stranger().Expect(http.StatusOK, "POST", "/api/v1/setup", setupWith(code))
}

func TestSigningInAndOut(t *testing.T) {
	t.Parallel()
	a := setUp(t)
	c, other := a.Stranger(), a.Stranger()
	apptest.Equal(t, "an unknown email is answered as a wrong password is",
		c.Expect(http.StatusUnauthorized, "POST", "/api/v1/session", signin.Credentials{Email: "kit@example.com", Password: password}),
		c.Expect(http.StatusUnauthorized, "POST", "/api/v1/session", signin.Credentials{Email: email, Password: "wrong"}))
	apptest.Equal(t, "statuses", []int{signIn(c, "", ""), signIn(c, " ADA@Example.com ", password), signIn(other, email, password)}, []int{401, 200, 200})

	copied := a.Stranger()
	copied.Cookie = c.Cookie
	c.Expect(http.StatusNoContent, "DELETE", "/api/v1/session", nil)
	apptest.Equal(t, "the cookie, a copy of it, and another session", []any{c.Cookie.Value, signedIn(copied), signedIn(other)}, []any{"", false, true})
	a.Expect(http.StatusUnprocessableEntity, "DELETE", "/api/v1/session", nil)
}

func TestALockoutIsForOneAccountFromOneOrigin(t *testing.T) {
	t.Parallel()
	a := setUp(t)
	apptest.Equal(t, "six guesses at once", atOnce(6, func() int { return signIn(from(a, outside), email, "wrong") }),
		[]int{401, 401, 401, 401, 401, 429})
	apptest.Equal(t, "the right password, from another port, another account, and from home", []int{
		signIn(from(a, "203.0.113.7:1"), strings.ToUpper(email), password), signIn(from(a, outside), "kit@example.com", "wrong"), signIn(from(a, atHome), email, password),
	}, []int{429, 401, 200})
	for _, c := range []struct {
		ago  time.Duration
		want int
	}{{14 * time.Minute, 429}, {16 * time.Minute, 200}} {
		a.Exec(`UPDATE sign_in_attempts SET last_attempt_at = ?`, time.Now().Add(-c.ago))
		apptest.Equal(t, fmt.Sprint("after ", c.ago), signIn(from(a, outside), email, password), c.want)
	}
}

func TestOneOriginCannotTryManyAccounts(t *testing.T) {
	t.Parallel()
	a := setUp(t)
	for i := range 10 {
		apptest.Equal(t, "a try", signIn(from(a, outside), fmt.Sprintf("guest%d@example.com", i), password), 401)
	}
	apptest.Equal(t, "the next, and one from elsewhere", []int{signIn(from(a, outside), email, password), signIn(from(a, atHome), email, password)}, []int{429, 200})
}

func TestAResetEndsSessionsAndLiftsLockouts(t *testing.T) {
	t.Parallel()
	a := setUp(t)
	c := a.Stranger()
	signIn(c, email, password)
	atOnce(5, func() int { return signIn(a.Stranger(), email, "wrong") })
	a.Change(func(tx *db.Tx) error {
		_, err := signin.ResetPassword(tx, "", "lamp under the weir")
		return err
	})
	apptest.Equal(t, "the session, the old password and the new",
		[]any{signedIn(c), signIn(c, email, password), signIn(c, email, "lamp under the weir")}, []any{false, 401, 200})
}

func TestASignInMadeAtHomeDoesNotWorkFromOutside(t *testing.T) {
	t.Parallel()
	a := setUp(t)
	for madeAt, want := range map[string][]bool{thisComputer: {true, true, false, false}, atHome: {true, true, false, false}, outside: {true, true, true, true}} {
		made := from(a, madeAt)
		signIn(made, email, password)
		var works []bool
		for _, c := range []*apptest.Client{from(a, thisComputer), from(a, atHome), from(a, outside), proxied(a)} {
			c.Cookie = made.Cookie
			works = append(works, signedIn(c))
		}
		apptest.Equal(t, "made at "+madeAt+", used here, at home, outside and by proxy", works, want)
	}
}

func TestAnAccountWithNoPasswordIsEnteredOnlyByItsLinkFromThisComputer(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	link, c := signin.LinkRequest{Token: issue(a, signin.NewOwnerLink)}, a.Stranger()
	apptest.Equal(t, "by loopback alone, and with no password", []any{signedIn(c), signIn(c, "", "")}, []any{false, 401})
	c.Expect(http.StatusUnauthorized, "POST", "/api/v1/session/link", signin.LinkRequest{})
	c.Expect(http.StatusOK, "POST", "/api/v1/session/link", link)
	apptest.Equal(t, "signed in", signedIn(c), true)
	for _, elsewhere := range []*apptest.Client{from(a, atHome), proxied(a)} {
		elsewhere.Expect(http.StatusUnauthorized, "POST", "/api/v1/session/link", link)
		elsewhere.Cookie = c.Cookie
		apptest.Equal(t, "its session elsewhere", signedIn(elsewhere), false)
	}
	a.Exec(`UPDATE sign_in_links SET expires_at = ?`, time.Now().Add(-time.Second))
	a.Stranger().Expect(http.StatusUnauthorized, "POST", "/api/v1/session/link", link)
}

func TestAnotherSiteCannotMakeChanges(t *testing.T) {
	t.Parallel()
	a := setUp(t)
	c := a.Stranger()
	signIn(c, email, password)
	for _, header := range []http.Header{{"Sec-Fetch-Site": {"cross-site"}}, {"Sec-Fetch-Site": {"same-site"}}, {"Origin": {"http://other.example"}}} {
		c.Header = header
		c.Expect(http.StatusForbidden, "DELETE", "/api/v1/session", nil)
		apptest.Equal(t, "signing in", signIn(c, email, password), http.StatusForbidden)
	}
	c.Header = http.Header{"Sec-Fetch-Site": {"same-origin"}}
	c.Expect(http.StatusNoContent, "DELETE", "/api/v1/session", nil)
}

func TestABodyOverAMegabyteIsRefusedByItsLimit(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	refusal := a.Stranger().Expect(http.StatusRequestEntityTooLarge, "POST", "/api/v1/session", signin.Credentials{Password: strings.Repeat("x", 1<<20)})
	if !strings.Contains(refusal, "1048576") && !strings.Contains(refusal, "1 MB") {
		t.Errorf("the refusal does not name the limit: %.300s", refusal)
	}
	a.Stranger().Expect(http.StatusUnprocessableEntity, "POST", "/api/v1/session", signin.Credentials{Password: strings.Repeat("x", 1<<20-100)})
}
