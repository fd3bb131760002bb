package apptest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// WithKey returns a Client that acts as c's profile through a new API key.
func (a *Alcove) WithKey(c *Client, role access.Role) *Client {
	a.t.Helper()
	keyed := a.Stranger()
	keyed.Profile = c.Profile
	a.Change(func(tx *db.Tx) (err error) {
		keyed.Key, err = access.CreateKey(tx, c.Profile, "test", role)
		return err
	})
	return keyed
}

// Limit keeps a profile to what suits an age.
func (a *Alcove) Limit(c *Client, age int, allowUnrated bool) {
	a.t.Helper()
	a.Exec(`UPDATE profiles SET content_limit = ?, content_limit_allow_unrated = ? WHERE id = ?`, age, allowUnrated, c.Profile)
}

// AddLibrary adds a folder as a library of its own, and returns the library.
func (a *Alcove) AddLibrary(path string, kind library.Kind, name string) (id db.ID) {
	a.t.Helper()
	additions, err := app.PlanFolders([]string{path}, string(kind))
	Must(a.t, err)
	additions[0].LibraryName = name
	Must(a.t, a.AddFolders(a.t.Context(), additions))
	Must(a.t, a.Store.Read(a.t.Context()).Query(`SELECT library_id FROM library_folders WHERE path = ?`, path).Scan(&id))
	return id
}

// Later waits until the store's clock has moved on, so that what is done next is stored as later.
func Later() {
	for now := db.FormatTime(time.Now()); db.FormatTime(time.Now()) == now; {
		time.Sleep(100 * time.Microsecond)
	}
}

// Through returns a Client with c's credential that calls other routes.
func (c *Client) Through(handler http.Handler) *Client {
	other := *c
	other.handler = handler
	return &other
}

// Elsewhere returns a Client with c's credential at another address of this computer.
func (c *Client) Elsewhere() *Client {
	other := *c
	other.From = fmt.Sprintf("127.%d.%d.%d:50000", rand.N(256), rand.N(256), 2+rand.N(250))
	return &other
}

// Password is that of every account that SignIn makes.
const Password = "salt marsh heron"

// SignIn returns a new session for a profile, which is given an account and Password if need be.
func (a *Alcove) SignIn(profile db.ID) *Client {
	a.t.Helper()
	c := a.Stranger()
	c.Profile = profile
	a.Change(func(tx *db.Tx) error {
		account, found, err := household.AccountOf(tx, profile)
		if !found {
			account = household.CreateAccount(tx, profile, profile.String()+"@example.com")
		}
		if account.PasswordHash == "" {
			household.SetPassword(tx, account.ID, passwordHash())
		}
		c.Cookie = access.StartSession(tx, account, "Password", c.Request(http.MethodGet, "/", nil))
		tx.Exec(`UPDATE auth_sessions SET profile_pending = 0 WHERE token_hash = ?`, secrets.Digest(c.Cookie.Value))
		return err
	})
	return c
}

var passwordHash = sync.OnceValue(func() string { return secrets.HashPassword(Password) })

// AddProfile adds someone through the API. more is laid over their name and colour.
func (c *Client) AddProfile(name string, more Body) db.ID {
	c.t.Helper()
	body := Body{"name": name, "avatar_color": "#336699"}
	maps.Copy(body, more)
	return Ask[household.Profile](c, http.StatusCreated, http.MethodPost, "profiles", body).ID
}

// Member returns a signed-in Client for a new, ordinary profile that has every area.
func (a *Alcove) Member(name string) *Client {
	a.t.Helper()
	return a.SignIn(a.AddProfile(name, nil))
}
