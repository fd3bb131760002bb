package signin

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const ceremonyLifetime = 10 * time.Minute

// beginCeremony keeps the first half of an exchange, and returns the token that will finish it for the same purpose.
func beginCeremony(ctx context.Context, call *access.Call, purpose string, data any) (string, error) {
	token := secrets.NewToken()
	return token, call.Write(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM sign_in_ceremonies WHERE expires_at < ?`, tx.Now)
		tx.Exec(`INSERT INTO sign_in_ceremonies VALUES (?, ?, ?)`, secrets.Digest(purpose+token), db.JSON(data), tx.Now.Add(ceremonyLifetime))
		return nil
	})
}

// finishCeremony works once, whatever comes of it.
func finishCeremony(ctx context.Context, call *access.Call, purpose, token string, data any) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		found, err := tx.Query(`DELETE FROM sign_in_ceremonies WHERE token_hash = ? AND expires_at > ? RETURNING data`,
			secrets.Digest(purpose+token), tx.Now).Find(db.JSON(data))
		if !found {
			return cmp.Or(err, problem.Forbidden("That took too long. Start again."))
		}
		return nil
	})
}

// ownAddress refuses a request made anywhere but at the server's public address, if it has one.
// Passkeys and providers are bound to one address.
func ownAddress(r *http.Request, what string) (httpx.Site, error) {
	site := httpx.SiteOf(r)
	if !strings.EqualFold(site.Address(), site.Origin+site.BasePath) {
		return site, problem.Conflict("%s work only at %s.", what, site.Address())
	}
	return site, nil
}
