package signin_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/go-webauthn/webauthn/protocol/webauthncbor"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/signin"
)

const (
	site = "https://example.com"

	present, verified, attested = 0x01, 0x04, 0x40
)

// authenticator holds one passkey, and answers as a browser would for it.
type authenticator struct {
	t              *testing.T
	key            *ecdsa.PrivateKey
	id             []byte
	handle, origin string
	flags          byte
	count          uint32
}

func newAuthenticator(t *testing.T) *authenticator {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	apptest.Must(t, err)
	return &authenticator{t: t, key: key, id: []byte(rand.Text()), origin: site, flags: present | verified}
}

func post(c *apptest.Client, path string, sent any) *httptest.ResponseRecorder {
	return c.Do("POST", site+"/api/v1/"+path, sent)
}

// answer asks for options at path, and answers them.
func (k *authenticator) answer(c *apptest.Client, path string) body {
	var question struct {
		Ceremony string
		Options  struct {
			Challenge string
			User      struct{ ID string }
		}
	}
	apptest.Must(k.t, json.Unmarshal(post(c, path, nil).Body.Bytes(), &question))
	text, kind := base64.RawURLEncoding.EncodeToString, "webauthn.get"
	if question.Options.User.ID != "" {
		kind, k.handle = "webauthn.create", question.Options.User.ID
	}
	client, _ := json.Marshal(body{"type": kind, "challenge": question.Options.Challenge, "origin": k.origin})
	party, clientHash := sha256.Sum256([]byte("example.com")), sha256.Sum256(client)
	k.count++
	data := binary.BigEndian.AppendUint32(append(party[:], k.flags), k.count)
	response := body{"clientDataJSON": text(client)}
	if kind == "webauthn.create" {
		point, _ := k.key.PublicKey.Bytes()
		public, _ := webauthncbor.Marshal(map[int]any{1: 2, 3: -7, -1: 1, -2: point[1:33], -3: point[33:]})
		data[len(party)] |= attested
		data = slices.Concat(data, make([]byte, 16), []byte{0, byte(len(k.id))}, k.id, public)
		object, _ := webauthncbor.Marshal(body{"fmt": "none", "attStmt": body{}, "authData": data})
		response["attestationObject"] = text(object)
	} else {
		signed := sha256.Sum256(slices.Concat(data, clientHash[:]))
		signature, _ := ecdsa.SignASN1(rand.Reader, k.key, signed[:])
		response["authenticatorData"], response["signature"], response["userHandle"] = text(data), text(signature), k.handle
	}
	return body{"ceremony": question.Ceremony, "credential": body{"id": text(k.id), "rawId": text(k.id), "type": "public-key", "response": response}}
}

func TestAPasskeySignsInAndConfirms(t *testing.T) {
	t.Parallel()
	a, c := owner(t)
	c.Refused(409, "over HTTPS", "POST", "account/passkey-options", nil)
	k, kit, kits := newAuthenticator(t), a.Member("Kit"), newAuthenticator(t)
	apptest.Equal(t, "adding", []int{
		post(c, "account/passkeys", k.answer(c, "account/passkey-options")).Code,
		post(c, "account/passkeys", kits.answer(kit, "account/passkey-options")).Code,
		post(kit, "account/passkeys", kits.answer(kit, "account/passkey-options")).Code,
	}, []int{204, 403, 204})

	use := func(k authenticator) int {
		browser := a.Stranger().Elsewhere()
		return post(browser, "session/passkey", k.answer(browser, "session/passkey-options")).Code
	}
	browser := a.Stranger()
	answer := k.answer(browser, "session/passkey-options")
	apptest.Equal(t, "an answer, twice", []int{post(browser, "session/passkey", answer).Code, post(a.Stranger(), "session/passkey", answer).Code}, []int{200, 403})
	for why, spoil := range map[string]func(*authenticator){
		"for another site":       func(k *authenticator) { k.origin = "https://example.org" },
		"with no PIN or finger":  func(k *authenticator) { k.flags = present },
		"signed by another key":  func(k *authenticator) { k.key = kits.key },
		"naming another account": func(k *authenticator) { k.handle = kits.handle },
		"from a copy":            func(k *authenticator) { k.count = 0 },
	} {
		spoiled := *k
		spoil(&spoiled)
		apptest.Equal(t, why, use(spoiled), 403)
	}

	goStale(a)
	confirm := func(with *authenticator) int {
		return post(c, "session/confirmation", body{"passkey": with.answer(c, "session/passkey-options")}).Code
	}
	apptest.Equal(t, "confirming with another's, and one's own", []int{confirm(kits), confirm(k)}, []int{403, 204})
	c.Act("DELETE", "account/passkeys/"+apptest.Get[signin.Account](c, "account").Passkeys[0].ID.String(), nil)
	apptest.Equal(t, "once removed", use(*k), 403)
}
