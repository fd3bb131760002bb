// Package devices lets other programs in: applications, their API keys, app passwords,
// and the devices that people pair by the OAuth device flow.
package devices

import (
	"context"
	"log/slog"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// AddRoutes adds the routes for pairing, devices, applications, keys and app passwords.
func AddRoutes(r *access.Router, key *secrets.MachineKey, log *slog.Logger) {
	appPasswords{key}.addRoutes(r)
	p := newPairing(log)
	r.Handle("GET /.well-known/oauth-authorization-server", access.Anyone, answering(r, describeServer))
	r.Handle("POST "+beginPath, access.Anyone, answering(r, p.begin))
	r.Handle("POST "+tokenPath, access.Anyone, answering(r, p.token))

	op := access.InPerson.Operation
	access.Route(r, op("POST /api/v1/pairing-checks", "check-pairing", "See what is asking to be paired, by its code"), p.check)
	access.Action(r, op("POST /api/v1/pairing-decisions", "decide-pairing", "Approve or refuse it"), p.decide)
	access.Route(r, op("GET /api/v1/devices", "list-devices", "List your paired devices"), listOwn)
	access.Action(r, op("DELETE /api/v1/devices/{id}", "revoke-device", "Unpair one of yours or, as an administrator, anyone's"), revoke)

	op = access.Devices.Operation
	access.Route(r, op("GET /api/v1/devices/current", "get-current-device", "See this device, its profile and its scopes"), current)
	access.Action(r, op("DELETE /api/v1/devices/current", "revoke-current-device", "Unpair this device"), leave)
	access.Route(r, op("GET /api/v1/devices/current/profiles", "list-device-profiles", "List the profiles of its household"), listProfiles)
	access.Route(r, op("PUT /api/v1/devices/current/profile", "switch-device-profile", "Switch profile, for new tokens"), switchProfile)
	access.Route(r, op("GET /api/v1/devices/current/downloads", "list-downloads", "List the copies that it keeps for this profile"), listDownloads)
	access.Route(r, op("POST /api/v1/devices/current/downloads", "report-download", "Report that it keeps a copy"), reportDownload)
	access.Action(r, op("DELETE /api/v1/devices/current/downloads/{id}", "forget-download", "Report that it no longer does"), forgetDownload)

	op = access.Administrators.Operation
	access.Route(r, op("GET /api/v1/all-devices", "list-all-devices", "List everyone's paired devices"), listAll)
	access.Route(r, op("GET /api/v1/applications", "list-applications", "List the applications"), listApplications)
	access.Route(r, op("POST /api/v1/applications", "create-application", "Register an application").Creating(), createApplication)
	access.Action(r, op("PATCH /api/v1/applications/{id}", "change-application", "Change, enable or disable one"), changeApplication)
	access.Action(r, op("DELETE /api/v1/applications/{id}", "delete-application", "Delete one, with its keys and devices"), access.DeleteFrom("applications"))
	access.Route(r, op("GET /api/v1/keys", "list-keys", "List the API keys"), listKeys)
	access.Route(r, op("POST /api/v1/keys", "create-key", "Make a key that acts as you").Creating(), createKey)
	access.Action(r, op("DELETE /api/v1/keys/{id}", "revoke-key", "Revoke a key"), revokeKey)
	access.Route(r, op("GET /api/v1/approvals", "list-approvals", "List what has been approved, newest first"), listApprovals)
}

// Device is a paired phone, television or script.
type Device struct {
	ID db.ID `json:"id"`
	access.DeviceFacts
	Application string              `json:"application"`
	Paused      bool                `json:"paused" doc:"Its application is switched off."`
	ProfileID   db.ID               `json:"profile_id"`
	ProfileName string              `json:"profile_name"`
	Scopes      []access.Permission `json:"scopes" enum:"browse,play,personal,offline,profiles,view,backup" doc:"What was agreed to, and its application still allows."`
	HomeOnly    bool                `json:"home_only" doc:"It was paired at home, and so does not work from outside."`
	PairedAt    time.Time           `json:"paired_at"`
	LastSeenAt  *time.Time          `json:"last_seen_at"`

	allowed []access.Permission
}

// OwnDevice is one as its person sees it.
type OwnDevice struct {
	Device
	Downloads []Download `json:"downloads" doc:"Yours alone."`
	Photos    KeptPhotos `json:"photo_downloads"`
}

// KeptPhotos sums up your photos and home videos that a device says it keeps.
type KeptPhotos struct {
	Count       int   `json:"count"`
	StoredBytes int64 `json:"stored_bytes"`
}

func devicesWhere(read db.Reader, condition string, args ...any) ([]Device, error) {
	all, err := db.Collect(read.Query(`
		SELECT d.id, d.device_name, d.device_class, d.client_name, d.client_version, app.name, NOT app.is_enabled, app.permissions,
			p.id, p.display_name, d.scopes, d.issued_ingress <> 'remote', d.created_at, d.last_seen_at
		FROM client_devices d JOIN applications app ON app.id = d.application_id JOIN known_profiles p ON p.id = d.profile_id
		WHERE `+condition+` AND d.revoked_at IS NULL AND d.expires_at > ? ORDER BY d.id DESC`, append(args, time.Now())...),
		func(d *Device) []any {
			return []any{
				&d.ID, &d.Name, &d.Class, &d.ClientName, &d.ClientVersion, &d.Application, &d.Paused, db.JSON(&d.allowed),
				&d.ProfileID, &d.ProfileName, db.JSON(&d.Scopes), &d.HomeOnly, &d.PairedAt, &d.LastSeenAt,
			}
		})
	for i, d := range all {
		all[i].Scopes = access.Shared(d.Scopes, d.allowed)
	}
	return all, err
}

func pageOfDevices(read db.Reader, paging httpx.Paging, condition string, args ...any) (httpx.Page[Device], error) {
	all, err := devicesWhere(read, condition, args...)
	if err != nil {
		return httpx.Page[Device]{}, err
	}
	return httpx.PageOf(paging, all, func(d Device) string { return d.ID.String() })
}

// listOwn has those that act as the profile, and those that its own sign-in paired.
func listOwn(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[OwnDevice], error) {
	read := call.WithUnmatched().Read(ctx)
	found, err := pageOfDevices(read, in.Paging, `? IN (d.profile_id, (SELECT profile_id FROM accounts WHERE id = d.account_id))`, call.Profile.ID)
	page := httpx.Page[OwnDevice]{Items: []OwnDevice{}, NextCursor: found.NextCursor}
	for _, device := range found.Items {
		downloads, err := downloadsOf(read, device.ID, db.ID{})
		if err != nil {
			return page, err
		}
		var photos KeptPhotos
		err = read.Query(`SELECT count(*), coalesce(sum(stored_bytes), 0) FROM device_photo_downloads WHERE device_id = ?`, device.ID).Scan(&photos.Count, &photos.StoredBytes)
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, OwnDevice{device, downloads, photos})
	}
	return page, err
}

func listAll(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[Device], error) {
	return pageOfDevices(call.Read(ctx), in.Paging, `true`)
}

func deviceByID(read db.Reader, id db.ID) (Device, error) {
	found, err := devicesWhere(read, `d.id = ?`, id)
	if err == nil && len(found) == 0 {
		err = db.ErrNoRows
	}
	if err != nil {
		return Device{}, err
	}
	return found[0], nil
}

func revoke(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		_, err := deviceByID(tx, in.ID)
		if err == nil {
			access.RevokeDevice(tx, in.ID, "unpaired")
		}
		return err
	})
}

func current(ctx context.Context, call *access.Call, _ *struct{}) (Device, error) {
	return deviceByID(call.Read(ctx), call.App.Device)
}

func leave(ctx context.Context, call *access.Call, _ *struct{}) error {
	return revoke(ctx, call, &access.ByID{ID: call.App.Device})
}

// DeviceProfile is a housemate in a device's picker.
type DeviceProfile struct {
	household.Profile
	Asks access.Gate `json:"asks" enum:"nothing,pin,shut" doc:"What entering it takes. One that is shut has no PIN, and more rights than the present one."`
}

func listProfiles(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[DeviceProfile], err error) {
	members, err := call.Housemates(call.Read(ctx))
	for _, m := range members {
		gate, err := call.GateTo(call.Read(ctx), m)
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, DeviceProfile{m.Profile, gate})
	}
	return page, err
}

// DeviceSwitch picks a device's profile.
type DeviceSwitch struct {
	ProfileID db.ID  `json:"profile_id"`
	PIN       string `json:"pin,omitempty" maxLength:"64"`
}

func switchProfile(ctx context.Context, call *access.Call, in *struct{ Body DeviceSwitch }) (access.Tokens, error) {
	return call.SwitchDevice(ctx, in.Body.ProfileID, in.Body.PIN, httpx.IngressOf(call.Request))
}
