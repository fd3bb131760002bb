package secrets

import (
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// Argon2id at a cost that a small NAS can bear. Each hash records its own cost,
// so these can rise without locking anyone out.
const (
	hashMemoryKiB = 19 * 1024
	hashPasses    = 2
	hashLanes     = 1
	costFormat    = "m=%d,t=%d,p=%d"
)

// HashPassword returns a salted hash in the PHC string format.
func HashPassword(password string) string {
	salt := randomBytes(16)
	hash := argon2.IDKey(passwordBytes(password), salt, hashPasses, hashMemoryKiB, hashLanes, 32)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s",
		argon2.Version, hashMemoryKiB, hashPasses, hashLanes, encode(salt), encode(hash))
}

// PasswordMatches reports whether password made stored. With nothing stored it
// takes as long and says no, so timing does not tell which accounts exist.
func PasswordMatches(password, stored string) bool {
	parts := strings.Split(stored, "$")
	if len(parts) != 6 || parts[1] != "argon2id" {
		HashPassword(password)
		return false
	}
	var memory, passes uint32
	var lanes uint8
	_, costErr := fmt.Sscanf(parts[3], costFormat, &memory, &passes, &lanes)
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
	want, hashErr := base64.RawStdEncoding.DecodeString(parts[5])
	if costErr != nil || saltErr != nil || hashErr != nil || passes == 0 || lanes == 0 || len(want) == 0 {
		return false
	}
	got := argon2.IDKey(passwordBytes(password), salt, passes, memory, lanes, uint32(len(want)))
	return subtle.ConstantTimeCompare(got, want) == 1
}

// passwordBytes is the same however a keyboard composes its accents.
func passwordBytes(password string) []byte { return []byte(norm.NFKC.String(password)) }
