package access

import (
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const keyPrefix = "alcove_"

// Key describes an API key. The key itself is shown once and never stored.
type Key struct {
	ID            db.ID      `json:"id"`
	Label         string     `json:"label"`
	Role          Role       `json:"role" enum:"consumer,curator,administrator"`
	ActsAs        string     `json:"acts_as" doc:"The name of its profile."`
	ApplicationID *db.ID     `json:"application_id" nullable:"true"`
	CreatedAt     time.Time  `json:"created_at"`
	LastUsedAt    *time.Time `json:"last_used_at"`
}

// CreateKey returns a new API key that acts as profile, with at most role.
func CreateKey(tx *db.Tx, profile db.ID, label string, role Role) (string, error) {
	return CreateKeyFor(tx, db.ID{}, profile, label, role)
}

// CreateKeyFor returns one that can also do no more than an application, unless that is zero.
func CreateKeyFor(tx *db.Tx, application, profile db.ID, label string, role Role) (string, error) {
	if label = strings.TrimSpace(label); label == "" {
		return "", problem.Invalid("A key needs a label that says what uses it.")
	}
	key := keyPrefix + secrets.NewToken()
	tx.Exec(`INSERT INTO api_keys (id, application_id, profile_id, key_hash, label, role, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		db.NewID(), application, profile, secrets.Digest(key), label, role, tx.Now)
	return key, nil
}

// within lowers a key's role to what its application allows.
func (r Role) within(permissions []Permission) Role {
	if r == Administrator && !slices.Contains(permissions, Administer) {
		r = Curator
	}
	if r == Curator && !slices.Contains(permissions, Curate) {
		r = Consumer
	}
	return r
}

// Keys lists the keys that still work.
func Keys(read db.Reader) ([]Key, error) {
	return db.Collect(
		read.Query(`
			SELECT k.id, k.label, k.role, p.display_name, k.application_id, k.created_at, k.last_used_at
			FROM api_keys k JOIN profiles p ON p.id = k.profile_id WHERE k.revoked_at IS NULL ORDER BY k.id`),
		func(k *Key) []any {
			return []any{&k.ID, &k.Label, &k.Role, &k.ActsAs, &k.ApplicationID, &k.CreatedAt, &k.LastUsedAt}
		})
}

// RevokeKey stops a key from working, at once.
func RevokeKey(tx *db.Tx, id db.ID) error {
	if tx.Exec(`UPDATE api_keys SET revoked_at = ? WHERE id = ? AND revoked_at IS NULL`, tx.Now, id) == 0 {
		return problem.Invalid("No working key has the id %s.", id)
	}
	return nil
}

// PruneKeys forgets the keys that were revoked over a year ago.
func PruneKeys(tx *db.Tx) {
	tx.Exec(`DELETE FROM api_keys WHERE revoked_at < ?`, tx.Now.AddDate(-1, 0, 0))
}
