// Package chat asks a language model for JSON that fits a schema, through the part of OpenAI's
// chat API that llama.cpp's server and Ollama both document.
package chat

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider/receiver"
)

const (
	maxReplyBytes = 1 << 20
	maxSaidRunes  = 300
)

// Client reaches a server on this computer or the home network, or anywhere else over HTTPS.
type Client struct{ receivers *receiver.Client }

// New returns a Client that calls itself that version of Alcove.
func New(network receiver.Network, version string) *Client {
	network.AllowLoopback = true
	return &Client{receiver.New(network, version)}
}

// Server is one that an administrator has named.
type Server struct {
	// URL is as Locate returned it.
	URL, Key, Model string
}

var errAddress = problem.Invalid("The address should look like http://localhost:11434, with no password or query in it.")

// Locate returns the address below which a server's routes are. One with no path is given /v1.
func (c *Client) Locate(typed string) (string, error) {
	at, err := url.Parse(strings.TrimRight(strings.TrimSpace(typed), "/"))
	if err != nil || (at.Scheme != "http" && at.Scheme != "https") || at.Hostname() == "" || at.User != nil || at.RawQuery+at.Fragment != "" {
		return "", errAddress
	}
	at.Host, at.Path = strings.ToLower(at.Host), cmp.Or(at.Path, "/v1")
	_, err = c.receivers.Parse(at.String(), true)
	return at.String(), err
}

// Failure is a request that came to nothing.
type Failure struct {
	// Unavailable means that the server would answer no other question either, for now.
	Unavailable bool
	// Sentence is in our own words, so it holds nothing of the question or the answer.
	Sentence string
	// Said is the server's own explanation, which may quote either.
	Said string

	status int
}

func (f *Failure) Error() string { return f.Sentence }

// Dropped is the Failure of an answer that cannot be used. Its reason must not quote that.
func Dropped(reason string) error {
	return &Failure{Sentence: "The answer was dropped: " + reason + "."}
}

// Models lists the names of those that the server has, in order.
func (c *Client) Models(ctx context.Context, server Server) ([]string, error) {
	var reply struct{ Data []struct{ ID string } }
	if err := c.send(ctx, server, http.MethodGet, "models", nil, &reply); err != nil {
		return nil, err
	}
	names := []string{}
	for _, model := range reply.Data {
		if model.ID != "" {
			names = append(names, model.ID)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Question is what to ask.
type Question struct {
	// Instructions say what to do with Text.
	Instructions, Text string
	Schema             *Schema
	MaxTokens          int
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type request struct {
	Model           string    `json:"model"`
	Messages        []message `json:"messages"`
	Stream          bool      `json:"stream"`
	Temperature     float64   `json:"temperature"`
	MaxTokens       int       `json:"max_tokens"`
	ReasoningEffort string    `json:"reasoning_effort,omitempty"`
	ResponseFormat  any       `json:"response_format"`
}

// Ask returns an answer that fits the schema, or a *Failure, or why ctx ended.
func (c *Client) Ask(ctx context.Context, server Server, q Question) (json.RawMessage, error) {
	// Neither server shows the model the schema: it only bounds which tokens may come next.
	shape, _ := json.Marshal(q.Schema) // it is all text and numbers
	asked := request{
		Model: server.Model, MaxTokens: q.MaxTokens,
		Messages: []message{{"system", q.Instructions + "\nAnswer with JSON that fits this schema: " + string(shape)}, {"user", q.Text}},
		// A model that thinks aloud would spend its tokens before it came to the answer.
		ReasoningEffort: "none",
		// Both pass over a schema that stands directly in response_format under this type, without a word.
		ResponseFormat: map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": "answer", "schema": q.Schema}},
	}
	var reply struct {
		Choices []struct {
			Message      message
			FinishReason string `json:"finish_reason"`
		}
	}
	err := c.send(ctx, server, http.MethodPost, "chat/completions", asked, &reply)
	if objectsToEffort(err) {
		asked.ReasoningEffort = ""
		err = c.send(ctx, server, http.MethodPost, "chat/completions", asked, &reply)
	}
	if err != nil {
		return nil, err
	} else if len(reply.Choices) == 0 {
		return nil, errNotChat
	}
	answer := json.RawMessage(strings.TrimSpace(reply.Choices[0].Message.Content))
	switch err := q.Schema.Validate(answer); {
	case err == nil:
		return answer, nil
	case reply.Choices[0].FinishReason == "length":
		return nil, Dropped("it ran past its length")
	default:
		return nil, Dropped(err.Error())
	}
}

// objectsToEffort is true of the refusal of an older server, which has no way to switch thinking off.
func objectsToEffort(err error) bool {
	failure, is := errors.AsType[*Failure](err)
	return is && failure.status/100 == 4 && !failure.Unavailable &&
		(strings.Contains(failure.Said, "reasoning") || strings.Contains(failure.Said, "think"))
}

var errNotChat = &Failure{Unavailable: true, Sentence: "What answers at that address is not an OpenAI-compatible server."}

func (c *Client) send(ctx context.Context, server Server, method, route string, body, into any) error {
	var encoded []byte
	if body != nil {
		encoded, _ = json.Marshal(body) // it is all text and numbers
	}
	asking, err := http.NewRequestWithContext(ctx, method, server.URL+"/"+route, bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	if body != nil {
		asking.Header.Set("Content-Type", "application/json")
	}
	if server.Key != "" {
		asking.Header.Set("Authorization", "Bearer "+server.Key)
	}
	reply, err := c.receivers.Do(asking, true)
	if err != nil {
		return unreachable(ctx, err)
	}
	defer reply.Body.Close()
	contents, err := io.ReadAll(io.LimitReader(reply.Body, maxReplyBytes+1))
	switch {
	case err != nil:
		return unreachable(ctx, err)
	case reply.StatusCode != http.StatusOK:
		return refusal(reply.StatusCode, contents)
	case len(contents) > maxReplyBytes:
		return Dropped("it was over 1 MB")
	case json.Unmarshal(contents, into) != nil:
		return errNotChat
	}
	return nil
}

func unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	sentence := "The model’s server could not be reached."
	if rule, worded := errors.AsType[*problem.Problem](err); worded {
		sentence = "The model’s server could not be reached. " + strings.TrimSuffix(rule.Sentence, ".") + "."
	} else if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		sentence = "The certificate of the model’s server is not trusted."
	}
	return &Failure{Unavailable: true, Sentence: sentence}
}

func refusal(status int, contents []byte) error {
	var reply struct{ Error struct{ Message string } }
	_ = json.Unmarshal(contents, &reply) // without an explanation, the status has to do
	said := []rune(reply.Error.Message)
	failure := &Failure{Unavailable: true, Said: string(said[:min(len(said), maxSaidRunes)]), status: status}
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		failure.Sentence = "The model’s server did not accept the key."
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		failure.Sentence = "The server has no such model, or the address is not that of its API."
	case status == http.StatusTooManyRequests, status > http.StatusNotImplemented:
		failure.Sentence = "The model’s server is busy, or is still loading the model."
	case status < http.StatusBadRequest:
		failure.Sentence = "The model’s server answered with a redirect, which is not followed."
	default:
		failure.Unavailable, failure.Sentence = false, fmt.Sprintf("The model’s server refused the request (HTTP %d).", status)
	}
	return failure
}
