// Package vault is the libraries that exist only in a session that has unlocked them:
// the way in, their own names and pictures, and their lookups on a stash-box server.
// The wall itself is held by core/access and by the store's triggers.
package vault

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/placement"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/secrets"
	"github.com/alcove-library/alcove/internal/provider"
)

const maxUploadBytes = 20 << 20

// Config is what the Vault works with.
type Config struct {
	Store    *db.Store
	Resolver *metadata.Resolver
	Keeper   *placement.Keeper
	Pictures *artwork.Copies
	Exchange *provider.Exchange
	Key      *secrets.MachineKey
	Queue    *jobs.Queue
	// Scan queues a scan of one folder. RemoveFolder takes one out of Alcove.
	Scan         func(context.Context, *db.Tx, db.ID) error
	RemoveFolder func(context.Context, *access.Viewer, db.ID) error
}

// Vault serves the Vault's routes and does its lookups.
type Vault struct{ Config }

// New returns a Vault, and gives the queue its handler.
func New(config Config) *Vault {
	v := &Vault{config}
	jobs.Handle(v.Queue, func(ctx context.Context, _ LookupJob) error { return v.LookUp(ctx) })
	return v
}

// AddRoutes adds the way in, and the routes under /vault, all of which answer 404 while it is locked.
func (v *Vault) AddRoutes(r *access.Router) {
	door, look, curate, manage := access.InPerson.Operation, access.InPerson.Operation, access.Curators.Operation, access.Administrators.Operation
	access.Route(r, manage("GET /api/v1/vault-modes", "list-vault-modes", "List who may open the Vault"), listModes)
	access.Action(r, manage("PUT /api/v1/profiles/{id}/vault-mode", "set-vault-mode", "Say whether and how a profile opens the Vault"), setMode)
	access.Route(r, door("GET /api/v1/session/vault", "get-vault-door", "Get how you open the Vault, and when it will lock"), getDoor)
	access.Action(r, door("POST /api/v1/session/vault", "unlock-vault", "Open the Vault in this session"), unlock)
	access.Action(r, door("DELETE /api/v1/session/vault", "lock-vault", "Lock the Vault"), lock)
	access.Action(r, door("POST /api/v1/session/vault/heartbeat", "keep-vault-open", "Say that someone is still there"), heartbeat)

	route(r, look("GET /api/v1/vault", "get-vault", "Get the Vault's libraries"), getOverview)
	route(r, look("GET /api/v1/vault/titles", "list-vault-titles", "List or search the Vault's titles"), listTitles)
	route(r, look("GET /api/v1/vault/titles/{id}", "get-vault-title", "Get what the Vault knows of a title"), getTitle)
	route(r, look("GET /api/v1/vault/names", "list-vault-names", "List the performers, studios or tags"), listNames)

	action(r, curate("PATCH /api/v1/vault/titles/{id}", "edit-vault-title", "Correct a title by hand"), v.edit)
	action(r, curate("PUT /api/v1/vault/titles/{id}/cover", "upload-vault-cover", "Upload a cover").Taking(maxUploadBytes), v.uploadCover)
	action(r, curate("DELETE /api/v1/vault/titles/{id}/cover", "remove-vault-cover", "Go back to the file's own cover"), removeCover)
	route(r, curate("POST /api/v1/vault/titles/{id}/match-search", "search-vault-match", "Ask the library's server what a video may be"), v.searchMatch)
	action(r, curate("PUT /api/v1/vault/titles/{id}/match", "identify-vault-title", "Take some fields from one of the server's records"), v.identify)
	action(r, curate("DELETE /api/v1/vault/titles/{id}/match", "unmatch-vault-title", "Take back all that a server said"), v.unmatch)

	route(r, manage("GET /api/v1/vault/settings", "get-vault-settings", "Get the Vault's folders and servers"), v.getSettings)
	route(r, manage("GET /api/v1/vault/activity", "list-vault-activity", "List what has happened to the Vault's files"), listActivity)
	action(r, manage("POST /api/v1/vault/folders", "add-vault-folder", "Add a folder to the Vault, making its library if need be"), v.addFolder)
	action(r, manage("DELETE /api/v1/vault/folders/{id}", "remove-vault-folder", "Take a folder's titles out of the Vault, touching no file"), v.removeFolder)
	action(r, manage("POST /api/v1/vault/scan", "scan-vault", "Scan the Vault's folders, and look up what is unmatched again"), v.rescan)
	action(r, manage("PUT /api/v1/vault/libraries/{id}", "change-vault-library", "Rename a library, and choose its server"), v.changeLibrary)
	route(r, manage("POST /api/v1/vault/servers", "add-vault-server", "Add a stash-box server").Creating(), v.addServer)
	action(r, manage("PUT /api/v1/vault/servers/{id}", "change-vault-server", "Change a stash-box server"), v.changeServer)
	action(r, manage("DELETE /api/v1/vault/servers/{id}", "remove-vault-server", "Forget a stash-box server"), removeServer)
	action(r, manage("POST /api/v1/vault/servers/{id}/test", "test-vault-server", "See whether a server takes its key"), v.testServer)
}

// route hands its handler the Viewer that sees the Vault alone.
func route[In, Out any](r *access.Router, op access.Operation, handle func(context.Context, *access.Viewer, *In) (Out, error)) {
	access.Route(r, op, func(ctx context.Context, call *access.Call, in *In) (out Out, err error) {
		inside, err := call.InVault()
		if err != nil {
			return out, err
		}
		return handle(ctx, inside.WithUnmatched(), in)
	})
}

func action[In any](r *access.Router, op access.Operation, handle func(context.Context, *access.Viewer, *In) error) {
	access.Action(r, op, func(ctx context.Context, call *access.Call, in *In) error {
		inside, err := call.InVault()
		if err != nil {
			return err
		}
		return handle(ctx, inside.WithUnmatched(), in)
	})
}
