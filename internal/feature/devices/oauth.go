package devices

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

const (
	beginPath = "/api/v1/oauth/device-authorization"
	tokenPath = "/api/v1/oauth/token"

	deviceCodeGrant = "urn:ietf:params:oauth:grant-type:device_code"
	refreshGrant    = "refresh_token"

	maxFormBytes = 8 << 10
)

// refusal is an error in the form of RFC 6749, which OAuth libraries act on.
type refusal struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`

	status int
}

func (r *refusal) Error() string { return r.Description }

func refuse(code, description string) error {
	return &refusal{code, description, http.StatusBadRequest}
}

// answering serves a route whose replies and errors are OAuth's rather than the API's.
func answering[T any](router *access.Router, handle func(context.Context, *access.Call) (T, error)) http.Handler {
	return access.HandlerOf(func(ctx context.Context, call *access.Call) {
		var reply any
		reply, err := handle(ctx, call)
		status := http.StatusOK
		if refused, ok := errors.AsType[*refusal](err); ok {
			reply, status = refused, refused.status
		} else if err != nil {
			router.Refuse(call.Response, call.Request, err)
			return
		}
		call.Response.Header().Set("Content-Type", "application/json")
		call.Response.WriteHeader(status)
		_ = json.NewEncoder(call.Response).Encode(reply) // fails only if the caller has gone
	})
}

// addressOf is where the caller found Alcove. The public address would send a device at home round by the outside.
func addressOf(call *access.Call) string {
	site := httpx.SiteOf(call.Request)
	return site.Origin + site.BasePath
}

// describeServer answers as RFC 8414 asks.
func describeServer(_ context.Context, call *access.Call) (map[string]any, error) {
	address := addressOf(call)
	return map[string]any{
		"issuer":                                address,
		"device_authorization_endpoint":         address + beginPath,
		"token_endpoint":                        address + tokenPath,
		"grant_types_supported":                 []string{deviceCodeGrant, refreshGrant},
		"response_types_supported":              []string{},
		"token_endpoint_auth_methods_supported": []string{"none"},
		"scopes_supported":                      access.Scopes(),
	}, nil
}

// client is the application that a form names.
type client struct {
	id     db.ID
	scopes []access.Permission
}

// readForm counts a request to an open route, and returns its form and who sent it.
func readForm(ctx context.Context, call *access.Call, limiter *httpx.Limiter) (url.Values, client, error) {
	r := call.Request
	if err := limiter.Admit(r); err != nil {
		call.Response.Header().Set("Retry-After", "60")
		return nil, client{}, &refusal{"slow_down", err.Error(), http.StatusTooManyRequests}
	}
	// Libraries that try this first send the same request again without it, which must not count as polling twice.
	if _, _, basic := r.BasicAuth(); basic {
		call.Response.Header().Set("WWW-Authenticate", `Basic realm="Alcove"`)
		return nil, client{}, &refusal{"invalid_client", "Applications have no secret here. Send client_id in the form, and no Authorization header.", http.StatusUnauthorized}
	}
	r.Body = http.MaxBytesReader(call.Response, r.Body, maxFormBytes)
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/x-www-form-urlencoded" || r.ParseForm() != nil {
		return nil, client{}, refuse("invalid_request", "Send a form (application/x-www-form-urlencoded) of at most 8 KB.")
	}
	for _, values := range r.PostForm {
		if len(values) > 1 {
			return nil, client{}, refuse("invalid_request", "A parameter is repeated.")
		}
	}
	if r.PostForm.Get("client_id") == "" {
		return nil, client{}, refuse("invalid_request", "client_id is missing. An app that is not registered can use alcove.")
	}
	var c client
	found, err := call.Read(ctx).Query(`SELECT id, permissions FROM applications WHERE client_id = ? AND is_enabled`, r.PostForm.Get("client_id")).
		Find(&c.id, db.JSON(&c.scopes))
	if !found {
		return nil, c, cmp.Or(err, refuse("invalid_client", "No application with that client_id is switched on. An administrator can add it in Settings, under Apps and keys."))
	}
	c.scopes = access.Shared(c.scopes, access.Scopes())
	return r.PostForm, c, nil
}

// scopesFor returns those asked for that the application has. Asking for none is asking for all.
func (c client) scopesFor(scope string) ([]access.Permission, error) {
	var asked []access.Permission
	for word := range strings.FieldsSeq(scope) {
		if asked = append(asked, access.Permission(word)); !slices.Contains(access.Scopes(), access.Permission(word)) {
			return nil, refuse("invalid_scope", fmt.Sprintf("A device can ask only for these scopes: %v.", access.Scopes()))
		}
	}
	if asked == nil {
		asked = c.scopes
	}
	if asked = access.Shared(asked, c.scopes); len(asked) == 0 {
		return nil, refuse("invalid_scope", "This application has none of those permissions.")
	}
	return asked, nil
}

func factsIn(form url.Values) (access.DeviceFacts, error) {
	for _, name := range []string{"device_name", "client_name", "client_version"} {
		if form.Set(name, strings.TrimSpace(form.Get(name))); !fitsALine(form.Get(name)) {
			return access.DeviceFacts{}, refuse("invalid_request", fmt.Sprintf("%s takes at most %d characters, on one line.", name, maxNameLength))
		}
	}
	facts := access.DeviceFacts{
		Name: cmp.Or(form.Get("device_name"), "Unnamed device"), Class: cmp.Or(form.Get("device_class"), "other"),
		ClientName: form.Get("client_name"), ClientVersion: form.Get("client_version"),
	}
	if !slices.Contains([]string{"web", "mobile", "television", "automotive", "other"}, facts.Class) {
		return facts, refuse("invalid_request", "device_class is one of web, mobile, television, automotive and other.")
	}
	return facts, nil
}
