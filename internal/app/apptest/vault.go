package apptest

import (
	"net/http"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/feature/vault"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// OpenVault lets c's profile open the Vault with no PIN, opens it in c's session, and returns c.
func (a *Alcove) OpenVault(c *Client) *Client {
	a.t.Helper()
	a.Act(http.MethodPut, "profiles/"+c.Profile.String()+"/vault-mode", Body{"mode": "allowed", "idle_lock_minutes": 0})
	c.Act(http.MethodPost, "session/vault", Body{})
	return c
}

// Keyholder returns a new session of the Owner's, in which the Vault is open.
func (a *Alcove) Keyholder() *Client {
	a.t.Helper()
	return a.OpenVault(a.SignIn(a.Profile))
}

// AddToVault adds a folder to the Vault's library of that kind, and returns the library.
func (c *Client) AddToVault(path string, kind library.Kind) (id db.ID) {
	c.t.Helper()
	c.Act(http.MethodPost, "vault/folders", Body{"path": path, "kind": kind, "library_name": "Secret " + kind, "adults_confirmed": true})
	for _, l := range Get[vault.VaultOverview](c, "vault").Libraries {
		if l.Kind == kind {
			id = l.ID
		}
	}
	return id
}

// LookUpOn has a Vault library looked up on a stash-box, and returns the server.
func (c *Client) LookUpOn(box *providertest.StashBox, library db.ID, fingerprints bool) db.ID {
	c.t.Helper()
	server := Ask[vault.VaultServer](c, http.StatusCreated, http.MethodPost, "vault/servers",
		Body{"name": "Secret Box", "endpoint": box.Endpoint, "key": providertest.Key, "send_fingerprints": fingerprints})
	c.Act(http.MethodPut, "vault/libraries/"+library.String(), Body{"name": "Secret videos", "server_id": server.ID})
	return server.ID
}

// LookUpVault does the Vault's lookups that are due, as the server's job would.
func (a *Alcove) LookUpVault() {
	a.t.Helper()
	Must(a.t, a.Vault.LookUp(a.t.Context()))
}
