package secrets

import (
	"bytes"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/crypto/argon2"
	"pgregory.net/rapid"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func keyPath(t *testing.T) string { return filepath.Join(t.TempDir(), "keys", "machine.key") }

func load(t *testing.T, path string) *MachineKey {
	t.Helper()
	key, err := LoadMachineKey(path)
	testenv.Must(t, err)
	return key
}

func TestMachineKeyIsForItsOwnerAlone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("skipped: Windows has no file modes")
	}
	path := keyPath(t)
	load(t, path)
	for name, want := range map[string]os.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
		info, err := os.Stat(name)
		testenv.Must(t, err)
		testenv.Equal(t, name, info.Mode().Perm(), want)
	}
}

func TestProcessesThatRaceShareOneKey(t *testing.T) {
	path := keyPath(t)
	sealed := make([]string, 8)
	var racers sync.WaitGroup
	for i := range sealed {
		racers.Go(func() {
			if key, err := LoadMachineKey(path); err == nil {
				sealed[i] = key.Seal("test", []byte("secret"))
			}
		})
	}
	racers.Wait()
	for _, value := range sealed {
		secret, err := load(t, path).Open("test", value)
		testenv.Must(t, err)
		testenv.Equal(t, "opened", string(secret), "secret")
	}
	entries, err := os.ReadDir(filepath.Dir(path))
	testenv.Must(t, err)
	testenv.Equal(t, "files left", len(entries), 1)
}

func TestDamagedKeyIsNamedAndNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "machine.key")
	testenv.Must(t, os.WriteFile(path, []byte("short"), 0o600))
	if _, err := LoadMachineKey(path); err == nil || !strings.Contains(err.Error(), path+" is damaged") {
		t.Errorf("got %v", err)
	}
	contents, _ := os.ReadFile(path)
	testenv.Equal(t, "the file", string(contents), "short")
}

func TestSealOpensOnlyUnalteredWithItsKeyAndPurpose(t *testing.T) {
	key, another := load(t, keyPath(t)), load(t, keyPath(t))
	rapid.Check(t, func(t *rapid.T) {
		purpose, secret := rapid.String().Draw(t, "purpose"), rapid.SliceOf(rapid.Byte()).Draw(t, "secret")
		sealed := key.Seal(purpose, secret)
		if opened, err := key.Open(purpose, sealed); err != nil || !bytes.Equal(opened, secret) {
			t.Fatalf("opened %q, %v", opened, err)
		}
		if key.Seal(purpose, secret) == sealed {
			t.Fatal("equal secrets can be told from their seals")
		}
		altered, _ := base64.RawStdEncoding.DecodeString(sealed)
		at := rapid.IntRange(0, len(altered)-1).Draw(t, "at")
		altered[at] ^= 1
		for what, try := range map[string]struct {
			key             *MachineKey
			purpose, sealed string
		}{
			"another key":     {another, purpose, sealed},
			"another purpose": {key, purpose + "x", sealed},
			"altered":         {key, purpose, base64.RawStdEncoding.EncodeToString(altered)},
			"cut short":       {key, purpose, sealed[:at]},
			"not base64":      {key, purpose, "!" + sealed},
		} {
			if opened, err := try.key.Open(try.purpose, try.sealed); !errors.Is(err, ErrWrongKey) || opened != nil {
				t.Fatalf("%s: %q, %v", what, opened, err)
			}
		}
	})
}

func TestPasswordHash(t *testing.T) {
	const password = "caf\u00e9 on the corner"
	hash := HashPassword(password)
	if !regexp.MustCompile(`^\$argon2id\$v=19\$m=19456,t=2,p=1\$[\w+/]{22}\$[\w+/]{43}$`).MatchString(hash) {
		t.Errorf("not a PHC string: %s", hash)
	}
	testenv.Equal(t, "hashed twice, it is the same", HashPassword(password) == hash, false)
	for typed, want := range map[string]bool{password: true, "cafe\u0301 on the corner": true, "cafe on the corner": false, "": false} {
		testenv.Equal(t, typed, PasswordMatches(typed, hash), want)
	}
}

func TestStoredHashNamesItsOwnCost(t *testing.T) {
	encode := base64.RawStdEncoding.EncodeToString
	salt, sum := encode([]byte("sea salt")), encode(argon2.IDKey([]byte("pw"), []byte("sea salt"), 3, 64, 2, 16))
	for stored, want := range map[string]bool{
		"$argon2id$v=19$m=64,t=3,p=2$" + salt + "$" + sum: true,
		"$argon2id$v=19$m=64,t=2,p=2$" + salt + "$" + sum: false,
		"$argon2id$v=19$m=64,t=0,p=0$" + salt + "$" + sum: false,
		"$argon2i$v=19$m=64,t=3,p=2$" + salt + "$" + sum:  false,
		"$argon2id$v=19$m=64,t=3,p=2$" + salt + "$":       false,
		"pw": false,
		"":   false,
	} {
		testenv.Equal(t, stored, PasswordMatches("pw", stored), want)
	}
}

func TestTokensAndCodes(t *testing.T) {
	if token := NewToken(); !regexp.MustCompile(`^[\w-]{43}$`).MatchString(token) || token == NewToken() {
		t.Errorf("token %q", token)
	}
	code := NewCode(4096)
	used := map[rune]bool{}
	for _, r := range code {
		used[r] = true
	}
	if len(code) != 4096 || len(used) != 32 || strings.ContainsAny(code, "0O1I") {
		t.Errorf("a code of %d uses %v", len(code), used)
	}
	testenv.Equal(t, "SHA-256", Digest("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")
}
