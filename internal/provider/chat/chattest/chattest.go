// Package chattest plays llama.cpp's server and Ollama on loopback. It has no model: its answers are invented by the test.
//
// It refuses what their documentation says that they refuse. Where they would pass over a part of a request
// without a word, it fails the test, since the model would then not be held to the schema.
package chattest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"sync"
	"testing"

	"github.com/alcove-library/alcove/internal/provider/receiver"
)

// Dialect is which server is played.
type Dialect string

// The dialects. OldOllama is from before reasoning_effort took "none".
const (
	LlamaCpp  Dialect = "llama.cpp"
	Ollama    Dialect = "Ollama"
	OldOllama Dialect = "an older Ollama"
)

// Model is the one that there is.
const Model = "invented:1b"

// bothDocument are the fields of a request that both servers' documentation has.
var bothDocument = []string{
	"model", "messages", "frequency_penalty", "presence_penalty", "response_format", "seed", "stop", "stream",
	"temperature", "top_p", "max_tokens", "tools", "reasoning_effort",
}

// Request is a question that was accepted.
type Request struct {
	// Context ends when the caller hangs up.
	Context            context.Context
	Instructions, Text string
	// Properties are those at the top of its schema.
	Properties map[string]json.RawMessage
}

// Server is one stand-in.
type Server struct {
	URL string

	t       testing.TB
	dialect Dialect
	server  *httptest.Server

	mutex    sync.Mutex
	key      string
	loading  bool
	answer   func(Request) string
	requests []Request
}

// New returns a Server that answers with an empty object.
func New(t testing.TB, dialect Dialect) *Server {
	s := &Server{t: t, dialect: dialect, answer: func(Request) string { return "{}" }}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", s.guarded(s.models))
	mux.HandleFunc("POST /v1/chat/completions", s.guarded(s.complete))
	s.server = httptest.NewServer(mux)
	s.URL = s.server.URL
	t.Cleanup(s.server.Close)
	return s
}

// Network leads every name and address to the Server, and nowhere else.
func (s *Server) Network() receiver.Network {
	return receiver.Network{
		Resolve: func(context.Context, string) ([]netip.Addr, error) { return []netip.Addr{netip.IPv6Loopback()}, nil },
		Dial: func(ctx context.Context, _ netip.AddrPort) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp", s.server.Listener.Addr().String())
		},
	}
}

func (s *Server) change(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
}

// Answer has a function give the model's words from now on.
func (s *Server) Answer(answer func(Request) string) { s.change(func() { s.answer = answer }) }

// Say has the model give the same words to every question.
func (s *Server) Say(words string) { s.Answer(func(Request) string { return words }) }

// RequireKey is llama.cpp's --api-key, which leaves the list of models open.
func (s *Server) RequireKey(key string) { s.change(func() { s.key = key }) }

// Load has it answer as llama.cpp does until its model is in memory.
func (s *Server) Load(loading bool) { s.change(func() { s.loading = loading }) }

// Asked returns, and forgets, the questions that were accepted.
func (s *Server) Asked() (requests []Request) {
	s.change(func() { requests, s.requests = s.requests, nil })
	return requests
}

func (s *Server) guarded(handle http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var key string
		var loading bool
		switch s.change(func() { key, loading = s.key, s.loading }); {
		case loading:
			s.refuse(w, http.StatusServiceUnavailable, "unavailable_error", "Loading model")
		case key != "" && r.Method == http.MethodPost && r.Header.Get("Authorization") != "Bearer "+key:
			s.refuse(w, http.StatusUnauthorized, "authentication_error", "Invalid API Key")
		default:
			handle(w, r)
		}
	}
}

type object = map[string]any

func reply(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the caller has gone
}

func (s *Server) refuse(w http.ResponseWriter, status int, kind, message string) {
	explanation := object{"message": message, "type": kind, "param": nil, "code": nil}
	if s.dialect == LlamaCpp {
		explanation = object{"message": message, "type": kind, "code": status}
	}
	reply(w, status, object{"error": explanation})
}

func (s *Server) models(w http.ResponseWriter, _ *http.Request) {
	reply(w, http.StatusOK, object{"object": "list", "data": []object{{"id": Model, "object": "model", "created": 1_700_000_000, "owned_by": "library"}}})
}

type completion struct {
	Model           string
	Messages        []struct{ Role, Content string }
	Stream          bool
	Temperature     float64
	MaxTokens       int    `json:"max_tokens"`
	ReasoningEffort string `json:"reasoning_effort"`
	ResponseFormat  struct {
		Type       string
		JSONSchema struct{ Schema json.RawMessage } `json:"json_schema"`
	} `json:"response_format"`
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var fields map[string]json.RawMessage
	var asked completion
	if json.Unmarshal(body, &fields) != nil || json.Unmarshal(body, &asked) != nil {
		s.refuse(w, http.StatusBadRequest, "invalid_request_error", "the request is not JSON of the right types")
		return
	}
	if status, objection := s.objection(asked); objection != "" {
		s.refuse(w, status, "invalid_request_error", objection)
		return
	}
	for field := range fields {
		if !slices.Contains(bothDocument, field) {
			s.t.Errorf("the request has %s, which is not documented by both servers", field)
		}
	}
	if schema := asked.ResponseFormat.JSONSchema.Schema; asked.Stream || asked.ResponseFormat.Type != "json_schema" || schema == nil {
		s.t.Errorf("the answer would not come whole and bound to a schema: %s", body)
	} else if skipped := skippedKeyword(schema); skipped != "" {
		s.t.Errorf("llama.cpp would skip the schema's %s", skipped)
	}
	var top struct{ Properties map[string]json.RawMessage }
	_ = json.Unmarshal(asked.ResponseFormat.JSONSchema.Schema, &top) // the test has failed already
	request := Request{r.Context(), asked.Messages[0].Content, asked.Messages[len(asked.Messages)-1].Content, top.Properties}
	var answer func(Request) string
	s.change(func() { s.requests, answer = append(s.requests, request), s.answer })
	words, finish := answer(request), "stop"
	if most := 4 * asked.MaxTokens; most > 0 && len(words) > most { // a token is about four bytes
		words, finish = words[:most], "length"
	}
	reply(w, http.StatusOK, object{
		"id": "chatcmpl-1", "object": "chat.completion", "created": 1_700_000_000, "model": Model,
		"choices": []object{{"index": 0, "message": object{"role": "assistant", "content": words}, "finish_reason": finish}},
	})
}

func (s *Server) objection(asked completion) (status int, _ string) {
	efforts := map[Dialect][]string{Ollama: {"", "high", "medium", "low", "none"}, OldOllama: {"", "high", "medium", "low"}}[s.dialect]
	switch {
	case len(asked.Messages) == 0, slices.ContainsFunc(asked.Messages, func(m struct{ Role, Content string }) bool { return m.Role == "" }):
		return http.StatusBadRequest, "messages are required, each with a role"
	case s.dialect == LlamaCpp: // it serves its one model by any name
		if !slices.Contains([]string{"", "text", "json_object", "json_schema"}, asked.ResponseFormat.Type) {
			return http.StatusBadRequest, "unknown response_format type"
		}
	case asked.Model == "":
		return http.StatusBadRequest, "model is required"
	case asked.Model != Model:
		return http.StatusNotFound, fmt.Sprintf("model %q not found", asked.Model)
	case !slices.Contains(efforts, asked.ReasoningEffort):
		return http.StatusBadRequest, fmt.Sprintf("invalid reasoning value: %q", asked.ReasoningEffort)
	}
	return http.StatusOK, ""
}

// skippedKeyword finds one that is not among those which llama.cpp's guide to grammars has working.
func skippedKeyword(schema json.RawMessage) string {
	var keywords, properties map[string]json.RawMessage
	_ = json.Unmarshal(schema, &keywords) // what is not an object has none
	_ = json.Unmarshal(keywords["properties"], &properties)
	for keyword := range keywords {
		switch keyword {
		case "type", "description", "enum", "minLength", "maxLength", "items", "minItems", "maxItems", "properties", "required", "additionalProperties":
		case "minimum", "maximum":
			if string(keywords["type"]) != `"integer"` {
				return keyword
			}
		default:
			return keyword
		}
	}
	for _, inner := range properties {
		if skipped := skippedKeyword(inner); skipped != "" {
			return skipped
		}
	}
	if items := keywords["items"]; items != nil {
		return skippedKeyword(items)
	}
	return ""
}
