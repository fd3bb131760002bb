package offload

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// A server works only with workers of its own version, so all here may change, but for
// presenceSubject and the fields by which each learns the other's name and version.
const (
	streamName      = "ALCOVE_WORK"
	offerSubjects   = "alcove.work."
	presenceSubject = "alcove.workers"
	routesPath      = "/stream/work/"

	presenceEvery = 2 * time.Second
	// holdFor is how long the server keeps a report of progress unanswered. One is thus always
	// open, and each side learns at once when the other ends the job or is killed.
	holdFor = time.Second
	// longestSilence is what either side bears from the other, in work that nobody awaits.
	longestSilence = 20 * time.Second
	// signedFor is the life of a signature. A worker is given a new one with each report of progress.
	signedFor = time.Minute
)

// presence is what a worker says of itself on the broker.
type presence struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Version string `json:"version"`
	// Slots is how many jobs of each kind it does at once.
	Slots int `json:"slots"`
	// Kinds has the abilities for each kind that it has the programs for.
	Kinds map[string][]string `json:"kinds"`
	// Reaches is true once it has used a welcome's signature. Problem says why it could not.
	Reaches bool   `json:"reaches"`
	Problem string `json:"problem"`
}

// welcome is the server's answer to a presence.
type welcome struct {
	Version   string `json:"version"`
	Signature string `json:"signature"`
}

type claim struct {
	Worker string `json:"worker"`
}

// form is which field of an Input is set.
type form string

const (
	asFile   form = "file"
	asOpener form = "opener"
	asBytes  form = "bytes"
)

// assignment answers a claim. Only it and each renewal carry a signature that opens the inputs.
type assignment struct {
	renewal
	Request json.RawMessage `json:"request"`
	Inputs  []form          `json:"inputs"`
}

type progress struct {
	Reached float64 `json:"reached"`
}

type renewal struct {
	Signature string `json:"signature"`
}

// report ends a job.
type report struct {
	Result  json.RawMessage `json:"result,omitempty"`
	Failure string          `json:"failure,omitempty"`
	// OutputSHA256 is that of no bytes, if there is no output.
	OutputSHA256 []byte `json:"output_sha256"`
}

// purpose keeps a signature from serving at any step but its own.
type purpose string

const (
	toGreet purpose = "greet"
	toClaim purpose = "claim"
	toWork  purpose = "work"
)

// signer is a key that is never stored, so no signature outlives the server that made it.
type signer []byte

func (s signer) sign(use purpose, id string, until time.Time) string {
	payload := id + "." + strconv.FormatInt(until.Unix(), 10)
	mac := hmac.New(sha256.New, s)
	mac.Write([]byte(string(use) + " " + payload))
	return payload + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func (s signer) verify(use purpose, signature string, now time.Time) (id string, valid bool) {
	id, rest, _ := strings.Cut(signature, ".")
	digits, _, _ := strings.Cut(rest, ".")
	seconds, err := strconv.ParseInt(digits, 10, 64)
	until := time.Unix(seconds, 0)
	return id, err == nil && now.Before(until) && hmac.Equal([]byte(signature), []byte(s.sign(use, id, until)))
}
