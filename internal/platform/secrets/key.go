// Package secrets makes tokens, hashes passwords, and seals what must be read
// back under a machine key that is kept outside the database.
package secrets

import (
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/crypto/chacha20poly1305"
)

// ErrWrongKey means that a sealed value was altered, or sealed on another
// machine or for another purpose.
var ErrWrongKey = errors.New("the value was not sealed with this machine's key")

// MachineKey seals secrets, so that a copy of the database alone reveals none.
type MachineKey struct {
	aead cipher.AEAD
	raw  []byte
}

// ParseMachineKey reverses Bytes.
func ParseMachineKey(raw []byte) (*MachineKey, error) {
	aead, err := chacha20poly1305.NewX(raw)
	if err != nil {
		return nil, err
	}
	return &MachineKey{aead, raw}, nil
}

// Bytes is the key itself, for a backup that is encrypted.
func (k *MachineKey) Bytes() []byte { return slices.Clone(k.raw) }

// LoadMachineKey reads the key at path, and makes one there if there is none.
func LoadMachineKey(path string) (*MachineKey, error) {
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = StoreMachineKey(path, randomBytes(chacha20poly1305.KeySize)); err == nil {
			key, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("load the machine key: %w", err)
	}
	parsed, err := ParseMachineKey(key)
	if err != nil {
		return nil, fmt.Errorf("the machine key at %s is damaged; restore it, or delete it to have a new one made", path)
	}
	return parsed, nil
}

// StoreMachineKey makes a key appear whole or not at all. Linking fails if the name
// is taken, so of two processes that race, both end up with the winner's key.
func StoreMachineKey(path string, raw []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(raw)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	defer syncFolder(filepath.Dir(path))
	if err := os.Link(draft.Name(), path); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return os.Rename(draft.Name(), path) // the file system has no links
}

// syncFolder makes a new name outlast a power cut, as what is sealed under it will.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync() // not every system can
		_ = folder.Close()
	}
}

// Seal encrypts secret. It opens only for the same purpose, so a sealed value
// cannot be moved to another column.
func (k *MachineKey) Seal(purpose string, secret []byte) string {
	nonce := randomBytes(k.aead.NonceSize())
	return base64.RawStdEncoding.EncodeToString(k.aead.Seal(nonce, nonce, secret, []byte(purpose)))
}

// Open reverses Seal.
func (k *MachineKey) Open(purpose, sealed string) ([]byte, error) {
	raw, err := base64.RawStdEncoding.DecodeString(sealed)
	if err != nil || len(raw) < k.aead.NonceSize() {
		return nil, ErrWrongKey
	}
	secret, err := k.aead.Open(nil, raw[:k.aead.NonceSize()], raw[k.aead.NonceSize():], []byte(purpose))
	if err != nil {
		return nil, ErrWrongKey
	}
	return secret, nil
}

func randomBytes(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.Read(b) // never fails
	return b
}
