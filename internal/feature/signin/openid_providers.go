package signin

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	callbackPath   = "/api/v1/openid/callback"
	sealedAsSecret = "openid_providers.sealed_secret"
	providerWithin = 15 * time.Second
)

// OpenIDProvider is one that people may link their accounts to.
type OpenIDProvider struct {
	NamedProvider
	Issuer    string `json:"issuer"`
	ClientID  string `json:"client_id"`
	LinkCount int    `json:"link_count"`
}

// OpenIDProviders is all of them.
type OpenIDProviders struct {
	Items       []OpenIDProvider `json:"items"`
	RedirectURI string           `json:"redirect_uri" doc:"To register with each."`
}

func listProviders(ctx context.Context, call *access.Call, _ *struct{}) (OpenIDProviders, error) {
	all, err := db.Collect(call.Read(ctx).Query(`
		SELECT id, name, issuer, client_id, (SELECT count(*) FROM account_external_logins WHERE provider_id = p.id) FROM openid_providers p ORDER BY id`),
		func(p *OpenIDProvider) []any { return []any{&p.ID, &p.Name, &p.Issuer, &p.ClientID, &p.LinkCount} })
	return OpenIDProviders{all, httpx.SiteOf(call.Request).Address() + callbackPath}, err
}

// OpenIDClient is what a provider gave for Alcove, with a name for it.
type OpenIDClient struct {
	Name         string `json:"name" minLength:"1" maxLength:"60"`
	ClientID     string `json:"client_id" minLength:"1" maxLength:"500"`
	ClientSecret string `json:"client_secret,omitempty" maxLength:"2000" doc:"Absent for a public client, or to keep the one stored for the same client."`
}

// NewOpenIDProvider names its issuer too, which cannot change since links belong to it.
type NewOpenIDProvider struct {
	OpenIDClient
	Issuer string `json:"issuer" maxLength:"2000"`
}

func (s *SignIn) addProvider(ctx context.Context, call *access.Call, in *struct{ Body NewOpenIDProvider }) (p OpenIDProvider, err error) {
	if err := call.RequireProof(); err != nil {
		return p, err
	}
	issuer := strings.TrimSuffix(strings.TrimSpace(in.Body.Issuer), "/.well-known/openid-configuration")
	address, err := url.Parse(issuer)
	if err != nil || address.Host == "" || (address.Scheme != "https" && (address.Scheme != "http" || !isLoopback(address.Hostname()))) {
		return p, problem.Invalid("The issuer must be an https address, such as https://id.example.com.")
	}
	if _, err := s.discover(ctx, issuer); err != nil {
		cause, _, _ := strings.Cut(problem.Cause(err).Error(), "\n")
		return p, problem.New(http.StatusBadGateway, "%s does not answer as an OpenID provider (%.200s).", issuer, strings.TrimSpace(cause))
	}
	p = OpenIDProvider{NamedProvider: NamedProvider{db.NewID(), in.Body.Name}, Issuer: issuer, ClientID: strings.TrimSpace(in.Body.ClientID)}
	return p, call.Write(ctx, func(tx *db.Tx) error {
		sealed := s.Key.Seal(sealedAsSecret, []byte(in.Body.ClientSecret))
		if tx.Exec(`INSERT OR IGNORE INTO openid_providers VALUES (?, ?, ?, ?, ?)`, p.ID, p.Name, p.Issuer, p.ClientID, sealed) == 0 {
			return problem.Conflict("That issuer has been added already. Change it instead.")
		}
		return nil
	})
}

func (s *SignIn) changeProvider(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body OpenIDClient
}) error {
	return sensitive(ctx, call, func(tx *db.Tx) error {
		changed := tx.Exec(`
			UPDATE openid_providers SET name = ?2, client_id = ?3, sealed_secret = iif(?5 AND client_id = ?3, sealed_secret, ?4) WHERE id = ?1`,
			in.ID, in.Body.Name, strings.TrimSpace(in.Body.ClientID), s.Key.Seal(sealedAsSecret, []byte(in.Body.ClientSecret)), in.Body.ClientSecret == "")
		if changed == 0 {
			return problem.ErrNotFound
		}
		return nil
	})
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func removeProvider(ctx context.Context, call *access.Call, in *access.ByID) error {
	return sensitive(ctx, call, func(tx *db.Tx) error {
		if tx.Exec(`DELETE FROM openid_providers WHERE id = ?`, in.ID) == 0 {
			return problem.ErrNotFound
		}
		return nil
	})
}

func (s *SignIn) withClient(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, &http.Client{Transport: s.Transport, Timeout: providerWithin})
}

func (s *SignIn) discover(ctx context.Context, issuer string) (*oidc.Provider, error) {
	return oidc.NewProvider(s.withClient(ctx), issuer)
}

// connect asks a provider where its endpoints are now.
func (s *SignIn) connect(ctx context.Context, call *access.Call, id db.ID) (*oidc.Provider, *oauth2.Config, error) {
	var name, issuer, client, sealed string
	site, elsewhere := ownAddress(call.Request, "Linked sign-ins")
	err := call.Read(ctx).Query(`SELECT name, issuer, client_id, sealed_secret FROM openid_providers WHERE id = ?`, id).Scan(&name, &issuer, &client, &sealed)
	if err = cmp.Or(err, elsewhere); err != nil {
		return nil, nil, err
	}
	var provider *oidc.Provider
	secret, err := s.Key.Open(sealedAsSecret, sealed)
	if err == nil {
		provider, err = s.discover(ctx, issuer)
	}
	if err != nil {
		s.Log.Warn("an OpenID provider could not be used", "provider", name, "error", err)
		return nil, nil, problem.New(http.StatusBadGateway, "%s cannot be reached. Use your password for now.", name)
	}
	return provider, &oauth2.Config{
		ClientID: client, ClientSecret: string(secret), Endpoint: provider.Endpoint(),
		RedirectURL: site.Address() + callbackPath, Scopes: []string{oidc.ScopeOpenID, "profile", "email"},
	}, nil
}
