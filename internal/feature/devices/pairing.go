package devices

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const (
	codeLifetime   = 10 * time.Minute
	userCodeLength = 8
	// pollSeconds is the wait between polls at first, and what each slow_down adds to it.
	pollSeconds = 5
	// pollSlack forgives a poll that only looks early because the one before was held up.
	pollSlack = time.Second
	// expiredFor is how long a code that has run out is still told apart from a wrong one.
	expiredFor = time.Hour
)

// pairing is the OAuth device flow of RFC 8628.
type pairing struct {
	log                           *slog.Logger
	beginnings, polls, codesTyped *httpx.Limiter
}

func newPairing(log *slog.Logger) pairing {
	return pairing{log, &httpx.Limiter{PerMinute: 10}, &httpx.Limiter{PerMinute: 120}, &httpx.Limiter{PerMinute: 10}}
}

type codes struct {
	DeviceCode string `json:"device_code"`
	UserCode   string `json:"user_code"`
	Page       string `json:"verification_uri"`
	Link       string `json:"verification_uri_complete"`
	ExpiresIn  int    `json:"expires_in"`
	Interval   int    `json:"interval"`
}

func (p pairing) begin(ctx context.Context, call *access.Call) (codes, error) {
	form, client, err := readForm(ctx, call, p.beginnings)
	if err != nil {
		return codes{}, err
	}
	facts, badFacts := factsIn(form)
	scopes, badScopes := client.scopesFor(form.Get("scope"))
	if err := cmp.Or(badFacts, badScopes); err != nil {
		return codes{}, err
	}
	typed := secrets.NewCode(userCodeLength)
	c := codes{
		DeviceCode: secrets.NewToken(), UserCode: typed[:userCodeLength/2] + "-" + typed[userCodeLength/2:],
		Page: addressOf(call) + "/pair", ExpiresIn: int(codeLifetime.Seconds()), Interval: pollSeconds,
	}
	c.Link = c.Page + "?code=" + c.UserCode
	return c, call.Write(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM device_pairing_requests WHERE expires_at < ?`, tx.Now.Add(-expiredFor))
		tx.Exec(`
			INSERT INTO device_pairing_requests (id, application_id, device_code_hash, user_code_hash, device_name, device_class,
				client_name, client_version, requested_scopes, ingress, status, poll_interval_seconds, expires_at)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'pending', ?, ?)`,
			db.NewID(), client.id, secrets.Digest(c.DeviceCode), secrets.Digest(typed), facts.Name, facts.Class,
			facts.ClientName, facts.ClientVersion, db.JSON(scopes), httpx.IngressOf(call.Request), pollSeconds, tx.Now.Add(codeLifetime))
		return nil
	})
}

func (p pairing) token(ctx context.Context, call *access.Call) (tokens access.Tokens, err error) {
	form, client, err := readForm(ctx, call, p.polls)
	if err != nil {
		return tokens, err
	}
	trade, parameter := collect, "device_code"
	switch form.Get("grant_type") {
	case deviceCodeGrant:
	case refreshGrant:
		trade, parameter = access.RotateTokens, "refresh_token"
	default:
		return tokens, refuse("unsupported_grant_type", "grant_type is "+deviceCodeGrant+" or "+refreshGrant+".")
	}
	if form.Get(parameter) == "" {
		return tokens, refuse("invalid_request", parameter+" is missing.")
	}
	// A refusal is committed too: it may have noted a poll, or revoked a device.
	var refused error
	err = call.Write(ctx, func(tx *db.Tx) (err error) {
		tokens, err = trade(tx, client.id, form.Get(parameter), httpx.IngressOf(call.Request))
		if errors.Is(err, access.ErrTokenReused) {
			p.log.Warn("a refresh token was used twice, so its device has been unpaired", "client_id", form.Get("client_id"))
		}
		if refused = asRefusal(err); refused != nil {
			return nil
		}
		return err
	})
	return tokens, cmp.Or(err, refused)
}

// asRefusal returns nil for an error that is the server's fault.
func asRefusal(err error) error {
	switch _, isOne := errors.AsType[*refusal](err); {
	case isOne:
		return err
	case errors.Is(err, access.ErrDeviceIsAway): // on invalid_grant it would throw away tokens that still work at home
		return refuse("access_denied", err.Error())
	case errors.Is(err, access.ErrDeviceEnded), errors.Is(err, access.ErrTokenReused):
		return refuse("invalid_grant", err.Error())
	}
	return nil
}

// collect trades an approved device code for tokens, once.
func collect(tx *db.Tx, application db.ID, deviceCode string, from httpx.Ingress) (access.Tokens, error) {
	var id, device db.ID
	var status string
	var interval int
	var polled, expires time.Time
	found, err := tx.Query(`
		SELECT id, device_id, status, poll_interval_seconds, last_polled_at, expires_at FROM device_pairing_requests
		WHERE device_code_hash = ? AND application_id = ? AND status <> 'consumed'`, secrets.Digest(deviceCode), application).
		Find(&id, &device, &status, &interval, &polled, &expires)
	switch {
	case !found:
		return access.Tokens{}, cmp.Or(err, refuse("invalid_grant", "That device_code is wrong, or has been used."))
	case status == "denied":
		return access.Tokens{}, refuse("access_denied", "The request to pair was refused.")
	case !expires.After(tx.Now):
		return access.Tokens{}, refuse("expired_token", "The code has run out. Ask for another.")
	case status == "approved":
		tokens, err := access.IssueTokens(tx, device, from)
		if err == nil {
			tx.Exec(`UPDATE device_pairing_requests SET status = 'consumed' WHERE id = ?`, id)
		}
		return tokens, err
	}
	wait := refuse("authorization_pending", "Nobody has approved it yet.")
	if tx.Now.Sub(polled) < time.Duration(interval)*time.Second-pollSlack {
		interval, wait = interval+pollSeconds, refuse("slow_down", "Wait five seconds longer between polls.")
	}
	tx.Exec(`UPDATE device_pairing_requests SET last_polled_at = ?, poll_interval_seconds = ? WHERE id = ?`, tx.Now, interval, id)
	return access.Tokens{}, wait
}

// PairingCode is what a device shows.
type PairingCode struct {
	Code string `json:"code" maxLength:"32"`
}

// PairingRequest is a device that is waiting for an answer.
type PairingRequest struct {
	access.DeviceFacts
	Application string              `json:"application"`
	Scopes      []access.Permission `json:"scopes" enum:"browse,play,personal,offline,profiles,view,backup"`
	From        httpx.Ingress       `json:"from" enum:"this_computer,home_network,remote"`
	ExpiresAt   time.Time           `json:"expires_at"`

	id, applicationID db.ID
}

// PairingDecision answers one.
type PairingDecision struct {
	PairingCode
	Approve bool                `json:"approve"`
	Scopes  []access.Permission `json:"scopes,omitempty" enum:"browse,play,personal,offline,profiles,view,backup" doc:"Those agreed to, of those that it asked for."`
}

func waitingWith(read db.Reader, code string) (w PairingRequest, err error) {
	var allowed []access.Permission
	found, err := read.Query(`
		SELECT r.id, app.id, app.name, app.permissions, r.device_name, r.device_class, r.client_name, r.client_version,
			r.requested_scopes, r.ingress, r.expires_at
		FROM device_pairing_requests r JOIN applications app ON app.id = r.application_id
		WHERE r.user_code_hash = ? AND r.status = 'pending' AND r.expires_at > ? AND app.is_enabled`,
		secrets.Digest(secrets.TidyCode(code)), time.Now()).
		Find(&w.id, &w.applicationID, &w.Application, db.JSON(&allowed), &w.Name, &w.Class, &w.ClientName, &w.ClientVersion,
			db.JSON(&w.Scopes), &w.From, &w.ExpiresAt)
	if !found {
		return w, cmp.Or(err, problem.New(http.StatusNotFound, "No device is waiting with that code. Check it, or have the device show a new one: a code lasts 10 minutes."))
	}
	w.Scopes = access.Shared(w.Scopes, allowed)
	return w, nil
}

func (p pairing) check(ctx context.Context, call *access.Call, in *struct{ Body PairingCode }) (PairingRequest, error) {
	if err := p.codesTyped.Admit(call.Request); err != nil {
		return PairingRequest{}, err
	}
	return waitingWith(call.Read(ctx), in.Body.Code)
}

func (p pairing) decide(ctx context.Context, call *access.Call, in *struct{ Body PairingDecision }) error {
	if err := p.codesTyped.Admit(call.Request); err != nil {
		return err
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		w, err := waitingWith(tx, in.Body.Code)
		agreed := access.Shared(in.Body.Scopes, w.Scopes)
		switch {
		case err != nil:
			return err
		case !in.Body.Approve:
			tx.Exec(`UPDATE device_pairing_requests SET status = 'denied' WHERE id = ?`, w.id)
			return nil
		case len(agreed) == 0:
			return problem.Invalid("Allow at least one of the things that it asks for, or refuse it.")
		}
		device, err := call.AddDevice(tx, w.applicationID, w.DeviceFacts, agreed, w.From, w.ExpiresAt)
		if err == nil {
			tx.Exec(`UPDATE device_pairing_requests SET status = 'approved', device_id = ? WHERE id = ?`, device, w.id)
		}
		return err
	})
}
