package devices

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

type appPasswords struct{ key *secrets.MachineKey }

func (p appPasswords) addRoutes(r *access.Router) {
	op := access.InPerson.Operation
	access.Route(r, op("GET /api/v1/app-address", "get-app-address", "Get the address to give to another app"), appAddress)
	access.Route(r, op("GET /api/v1/app-passwords", "list-app-passwords", "List your app passwords"),
		func(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[access.ListedAppPassword], error) {
			return pageOfAppPasswords(call.Read(ctx), in.Paging, call.Profile.ID)
		})
	access.Route(r, op("POST /api/v1/app-passwords", "create-app-password", "Make a password for a music or reading app").Creating(), p.create)
	access.Action(r, op("DELETE /api/v1/app-passwords/{id}", "revoke-app-password", "Revoke one of yours or, as an administrator, anyone's"),
		func(ctx context.Context, call *access.Call, in *access.ByID) error {
			return call.Write(ctx, func(tx *db.Tx) error { return access.RevokeAppPassword(tx, in.ID) })
		})
	access.Route(r, access.Administrators.Operation("GET /api/v1/all-app-passwords", "list-all-app-passwords", "List everyone's app passwords"),
		func(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[access.ListedAppPassword], error) {
			return pageOfAppPasswords(call.Read(ctx), in.Paging, db.ID{})
		})
}

func pageOfAppPasswords(read db.Reader, paging httpx.Paging, profile db.ID) (httpx.Page[access.ListedAppPassword], error) {
	all, err := access.AppPasswords(read, profile)
	if err != nil {
		return httpx.Page[access.ListedAppPassword]{}, err
	}
	return httpx.PageOf(paging, all, func(a access.ListedAppPassword) string { return a.ID.String() })
}

func (p appPasswords) create(ctx context.Context, call *access.Call, in *struct{ Body access.NewAppPassword }) (issued access.IssuedAppPassword, err error) {
	err = call.Write(ctx, func(tx *db.Tx) (err error) {
		issued, err = call.CreateAppPassword(tx, p.key, in.Body)
		return err
	})
	return issued, err
}

// AppAddress is the server's, as an app should be given it. The protocols are at /rest, /opds and /kosync below it.
type AppAddress struct {
	Address string `json:"address" doc:"The public one, or else the caller's own."`
	AtHome  string `json:"at_home" doc:"The caller's own, if they are at home: by the public one, an app might come from outside."`
}

func appAddress(_ context.Context, call *access.Call, _ *struct{}) (AppAddress, error) {
	site := httpx.SiteOf(call.Request)
	if httpx.IngressOf(call.Request) == httpx.Remote {
		return AppAddress{site.Address(), site.Address()}, nil
	}
	return AppAddress{site.Address(), site.Origin + site.BasePath}, nil
}
