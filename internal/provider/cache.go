package provider

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// Recall decodes what Remember kept under a name, and reports whether it is still good.
func (l *Line) Recall(ctx context.Context, name string, value any) (bool, error) {
	kept, err := l.recall(ctx, name)
	return kept != nil && json.Unmarshal(kept, value) == nil, err
}

// Remember keeps values by name, for a client whose answers come in batches.
func Remember[T any](ctx context.Context, l *Line, values map[string]T) error {
	encoded := make(map[string][]byte, len(values))
	for name, value := range values {
		encoded[name], _ = json.Marshal(value) // a client's own plain struct
	}
	return l.keep(ctx, encoded)
}

func (l *Line) cacheKey(name string) string {
	sum := sha256.Sum256([]byte(l.base.String() + "\x00" + l.Language + "\x00" + name))
	return hex.EncodeToString(sum[:])
}

func (l *Line) recall(ctx context.Context, name string) (body []byte, err error) {
	if l.fresh {
		return nil, nil
	}
	_, err = l.exchange.store.Read(ctx).Query(`
		SELECT response_body FROM provider_response_cache
		WHERE provider_id = ? AND cache_key = ? AND expires_at > strftime('%Y-%m-%dT%H:%M:%fZ')`, l.ID, l.cacheKey(name)).Find(&body)
	return body, err
}

func (l *Line) keep(ctx context.Context, bodies map[string][]byte) error {
	if l.KeepFor == 0 || len(bodies) == 0 {
		return nil
	}
	return l.exchange.store.WriteBehind(ctx, func(tx *db.Tx) error {
		for name, body := range bodies {
			tx.Exec(`INSERT OR REPLACE INTO provider_response_cache VALUES (?, ?, ?, ?)`, l.ID, l.cacheKey(name), tx.Now.Add(l.KeepFor), body)
		}
		return nil
	})
}

// Prune forgets the answers that have run out.
func Prune(tx *db.Tx) { tx.Exec(`DELETE FROM provider_response_cache WHERE expires_at < ?`, tx.Now) }
