package secrets

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"
)

// NewToken returns 256 random bits as text that is safe in a URL or a cookie.
func NewToken() string {
	return base64.RawURLEncoding.EncodeToString(randomBytes(32))
}

// NewCode returns a code for a person to type, with no 0, O, 1 or I to confuse.
func NewCode(length int) string {
	const alphabet = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	code := randomBytes(length)
	for i, b := range code {
		code[i] = alphabet[int(b)%len(alphabet)]
	}
	return string(code)
}

// TidyCode returns a code as NewCode made it, however it was grouped or typed.
func TidyCode(typed string) string {
	return strings.ToUpper(strings.NewReplacer("-", "", " ", "").Replace(typed))
}

// Digest is the form in which a token or code is stored.
func Digest(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
