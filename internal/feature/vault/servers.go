package vault

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/stashbox"
)

// VaultServer is a stash-box server. Its key is never shown.
type VaultServer struct { //nolint:revive // its name in the API
	ID               db.ID  `json:"id"`
	Name             string `json:"name"`
	Endpoint         string `json:"endpoint"`
	HasKey           bool   `json:"has_key" doc:"False for one that was sealed on another machine."`
	SendFingerprints bool   `json:"send_fingerprints"`

	key string
}

func keyPurpose(server db.ID) string { return "key of stash-box server " + server.String() }

func (v *Vault) servers(read db.Reader, condition string, args ...any) ([]VaultServer, error) {
	all, err := db.Collect(read.Query(`SELECT id, name, endpoint, send_fingerprints, sealed_key FROM vault_lookup_servers WHERE `+condition+` ORDER BY id`, args...),
		func(s *VaultServer) []any { return []any{&s.ID, &s.Name, &s.Endpoint, &s.SendFingerprints, &s.key} })
	for i := range all {
		key, _ := v.Key.Open(keyPurpose(all[i].ID), all[i].key) // one that does not open is no key
		all[i].key, all[i].HasKey = string(key), len(key) > 0
	}
	return all, err
}

func (v *Vault) server(read db.Reader, id db.ID) (VaultServer, error) {
	found, err := v.servers(read, `id = ?`, id)
	if len(found) == 0 {
		return VaultServer{}, cmp.Or(err, problem.ErrNotFound)
	}
	return found[0], err
}

// VaultServerChange describes a server.
type VaultServerChange struct { //nolint:revive // its name in the API
	Name             string `json:"name" maxLength:"60"`
	Endpoint         string `json:"endpoint" maxLength:"500" doc:"Its GraphQL address."`
	Key              string `json:"key,omitempty" maxLength:"2000" doc:"Sealed, and never shown again. When absent it stays, but only for the same address."`
	SendFingerprints bool   `json:"send_fingerprints" doc:"Without it, no OSHASH, MD5 or PHASH is worked out or sent."`
}

func (v *Vault) saveServer(ctx context.Context, tx *db.Tx, before VaultServer, to VaultServerChange) error {
	name, endpoint, key := provider.Text(to.Name), strings.TrimSpace(to.Endpoint), strings.TrimSpace(to.Key)
	if endpoint == before.Endpoint {
		key = cmp.Or(key, before.key)
	}
	switch err := provider.CheckAccess(key, endpoint); {
	case err != nil:
		return err
	case name == "" || endpoint == "":
		return problem.Invalid("A server needs a name and an address.")
	case key == "":
		return problem.Invalid("Give the API key for that address. It is on your page at the server.")
	}
	tx.Exec(`
		INSERT INTO vault_lookup_servers VALUES (?1, ?2, ?3, ?4, ?5)
		ON CONFLICT DO UPDATE SET name = ?2, endpoint = ?3, sealed_key = ?4, send_fingerprints = ?5`,
		before.ID, name, endpoint, v.Key.Seal(keyPurpose(before.ID), []byte(key)), to.SendFingerprints)
	return v.retry(ctx, tx)
}

func (v *Vault) addServer(ctx context.Context, inside *access.Viewer, in *struct{ Body VaultServerChange }) (VaultServer, error) {
	id := db.NewID()
	if err := inside.Write(ctx, func(tx *db.Tx) error { return v.saveServer(ctx, tx, VaultServer{ID: id}, in.Body) }); err != nil {
		return VaultServer{}, err
	}
	return v.server(inside.Read(ctx), id)
}

func (v *Vault) changeServer(ctx context.Context, inside *access.Viewer, in *struct {
	ID   db.ID `path:"id"`
	Body VaultServerChange
}) error {
	return inside.Write(ctx, func(tx *db.Tx) error {
		before, err := v.server(tx, in.ID)
		if err != nil {
			return err
		}
		return v.saveServer(ctx, tx, before, in.Body)
	})
}

func removeServer(ctx context.Context, inside *access.Viewer, in *access.ByID) error {
	return access.DeleteFrom("vault_lookup_servers")(ctx, &access.Call{Viewer: inside}, in)
}

func (v *Vault) testServer(ctx context.Context, inside *access.Viewer, in *access.ByID) error {
	server, err := v.server(inside.Read(ctx), in.ID)
	if err != nil {
		return err
	}
	line, err := v.open(server, func(context.Context) (bool, error) { return true, nil })
	if err != nil {
		return err
	}
	return explain(stashbox.Client{Line: line.Testing()}.Check(ctx))
}

func (v *Vault) open(s VaultServer, allowed func(context.Context) (bool, error)) (*provider.Line, error) {
	return v.Exchange.Unlisted(stashbox.Service(s.ID.String(), s.Name, s.Endpoint), s.key, allowed)
}

// explain words a server's failure for the person who is waiting on it.
func explain(err error) error {
	if failure, failed := errors.AsType[*provider.Failure](err); failed {
		return problem.New(http.StatusBadGateway, "%s.", failure)
	}
	switch {
	case errors.Is(err, provider.ErrOff):
		return problem.Conflict("Lookups are off. Switch them on in Settings, under Lookups.")
	case errors.Is(err, provider.ErrAbsent):
		return problem.Invalid("The server no longer has that record.")
	}
	return err
}
