package access

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const (
	accessTokenPrefix    = "alcove-access_"
	refreshTokenPrefix   = "alcove-refresh_"
	accessTokenLifetime  = 10 * time.Minute
	refreshTokenLifetime = 30 * 24 * time.Hour
)

// App is the application through which a caller comes. It is zero for a session, and for a key that belongs to none.
type App struct {
	ID db.ID
	// Device is zero for a key.
	Device      db.ID
	Permissions []Permission
}

// DeviceFacts is what a device says of itself. Nothing has checked it.
type DeviceFacts struct {
	Name          string `json:"name"`
	Class         string `json:"class" enum:"web,mobile,television,automotive,other"`
	ClientName    string `json:"client_name"`
	ClientVersion string `json:"client_version"`
}

// Tokens is a device's credentials, in the form of RFC 6749. Only their hashes are stored.
type Tokens struct {
	AccessToken  string `json:"access_token"`
	TokenType    string `json:"token_type"`
	ExpiresIn    int    `json:"expires_in"`
	RefreshToken string `json:"refresh_token"`
	Scope        string `json:"scope"`
}

// Why a device is given no tokens.
var (
	ErrDeviceEnded  = errors.New("this device is not paired, or is no longer; pair it again")
	ErrTokenReused  = errors.New("this refresh token was used before, so the device has been unpaired; pair it again")
	ErrDeviceIsAway = errors.New("this device does not work from here: one paired at home works only at home")
)

// AddDevice records that the Viewer, a person, lets a device act as their profile. It has until then to fetch its first tokens.
func (v *Viewer) AddDevice(tx *db.Tx, application db.ID, facts DeviceFacts, scopes []Permission, from httpx.Ingress, until time.Time) (db.ID, error) {
	var thisComputerOnly, byPIN bool
	// The session may have been ended, and the account's devices with it, since the request began.
	found, err := tx.Query(`
		SELECT a.this_computer_only, s.entered_by_pin AND s.active_profile_id <> a.profile_id FROM auth_sessions s JOIN accounts a ON a.id = s.account_id
		WHERE s.id = ? AND s.revoked_at IS NULL`, v.Session.ID).Find(&thisComputerOnly, &byPIN)
	if !found {
		return db.ID{}, cmp.Or(err, errSignIn)
	}
	if !reaches(from, thisComputerOnly, from) {
		return db.ID{}, problem.Conflict("Your account has no password, so it works only on this computer. Give it one before you pair another device.")
	}
	id := db.NewID()
	tx.Exec(`
		INSERT INTO main.client_devices (id, application_id, account_id, profile_id, device_name, device_class,
			client_name, client_version, scopes, issued_ingress, created_at, expires_at, entered_by_pin)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		id, application, v.Session.AccountID, v.Profile.ID, facts.Name, facts.Class,
		facts.ClientName, facts.ClientVersion, db.JSON(scopes), from, tx.Now, until, byPIN)
	return id, nil
}

// workingDevice is one whose application and account both let it in.
type workingDevice struct {
	App
	profile  db.ID
	lastSeen time.Time
	visiting bool
}

func findDevice(read db.Reader, id db.ID, from httpx.Ingress) (d workingDevice, err error) {
	var allowed, agreed []Permission
	var visitor db.ID
	var issued httpx.Ingress
	var thisComputerOnly bool
	found, err := read.Query(`
		SELECT d.id, app.id, d.profile_id, d.last_seen_at, app.permissions, d.scopes, d.issued_ingress, a.this_computer_only,
			iif(d.entered_by_pin, NULL, nullif(a.profile_id, d.profile_id)), `+byGivenPIN("d", "a", "d.profile_id")+`
		FROM main.client_devices d JOIN applications app ON app.id = d.application_id JOIN accounts a ON a.id = d.account_id
		WHERE d.id = ? AND d.revoked_at IS NULL AND app.is_enabled AND a.is_enabled AND a.temporary_password_expires_at IS NULL`, id).
		Find(&d.Device, &d.ID, &d.profile, &d.lastSeen, db.JSON(&allowed), db.JSON(&agreed), &issued, &thisComputerOnly, &visitor, &d.visiting)
	switch {
	case !found:
		return d, cmp.Or(err, ErrDeviceEnded)
	case !reaches(issued, thisComputerOnly, from):
		return d, ErrDeviceIsAway
	}
	if stays, err := mayStay(read, visitor, d.profile); !stays {
		return d, cmp.Or(err, ErrDeviceEnded)
	}
	d.Permissions, d.visiting = Shared(Scopes(), allowed, agreed), d.visiting || !visitor.IsZero()
	return d, nil
}

// grantOfDevice lets a reply that is under way, such as a film, outlast the token that began it.
func grantOfDevice(read db.Reader, token string, from httpx.Ingress, underWay bool) (grant, error) {
	var id db.ID
	found, err := read.Query(`SELECT device_id FROM device_tokens WHERE token_hash = ? AND kind = 'access' AND (expires_at > ? OR ?)`,
		secrets.Digest(token), time.Now(), underWay).Find(&id)
	if !found {
		return grant{}, err
	}
	d, err := findDevice(read, id, from)
	if errors.Is(err, ErrDeviceEnded) || errors.Is(err, ErrDeviceIsAway) {
		return grant{}, nil
	}
	g := grant{profile: d.profile, role: Consumer, app: d.App, row: id, visiting: d.visiting}
	if time.Since(d.lastSeen) >= noteUseEvery {
		g.noteUse = `UPDATE client_devices SET last_seen_at = ?1 WHERE id = ?2`
	}
	return g, err
}

// IssueTokens gives a device a new pair. It writes nothing if it refuses.
func IssueTokens(tx *db.Tx, device db.ID, from httpx.Ingress) (Tokens, error) {
	d, err := findDevice(tx, device, from)
	if err != nil {
		return Tokens{}, err
	}
	var scopes []string
	for _, permission := range d.Permissions {
		scopes = append(scopes, string(permission))
	}
	t := Tokens{
		AccessToken: accessTokenPrefix + secrets.NewToken(), RefreshToken: refreshTokenPrefix + secrets.NewToken(),
		TokenType: "Bearer", ExpiresIn: int(accessTokenLifetime.Seconds()), Scope: strings.Join(scopes, " "),
	}
	tx.Exec(`UPDATE device_tokens SET kind = 'spent' WHERE device_id = ? AND kind = 'refresh'`, device)
	tx.Exec(`INSERT INTO device_tokens VALUES (?2, ?1, 'access', ?3), (?4, ?1, 'refresh', ?5)`, device,
		secrets.Digest(t.AccessToken), tx.Now.Add(accessTokenLifetime), secrets.Digest(t.RefreshToken), tx.Now.Add(refreshTokenLifetime))
	tx.Exec(`UPDATE client_devices SET last_seen_at = ?, expires_at = ? WHERE id = ?`, tx.Now, tx.Now.Add(refreshTokenLifetime), device)
	return t, nil
}

// RotateTokens trades a refresh token for a new pair. If it is spent, two callers hold it and
// one is a thief, so the device is revoked: commit the transaction on ErrTokenReused.
func RotateTokens(tx *db.Tx, application db.ID, refreshToken string, from httpx.Ingress) (Tokens, error) {
	var device db.ID
	var spent bool
	found, err := tx.Query(`
		SELECT d.id, t.kind = 'spent' FROM device_tokens t JOIN main.client_devices d ON d.id = t.device_id
		WHERE t.token_hash = ? AND t.kind <> 'access' AND t.expires_at > ? AND d.application_id = ? AND d.revoked_at IS NULL`,
		secrets.Digest(refreshToken), tx.Now, application).Find(&device, &spent)
	switch {
	case !found:
		return Tokens{}, cmp.Or(err, ErrDeviceEnded)
	case spent:
		RevokeDevice(tx, device, "token_reused")
		return Tokens{}, ErrTokenReused
	}
	return IssueTokens(tx, device, from)
}

// SwitchDevice puts the Viewer's device in a housemate's profile. All its earlier tokens stop working.
func (v *Viewer) SwitchDevice(ctx context.Context, profile db.ID, pin string, from httpx.Ingress) (tokens Tokens, err error) {
	err = v.passGate(ctx, profile, pin, func(tx *db.Tx, byPIN bool) (err error) {
		// The gate was chosen from the profile that it was in, which another request may have changed.
		if tx.Exec(`UPDATE client_devices SET profile_id = ?, entered_by_pin = ? WHERE id = ? AND profile_id = ?`, profile, byPIN, v.App.Device, v.Profile.ID) == 0 {
			return errSignIn
		}
		tx.Exec(`DELETE FROM device_tokens WHERE device_id = ? AND kind <> 'spent'`, v.App.Device)
		if tokens, err = IssueTokens(tx, v.App.Device, from); errors.Is(err, ErrDeviceEnded) {
			return errSignIn
		}
		return err
	})
	return tokens, err
}

// RevokeDevice stops a device from working, at once.
func RevokeDevice(tx *db.Tx, id db.ID, reason string) {
	tx.Exec(`UPDATE client_devices SET revoked_at = ?, revoked_reason = ? WHERE id = ? AND revoked_at IS NULL`, tx.Now, reason, id)
}

func endDevices(tx *db.Tx, account db.ID, reason string) {
	tx.Exec(`
		UPDATE client_devices SET revoked_at = ?2, revoked_reason = ?3
		WHERE revoked_at IS NULL AND (account_id = ?1 OR profile_id = (SELECT profile_id FROM accounts WHERE id = ?1))`, account, tx.Now, reason)
	tx.Exec(`DELETE FROM app_passwords WHERE account_id = ?1 OR profile_id = (SELECT profile_id FROM accounts WHERE id = ?1)`, account)
}

// PruneDevices forgets the devices and tokens that have run out. A token is kept a day longer, for a reply that it began.
func PruneDevices(tx *db.Tx) {
	tx.Exec(`DELETE FROM client_devices WHERE expires_at < ?`, tx.Now)
	tx.Exec(`DELETE FROM device_tokens WHERE expires_at < ?`, tx.Now.Add(-24*time.Hour))
}
