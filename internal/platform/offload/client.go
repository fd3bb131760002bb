package offload

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

// client is a worker's way to its server. It calls no other address, whatever the broker or a reply says.
type client struct {
	address string
	http    *http.Client
}

// CheckServer says what is wrong with the address of a worker's server, if anything.
func CheckServer(address string) error {
	at, err := url.Parse(address)
	if err != nil || (at.Scheme != "http" && at.Scheme != "https") || at.Hostname() == "" || at.User != nil || strings.ContainsAny(address, "?#") {
		return errors.New("--server must be an address such as http://nas.local:7420")
	}
	return nil
}

func newClient(address, caFile string) (client, error) {
	transport := &http.Transport{MaxIdleConnsPerHost: 32, IdleConnTimeout: signedFor, DisableCompression: true}
	if caFile != "" {
		pem, err := os.ReadFile(caFile)
		if err != nil {
			return client{}, fmt.Errorf("--server-ca: %s cannot be read: %w", caFile, problem.Cause(err))
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(pem) {
			return client{}, fmt.Errorf("--server-ca: %s holds no certificate", caFile)
		}
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return client{strings.TrimRight(address, "/"), &http.Client{Transport: transport, CheckRedirect: stay}}, CheckServer(address)
}

// send returns a reply that is a success. Its error is a problem.Problem if the server refused, and never holds the signature.
func (c client) send(ctx context.Context, method, signature, route, byteRange string, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.address+routesPath+url.PathEscape(signature)+route, body)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if byteRange != "" {
		request.Header.Set("Range", byteRange)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if response.StatusCode < http.StatusMultipleChoices || response.StatusCode == http.StatusRequestedRangeNotSatisfiable {
		return response, nil
	}
	defer response.Body.Close()
	var refusal struct{ Detail string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 4<<10)).Decode(&refusal) // what is not Alcove has only a status
	return nil, problem.New(response.StatusCode, "%s", cmp.Or(refusal.Detail, response.Status))
}

// post reads the reply into answer, unless that is nil.
func (c client) post(ctx context.Context, signature, route string, body, answer any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, longestSilence)
	defer cancel()
	response, err := c.send(ctx, http.MethodPost, signature, route, "", bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	said, err := io.ReadAll(response.Body)
	if err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(said, answer)
}

// confirm proves that the address leads to the server that made a welcome's signature.
func (c client) confirm(ctx context.Context, signature string) error {
	ctx, cancel := context.WithTimeout(ctx, presenceEvery)
	defer cancel()
	response, err := c.send(ctx, http.MethodGet, signature, "", "", nil)
	if err == nil {
		response.Body.Close()
	}
	if refusedWith(err, http.StatusNotFound) || (err == nil && response.StatusCode != http.StatusNoContent) {
		err = errors.New("that is not the Alcove that uses this broker")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.address, problem.Cause(err))
	}
	return nil
}

func refusedWith(err error, status int) bool {
	refusal, refused := errors.AsType[*problem.Problem](err)
	return refused && refusal.Status == status
}
