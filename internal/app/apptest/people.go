package apptest

import (
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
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
